package np

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/engine/ops"
)

// Dot sums the products along the last axis of x and the last but one of y, or its only one.
// For vectors and matrices that is MatMul, and with a scalar it is Multiply. Option: Out,
// which must be in C order and of the result's dtype.
func Dot(x, y any, opts ...Option) *Array {
	c := begin("dot", opts, "out")
	a, b, out := c.operand(x), c.operand(y), c.out()
	dt := c.productType(a, b)
	if out != nil && (out.DType() != dt || !out.core().Is(core.CContiguous)) {
		c.Fail(fault.Value, "out must be a C-order array of dtype %s", dt)
	}
	var result *Array
	switch {
	case a.NDim() == 0 || b.NDim() == 0:
		result = c.scaled(a, b)
	case b.NDim() <= 2:
		result = c.multiplyStacks(factors{a, b, a.NDim() == 1, b.NDim() == 1}, dt, out)
	default:
		result = c.tensorDot(c.eval(a), c.eval(b), []int{-1}, []int{-2})
	}
	if result == out {
		return out
	}
	return c.deliver(result, dtype.Safe)
}

// scaled is the dot product with a scalar. Where NumPy uses BLAS for it, the products
// are added to zeros, which turns -0 into 0.
func (c *call) scaled(a, b *Array) *Array {
	products := c.apply(ops.Multiply, a.Lazy(), b)
	if dt := products.DType(); dt.IsInexact() && minifloat.Of(dt) == nil && products.NDim() <= 2 && products.Size() > 1 {
		products = c.apply(ops.Add, products, false)
	}
	return c.eval(products)
}

// Dot is the function of that name, with a on the left.
func (a *Array) Dot(b any, opts ...Option) *Array { return Dot(a, b, opts...) }

// VDot returns the dot product of all the elements of x, conjugated, with those of y.
// It fails unless their sizes are equal.
func VDot(x, y any, opts ...Option) *Array {
	c := begin("vdot", opts)
	a, b := c.flat(c.array(x)), c.flat(c.array(y))
	f, dt := factors{a, b, true, true}, c.productType(a, b)
	if dt.Kind() != dtype.KindComplex {
		f.a = c.conjugated(a)
		return c.unchecked().multiplyStacks(f, dt, nil)
	}
	c.productShape(f)
	left, right := c.dense(a, dt).core(), c.dense(b, dt).core()
	sum := core.NewScalar(c.Env, dt)
	if dt == dtype.Complex64 {
		*(*complex64)(sum.Data()) = gemm.ConjugateDot[float32](c.Env, core.Elements[complex64](left), core.Elements[complex64](right))
	} else {
		*(*complex128)(sum.Data()) = gemm.ConjugateDot[float64](c.Env, core.Elements[complex128](left), core.Elements[complex128](right))
	}
	return public(sum)
}

// Inner sums the products along the last axes of x and y. With a scalar it is Multiply.
func Inner(x, y any, opts ...Option) *Array {
	c := begin("inner", opts)
	a, b := c.array(x), c.array(y)
	if a.NDim() == 0 || b.NDim() == 0 {
		return c.scaled(a, b)
	}
	return c.tensorDot(a, b, []int{-1}, []int{-1})
}

// Outer returns the matrix of the products of each element of x with each of y. Option: Out.
func Outer(x, y any, opts ...Option) *Array {
	c := begin("outer", opts, "out")
	a, b := c.flat(c.array(x)), c.flat(c.array(y))
	return Multiply(ExpandDims(a, 1), b, c.pass("out")...)
}

// WithSummedAxes names the axes that TensorDot sums over: each of x's pairs with one of y's.
// It is NumPy's axes=(x, y).
func WithSummedAxes(x, y []int) Option { return keyword("axes", [][]int{x, y}) }

// TensorDot sums the products along the last two axes of x and the first two of y. The result
// has the other axes of x, then those of y. Options: WithAxes(n) for another number of axes,
// WithAxes(i, j) for one axis of each, or WithSummedAxes.
func TensorDot(x, y any, opts ...Option) *Array {
	c := begin("tensordot", opts, "axes")
	a, b, axes := c.array(x), c.array(y), c.Any("axes")
	if one, _ := axes.([]int); len(one) == 1 {
		axes = one[0]
	} else if axes == nil {
		axes = 2
	}
	if n, counted := core.AsInt(axes); counted {
		if n = max(n, 0); n > min(a.NDim(), b.NDim()) {
			kind := fault.Index
			if n <= a.NDim() && !slices.Equal(a.shape()[a.NDim()-n:][:b.NDim()], b.shape()) {
				kind = fault.Shape // NumPy meets the mismatch before the missing axis
			}
			c.Fail(kind, "cannot sum over %d axes of shapes %s and %s", n, layout.Format(a.shape()), layout.Format(b.shape()))
		}
		return c.tensorDot(a, b, lastAxes(n), layout.Identity(n))
	}
	lists := c.axisLists(axes)
	if len(lists) != 2 {
		c.Fail(fault.Value, "axes must be a number, or the axes of each of the two operands")
	}
	return c.tensorDot(a, b, lists[0], lists[1])
}

