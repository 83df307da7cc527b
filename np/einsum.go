package np

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/einsum"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
)

// maxEinsumOperands is NumPy's limit.
const maxEinsumOperands = 63

// Einsum sums products as Einstein's notation describes them: "ij,jk->ik" is a matrix
// product, "ii->i" a diagonal, and "..." stands for axes that broadcast. Without "->",
// the result has the subscripts that appear once, in alphabetical order. One operand
// of which nothing is summed gives a view. Others are contracted in pairs, in a cheap
// order, by the matrix product.
//
// Options may follow the operands: Out, WithDType, WithOrder, WithCasting (safe by default).
func Einsum(subscripts string, operands ...any) *Array {
	values, opts := splitOptions(operands)
	c := begin("einsum", opts, "out", "dtype", "order", "casting", "optimize")
	s := newSummation(&c, subscripts, values)
	s.call = c.unchecked() // as in NumPy
	casting, order := c.Casting(dtype.Safe), c.OrderLetter('K')
	if order == 'A' && !slices.ContainsFunc(s.arrays, func(a *Array) bool { return !a.inOrder('F') }) {
		order = 'F'
	}
	if path, given := c.givenPath(); given {
		(&einsum.Problem{Terms: s.written, Output: s.output, Sizes: s.sizes}).Report(path) // checks it
	}
	if len(values) == 1 && len(s.terms[0]) == len(s.output) && !c.Has("out") {
		return s.arranged(0, s.output)
	}
	result := s.evaluate(s.resultType(casting))
	if !c.Has("out") && order == 'F' {
		result = c.cast(result, result.DType(), layout.Fortran(result.NDim()))
	} else if !c.Has("out") && order != 'K' {
		result = c.cast(result, result.DType(), nil)
	}
	return c.deliver(result, casting)
}

// A summation is the operands that remain to be contracted, with the labels of their axes.
type summation struct {
	*call
	arrays  []*Array
	terms   [][]einsum.Label
	written [][]einsum.Label // the terms as they were given
	output  []einsum.Label
	sizes   einsum.Sizes
}

func newSummation(c *call, subscripts string, operands []any) *summation {
	if len(operands) == 0 || len(operands) > maxEinsumOperands {
		c.Fail(fault.Value, "takes from 1 to %d operands, not %d", maxEinsumOperands, len(operands))
	}
	s := &summation{call: c, sizes: make(einsum.Sizes, 0, 4)}
	var ndims []int
	for i, x := range operands {
		s.arrays = append(s.arrays, c.array(x))
		ndims = append(ndims, s.arrays[i].NDim())
	}
	s.terms, s.output = einsum.Parse(subscripts, ndims)
	layout.CheckAxes(len(s.output))
	s.written = slices.Clone(s.terms)
	for i := range s.terms {
		s.takeDiagonals(i)
		for axis, l := range s.terms[i] {
			s.sizes.Add(l, s.arrays[i].shape()[axis])
		}
	}
	return s
}

// takeDiagonals merges the axes of operand i that have the same label.
func (s *summation) takeDiagonals(i int) {
	repeats := false
	for axis, l := range s.terms[i] {
		repeats = repeats || slices.Contains(s.terms[i][:axis], l)
	}
	if !repeats && len(s.terms) > 1 { // a lone operand may become the result, which must be a view
		return
	}
	h := s.arrays[i].core()
	var labels []einsum.Label
	shape, strides := []int{}, []int{}
	for axis, l := range s.terms[i] {
		n, stride := h.Shape()[axis], h.Strides()[axis]
		switch first := slices.Index(labels, l); {
		case first < 0:
			labels, shape, strides = append(labels, l), append(shape, n), append(strides, stride)
		case shape[first] == n:
			strides[first] += stride
		default:
			s.Fail(fault.Shape, "dimensions in operand %d for collapsing index '%s' don't match (%d != %d)", i, l, shape[first], n)
		}
	}
	s.arrays[i], s.terms[i] = public(h.View(h.DType(), 0, shape, strides)), labels
}

// arranged returns the view of operand i whose axes have the given labels.
func (s *summation) arranged(i int, labels []einsum.Label) *Array {
	if slices.Equal(s.terms[i], labels) {
		return s.arrays[i]
	}
	order := make([]int, len(labels))
	for axis, l := range labels {
		order[axis] = slices.Index(s.terms[i], l)
	}
	return s.arrays[i].permuted(order)
}

func (s *summation) resultType(casting dtype.Casting) dtype.DType {
	dt := s.DType()
	if out := s.out(); dt.IsZero() && out != nil {
		dt = s.productType(append(slices.Clip(s.arrays), out)...)
	} else if dt.IsZero() {
		dt = s.productType(s.arrays...)
	}
	for _, a := range s.arrays {
		s.checkCast(a.DType(), s.checkNumeric(dt), casting)
	}
	return dt.Native()
}

func (s *summation) evaluate(dt dtype.DType) *Array {
	for i, a := range s.arrays {
		s.arrays[i] = s.operandOf(a, dt)
		if minifloat.Of(dt) != nil {
			s.arrays[i] = s.operandOf(s.arrays[i], dtype.Float32)
		}
	}
	s.prune()
	for len(s.terms) > 1 {
		i, j, p := einsum.Next(s.terms, s.output, s.sizes)
		a, b := s.arranged(i, slices.Concat(p.Stack, p.Rows, p.Summed)), s.arranged(j, slices.Concat(p.Stack, p.Summed, p.Cols))
		s.arrays[i], s.terms[i] = s.contract(a, b, len(p.Stack), len(p.Summed)), p.Result()
		s.arrays, s.terms = slices.Delete(s.arrays, j, j+1), slices.Delete(s.terms, j, j+1)
	}
	return s.operandOf(s.arranged(0, s.output), dt)
}

// prune sums each operand over the axes that broadcast, and those that nothing else needs.
func (s *summation) prune() {
	for i := range s.arrays {
		s.keep(i, func(l einsum.Label, length int) bool { return length == s.sizes.Of(l) })
	}
	for i := range s.arrays {
		s.keep(i, func(l einsum.Label, _ int) bool { return einsum.Needed(l, s.terms, s.output, i, i) })
	}
}

// keep sums operand i over the axes that are not wanted.
func (s *summation) keep(i int, wanted func(l einsum.Label, length int) bool) {
	a := s.arrays[i]
	var summed []int
	for axis, l := range s.terms[i] {
		if !wanted(l, a.shape()[axis]) {
			summed = append(summed, axis)
		}
	}
	if summed != nil {
		labels := slices.Clone(s.terms[i])
		for _, axis := range slices.Backward(summed) {
			labels = slices.Delete(labels, axis, axis+1)
		}
		s.arrays[i], s.terms[i] = Sum(a, s.with(Axis(summed...), WithDType(a.DType()))...), labels
	}
}
