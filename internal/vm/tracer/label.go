package tracer

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// A label is where traces meet: a loop's head, or a join of branches. One position has
// a label for each combination of virtuals that reaches it, within each label of the
// loop around it. So every version of a loop has one way in, and nests in its parent.
type label struct {
	parent   *label
	loop     *loop // nil for a join
	template state // made of the parameters of entry, and of constants for the greens
	entry    *ir.Block
	head     *ir.Block // of a loop: where its back edges go
}

const (
	maxVersions        = 12
	maxVirtualVersions = 8 // past so many, objects are built rather than carried
	maxDirtyVersions   = 4 // past so many, globals are stored rather than carried
	// Bridges copy the rest of the loop, which is fastest, until a unit has so many traces or instructions.
	joinAfter = 6
	joinAbove = 2000
)

// leaveScopes drops the loops that control is no longer in.
func (r *Recorder) leaveScopes() {
	for r.scope != nil {
		depth := len(r.scope.template.frames)
		if depth <= len(r.frames) && r.scope.loop.has(r.frames[depth-1].pc) {
			return
		}
		r.scope = r.scope.parent
	}
}

func (s *state) samePosition(t *state) bool {
	return slices.EqualFunc(s.frames, t.frames, func(a, b frame) bool { return a.code == b.code && a.pc == b.pc && a.then == b.then })
}

func (r *Recorder) mergePoint(in *jitcode.Instr) {
	f := r.top()
	first := r.scope == nil && r.unit.loop != nil && len(r.frames) == 1 && f.pc == r.unit.loop.pc
	if f.code.MarksBackEdges() && !r.backEdge && !first {
		f.pc++
		return
	}
	l, parent := r.tracer.loopAt(f.code, f.pc).analyse(), r.scope
	if parent != nil && parent.loop == l && parent.template.samePosition(&r.state) {
		parent = parent.parent
	} else if !first && !l.nested && r.tracer.Runtime != nil && r.tracer.Runtime.Unrolls(r, r.operands(in, redsOf(in))) {
		f.pc++
		return
	}
	for i, s := range greensOf(in) {
		r.fix(s, in.Kinds[1+i])
	}
	if !r.reachLabel(l, parent, l.globals, l.carried) {
		r.abort("its variables take too many combinations of types")
	}
	if !r.done {
		r.backEdge = false
		r.top().pc++
	}
}

type position struct {
	code *jitcode.Code
	pc   int
}

// noteArrival makes a label where paths that were recorded apart have come together.
func (r *Recorder) noteArrival(from int) {
	u, here := r.unit, r.position()
	earlier, seen := u.arrivals[here]
	if !seen {
		u.arrivals[here] = from
		return
	}
	if earlier != from {
		u.arrivals[here] = -1
		switch {
		case u.traces < joinAfter && len(u.graph.Insts) < joinAbove, r.instr().Op == jitcode.MergePoint:
		case r.scope != nil:
			r.reachLabel(nil, r.scope, r.scope.loop.globals, r.scope.loop.carried)
		case u.loop == nil:
			r.reachLabel(nil, nil, nil, nil)
		}
	}
}

// reachLabel ends the trace at a label that fits the state, or else goes on from a new one.
func (r *Recorder) reachLabel(l *loop, parent *label, globals, carried []*jitcode.Cell) bool {
	if r.ranCode && r.scope != nil && r.scope.loop == l {
		r.keepPending(r.Virtuals()) // the next turn's call would copy them out of their buffers
	}
	r.normalise(globals, carried)
	versions := 0
	for _, lb := range r.unit.labels {
		if lb.parent != parent || lb.loop != l || !lb.template.samePosition(&r.state) || !r.sameGreens(lb) {
			continue
		}
		if args, ok := r.matchLabel(&lb.template); ok {
			r.block.Next, r.block.Args, r.done = lb.entry, args, true
			if lb == r.scope {
				r.block.Next = lb.head
			}
			return true
		}
		versions++
	}
	if versions >= r.dirtyVersions() && r.flushGlobals() || versions >= maxVirtualVersions && r.forceAll() {
		return r.reachLabel(l, parent, globals, nil)
	}
	if versions >= maxVersions {
		return false
	}
	r.open(&label{parent: parent, loop: l})
	return true
}

// dirtyVersions is maxDirtyVersions, or more if a global holds a virtual array, which would be copied in every turn.
func (r *Recorder) dirtyVersions() int {
	if slices.ContainsFunc(r.globals, func(g cachedGlobal) bool { return g.dirty && g.value.Type != nil && g.value.Type.Reads != 0 }) {
		return maxVirtualVersions - 1
	}
	return maxDirtyVersions
}

func (r *Recorder) greens(l *loop) []jitcode.Slot {
	if l == nil {
		return nil
	}
	return greensOf(r.instr())
}

func (r *Recorder) sameGreens(lb *label) bool {
	return !slices.ContainsFunc(r.greens(lb.loop), func(s jitcode.Slot) bool {
		if s < 0 {
			return false
		}
		own, other := r.top().regs[s], lb.template.top().regs[s]
		return own.Word != other.Word || own.class != other.class
	})
}