func (c *call) tensorDot(a, b *Array, aAxes, bAxes []int) *Array {
	aAxes, bAxes = axisList(aAxes, a.NDim()), axisList(bAxes, b.NDim())
	if !slices.EqualFunc(aAxes, bAxes, func(i, j int) bool { return a.shape()[i] == b.shape()[j] }) {
		c.Fail(fault.Shape, "shapes %s and %s not aligned along axes %s and %s",
			layout.Format(a.shape()), layout.Format(b.shape()), layout.Format(aAxes), layout.Format(bAxes))
	}
	rows := (^layout.Axes(aAxes, a.NDim())).Pick(nil, layout.Identity(a.NDim()))
	cols := (^layout.Axes(bAxes, b.NDim())).Pick(nil, layout.Identity(b.NDim()))
	return c.contract(a.permuted(append(rows, aAxes...)), b.permuted(append(bAxes, cols...)), 0, len(aAxes))
}

// contract sums the products along the last axes of a and as many of b, which follow
// the stacked axes that both begin with.
func (c *call) contract(a, b *Array, stacked, summed int) *Array {
	if stacked == 0 && summed == 1 && max(a.NDim(), b.NDim()) <= 2 && b.shape()[0] != 1 {
		return c.multiplyStacks(factors{a, b, a.NDim() == 1, b.NDim() == 1}, c.productType(a, b), nil)
	}
	stack, rows, cols := a.shape()[:stacked:stacked], a.shape()[stacked:a.NDim()-summed], b.shape()[stacked+summed:]
	depth, shape := layout.Size(a.shape()[a.NDim()-summed:]), slices.Concat(stack, rows, cols)
	layout.CheckAxes(len(shape))
	f := factors{a: c.reshape(a, append(stack, layout.Size(rows), depth)), b: c.reshape(b, append(stack, depth, layout.Size(cols)))}
	dt := c.productType(a, b)
	if depth == 1 {
		// Adding to zero, as a sum does, turns -0 into 0.
		products := c.apply(ops.Multiply, f.a.Lazy(), f.b)
		return c.reshape(c.eval(c.apply(ops.Add, products, false)), shape)
	}
	return c.reshape(c.multiplyStacks(f, dt, nil), shape)
}

// Kron returns the Kronecker product: an array of blocks, each y times one element of x.
func Kron(x, y any, opts ...Option) *Array {
	c := begin("kron", opts)
	a, b := c.array(x), c.array(y)
	ndim := max(a.NDim(), b.NDim())
	layout.CheckAxes(2 * ndim)
	length := func(a *Array, axis int) int {
		if axis += a.NDim() - ndim; axis >= 0 {
			return a.shape()[axis]
		}
		return 1
	}
	var blocks, within, shape []int
	for axis := range ndim {
		m, n := length(a, axis), length(b, axis)
		blocks, within, shape = append(blocks, m, 1), append(within, 1, n), append(shape, layout.Size([]int{m, n}))
	}
	return c.reshape(Multiply(c.reshape(a, blocks), c.reshape(b, within), c.with(WithOrder("C"))...), shape)
}

// WithAxisA sets the axis along which the vectors of Cross's first operand lie.
func WithAxisA(axis int) Option { return keyword("axisa", axis) }

// WithAxisB sets the axis along which the vectors of Cross's second operand lie.
func WithAxisB(axis int) Option { return keyword("axisb", axis) }

// WithAxisC sets the axis along which the vectors of Cross's result lie.
func WithAxisC(axis int) Option { return keyword("axisc", axis) }

// Cross returns the cross products of the vectors along the last axes of x and y. It fails
// unless they have three elements. Options: WithAxisA, WithAxisB and WithAxisC, or Axis for all three.
func Cross(x, y any, opts ...Option) *Array {
	c := begin("cross", opts, "axisa", "axisb", "axisc", "axis")
	a, b := c.array(x), c.array(y)
	if a.NDim() == 0 || b.NDim() == 0 {
		c.Fail(fault.Shape, "at least one array has zero dimension")
	}
	axis := func(key string) int { return c.Int("axis", c.Int(key, -1)) }
	a, b = MoveAxis(a, axis("axisa"), -1), MoveAxis(b, axis("axisb"), -1)
	if m, n := a.shape()[a.NDim()-1], b.shape()[b.NDim()-1]; m != 3 || n != 3 {
		c.Fail(fault.Shape, "both operands must be 3-dimensional vectors, but they are %d and %d dimensional", m, n)
	}
	result := c.alloc(c.productType(a, b), BroadcastShapes(a.shape(), b.shape())...)
	part := func(v *Array, i int) *Array { return v.sliced(v.NDim()-1, i%3, 1, 1) }
	term := func(i, j int) *Array { return c.apply(ops.Multiply, part(a, i).Lazy(), part(b, j)) }
	for i := range 3 {
		c.assign(part(result, i), c.apply(ops.Subtract, term(i+1, i+2), term(i+2, i+1)))
	}
	return MoveAxis(result, -1, axis("axisc"))
}

// Trace returns the sums along the diagonals of x. Options: WithOffset, WithAxis1 (0), WithAxis2 (1), WithDType, Out.
func Trace(x any, opts ...Option) *Array {
	c := begin("trace", opts, "offset", "axis1", "axis2", "dtype", "out")
	diagonals := Diagonal(c.array(x), c.pass("offset", "axis1", "axis2")...)
	return Sum(diagonals, append(c.pass("dtype", "out"), Axis(-1))...)
}

// Trace is the function of that name.
func (a *Array) Trace(opts ...Option) *Array { return Trace(a, opts...) }
