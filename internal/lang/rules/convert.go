package rules

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/arrays"
)

// cast converts as astype does.
func (r recorder) cast(v ops.Val, to dtype.DType) ops.Val {
	return arrays.CastScalar(r.Recorder, v, to)
}

// asFloat is float(n), for a real n.
func (r recorder) asFloat(n number) ir.Ref { return r.Convert(n.Re, ir.F64) }

// asInt returns a bool or an integer as an I64, if it fits.
func (r recorder) asInt(n number) (ir.Ref, bool) {
	x := r.Convert(n.Re, ir.I64)
	return x, n.DType != dtype.Uint64 || !r.Holds(r.Op(ir.Lt, x, r.Int(0)))
}

// index returns an int or a NumPy integer as an I64.
func (r recorder) index(v val) (ir.Ref, bool) {
	if n, ok := r.number(v); ok && n.DType.IsInteger() {
		return r.asInt(n)
	}
	return 0, false
}

// truncate is int(n), if that fits an I64.
func (r recorder) truncate(n number) (ir.Ref, bool) {
	switch {
	case n.isWhole():
		return r.asInt(n)
	case n.Im != 0:
		return 0, false
	}
	x := r.Convert(n.Re, ir.I64)
	return x, !r.Holds(r.Op(ir.Eq, x, r.Int(math.MinInt64)))
}

// convert gives n the dtype of an operand or an element. An integer result must be in
// range, unless wraps is set and n is a NumPy integer.
func (r recorder) convert(n number, to dtype.DType, wraps bool) (ops.Val, bool) {
	switch {
	case n.DType == to:
		return n.Val, true
	case n.Im != 0 && to.Kind() != dtype.KindComplex && to != dtype.Bool:
		return ops.Val{}, false
	case to.IsInexact() && to != dtype.Float64 && to != dtype.Complex128 && r.checked() != 0: // it may overflow
		return ops.Val{}, false
	case to.IsInteger() && n.DType != dtype.Bool && (!wraps || n.python || !n.isWhole()):
		x, ok := r.truncate(n)
		return ops.Val{DType: to, Re: r.Convert(x, ops.PartType(to))}, ok && r.fits(x, to)
	case n.python && n.isWhole() && to.IsInexact():
		n = python(dtype.Float64, r.asFloat(n))
	}
	return r.cast(n.Val, to), true
}

func (r recorder) fits(x ir.Ref, dt dtype.DType) bool {
	if dt == dtype.Uint64 {
		return !r.Holds(r.Op(ir.Lt, x, r.Int(0)))
	}
	return dt == dtype.Int64 || r.Holds(r.Op(ir.Eq, x, r.Convert(r.Convert(x, ops.PartType(dt)), ir.I64)))
}

func (r recorder) nonzero(n number) ir.Ref {
	if n.DType == dtype.Bool {
		return n.Re
	}
	zero := r.Const(r.TypeOf(n.Re), 0)
	if n.Im != 0 {
		return r.Op(ir.Or, r.Op(ir.Ne, n.Re, zero), r.Op(ir.Ne, n.Im, zero))
	}
	return r.Op(ir.Ne, n.Re, zero)
}

func (r recorder) isFinite(x ir.Ref) ir.Ref {
	return r.Op(ir.Lt, r.Op(ir.Abs, x), r.Float(math.Inf(1)))
}
