package np

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
)

// Zeros returns a new array of zeros. It fails for a negative length, for more than
// 64 axes, and past the memory limit.
func Zeros(dt dtype.DType, shape ...int) *Array {
	c := begin("zeros", nil)
	return c.create(dt, shape, nil, nil)
}

// Ones returns a new array of ones, and fails as Zeros does.
func Ones(dt dtype.DType, shape ...int) *Array {
	c := begin("ones", nil)
	return c.create(dt, shape, nil, 1)
}

// Empty is Zeros, but that objects are nil: a new array never shows the process's old memory.
func Empty(dt dtype.DType, shape ...int) *Array { return public(Zeros(dt, shape...).core().Emptied()) }

// Full returns a new array filled with value, which is broadcast and gives the dtype.
// A nil value gives zero bytes, of float64 by default. Options: WithDType, WithOrder.
func Full(shape []int, value any, opts ...Option) *Array {
	c := begin("full", opts, "dtype", "order")
	dt := c.DType()
	if value != nil && (dt.IsZero() || dt.IsTime()) {
		filler := c.operandOf(value, dt)
		dt, value = filler.DType(), filler
	}
	return c.create(dt, shape, c.Order('C', len(shape), nil), value)
}

// ZerosLike returns a new array of zeros with the shape, dtype and layout of x.
// Options: WithDType, WithOrder, WithShape.
func ZerosLike(x any, opts ...Option) *Array { return createLike("zeros_like", x, nil, opts) }

// OnesLike is ZerosLike for ones.
func OnesLike(x any, opts ...Option) *Array { return createLike("ones_like", x, 1, opts) }

// EmptyLike is ZerosLike, but that objects are nil: a new array never shows the process's old memory.
func EmptyLike(x any, opts ...Option) *Array {
	return public(createLike("empty_like", x, nil, opts).core().Emptied())
}

// FullLike is ZerosLike for any value, which is broadcast and cast.
func FullLike(x, value any, opts ...Option) *Array { return createLike("full_like", x, value, opts) }

func createLike(name string, x, value any, opts []Option) *Array {
	c := begin(name, opts, "dtype", "order", "shape", "subok")
	like, dt, shape := c.operand(x), c.DType(), c.Ints("shape")
	if dt.IsZero() {
		dt = like.DType()
	}
	if shape == nil {
		shape = like.shape()
	}
	return c.create(dt, shape, c.Order('K', len(shape), like.core()), value)
}

// create returns a new array filled with value, or with zero bytes if that is nil.
func (c *call) create(dt dtype.DType, shape []int, order layout.Order, value any) *Array {
	if dt = orDType(dt, dtype.Float64); dt.IsText() && dt.IsUnsized() {
		dt = dt.WithLength(1)
	}
	if value == nil {
		return public(element.Expand(core.Zeros(c.Env, dt, shape, order)))
	}
	var filler *Array
	switch value.(type) {
	case float64, complex128:
		filler = c.operand(value) // cast as an array is, so that NaN may become an integer
	default:
		filler = c.operandOf(value, dt.Base())
	}
	a := public(element.Expand(c.allocIn(dt, shape, order).core()))
	c.assign(a, filler)
	return a
}
