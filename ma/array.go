// Package ma is NumPy's numpy.ma: arrays in which some elements are masked, because they are
// missing or invalid. Arithmetic carries the mask along, and reductions leave masked elements out.
//
// An operand is a *ma.Array, or anything that package np takes, of which nothing is masked. A call
// computes its data and its mask together, without temporaries, and Lazy extends that to a whole
// expression. Calls take np's options and fail as np's do, by a panic with an *np.Error.
package ma

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
)

// An Array is an array of data with a mask of the same shape, which is true where an element is
// masked. Use it only through a pointer.
type Array struct {
	data *np.Array
	mask *np.Array // nil while nothing has been masked
}

func (a *Array) parts() (data, mask *np.Array) {
	if a == nil || a.data == nil {
		fault.Raise(fault.Type, "the masked array is nil, or a zero Array that no function made")
	}
	return a.data, a.mask
}

// NewArray returns data with a mask, which may be nil and otherwise must broadcast to its shape. The
// result is a view of data if that is an array, and of mask if that is an array of bools of the same
// shape. If data is a masked array, what it masks stays masked.
func NewArray(data, mask any, opts ...np.Option) *Array {
	c := begin("ma.array", opts)
	a := c.operand(data)
	if given, ok := mask.(*np.Array); mask == nil || ok && given == nil {
		return &Array{a.data, a.mask}
	}
	m := c.condition(mask)
	if a.mask == nil && sameShape(m, a.data) && (a.IsLazy() || !m.IsLazy()) {
		return &Array{a.data, m}
	}
	return c.masking(a, m)
}

// Data returns the elements, masked or not, as a view. What lies under the mask means nothing.
func (a *Array) Data() *np.Array {
	data, _ := a.parts()
	return data
}

// Mask returns the mask as a view, or nil if a has none. GetMaskArray gives an array in either case.
func (a *Array) Mask() *np.Array {
	_, mask := a.parts()
	return mask
}

// GetMaskArray returns a new array of bools that is true where x is masked.
func GetMaskArray(x any, opts ...np.Option) *np.Array {
	c := begin("getmaskarray", opts)
	return c.plain(c.fullMask(c.expression(x)).AsType(dtype.Bool, c.env...))
}

// IsMasked reports whether any element of x is masked.
func IsMasked(x any, opts ...np.Option) bool {
	c := begin("is_masked", opts)
	mask := c.operand(x).mask
	return mask != nil && np.Item[bool](np.Any(mask, c.env...))
}

// DType returns the type of the elements.
func (a *Array) DType() dtype.DType { return a.Data().DType() }

// Shape returns the length of each axis, in a new slice.
func (a *Array) Shape() []int { return a.Data().Shape() }

// NDim returns the number of axes.
func (a *Array) NDim() int { return a.Data().NDim() }

// Size returns the number of elements, masked or not.
func (a *Array) Size() int { return a.Data().Size() }

// Filled returns a new array of a's dtype with value in the place of each masked element. It fails if
// value does not broadcast to a's shape, or is of another kind, such as NaN for integers.
func (a *Array) Filled(value any, opts ...np.Option) *np.Array {
	c := begin("filled", opts)
	x := c.expression(a)
	return c.plain(c.filled(x, c.fillValue(value, x)).AsType(x.DType(), c.env...))
}

// Compressed returns the elements that are not masked, in C order, as a new array of one axis.
func (a *Array) Compressed(opts ...np.Option) *np.Array {
	c := begin("compressed", opts)
	x := c.expression(a)
	if x.mask == nil {
		return x.data.Eval(c.env...).Flatten(c.env...)
	}
	return x.data.Eval(c.env...).Index(x.mask.Invert(c.env...).Eval(c.env...))
}

// Rearrange returns f of the data with f of the mask. So any function of np that only moves elements
// serves masked arrays, as in a.Rearrange(np.FlipUD), or through a closure if it has more parameters.
// The result is a view if f's is.
func (a *Array) Rearrange(f func(any) *np.Array) *Array {
	data, mask := a.parts()
	if f == nil {
		fault.Raise(fault.Type, "the function is nil")
	}
	moved := &Array{data: f(data)}
	if moved.parts(); mask != nil {
		if moved.mask = f(mask); moved.mask.DType() != dtype.Bool || !sameShape(moved.mask, moved.data) {
			fault.Raise(fault.Value, "the function must move elements, whatever their values, and not compute with them")
		}
	}
	return moved
}

