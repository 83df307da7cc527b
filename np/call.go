package np

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/kernel"
)

// A call is one call of a public function. Its methods are the building blocks of
// composite functions: they run in its environment, and ignore its keywords.
type call struct{ core.Call }

// begin starts a call of the function that NumPy knows as name, with the keywords keys.
func begin(name string, opts []Option, keys ...string) call {
	return call{core.Begin(name, opts, keys...)}
}

// pass returns the options that hand on the environment and the given keywords.
func (c *call) pass(keys ...string) []Option { return core.Pass[Option](&c.Call, keys...) }

// with returns opts, and the option that hands on the environment.
func (c *call) with(opts ...Option) []Option { return append(c.pass(), opts...) }

// operand returns x as an array, which is x itself if it is one, lazy or not.
func (c *call) operand(x any) *Array {
	a, ok := x.(*Array)
	if !ok {
		return convert(c, x, dtype.DType{})
	}
	if a == nil {
		c.Fail(fault.Type, "the array is nil")
	}
	c.Adopt(a.core())
	return a
}

// valueOr returns a keyword for which None is a value, or fallback if it was not given.
func (c *call) valueOr(key string, fallback any) any {
	if c.IsNone(key) {
		return nil
	}
	return orElse(c.Any(key), fallback)
}

// needs fails if the function that the caller gave is nil.
func (c *call) needs(function bool) {
	if !function {
		c.Fail(fault.Type, "the function is nil")
	}
}

// array returns x as an array in memory.
func (c *call) array(x any) *Array { return c.eval(c.operand(x)) }

// eval returns a, evaluated if it is lazy.
func (c *call) eval(a *Array) *Array { return public(kernel.Value(c.Env, a.core())) }

// lazy returns x as the operand of an expression.
func (c *call) lazy(x any) *Array { return c.operand(x).Lazy() }

// operandOf returns x as an array of dtype dt, or of its own if dt is zero. It copies
// only if it must, and stays lazy.
func (c *call) operandOf(x any, dt dtype.DType) *Array {
	if _, ok := x.(*Array); !ok {
		return convert(c, x, dt)
	}
	a := c.operand(x)
	if dt.IsZero() || dt == a.DType() {
		return a
	}
	return c.cast(a, dt, a.core().Order())
}

// dense returns x in memory that Go may read as a slice, with core.Elements: in C order,
// aligned, not mapped from a file, and of dtype dt, or if that is zero of its own in
// native byte order. It may be x's own memory.
func (c *call) dense(x any, dt dtype.DType) *Array {
	if _, ok := x.(*Array); !ok {
		x = convert(c, x, dt)
	}
	a := c.operand(x)
	if dt.IsZero() {
		dt = a.DType().Native()
	}
	if a.DType() != dt || !a.core().IsSlice() {
		return c.eval(c.cast(a, dt, nil))
	}
	return a
}

// zeros returns a new array of zeros in C order.
func (c *call) zeros(dt dtype.DType, shape ...int) *Array {
	return public(core.Zeros(c.Env, dt, shape, nil))
}

// alloc returns a new array in C order, of which the caller must write every byte.
func (c *call) alloc(dt dtype.DType, shape ...int) *Array {
	return public(core.Uninitialised(c.Env, dt, shape, nil))
}

// allocIn returns a new array in any order, of which the caller must assign every element.
func (c *call) allocIn(dt dtype.DType, shape []int, order layout.Order) *Array {
	if !kernel.Handles(dt) { // assignment leaves a record's padding alone
		return public(core.Zeros(c.Env, dt, shape, order))
	}
	return public(core.Uninitialised(c.Env, dt, shape, order))
}

// out returns the array of the out keyword, or nil.
func (c *call) out() *Array { return c.outputs(1)[0] }

// outputs returns the n arrays of the out keyword, each checked to be writable, or nil.
func (c *call) outputs(n int) (outs [2]*Array) {
	c.readOutputs(outs[:n])
	return outs
}

// readOutputs is outputs for any number.
func (c *call) readOutputs(outs []*Array) {
	v := c.Any("out")
	if v == nil {
		return
	}
	given, ok := v.(core.Tuple)
	if !ok {
		given = core.Tuple{v}
	}
	if len(given) != len(outs) {
		c.Fail(fault.Value, "out must have exactly one entry for each of the %d outputs", len(outs))
	}
	for i, v := range given {
		if outs[i], ok = v.(*Array); !ok && v != nil {
			c.Fail(fault.Type, "out must be an array")
		}
		if outs[i] != nil {
			outs[i].core().CheckWritable()
			c.Adopt(outs[i].core())
		}
	}
}

// deliver ends a call that takes the out keyword. It evaluates result, into out if that
// was given, where the cast must be allowed by casting.
func (c *call) deliver(result *Array, casting dtype.Casting) *Array {
	out := c.out()
	if out == nil {
		return c.eval(result)
	}
	c.checkOutput(out, result, casting)
	c.assign(out, result)
	return out
}

func (c *call) checkOutput(out, result *Array, casting dtype.Casting) {
	if !slices.Equal(out.shape(), result.shape()) {
		c.Fail(fault.Shape, "out has shape %s, but the result has shape %s", layout.Format(out.shape()), layout.Format(result.shape()))
	}
	c.checkCast(result.DType(), out.DType(), casting)
}

// conclude is deliver for a call whose result stays lazy if its operand a is.
func (c *call) conclude(result, a *Array, casting dtype.Casting) *Array {
	if a.IsLazy() && c.out() == nil {
		return result
	}
	return c.deliver(result, casting)
}

func (c *call) checkCast(from, to dtype.DType, casting dtype.Casting) {
	if from != to && !dtype.CanCast(from, to, casting) {
		c.Fail(fault.Cast, "cannot cast array data from %s to %s according to the rule '%s'", from.Repr(), to.Repr(), casting)
	}
}
