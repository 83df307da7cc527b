package np

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/internal/engine/ops"
)

// AsType returns a copy of a cast to dt, which is lazy if a is. Options: WithCasting
// (by default any cast is allowed), WithOrder ("K"), and WithCopy(false), which returns
// a itself if it already fits.
func (a *Array) AsType(dt dtype.DType, opts ...Option) *Array { return AsType(a, dt, opts...) }

// AsType is the method of that name, for any operand.
func AsType(x any, dt dtype.DType, opts ...Option) *Array {
	c := begin("astype", opts, "casting", "order", "copy", "subok")
	a := c.operand(x)
	if dt.IsZero() {
		dt = dtype.Float64
	}
	dt = castTarget(&c, a, dt)
	c.warnIfRealOnly(a.DType(), dt)
	casting := c.ValueCasting(dtype.Unsafe)
	c.checkCast(a.DType(), dt, casting)
	if casting == dtype.SameValue && dt != a.DType() && dt != dtype.Bool {
		c.checkSameValues(a.Lazy(), dt)
	}
	if !c.Bool("copy", true) && a.DType() == dt && a.inOrder(c.OrderLetter('K')) {
		return a
	}
	return c.cast(a, dt, c.Order('K', a.NDim(), a.core()))
}

// checkSameValues fails unless a cast to dt keeps every element of a.
func (c *call) checkSameValues(a *Array, dt dtype.DType) {
	if !a.DType().IsNumeric() || !dt.IsNumeric() {
		c.Fail(fault.Value, "the casting 'same_value' is only for numbers, not from %v to %v", a.DType(), dt)
	}
	// Comparing may round both sides alike, and casting back may undo a wrap: it takes both.
	cast := c.cast(a, dt, nil)
	same := c.apply(ops.LogicalAnd, c.apply(ops.Equal, cast, a), c.apply(ops.Equal, c.cast(cast, a.DType(), nil), a))
	if !c.all(c.apply(ops.LogicalOr, same, c.apply(ops.LogicalAnd, c.apply(ops.IsNaN, a), c.apply(ops.IsNaN, cast)))) {
		c.Fail(fault.Value, "could not cast 'same_value' %v to %v", a.DType(), dt)
	}
}

// inOrder reports whether a's layout already answers a request for the given order.
func (a *Array) inOrder(letter byte) bool {
	c, fortran := a.core().Is(core.CContiguous), a.core().Is(core.FContiguous)
	return letter == 'K' || c && letter != 'F' || fortran && letter != 'C'
}

// Copy returns a copy of a, in C order unless WithOrder says otherwise.
func (a *Array) Copy(opts ...Option) *Array { return copyIn('C', a, opts) }

// Copy returns a copy of x, with x's layout unless WithOrder says otherwise.
func Copy(x any, opts ...Option) *Array { return copyIn('K', x, opts) }

func copyIn(order byte, x any, opts []Option) *Array {
	c := begin("copy", opts, "order", "subok")
	a := c.operand(x)
	return c.eval(c.cast(a, a.DType(), c.Order(order, a.NDim(), a.core())))
}

// AsContiguousArray returns x in C order with at least one axis, copying only if it
// must. Option: WithDType.
func AsContiguousArray(x any, opts ...Option) *Array {
	return contiguous("ascontiguousarray", "C", x, opts)
}

// AsFortranArray is AsContiguousArray for Fortran order.
func AsFortranArray(x any, opts ...Option) *Array { return contiguous("asfortranarray", "F", x, opts) }

func contiguous(name, order string, x any, opts []Option) *Array {
	c := begin(name, opts, "dtype")
	a := c.operandOf(x, c.DType())
	if a.NDim() == 0 {
		return c.eval(a).Reshape(1)
	}
	return c.eval(a.AsType(a.DType(), c.with(WithOrder(order), WithCopy(false))...))
}

// CopyTo writes src, broadcast, into dst. Options: WithCasting (same_kind by default), WithWhere.
func CopyTo(dst *Array, src any, opts ...Option) {
	c := begin("copyto", opts, "casting", "where")
	c.operand(dst).core().CheckWritable()
	var from *Array
	if weak, ok := weakType(src); ok && dst.DType().IsNumeric() {
		from = convert(&c, src, element.ResultType(false, element.Operand{DType: dst.DType()}, element.Operand{DType: weak, Weak: true}))
	} else {
		from = c.operand(src)
	}
	c.checkCast(from.DType(), dst.DType(), c.Casting(dtype.SameKind))
	c.assignWhere(dst, from, c.mask())
}

