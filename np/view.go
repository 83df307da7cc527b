package np

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/kernel"
)

// view returns a view of a, which is lazy if a is. The viewer must accept any array of a's shape.
func (a *Array) view(viewer kernel.Viewer) *Array {
	if a.IsLazy() {
		return public(kernel.View(a.core(), viewer))
	}
	return public(viewer(a.core()))
}

// permuted returns the view whose axis i is a's axis order[i].
func (a *Array) permuted(order []int) *Array {
	return a.view(func(h *core.Array) *core.Array { return h.Permute(order) })
}

// sliced returns the view of count entries along axis, from start, step apart.
func (a *Array) sliced(axis, start, count, step int) *Array {
	return a.view(func(h *core.Array) *core.Array { return h.Slice(axis, start, count, step) })
}

// asOperand returns x as an array, for a function that takes no options.
func asOperand(name string, x any) *Array {
	c := begin(name, nil)
	return c.operand(x)
}

// T returns a view of a with its axes reversed.
func (a *Array) T() *Array { return a.permuted(layout.Fortran(a.NDim())) }

// Transpose returns a view whose axis i is a's axis axes[i], or with no axes given, T().
// It fails unless they name each axis once.
func (a *Array) Transpose(axes ...int) *Array {
	if len(axes) == 0 {
		return a.T()
	}
	if len(axes) != a.NDim() {
		fault.Raise(fault.Shape, "transpose: axes %s don't match an array of shape %s", layout.Format(axes), layout.Format(a.shape()))
	}
	return a.permuted(axisList(axes, a.NDim()))
}

// Transpose is the method of that name, for any operand.
func Transpose(x any, axes ...int) *Array { return asOperand("transpose", x).Transpose(axes...) }

// axisList returns distinct axes counted from the front, in a new slice.
func axisList(axes []int, ndim int) []int {
	layout.Axes(axes, ndim)
	list := make([]int, len(axes))
	for i, axis := range axes {
		list[i] = layout.Axis(axis, ndim)
	}
	return list
}

// MT returns a view of a stack of matrices with each transposed. It fails below two axes.
func (a *Array) MT() *Array {
	if a.NDim() < 2 {
		fault.Raise(fault.Shape, "matrix transpose of an array of shape %s is undefined", layout.Format(a.shape()))
	}
	return a.SwapAxes(-1, -2)
}

// MatrixTranspose is the method MT, for any operand.
func MatrixTranspose(x any) *Array { return asOperand("matrix_transpose", x).MT() }

// SwapAxes returns a view of a with two axes exchanged.
func (a *Array) SwapAxes(i, j int) *Array {
	order := layout.Identity(a.NDim())
	i, j = layout.Axis(i, a.NDim()), layout.Axis(j, a.NDim())
	order[i], order[j] = j, i
	return a.permuted(order)
}

// SwapAxes is the method of that name, for any operand.
func SwapAxes(x any, i, j int) *Array { return asOperand("swapaxes", x).SwapAxes(i, j) }

// MoveAxis returns a view of x with the axes source moved to the positions destination,
// and the others in their order. Each is an int or a []int.
func MoveAxis(x, source, destination any) *Array {
	a := asOperand("moveaxis", x)
	from, to := axisList(integers("moveaxis", source), a.NDim()), axisList(integers("moveaxis", destination), a.NDim())
	if len(from) != len(to) {
		fault.Raise(fault.Value, "moveaxis: source and destination must have the same number of elements")
	}
	order := make([]int, a.NDim())
	rest := (^layout.Axes(from, a.NDim())).Pick(nil, layout.Identity(a.NDim()))
	for place := range order {
		if i := slices.Index(to, place); i >= 0 {
			order[place] = from[i]
		} else {
			order[place], rest = rest[0], rest[1:]
		}
	}
	return a.permuted(order)
}

// integers returns an argument of the function name that is one integer or several.
func integers(name string, x any) []int {
	ints, ok := core.AsInts(x)
	if !ok {
		fault.Raise(fault.Type, "%s: expected an integer or a sequence of integers, not %v", name, x)
	}
	return ints
}

// Squeeze returns a view of a without its axes of length 1, or without those that Axis
// names. It fails if one of those is longer.
func (a *Array) Squeeze(opts ...Option) *Array { return Squeeze(a, opts...) }

// Squeeze is the method of that name, for any operand.
func Squeeze(x any, opts ...Option) *Array {
	c := begin("squeeze", opts, "axis")
	a := c.operand(x)
	axes := c.reducedAxes(a)
	for axis, n := range a.shape() {
		if n != 1 && axes.Has(axis) && c.Has("axis") {
			c.Fail(fault.Shape, "cannot select an axis to squeeze out which has size not equal to one")
		} else if n != 1 {
			axes &^= 1 << axis
		}
	}
	return a.without(axes)
}

