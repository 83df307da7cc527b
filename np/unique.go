package np

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/sorting"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/parallel"
)

// WithSorted is NumPy's leave for Unique to return its values in any order, if false.
// They are sorted all the same.
func WithSorted(sorted bool) Option { return keyword("sorted", sorted) }

// Unique returns the distinct elements of x, sorted, in a new vector. With Axis it returns
// the distinct slices along that axis. NaNs count as one value, unless WithEqualNaN is
// false or they are within slices or records. It also takes WithSorted.
func Unique(x any, opts ...Option) *Array { return group(x, opts, needValues).values() }

// UniqueCounts is Unique that also returns how often each value occurs. Like UniqueInverse
// and UniqueAll, it has the defaults of NumPy's unique: for NumPy's unique_counts, which
// keeps NaNs apart, pass WithEqualNaN(false).
func UniqueCounts(x any, opts ...Option) (values, counts *Array) {
	g := group(x, opts, needCounts)
	return g.values(), g.counts()
}

// UniqueInverse is Unique that also returns the position among the values of each element
// of x, in x's shape, or with Axis of each slice.
func UniqueInverse(x any, opts ...Option) (values, inverse *Array) {
	g := group(x, opts, needPositions)
	return g.values(), g.inverse()
}

// UniqueAllResult is what UniqueAll returns. All but the values are int64.
type UniqueAllResult struct {
	Values         *Array // as from Unique
	Indices        *Array // where each value first occurs, in the flattened input or along Axis
	InverseIndices *Array // as from UniqueInverse
	Counts         *Array // as from UniqueCounts
}

// UniqueAll is Unique with all that NumPy can return besides.
func UniqueAll(x any, opts ...Option) UniqueAllResult {
	g := group(x, opts, needPositions)
	return UniqueAllResult{g.values(), g.indices(), g.inverse(), g.counts()}
}

// A grouping knows which of an array's elements, or of its slices, are equal.
type grouping interface {
	values() *Array
	counts() *Array
	indices() *Array
	inverse() *Array
}

// A need says how many of a grouping's methods will be called. Each includes those before it.
type need int

const (
	needValues need = iota
	needCounts
	needPositions
)

func group(x any, opts []Option, needed need) grouping {
	g := &groups{call: begin("unique", opts, "axis", "equal_nan", "sorted")}
	a := g.array(x)
	if g.Has("axis") {
		g.axis = g.Axis(0, a.NDim())
	}
	if g.Has("axis") && a.NDim() > 1 {
		g.sortSlices(MoveAxis(a, g.axis, 0))
		return g
	}
	if isIntegral(a) {
		if t := sorting.NewTally(g.Env, g.dense(a, sorting.KeyType(a.DType())).core()); t != nil {
			return &tallied{g.call, t, a}
		}
	}
	g.shape = a.shape()
	g.sortElements(g.flat(a), needed)
	return g
}

// tallied is the grouping of integers of a narrow span, which needs no sort.
type tallied struct {
	call
	tally  sorting.Tally
	source *Array
}

func (t *tallied) values() *Array  { return t.operandOf(public(t.tally.Values()), t.source.DType()) }
func (t *tallied) counts() *Array  { return public(t.tally.Counts()) }
func (t *tallied) indices() *Array { return public(t.tally.Indices()) }
func (t *tallied) inverse() *Array { return public(t.tally.Inverse()) }

// groups is the grouping by sorted runs of equals.
type groups struct {
	call
	sorted *Array // along axis 0
	order  *Array // the positions that sort them, if needed
	starts *Array // of the runs, or nil if sorted has been rid of its repeats
	axis   int    // where the slices' axis was
	shape  []int  // of the inverse
}

