package tracer

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// A frame is a call that is being traced. A dead register is nil.
type frame struct {
	code *jitcode.Code
	pc   int
	regs []*Value // by slot, and then what its continuation needs
	then *Continuation
}

func (f *frame) saved() []*Value { return f.regs[f.code.NumSlots():] }

// A cachedGlobal is a global whose value the trace holds, so that it need not read the cell.
type cachedGlobal struct {
	cell  *jitcode.Cell
	value *Value
	dirty bool // the cell does not hold it yet
}

// A state is the machine as the recorder sees it.
type state struct {
	frames   []frame // the outermost first
	globals  []cachedGlobal
	scope    *label // the innermost loop
	backEdge bool   // a loop_header has been passed
	saved    int    // see payoff.go
	retries  int    // how many bridges in a row have started at this instruction
}

func (s *state) top() *frame { return &s.frames[len(s.frames)-1] }

func (s *state) position() position { return position{s.top().code, s.top().pc} }

func (s *state) instr() *jitcode.Instr { return &s.top().code.Instrs[s.top().pc] }

// each visits the place of every value, dead registers aside.
func (s *state) each(visit func(v **Value)) {
	for _, f := range s.frames {
		for i, v := range f.regs {
			if v != nil {
				visit(&f.regs[i])
			}
		}
	}
	for i := range s.globals {
		visit(&s.globals[i].value)
	}
}

func (s *state) clone() state {
	twin := *s
	twin.frames, twin.globals = slices.Clone(s.frames), slices.Clone(s.globals)
	for i := range twin.frames {
		twin.frames[i].regs = slices.Clone(twin.frames[i].regs)
	}
	var c copies
	twin.each(func(v **Value) { *v = c.clone(*v) })
	return twin
}

// A snapshot is the state before an instruction, where the interpreter can take over
// and a bridge can start.
type snapshot struct {
	state
	refs     []ir.Ref // what the state is made of, constants aside: the data pointers first
	pointers int
	objects  []*Value // the real references in it
}

// add enters what v itself is made of.
func (s *snapshot) add(g *ir.Graph, v *Value) {
	if v.class != 0 {
		s.objects = append(s.objects, v)
	}
	for _, x := range [...]ir.Ref{v.Word, v.class, v.Parts[0], v.Parts[1], v.Parts[2]} {
		if x == 0 || g.IsConst(x) {
			continue
		}
		s.refs = append(s.refs, x)
		if last := len(s.refs) - 1; x == v.Word && v.class != 0 {
			s.refs[s.pointers], s.refs[last] = x, s.refs[s.pointers]
			s.pointers++
		}
	}
}

// partsOf lists the IR values that values are made of, constants too.
func partsOf(values []*Value) (parts []ir.Ref) {
	var w walker
	for _, v := range values {
		w.walk(v, func(v *Value) {
			for _, x := range v.refs() {
				if *x != 0 {
					parts = append(parts, *x)
				}
			}
		})
	}
	return parts
}

func newSnapshot(g *ir.Graph, s *state) *snapshot {
	snap := &snapshot{state: s.clone(), refs: make([]ir.Ref, 0, 24)}
	var w walker
	snap.each(func(v **Value) { w.walk(*v, func(v *Value) { snap.add(g, v) }) })
	return snap
}

// rebuild updates the globals, and returns the content of each frame's registers. If the instruction has been
// carried out, what only it needed is left nil.
func (s *state) rebuild(m *materialiser, regs []jitcode.Value, done bool) []jitcode.Value {
	for depth := range s.frames {
		f := &s.frames[depth]
		for slot, v := range f.regs {
			switch {
			case v == nil:
			case done && f == s.top() && !f.outlives(slot):
				regs = append(regs, jitcode.Value{})
			default:
				regs = append(regs, m.make(v))
			}
		}
	}
	for _, g := range s.globals {
		if g.dirty {
			g.cell.Set(m.make(g.value).Ref)
		}
	}
	m.forget()
	return regs
}

// resume hands the state to the interpreter, which runs the inlined calls to their ends
// and then goes on in root. If pending is given, it finishes the innermost instruction.
func (s *state) resume(m *jitcode.Machine, root *jitcode.Frame, regs []jitcode.Value, pending func(*jitcode.Frame)) {
	s.finish(m, 0, root, s.fill(0, root, regs), pending)
}

// fill gives f the registers of the frame at a depth, and returns those of the deeper ones.
func (s *state) fill(depth int, f *jitcode.Frame, regs []jitcode.Value) []jitcode.Value {
	f.PC = s.frames[depth].pc
	for i, v := range s.frames[depth].regs[:len(f.Regs)] {
		if v != nil {
			f.Regs[i], regs[0], regs = regs[0], jitcode.Value{}, regs[1:]
		}
	}
	return regs
}

// finish completes the instruction of f, the frame at a depth, if it is a call in progress.
func (s *state) finish(m *jitcode.Machine, depth int, f *jitcode.Frame, regs []jitcode.Value, pending func(*jitcode.Frame)) {
	switch {
	case depth+1 < len(s.frames):
		callee := m.Push(s.frames[depth+1].code)
		callee.Direct = true
		regs := s.fill(depth+1, callee, regs)
		inner := &s.frames[depth+1]
		saved := make([]any, len(inner.saved()))
		for i := range saved {
			saved[i], regs[0], regs = regs[0].Ref, jitcode.Value{}, regs[1:]
		}
		rest := func() jitcode.Value { return m.Resume(callee, func() { s.finish(m, depth+1, callee, regs, pending) }) }
		if inner.then == nil {
			f.Complete(rest())
		} else {
			callee.Direct = false
			f.Complete(inner.then.Run(saved, func() any { return rest().Ref }))
		}
	case pending != nil:
		pending(f)
	case s.instr().Op == jitcode.MergePoint:
		f.PC++ // which makes sure of progress before compiled code is entered again
	}
}

// markStack makes the machine's stack show the state's calls, for tracebacks and for the recursion
// limit. It is given the frames that an earlier call has left above root, at depth, and returns them as they are now.
func (s *state) markStack(m *jitcode.Machine, root *jitcode.Frame, depth int, marks []*jitcode.Frame) []*jitcode.Frame {
	root.PC = s.frames[0].pc
	if n := len(s.frames) - 1; n < len(marks) {
		m.Unwind(depth + n)
		marks = marks[:n]
	}
	for i := range s.frames[1:] {
		if f := &s.frames[1+i]; i == len(marks) {
			marks = append(marks, m.Mark(f.code, f.pc))
		} else if marks[i].PC = f.pc; marks[i].Code != f.code {
			marks[i].Code = f.code
		}
	}
	return marks
}
