package np

import (
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// checkGoCast fails unless elements of one dtype may become Go values of another, if they fit.
func (c *call) checkGoCast(from, to dtype.DType) {
	if !from.IsInteger() || !to.IsInteger() {
		c.checkCast(from, to, dtype.SameKind)
	}
}

// checkElementFits fails if the number at p is out of the range of the dtype to.
func (c *call) checkElementFits(from dtype.DType, p unsafe.Pointer, to dtype.DType) {
	if !element.Fits(to, from, p) {
		c.Fail(fault.Overflow, "the value %v does not fit %v", element.Load(from, p), to)
	}
}

// checkFits fails if a cast to dt would wrap, overflow or cut an element of a. It may round.
func (c *call) checkFits(a *Array, dt dtype.DType) {
	from := a.DType()
	if a.Size() == 0 || dtype.CanCast(from, dt, dtype.Safe) {
		return
	}
	var fits *Array
	switch x := a.Lazy(); {
	case from.IsInteger() && dt.IsInteger():
		for _, extreme := range []*Array{Min(x, c.pass()...), Max(x, c.pass()...)} {
			c.checkElementFits(extreme.DType(), c.eval(extreme).core().Data(), dt)
		}
		return
	case dt.IsInexact():
		fits = c.apply(ops.Equal, c.apply(ops.IsFinite, c.cast(x, dt, nil)), c.apply(ops.IsFinite, x))
	case from.Kind() == dtype.KindBytes:
		fits = c.cast(a, dt, nil).Equal(a)
	default:
		return
	}
	if fits = c.eval(fits); !c.all(fits) {
		c.Fail(fault.Overflow, "the value %v does not fit %v", a.Ravel().Index(fits.ArgMin()), dt)
	}
}
