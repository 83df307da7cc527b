package np

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// WithK selects the diagonal k columns above the main one, or for Rot90 the number of turns.
func WithK(k int) Option { return keyword("k", k) }

// WithM sets the number of columns of a matrix that is square by default.
func WithM(columns int) Option { return keyword("M", columns) }

// Eye returns a matrix of n rows with ones on a diagonal and zeros elsewhere.
// Options: WithM, WithK, WithDType (float64), WithOrder.
func Eye(n int, opts ...Option) *Array {
	c := begin("eye", opts, "M", "k", "dtype", "order")
	a := c.create(c.DType(), []int{n, c.Int("M", n)}, c.Order('C', 2, nil), nil)
	c.set(public(diagonal(a.core(), c.Int("k", 0), 0, 1)), 1)
	return a
}

// Identity returns the n × n identity matrix. Option: WithDType (float64).
func Identity(n int, opts ...Option) *Array {
	c := begin("identity", opts, "dtype")
	return Eye(n, c.pass("dtype")...)
}

// Diag returns a read-only view of a matrix's diagonal, or a new matrix with a vector on
// its diagonal. It fails for any other number of axes. Option: WithK.
func Diag(x any, opts ...Option) *Array {
	c := begin("diag", opts, "k")
	a, k := c.operand(x), c.Int("k", 0)
	switch a.NDim() {
	case 1:
		n := a.Size() + layout.Abs(k)
		matrix := c.zeros(a.DType(), n, n)
		c.assign(public(diagonal(matrix.core(), k, 0, 1)), a)
		return matrix
	case 2:
		return a.Diagonal(WithOffset(k))
	}
	c.Fail(fault.Shape, "input must be 1- or 2-d, but has shape %s", layout.Format(a.shape()))
	return nil
}

// DiagFlat returns a new matrix with x, flattened, on its diagonal. Option: WithK.
func DiagFlat(x any, opts ...Option) *Array {
	c := begin("diagflat", opts, "k")
	return Diag(c.flat(c.operand(x)), c.pass("k")...)
}

// WithWrap makes FillDiagonal start again below the diagonal of a tall matrix.
func WithWrap() Option { return keyword("wrap", true) }

// FillDiagonal writes values, repeated as needed, in place to the elements of a whose
// indices are all equal. Above two axes, all must have one length. Option: WithWrap.
func FillDiagonal(a *Array, values any, opts ...Option) {
	c := begin("fill_diagonal", opts, "wrap")
	shape := c.operand(a).shape()
	if len(shape) < 2 || len(shape) > 2 && slices.Min(shape) != slices.Max(shape) {
		c.Fail(fault.Shape, "needs a matrix, or equal lengths along all axes, not shape %s", layout.Format(shape))
	}
	step, end := 1, a.Size()
	for _, n := range shape[1:] {
		step = step*n + 1
	}
	if len(shape) == 2 && !c.Bool("wrap", false) {
		end = min(end, shape[1]*shape[1])
	}
	Put(a, Arange(0, end, step), values, c.pass()...)
}

// Tri returns a matrix of n rows with ones at and below a diagonal and zeros above.
// Options: WithM, WithK, WithDType (float64).
func Tri(n int, opts ...Option) *Array {
	c := begin("tri", opts, "M", "k", "dtype")
	return c.eval(c.cast(c.triangle(ops.GreaterEqual, n, c.Int("M", n)), orDType(c.DType(), dtype.Float64), nil))
}

// triangle returns, lazily, how each element's row compares with its column less the k keyword.
func (c *call) triangle(side *ops.Ufunc, rows, cols int) *Array {
	rows, cols = max(rows, 0), max(cols, 0)
	layout.Bytes([]int{rows, cols}, 1)
	return c.apply(side, c.column(c.counting(rows), 1).Lazy(), c.apply(ops.Subtract, c.counting(cols), c.Int("k", 0)))
}

// Tril returns a copy of the matrices in x with zeros above a diagonal. Option: WithK.
func Tril(x any, opts ...Option) *Array { return keepTriangle("tril", ops.GreaterEqual, x, opts) }

// Triu returns a copy of the matrices in x with zeros below a diagonal. Option: WithK.
func Triu(x any, opts ...Option) *Array { return keepTriangle("triu", ops.LessEqual, x, opts) }

func keepTriangle(name string, side *ops.Ufunc, x any, opts []Option) *Array {
	c := begin(name, opts, "k")
	a := c.operand(x)
	if a.NDim() == 0 {
		c.Fail(fault.Type, "needs at least one axis")
	}
	matrix := a.shape()[max(a.NDim()-2, 0):]
	return c.eval(c.apply(ops.Where, c.triangle(side, matrix[0], matrix[len(matrix)-1]), a, c.zeros(a.DType())))
}

