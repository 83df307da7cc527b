package np

import (
	"github.com/numjit/numjit/internal/fault"
	"github.com/numjit/numjit/internal/ops"
)

// castVoid casts src into dst. They have one shape and do not overlap, and one holds
// records or raw bytes. The dtypes may be one record type, whose padding is not copied.
func castVoid(c *call, dst, src *Array) {
	c.Fail(fault.Cast, "cannot cast %s to %s", src.DType(), dst.DType())
}

// applyVoid returns the result of a ufunc on arrays in memory, of which one holds
// records or raw bytes.
func applyVoid(c *call, u *ops.Ufunc, _ []*Array) *Array {
	c.Fail(fault.Type, "ufunc '%s' is not supported for records", u.Name)
	return nil
}
