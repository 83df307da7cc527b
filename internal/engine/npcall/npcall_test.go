package npcall

import (
	"errors"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
)

func TestACallTakesOnTheRunOfItsOperand(t *testing.T) {
	env := core.StartRun(t.Context(), 1<<20)
	defer env.EndRun()
	a := (*np.Array)(core.Zeros(env, dtype.Float64, []int{4}, nil))
	for _, operand := range []*np.Array{a, a.Lazy().Add(1)} {
		c := Begin("f", nil)
		if c.Array(operand).IsLazy() {
			t.Error("the operand was not evaluated")
		}
		if err := np.Try(func() { c.Zeros(dtype.Float64, 1<<20) }); !errors.Is(err, fault.Memory) {
			t.Errorf("8 MB within a limit of 1 MB: %v", err)
		}
	}
}