// normalise brings the state to a form that a later turn can match: the same globals cached,
// every number unboxed, and neither chains of objects nor computations left virtual.
func (r *Recorder) normalise(globals, carried []*jitcode.Cell) {
	for _, cell := range globals {
		if !cell.Fixed() {
			r.readCell(r.Ref(cell))
		}
	}
	if r.snapshot(); r.tracer.Runtime != nil {
		r.carryNumbers(carried)
	}
	r.globals = slices.DeleteFunc(r.globals, func(g cachedGlobal) bool { return !g.dirty && !slices.Contains(globals, g.cell) })
	r.recordAllocations(slices.DeleteFunc(r.Virtuals(), func(v *Value) bool { return !v.isPending() }))
	var chains []*Value
	var w walker
	r.each(func(v **Value) {
		if (*v).Type != nil && (*v).Type.alloc != nil && (*v).nests(1) {
			chains = append(chains, *v)
		}
		w.walk(*v, func(v *Value) {
			if v.isPending() || v.grows() {
				chains = append(chains, v)
			}
		})
	})
	r.Force(chains...)
	r.each(func(v **Value) { *v = r.unboxAll(*v) })
}

func (r *Recorder) unboxAll(v *Value) *Value {
	if v.Type == nil || v.Type.alloc != nil {
		return r.Unbox(v)
	}
	if !v.shared {
		v = &Value{Type: v.Type, Fields: slices.Clone(v.Fields)}
	}
	for i, f := range v.Fields {
		v.Fields[i] = r.unboxAll(f)
	}
	return v
}

func (s *state) values() (all []*Value) {
	s.each(func(v **Value) { all = append(all, *v) })
	return all
}

// matchLabel returns the arguments for a label, if the state has the form of its template.
func (r *Recorder) matchLabel(template *state) (args []ir.Ref, ok bool) {
	var pairs, reverse copies
	var fits func(want, v *Value) bool
	fits = func(want, v *Value) bool {
		if want.Box != v.Box || !want.Type.equals(v.Type) || (want.class == 0) != (v.class == 0) || pairs[want] != nil || reverse[v] != nil {
			return pairs[want] == v
		}
		if want.shared {
			pairs.put(want, v)
			reverse.put(v, want)
		}
		own := v.refs()
		for i, param := range want.refs() {
			if *param != 0 && !r.graph.IsConst(*param) {
				args = append(args, *own[i])
			}
		}
		return slices.EqualFunc(want.Fields, v.Fields, fits)
	}
	ok = slices.EqualFunc(template.globals, r.globals, func(a, b cachedGlobal) bool { return a.cell == b.cell && a.dirty == b.dirty }) &&
		slices.EqualFunc(template.values(), r.values(), fits)
	return args, ok
}

func (v *Value) refs() [5]*ir.Ref {
	return [...]*ir.Ref{&v.Word, &v.class, &v.Parts[0], &v.Parts[1], &v.Parts[2]}
}

// open starts the blocks of a new label.
func (r *Recorder) open(lb *label) {
	r.retries = 0
	r.tracer.epoch++
	lb.entry = r.passThrough(r.greens(lb.loop))
	lb.template = r.clone()
	r.unit.labels = append(r.unit.labels, lb)
	if lb.loop == nil {
		return
	}
	r.unit.payoff.noteTrace(r.saved)
	r.scope, r.backEdge, r.saved, r.ranCode = lb, true, 0, false
	restart := r.addExit(&sideExit{snapshot: r.snapshot()})
	lb.head = r.passThrough(r.greens(lb.loop))
	lb.head.Entry, lb.head.Restart = lb.entry, restart
	r.pollAtHead()
}

// pollAtHead lets a loop pause. If it is then cancelled, the globals that it carries are written.
func (r *Recorder) pollAtHead() {
	e := &sideExit{poll: true, loop: r.scope}
	if slices.ContainsFunc(r.globals, func(g cachedGlobal) bool { return g.dirty }) {
		e.snapshot = newSnapshot(r.graph, &state{globals: r.globals})
	}
	r.append(ir.Inst{Op: ir.Poll, Imm: uint64(r.addExit(e))})
}

// passThrough jumps to a new block, whose parameters replace all of the state but the greens.
func (r *Recorder) passThrough(greens []jitcode.Slot) *ir.Block {
	from, to := r.block, r.graph.NewBlock()
	var done copies
	var replace func(v *Value) *Value
	replace = func(v *Value) *Value {
		if done[v] != nil {
			return done[v]
		}
		twin := *v
		if v.shared {
			done.put(v, &twin)
		}
		for _, x := range twin.refs() {
			if *x != 0 {
				from.Args, *x = append(from.Args, *x), r.parameter(to, *x)
			}
		}
		twin.Fields = make([]*Value, len(v.Fields))
		for i, f := range v.Fields {
			twin.Fields[i] = replace(f)
		}
		return &twin
	}
	regs := r.top().regs
	r.each(func(v **Value) {
		if !slices.ContainsFunc(greens, func(s jitcode.Slot) bool { return s >= 0 && &regs[s] == v }) {
			*v = replace(*v)
		}
	})
	from.Next, r.block, r.current = to, to, nil
	return to
}

// parameter adds a parameter to b that is, for now, equal to x.
func (r *Recorder) parameter(b *ir.Block, x ir.Ref) ir.Ref {
	param := r.define(ir.Inst{Op: ir.BlockArg, Type: r.TypeOf(x)}, r.Bits(x))
	b.Params = append(b.Params, param)
	return param
}
