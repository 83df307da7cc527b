package np

import (
	"math"
	"math/big"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/ops"
)

// Where returns x where cond is true and y elsewhere. It broadcasts, fuses and takes
// options like a ufunc. NumPy's where of one argument is Nonzero.
func Where(cond, x, y any, opts ...Option) *Array { return ufunc(ops.Where, opts, cond, x, y) }

// Clip limits x to the range from low to high, of which either may be nil. It
// broadcasts, fuses and takes options like a ufunc.
func Clip(x, low, high any, opts ...Option) *Array {
	c := begin("clip", opts, ufuncKeywords...)
	a := c.operand(x)
	// An integer bound that the dtype cannot reach is no bound.
	if n, ok := low.(int); ok && n < 0 && !fits(n, a.DType()) {
		low = nil
	}
	if z, ok := low.(*big.Int); ok && z != nil && z.Sign() < 0 && a.DType().IsInteger() {
		low = nil
	}
	if z, ok := high.(*big.Int); ok && z != nil && z.Sign() > 0 && a.DType().IsInteger() {
		high = nil
	}
	if n, ok := high.(uint); ok && !fits(n, a.DType()) {
		high = nil
	} else if n, ok := high.(int); ok && n > math.MaxInt8 && !fits(n, a.DType()) {
		high = nil
	}
	switch {
	case low == nil && high == nil && a.DType() == dtype.Bool:
		return ufunc(ops.Maximum, opts, a, a)
	case low == nil && high == nil:
		return ufunc(ops.Positive, opts, a)
	case low == nil:
		return ufunc(ops.Minimum, opts, a, high)
	case high == nil:
		return ufunc(ops.Maximum, opts, a, low)
	}
	return ufunc(ops.Clip, opts, a, low, high)
}

// Clip is the function of that name.
func (a *Array) Clip(low, high any, opts ...Option) *Array { return Clip(a, low, high, opts...) }
