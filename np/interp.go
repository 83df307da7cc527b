package np

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/binning"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// WithLeft sets Interp's value before the first point.
func WithLeft(value any) Option { return keyword("left", value) }

// WithRight sets Interp's value after the last point. For Digitize, WithRight(true) makes
// each bin include its right edge instead of its left.
func WithRight(value any) Option { return keyword("right", value) }

// Interp interpolates linearly at x between the points (xp, fp), where xp ascends. The
// result is float64 or complex128. It fails unless xp and fp are vectors of one length, not
// zero. Options: WithLeft and WithRight (the first and last of fp), or WithPeriod.
func Interp(x, xp, fp any, opts ...Option) *Array {
	c := begin("interp", opts, "left", "right", "period")
	at, xs, ys := c.castable(c.array(x), dtype.Float64), c.castable(c.array(xp), dtype.Float64), c.array(fp)
	c.castable(ys, dtype.Complex128)
	if xs.NDim() != 1 || !core.SameShape(xs.core(), ys.core()) {
		c.Fail(fault.Shape, "xp and fp must be vectors of one length, but have shapes %s and %s", layout.Format(xs.shape()), layout.Format(ys.shape()))
	}
	if xs.Size() == 0 && at.Size() > 0 {
		c.Fail(fault.Value, "array of sample points is empty")
	}
	if c.Has("period") {
		at, xs, ys = c.periodic(at, xs, ys)
	}
	if !IsComplexObj(ys) {
		return c.interpolate(at, xs, ys, func(end any) *Array { return c.castable(c.array(end), dtype.Float64) })
	}
	result := c.alloc(dtype.Complex128, at.shape()...)
	c.assign(result.Real(), c.interpolate(at, xs, ys.Real(), Real))
	c.assign(result.Imag(), c.interpolate(at, xs, ys.Imag(), Imag))
	return result
}

// castable returns a, which must cast safely to dt.
func (c *call) castable(a *Array, dt dtype.DType) *Array {
	c.checkCast(a.DType(), dt, dtype.Safe)
	return a
}

// periodic reduces positions to one period, and adds the points on either side of it.
func (c *call) periodic(at, xs, ys *Array) (_, _, _ *Array) {
	period := math.Abs(c.Float("period", 0))
	if period == 0 {
		c.Fail(fault.Value, "period must be a non-zero value")
	}
	at, xs = c.apply(ops.Remainder, at, Scalar(period)), c.apply(ops.Remainder, xs, Scalar(period))
	order := ArgSort(xs, c.pass()...)
	order = Concatenate([]*Array{order.Index(From(-1)), order, order.Index(To(1))}, c.pass()...)
	xs, ys = c.index(xs, order), c.index(ys, order)
	if positions := core.Elements[float64](xs.core()); len(positions) > 0 {
		positions[0] -= period
		positions[len(positions)-1] += period
	}
	return at, xs, ys
}

// interpolate serves real ys, and takes from the left and right keywords the part that goes with them.
func (c *call) interpolate(at, xs, ys *Array, part func(any) *Array) *Array {
	result := c.alloc(dtype.Float64, at.shape()...)
	if result.Size() == 0 {
		return result
	}
	line := binning.Polyline{X: c.floats(xs), Y: c.floats(ys)}
	end := func(key string, fallback float64) float64 {
		if !c.Has(key) {
			return fallback
		}
		value := part(c.Any(key))
		if value.Size() != 1 {
			c.Fail(fault.Type, "%s must be a scalar", key)
		}
		return c.float(value)
	}
	line.Left, line.Right = end("left", line.Y[0]), end("right", line.Y[len(line.Y)-1])
	line.Sample(c.Env, core.Elements[float64](result.core()), c.flat(at).core())
	return result
}

// floats returns a's elements, in memory that may be a's own.
func (c *call) floats(a *Array) []float64 {
	return core.Elements[float64](c.dense(a, dtype.Float64).core())
}