// FillInPlace sets every element of a to a scalar value.
func (a *Array) FillInPlace(value any) {
	c := begin("fill", nil)
	if c.operand(a).DType() == dtype.Object {
		value = c.element(value, dtype.Object)
	}
	scalar := c.operandOf(value, a.DType())
	if scalar.NDim() > 0 {
		c.Fail(fault.Value, "the value must be a scalar, but has shape %s", layout.Format(scalar.shape()))
	}
	c.assign(a, scalar)
}

// cast returns a copy of a as dt, in the given order. It is lazy if a is and can be.
func (c *call) cast(a *Array, dt dtype.DType, order layout.Order) *Array {
	if dt != a.DType() {
		dt = castTarget(c, a, dt)
	}
	if !kernel.Handles(dt) || !kernel.Handles(a.DType()) {
		return c.castFlexible(c.eval(a), dt, order)
	}
	if a.IsLazy() {
		return public(kernel.Cast(c.Env, a.core(), dt, order))
	}
	result := core.Uninitialised(c.Env, dt, a.shape(), order)
	kernel.Copy(c.Env, result, a.core())
	return public(result)
}

func (c *call) castFlexible(a *Array, dt dtype.DType, order layout.Order) *Array {
	result := element.Expand(core.Zeros(c.Env, dt, a.shape(), order))
	if dt == a.DType() {
		kernel.Copy(c.Env, result, a.core())
		return public(result)
	}
	for a.NDim() < result.NDim() { // the axes of a subarray dtype
		a = ExpandDims(a, -1)
	}
	c.assign(public(result), a)
	return public(result)
}

// assign writes src, broadcast and cast in any way, into dst, as dst[...] = src does.
func (c *call) assign(dst, src *Array) {
	dst.core().CheckWritable()
	src = c.fitted(src, dst.shape())
	from, to := src.DType(), dst.DType()
	if kernel.Handles(from) && kernel.Handles(to) || from == to && !to.IsRecord() {
		kernel.Copy(c.Env, dst.core(), src.core())
		return
	}
	if src = c.eval(src); core.MayOverlap(dst.core(), src.core()) {
		src = c.cast(src, from, nil)
	}
	src = public(src.core().Broadcast(dst.shape()))
	core.Guard(func() {
		if c.Env.ChecksConversion(to) && !src.isVoid() {
			c.assign(dst, c.cast(src, fault.Must(dtype.Promote(to, dtype.Float64)), nil)) // by a kernel, which reports an overflow
		} else if dst.holdsObjects() || src.holdsObjects() {
			c.checkCast(from, to, dtype.Unsafe)
			c.reader().Cast(dst.core(), src.core())
		} else if from.Kind() == dtype.KindVoid || to.Kind() == dtype.KindVoid {
			castVoid(c, dst, src)
		} else {
			castText(c, dst, src)
		}
	}, dst.core(), src.core())
}

// fitted returns src without any extra leading axes of length 1, checked to broadcast to shape.
func (c *call) fitted(src *Array, shape []int) *Array {
	own := src.shape()
	for len(own) > len(shape) && own[0] == 1 {
		own = own[1:]
	}
	if !layout.BroadcastsTo(own, shape) {
		fault.Raise(fault.Shape, "could not broadcast input array from shape %s into shape %s", layout.Format(src.shape()), layout.Format(shape))
	}
	if len(own) < src.NDim() {
		return c.reshape(src, own)
	}
	return src
}

// assignWhere is assign for the elements where mask, broadcast, is true. A nil mask selects all.
func (c *call) assignWhere(dst, src, mask *Array) {
	if mask == nil {
		c.assign(dst, src)
		return
	}
	src, mask = c.fitted(src, dst.shape()), c.fitted(mask, dst.shape())
	if !kernel.Handles(dst.DType()) {
		mask = BroadcastTo(c.eval(mask), dst.shape())
		c.set(dst, c.index(BroadcastTo(c.eval(src), dst.shape()), mask), mask)
		return
	}
	c.assign(dst, c.apply(ops.Where, mask, c.operandOf(src.Lazy(), dst.DType()), dst.Lazy()))
}

// mask returns the where keyword, or nil if it selects everything.
func (c *call) mask() *Array {
	where := c.Any("where")
	if all, _ := where.(bool); all || where == nil {
		return nil
	}
	if a, ok := where.(*Array); ok {
		c.checkCast(c.operand(a).DType(), dtype.Bool, dtype.Safe)
	}
	return c.operandOf(where, dtype.Bool)
}
