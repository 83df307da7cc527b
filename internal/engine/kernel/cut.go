package kernel

import (
	"slices"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/jit/ir"
)

// A graph is cut where a kernel would grow past these limits.
const (
	maxFusedNodes    = 64
	maxFusedOperands = ir.MaxOperands - 4 // a reduction adds operands of its own
)

// A planner works out the plan of a graph. Going from users to arguments, it gives each node
// to a kernel: to that of its users if they all belong to one kernel and see it through the
// same view, or else to a kernel of its own, whose result is stored. Then it records the
// kernels, arguments first.
type planner struct {
	graph
	builder
	tasks  []task
	staged [][2]*core.Array // destinations, each with the temporary that is copied to it last of all
}

// A position is where a node is computed: in which kernel, under which view.
type position struct{ kernel, view int32 }

// A task is a step with what the planner knows of it.
type task struct {
	step
	value *core.Array // the placeholder of its elements, once they are in memory
	root  bool
	used  bool // position is that of a user
	split bool // it cannot join its users
	position
	uses            int32 // by nodes not yet computed
	nodes, operands int32 // the size of the kernel that this task heads
	term            ref   // its value in the kernel being built, plus 1
}

func (p *planner) prepare() *Plan {
	inputs := p.begin(p.inputs, p.stores)
	for _, s := range p.steps {
		t := task{step: s}
		if s.kind == kindLoad || s.kind == kindStore {
			t.value, inputs = inputs[0], inputs[1:]
		}
		p.tasks = append(p.tasks, t)
	}
	if p.tiled = nil; p.inTiles {
		p.tiled = p.tasks[p.roots[0]].value
	}
	p.cut()
	for i := range p.tasks {
		if t := &p.tasks[i]; t.kind != kindLoad && t.kernel == int32(i) {
			p.recordKernel(t)
			p.builder.reset()
		}
	}
	for _, pair := range p.staged {
		p.copy(pair[0], pair[1])
	}
	for _, root := range p.roots {
		p.yield(p.tasks[root].value)
	}
	clear(p.tasks)
	p.tasks, p.staged = p.tasks[:0], nil
	return p.finish()
}

// cut gives every node its position, users first.
func (p *planner) cut() {
	for _, root := range p.roots {
		p.tasks[root].root = true
	}
	together := int32(none) // the kernel that results of one shape share
	for i := int32(len(p.tasks)) - 1; i >= 0; i-- {
		t := &p.tasks[i]
		if t.kind == kindLoad {
			continue
		}
		if t.root && !t.used && together != none {
			t.used, t.position = true, position{together, none}
		}
		if !p.joins(t, together) {
			t.position = position{i, none}
			if t.root && together == none && t.elementwise() {
				together = i
			}
		}
		head := &p.tasks[t.kernel]
		head.nodes++
		head.operands += p.claimArguments(i) - 1
		if t.root {
			head.operands += 2
		}
	}
}

func (s *step) elementwise() bool {
	return s.kind == kindApply || s.kind == kindCast || s.kind == kindStore
}

// joins reports whether t can be computed at the position of its users.
func (p *planner) joins(t *task, together int32) bool {
	if !t.used || t.split || !t.elementwise() && t.kind != kindView {
		return false
	}
	head := &p.tasks[t.kernel]
	if t.root && (!t.elementwise() || t.position != position{together, none} || !slices.Equal(t.array.Shape(), head.array.Shape())) {
		return false
	}
	return head.nodes < maxFusedNodes && head.operands+int32(t.nargs)+2 < maxFusedOperands
}

// claimArguments returns how many of them may be new operands of the kernel.
func (p *planner) claimArguments(i int32) (added int32) {
	t := &p.tasks[i]
	at, barrier := t.position, t.kind == kindSearch || t.kind == kindLateCall
	if t.kind == kindView {
		// A view that is itself stored is a view of its stored argument, as it would be eagerly.
		at.view, barrier = i, t.kernel == i || nodeOf(t.array).view().barrier
	}
	for _, a := range t.args[:t.nargs] {
		arg := &p.tasks[a]
		if !arg.used || arg.position != at || at.view != none {
			added++
		}
		broadcast := arg.array.Size() < t.array.Size() // fusing would compute it many times
		arg.split = arg.split || barrier || broadcast || arg.used && arg.position != at
		arg.used, arg.position = true, at
		arg.uses++
	}
	return added
}

