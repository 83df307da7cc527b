package kernel

import (
	"slices"
	"sync"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/jit/ir"
)

// A graph is cut where a kernel would grow past these limits.
const (
	maxFusedNodes    = 64
	maxFusedOperands = ir.MaxOperands - 4 // a reduction adds operands of its own
)

// none is the index of no step.
const none = -1

// A plan evaluates a graph. It lists the nodes with arguments before their users, and
// gives each to a kernel: to that of its users if they all belong to one kernel and see
// it through the same view, or else to a kernel of its own, whose result is stored.
type plan struct {
	env   *core.Env
	steps []step
	index map[*core.Array]int32 // of steps, once they are too many to search
	roots []int32
	stack []visit
	formula
}

// A site is where a node is computed: in which kernel, under which view.
type site struct{ kernel, view int32 }

type step struct {
	array *core.Array // a node, an array in memory, or the destination of a store
	value *core.Array // the elements, once they are in memory
	args  [maxArgs]int32
	nargs uint8
	kind  kind
	root  bool
	used  bool // site is that of a user
	split bool // it cannot join its users
	site
	uses            int32 // by nodes not yet computed
	nodes, operands int32 // the size of the kernel that this step heads
	term            ref   // its value in the formula being built, plus 1
}

type visit struct {
	node *node
	next uint8
	args [maxArgs]int32
}

var plans = sync.Pool{New: func() any { return new(plan) }}

func newPlan(env *core.Env) *plan {
	p := plans.Get().(*plan)
	p.env = env
	return p
}

// release returns p to the pool. After a panic, p is left to the collector.
func (p *plan) release() {
	clear(p.steps)
	p.env, p.steps, p.roots, p.index = nil, p.steps[:0], p.roots[:0], nil
	p.reset()
	plans.Put(p)
}

// Eval replaces each lazy array in arrays by its value.
func Eval(env *core.Env, arrays []*core.Array) {
	p := newPlan(env)
	for _, a := range arrays {
		p.roots = append(p.roots, p.add(unmarked(a)))
	}
	p.execute()
	for i, root := range p.roots {
		arrays[i] = p.steps[root].value
	}
	p.release()
}

// Value returns a, evaluated if it is lazy.
func Value(env *core.Env, a *core.Array) *core.Array {
	if !a.Is(core.Lazy) {
		return a
	}
	if nodeOf(a).weight > 0 {
		return runSimple(env, a, nil)
	}
	arrays := [1]*core.Array{a}
	Eval(env, arrays[:])
	return arrays[0]
}

// Assign evaluates each source into its destination, broadcasting and casting it, as
// if all were read before any is written. The destinations have one shape.
func Assign(env *core.Env, dsts, srcs []*core.Array) {
	if len(srcs) == 1 && srcs[0].Is(core.Lazy) && nodeOf(srcs[0]).weight > 0 && srcs[0].Size() == dsts[0].Size() {
		runSimple(env, srcs[0], dsts[0])
		return
	}
	p := newPlan(env)
	for _, src := range srcs {
		p.roots = append(p.roots, p.add(unmarked(src)))
	}
	for i, dst := range dsts {
		p.steps = append(p.steps, step{array: dst, value: dst, kind: kindStore, nargs: 1, args: [maxArgs]int32{p.roots[i]}})
		p.roots[i] = int32(len(p.steps) - 1)
	}
	p.execute()
	p.release()
}

// add lists the graph under a, without recursion as it may be very deep.
func (p *plan) add(a *core.Array) int32 {
	last := p.find(a)
	for len(p.stack) > 0 {
		top := &p.stack[len(p.stack)-1]
		if last != none {
			top.args[top.next] = last
			top.next++
		}
		if n := top.node; top.next < n.nargs {
			last = p.find(n.args[top.next])
		} else {
			last = p.list(step{array: &n.Array, kind: n.kind, nargs: n.nargs, args: top.args})
			*top, p.stack = visit{}, p.stack[:len(p.stack)-1]
		}
	}
	return last
}

// find returns a's step, or none after starting a visit of a's arguments.
func (p *plan) find(a *core.Array) int32 {
	if p.index == nil {
		for i := range p.steps {
			if p.steps[i].array == a {
				return int32(i)
			}
		}
	} else if i, ok := p.index[a]; ok {
		return i
	}
	if !a.Is(core.Lazy) {
		return p.list(step{array: a, value: a})
	}
	p.stack = append(p.stack, visit{node: nodeOf(a)})
	return none
}

func (p *plan) list(s step) int32 {
	const searchable = 48
	p.steps = append(p.steps, s)
	if len(p.steps) == searchable {
		p.index = map[*core.Array]int32{}
	}
	for i := len(p.index); p.index != nil && i < len(p.steps); i++ {
		p.index[p.steps[i].array] = int32(i)
	}
	return int32(len(p.steps) - 1)
}

// cut gives every node its site, users first.
func (p *plan) cut() {
	for _, root := range p.roots {
		p.steps[root].root = true
		p.steps[root].uses++
	}
	together := int32(none) // the kernel that results of one shape share
	for i := int32(len(p.steps)) - 1; i >= 0; i-- {
		s := &p.steps[i]
		if s.kind == kindLoad {
			continue
		}
		if s.root && !s.used && together != none {
			s.used, s.site = true, site{together, none}
		}
		if !p.joins(s, together) {
			s.site = site{i, none}
			if s.root && together == none && s.elementwise() {
				together = i
			}
		}
		head := &p.steps[s.kernel]
		head.nodes++
		head.operands += int32(s.nargs) - 1
		if s.root || s.hasSpecialScalar() {
			head.operands += 2
		}
		p.claimArguments(i)
	}
}

