package np

import (
	"slices"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/sorting"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
)

var sortKeywords = []string{"axis", "kind", "order", "stable", "descending"}

// WithStable makes a sort keep equal elements in their order.
func WithStable() Option { return keyword("stable", true) }

// WithDescending makes a sort put the greatest element first. NaN and NaT still come last.
func WithDescending() Option { return keyword("descending", true) }

// WithKind is NumPy's choice of algorithm. It is checked, but changes nothing, except that
// a sort takes "stable" and "mergesort" for WithStable.
func WithKind(kind string) Option { return keyword("kind", kind) }

// WithFieldOrder is NumPy's order keyword for a sort of records: the fields to compare
// first. The others break ties, in the dtype's order.
func WithFieldOrder(names ...string) Option { return keyword("order", append([]string{}, names...)) }

// Sort returns a copy of x sorted along the last axis. NaN and NaT come last, complex
// numbers go by their real part and then the imaginary, and records by one field after the
// other. Options: Axis, WithAxisNone (flatten first), WithStable, WithDescending,
// WithFieldOrder, WithKind.
func Sort(x any, opts ...Option) *Array {
	c := begin("sort", opts, sortKeywords...)
	a, axis := c.sortAxis(c.array(x))
	return c.sorted(a, axis, c.sortJob())
}

// SortInPlace is Sort within a's own memory. It fails if a is read-only. If it is canceled,
// a keeps its elements, in some order.
func (a *Array) SortInPlace(opts ...Option) {
	c := begin("sort", opts, sortKeywords...)
	c.sortInto(a, a, c.inPlaceAxis(a), c.sortJob())
}

// ArgSort returns the int64 positions that would sort x along the last axis, with Sort's
// options. Equal elements always keep their order.
func ArgSort(x any, opts ...Option) *Array {
	c := begin("argsort", opts, sortKeywords...)
	a, axis := c.sortAxis(c.raised(c.array(x), 1))
	return c.argSort(c.sortKeys(a), axis, c.sortJob())
}

// ArgSort is the function of that name.
func (a *Array) ArgSort(opts ...Option) *Array { return ArgSort(a, opts...) }

// SortComplex returns a copy of x sorted along the last axis, as complex numbers.
func SortComplex(x any, opts ...Option) *Array {
	c := begin("sort_complex", opts)
	a := Sort(x, c.pass()...)
	switch dt := a.DType(); {
	case dt.Kind() == dtype.KindComplex:
		return a
	case dt.IsInteger() && dt.ItemSize() <= 2:
		return c.operandOf(a, dtype.Complex64)
	}
	return c.operandOf(a, dtype.Complex128)
}

// LexSort returns the positions that sort by several keys of one shape, given as a slice
// of operands or as the rows of an array. The last key counts most, and ties keep their
// order. Option: Axis, the last by default.
func LexSort(keys any, opts ...Option) *Array {
	c := begin("lexsort", opts, "axis")
	columns := reversed(c.arrays(keys))
	if len(columns) == 0 {
		c.Fail(fault.Type, "need a sequence of at least one key")
	}
	for i, key := range columns {
		columns[i] = c.eval(key)
		if !core.SameShape(key.core(), columns[0].core()) {
			c.Fail(fault.Shape, "all keys need to be the same shape, but there are %s and %s", layout.Format(key.shape()), layout.Format(columns[0].shape()))
		}
	}
	axis := c.Axis(-1, max(1, columns[0].NDim()))
	if columns[0].NDim() == 0 {
		return c.zeros(dtype.Int64)
	}
	return c.argSort(columns, axis, sorting.Job{})
}

// Partition returns a copy of x in which, along the last axis, the element at each position
// kth (one integer or several) is the one that Sort would put there, with none greater
// before it and none less after it. It fails if a position is out of bounds. Options: Axis,
// WithAxisNone, WithFieldOrder, WithKind.
func Partition(x, kth any, opts ...Option) *Array {
	c := begin("partition", opts, sortKeywords[:3]...)
	a, axis := c.sortAxis(c.array(x))
	return c.sorted(a, axis, c.partitionJob(a, axis, kth))
}

// PartitionInPlace is Partition within a's own memory. It fails if a is read-only.
func (a *Array) PartitionInPlace(kth any, opts ...Option) {
	c := begin("partition", opts, sortKeywords[:3]...)
	axis := c.inPlaceAxis(a)
	c.sortInto(a, a, axis, c.partitionJob(a, axis, kth))
}

// ArgPartition returns the int64 positions that would partition x, with Partition's options.
func ArgPartition(x, kth any, opts ...Option) *Array {
	c := begin("argpartition", opts, sortKeywords[:3]...)
	a, axis := c.sortAxis(c.raised(c.array(x), 1))
	return c.argSort(c.sortKeys(a), axis, c.partitionJob(a, axis, kth))
}

// ArgPartition is the function of that name.
func (a *Array) ArgPartition(kth any, opts ...Option) *Array { return ArgPartition(a, kth, opts...) }

func (c *call) sortAxis(a *Array) (*Array, int) {
	if c.IsNone("axis") {
		a = c.flat(a)
	}
	return a, c.Axis(-1, a.NDim())
}

func (c *call) inPlaceAxis(a *Array) int {
	c.operand(a).core().CheckWritable()
	if c.IsNone("axis") {
		c.Fail(fault.Type, "axis must be an integer for work in place")
	}
	return c.Axis(-1, a.NDim())
}

