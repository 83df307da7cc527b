package kernel

import (
	"slices"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/jit/ir"
)

// rowGroup is how many rows a reduction across rows takes for each load and store of its results.
const rowGroup = 4

// groupsRows reports whether the element is short, and the work long, enough for updateInGroups.
func (r *reducer) groupsRows(element mark, shape []int) bool {
	const maxTerms, maxOperands, minSize = 8, 4, 1 << 15
	return r.Axes.Len() == 1 && shape[r.onlyAxis()] >= 2*rowGroup && r.size() >= minSize &&
		element.terms <= maxTerms && element.operands <= maxOperands &&
		r.mask == nil && r.running == nil && r.acc.DType() == r.Loop.Out[0]
}

func (r *reducer) onlyAxis() int { return (r.Axes - 1).Len() }

// updateInGroups is update along the one reduced axis, rowGroup elements at a time. They
// combine in the same order as one by one.
func (r *reducer) updateInGroups(element mark, shape []int) {
	terms, operands, result := slices.Clone(r.terms[:element.terms]), slices.Clone(r.operands[:element.operands]), r.element
	axis, shape := r.onlyAxis(), slices.Clone(shape)
	run := func(start, count, group int) {
		r.rewind(mark{})
		total := r.load(r.acc)
		for i := range group {
			if i > 0 {
				total = r.apply(r.Loop, 0, total, r.element)
			}
			r.element = r.replay(terms, func(k uint8) *core.Array {
				return sliceAlong(operands[k], len(shape), axis, start+i, count, group)
			})[result]
		}
		shape[axis] = count
		r.arrange(shape, r.source, r.Axes)
		r.updateFrom(total, ir.Map, r.columnsPerThread())
	}
	n := shape[axis]
	run(0, n/rowGroup, rowGroup)
	if rest := n % rowGroup; rest > 0 {
		r.auxiliary = true
		run(n-rest, rest, 1)
	}
}

// replay adds terms that only load and compute, on other operands, and returns their new places.
func (b *builder) replay(terms []term, operand func(uint8) *core.Array) []ref {
	places := make([]ref, len(terms))
	for i, t := range terms {
		if t.kind == kindLoad {
			places[i] = b.load(operand(t.operand))
			continue
		}
		for j, x := range t.args {
			t.args[j] = places[x]
		}
		places[i] = b.push(t)
	}
	return places
}

// sliceAlong slices an operand along one of the ndim axes that it broadcasts to.
func sliceAlong(a *core.Array, ndim, axis, start, count, step int) *core.Array {
	if own := axis - ndim + a.NDim(); own >= 0 && a.Shape()[own] > 1 {
		return a.Slice(own, start, count, step)
	}
	return a
}
