package kernel

import (
	"bytes"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// ReportUnexplained checks an operation that no kernel ran, such as a matrix product or an FFT. An infinity in
// its result is an overflow, and a NaN is invalid, unless an operand holds one too.
func ReportUnexplained(env *core.Env, operation string, result *core.Array, operands ...*core.Array) {
	if env.Checked() == 0 || !result.DType().IsInexact() {
		return
	}
	isNew := func(test *ops.Ufunc) bool {
		holds := func(a *core.Array) bool {
			loop := test.Resolve([]ops.Operand{{DType: a.DType()}}, dtype.DType{}, dtype.SameKind)
			return bytes.IndexByte(core.Elements[byte](Value(env, LazyCall(env, loop, a))), 1) >= 0
		}
		return holds(result) && !slices.ContainsFunc(operands, holds)
	}
	var raised fault.FloatErrors
	if isNew(ops.IsInf) {
		raised |= fault.Over
	}
	if isNew(ops.IsNaN) {
		raised |= fault.Invalid
	}
	env.Report(raised&env.Checked(), operation)
}
