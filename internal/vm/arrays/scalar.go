package arrays

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// Splice records, on scalars, what body emits from the table of ufuncs. It returns nil where a kernel would fail.
func Splice(r *tracer.Recorder, args []ops.Val, body func(e ops.Emitter, args []ops.Val) []ops.Val) []ops.Val {
	e := ops.Emitter{Builder: ir.NewBuilder()}
	var inputs, outputs []ir.Ref
	params := make([]ops.Val, len(args))
	for i, arg := range args {
		params[i] = arg
		for _, x := range partsOf(&params[i]) {
			if r.IsConst(*x) {
				*x = e.Bits(r.TypeOf(*x), r.Bits(*x))
			} else {
				inputs = append(inputs, *x)
				*x = e.Param(r.TypeOf(*x), len(inputs)-1)
			}
		}
	}
	results := body(e, params)
	for i := range results {
		for _, x := range partsOf(&results[i]) {
			outputs = append(outputs, *x)
		}
	}
	if outputs = r.Splice(e.Trace(), inputs, outputs); outputs == nil {
		return nil
	}
	for i := range results {
		for _, x := range partsOf(&results[i]) {
			*x, outputs = outputs[0], outputs[1:]
		}
	}
	return results
}

// CastScalar converts as astype does.
func CastScalar(r *tracer.Recorder, v ops.Val, to dtype.DType) ops.Val {
	if v.DType == to {
		return v
	}
	return Splice(r, []ops.Val{v}, func(e ops.Emitter, x []ops.Val) []ops.Val { return []ops.Val{e.Cast(x[0], to)} })[0]
}

// applyToScalars records a loop on one element of each operand.
func (r Recorder) applyToScalars(loop *ops.Loop, args ...ops.Val) ops.Val {
	results := Splice(r.Recorder, args, func(e ops.Emitter, x []ops.Val) []ops.Val { return e.Apply(loop, x...) })
	Require(results != nil)
	return results[0]
}

// Number returns a whole number as a scalar of any dtype.
func (r Recorder) Number(n ir.Ref, dt dtype.DType) Array {
	return Scalar(CastScalar(r.Recorder, ops.Val{DType: dtype.Int64, Re: n}, dt))
}
