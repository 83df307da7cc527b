package np

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// Field returns a view of one field of a's records. The axes of a subarray field follow
// a's own. It fails if there is no field of that name or title.
func (a *Array) Field(name string) *Array {
	f, ok := a.DType().Field(name)
	if !ok {
		fault.Raise(fault.Value, "no field of name %s in the dtype %v", name, a.DType())
	}
	return public(element.Field(a.core(), f))
}

// Fields returns a view of a's records that shows only the named fields, in that order.
// The item size stays. It fails for an unknown or repeated name.
func (a *Array) Fields(names ...string) *Array {
	for _, name := range names {
		a.Field(name)
	}
	if !a.DType().IsRecord() {
		fault.Raise(fault.Value, "the dtype %v has no fields", a.DType())
	}
	return public(a.core().As(a.DType().Select(names...)))
}

// castVoid casts src into dst. They have one shape and do not overlap, and one holds
// records or raw bytes. The padding of a record is never written: it may be the other
// fields of a view.
func castVoid(c *call, dst, src *Array) {
	from, to := src.DType(), dst.DType()
	c.checkCast(from, to, dtype.Unsafe)
	d, s := dst.core(), src.core()
	switch {
	case from == to && !hasPadding(to) && !to.HasObject():
		c.copyRaw(d, s, to.ItemSize())
	case to.IsRecord():
		for i, f := range to.Fields() {
			part := s
			if from.IsRecord() {
				part = element.Field(s, from.FieldAt(i))
			}
			c.assignField(element.Field(d, f), part, dst.NDim())
		}
	case from.IsRecord():
		c.assignField(d, element.Field(s, from.FieldAt(0)), dst.NDim())
	case to.Kind() == dtype.KindVoid:
		if from.ItemSize() < to.ItemSize() {
			c.assign(dst, c.zeros(to))
		}
		c.copyRaw(d, s, min(from.ItemSize(), to.ItemSize()))
	default:
		c.assign(dst, public(s.As(dtype.Bytes(from.ItemSize()))))
	}
}

// copyRaw copies the first n bytes of each element.
func (c *call) copyRaw(dst, src *core.Array, n int) {
	c.assign(public(dst.As(dtype.Void(n))), public(src.As(dtype.Void(n))))
}

func hasPadding(dt dtype.DType) bool {
	if dt.IsSubarray() {
		return hasPadding(dt.Base())
	}
	end := 0
	for _, f := range dt.Fields() {
		if f.Offset != end || hasPadding(f.Type) {
			return true
		}
		end += f.Type.ItemSize()
	}
	return dt.IsRecord() && end != dt.ItemSize()
}

// assignField casts one field into another. Their first outer axes agree, and the rest are
// those of subarrays. These broadcast where they can, and else are cut or padded with zeros.
func (c *call) assignField(dst, src *core.Array, outer int) {
	shape, strides := public(src).Shape(), public(src).Strides()
	if src.Size() == 0 {
		c.assign(public(dst), c.zeros(dst.DType()))
		return
	}
	extra := max(src.NDim()-dst.NDim(), 0)
	shape, strides = slices.Delete(shape, outer, outer+extra), slices.Delete(strides, outer, outer+extra)
	for len(shape) < dst.NDim() {
		shape, strides = slices.Insert(shape, outer, 1), slices.Insert(strides, outer, 0)
	}
	for axis := outer; axis < dst.NDim(); axis++ {
		room := dst.Shape()[axis]
		if n := shape[axis]; n != 1 && n < room {
			c.assign(public(dst.Slice(axis, n, room-n, 1)), c.zeros(dst.DType()))
			dst = dst.Slice(axis, 0, n, 1)
		}
		shape[axis] = min(shape[axis], room)
	}
	c.assign(public(dst), public(src.View(src.DType(), 0, shape, strides)))
}

// applyVoid returns the result of a ufunc on arrays in memory, of which one holds
// records or raw bytes. Only equality is defined for those.
func applyVoid(c *call, u *ops.Ufunc, args []*Array) *Array {
	if u != ops.Equal && u != ops.NotEqual {
		fault.Raise(fault.Type, "ufunc '%s' is not supported for records and raw bytes", u.Name)
	}
	common, err := dtype.Promote(args[0].DType(), args[1].DType())
	if err != nil {
		c.Fail(fault.Type, "cannot compare records or raw bytes without a common dtype: %w", err)
	}
	a, b := args[0], args[1] // fields keep their own dtypes, as promotion would round long integers
	if common.HasObject() {
		a, b = c.operandOf(a, common), c.operandOf(b, common)
	}
	pair := BroadcastArrays(a, b)
	equal := c.equalVoid(pair[0], pair[1])
	if u == ops.NotEqual {
		equal = c.apply(ops.LogicalNot, equal)
	}
	return c.eval(equal)
}

// equalVoid compares arrays of one shape, whose dtypes have a common one. The result may be lazy.
func (c *call) equalVoid(a, b *Array) *Array {
	dt := a.DType()
	switch {
	case neverEqual(a, b):
		return BroadcastTo(c.operand(false), a.shape())
	case dt.Kind() != dtype.KindVoid:
		return c.apply(ops.Equal, a.Lazy(), b)
	case !dt.IsRecord():
		asText := dtype.Bytes(dt.ItemSize())
		return c.apply(ops.Equal, public(a.core().As(asText)), public(b.core().As(asText)))
	}
	all := BroadcastTo(c.operand(true), a.shape()).Lazy()
	for _, f := range dt.Fields() {
		equal := c.equalVoid(a.Field(f.Name), b.Field(f.Name))
		if inner := layout.AllAxes(equal.NDim()) &^ layout.AllAxes(a.NDim()); inner != 0 {
			equal = c.reduce(equal, reduction{ufunc: ops.LogicalAnd, axes: inner})
		}
		all = c.apply(ops.LogicalAnd, all, equal)
	}
	return all
}
