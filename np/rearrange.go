package np

import (
	"math/big"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
)

// Tile returns x repeated reps[i] times along each axis i, counted from the back.
func Tile(x any, reps []int, opts ...Option) *Array {
	c := begin("tile", opts)
	a := c.raised(c.array(x), len(reps))
	reps = append(slices.Repeat([]int{1}, a.NDim()-len(reps)), reps...)
	return c.repeated(a, reps, true)
}

// repeated returns a with each axis i made counts[i] times as long: by repeating all of
// it if whole is set, and otherwise each of its entries.
func (c *call) repeated(a *Array, counts []int, whole bool) *Array {
	var shape, wide, strides []int
	for axis, n := range a.shape() {
		shape = append(shape, layout.Bytes([]int{n, counts[axis]}, 1))
		switch stride := a.core().Strides()[axis]; {
		case counts[axis] == 1:
			wide, strides = append(wide, n), append(strides, stride)
		case whole:
			wide, strides = append(wide, counts[axis], n), append(strides, 0, stride)
		default:
			wide, strides = append(wide, n, counts[axis]), append(strides, stride, 0)
		}
	}
	result := c.allocIn(a.DType(), shape, nil)
	c.assign(c.reshape(result, wide), public(a.core().View(a.DType(), 0, wide, strides)))
	return result
}

// Repeat returns x with each entry along Axis, or of x flattened, repeated: all by one
// count, or each by its own. It fails for a negative count.
func Repeat(x, repeats any, opts ...Option) *Array {
	c := begin("repeat", opts, "axis")
	a, axis := c.alongAxis(c.array(x))
	if _, given := repeats.(*Array); !given {
		repeats = c.operandOf(repeats, dtype.Int64)
	}
	given := c.indexArray(repeats)
	counts, total := core.Elements[int](given.core()), 0
	for _, n := range counts {
		if total += n; (n < 0 || total < 0) && a.shape()[axis] > 0 {
			c.Fail(fault.Value, "repeats may not contain negative values")
		}
	}
	if given.NDim() > 1 || len(counts) != 1 && len(counts) != a.shape()[axis] {
		c.Fail(fault.Shape, "repeats of shape %s could not be broadcast to a length of %d", layout.Format(given.shape()), a.shape()[axis])
	}
	if len(counts) == 1 {
		perAxis := slices.Repeat([]int{1}, a.NDim())
		perAxis[axis] = max(counts[0], 0)
		return c.repeated(a, perAxis, false)
	}
	positions := c.alloc(dtype.Int64, total)
	rest := core.Elements[int](positions.core())
	for i, n := range counts {
		for j := range n {
			rest[j] = i
		}
		rest = rest[n:]
	}
	return c.take(a, positions, axis)
}

// Repeat is the function of that name.
func (a *Array) Repeat(repeats any, opts ...Option) *Array { return Repeat(a, repeats, opts...) }

// Resize returns a new array of a shape, filled with x's elements over and over, or with
// zeros if it has none.
func Resize(x any, shape []int, opts ...Option) *Array {
	c := begin("resize", opts)
	a, size := c.flat(c.array(x)), layout.Bytes(shape, 1)
	if a.Size() == 0 || size == 0 {
		return c.zeros(a.DType(), shape...)
	}
	a = c.operandOf(a, a.DType().Native())
	return c.reshape(c.repeated(a, []int{(size-1)/a.Size() + 1}, true).sliced(0, 0, size, 1), slices.Clone(shape))
}

// ResizeInPlace gives a another shape, keeping its elements in the order of its memory,
// and cutting them short or adding zeros. If the size changes, a must own its memory, and
// views of it keep the old.
func (a *Array) ResizeInPlace(shape ...int) {
	c := begin("resize", nil)
	h, size := c.operand(a).core(), layout.Bytes(shape, 1)
	if a.IsLazy() || !a.inOrder('A') || size != a.Size() && !h.Is(core.OwnsData) {
		c.Fail(fault.Value, "cannot resize this array: it must be contiguous and own its data")
	}
	var order layout.Order
	if !h.Is(core.CContiguous) {
		order = layout.Fortran(len(shape))
	}
	if size == a.Size() {
		strides := make([]int, len(shape))
		order.Fill(strides, shape, a.ItemSize())
		h.Become(h.View(a.DType(), 0, shape, strides))
		return
	}
	h.CheckWritable()
	resized := core.Zeros(c.Env, a.DType(), shape, order)
	n := min(resized.Size(), h.Size()) * a.ItemSize()
	if copy(element.Memory(resized.Data(), n), element.Memory(h.Data(), n)); a.DType().HasObject() {
		core.CopyObjects(resized, resized.Data(), h, h.Data(), n)
	}
	h.Become(resized)
}

