// Package pattern matches regular expressions with the syntax and the results of Python's re.
//
// Go's regexp has no look-around or references, and the backtracking libraries cannot be
// stopped by a context. A pattern here compiles to a program for a backtracking machine,
// which polls as it goes and counts its stack against the memory limit.
package pattern

import (
	"cmp"
	"unicode/utf8"
)

// Flags have the values of Python's.
type Flags int

// The flags.
const (
	IgnoreCase Flags = 2 << iota
	Locale
	Multiline
	DotAll
	Unicode
	Verbose
	_
	ASCII
)

// MaxLength is the most bytes that a pattern may have, since nothing interrupts compiling.
const MaxLength = 1 << 18

// A Name is that of a group.
type Name struct {
	Name  string
	Index int
}

// A Pattern is a compiled regular expression. Many goroutines may use it at once.
type Pattern struct {
	Flags  Flags // with those that the pattern sets itself
	Groups int
	Names  []Name
	Bytes  bool // each byte is a character, where otherwise text is UTF-8

	indexes   map[string]int
	code      []instruction
	registers int    // two for each group, the last group closed, and two for each loop
	prefix    string // with which every match starts
	first     *class // of every match's first character, if that is known
}

// Index returns the number of the named group, or -1.
func (p *Pattern) Index(name string) int { return cmp.Or(p.indexes[name], -1) }

// Compile parses a pattern.
func Compile(text string, flags Flags, bytes bool) (compiled *Pattern, err *Error) {
	if len(text) > MaxLength {
		return nil, &Error{"the pattern is longer than 256 KiB", -1}
	}
	defer func() {
		if r := recover(); r != nil {
			if err, _ = r.(*Error); err == nil {
				panic(r)
			}
		}
	}()
	p := parser{text: []rune(text), flags: flags, bytes: bytes, indexes: map[string]int{}}
	if bytes {
		p.text = make([]rune, len(text))
		for i := range p.text {
			p.text[i] = rune(text[i])
		}
	}
	tree := p.alternatives()
	if !p.ended() {
		p.fail(p.pos, "unbalanced parenthesis")
	}
	for _, n := range p.tested {
		if n.index > len(p.groups) {
			p.fail(n.min, "invalid group reference %d", n.index)
		}
	}
	if !bytes && p.flags&ASCII == 0 {
		p.flags |= Unicode
	}
	compiled = &Pattern{Flags: p.flags, Groups: len(p.groups), Names: p.names, Bytes: bytes, indexes: p.indexes, registers: 2*len(p.groups) + 3}
	compiled.emit(tree)
	compiled.add(instruction{op: opMatch})
	compiled.findStart()
	return compiled, nil
}

type opcode uint8

const (
	opSingle    opcode = iota
	opRun              // a repeated single
	opAnchor           // an anchor
	opSplit            // go on, and on failure go to target
	opJump             // go to target
	opSave             // the position goes to register
	opReference        // the text of a group again
	opIfSet            // go to target unless the group matched
	opLoopStart        // register counts the turns, and the next holds where the last began
	opLoop             // take a turn, or go to target
	opTurn             // count a turn
	opInner            // match what follows by itself, up to its opReturn, and go to target
	opReturn
	opMatch
)

type instruction struct {
	op               opcode
	target, register int
	*node
}

func (p *Pattern) add(in instruction) (at int) {
	p.code = append(p.code, in)
	return len(p.code) - 1
}

// land makes the instruction at from go to the next one that is added.
func (p *Pattern) land(from int) { p.code[from].target = len(p.code) }

func (p *Pattern) emit(n *node) {
	switch n.kind {
	case sequence:
		for _, part := range n.parts {
			p.emit(part)
		}
	case choice, condition:
		p.emitBranches(n)
	case single:
		p.add(instruction{op: opSingle, node: n})
	case anchor:
		p.add(instruction{op: opAnchor, node: n})
	case reference:
		p.add(instruction{op: opReference, node: n})
	case group:
		p.add(instruction{op: opSave, register: 2 * n.index})
		p.emit(n.parts[0])
		p.add(instruction{op: opSave, register: 2*n.index + 1})
	case look, atomic:
		inner := p.add(instruction{op: opInner, node: n})
		p.emit(n.parts[0])
		p.add(instruction{op: opReturn})
		p.land(inner)
	case repeat:
		p.emitRepeat(n)
	}
}

func (p *Pattern) emitBranches(n *node) {
	test, last := opSplit, len(n.parts)-1
	if n.kind == condition {
		test = opIfSet
	}
	var ends []int
	for _, part := range n.parts[:last] {
		split := p.add(instruction{op: test, node: n})
		p.emit(part)
		ends = append(ends, p.add(instruction{op: opJump}))
		p.land(split)
	}
	p.emit(n.parts[last])
	for _, end := range ends {
		p.land(end)
	}
}

func (p *Pattern) emitRepeat(n *node) {
	switch body := n.parts[0]; {
	case body.kind == single:
		n.class = body.class
		p.add(instruction{op: opRun, node: n})
	case n.greed == possessive:
		n.greed = greedy
		p.emit(&node{kind: atomic, parts: []*node{n}})
	default:
		counter := p.registers
		p.registers += 2
		p.add(instruction{op: opLoopStart, register: counter})
		loop := p.add(instruction{op: opLoop, register: counter, node: n})
		p.add(instruction{op: opTurn, register: counter, node: n})
		p.emit(body)
		p.add(instruction{op: opJump, target: loop})
		p.land(loop)
	}
}

// findStart notes how matches begin, so that a search can pass over other places.
func (p *Pattern) findStart() {
	var prefix []byte
	defer func() { p.prefix = string(prefix) }()
	for _, in := range p.code {
		if in.op == opSave {
			continue
		}
		if p.first == nil && (in.op == opSingle || in.op == opRun && in.min > 0) {
			p.first = in.class
		}
		if in.op != opSingle {
			return
		}
		c, ok := in.class.only()
		if !ok || c >= utf8.RuneSelf {
			return
		}
		prefix = append(prefix, byte(c))
	}
}
