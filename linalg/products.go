package linalg

import (
	"math"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
)

// MatrixPower multiplies a by itself n times, in its own dtype. The power 0 is the identity,
// and a negative one is that of the inverse.
func MatrixPower(a any, n int, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	c := begin("matrix_power", opts)
	square, left := c.squares(a), uint(n)
	switch {
	case n == 0:
		stack, size, _ := dims(square)
		return c.identities(square.DType(), stack, size), nil
	case n == 1:
		return square.Copy(c.Pass()...), nil
	case n < 0:
		square, left = c.inverse(square, false), -left
	}
	for ; left&1 == 0; left >>= 1 {
		square = square.MatMul(square, c.Pass()...)
	}
	power := square
	for left >>= 1; left > 0; left >>= 1 {
		square = square.MatMul(square, c.Pass()...)
		if left&1 == 1 {
			power = power.MatMul(square, c.Pass()...)
		}
	}
	return power, nil
}

// MultiDot multiplies two or more matrices in the order that takes the least arithmetic.
// The first and the last may be vectors. Option: np.Out.
func MultiDot(operands []any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	c := begin("multi_dot", opts, "out")
	if len(operands) < 2 {
		c.Fail(fault.Value, "expecting at least two arrays")
	}
	if len(operands) == 2 {
		return np.Dot(operands[0], operands[1], c.Pass("out")...), nil
	}
	// Matrix i is sides[i] by sides[i+1].
	arrays, sides := make([]*np.Array, len(operands)), make([]float64, len(operands)+1)
	sides[0], sides[len(operands)] = 1, 1
	for i, x := range operands {
		arrays[i] = c.Array(x)
		if shape := arrays[i].Shape(); len(shape) == 2 {
			sides[i], sides[i+1] = float64(shape[0]), float64(shape[1])
		} else if len(shape) != 1 || 0 < i && i < len(operands)-1 {
			c.Fail(fault.MatrixShape, "%d-dimensional array given. Array must be two-dimensional", len(shape))
		}
	}
	cuts := c.cheapestCuts(sides)
	var multiply func(first, last int, opts []np.Option) *np.Array
	multiply = func(first, last int, opts []np.Option) *np.Array {
		if first == last {
			return arrays[first]
		}
		cut := cuts[first*len(arrays)+last]
		return np.Dot(multiply(first, cut, c.Pass()), multiply(cut+1, last, c.Pass()), opts...)
	}
	return multiply(0, len(arrays)-1, c.Pass("out")), nil
}

// cheapestCuts returns, for each run of n matrices at [first*n+last], the last matrix of its left factor.
func (c *call) cheapestCuts(sides []float64) []int {
	n := len(sides) - 1
	cuts, costs := core.Scratch[int](c.Env, n*n), core.Scratch[float64](c.Env, n*n)
	for last := range n {
		c.Env.Poll()
		for first := last - 1; first >= 0; first-- {
			run := first*n + last
			costs[run] = math.Inf(1)
			for cut := first; cut < last; cut++ {
				cost := costs[first*n+cut] + costs[(cut+1)*n+last] + sides[first]*sides[cut+1]*sides[last+1]
				if cost < costs[run] {
					costs[run], cuts[run] = cost, cut
				}
			}
		}
	}
	return cuts
}

// MatMul is np.MatMul, with its failure as an error.
func MatMul(x, y any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	return np.MatMul(x, y, opts...), nil
}

// VecDot is np.VecDot, with its failure as an error.
func VecDot(x, y any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	return np.VecDot(x, y, opts...), nil
}

// TensorDot is np.TensorDot, with its failure as an error.
func TensorDot(x, y any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	return np.TensorDot(x, y, opts...), nil
}

// Cross is np.Cross, with its failure as an error.
func Cross(x, y any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	return np.Cross(x, y, opts...), nil
}

// Outer is np.Outer for two vectors. It fails on any other shape.
func Outer(x, y any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	c := begin("outer", opts)
	a, b := c.Array(x), c.Array(y)
	if a.NDim() != 1 || b.NDim() != 1 {
		c.Fail(fault.Shape, "the operands must be one-dimensional, but have shapes %s and %s", layout.Format(a.Shape()), layout.Format(b.Shape()))
	}
	return np.Outer(a, b, c.Pass()...), nil
}

// MatrixTranspose returns a view of x with each matrix transposed.
func MatrixTranspose(x any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	return begin("matrix_transpose", opts).Array(x).MT(), nil
}

// Diagonal returns a read-only view of the diagonal of each matrix of x. Option: np.WithOffset.
func Diagonal(x any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	c := begin("diagonal", opts, "offset")
	return np.Diagonal(c.Array(x), append(c.Pass("offset"), np.WithAxis1(-2), np.WithAxis2(-1))...), nil
}

// Trace returns the sum of the diagonal of each matrix of x. Options: np.WithOffset, np.WithDType.
func Trace(x any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	c := begin("trace", opts, "offset", "dtype")
	return np.Trace(x, append(c.Pass("offset", "dtype"), np.WithAxis1(-2), np.WithAxis2(-1))...), nil
}