// Roll returns x with its entries shifted along Axis, or flattened, those that fall off
// one end coming in at the other. The shift is an int, or a []int with one for each axis.
func Roll(x, shift any, opts ...Option) *Array {
	c := begin("roll", opts, "axis")
	a := c.array(x)
	if !c.Has("axis") {
		return c.reshape(Roll(c.flat(a), shift, c.with(Axis(0))...), a.shape())
	}
	axes, shifts, total := c.Ints("axis"), c.shifts(shift), make([]int, a.NDim())
	for i := range BroadcastShapes([]int{len(axes)}, []int{len(shifts)})[0] {
		axis := layout.Axis(axes[i%len(axes)], a.NDim())
		n := max(a.shape()[axis], 1)
		total[axis] = (total[axis] + int(new(big.Int).Mod(shifts[i%len(shifts)], big.NewInt(int64(n))).Int64())) % n
	}
	result := c.allocIn(a.DType(), a.shape(), a.core().Order())
	c.roll(result, a, total)
	return result
}

// roll writes src to dst, shifted along their first len(shifts) axes.
func (c *call) roll(dst, src *Array, shifts []int) {
	if len(shifts) == 0 {
		c.assign(dst, src)
		return
	}
	axis := len(shifts) - 1
	by, stay := shifts[axis], src.shape()[axis]-shifts[axis]
	c.roll(dst.sliced(axis, by, stay, 1), src.sliced(axis, 0, stay, 1), shifts[:axis])
	if by > 0 {
		c.roll(dst.sliced(axis, 0, by, 1), src.sliced(axis, stay, by, 1), shifts[:axis])
	}
}

// FlipUD returns a view of x reversed along its first axis.
func FlipUD(x any) *Array { return flipAxis("flipud", x, 0) }

// FlipLR returns a view of x reversed along its second axis.
func FlipLR(x any) *Array { return flipAxis("fliplr", x, 1) }

func flipAxis(name string, x any, axis int) *Array {
	a := asOperand(name, x)
	if a.NDim() <= axis {
		fault.Raise(fault.Shape, "%s: input must be >= %d-d", name, axis+1)
	}
	return Flip(a, Axis(axis))
}

// WithAxes is NumPy's keyword axes.
func WithAxes(axes ...int) Option { return keyword("axes", append([]int{}, axes...)) }

// Rot90 returns a view of x turned by quarter turns from the first of two axes towards
// the second. Options: WithK (1), WithAxes (0, 1).
func Rot90(x any, opts ...Option) *Array {
	c := begin("rot90", opts, "k", "axes")
	a, axes := c.operand(x), c.Ints("axes")
	if axes == nil {
		axes = []int{0, 1}
	}
	if len(axes) != 2 || slices.Min(axes) < -a.NDim() || slices.Max(axes) >= a.NDim() {
		c.Fail(fault.Value, "axes %s must be two axes of an array of shape %s", layout.Format(axes), layout.Format(a.shape()))
	}
	axes = axisList(axes, a.NDim())
	switch c.Int("k", 1) & 3 {
	case 1:
		return Flip(a, Axis(axes[1])).SwapAxes(axes[0], axes[1])
	case 2:
		return Flip(a, Axis(axes...))
	case 3:
		return Flip(a.SwapAxes(axes[0], axes[1]), Axis(axes[1]))
	}
	return c.index(a, Ellipsis)
}

// RollAxis returns a view of x with an axis moved to stand before the axis start.
// MoveAxis is easier to use.
func RollAxis(x any, axis, start int) *Array {
	a := asOperand("rollaxis", x)
	axis = layout.Axis(axis, a.NDim())
	if start != a.NDim() {
		start = layout.Axis(start, a.NDim())
	}
	if axis < start {
		start--
	}
	return MoveAxis(a, axis, start)
}

// shifts reads one integer of any size, or several.
func (c *call) shifts(x any) (all []*big.Int) {
	items := []any{x}
	if isSequence(x) {
		items = c.items(x)
	}
	for _, item := range items {
		if isSequence(item) {
			c.Fail(fault.Value, "the shift must be an integer or a sequence of integers")
		} else if n, ok := item.(int); ok {
			all = append(all, big.NewInt(int64(n)))
		} else {
			all = append(all, exactInteger(c, item))
		}
	}
	return all
}
