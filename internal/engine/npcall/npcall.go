// Package npcall is what the public packages beside np need to serve a call: its options,
// its operands, and memory within its limits.
package npcall

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/np"
)

// Keyword returns the option for NumPy's keyword key. A nil value is one not given.
func Keyword(key string, value any) np.Option { return np.Option(core.Keyword(key, value)) }

// Header returns a as the packages below np see it.
func Header(a *np.Array) *core.Array { return (*core.Array)(a) }

// A Call is one call of a public function. Its methods run in its environment.
type Call struct{ core.Call }

// Begin starts a call of the function that NumPy knows as name, with the keywords keys.
func Begin(name string, opts []np.Option, keys ...string) Call {
	return Call{core.Begin(name, opts, keys...)}
}

// Pass returns the options that hand on the environment and the given keywords.
func (c *Call) Pass(keys ...string) []np.Option { return core.Pass[np.Option](&c.Call, keys...) }

// With returns opts, and the option that hands on the environment.
func (c *Call) With(opts ...np.Option) []np.Option { return append(c.Pass(), opts...) }

// Array returns x as an array in memory. A call without an environment takes on x's.
func (c *Call) Array(x any) *np.Array { return Operand(&c.Call, x) }

// Operand is Call.Array for a bare call.
func Operand(c *core.Call, x any) *np.Array {
	a, _ := x.(*np.Array)
	if a == nil || a.IsLazy() {
		a = np.AsArray(x, core.Pass[np.Option](c)...)
	}
	c.Adopt(Header(a))
	return a
}

// Out returns the array of the keyword out, checked to be writable, or nil.
func (c *Call) Out() *np.Array {
	out, ok := c.Any("out").(*np.Array)
	if !ok && c.Has("out") {
		c.Fail(fault.Type, "out must be an array")
	}
	if out != nil {
		Header(out).CheckWritable()
		c.Adopt(Header(out))
	}
	return out
}

// Zeros returns a new array of zeros in C order.
func (c *Call) Zeros(dt dtype.DType, shape ...int) *np.Array {
	return (*np.Array)(core.Zeros(c.Env, dt, shape, nil))
}

// Alloc returns a new array in C order, of which the caller must write every byte.
func (c *Call) Alloc(dt dtype.DType, shape ...int) *np.Array {
	return (*np.Array)(core.Uninitialised(c.Env, dt, shape, nil))
}

// Report reports the NaNs and infinities of a result that its operand does not explain, if the call looks for those.
func (c *Call) Report(result, operand *np.Array) *np.Array {
	kernel.ReportUnexplained(c.Env, c.Name, Header(result), Header(operand))
	return result
}