// without returns the view of a at position 0 of the given axes.
func (a *Array) without(axes layout.AxisSet) *Array {
	return a.view(func(h *core.Array) *core.Array {
		return h.View(h.DType(), 0, (^axes).Pick(nil, h.Shape()), (^axes).Pick([]int{}, h.Strides()))
	})
}

// ExpandDims returns a view of x with axes of length 1 at the given positions of the result.
func ExpandDims(x any, axes ...int) *Array {
	c := begin("expand_dims", nil)
	a := c.operand(x)
	ndim := a.NDim() + len(axes)
	layout.CheckAxes(ndim)
	added, shape := layout.Axes(axes, ndim), a.Shape()
	for axis := range ndim {
		if added.Has(axis) {
			shape = slices.Insert(shape, axis, 1)
		}
	}
	return c.reshape(a, shape)
}

// Flip returns a view of x reversed along the axes of Axis, or along all.
func Flip(x any, opts ...Option) *Array {
	c := begin("flip", opts, "axis")
	a := c.operand(x)
	axes := c.Axes(a.NDim())
	return a.view(func(h *core.Array) *core.Array {
		h = h.Alias()
		for axis, n := range h.Shape() {
			if axes.Has(axis) {
				h = h.Slice(axis, n-1, n, -1)
			}
		}
		return h
	})
}

// Real returns the real parts of a complex array as a view, and any other array as it is.
func (a *Array) Real() *Array {
	if a.DType() == dtype.Object {
		return a.objectPart("real")
	}
	if a.DType().Kind() != dtype.KindComplex {
		return a
	}
	return a.part(0)
}

// Imag returns the imaginary parts of a complex array as a view, and for any other
// array read-only zeros.
func (a *Array) Imag() *Array {
	if a.DType() == dtype.Object {
		return a.objectPart("imag")
	}
	if a.DType().Kind() != dtype.KindComplex {
		return public(ZerosLike(a).core().Mark(core.ReadOnly))
	}
	return a.part(1)
}

func (a *Array) part(i int) *Array {
	viewer := func(h *core.Array) *core.Array {
		dt := h.DType().Real()
		if dt.IsNative() != h.DType().IsNative() {
			dt = dt.NewByteOrder('S')
		}
		return h.View(dt, i*dt.ItemSize(), h.Shape(), h.Strides())
	}
	if a.IsLazy() {
		return public(kernel.ViewValue(a.core(), viewer))
	}
	return public(viewer(a.core()))
}

// Real is the method of that name, for any operand.
func Real(x any) *Array { return asOperand("real", x).Real() }

// Imag is the method of that name, for any operand.
func Imag(x any) *Array { return asOperand("imag", x).Imag() }

// WithOffset selects the diagonal that lies offset columns above the main one.
func WithOffset(offset int) Option { return keyword("offset", offset) }

// WithAxis1 sets the axis that counts a matrix's rows.
func WithAxis1(axis int) Option { return keyword("axis1", axis) }

// WithAxis2 sets the axis that counts a matrix's columns.
func WithAxis2(axis int) Option { return keyword("axis2", axis) }

// Diagonal returns a read-only view of a's diagonal, as the last axis of the result.
// Options: WithOffset, WithAxis1 (0), WithAxis2 (1).
func (a *Array) Diagonal(opts ...Option) *Array { return Diagonal(a, opts...) }

// Diagonal is the method of that name, for any operand.
func Diagonal(x any, opts ...Option) *Array {
	c := begin("diagonal", opts, "offset", "axis1", "axis2")
	a := c.operand(x)
	if a.NDim() < 2 {
		c.Fail(fault.Shape, "requires an array of at least two dimensions")
	}
	axes, offset := axisList([]int{c.Int("axis1", 0), c.Int("axis2", 1)}, a.NDim()), c.Int("offset", 0)
	return a.view(func(h *core.Array) *core.Array { return diagonal(h, offset, axes[0], axes[1]).Mark(core.ReadOnly) })
}

// diagonal returns a writable view of a diagonal.
func diagonal(h *core.Array, offset, rows, cols int) *core.Array {
	shape, strides := h.Shape(), h.Strides()
	offset = max(-shape[rows], min(offset, shape[cols]))
	down, right := max(-offset, 0), max(offset, 0)
	others := ^(layout.AxisSet(1)<<rows | 1<<cols)
	return h.View(h.DType(), down*strides[rows]+right*strides[cols],
		append(others.Pick(nil, shape), min(shape[rows]-down, shape[cols]-right)),
		append(others.Pick(nil, strides), strides[rows]+strides[cols]))
}
