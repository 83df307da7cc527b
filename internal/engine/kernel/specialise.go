package kernel

import (
	"unsafe"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/engine/ops"
)

// hasSpecialScalar reports whether a loop's second argument is an exponent or a divisor
// whose value may allow a cheaper loop.
func hasSpecialScalar(loop *ops.Loop, args []*core.Array) bool {
	switch loop.Ufunc {
	case ops.Power:
		return args[1].Size() == 1
	case ops.FloorDivide, ops.Remainder, ops.Fmod, ops.Divmod:
		return args[1].Size() == 1 && loop.In[1].IsInteger()
	}
	return false
}

// specialise returns the loop to run for such a scalar, and that loop's arguments in their memory.
func specialise(loop *ops.Loop, args []*core.Array) (*ops.Loop, []*core.Array) {
	special, words := ops.Specialise(loop, valueAs(loop, args[1]))
	if special == nil {
		return loop, args
	}
	args = args[:1]
	for i, word := range words {
		scalar := core.NewScalar(nil, special.In[1+i])
		*(*uint64)(scalar.Data()) = word // the smallest buffer holds more than a word
		args = append(args, scalar)
	}
	return special, args
}

// valueAs returns the address of a scalar's value as the loop's second dtype.
func valueAs(loop *ops.Loop, scalar *core.Array) unsafe.Pointer {
	scalar.CheckLive()
	if scalar.DType() == loop.In[1] && scalar.IsSlice() {
		return scalar.Data()
	}
	value := core.NewScalar(nil, loop.In[1])
	core.Guard(func() { element.Convert(value.DType(), value.Data(), scalar.DType(), scalar.Data()) }, scalar)
	return value.Data()
}

// A lateCall is a power whose scalar exponent the plan itself computes. The exponent's value
// chooses the loop, and with it the bits, so the call is made as an eager one would be.
type lateCall struct {
	loop     *ops.Loop
	operands []*core.Array // placeholders
}

func (c *lateCall) run(env *core.Env, _ *stage, origins []unsafe.Pointer) {
	arrays := over(c.operands, origins)
	Call(env, c.loop, arrays[2], arrays[:2]...)
}

// over returns arrays with the layouts of placeholders, at real addresses.
func over(placeholders []*core.Array, origins []unsafe.Pointer) []*core.Array {
	arrays := make([]*core.Array, len(origins))
	for i, p := range placeholders {
		arrays[i] = core.Over(origins[i], p)
	}
	return arrays
}
