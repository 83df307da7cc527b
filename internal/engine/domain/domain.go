// Package domain says for which operands a ufunc has no value, as masked arrays need to know.
package domain

import "github.com/numjit/numjit/np"

// A Domain is that of one ufunc.
type Domain struct {
	// Outside returns where the operands lie outside it. The second is nil for a ufunc of one.
	Outside func(x, y *np.Array, opts []np.Option) *np.Array
	// Inside is a number that may stand for the last operand there.
	Inside int
}

// Of returns the domain of op, or false if op has a value everywhere.
func Of(op np.Op) (Domain, bool) {
	switch op {
	case np.OpSqrt:
		return Domain{below(np.Less, 0), 0}, true
	case np.OpLog, np.OpLog2, np.OpLog10:
		return Domain{below(np.LessEqual, 0), 1}, true
	case np.OpArccosh:
		return Domain{below(np.Less, 1), 1}, true
	case np.OpArcsin, np.OpArccos:
		return Domain{beyond(1), 0}, true
	case np.OpArctanh:
		return Domain{beyond(1 - 1e-15), 0}, true
	case np.OpTan: // no float is a pole
		return Domain{func(x, _ *np.Array, opts []np.Option) *np.Array { return np.IsInf(x, opts...) }, 0}, true
	case np.OpDivide, np.OpFloorDivide, np.OpRemainder, np.OpFmod:
		return Domain{tooSmallToDivide, 1}, true
	}
	return Domain{}, false
}

func below(compare func(x, y any, opts ...np.Option) *np.Array, limit int) func(x, _ *np.Array, opts []np.Option) *np.Array {
	return func(x, _ *np.Array, opts []np.Option) *np.Array { return compare(x, limit, opts...) }
}

func beyond(limit float64) func(x, _ *np.Array, opts []np.Option) *np.Array {
	return func(x, _ *np.Array, opts []np.Option) *np.Array {
		return x.Greater(limit, opts...).Or(x.Less(-limit, opts...), opts...)
	}
}

// tooSmallToDivide scales the divisor up, as scaling the dividend down would compute with subnormals.
func tooSmallToDivide(x, y *np.Array, opts []np.Option) *np.Array {
	if !x.DType().IsNumeric() || !y.DType().IsNumeric() || !x.DType().IsInexact() && !y.DType().IsInexact() {
		return y.Equal(0, opts...)
	}
	magnitude := func(a *np.Array) *np.Array { return a.Mul(np.Scalar(1.0), opts...).Abs(opts...) }
	return magnitude(x).GreaterEqual(magnitude(y).Mul(0x1p1022, opts...), opts...)
}
