package random

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/core"
	"github.com/numjit/numjit/internal/fault"
	"github.com/numjit/numjit/internal/layout"
	"github.com/numjit/numjit/np"
)

func header(a *np.Array) *core.Array { return (*core.Array)(a) }

func elements[T any](a *np.Array) []T { return core.Elements[T](header(a)) }

// A call is one call of a public function.
type call struct{ core.Call }

// begin starts a call that takes the keyword size, and keys.
func begin(name string, opts []np.Option, keys ...string) *call {
	var all [6]string
	return &call{core.Begin(name, opts, append(append(all[:0], "size"), keys...)...)}
}

// beginUnsized starts a call that takes only keys.
func beginUnsized(name string, opts []np.Option, keys ...string) *call {
	return &call{core.Begin(name, opts, keys...)}
}

// with returns opts, and the option that hands on the environment.
func (c *call) with(opts ...np.Option) []np.Option {
	return append(core.Pass[np.Option](&c.Call), opts...)
}

// refuse fails with an invalid value if bad.
func (c *call) refuse(bad bool, message string) {
	if bad {
		c.Fail(fault.Value, "%s", message)
	}
}

// array returns x as an array in memory.
func (c *call) array(x any) *np.Array {
	if x == nil {
		c.Fail(fault.Type, "an argument is None where a number or an array must be")
	}
	a := np.AsArray(x, c.with()...)
	if a.IsLazy() {
		a = a.Eval(c.with()...)
	}
	c.Adopt(header(a))
	return a
}

// isDense reports whether Go may use a's memory as a slice in C order.
func isDense(a *np.Array) bool {
	h := header(a)
	return h.Is(core.CContiguous) && h.Aligned() && !h.Is(core.Mapped)
}

// dense returns a with the dtype dt, in memory that Go may read as a slice. It may be a's own.
func (c *call) dense(a *np.Array, dt dtype.DType) *np.Array {
	if a.DType() == dt && isDense(a) {
		return a
	}
	return a.AsType(dt, c.with(np.WithOrder("C"))...)
}

// alloc returns a new array, of which the caller must write every byte.
func (c *call) alloc(dt dtype.DType, shape ...int) *np.Array {
	return (*np.Array)(core.Uninitialised(c.Env, dt, shape, nil))
}

// rows returns a new array of zeros, with a last axis of length n after shape.
func (c *call) rows(dt dtype.DType, shape []int, n int) *np.Array {
	return (*np.Array)(core.Zeros(c.Env, dt, append(slices.Clip(shape), n), nil))
}

// shape returns the shape of the samples, for parameters of the given shapes.
func (c *call) shape(params ...[]int) []int {
	size := c.Ints("size")
	if out := c.out(); out != nil {
		if size != nil && !slices.Equal(size, header(out).Shape()) {
			c.Fail(fault.Shape, "size must match out.shape when used together")
		}
		size = append([]int{}, header(out).Shape()...)
	}
	layout.Bytes(size, 1)
	shape := size
	for _, param := range params {
		if len(param) == 0 {
			continue
		}
		wider, ok := layout.Broadcast(slices.Clone(shape), param)
		if !ok {
			c.Fail(fault.Shape, "shape mismatch: %s and %s cannot be broadcast to a single shape", layout.Format(shape), layout.Format(param))
		}
		shape = wider
	}
	if size != nil && !slices.Equal(size, shape) {
		c.Fail(fault.Shape, "Output size %s is not compatible with broadcast dimensions of inputs %s.", layout.Format(size), layout.Format(shape))
	}
	return shape
}

// out returns the array of the keyword out, or nil.
func (c *call) out() *np.Array {
	given := c.Any("out")
	if given == nil {
		return nil
	}
	out, _ := given.(*np.Array)
	if out == nil {
		c.Fail(fault.Type, "out must be one array")
	}
	header(out).CheckWritable()
	c.Adopt(header(out))
	return out
}

// produce returns the array of out, or else a new one, after fill has written all its memory in order.
func produce[T any](c *call, shape []int, fill func(dst []T)) *np.Array {
	dt, out := dtype.Of[T](), c.out()
	if out == nil {
		out = c.alloc(dt, shape...)
		fill(elements[T](out))
		return out
	}
	h := header(out)
	if !h.Is(core.CContiguous) && !h.Is(core.FContiguous) || !h.Aligned() || !h.DType().IsNative() {
		c.Fail(fault.Value, "Supplied output array must be contiguous, writable, aligned, and in machine byte-order.")
	}
	if h.DType() != dt {
		c.Fail(fault.Type, "Supplied output array has the wrong type. Expected %s, got %s", dt, h.DType())
	}
	core.Guard(func() { fill(elements[T](out)) }, h)
	return out
}