func (c *call) sortJob() sorting.Job {
	job := sorting.Job{Stable: c.Bool("stable", false), Descending: c.Bool("descending", false)}
	if !c.Has("kind") {
		return job
	}
	if c.Has("stable") || c.Has("descending") {
		c.Fail(fault.Value, "kind can't be provided together with stable or descending")
	}
	kind := c.String("kind", "")
	if kind == "" || !strings.Contains("qhmsQHMS", kind[:1]) { // NumPy reads only the first letter
		c.Fail(fault.Value, "kind must be one of 'quicksort', 'heapsort', 'mergesort' or 'stable' (got '%s')", kind)
	}
	job.Stable = strings.Contains("msMS", kind[:1])
	return job
}

func (c *call) partitionJob(a *Array, axis int, kth any) sorting.Job {
	c.Choice("kind", "introselect")
	positions := c.array(kth)
	switch {
	case positions.DType() == dtype.Bool:
		c.Fail(fault.Value, "booleans are unacceptable as kth")
	case !positions.DType().IsInteger():
		c.Fail(fault.Type, "kth must be an integer, not %s", positions.DType())
	case positions.NDim() > 1:
		c.Fail(fault.Value, "kth must have at most one axis")
	}
	n := a.shape()[axis]
	ranks := core.Elements[int](c.cast(positions, dtype.Int64, nil).core())
	for i, k := range ranks {
		if a.Size() > 0 && (k < -n || k >= n) {
			c.Fail(fault.Value, "kth(=%d) out of bounds (%d)", k, n)
		}
		if k < 0 {
			ranks[i] += n
		}
	}
	slices.Sort(ranks)
	return sorting.Job{Ranks: ranks}
}

// sortKeys returns what the order keyword says to compare: a, or views of its fields.
func (c *call) sortKeys(a *Array) []*Array {
	order := c.Any("order")
	if order == nil {
		return []*Array{a}
	}
	if !a.DType().IsRecord() {
		c.Fail(fault.Value, "cannot specify order when the array has no fields")
	}
	given := c.array(order)
	if given.NDim() > 1 || given.Size() > 0 && given.DType().Kind() != dtype.KindStr {
		c.Fail(fault.Value, "order must be the names of fields, not %v", order)
	}
	var keys []*Array
	rest := a.DType().Names()
	for i := range given.Size() {
		name := Item[string](c.flat(given), i)
		if !slices.Contains(rest, name) {
			c.Fail(fault.Value, "unknown or repeated field name: %s", name)
		}
		rest = slices.DeleteFunc(rest, func(other string) bool { return other == name })
		keys = append(keys, a.Fields(name))
	}
	if len(rest) > 0 {
		keys = append(keys, a.Fields(rest...))
	}
	return keys
}

// axisLast returns the view of a in which the last axis and another have changed places.
func (a *Array) axisLast(axis int) *Array {
	if axis == a.NDim()-1 {
		return a
	}
	return a.SwapAxes(axis, -1)
}

// sorted returns a sorted copy of a, in its layout.
func (c *call) sorted(a *Array, axis int, job sorting.Job) *Array {
	result := c.allocIn(a.DType(), a.shape(), a.core().Order())
	c.sortInto(result, a, axis, job)
	return result
}

// sortInto sorts a into dst, which is a itself or a new array like it.
func (c *call) sortInto(dst, a *Array, axis int, job sorting.Job) {
	keys, keyType := c.sortKeys(a), sorting.KeyType(a.DType())
	switch {
	case a.Size() == 0:
		return
	case keyType.IsZero():
		c.assignWhole(dst, TakeAlongAxis(a, c.argSort(keys, axis, job), c.with(Axis(axis))...))
		return
	}
	job.Length = a.shape()[axis]
	lanes, target := a.axisLast(axis), dst.axisLast(axis)
	src, work := c.dense(lanes, keyType), target
	direct := target.DType() == keyType && target.core().IsSlice()
	needsSource := job.Stable && keyType.Kind() == dtype.KindFloat
	switch {
	case direct && (!needsSource || dst != a):
	case src != lanes && !needsSource:
		work = src
	default:
		work = c.alloc(keyType, lanes.shape()...)
	}
	sorting.Sort(c.Env, work.core(), src.core(), job)
	if work != target {
		c.assignWhole(target, work)
	}
}

// assignWhole is an assign that cancellation does not stop halfway, which would lose elements.
func (c *call) assignWhole(dst, src *Array) {
	steady := *c
	steady.Env = nil
	steady.assign(dst, src)
}

// argSort returns the positions that sort along an axis by keys of one shape, of which the first counts most.
func (c *call) argSort(keys []*Array, axis int, job sorting.Job) *Array {
	positions := c.alloc(dtype.Int64, keys[0].axisLast(axis).shape()...)
	if positions.Size() > 0 && slices.ContainsFunc(keys, func(key *Array) bool { return key.DType().HasObject() }) {
		vectors := each(slices.Clone(keys), func(key *Array) *Array { return c.flat(key.axisLast(axis)) })
		c.order(vectors, job.Descending).ArgSort(c.Env, core.Elements[int](positions.core()), keys[0].shape()[axis])
	} else if positions.Size() > 0 {
		rows := sorting.NewRows(c.Env, job.Descending)
		for _, key := range keys {
			rows.Add(c.flat(c.dense(key.axisLast(axis), dtype.DType{})).core())
		}
		rows.ArgSort(positions.core(), keys[0].shape()[axis], job.Ranks)
	}
	return c.dense(positions.axisLast(axis), dtype.Int64)
}
