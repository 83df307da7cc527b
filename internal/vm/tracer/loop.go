package tracer

import (
	"maps"
	"slices"

	"github.com/numjit/numjit/internal/vm/jitcode"
)

// A loop is what the tracer knows of a merge point.
type loop struct {
	owner *Tracer

	entryPoint                        // of a merge point without greens
	byGreens   map[string]*entryPoint // of one with them

	body    []int           // its instructions; nil until analysed
	nested  bool            // whether it holds other loops
	globals []*jitcode.Cell // those that it reads before it writes them
	carried []*jitcode.Cell // those that it writes, and keeps in registers while they are numbers
}

// An entryPoint is a place where compiled code can be entered.
type entryPoint struct {
	position
	loop *loop // nil for the start of a function
	unit *unit
	counter
	pace         pace
	turns        int // that its compiled code has started, those of inner loops included
	tries        int
	recurses     bool   // its function has called itself
	mixedResults bool   // its function returns values of several types
	reason       string // the last one given for not compiling it
}

func (t *Tracer) loopAt(code *jitcode.Code, pc int) *loop {
	in := &code.Instrs[pc]
	l, ok := in.Profile.(*loop)
	if !ok || l.owner != t {
		l = &loop{owner: t}
		l.entryPoint = entryPoint{position: position{code, pc}, loop: l}
		if len(greensOf(in)) > 0 {
			l.byGreens = map[string]*entryPoint{}
		}
		in.Profile = l
	}
	return l
}

// greensOf returns the slots of a merge point's greens, and redsOf those of its reds.
func greensOf(in *jitcode.Instr) []jitcode.Slot {
	n := 0
	for _, list := range in.Args[1:4] {
		n += len(list.(jitcode.List))
	}
	return in.Slots[1 : 1+n]
}

func redsOf(in *jitcode.Instr) []jitcode.Slot { return in.Slots[1+len(greensOf(in)):] }

// A controlFlow is a depth-first search of a function's instructions.
type controlFlow struct {
	preds       [][]int32
	first, last []int32 // by instruction, the numbers of it and of its last descendant, from 1
	isLabel     jitcode.Set
}

func newControlFlow(code *jitcode.Code) *controlFlow {
	n := len(code.Instrs)
	c := &controlFlow{make([][]int32, n), make([]int32, n), make([]int32, n), jitcode.NewSet(n + 1)}
	for _, pc := range code.Labels {
		c.isLabel.Add(max(int(pc), 0))
	}
	// The complement of an instruction stands for the end of its descendants.
	for pending, count := []int{0}, int32(0); len(pending) > 0; {
		pc := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; pc < 0 {
			c.last[^pc] = count
		} else if c.first[pc] == 0 {
			count++
			c.first[pc], pending = count, append(pending, ^pc)
			known := len(pending)
			pending = code.Successors(pending, pc)
			for _, to := range pending[known:] {
				c.preds[to] = append(c.preds[to], int32(pc))
			}
		}
	}
	return c
}

// analyse finds the loop of the merge point: those descendants of its head that lead back to it.
func (l *loop) analyse() *loop {
	if l.body != nil {
		return l
	}
	fn := l.owner.functionOf(l.code)
	if fn.flow == nil {
		fn.flow = newControlFlow(l.code)
	}
	c := fn.flow
	head := l.head(c)
	inside := map[int]bool{}
	for pending := []int32{int32(head)}; len(pending) > 0; {
		pc := int(pending[len(pending)-1])
		if pending = pending[:len(pending)-1]; !inside[pc] && c.first[head] <= c.first[pc] && c.first[pc] <= c.last[head] {
			inside[pc], pending = true, append(pending, c.preds[pc]...)
		}
	}
	l.body = slices.Sorted(maps.Keys(inside))
	l.scanBody()
	return l
}

func (l *loop) has(pc int) bool {
	_, found := slices.BinarySearch(l.body, pc)
	return found
}

// head returns the label from which control falls into the merge point. A listing has
// its -live- line there, and the guards of its greens.
func (l *loop) head(c *controlFlow) int {
	for pc := l.pc; pc >= 0 && !l.code.Instrs[pc].Ends(); pc-- {
		if c.isLabel.Has(pc) {
			return pc
		}
	}
	return l.pc
}

// maxCarried is the most globals that a loop keeps in registers.
const maxCarried = 24

func (l *loop) scanBody() {
	for _, pc := range l.body {
		in := &l.code.Instrs[pc]
		l.nested = l.nested || in.Op == jitcode.MergePoint && pc != l.pc
		if in.Op != jitcode.GetField && in.Op != jitcode.SetField || in.A >= 0 {
			continue
		}
		switch cell, ok := l.code.Constants[^in.A].Ref.(*jitcode.Cell); {
		case !ok || cell.Name == "" || slices.Contains(l.carried, cell):
		case in.Op == jitcode.SetField:
			l.carried = append(l.carried, cell)
		case !slices.Contains(l.globals, cell):
			l.globals = append(l.globals, cell)
		}
	}
	if l.nested || len(l.carried) > maxCarried {
		l.carried = nil
	}
}
