package np

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/sorting"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// maxComparedSet is the size up to which IsIn compares with every member of a set.
const maxComparedSet = 8

// WithAssumeUnique promises that the operands of a set operation have no duplicates.
func WithAssumeUnique() Option { return keyword("assume_unique", true) }

// WithInvert makes IsIn report the elements that are not in the set.
func WithInvert() Option { return keyword("invert", true) }

// IsIn returns, in x's shape, whether each element equals one of set's. NaN equals none.
// Options: WithInvert, WithAssumeUnique, and WithKind "sort" or, for integers only, "table".
func IsIn(x, set any, opts ...Option) *Array {
	c := begin("isin", opts, "assume_unique", "invert", "kind")
	a, members := c.array(x), c.flat(c.array(set))
	if c.Choice("kind", "sort", "table") == "table" && (!isIntegral(a) || !isIntegral(members)) {
		c.Fail(fault.Value, "the 'table' method is only supported for boolean or integer arrays")
	}
	found := c.isIn(c.flat(a), members)
	if c.Bool("invert", false) {
		found = c.apply(ops.LogicalNot, found)
	}
	return c.reshape(c.eval(found), a.Shape())
}

func mayLackOrder(a *Array) bool {
	return a.DType().HasObject() && a.DType().Kind() != dtype.KindString
}

func isIntegral(a *Array) bool { return a.DType().IsInteger() || a.DType() == dtype.Bool }

// isIn is IsIn for two vectors. Its result may be lazy.
func (c *call) isIn(a, set *Array) *Array {
	integral := isIntegral(a) && isIntegral(set)
	if integral && set.DType() != a.DType() { // no dtype holds both int64 and uint64
		narrowed := c.cast(set, a.DType(), nil)
		set = c.index(narrowed, c.apply(ops.Equal, narrowed, set))
	}
	switch {
	case a.Size() == 0 || set.Size() == 0 || isText(a) != isText(set) && !mayLackOrder(a) && !mayLackOrder(set):
		return c.zeros(dtype.Bool, a.Size())
	case set.Size() <= maxComparedSet || mayLackOrder(a) || mayLackOrder(set):
		found := c.apply(ops.Equal, a.Lazy(), set.sliced(0, 0, 1, 1))
		for i := 1; i < set.Size(); i++ {
			found = c.apply(ops.LogicalOr, found, c.apply(ops.Equal, a.Lazy(), set.sliced(0, i, 1, 1)))
		}
		return found
	case integral:
		found, dt := c.alloc(dtype.Bool, a.Size()), sorting.KeyType(a.DType())
		if sorting.MarkMembers(c.Env, found.core(), c.dense(a, dt).core(), c.dense(set, dt).core()) {
			return found
		}
	}
	set = c.sorted(c.operandOf(set, c.resultType(a, set)), 0, sorting.Job{})
	places := c.searchSorted(set.sliced(0, 0, set.Size()-1, 1), a, nil, false)
	return c.apply(ops.Equal, a.Lazy(), c.take(set, places, 0))
}

// Union1D returns the distinct elements that are in x or y, sorted, in a new vector.
func Union1D(x, y any, opts ...Option) *Array {
	c := begin("union1d", opts)
	return Unique(Concatenate([]any{x, y}, c.with(WithAxisNone())...), c.pass()...)
}

// Intersect1D returns the distinct elements that are in both x and y, sorted, in a new
// vector. Option: WithAssumeUnique.
func Intersect1D(x, y any, opts ...Option) *Array {
	c := begin("intersect1d", opts, "assume_unique")
	both := c.sorted(c.joined(c.members(x), c.members(y)), 0, sorting.Job{Stable: true})
	return c.take(both, c.repeats(both), 0)
}

// Intersect1DResult is what Intersect1DIndices returns.
type Intersect1DResult struct {
	Values             *Array // as from Intersect1D
	XIndices, YIndices *Array // where each first occurs in the flattened operands, as int64
}

// Intersect1DIndices is Intersect1D with NumPy's return_indices.
func Intersect1DIndices(x, y any, opts ...Option) Intersect1DResult {
	c := begin("intersect1d", opts, "assume_unique")
	var values, indices [2]*Array
	for i, operand := range []any{x, y} {
		if c.Bool("assume_unique", false) {
			values[i] = c.array(operand)
			indices[i] = c.counting(values[i].Size())
		} else {
			g := group(operand, c.pass(), needPositions)
			values[i], indices[i] = g.values(), g.indices()
		}
	}
	both := c.joined(values[0], values[1])
	order := c.argSort([]*Array{both}, 0, sorting.Job{})
	both = c.take(both, order, 0)
	first, origins := c.repeats(both), c.take(c.joined(indices[0], indices[1]), order, 0)
	return Intersect1DResult{c.take(both, first, 0), c.take(origins, first, 0), c.take(origins, c.apply(ops.Add, first, 1), 0)}
}

// SetXor1D returns the distinct elements that are in just one of x and y, sorted, in a
// new vector. Option: WithAssumeUnique.
func SetXor1D(x, y any, opts ...Option) *Array {
	c := begin("setxor1d", opts, "assume_unique")
	both := c.sorted(c.joined(c.members(x), c.members(y)), 0, sorting.Job{})
	first, shared := c.repeats(both), c.zeros(dtype.Bool, both.Size())
	c.set(shared, true, first)
	c.set(shared, true, c.apply(ops.Add, first, 1))
	return c.index(both, c.apply(ops.LogicalNot, shared))
}

// SetDiff1D returns the distinct elements of x that are not in y, in a new vector. They
// are sorted, or under WithAssumeUnique in x's order.
func SetDiff1D(x, y any, opts ...Option) *Array {
	c := begin("setdiff1d", opts, "assume_unique")
	a := c.members(x)
	return c.index(a, c.eval(c.apply(ops.LogicalNot, c.isIn(a, c.flat(c.array(y))))))
}

// members returns the distinct elements of an operand, as a vector.
func (c *call) members(x any) *Array {
	if c.Bool("assume_unique", false) {
		return c.flat(c.array(x))
	}
	return Unique(x, c.pass()...)
}

// joined returns the elements of a and then those of b, in one vector.
func (c *call) joined(a, b *Array) *Array {
	return Concatenate([]*Array{c.flat(a), c.flat(b)}, c.pass()...)
}

// repeats returns the positions of the elements of a vector that equal the next one.
func (c *call) repeats(a *Array) *Array {
	return c.flatNonzero(c.apply(ops.Equal, c.index(a, To(-1)), c.index(a, From(1))))
}