// TrilIndices returns the positions of the lower triangle of a matrix of n rows.
// Options: WithK, WithM.
func TrilIndices(n int, opts ...Option) (rows, cols *Array) {
	return triangleIndices("tril_indices", ops.GreaterEqual, n, opts)
}

// TriuIndices is TrilIndices for the upper triangle.
func TriuIndices(n int, opts ...Option) (rows, cols *Array) {
	return triangleIndices("triu_indices", ops.LessEqual, n, opts)
}

func triangleIndices(name string, side *ops.Ufunc, n int, opts []Option) (rows, cols *Array) {
	c := begin(name, opts, "k", "M", "m")
	positions := c.nonzero(c.triangle(side, n, c.Int("m", c.Int("M", n))))
	return positions[0], positions[1]
}

// TrilIndicesFrom is TrilIndices for the shape of the matrix x. Option: WithK.
func TrilIndicesFrom(x any, opts ...Option) (rows, cols *Array) {
	n, columns := matrixShape("tril_indices_from", x)
	return TrilIndices(n, append(slices.Clip(opts), columns)...)
}

// TriuIndicesFrom is TriuIndices for the shape of the matrix x. Option: WithK.
func TriuIndicesFrom(x any, opts ...Option) (rows, cols *Array) {
	n, columns := matrixShape("triu_indices_from", x)
	return TriuIndices(n, append(slices.Clip(opts), columns)...)
}

func matrixShape(name string, x any) (rows int, columns Option) {
	shape := asOperand(name, x).shape()
	if len(shape) != 2 {
		fault.Raise(fault.Shape, "%s: input array must be 2-d, but has shape %s", name, layout.Format(shape))
	}
	return shape[0], WithM(shape[1])
}

// MaskIndices returns the positions that mask, a function such as Triu, keeps of an
// n × n matrix. Option: WithK, which is passed to it.
func MaskIndices(n int, mask func(any, ...Option) *Array, opts ...Option) (rows, cols *Array) {
	c := begin("mask_indices", opts, "k")
	c.needs(mask != nil)
	positions := c.nonzero(mask(c.create(dtype.Int64, []int{n, n}, nil, 1), c.pass("k")...))
	if len(positions) != 2 {
		c.Fail(fault.Shape, "the mask function must return a matrix")
	}
	return positions[0], positions[1]
}

// WithNDim sets the number of axes.
func WithNDim(ndim int) Option { return keyword("ndim", ndim) }

// DiagIndices returns the indices of the main diagonal of an array whose axes all have
// length n. Option: WithNDim (2).
func DiagIndices(n int, opts ...Option) []*Array {
	c := begin("diag_indices", opts, "ndim")
	ndim := max(c.Int("ndim", 2), 0)
	layout.CheckAxes(ndim)
	return slices.Repeat([]*Array{c.counting(max(n, 0))}, ndim)
}

// DiagIndicesFrom is DiagIndices for the shape of x, which has two or more axes of one length.
func DiagIndicesFrom(x any) []*Array {
	c := begin("diag_indices_from", nil)
	shape := c.operand(x).shape()
	if len(shape) < 2 || slices.Min(shape) != slices.Max(shape) {
		c.Fail(fault.Shape, "needs two or more axes of equal length, not shape %s", layout.Format(shape))
	}
	return DiagIndices(shape[0], c.with(WithNDim(len(shape)))...)
}

// WithN is NumPy's keyword n or N: a number of columns, differences or samples.
func WithN(n int) Option { return keyword("n", n) }

// WithIncreasing makes the powers in Vander rise from left to right.
func WithIncreasing() Option { return keyword("increasing", true) }

// Vander returns the matrix whose columns are the powers of the vector x, down to 0.
// Options: WithN, the number of columns (the length of x), and WithIncreasing.
func Vander(x any, opts ...Option) *Array {
	c := begin("vander", opts, "n", "N", "increasing")
	a := c.array(x)
	if a.NDim() != 1 {
		c.Fail(fault.Shape, "x must be one-dimensional, but has shape %s", layout.Format(a.shape()))
	}
	matrix := c.create(c.resultType(a, int64(0)), []int{a.Size(), c.Int("N", c.Int("n", a.Size()))}, nil, 1)
	rising := matrix
	if !c.Bool("increasing", false) {
		rising = Flip(matrix, Axis(1))
	}
	powers := c.index(rising, Whole, From(1))
	c.assign(powers, c.column(a, 1))
	CumProd(powers, c.with(Axis(1), Out(powers))...)
	return matrix
}
