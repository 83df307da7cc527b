package kernel

import (
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/engine/ops"
)

// isSpecialScalar reports whether second, a loop's second argument, is an exponent or
// a divisor whose value may allow a cheaper loop.
func isSpecialScalar(loop *ops.Loop, second *core.Array) bool {
	if second.Size() != 1 {
		return false
	}
	switch loop.Ufunc {
	case ops.Power:
		return true
	case ops.FloorDivide, ops.Remainder, ops.Fmod, ops.Divmod:
		return loop.In[1].IsInteger()
	}
	return false
}

// specialise returns the loop to run for such a scalar, and its arguments after the first.
func specialise(loop *ops.Loop, scalar *core.Array) (*ops.Loop, []*core.Array) {
	value := core.NewScalar(nil, loop.In[1])
	core.Guard(func() { element.Convert(value.DType(), value.Data(), scalar.DType(), scalar.Data()) }, scalar)
	special, words := ops.Specialise(loop, value.Data())
	if special == nil {
		return loop, []*core.Array{value}
	}
	scalars := make([]*core.Array, len(words))
	for i, word := range words {
		scalars[i] = core.NewScalar(nil, special.In[1+i])
		*(*uint64)(scalars[i].Data()) = word // the smallest buffer holds more than a word
	}
	return special, scalars
}

func (n *node) hasSpecialScalar() bool { return n.nargs == 2 && isSpecialScalar(n.loop, n.args[1]) }

// applySpecial adds such a node to the formula, given its first argument and its scalar's value.
func (f *formula) applySpecial(n *node, first ref, scalar *core.Array) ref {
	loop, scalars := specialise(n.loop, scalar)
	args := [maxArgs]ref{first}
	for i, a := range scalars {
		args[1+i] = f.load(a)
	}
	return f.apply(loop, n.result, args[:len(loop.In)]...)
}
