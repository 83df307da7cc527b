package np

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
)

// A Marker is an index that selects nothing itself.
type Marker uint8

// The markers.
const (
	NewAxis  Marker = iota // adds an axis of length 1
	Ellipsis               // stands for as many Whole as are needed
)

// Index returns a[indices] as NumPy does. An index is an integer, a Slice, NewAxis,
// Ellipsis, or an array or slice of integers or bools; or alone, a record's field name
// or a []string of them. A lone Tuple, or a []*Array as from Nonzero or Ix, holds
// several indices. The result is a view unless an index is an array or a Go slice.
// It fails for an index out of range and for a mask of the wrong shape.
func (a *Array) Index(indices ...any) *Array {
	c := begin("index", nil)
	return c.index(c.operand(a), untupled(indices)...)
}

// Set writes value, broadcast and cast in any way, to the elements that Index would
// select. Where an element is selected twice, the last value stays. Nothing is written
// if an index is out of range.
func (a *Array) Set(value any, indices ...any) {
	c := begin("set", nil)
	c.set(c.operand(a), value, untupled(indices)...)
}

// untupled opens a lone Tuple, as a[(i, j)] is a[i, j] in Python.
func untupled(indices []any) []any {
	if len(indices) == 1 {
		if tuple, ok := indices[0].(Tuple); ok {
			return tuple
		}
	}
	return indices
}

func (c *call) index(a *Array, indices ...any) *Array {
	if fields := fieldView(a, indices); fields != nil {
		return fields
	}
	items := roomFor(indices, make([]indexItem, 4))
	c.parseIndices(a, indices, items)
	switch {
	case slices.ContainsFunc(items, indexItem.isArray):
		return c.gather(c.eval(a), items)
	case a.IsLazy():
		kept := slices.Clone(items)
		return a.view(func(h *core.Array) *core.Array { return basicView(h, kept) })
	}
	return public(basicView(a.core(), items))
}

func (c *call) set(a *Array, value any, indices ...any) {
	a.core().CheckWritable()
	if fields := fieldView(a, indices); fields != nil {
		a, indices = fields, nil
	}
	items := roomFor(indices, make([]indexItem, 4))
	c.parseIndices(a, indices, items)
	if a.DType() == dtype.Object {
		value = c.objectsFor(a, items, value)
	} else if _, ok := value.(*Array); !ok {
		value = convert(c, value, a.DType())
	}
	c.warnIfRealOnly(c.operand(value).DType(), a.DType())
	if slices.ContainsFunc(items, indexItem.isArray) {
		c.setChosen(a, items, c.operand(value))
		return
	}
	if len(items) > 0 {
		a = public(basicView(a.core(), items))
	}
	c.assign(a, c.operand(value))
}

// objectsFor returns value as objects for the elements of a that items select. Sequences deeper
// than those have axes are objects themselves, and so is an array for a single element.
func (c *call) objectsFor(a *Array, items []indexItem, value any) *Array {
	single := len(items) == a.NDim() && !slices.ContainsFunc(items, func(item indexItem) bool { return item.kind != pickOne })
	if given, ok := value.(*Array); ok && (!single || given.NDim() == 0) {
		return given
	}
	if !slices.ContainsFunc(items, indexItem.isArray) {
		return public(c.reader().ReadObjects(value, basicView(a.core(), items).NDim()))
	}
	shape, _ := c.choose(a, items).resultShape()
	return public(c.reader().ReadObjects(value, len(shape)))
}