func (s *step) elementwise() bool {
	return s.kind == kindApply || s.kind == kindCast || s.kind == kindStore
}

func (s *step) hasSpecialScalar() bool {
	return s.kind == kindApply && nodeOf(s.array).hasSpecialScalar()
}

// joins reports whether s can be computed at the site of its users.
func (p *plan) joins(s *step, together int32) bool {
	if !s.used || s.split || !s.elementwise() && s.kind != kindView {
		return false
	}
	head := &p.steps[s.kernel]
	if s.root && (!s.elementwise() || s.site != site{together, none} || !slices.Equal(s.array.Shape(), head.array.Shape())) {
		return false
	}
	return head.nodes < maxFusedNodes && head.operands+int32(s.nargs)+2 < maxFusedOperands
}

func (p *plan) claimArguments(i int32) {
	s := &p.steps[i]
	at, barrier := s.site, false
	if s.kind == kindView {
		// A view that is itself stored is a view of its stored argument, as it would be eagerly.
		at.view, barrier = i, s.kernel == i || nodeOf(s.array).detail.(*viewDetail).barrier
	}
	for _, a := range s.args[:s.nargs] {
		arg := &p.steps[a]
		broadcast := arg.array.Size() < s.array.Size() // fusing would compute it many times
		arg.split = arg.split || barrier || broadcast || arg.used && arg.site != at
		arg.used, arg.site = true, at
		arg.uses++
	}
	if s.hasSpecialScalar() {
		p.steps[s.args[1]].split = true // its value chooses the loop
	}
}

func (p *plan) execute() {
	p.env.Poll()
	p.cut()
	for i := range p.steps {
		s := &p.steps[i]
		if s.kind == kindLoad || s.kernel != int32(i) {
			continue
		}
		switch s.kind {
		case kindView:
			s.value = nodeOf(s.array).detail.(*viewDetail).view(p.take(s.args[0]))
		case kindDeferred:
			s.value = nodeOf(s.array).detail.(func(*core.Env) *core.Array)(p.env)
		case kindReduce:
			s.value = p.runReduction(s)
		default:
			p.runElementwise(int32(i))
		}
		p.reset()
	}
}

// take returns the stored value of a step, and lets go of it at its last use.
func (p *plan) take(i int32) *core.Array {
	s := &p.steps[i]
	value := s.value
	if s.uses--; s.uses == 0 {
		s.value = nil
	}
	return value
}

// argument adds argument k of the step user to the formula.
func (p *plan) argument(user *step, k int) ref {
	i := user.args[k]
	if arg := &p.steps[i]; arg.kind != kindLoad && arg.kernel != i {
		return p.compute(arg)
	}
	a, view := p.take(i), user
	if user.kind != kindView {
		view = p.viewOver(user)
	}
	// A scalar broadcasts under any view but one that looks inside its element.
	for ; view != nil && (a.NDim() > 0 || view == user && nodeOf(user.array).detail.(*viewDetail).barrier); view = p.viewOver(view) {
		n := nodeOf(view.array)
		if shape := n.args[0].Shape(); !slices.Equal(a.Shape(), shape) {
			if a.Size() == 1 {
				a = a.View(a.DType(), 0, nil, nil)
				break
			}
			a = a.Broadcast(shape)
		}
		a = n.detail.(*viewDetail).view(a)
	}
	return p.load(a)
}

func (p *plan) viewOver(s *step) *step {
	if s.view == none {
		return nil
	}
	return &p.steps[s.view]
}

// compute adds a fused step to the formula, once.
func (p *plan) compute(s *step) ref {
	if s.term != 0 {
		return s.term - 1
	}
	x := p.argument(s, 0)
	switch s.kind {
	case kindApply:
		x = p.computeLoop(s, x)
	case kindCast:
		x = p.cast(x, s.array.DType())
	}
	s.term = x + 1
	return x
}

func (p *plan) computeLoop(s *step, first ref) ref {
	n := nodeOf(s.array)
	if n.hasSpecialScalar() {
		return p.applySpecial(n, first, p.take(s.args[1]))
	}
	args := [maxArgs]ref{first}
	for k := 1; k < int(s.nargs); k++ {
		args[k] = p.argument(s, k)
	}
	return p.apply(n.loop, n.result, args[:s.nargs]...)
}

// runElementwise runs the kernel that step i heads, with the other results that share it.
func (p *plan) runElementwise(i int32) {
	outputs := append(make([]*step, 0, 4), &p.steps[i])
	if p.steps[i].root {
		for _, root := range p.roots {
			if s := &p.steps[root]; s.kind != kindLoad && s.kernel == i && !slices.Contains(outputs, s) {
				outputs = append(outputs, s)
			}
		}
	}
	for _, s := range outputs {
		p.compute(s)
	}
	overlap := slices.ContainsFunc(outputs, func(s *step) bool { return s.kind == kindStore && p.clobbers(s.array) })
	for _, s := range outputs {
		if s.kind != kindStore || overlap {
			s.value = core.Uninitialised(p.env, s.array.DType(), s.array.Shape(), s.array.Order())
		}
		p.store(s.term-1, s.value)
	}
	p.runMap(p.env, outputs[0].value)
	if overlap {
		for _, s := range outputs {
			Copy(p.env, s.array, s.value)
		}
	}
}