// recordKernel records the stages of the kernel that t heads.
func (p *planner) recordKernel(t *task) {
	switch t.kind {
	case kindView:
		t.value = nodeOf(t.array).view().viewer(p.take(t.args[0]))
	case kindSearch:
		p.recordRoutine(t, func(operands []*core.Array) routine { return &search{t.loop.Ufunc, operands} })
	case kindLateCall:
		p.recordRoutine(t, func(operands []*core.Array) routine { return &lateCall{t.loop, operands} })
	case kindReduce:
		t.value = p.recordReduction(t)
	default:
		p.recordElementwise(t)
	}
}

// recordRoutine records a routine whose operands are t's arguments and then its value.
func (p *planner) recordRoutine(t *task, routineOn func(operands []*core.Array) routine) {
	var operands []*core.Array
	for _, arg := range t.args[:t.nargs] {
		operands = append(operands, p.take(arg))
	}
	t.value = p.temporaryLike(t.array)
	if operands = append(operands, t.value); t.value.Size() > 0 {
		p.record(stage{routine: routineOn(operands)}, operands...)
	}
}

func (p *planner) temporaryLike(a *core.Array) *core.Array {
	return p.temporary(a.DType(), a.Shape(), a.Order())
}

// take returns the stored value of a task, for one of its users.
func (p *planner) take(i int32) *core.Array {
	p.tasks[i].uses--
	return p.tasks[i].value
}

// argument adds argument k of user to the kernel.
func (p *planner) argument(user *task, k int) ref {
	i := user.args[k]
	if arg := &p.tasks[i]; arg.kind != kindLoad && arg.kernel != i {
		return p.compute(arg)
	}
	a, view := p.take(i), user
	if user.kind != kindView {
		view = p.viewOver(user)
	}
	// A scalar broadcasts under any view but one that looks inside its element.
	for ; view != nil && (a.NDim() > 0 || view == user && nodeOf(user.array).view().barrier); view = p.viewOver(view) {
		n := nodeOf(view.array).view()
		if shape := n.args[0].Shape(); !slices.Equal(a.Shape(), shape) {
			if a.Size() == 1 {
				a = a.View(a.DType(), 0, nil, nil)
				break
			}
			a = a.Broadcast(shape)
		}
		a = n.viewer(a)
	}
	return p.load(a)
}

func (p *planner) viewOver(t *task) *task {
	if t.view == none {
		return nil
	}
	return &p.tasks[t.view]
}

// compute adds a fused task to the kernel, once.
func (p *planner) compute(t *task) ref {
	if t.term != 0 {
		return t.term - 1
	}
	var args [maxArgs]ref
	for k := range int(t.nargs) {
		args[k] = p.argument(t, k)
	}
	x := args[0]
	switch t.kind {
	case kindApply:
		x = p.apply(t.loop, nodeOf(t.array).result, args[:t.nargs]...)
	case kindCast:
		x = p.cast(x, t.array.DType())
	}
	t.term = x + 1
	return x
}

// recordElementwise records the kernel that head heads, with the other results that share it.
func (p *planner) recordElementwise(head *task) {
	outputs := append(make([]*task, 0, 4), head)
	if head.root {
		for _, root := range p.roots {
			if t := &p.tasks[root]; t.kind != kindLoad && t.kernel == head.kernel && !slices.Contains(outputs, t) {
				outputs = append(outputs, t)
			}
		}
	}
	for _, t := range outputs {
		p.compute(t)
	}
	// Once one destination waits, all do, so that they are written in order.
	wait := len(p.staged) > 0 || slices.ContainsFunc(outputs, func(t *task) bool {
		return t.kind == kindStore && (p.clobbers(t.value) || p.isStillRead(t.value))
	})
	var out *core.Array
	for _, t := range slices.Backward(outputs) {
		if out = t.value; t.kind != kindStore {
			out = p.temporaryLike(t.array)
			t.value = out
		} else if wait {
			out = p.temporaryLike(t.array)
			p.staged = append(p.staged, [2]*core.Array{t.value, out})
		}
		p.store(t.term-1, out)
	}
	p.recordMap(out)
}

// isStillRead reports whether a later kernel reads memory that dst may hold.
func (p *planner) isStillRead(dst *core.Array) bool {
	return slices.ContainsFunc(p.tasks, func(t task) bool { return t.kind == kindLoad && t.uses > 0 && core.MayOverlap(t.value, dst) })
}
