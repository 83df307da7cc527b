package np

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// WithPrepend gives Diff values to put before its input. A scalar is one entry of the axis.
func WithPrepend(values any) Option { return keyword("prepend", values) }

// WithAppend is WithPrepend for the other end.
func WithAppend(values any) Option { return keyword("append", values) }

// Diff returns the differences between neighbours along Axis (-1), taken WithN (1) times;
// for booleans, whether they differ. The result is lazy if x is. It fails for a scalar.
// WithN(0) returns x itself. Other options: WithPrepend, WithAppend.
func Diff(x any, opts ...Option) *Array {
	c := begin("diff", opts, "n", "axis", "prepend", "append")
	a, n := c.operand(x), c.Int("n", 1)
	switch {
	case n == 0:
		return a
	case n < 0:
		c.Fail(fault.Value, "order must be non-negative but got %d", n)
	}
	axis := c.lineAxis(a)
	result := c.extended(a, axis)
	for i := range min(n, result.shape()[axis]+1) {
		if i > 0 {
			result = c.eval(result)
		}
		result = c.diff(result, axis)
	}
	return c.conclude(result, a, dtype.SameKind)
}

// lineAxis returns the axis keyword, by default the last, of an array that must have axes.
func (c *call) lineAxis(a *Array) int {
	if a.NDim() == 0 {
		c.Fail(fault.Shape, "requires input that is at least one dimensional")
	}
	return c.Axis(-1, a.NDim())
}

// extended returns a between the values of the prepend and append keywords.
func (c *call) extended(a *Array, axis int) *Array {
	end := func(key string) []*Array {
		if !c.given(key) {
			return nil
		}
		values := c.operand(c.Any(key))
		if values.NDim() == 0 {
			shape := a.Shape()
			shape[axis] = 1
			values = BroadcastTo(values, shape)
		}
		return []*Array{values}
	}
	if parts := append(append(end("prepend"), a), end("append")...); len(parts) > 1 {
		return Concatenate(parts, c.with(Axis(axis))...)
	}
	return a
}

// neighbours returns lazy views of a without the first and without the last entry of axis.
func neighbours(a *Array, axis int) (later, earlier *Array) {
	n := max(a.shape()[axis]-1, 0)
	return a.sliced(axis, min(n, 1), n, 1).Lazy(), a.sliced(axis, 0, n, 1).Lazy()
}

func (c *call) diff(a *Array, axis int) *Array {
	later, earlier := neighbours(a, axis)
	if a.DType() == dtype.Bool {
		return c.apply(ops.NotEqual, later, earlier)
	}
	return c.apply(ops.Subtract, later, earlier)
}

// WithToBegin gives EDiff1D values to put before its result.
func WithToBegin(values any) Option { return keyword("to_begin", values) }

// WithToEnd gives EDiff1D values to put after its result.
func WithToEnd(values any) Option { return keyword("to_end", values) }

// EDiff1D returns the differences between neighbours in x flattened. Options: WithToBegin
// and WithToEnd, which must cast to x's dtype by same_kind.
func EDiff1D(x any, opts ...Option) *Array {
	c := begin("ediff1d", opts, "to_begin", "to_end")
	a := c.flat(c.array(x))
	later, earlier := neighbours(a, 0)
	steps := c.apply(ops.Subtract, later, earlier)
	if !c.Has("to_begin") && !c.Has("to_end") {
		return c.eval(steps)
	}
	end := func(key string) *Array { return c.flat(c.operand(orElse(c.Any(key), c.zeros(a.DType(), 0)))) }
	return Concatenate([]*Array{end("to_begin"), steps, end("to_end")}, c.with(WithDType(a.DType()))...)
}

// WithX gives Trapezoid the positions of its samples.
func WithX(positions any) Option { return keyword("x", positions) }

// WithDX gives Trapezoid the distance between its samples.
func WithDX(step any) Option { return keyword("dx", step) }

// Trapezoid integrates y along Axis (-1) by the trapezoidal rule. The result is lazy if y
// is. Other options: WithX, or else WithDX (1).
func Trapezoid(y any, opts ...Option) *Array {
	c := begin("trapezoid", opts, "x", "dx", "axis")
	a := c.operand(y)
	axis := c.Int("axis", -1)
	if axis < -a.NDim() || axis >= a.NDim() {
		c.Fail(fault.Index, "axis %d is out of bounds for an array of dimension %d", axis, a.NDim())
	}
	own, widths := layout.Axis(axis, a.NDim()), orElse(c.Any("dx"), 1.0)
	if c.Has("x") {
		if x := c.operand(c.Any("x")); x.NDim() == 1 {
			widths = c.along(c.diff(x, 0), own, a.NDim())
		} else {
			widths = c.diff(x, c.lineAxis(x))
		}
	}
	later, earlier := neighbours(a, own)
	areas := c.apply(ops.Divide, c.apply(ops.Multiply, widths, c.apply(ops.Add, later, earlier)), 2.0)
	return c.conclude(Sum(areas, c.with(Axis(axis))...), a, dtype.SameKind)
}

// WithPeriod sets the period of Unwrap's values, or of Interp's positions.
func WithPeriod(period any) Option { return keyword("period", period) }

// WithDiscont sets the least jump that Unwrap mends.
func WithDiscont(jump any) Option { return keyword("discont", jump) }

// Unwrap adds multiples of WithPeriod (2π) to x, so that neighbours along Axis (-1) are at
// most half a period apart. Other option: WithDiscont.
func Unwrap(x any, opts ...Option) *Array {
	c := begin("unwrap", opts, "discont", "axis", "period")
	a := c.array(x)
	axis, period := c.lineAxis(a), orElse(c.Any("period"), 2*math.Pi)
	steps := c.diff(a, axis)
	dt, half := c.resultType(steps, period), c.weakly(ops.Divide, period, 2)
	high, ambiguous := half, true
	if dt.IsInteger() {
		high, ambiguous = c.weakly(ops.FloorDivide, period, 2), !c.any(c.apply(ops.Remainder, period, 2))
	}
	low := c.weakly(ops.Subtract, 0, high)
	wrapped := c.apply(ops.Add, c.apply(ops.Remainder, c.apply(ops.Subtract, steps, low), period), low)
	if ambiguous { // a jump of half a period keeps its direction
		upward := c.apply(ops.LogicalAnd, c.apply(ops.Equal, wrapped, low), c.apply(ops.Greater, steps, 0))
		wrapped = c.apply(ops.Where, upward, high, wrapped)
	}
	small := c.apply(ops.Less, c.apply(ops.Absolute, steps), orElse(c.Any("discont"), half))
	corrections := c.accumulate(ops.Add, c.apply(ops.Where, small, 0, c.apply(ops.Subtract, wrapped, steps)), axis)
	result := c.allocIn(dt, a.shape(), a.core().Order())
	first, rest := onAxis(axis, To(1)), onAxis(axis, From(1))
	c.set(result, c.index(a, first...), first...)
	c.assign(c.index(result, rest...), c.apply(ops.Add, c.index(a, rest...), corrections))
	return result
}
