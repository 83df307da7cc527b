package np

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/internal/engine/move"
	"github.com/numjit/numjit/internal/engine/ops"
)

// A selection is the elements that an index with arrays in it picks: one block for each
// element of the index arrays, which broadcast together.
type selection struct {
	block *core.Array // the block at position 0 of every picked axis
	picks []move.Pick
	shape []int // of the index arrays
	axis  int   // where their axes stand among the block's in the result
}

// gather returns a copy of what items, of which some are arrays, select from a.
func (c *call) gather(a *Array, items []indexItem) *Array {
	if index := items[0].array; len(items) == 1 && (a.NDim() == 1 || a.core().Is(core.CContiguous)) {
		switch {
		case items[0].kind == pickArray && index.NDim() > 1 && layout.GatherFollowsIndex(a.NDim(), len(items)) && !index.core().Is(core.CContiguous):
			return c.takeInLayoutOf(a, index)
		case items[0].kind == pickArray:
			return c.take(a, index, 0)
		case slices.Equal(index.shape(), a.shape()):
			return public(move.Select(c.Env, c.flat(a).core(), core.Elements[byte](c.dense(index, dtype.Bool).core())))
		}
	}
	return c.choose(a, items).gather(c)
}

// takeInLayoutOf returns the elements of a vector at index, laid out as index is.
func (c *call) takeInLayoutOf(a, index *Array) *Array {
	order := layout.Common(nil, index.NDim(), index.core().Strided())
	result, positions := c.allocIn(a.DType(), index.shape(), order), c.dense(public(index.core().Permute(order)), dtype.Int64)
	move.Take(c.Env, result.core().Permute(order), a.core(), 0, core.Elements[int](positions.core()))
	return result
}

// choose works out the selection of items, of which some are arrays, from a.
func (c *call) choose(a *Array, items []indexItem) *selection {
	view := basicView(a.core(), items)
	s := new(selection)
	var indexAxis layout.GatherAxis
	var arrays []*Array
	var picked layout.AxisSet
	axis, source := 0, 0 // an axis of view, and the same one of a
	for i, item := range items {
		if item.isArray() || item.kind == pickOne {
			indexAxis.Note(i, axis)
		}
		switch item.kind {
		case pickArray:
			arrays = append(arrays, item.array)
			s.picks = append(s.picks, move.Pick{Axis: source, Length: view.Shape()[axis], Stride: view.Strides()[axis]})
		case pickMask:
			arrays = s.addMask(c, arrays, item.array, view, axis, source)
		}
		if item.isArray() {
			picked |= layout.AllAxes(item.axes) << axis
		}
		source += item.axes
		if item.kind == addAxis {
			axis++
		} else if item.kind != pickOne {
			axis += item.axes
		}
	}
	s.axis = indexAxis.At
	s.block = view.View(view.DType(), 0, (^picked).Pick(nil, view.Shape()), (^picked).Pick([]int{}, view.Strides()))
	s.setIndices(c, arrays)
	return s
}

// addMask adds the picks of a mask over view's axes from axis on, and their indices to arrays.
func (s *selection) addMask(c *call, arrays []*Array, mask *Array, view *core.Array, axis, source int) []*Array {
	covered := layout.Strided{Shape: view.Shape()[axis:][:mask.NDim()], Strides: view.Strides()[axis:][:mask.NDim()]}
	for i, n := range covered.Shape {
		if own := mask.shape()[i]; own != n && own != 0 {
			fault.Raise(fault.Index, "boolean index did not match indexed array along axis %d; size of axis is %d but size of corresponding boolean axis is %d", source+i, n, own)
		}
	}
	size := layout.Size(covered.Shape)
	if strides, merge := covered.Reshape([]int{size}, view.DType().ItemSize()); merge {
		s.picks = append(s.picks, move.Pick{Axis: source, Length: size, Stride: strides[0]})
		return append(arrays, c.flatNonzero(mask))
	}
	for i, n := range covered.Shape {
		s.picks = append(s.picks, move.Pick{Axis: source + i, Length: n, Stride: covered.Strides[i]})
	}
	return append(arrays, c.nonzero(mask)...)
}

func (s *selection) setIndices(c *call, arrays []*Array) {
	for _, a := range arrays {
		var ok bool
		if s.shape, ok = layout.Broadcast(s.shape, a.shape()); !ok {
			headers := make([]*core.Array, len(arrays))
			for i, a := range arrays {
				headers[i] = a.core()
			}
			fault.Raise(fault.Index, "shape mismatch: indexing arrays could not be broadcast together with shapes %s", kernel.FormatShapes(headers))
		}
	}
	layout.CheckAxes(len(s.shape) + s.block.NDim())
	for i, a := range arrays {
		s.picks[i].Indices = core.Elements[int](c.dense(public(a.core().Broadcast(s.shape)), dtype.Int64).core())
	}
}

// resultShape returns the shape of the selected elements, and their layout.
func (s *selection) resultShape() ([]int, layout.Order) {
	return slices.Insert(slices.Clone(s.block.Shape()), s.axis, s.shape...), layout.GatherOrder(s.axis, len(s.shape), s.block.Strides())
}

func (s *selection) blocks() move.Blocks {
	return move.Blocks{Block: s.block.Permute(layout.ByStride(s.block.Strides())), Picks: s.picks}
}

// gather returns a copy of the selected elements.
func (s *selection) gather(c *call) *Array {
	shape, order := s.resultShape()
	result := core.Uninitialised(c.Env, s.block.DType(), shape, order)
	s.blocks().Gather(c.Env, result)
	return public(result)
}