func (a *Array) each(f func(*np.Array) *np.Array) *Array {
	return a.Rearrange(func(x any) *np.Array { return f(x.(*np.Array)) })
}

// Index is np.Array.Index for the data and the mask, and a view where that is. An index may also be
// a masked array of bools, such as a.Greater(0), whose masked elements select nothing.
func (a *Array) Index(indices ...any) *Array {
	indices = plainIndices(indices)
	return a.each(func(x *np.Array) *np.Array { return x.Index(indices...) })
}

// plainIndices returns a copy of indices in which no condition is a masked array.
func plainIndices(indices []any) []any {
	indices = slices.Clone(indices)
	for i, index := range indices {
		if cond, ok := index.(*Array); ok {
			if cond.DType() != dtype.Bool {
				fault.Raise(fault.Type, "a masked array of dtype %s is no index: use its Filled or Compressed", cond.DType())
			}
			indices[i] = cond.Filled(false)
		}
	}
	return indices
}

// Reshape is np.Array.Reshape: a view where both the data and the mask allow one, and else a copy.
func (a *Array) Reshape(shape ...int) *Array {
	b := a.each(func(x *np.Array) *np.Array { return x.Reshape(shape...) })
	if b.mask != nil && !b.IsLazy() && np.MayShareMemory(a.data, b.data) != np.MayShareMemory(a.mask, b.mask) {
		return b.Copy()
	}
	return b
}

// Transpose returns a view with the axes permuted, or without arguments reversed.
func (a *Array) Transpose(axes ...int) *Array {
	return a.each(func(x *np.Array) *np.Array { return x.Transpose(axes...) })
}

// T returns a view with the axes reversed.
func (a *Array) T() *Array { return a.Transpose() }

// Copy returns a copy of the data and the mask. It takes the options of np.Array.Copy.
func (a *Array) Copy(opts ...np.Option) *Array {
	return a.each(func(x *np.Array) *np.Array { return x.Copy(opts...) })
}

// AsType returns a copy of another dtype. Option: np.WithCasting.
func (a *Array) AsType(dt dtype.DType, opts ...np.Option) *Array {
	c := begin("astype", opts, "casting")
	x := c.expression(a)
	return c.result(x.data.AsType(dt, c.Pass("casting")...), x.mask)
}

// Set assigns value, and its mask if it has one, to the elements that Index would select.
// The value Masked masks them and leaves their data. An array without a mask gets one if it must,
// which the views made before do not share.
func (a *Array) Set(value any, indices ...any) {
	data, mask := a.parts()
	if !data.Flags().Writeable || mask != nil && !mask.Flags().Writeable {
		fault.Raise(fault.Value, "assignment destination is read-only")
	}
	var hidden any = false
	switch v := value.(type) {
	case MaskedConstant:
		hidden = true
	case *Array:
		if v = v.Eval(); v.mask != nil { // first, as it may depend on a
			hidden = v.mask
		}
		value = v.data
	}
	indices = plainIndices(indices)
	for i, index := range indices {
		if x, ok := index.(*np.Array); ok && (x.IsLazy() || np.MayShareMemory(x, data)) { // or the mask would see other positions
			indices[i] = x.Copy().Eval()
		}
	}
	if mask == nil && hidden != false {
		mask = np.ZerosLike(data, np.WithDType(dtype.Bool))
	}
	if _, masks := value.(MaskedConstant); !masks {
		data.Set(value, indices...)
	}
	if mask != nil {
		mask.Set(hidden, indices...)
	}
	a.mask = mask
}

// A MaskedConstant is the type of Masked.
type MaskedConstant struct{}

// Masked is the value that Set takes to mask elements. As an operand it is a masked float64, but
// in Where it has the dtype of the other choice.
var Masked MaskedConstant

// Lazy returns a as the operand of an expression, as np.Array.Lazy does. Elementwise functions, views
// and reductions of it are lazy too, also those that return an *np.Array.
func (a *Array) Lazy() *Array { return a.each((*np.Array).Lazy) }

// IsLazy reports whether a is an expression, and not elements in memory.
func (a *Array) IsLazy() bool { return a.Data().IsLazy() }

// Eval returns the value of a lazy array, whose data and mask it computes together.
// Of any other array it returns a view.
func (a *Array) Eval(opts ...np.Option) *Array {
	c := begin("eval", opts)
	return c.eval(c.operand(a))
}
