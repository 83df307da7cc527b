package np

import (
	"reflect"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/govalue"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/kernel"
)

// items returns the operands in a slice of any type, or the entries of an array's first axis.
func (c *call) items(sequence any) []any {
	if a, ok := sequence.(*Array); ok && c.operand(a).NDim() > 0 {
		if a.NDim() == 1 && a.DType() == dtype.Object { // such as rows of several lengths
			return c.opened(a)
		}
		sequence = Unstack(c.eval(a))
	}
	switch items := sequence.(type) {
	case []any:
		return slices.Clone(items)
	case Tuple:
		return slices.Clone(items)
	}
	v := reflect.ValueOf(sequence)
	if v.Kind() != reflect.Slice && v.Kind() != reflect.Array {
		c.Fail(fault.Type, "expected a sequence of arrays, not '%s'", fault.TypeName(sequence))
	}
	c.Env.Poll()
	items := core.Make[any](c.Env, v.Len())
	for i := range items {
		items[i] = v.Index(i).Interface()
	}
	return items
}

// opened returns the objects of a vector as operands, each of its own dtype.
func (c *call) opened(vector *Array) []any {
	items := slices.Clone(c.dense(vector, dtype.Object).core().Objects())
	for i, x := range items {
		items[i] = govalue.Of(c.Env).Plain(x, dtype.DType{})
	}
	return items
}

// arrays is items, each made an array.
func (c *call) arrays(sequence any) []*Array {
	items := c.items(sequence)
	arrays := make([]*Array, len(items))
	for i, x := range items {
		c.Env.Poll()
		arrays[i] = c.operand(x)
	}
	return arrays
}

// Concatenate joins a slice of operands along an existing axis, Axis (0), or flattened
// for WithAxisNone. It fails unless they agree along the other axes. Other options: Out,
// WithDType, WithCasting (same_kind).
func Concatenate(arrays any, opts ...Option) *Array {
	c := begin("concatenate", opts, "axis", "out", "dtype", "casting")
	if !c.IsNone("axis") {
		return c.concatenate(c.arrays(arrays), c.Int("axis", 0))
	}
	items := c.items(arrays)
	parts := make([]*Array, len(items))
	for i, x := range items {
		if _, weak := weakType(x); weak {
			x = c.operandOf(x, c.resultType(items...))
		}
		parts[i] = c.flat(c.operand(x))
	}
	return c.concatenate(parts, 0)
}

// concatenate joins parts along axis, by the out, dtype and casting keywords.
func (c *call) concatenate(parts []*Array, axis int) *Array {
	if len(parts) == 0 {
		c.Fail(fault.Value, "need at least one array to join")
	}
	shape := parts[0].Shape()
	if len(shape) == 0 {
		c.Fail(fault.Shape, "zero-dimensional arrays cannot be concatenated")
	}
	axis = layout.Axis(axis, len(shape))
	length, layouts := 0, make([]layout.Strided, len(parts))
	for i, a := range parts {
		if a.NDim() == len(shape) {
			shape[axis] = a.shape()[axis]
		}
		if !slices.Equal(a.shape(), shape) {
			c.Fail(fault.Shape, "all the input array dimensions except for axis %d must match, but array 0 has shape %s and array %d has shape %s",
				axis, layout.Format(parts[0].shape()), i, layout.Format(a.shape()))
		}
		length, layouts[i] = length+shape[axis], a.core().Strided()
	}
	shape[axis] = length
	result := c.joinedArray(parts, shape, layout.Common(nil, len(shape), layouts...))
	c.layEndToEnd(result, parts, axis)
	return c.deliver(result, dtype.Unsafe)
}

// layEndToEnd fills the new array dst with parts along an axis.
func (c *call) layEndToEnd(dst *Array, parts []*Array, axis int) {
	const fewBytes = 64 << 10 // need no threads, and cost less to move than a view does to make
	at, h := 0, dst.core()
	asBytes := h.IsPlain() && layout.Size(h.Shape()[:axis]) == 1 && kernel.Handles(h.DType())
	for _, a := range parts {
		if asBytes && a.DType() == h.DType() && a.core().IsPlain() && a.NBytes() <= fewBytes {
			c.Env.Poll()
			copy(core.Elements[byte](h)[at*h.Strides()[axis]:], core.Elements[byte](a.core()))
		} else {
			c.assign(dst.sliced(axis, at, a.shape()[axis], 1), a)
		}
		at += a.shape()[axis]
	}
}

// joinedArray returns a new array to hold the parts, after checking their casts.
func (c *call) joinedArray(parts []*Array, shape []int, order layout.Order) *Array {
	target := c.DType()
	if out := c.out(); out != nil {
		if !target.IsZero() {
			c.Fail(fault.Type, "takes either out or dtype, not both")
		}
		target = out.DType()
	}
	if !target.IsZero() && target.IsSubarray() {
		c.Fail(fault.Type, "the dtype %v has axes of its own", target)
	}
	dt := castTarget(c, parts[0], orDType(target, parts[0].DType()))
	for _, a := range parts {
		if own := castTarget(c, a, orDType(target, a.DType())); own != dt || target.IsZero() && !dt.IsNative() {
			dt = fault.Must(dtype.Promote(dt, own))
		}
	}
	for _, a := range parts {
		c.checkCast(a.DType(), dt, c.Casting(dtype.SameKind))
	}
	return c.allocIn(dt, shape, order)
}

