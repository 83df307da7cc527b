package kernel

import "github.com/numjit/numjit/internal/array/core"

// maxSimpleNodes bounds the expressions that need no plan. With three operands a
// node at the most, their kernels keep within ir.MaxOperands.
const maxSimpleNodes = 9

// weigh returns the number of nodes in the tree under n, if they are few and can only
// form one kernel: ufuncs and casts of one size. Otherwise it returns 0.
func (n *node) weigh() uint8 {
	if n.kind != kindApply && n.kind != kindCast {
		return 0
	}
	weight := uint8(1)
	for _, a := range n.args[:n.nargs] {
		if !a.Is(core.Lazy) {
			continue
		}
		if nodeOf(a).weight == 0 || a.Size() != n.Size() || a.Size() == 1 {
			return 0
		}
		weight += nodeOf(a).weight
	}
	if weight > maxSimpleNodes {
		return 0
	}
	return weight
}

// runSimple evaluates a node that has a weight into dst, or if that is nil into a new array.
func runSimple(env *core.Env, a, dst *core.Array) *core.Array {
	env.Poll()
	p := newPlan(env)
	var done simpleNodes
	x, result := p.simple(a, &done), dst
	if dst == nil || p.clobbers(dst) {
		result = core.Uninitialised(env, a.DType(), a.Shape(), a.Order())
	}
	p.store(x, result)
	p.runMap(env, result)
	p.release()
	if dst != nil && dst != result {
		copyApart(env, dst, result, true)
	}
	return result
}

// simpleNodes are those already in the formula.
type simpleNodes struct {
	count int
	nodes [maxSimpleNodes]*core.Array
	terms [maxSimpleNodes]ref
}

func (f *formula) simple(a *core.Array, done *simpleNodes) ref {
	if !a.Is(core.Lazy) {
		return f.load(a)
	}
	for i, known := range done.nodes[:done.count] {
		if known == a {
			return done.terms[i]
		}
	}
	n := nodeOf(a)
	x := f.simple(n.args[0], done)
	switch {
	case n.kind == kindCast:
		x = f.cast(x, n.DType())
	case n.hasSpecialScalar():
		x = f.applySpecial(n, x, n.args[1])
	default:
		args := [maxArgs]ref{x}
		for k := 1; k < int(n.nargs); k++ {
			args[k] = f.simple(n.args[k], done)
		}
		x = f.apply(n.loop, n.result, args[:n.nargs]...)
	}
	done.nodes[done.count], done.terms[done.count] = a, x
	done.count++
	return x
}