// setChosen is set for items of which some are arrays.
func (c *call) setChosen(a *Array, items []indexItem, value *Array) {
	mask := items[0].array
	whole := len(items) == 1 && items[0].kind == pickMask && slices.Equal(mask.shape(), a.shape())
	if whole && value.NDim() > 1 {
		c.Fail(fault.Type, "boolean array indexing assignment requires a 0 or 1-dimensional input, input has %d dimensions", value.NDim())
	}
	if whole && value.Size() == 1 && kernel.Handles(a.DType()) {
		c.assignWhere(a, value, mask)
		return
	}
	if h := value.core(); kernel.Handles(a.DType()) && h.DType() == a.DType() && h.IsPlain() && !core.MayOverlap(h, a.core()) {
		if positions, pick := c.vectorPick(a, items); positions != nil && (h.NDim() == 0 || core.SameShape(h, positions.core())) && pick.Put(c.Env, a.core(), h) {
			return
		}
	}
	if !whole || !c.placeDensely(a, mask, value) {
		c.choose(a, items).scatter(c, value)
	}
}

// placeDensely is a[mask] = value without a list of positions. It reports whether the layouts allow that.
func (c *call) placeDensely(a, mask, value *Array) bool {
	if a.NDim() == 0 || value.NDim() != 1 || !a.core().Is(core.CContiguous) || !kernel.Handles(a.DType()) || value.DType() != a.DType() {
		return false
	}
	mask, value = c.dense(mask, dtype.Bool), c.dense(value, a.DType())
	bytes := core.Elements[byte](mask.core())
	if move.CountTrue(bytes) != value.Size() || core.MayOverlap(a.core(), mask.core()) || core.MayOverlap(a.core(), value.core()) {
		return false
	}
	move.Place(c.Env, c.flat(a).core(), value.core(), bytes)
	return true
}

// scatter writes value, broadcast and cast, to the selected elements.
func (s *selection) scatter(c *call, value *Array) {
	shape, order := s.resultShape()
	dt := s.block.DType()
	value = c.fitted(value, shape)
	var source *core.Array
	switch {
	case dt.IsRecord(): // its padding may be another view's fields
		source = s.gather(c).core()
	case value.Size() == 1 && s.block.Size() == 1:
		source = core.Zeros(c.Env, dt, nil, nil)
	case slices.IsSorted(order) && value.DType() == dt && slices.Equal(value.shape(), shape) &&
		value.core().IsPlain() && !dt.HasObject() && !core.MayOverlap(value.core(), s.block.Base()):
		source = value.core()
	default:
		source = c.allocIn(dt, shape, order).core()
	}
	if source != value.core() {
		c.assign(public(source), value)
	}
	for i, pick := range s.picks { // an index may be a view of the array that it indexes
		if indices := core.Foreign(asBytes(pick.Indices), 0); s.block.Base() != nil && core.MayOverlap(indices, s.block.Base()) {
			s.picks[i].Indices = slices.Clone(pick.Indices)
		}
	}
	s.blocks().Scatter(c.Env, source)
}

// offsets returns a view of a's memory, and the offsets from its first element
// of the elements that indices selects, in units of so many bytes and in the shape of the selection.
func (c *call) offsets(a *Array, indices []any) (first *core.Array, offsets *Array, unit int) {
	items := roomFor(indices, make([]indexItem, 4))
	c.parseIndices(a, indices, items)
	if positions, pick := c.vectorPick(a, items); positions != nil && pick.IsPlain() {
		return a.core(), positions, pick.Stride
	}
	s := c.choose(a, items)
	shape, _ := s.resultShape()
	along := func(axis int, lengths ...int) []int { // a shape that stands at axis of the result
		return append(slices.Clone(lengths), slices.Repeat([]int{1}, len(shape)-axis-len(lengths))...)
	}
	offsets = c.alloc(dtype.Int64, along(s.axis, s.shape...)...)
	move.AllOffsets(c.Env, core.Elements[int](offsets.core()), s.picks)
	if s.block.NDim() == 0 {
		return s.block, offsets, 1
	}
	offsets = offsets.Lazy()
	for axis, n := range s.block.Shape() {
		steps := c.apply(ops.Multiply, c.counting(n), s.block.Strides()[axis])
		if axis >= s.axis {
			axis += len(s.shape)
		}
		offsets = c.apply(ops.Add, offsets, c.reshape(steps, along(axis, n)))
	}
	return s.block, c.dense(BroadcastTo(offsets, shape), dtype.Int64), 1
}

// vectorPick returns the dense positions and their pick, if a is a vector and items are one array of positions that lies apart from it.
func (c *call) vectorPick(a *Array, items []indexItem) (positions *Array, pick move.Pick) {
	if a.NDim() != 1 || len(items) != 1 || items[0].kind != pickArray || items[0].array.IsLazy() || core.MayOverlap(a.core(), items[0].array.core()) {
		return nil, pick
	}
	positions = c.dense(items[0].array, dtype.Int64)
	return positions, move.Pick{Indices: core.Elements[int](positions.core()), Length: a.Size(), Stride: a.core().Strides()[0]}
}

// indexArray returns positions as dense int64, and fails unless they are integers or bools.
func (c *call) indexArray(x any) *Array {
	_, given := x.(*Array)
	a := c.operand(x)
	if given || a.Size() > 0 {
		c.checkCast(a.DType(), dtype.Int64, dtype.SameKind)
	}
	return c.dense(a, dtype.Int64)
}

func asBytes(ints []int) []byte {
	return element.Memory(unsafe.Pointer(unsafe.SliceData(ints)), 8*len(ints))
}
