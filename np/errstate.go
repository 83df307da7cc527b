package np

import (
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/internal/engine/ops"
)

// WithErrState makes a call, or all that is computed in a new scope, look for floating-point
// errors of these kinds: "divide", "over", "under", "invalid" or "all". It then fails with
// ErrFloatingPoint, in a message that names the operation: "invalid value encountered in sqrt".
// With no kinds it looks for none, which is the default, and costs nothing. A lazy operation
// keeps the setting that it was made with.
func WithErrState(kinds ...string) Option { return keyword(core.ErrStateKey, slices.Clone(kinds)) }

// WithErrCall hands the errors that WithErrState looks for to f, and lets the call go on.
// The goroutine that made the call runs f, once for each kind that an operation raised.
func WithErrCall(f func(error)) Option { return keyword(core.ErrStateKey, f) }

// checked returns loop, in the form that reports the floating-point errors which the call looks for.
func (c *call) checked(loop *ops.Loop, operation string) *ops.Loop {
	return loop.Checked(ops.Check{Kinds: c.Env.Checked(), Operation: operation})
}

// unchecked returns c for steps whose NaNs and infinities are no errors. The operands must have been adopted.
func (c *call) unchecked() *call {
	if c.Env.Checked() == 0 {
		return c
	}
	unchecked := *c
	unchecked.Env = c.Env.Unchecked()
	return &unchecked
}

// check makes the application report floating-point errors.
func (p *application) check(c *call, operands []any) {
	p.loop = c.checked(p.loop, p.ufunc.Name)
	for i, x := range operands {
		dt := p.loop.In[i]
		if _, weak := weakType(x); weak && len(operands) > 1 {
			c.reportConversion(public(p.args[i]), x)
		}
		if p.mask == nil || !dt.IsNumeric() {
			continue
		}
		// Kernels compute the elements that a mask leaves out too, so those get operands that raise nothing.
		var harmless any = 1
		if dt.IsInexact() {
			harmless = math.NaN()
		}
		unchecked := c.unchecked()
		p.args[i] = unchecked.apply(ops.Where, p.mask, unchecked.operandOf(public(p.args[i]).Lazy(), dt), unchecked.scalar(harmless, dt)).core()
	}
}

// reportProduct reports the NaNs and infinities of a matrix product that its factors do not explain.
func (c *call) reportProduct(product, a, b *Array) {
	kernel.ReportUnexplained(c.Env, c.Name, product.core(), a.core(), b.core())
}

// reportConversion reports the numbers in the Go value x that were too large for a, which was made from it.
func (c *call) reportConversion(a *Array, x any) {
	if c.Env.ChecksConversion(a.DType()) && c.any(c.apply(ops.IsInf, a.Lazy())) {
		c.cast(convert(c, x, fault.Must(dtype.Promote(a.DType(), dtype.Float64))), a.DType(), nil)
	}
}
