package np

import (
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// WithEndpoint says whether the last of evenly spaced samples is stop itself, which is the default.
func WithEndpoint(included bool) Option { return keyword("endpoint", included) }

// WithBase sets the base of Logspace.
func WithBase(base any) Option { return keyword("base", base) }

// Linspace returns num evenly spaced numbers from start to stop. If those are arrays, the
// samples lie along a new axis, Axis (0). Other options: WithEndpoint, WithDType.
func Linspace(start, stop any, num int, opts ...Option) *Array {
	samples, _ := LinspaceStep(start, stop, num, opts...)
	return samples
}

// LinspaceStep is Linspace that also returns the spacing, which is NaN if there is none.
func LinspaceStep(start, stop any, num int, opts ...Option) (samples, step *Array) {
	c := begin("linspace", opts, "endpoint", "dtype", "axis")
	samples, step = c.linspace(start, stop, num)
	if c.DType().IsInteger() {
		samples = c.apply(ops.Floor, samples)
	}
	return c.placeSamples(samples), step
}

// resultType returns the dtype to which operands promote, weak scalars included.
func (c *call) resultType(operands ...any) dtype.DType {
	typed := make([]element.Operand, len(operands))
	for i, x := range operands {
		if typed[i].DType, typed[i].Weak = weakType(x); !typed[i].Weak {
			typed[i].DType = c.operand(x).DType()
		}
	}
	return element.ResultType(false, typed...)
}

// linspace returns the samples along axis 0, in the inexact type of the bounds.
func (c *call) linspace(start, stop any, num int) (samples, step *Array) {
	if num < 0 {
		c.Fail(fault.Value, "number of samples, %d, must be non-negative", num)
	}
	dt := c.resultType(start, stop, 1.0)
	first, last := c.eval(c.operandOf(start, dt)), c.eval(c.operandOf(stop, dt))
	delta := c.apply(ops.Subtract, last, first)
	gaps := num
	if c.Bool("endpoint", true) {
		gaps--
	}
	samples = c.operandOf(c.column(c.counting(num), delta.NDim()).Lazy(), dt)
	switch step = c.apply(ops.Divide, delta, max(gaps, 1)); {
	case gaps <= 0:
		samples, step = c.apply(ops.Multiply, samples, delta), c.operand(math.NaN())
	case c.any(c.apply(ops.Equal, step, 0)): // it underflowed
		samples = c.apply(ops.Multiply, c.apply(ops.Divide, samples, gaps), delta)
	default:
		samples = c.apply(ops.Multiply, samples, step)
	}
	samples = c.eval(c.apply(ops.Add, samples, first))
	if gaps < num && num > 1 {
		c.set(samples, last, -1)
	}
	return samples, step
}

// column returns a view of a with trailing axes of length 1.
func (c *call) column(a *Array, trailing int) *Array {
	return c.reshape(a, append(a.shape(), slices.Repeat([]int{1}, trailing)...))
}

// any reports whether some element of a is non-zero.
func (c *call) any(a *Array) bool {
	return *(*bool)(Any(a, c.pass()...).Eval(c.pass()...).core().Data())
}

// placeSamples moves axis 0 and casts, as the keywords say.
func (c *call) placeSamples(samples *Array) *Array {
	if axis := c.Axis(0, samples.NDim()); axis != 0 {
		samples = MoveAxis(samples, 0, axis)
	}
	return c.eval(c.operandOf(samples, c.DType()))
}

// Logspace returns WithBase (10) raised to Linspace(start, stop, num), with the same options.
func Logspace(start, stop any, num int, opts ...Option) *Array {
	c := begin("logspace", opts, "endpoint", "dtype", "axis", "base")
	base := orElse(c.Any("base"), 10.0)
	exponents, _ := c.linspace(start, stop, num)
	if _, weak := weakType(base); !weak {
		extra := c.operand(base).NDim() + 1 - exponents.NDim()
		exponents = c.reshape(exponents, slices.Insert(exponents.Shape(), 1, slices.Repeat([]int{1}, max(extra, 0))...))
	}
	return c.placeSamples(c.apply(ops.Power, base, exponents))
}

// Geomspace returns num numbers from start to stop with a constant ratio, with Linspace's
// options. It fails if a bound is zero.
func Geomspace(start, stop any, num int, opts ...Option) *Array {
	c := begin("geomspace", opts, "endpoint", "dtype", "axis")
	dt := fault.Must(dtype.Promote(c.resultType(c.operand(start), c.operand(stop), 1.0), orDType(c.DType(), dtype.Float64)))
	first, last := c.eval(c.operandOf(start, dt)), c.eval(c.operandOf(stop, dt))
	if c.any(c.apply(ops.Equal, first, 0)) || c.any(c.apply(ops.Equal, last, 0)) {
		c.Fail(fault.Value, "a geometric sequence cannot include zero")
	}
	// Turned to start on the positive axis, negative and complex bounds have logarithms.
	sign := c.apply(ops.Sign, first)
	first, last = c.apply(ops.Divide, first, sign), c.apply(ops.Divide, last, sign)
	exponents, _ := c.linspace(c.apply(ops.Log10, first), c.apply(ops.Log10, last), num)
	samples := c.apply(ops.Power, 10.0, exponents)
	if num > 0 {
		c.set(samples, first, 0)
	}
	if num > 1 && c.Bool("endpoint", true) {
		c.set(samples, last, -1)
	}
	return c.placeSamples(c.apply(ops.Multiply, samples, sign))
}

// orDType returns dt, or fallback if dt is zero.
func orDType(dt, fallback dtype.DType) dtype.DType {
	if dt.IsZero() {
		return fallback
	}
	return dt
}