// fieldView returns the view of the fields that indices names, or nil if it names none.
func fieldView(a *Array, indices []any) *Array {
	if len(indices) != 1 || !a.DType().IsRecord() {
		return nil
	}
	var names []string
	switch index := indices[0].(type) {
	case string:
		field, ok := a.DType().Field(index)
		if !ok {
			fault.Raise(fault.Value, "no field of name %s", index)
		}
		return public(element.Field(a.core(), field))
	case []string:
		names = index
	case []any:
		for _, x := range index {
			name, ok := x.(string)
			if !ok {
				return nil
			}
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return public(a.core().As(a.DType().Select(names...)))
}

type indexKind uint8

const (
	pickOne indexKind = iota
	pickSlice
	addAxis
	skipAxes
	pickArray
	pickMask
)

// An indexItem is one index, checked for its kind.
type indexItem struct {
	kind  indexKind
	axes  int // how many of the array's it uses up
	at    int
	slice Slice
	array *Array
}

func (item indexItem) isArray() bool { return item.array != nil }

// roomFor returns as many items as indices make, in space if they fit.
func roomFor(indices []any, space []indexItem) []indexItem {
	n := len(indices)
	for _, index := range indices {
		if arrays, several := index.([]*Array); several {
			n += len(arrays) - 1
		}
	}
	if n > len(space) {
		return make([]indexItem, n)
	}
	return space[:n]
}

// parseIndices fills items, which come from roomFor. Axes after the last are left whole. Its callers
// and it are mutually recursive, so returning the items would move them to the heap.
func (c *call) parseIndices(a *Array, indices []any, items []indexItem) {
	n, used, ellipsis := 0, 0, -1
	for _, index := range indices {
		if arrays, several := index.([]*Array); several {
			for _, array := range arrays {
				item := c.parseIndex(array)
				items[n], n, used = item, n+1, used+item.axes
			}
			continue
		}
		item := c.parseIndex(index)
		if item.kind == skipAxes {
			if ellipsis >= 0 {
				fault.Raise(fault.Index, "an index can only have a single ellipsis ('...')")
			}
			ellipsis = n
		}
		items[n], n, used = item, n+1, used+item.axes
	}
	if used > a.NDim() {
		fault.Raise(fault.Index, "too many indices for array: array is %d-dimensional, but %d were indexed", a.NDim(), used)
	}
	if ellipsis >= 0 {
		items[ellipsis].axes = a.NDim() - used
	}
}

func (c *call) parseIndex(index any) indexItem {
	switch x := index.(type) {
	case int:
		return indexItem{kind: pickOne, axes: 1, at: x}
	case Slice:
		return indexItem{kind: pickSlice, axes: 1, slice: x}
	case Marker:
		if x == Ellipsis {
			return indexItem{kind: skipAxes}
		}
		return indexItem{kind: addAxis}
	case nil:
		return indexItem{kind: addAxis}
	}
	_, given := index.(*Array)
	a := c.array(index)
	switch {
	case a.DType() == dtype.Bool:
		return indexItem{kind: pickMask, axes: a.NDim(), array: a}
	case !a.DType().IsInteger() && (given || a.Size() > 0):
		fault.Raise(fault.Index, "only integers, slices, ellipsis, newaxis and integer or boolean arrays are valid indices, not %s", a.DType())
	case a.NDim() == 0 && !given:
		at, _ := core.AsInt(index)
		return indexItem{kind: pickOne, axes: 1, at: at}
	}
	return indexItem{kind: pickArray, axes: 1, array: a}
}

// basicView applies the items that are not arrays, and leaves the axes of the others whole.
func basicView(h *core.Array, items []indexItem) *core.Array {
	shape, strides := make([]int, 0, 8), make([]int, 0, 8)
	lengths, steps := h.Shape(), h.Strides()
	axis, offset := 0, 0
	for i := range items {
		switch item := &items[i]; item.kind {
		case pickOne:
			offset += position(item.at, lengths[axis], axis) * steps[axis]
		case pickSlice:
			start, count, step := item.slice.resolve(lengths[axis])
			offset += start * steps[axis]
			shape, strides = append(shape, count), append(strides, step*steps[axis])
		case addAxis:
			shape, strides = append(shape, 1), append(strides, 0)
		default:
			shape, strides = append(shape, lengths[axis:axis+item.axes]...), append(strides, steps[axis:axis+item.axes]...)
		}
		axis += items[i].axes
	}
	if len(shape)+len(lengths)-axis > layout.MaxAxes {
		fault.Raise(fault.Index, "the result of indexing would have more than %d dimensions", layout.MaxAxes)
	}
	return h.View(h.DType(), offset, append(shape, lengths[axis:]...), append(strides, steps[axis:]...))
}

// position returns index i of an axis of length n, counted from the front.
func position(i, n, axis int) int {
	at := i + n&(i>>63)
	if uint(at) >= uint(n) {
		outOfBounds(i, n, axis)
	}
	return at
}

func outOfBounds(i, n, axis int) {
	fault.Raise(fault.Index, "index %d is out of bounds for axis %d with size %d", i, axis, n)
}
