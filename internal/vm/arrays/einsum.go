package arrays

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/einsum"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/np"
)

// Einsum contracts arrays of one dtype, pair by pair, in the order that package einsum chooses.
func (r Recorder) Einsum(subscripts string, operands []Array) Array {
	Require(len(operands) > 0)
	var terms [][]einsum.Label
	var output []einsum.Label
	ranks, dt := make([]int, len(operands)), Promote(operands...)
	for i, a := range operands {
		ranks[i] = a.Rank()
		Require(a.Rank() > 0 && a.DType == dt)
	}
	Require(dt != dtype.Bool && np.Try(func() { terms, output = einsum.Parse(subscripts, ranks) }) == nil)
	for i := range operands {
		operands[i], terms[i] = r.diagonals(operands[i], terms[i], len(operands) == 1)
	}
	sizes := r.labelSizes(operands, terms)
	// sumOut sums operand i over the axes that are not wanted.
	sumOut := func(i int, wanted func(l einsum.Label, axis int) bool) {
		var summed layout.AxisSet
		var kept []einsum.Label
		for axis, l := range terms[i] {
			if wanted(l, axis) {
				kept = append(kept, l)
			} else {
				summed |= 1 << axis
			}
		}
		if summed != 0 {
			operands[i], terms[i] = r.asArray(r.SumAs(dt, operands[i], summed, false)), kept
		}
	}
	for i, a := range operands {
		sumOut(i, func(l einsum.Label, axis int) bool { return r.now(a.Shape[axis]) == sizes.Of(l) })
	}
	for i := range operands {
		sumOut(i, func(l einsum.Label, _ int) bool { return einsum.Needed(l, terms, output, i, i) })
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

// diagonals returns the view of a in which no label repeats, and its labels. A lone operand
// may become the result, which must be a view.
func (r Recorder) diagonals(a Array, labels []einsum.Label, lone bool) (Array, []einsum.Label) {
	var kept []einsum.Label
	var shape, strides []ir.Ref
	for axis, l := range labels {
		if first := slices.Index(kept, l); first < 0 {
			kept, shape, strides = append(kept, l), append(shape, a.Shape[axis]), append(strides, a.Strides[axis])
		} else {
			Require(r.equal(shape[first], a.Shape[axis]))
			strides[first] = r.add(strides[first], a.Strides[axis])
		}
	}
	if len(kept) == len(labels) && !lone {
		return a, labels
	}
	return a.View(a.Offset, shape, strides), kept
}

// labelSizes returns the length that each label has now, and guards that its axes go on broadcasting in the same way.
func (r Recorder) labelSizes(operands []Array, terms [][]einsum.Label) (sizes einsum.Sizes) {
	lengths := map[einsum.Label]ir.Ref{}
	for i, a := range operands {
		Require(len(operands) < 3 || r.allConst(a.Shape...)) // as they decide the order of the pairs
		for axis, l := range terms[i] {
			if n := a.Shape[axis]; !r.is(n, 1) {
				Require(!r.is(n, 0) && (lengths[l] == 0 || r.equal(lengths[l], n)))
				lengths[l] = n
			}
			sizes.Add(l, r.now(a.Shape[axis]))
		}
	}
	return sizes
}

// TensorDot sums the products along some axes of a and as many of b.
func (r Recorder) TensorDot(a, b Array, aAxes, bAxes []int) Array {
	Require(r.SameShape(pick(a.Shape, aAxes), pick(b.Shape, bAxes)))
	others := func(x Array, axes []int) []int {
		return (^layout.Axes(axes, x.Rank())).Pick(nil, layout.Identity(x.Rank()))
	}
	return r.contract(a.Permute(slices.Concat(others(a, aAxes), aAxes)), b.Permute(slices.Concat(bAxes, others(b, bAxes))), 0, len(aAxes))
}

// contract sums the products along the last axes of a and as many of b, which follow the stacked axes that both begin with.
func (r Recorder) contract(a, b Array, stacked, summed int) Array {
	if stacked == 0 && summed == 1 && max(a.Rank(), b.Rank()) <= 2 && !r.is(b.Shape[0], 1) {
		return r.MatMul(a, b)
	}
	stack, rows, cols := a.Shape[:stacked], a.Shape[stacked:a.Rank()-summed], b.Shape[stacked+summed:]
	depth, shape := r.Size(a.Shape[a.Rank()-summed:]), slices.Concat(stack, rows, cols)
	a, b = r.Reshape(a, slices.Concat(stack, []ir.Ref{r.Size(rows), depth})), r.Reshape(b, slices.Concat(stack, []ir.Ref{depth, r.Size(cols)}))
	if r.is(depth, 1) { // adding to zero, as a sum does, turns -0 into 0
		products := r.Ufunc(ops.Multiply, a, b)
		return r.Reshape(r.Ufunc(ops.Add, products, r.Number(r.Int(0), products.DType)), shape)
	}
	return r.Reshape(r.MatMul(a, b), shape)
}
