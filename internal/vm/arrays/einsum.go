package arrays

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/einsum"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/np"
)

// Einsum contracts two or more arrays of constant shapes, pair by pair, in the order that package einsum chooses.
// It declines diagonals, broadcasting, and labels that only one operand has and the result lacks.
func (r Recorder) Einsum(subscripts string, operands []Array) Array {
	Require(len(operands) > 1)
	var terms [][]einsum.Label
	var output []einsum.Label
	ranks, dt := make([]int, len(operands)), Promote(operands...)
	for i, a := range operands {
		ranks[i] = a.Rank()
	}
	Require(dt != dtype.Bool && np.Try(func() { terms, output = einsum.Parse(subscripts, ranks) }) == nil)
	var sizes einsum.Sizes
	lengths := map[einsum.Label]int{}
	for i, a := range operands {
		Require(a.Rank() > 0 && r.allConst(a.Shape...) && a.DType == dt)
		for axis, l := range terms[i] {
			n := r.now(a.Shape[axis])
			Require(n > 1 && (lengths[l] == 0 || lengths[l] == n) && slices.Index(terms[i], l) == axis && einsum.Needed(l, terms, output, i, i))
			lengths[l] = n
			sizes.Add(l, n)
		}
	}
	arranged := func(i int, labels ...[]einsum.Label) Array {
		var order []int
		for _, l := range slices.Concat(labels...) {
			order = append(order, slices.Index(terms[i], l))
		}
		if slices.IsSorted(order) {
			return operands[i]
		}
		return operands[i].Permute(order)
	}
	for len(terms) > 1 {
		i, j, p := einsum.Next(terms, output, sizes)
		operands[i], terms[i] = r.contract(arranged(i, p.Stack, p.Rows, p.Summed), arranged(j, p.Stack, p.Summed, p.Cols), len(p.Stack), len(p.Summed)), p.Result()
		operands, terms = slices.Delete(operands, j, j+1), slices.Delete(terms, j, j+1)
	}
	return arranged(0, output)
}

// contract sums the products along the last axes of a and as many of b, which follow the stacked axes that both begin with.
func (r Recorder) contract(a, b Array, stacked, summed int) Array {
	Require(summed > 0)
	if stacked == 0 && summed == 1 && max(a.Rank(), b.Rank()) <= 2 {
		return r.MatMul(a, b)
	}
	stack, rows, cols := a.Shape[:stacked], a.Shape[stacked:a.Rank()-summed], b.Shape[stacked+summed:]
	depth := r.Size(a.Drop(layout.AllAxes(a.Rank() - summed)).Shape)
	matrices := func(x Array, rows, cols ir.Ref) Array {
		return r.Reshape(x, slices.Concat(stack, []ir.Ref{rows, cols}))
	}
	return r.Reshape(r.MatMul(matrices(a, r.Size(rows), depth), matrices(b, depth, r.Size(cols))), slices.Concat(stack, rows, cols))
}
