package pattern

import (
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// Limits are those of the run that a match is part of. They panic to stop it.
type Limits interface {
	Poll()
	Reserve(n, size int)
}

// Mode says where a match may lie.
type Mode uint8

// The modes.
const (
	Anywhere Mode = iota
	AtStart
	Whole
)

// A Matcher matches one pattern against one text, again and again.
type Matcher struct {
	*Pattern
	limits    Limits
	text      string
	registers []int
	stack     []entry
	steps     int
	whole     bool
	notAt     int // where a match may not end, or -1
}

// An entry is a choice to come back to, or else the old value of a register.
type entry struct {
	pc    int // ^register for an old value
	pos   int
	extra int // for opRun, the lowest position if it is greedy, and else the count so far
}

// Matcher returns a matcher for text.
func (p *Pattern) Matcher(limits Limits, text string) *Matcher {
	return &Matcher{Pattern: p, limits: limits, text: text, registers: make([]int, p.registers)}
}

// Find looks for a match from the byte offset from. If advance is set, an empty match there will not do.
// It returns the start and end of each group, -1 for one that took no part, and then the number
// of the last group to close. The next call overwrites the result, which is nil for no match.
func (m *Matcher) Find(from int, mode Mode, advance bool) []int {
	m.whole, m.notAt = mode == Whole, -1
	if advance {
		m.notAt = from
	}
	for i := range m.registers {
		m.registers[i] = -1
	}
	m.stack = m.stack[:0]
	for start := from; start <= len(m.text); {
		if mode == Anywhere {
			if start = m.candidate(start); start < 0 {
				break
			}
		}
		if end, ok := m.run(0, start); ok {
			m.registers[0], m.registers[1] = start, end
			return m.registers[:2*m.Groups+3]
		}
		if mode != Anywhere || start == len(m.text) {
			break
		}
		_, size := m.at(start)
		start += size
	}
	return nil
}

// candidate returns the first place from pos on where a match could start, or -1.
func (m *Matcher) candidate(pos int) int {
	if m.prefix != "" {
		if i := strings.Index(m.text[pos:], m.prefix); i >= 0 {
			return pos + i
		}
		return -1
	}
	for m.first != nil && pos < len(m.text) && m.text[pos] < utf8.RuneSelf && !m.first.hasASCII(m.text[pos]) {
		pos++
	}
	return pos
}

func (m *Matcher) at(pos int) (rune, int) {
	if c := m.text[pos]; c < utf8.RuneSelf || m.Bytes {
		return rune(c), 1
	}
	return utf8.DecodeRuneInString(m.text[pos:])
}

func (m *Matcher) before(pos int) (rune, int) {
	if c := m.text[pos-1]; c < utf8.RuneSelf || m.Bytes {
		return rune(c), 1
	}
	return utf8.DecodeLastRuneInString(m.text[:pos])
}

// step returns the size of the character at pos if it is in c, and else 0.
func (m *Matcher) step(c *class, pos int) int {
	if pos >= len(m.text) {
		return 0
	}
	if b := m.text[pos]; b < utf8.RuneSelf {
		if c.hasASCII(b) {
			return 1
		}
		return 0
	}
	m.steps += len(c.ranges)
	if r, size := m.at(pos); c.search(r) {
		return size
	}
	return 0
}

// take passes over up to most characters of c.
func (m *Matcher) take(c *class, pos, most int) (end, count int) {
	for ; count < most; count++ {
		size := m.step(c, pos)
		if size == 0 {
			break
		}
		pos += size
		m.tick()
	}
	return pos, count
}

func (m *Matcher) tick() {
	if m.steps++; m.steps > 1<<14 {
		m.steps = 0
		m.limits.Poll()
	}
}

func (m *Matcher) push(e entry) {
	if len(m.stack) == cap(m.stack) {
		m.limits.Reserve(2*len(m.stack), int(unsafe.Sizeof(e)))
		m.stack = slices.Grow(m.stack, len(m.stack)+8)
	}
	m.stack = append(m.stack, e)
}

func (m *Matcher) set(register, v int) {
	m.push(entry{pc: ^register, pos: m.registers[register]})
	m.registers[register] = v
}

// run executes from pc. A failure leaves the stack and the registers as they were.
func (m *Matcher) run(pc, pos int) (end int, ok bool) {
	for base := len(m.stack); ; {
		m.tick()
		in := &m.code[pc]
		pc, ok = pc+1, true
		switch in.op {
		case opSingle:
			size := m.step(in.class, pos)
			pos, ok = pos+size, size > 0
		case opRun:
			pos, ok = m.startRun(in, pc-1, pos)
		case opAnchor:
			ok = m.anchored(in.node, pos)
		case opSplit:
			m.push(entry{pc: in.target, pos: pos, extra: -1})
		case opJump:
			pc = in.target
		case opSave:
			if m.set(in.register, pos); in.register&1 == 1 {
				m.set(2*m.Groups+2, in.register/2)
			}
		case opReference:
			pos, ok = m.again(in.node, pos)
		case opIfSet:
			if m.registers[2*in.index+1] < 0 {
				pc = in.target
			}
		case opLoopStart:
			m.set(in.register, 0)
			m.set(in.register+1, -1)
		case opLoop:
			switch turns := m.registers[in.register]; {
			case turns < in.min:
			case turns >= in.max || pos == m.registers[in.register+1]: // an empty turn ends the loop
				pc = in.target
			case in.greed == lazy:
				m.push(entry{pc: pc, pos: pos, extra: -1})
				pc = in.target
			default:
				m.push(entry{pc: in.target, pos: pos, extra: -1})
			}
		case opTurn:
			if m.registers[in.register] >= in.min {
				m.set(in.register+1, pos)
			}
			m.set(in.register, m.registers[in.register]+1)
		case opInner:
			pos, ok = m.inner(in.node, pc, pos)
			pc = in.target
		case opReturn:
			return pos, true
		case opMatch:
			if ok = pos != m.notAt && (!m.whole || pos == len(m.text)); ok {
				return pos, true
			}
		}
		if !ok {
			if pc, pos, ok = m.backtrack(base); !ok {
				return 0, false
			}
		}
	}
}

func (m *Matcher) startRun(in *instruction, pc, pos int) (end int, ok bool) {
	pos, count := m.take(in.class, pos, in.min)
	switch {
	case count < in.min:
		return pos, false
	case in.greed == lazy:
		m.push(entry{pc, pos, count})
		return pos, true
	}
	if end, _ = m.take(in.class, pos, in.max-count); end > pos && in.greed == greedy {
		m.push(entry{pc, end, pos})
	}
	return end, true
}

// backtrack undoes what was done since the last choice above base, and takes that.
func (m *Matcher) backtrack(base int) (pc, pos int, ok bool) {
	for top := len(m.stack) - 1; top >= base; top-- {
		e := &m.stack[top]
		m.stack = m.stack[:top]
		if e.pc < 0 {
			m.registers[^e.pc] = e.pos
			continue
		} else if e.extra < 0 {
			return e.pc, e.pos, true
		}
		if in := &m.code[e.pc]; in.greed == lazy {
			size := m.step(in.class, e.pos)
			if size == 0 || e.extra >= in.max {
				continue
			}
			e.pos, e.extra = e.pos+size, e.extra+1
		} else {
			if e.pos <= e.extra {
				continue
			}
			_, size := m.before(e.pos)
			e.pos -= size
		}
		m.stack = m.stack[:top+1]
		return e.pc + 1, e.pos, true
	}
	return 0, 0, false
}

// inner matches a look-around or an atomic group, whose choices are then forgotten.
func (m *Matcher) inner(n *node, pc, pos int) (end int, ok bool) {
	start, base := pos, len(m.stack)
	for i := 0; n.behind && i < n.min; i++ {
		if start == 0 {
			return pos, n.negated
		}
		_, size := m.before(start)
		start -= size
		m.tick()
	}
	end, ok = m.run(pc, start)
	m.stack = m.stack[:base+len(slices.DeleteFunc(m.stack[base:], func(e entry) bool { return e.pc >= 0 }))]
	if n.kind == look {
		return pos, ok != n.negated
	}
	return end, ok
}

func (m *Matcher) again(n *node, pos int) (end int, ok bool) {
	from, to := m.registers[2*n.index], m.registers[2*n.index+1]
	if end = pos + to - from; to < from || to < 0 || end > len(m.text) {
		return pos, false
	}
	m.steps += to - from
	if n.flags&IgnoreCase != 0 {
		return end, strings.EqualFold(m.text[from:to], m.text[pos:end])
	}
	return end, m.text[from:to] == m.text[pos:end]
}

func (m *Matcher) anchored(n *node, pos int) bool {
	lines, last := n.flags&Multiline != 0, len(m.text)
	switch n.at {
	case 'A':
		return pos == 0
	case 'Z':
		return pos == last
	case '^':
		return pos == 0 || lines && m.text[pos-1] == '\n'
	case '$':
		return pos == last || m.text[pos] == '\n' && (lines || pos == last-1)
	}
	var left, right rune
	if pos > 0 {
		left, _ = m.before(pos)
	}
	if pos < last {
		right, _ = m.at(pos)
	}
	ascii := m.Bytes || n.flags&ASCII != 0
	return last > 0 && (inCategory('w', left, ascii) != inCategory('w', right, ascii)) == (n.at == 'b')
}
