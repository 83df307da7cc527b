package np

import (
	"slices"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/kernel"
)

// Reshape returns a's elements, taken in C order, in a new shape, where one length may
// be -1. The result is a view if the strides allow, and otherwise a copy. It fails if
// the sizes differ.
func (a *Array) Reshape(shape ...int) *Array {
	c := begin("reshape", nil)
	return c.reshape(c.operand(a), layout.Resolve(shape, a.Size()))
}

// Reshape is the method of that name, with options: WithOrder ("C", "F" or "A"), the
// order in which elements are counted, and WithCopy.
func Reshape(x any, shape []int, opts ...Option) *Array {
	c := begin("reshape", opts, "order", "copy")
	a := c.operand(x)
	shape = layout.Resolve(shape, a.Size())
	if c.OrderLetter('C') == 'K' {
		c.Fail(fault.Value, "order 'K' is not permitted for reshaping")
	}
	fortran := c.Order('C', a.NDim(), a.core()) != nil
	if fortran {
		a = a.T()
		slices.Reverse(shape)
	}
	if c.Bool("copy", false) {
		a = c.cast(a, a.DType(), nil)
	} else if c.Has("copy") && !a.reshapesAsView(shape) {
		c.Fail(fault.Value, "unable to avoid creating a copy while reshaping")
	}
	a = c.reshape(a, shape)
	if fortran {
		return a.T()
	}
	return a
}

// reshape is Reshape for a shape that is known to fit, and that the caller will not change.
func (c *call) reshape(a *Array, shape []int) *Array {
	if h := a.core(); h.Is(core.CContiguous) && !a.IsLazy() && h.Size() > 1 && h.NDim() != len(shape) {
		return public(h.View(h.DType(), 0, shape, nil))
	}
	if !a.reshapesAsView(shape) {
		a = c.cast(a, a.DType(), nil)
	}
	viewer := func(h *core.Array) *core.Array {
		strides, _ := h.Strided().Reshape(shape, h.DType().ItemSize())
		return h.View(h.DType(), 0, shape, strides)
	}
	if a.IsLazy() && !slices.Equal(withoutOnes(shape), withoutOnes(a.shape())) {
		return public(kernel.Reshape(a.core(), viewer))
	}
	return a.view(viewer)
}

func (a *Array) reshapesAsView(shape []int) bool {
	_, ok := a.core().Strided().Reshape(shape, a.ItemSize())
	return ok
}

func withoutOnes(shape []int) []int {
	return slices.DeleteFunc(slices.Clone(shape), func(n int) bool { return n == 1 })
}

// flat returns a's elements in C order along one axis, as a view if possible.
func (c *call) flat(a *Array) *Array {
	if a.NDim() == 1 {
		return a
	}
	return c.reshape(a, []int{a.Size()})
}

// Ravel returns a's elements along one contiguous axis, as a view if they already lie
// so. Option: WithOrder, the order in which they are counted.
func (a *Array) Ravel(opts ...Option) *Array { return Ravel(a, opts...) }

// Ravel is the method of that name, for any operand.
func Ravel(x any, opts ...Option) *Array { return ravel("ravel", x, false, opts) }

// Flatten is like Ravel, but always returns a copy.
func (a *Array) Flatten(opts ...Option) *Array { return ravel("flatten", a, true, opts) }

func ravel(name string, x any, alwaysCopy bool, opts []Option) *Array {
	c := begin(name, opts, "order")
	a := c.operand(x)
	order := c.Order('C', a.NDim(), a.core())
	if c.OrderLetter('C') == 'K' { // unlike in a copy, axes that repeat keep their place
		order = kernel.ResultOrder(a.NDim(), a.core())
	}
	if order != nil {
		a = a.permuted(order)
	}
	if !alwaysCopy && a.core().Is(core.CContiguous) {
		return c.reshape(a, []int{a.Size()})
	}
	if a.IsLazy() {
		return c.flat(c.cast(a, a.DType(), nil))
	}
	result := c.alloc(a.DType(), a.Size())
	kernel.Copy(c.Env, result.core().View(a.DType(), 0, a.shape(), nil), a.core())
	return result
}
