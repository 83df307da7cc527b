package np

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/move"
	"github.com/numjit/numjit/internal/engine/ops"
)

// WithMode is NumPy's keyword mode. For positions out of range it is "raise" (the
// default), "wrap" or "clip"; other functions list their own.
func WithMode(mode string) Option { return keyword("mode", mode) }

// applyMode returns dense int64 positions brought into a length n, if the mode keyword asks for that.
func (c *call) applyMode(positions *Array, n int) *Array {
	if number, ok := c.Any("mode").(int); ok && number >= 0 && number < 3 {
		c.Set("mode", []string{"clip", "wrap", "raise"}[number])
	}
	switch c.Choice("mode", "raise", "wrap", "clip") {
	case "wrap":
		return c.apply(ops.Remainder, positions, n)
	case "clip":
		return c.apply(ops.Clip, positions, 0, n-1)
	}
	return positions
}

// Take returns a copy of x's entries at indices along Axis, or of x flattened. The axes of
// indices take the place of that one. Other options: WithMode, Out.
func Take(x, indices any, opts ...Option) *Array {
	c := begin("take", opts, "axis", "mode", "out")
	a, axis := c.alongAxis(c.array(x))
	positions, given := indices.(*Array)
	if !given || !c.operand(positions).DType().IsInteger() || c.Has("mode") {
		positions = c.applyMode(c.positions(indices), a.shape()[axis])
	}
	return c.deliver(c.take(a, positions, axis), dtype.Unsafe)
}

// positions is indexArray, but truncates numbers that are not in an array.
func (c *call) positions(indices any) *Array {
	if _, given := indices.(*Array); !given {
		indices = c.operandOf(indices, dtype.Int64)
	}
	return c.indexArray(indices)
}

// Take is the function of that name.
func (a *Array) Take(indices any, opts ...Option) *Array { return Take(a, indices, opts...) }

// Choose is the function of that name, with a as the indices.
func (a *Array) Choose(choices any, opts ...Option) *Array { return Choose(a, choices, opts...) }

// Compress is the function of that name, of a's entries.
func (a *Array) Compress(cond any, opts ...Option) *Array { return Compress(cond, a, opts...) }

// take is Take, for an array of integers. The result is in C order.
func (c *call) take(a, positions *Array, axis int) *Array {
	positions = c.operand(positions)
	result := c.alloc(a.DType(), slices.Concat(a.shape()[:axis], positions.shape(), a.shape()[axis+1:])...)
	if axis != 0 || !move.LookUp(c.Env, result.core(), a.core(), positions.core()) {
		move.Take(c.Env, result.core(), a.core(), axis, core.Elements[int](c.dense(positions, dtype.Int64).core()))
	}
	return result
}

// Put writes values, repeated as needed, in place to the given positions of a flattened.
// Option: WithMode.
func Put(a *Array, indices, values any, opts ...Option) {
	c := begin("put", opts, "mode")
	c.operand(a).core().CheckWritable()
	c.put(a, c.flat(c.applyMode(c.positions(indices), a.Size())), c.operandOf(values, a.DType()))
}

// put is Put for a vector of dense int64 positions.
func (c *call) put(a, positions, values *Array) {
	if values.Size() == 0 {
		return
	}
	if values = c.flat(values); values.Size() != 1 && values.Size() != positions.Size() {
		values = Resize(values, positions.shape(), c.pass()...)
	}
	if a.reshapesAsView([]int{a.Size()}) {
		c.set(c.flat(a), values, positions)
		return
	}
	var indices []any
	for _, coordinate := range c.unravel(c.take(c.counting(a.Size()), positions, 0), a.shape()) {
		indices = append(indices, coordinate)
	}
	c.set(a, values, indices...)
}

// Place writes values, in turn and repeated as needed, in place to the elements of a
// where mask, of the same size, is true.
func Place(a *Array, mask, values any, opts ...Option) {
	c := begin("place", opts)
	positions, given := c.maskedPositions(a, mask), safely(&c, values, a.DType(), fault.Cast)
	if given.Size() == 0 && positions.Size() > 0 {
		c.Fail(fault.Value, "cannot insert from an empty array")
	}
	c.put(a, positions, given)
}

// PutMask is like Place, but gives element i of a flattened value number i, counting round.
func PutMask(a *Array, mask, values any, opts ...Option) {
	c := begin("putmask", opts)
	positions, given := c.maskedPositions(a, mask), c.flat(safely(&c, values, a.DType(), fault.Cast))
	if given.Size() > 1 {
		given = c.take(given, c.apply(ops.Remainder, positions, given.Size()), 0)
	}
	c.put(a, positions, given)
}

func (c *call) maskedPositions(a *Array, mask any) *Array {
	c.operand(a).core().CheckWritable()
	given := c.operand(mask)
	if given.Size() != a.Size() {
		c.Fail(fault.Shape, "mask and data must be the same size, not %d and %d", given.Size(), a.Size())
	}
	return c.flatNonzero(given)
}

// TakeAlongAxis picks from each lane of x along Axis (-1) the entries that the same lane
// of indices names, as with the result of ArgSort. WithAxisNone flattens x.
func TakeAlongAxis(x, indices any, opts ...Option) *Array {
	c := begin("take_along_axis", opts, "axis")
	a := c.array(x)
	if c.IsNone("axis") {
		a = c.flat(a)
	}
	return c.index(a, c.laneIndices(a, c.array(indices))...)
}

// PutAlongAxis writes values in place to the elements that TakeAlongAxis would pick.
func PutAlongAxis(a *Array, indices, values any, opts ...Option) {
	c := begin("put_along_axis", opts, "axis")
	c.operand(a).core().CheckWritable()
	if c.IsNone("axis") {
		positions := c.laneIndices(c.flat(a), c.array(indices))[0]
		c.put(a, c.indexArray(positions), BroadcastTo(c.operandOf(values, a.DType()), c.operand(positions).shape()))
		return
	}
	c.set(a, values, c.laneIndices(a, c.array(indices))...)
}

func (c *call) laneIndices(a, positions *Array) []any {
	along := c.Axis(-1, a.NDim())
	if !positions.DType().IsInteger() {
		c.Fail(fault.Index, "indices must be an integer array")
	}
	if positions.NDim() != a.NDim() {
		c.Fail(fault.Shape, "indices of shape %s need as many axes as the array of shape %s", layout.Format(positions.shape()), layout.Format(a.shape()))
	}
	indices := slices.Repeat([]any{positions}, a.NDim())
	for axis, n := range a.shape() {
		if axis != along {
			indices[axis] = c.along(c.counting(n), axis, a.NDim())
		}
	}
	return indices
}

// Compress returns a copy of x's entries along Axis, or of x flattened, where the vector
// cond is true. Other option: Out.
func Compress(cond, x any, opts ...Option) *Array {
	c := begin("compress", opts, "axis", "out")
	mask := c.operand(cond)
	if mask.NDim() != 1 {
		c.Fail(fault.Shape, "condition must be a 1-d array")
	}
	return Take(x, c.flatNonzero(mask), c.pass("axis", "out")...)
}

// Extract returns the elements of x where cond is non-zero, both flattened.
func Extract(cond, x any, opts ...Option) *Array {
	c := begin("extract", opts)
	return Take(x, c.flatNonzero(c.operand(cond)), c.pass()...)
}