func (g *groups) sortElements(a *Array, needed need) {
	equalNaN := g.Bool("equal_nan", true)
	if needed == needPositions {
		g.order = g.argSort([]*Array{a}, 0, sorting.Job{})
		g.sorted = g.take(a, g.order, 0)
	} else {
		g.sorted = g.call.sorted(a, 0, sorting.Job{Stable: true})
	}
	if needed == needValues && equalNaN && a.Size() > 0 && a.DType() == sorting.KeyType(a.DType()) {
		g.sorted = public(sorting.Compact(g.Env, g.sorted.core()))
		return
	}
	g.findStarts(a.Size(), func(n int) *Array {
		before, after := g.sorted.sliced(0, 0, n, 1).Lazy(), g.sorted.sliced(0, 1, n, 1)
		differs := g.apply(ops.NotEqual, after, before)
		if _, mayMiss := a.DType().NA(); mayMiss { // != is false for a missing string that is like NaN
			missing := g.apply(ops.IsNaN, after)
			if equalNaN {
				missing = g.apply(ops.NotEqual, missing, g.apply(ops.IsNaN, before))
			}
			return g.apply(ops.LogicalOr, differs, missing)
		}
		if hasNaN(a.DType()) && equalNaN { // only NaNs follow a NaN
			return g.apply(ops.LogicalAnd, differs, g.apply(ops.Equal, before, before))
		}
		return differs
	})
}

// hasNaN reports whether dt has NaN or NaT among its values.
func hasNaN(dt dtype.DType) bool { return dt.IsInexact() || dt.IsTime() }

func (g *groups) sortSlices(a *Array) {
	count, width := a.shape()[0], layout.Size(a.shape()[1:])
	g.shape, g.order = []int{count}, g.alloc(dtype.Int64, count)
	if count > 0 {
		matrix := g.reshape(g.dense(a, dtype.DType{}), []int{count, width})
		sorting.NewRows(g.Env, false).Add(matrix.core()).ArgSort(g.order.core(), count, nil)
	}
	g.sorted = g.take(a, g.order, 0)
	g.findStarts(count, func(n int) *Array {
		matrix := g.reshape(g.sorted, []int{count, width})
		return Any(g.apply(ops.NotEqual, matrix.sliced(0, 1, n, 1), matrix.sliced(0, 0, n, 1).Lazy()), g.with(Axis(1))...)
	})
}

// findStarts takes the number of items, and a test of whether each of the n after the
// first differs from the one before it.
func (g *groups) findStarts(count int, differs func(n int) *Array) {
	isStart := g.alloc(dtype.Bool, count)
	if count > 0 {
		core.Elements[bool](isStart.core())[0] = true
	}
	if count > 1 {
		g.assign(isStart.sliced(0, 1, count-1, 1), differs(count-1))
	}
	g.starts = g.flatNonzero(isStart)
}

func (g *groups) values() *Array {
	if g.starts == nil {
		return g.sorted
	}
	values := g.take(g.sorted, g.starts, 0)
	if g.axis == 0 {
		return values
	}
	return MoveAxis(values, 0, g.axis)
}

func (g *groups) indices() *Array { return g.take(g.order, g.starts, 0) }

func (g *groups) counts() *Array {
	n := g.starts.Size()
	counts := g.alloc(dtype.Int64, n)
	if n > 0 {
		g.assign(counts.sliced(0, 0, n-1, 1), g.apply(ops.Subtract, g.starts.sliced(0, 1, n-1, 1).Lazy(), g.starts.sliced(0, 0, n-1, 1)))
		core.Elements[int](counts.core())[n-1] = g.sorted.Len() - core.Elements[int](g.starts.core())[n-1]
	}
	return counts
}

func (g *groups) inverse() *Array {
	result := g.alloc(dtype.Int64, g.shape...)
	inverse, order, starts := core.Elements[int](result.core()), core.Elements[int](g.order.core()), core.Elements[int](g.starts.core())
	parallel.For(g.Env, len(order), 2, func(lo, hi int) {
		next, _ := slices.BinarySearch(starts, lo)
		for i := lo; i < hi; i++ {
			if next < len(starts) && starts[next] == i {
				next++
			}
			inverse[order[i]] = next - 1
		}
	})
	return result
}
