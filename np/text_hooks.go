package np

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/element"
	"github.com/numjit/numjit/internal/fault"
	"github.com/numjit/numjit/internal/ops"
)

// castTarget returns dt, with the length or the unit that it lacks chosen for a.
func castTarget(_ *call, a *Array, dt dtype.DType) dtype.DType { return element.Sized(dt, a.DType()) }

// castText casts src into dst. They have one shape and do not overlap, and one holds text.
func castText(c *call, dst, src *Array) {
	c.Fail(fault.Cast, "cannot cast %s to %s", src.DType(), dst.DType())
}

// applyText returns the result of a ufunc on arrays in memory, of which one holds text.
func applyText(c *call, u *ops.Ufunc, _ []*Array) *Array {
	c.Fail(fault.Type, "ufunc '%s' is not supported for text", u.Name)
	return nil
}

// arangeTime is Arange over dates or durations. Start and step may be nil, and dt zero.
func arangeTime(c *call, _, _, _ any, dt dtype.DType) *Array {
	c.Fail(fault.Type, "not supported for %s", dt)
	return nil
}