// Stack joins a slice of operands of one shape along a new axis, Axis (0). Its other
// options are those of Concatenate.
func Stack(arrays any, opts ...Option) *Array {
	c := begin("stack", opts, "axis", "out", "dtype", "casting")
	parts, axis := c.arrays(arrays), c.Int("axis", 0)
	if c.IsNone("axis") {
		c.Fail(fault.Type, "the axis must be an integer")
	}
	for _, a := range parts {
		if !slices.Equal(a.shape(), parts[0].shape()) {
			c.Fail(fault.Shape, "all input arrays must have the same shape, not %s and %s", layout.Format(parts[0].shape()), layout.Format(a.shape()))
		}
	}
	return c.concatenate(each(parts, func(a *Array) *Array { return ExpandDims(a, axis) }), axis)
}

// each replaces every array by f of it.
func each(arrays []*Array, f func(*Array) *Array) []*Array {
	for i, a := range arrays {
		arrays[i] = f(a)
	}
	return arrays
}

// VStack joins a slice of operands as rows. Options: WithDType, WithCasting.
func VStack(arrays any, opts ...Option) *Array {
	c := begin("vstack", opts, "dtype", "casting")
	return c.concatenate(each(c.arrays(arrays), func(a *Array) *Array { return c.raised(a, 2) }), 0)
}

// HStack joins a slice of operands side by side, and vectors end to end. Options: WithDType, WithCasting.
func HStack(arrays any, opts ...Option) *Array {
	c := begin("hstack", opts, "dtype", "casting")
	parts := each(c.arrays(arrays), func(a *Array) *Array { return c.raised(a, 1) })
	if len(parts) > 0 && parts[0].NDim() == 1 {
		return c.concatenate(parts, 0)
	}
	return c.concatenate(parts, 1)
}

// DStack joins a slice of operands along the third axis.
func DStack(arrays any, opts ...Option) *Array {
	c := begin("dstack", opts)
	return c.concatenate(each(c.arrays(arrays), func(a *Array) *Array { return AtLeast3D(a) }), 2)
}

// ColumnStack joins a slice of vectors and matrices as columns.
func ColumnStack(arrays any, opts ...Option) *Array {
	c := begin("column_stack", opts)
	return c.concatenate(each(c.arrays(arrays), func(a *Array) *Array { return c.column(a, max(2-a.NDim(), 0)) }), 1)
}

// Append returns x with values joined to its end along Axis, or with both flattened.
func Append(x, values any, opts ...Option) *Array {
	c := begin("append", opts, "axis")
	a, b := c.operand(x), c.operand(values)
	if !c.Has("axis") {
		a, b = c.flat(a), c.flat(b)
	}
	return c.concatenate([]*Array{a, b}, c.Int("axis", 0))
}

// Block assembles an array from nested slices of blocks: the innermost slices are joined
// along the last axis, those around them along the one before, and so on.
func Block(blocks any, opts ...Option) *Array {
	c := begin("block", opts)
	depth, ndim := c.surveyBlocks(blocks, 0)
	if depth == 0 {
		return Copy(blocks, c.pass()...)
	}
	return c.assemble(blocks, depth, max(depth, ndim))
}

// surveyBlocks returns how deeply blocks nests, and the most axes of a block in it.
func (c *call) surveyBlocks(blocks any, level int) (depth, ndim int) {
	layout.CheckAxes(level)
	c.Env.Poll()
	if _, tuple := blocks.(Tuple); tuple {
		c.Fail(fault.Type, "only lists can be used to arrange blocks, not tuples")
	}
	if reflect.ValueOf(blocks).Kind() != reflect.Slice {
		return 0, c.operand(blocks).NDim()
	}
	items := c.items(blocks)
	if len(items) == 0 {
		c.Fail(fault.Value, "a list of blocks cannot be empty")
	}
	for i, x := range items {
		d, n := c.surveyBlocks(x, level+1)
		if i > 0 && d+1 != depth {
			c.Fail(fault.Value, "list depths are mismatched")
		}
		depth, ndim = d+1, max(ndim, n)
	}
	return depth, ndim
}

func (c *call) assemble(blocks any, depth, ndim int) *Array {
	if depth == 0 {
		return c.raised(c.operand(blocks), ndim)
	}
	var parts []*Array
	for _, x := range c.items(blocks) {
		parts = append(parts, c.assemble(x, depth-1, ndim))
	}
	return c.concatenate(parts, -depth)
}

// raised returns a, with leading axes of length 1 if it has fewer than ndim.
func (c *call) raised(a *Array, ndim int) *Array {
	if a.NDim() >= ndim {
		return a
	}
	return c.reshape(a, append(slices.Repeat([]int{1}, ndim-a.NDim()), a.shape()...))
}

// AtLeast1D returns x, or a view of it with one axis if it has none.
func AtLeast1D(x any) *Array {
	c := begin("atleast_1d", nil)
	return c.raised(c.operand(x), 1)
}

// AtLeast2D returns x, or a view of it as one row if it has fewer than two axes.
func AtLeast2D(x any) *Array {
	c := begin("atleast_2d", nil)
	return c.raised(c.operand(x), 2)
}

// AtLeast3D is AtLeast2D with a last axis of length 1 added, if there are then only two.
func AtLeast3D(x any) *Array {
	a := AtLeast2D(x)
	if a.NDim() == 2 {
		return ExpandDims(a, -1)
	}
	return a
}
