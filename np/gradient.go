package np

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/engine/ops"
)

// WithSpacing gives Gradient the distance between samples: one scalar for all its axes, or
// for each axis a scalar or a vector of positions.
func WithSpacing(spacings ...any) Option { return keyword("spacing", spacings) }

// WithEdgeOrder sets the order, 1 or 2, of Gradient's one-sided differences at the ends.
func WithEdgeOrder(order int) Option { return keyword("edge_order", order) }

// Gradient returns the derivative of x along each axis, or each that Axis names, by central
// differences. It fails for an axis no longer than WithEdgeOrder (1). Other option: WithSpacing (1).
func Gradient(x any, opts ...Option) []*Array {
	c := begin("gradient", opts, "spacing", "axis", "edge_order")
	a, order := c.array(x), c.Int("edge_order", 1)
	axes := []int(layout.Identity(a.NDim()))
	if c.Has("axis") {
		axes = axisList(c.Ints("axis"), a.NDim())
	}
	spacings := c.spacings(len(axes))
	if order < 1 || order > 2 {
		c.Fail(fault.Value, "edge_order must be 1 or 2, not %d", order)
	}
	dt := a.DType()
	switch {
	case dt.Kind() == dtype.KindDatetime:
		dt = dtype.Timedelta64(dtype.Generic).WithUnit(dt.Unit())
	case dt.IsInteger():
		dt = dtype.Float64
		a = c.operandOf(a.Lazy(), dt)
	case dt == dtype.Bool, dt == dtype.Object, minifloat.IsExtension(dt):
		dt = dtype.Float64
	}
	slopes := make([]*Array, len(axes))
	for i, axis := range axes {
		if a.shape()[axis] <= order {
			c.Fail(fault.Value, "axis %d is too short for a numerical gradient: at least edge_order + 1 elements are required", axis)
		}
		slopes[i] = c.allocIn(dt, a.shape(), a.core().Order())
		s := stencil{c: &c, src: a, dst: slopes[i], axis: axis, n: a.shape()[axis]}
		s.setSpacing(spacings[i])
		s.inside()
		if order == 1 {
			s.put(0, 1, s.slope(0, 1, 1, s.stepAt(0)))
			s.put(s.n-1, 1, s.slope(s.n-2, 1, 1, s.stepAt(-1)))
		} else {
			s.curvedEnds()
		}
	}
	return slopes
}

// spacings returns the spacing keyword, with an entry for each of n axes.
func (c *call) spacings(n int) []any {
	given, _ := c.Any("spacing").([]any)
	switch {
	case len(given) == 0:
		return slices.Repeat([]any{1.0}, n)
	case len(given) == 1 && c.operand(given[0]).NDim() == 0:
		return slices.Repeat(given, n)
	case len(given) != n:
		c.Fail(fault.Type, "%d spacings do not fit %d axes", len(given), n)
	}
	return given
}

// A stencil differentiates along one axis.
type stencil struct {
	c        *call
	src, dst *Array
	axis, n  int
	step     any    // between even samples
	steps    *Array // between uneven ones
}

func (s *stencil) setSpacing(spacing any) {
	c := s.c
	positions := c.array(spacing)
	s.step = spacing
	if positions.NDim() == 0 {
		return
	}
	if positions.NDim() != 1 || positions.Size() != s.n {
		c.Fail(fault.Shape, "positions of shape %s do not fit axis %d, of length %d", layout.Format(positions.shape()), s.axis, s.n)
	}
	if positions.DType().IsInteger() {
		positions = c.dense(positions, dtype.Float64)
	}
	steps := c.eval(c.diff(positions, 0))
	if s.step = c.index(steps, 0); !c.all(c.apply(ops.Equal, steps.Lazy(), s.step)) {
		s.steps = steps
	}
}

func (s *stencil) stepAt(i int) any {
	if s.steps == nil {
		return s.step
	}
	return s.c.index(s.steps, i)
}

func (s *stencil) get(start, count int) *Array { return s.src.sliced(s.axis, start, count, 1).Lazy() }

func (s *stencil) put(start, count int, value *Array) {
	s.c.assign(s.dst.sliced(s.axis, start, count, 1), value)
}

// slope returns count differences between samples that lie gap apart, over distance.
func (s *stencil) slope(start, count, gap int, distance any) *Array {
	return s.c.apply(ops.Divide, s.c.apply(ops.Subtract, s.get(start+gap, count), s.get(start, count)), distance)
}

// blend returns count weighted sums of three samples in a row.
func (s *stencil) blend(start, count int, weights ...any) (sum *Array) {
	for i, weight := range weights {
		samples := s.get(start+i, count)
		if dt := s.dst.DType(); dt.IsTime() {
			samples = s.c.eval(samples).View(dt)
		}
		if term := s.c.apply(ops.Multiply, weight, samples); i == 0 {
			sum = term
		} else {
			sum = s.c.apply(ops.Add, sum, term)
		}
	}
	return sum
}

func (s *stencil) inside() {
	if s.steps == nil {
		s.put(1, s.n-2, s.slope(0, s.n-2, 2, s.c.weakly(ops.Multiply, 2.0, s.step)))
		return
	}
	after, before := neighbours(s.c.along(s.steps, s.axis, s.src.NDim()), s.axis)
	both := before.Add(after)
	s.put(1, s.n-2, s.blend(0, s.n-2,
		after.Neg().Div(before.Mul(both)), after.Sub(before).Div(before.Mul(after)), before.Div(after.Mul(both))))
}

// curvedEnds differentiates the parabola through the three samples at each end.
func (s *stencil) curvedEnds() {
	if s.steps == nil {
		over := func(x float64) any { return s.c.weakly(ops.Divide, x, s.step) }
		s.put(0, 1, s.blend(0, 1, over(-1.5), over(2), over(-0.5)))
		s.put(s.n-1, 1, s.blend(s.n-3, 1, over(0.5), over(-2), over(1.5)))
		return
	}
	weights := func(outer, inner *Array) (near, middle, far *Array) {
		both := outer.Add(inner)
		return outer.Mul(2.0).Add(inner).Div(outer.Mul(both)), both.Div(outer.Mul(inner)), outer.Div(inner.Mul(both))
	}
	near, middle, far := weights(s.steps.Index(0), s.steps.Index(1))
	s.put(0, 1, s.blend(0, 1, near.Neg(), middle, far.Neg()))
	near, middle, far = weights(s.steps.Index(-1), s.steps.Index(-2))
	s.put(s.n-1, 1, s.blend(s.n-3, 1, far, middle.Neg(), near))
}
