package sorting

import (
	"errors"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
)

func TestWorkingMemoryCountsAgainstTheLimit(t *testing.T) {
	const n = 1 << 18
	src, dst := core.Zeros(nil, dtype.Int64, []int{n}, nil), core.Zeros(nil, dtype.Int64, []int{n}, nil)
	for i := range n {
		core.Elements[int64](src)[i] = int64(i * 7 % 1000)
	}
	matrix := func(a *core.Array, width int) *core.Array {
		return a.View(dtype.Int64, 0, []int{1, width}, []int{0, 8})
	}
	for name, job := range map[string]func(env *core.Env){
		"Pick":    func(env *core.Env) { Pick(env, matrix(dst, 1), matrix(src, n), []int{5}) },
		"ArgSort": func(env *core.Env) { NewRows(env, false).Add(src).ArgSort(dst, n, nil) },
	} {
		var err error
		func() {
			defer fault.Catch(&err)
			job(core.StartRun(t.Context(), n))
		}()
		if !errors.Is(err, fault.Memory) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
