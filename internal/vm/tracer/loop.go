package tracer

import (
	"slices"

	"github.com/numjit/numjit/internal/vm/jitcode"
)

// A loop is what the tracer knows of a merge point.
type loop struct {
	owner *Tracer

	entryPoint                        // of a merge point without greens
	byGreens   map[string]*entryPoint // of one with them

	body    jitcode.Set     // its instructions; nil until analysed
	nested  bool            // whether it holds other loops
	globals []*jitcode.Cell // those that it reads before it writes them
}

// An entryPoint is a place where compiled code can be entered.
type entryPoint struct {
	position
	loop *loop // nil for the start of a function
	unit *unit
	counter
	tries        int
	mixedResults bool   // its function returns values of several types
	reason       string // the last one given for not compiling it
}

// A counter counts turns or guard failures up to a threshold, which doubles after each failed recording.
type counter struct {
	count    int
	failures uint8
}

func (h *counter) tick(threshold int) bool {
	if h.count++; h.count < threshold<<h.failures {
		return false
	}
	h.count = 0
	return true
}

func (h *counter) backOff() { h.failures = min(h.failures+1, 30) }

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

// analyse finds the natural loop of the merge point: what leads back to it, among the
// instructions that can be reached through it only.
func (l *loop) analyse() *loop {
	if l.body != nil {
		return l
	}
	n, head := len(l.code.Instrs), l.head()
	outside, inside, preds := jitcode.NewSet(n), jitcode.NewSet(n), map[int][]int{}
	outside.Add(head)
	l.markReachable(0, outside, func(int, int) {})
	inside.Union(outside)
	inside.Remove(head)
	l.markReachable(head, inside, func(from, to int) { preds[to] = append(preds[to], from) })

	l.body = jitcode.NewSet(n)
	for pending := []int{head}; len(pending) > 0; {
		pc := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !l.body.Has(pc) {
			l.body.Add(pc)
			pending = append(pending, preds[pc]...)
		}
	}
	l.scanBody()
	return l
}

// head returns the label from which control falls into the merge point. A listing has
// its -live- line there, and the guards of its greens.
func (l *loop) head() int {
	for pc := l.pc; pc >= 0 && !l.code.Instrs[pc].Ends(); pc-- {
		if slices.Contains(l.code.Labels, int32(pc)) {
			return pc
		}
	}
	return l.pc
}

// markReachable adds to seen what can be reached from start without passing what it holds.
func (l *loop) markReachable(start int, seen jitcode.Set, edge func(from, to int)) {
	for pending := []int{start}; len(pending) > 0; {
		pc := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen.Has(pc) {
			continue
		}
		seen.Add(pc)
		known := len(pending)
		pending = l.code.Successors(pending, pc)
		for _, to := range pending[known:] {
			edge(pc, to)
		}
	}
}

func (l *loop) scanBody() {
	var seen []*jitcode.Cell
	for pc := range l.body.All() {
		in := &l.code.Instrs[pc]
		l.nested = l.nested || in.Op == jitcode.MergePoint && pc != l.pc
		if in.Op != jitcode.GetField && in.Op != jitcode.SetField || in.A >= 0 {
			continue
		}
		if cell, ok := l.code.Constants[^in.A].Ref.(*jitcode.Cell); ok && cell.Name != "" && !slices.Contains(seen, cell) {
			if seen = append(seen, cell); in.Op == jitcode.GetField {
				l.globals = append(l.globals, cell)
			}
		}
	}
}
