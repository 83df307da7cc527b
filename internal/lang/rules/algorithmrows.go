package rules

import (
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/ops"
)

// orderRows sort, search and count.
func orderRows() []arrayRow {
	return []arrayRow{
		{"sort(a, axis=-1)", func(c arrayCall) val { a := c.first(); return c.result(c.w.Sort(a, c.axis(-1, a.Rank()))) }},
		{"median(a, axis=None)", func(c arrayCall) val { return c.result(c.w.Median(c.along(c.first()))) }},
		{"bincount(x, /, weights=None, minlength=0)", func(c arrayCall) val {
			var weights *array
			if c.at(1) != nil {
				weights = new(c.second())
			}
			least := c.Int(0)
			if c.at(2) != nil {
				least = c.extent(c.at(2))
			}
			return c.result(c.w.BinCount(c.first(), weights, least))
		}},
		{"interp(x, xp, fp)", func(c arrayCall) val {
			return c.result(c.w.Interpolate(c.operand(c.at(0)), c.second(), c.operand(c.at(2))))
		}},
	}
}

func fourierRows() []arrayRow {
	along := func(inverse, real bool) func(arrayCall) val {
		return func(c arrayCall) val {
			a := c.first()
			return c.result(c.w.Fourier(a, c.axis(-1, a.Rank()), inverse, real))
		}
	}
	plane := func(inverse bool) func(arrayCall) val {
		return func(c arrayCall) val {
			a := c.first()
			need(a.Rank() >= 2)
			return c.result(c.w.Fourier(c.w.Fourier(a, a.Rank()-1, inverse, false), a.Rank()-2, inverse, false))
		}
	}
	return []arrayRow{
		{"fft(a, _=None, axis=-1)", along(false, false)}, {"ifft(a, _=None, axis=-1)", along(true, false)},
		{"rfft(a, _=None, axis=-1)", along(false, true)}, {"irfft(a, _=None, axis=-1)", along(true, true)},
		{"fft2(a)", plane(false)}, {"ifft2(a)", plane(true)},
	}
}

func linalgRows() []arrayRow {
	return []arrayRow{
		{"norm(x, ord=None, axis=None, keepdims=False)", norm},
		{"solve(a, b)", func(c arrayCall) val { return c.result(c.w.Solve(c.first(), c.second())) }},
		{"inv(a)", func(c arrayCall) val { return c.result(c.w.Inverse(c.first())) }},
		{"cholesky(a, /)", func(c arrayCall) val { return c.result(c.w.Cholesky(c.first())) }},
		{"det(a)", func(c arrayCall) val {
			sign, logarithm, dt := c.w.LogDeterminant(c.first())
			return c.result(c.w.As(c.w.Ufunc(ops.Multiply, sign, c.w.Ufunc(ops.Exp, logarithm)), dt))
		}},
	}
}

func norm(c arrayCall) val {
	a, keepDims, power := c.first(), c.flag("keepdims"), 2.0
	if !a.DType.IsInexact() {
		a = c.w.As(a, dtype.Float64)
	}
	if ord := c.get("ord"); ord != nil {
		x := c.asFloat(must(c.number(ord)))
		c.GuardValue(x)
		power = math.Float64frombits(c.Bits(x))
	} else if c.get("axis") == nil {
		need(!keepDims)
		return c.result(c.w.Length(a))
	}
	axes := c.axes(a.Rank())
	need(axes.Len() == 1 && slices.Contains([]float64{1, 2, math.Inf(1)}, power))
	switch power {
	case 1:
		return c.result(c.w.Reduce(ops.Add, c.w.Ufunc(ops.Absolute, a), axes, keepDims))
	case 2:
		return c.result(c.w.Ufunc(ops.Sqrt, c.w.Reduce(ops.Add, c.w.SquaredSize(a), axes, keepDims)))
	}
	return c.result(c.w.Reduce(ops.Maximum, c.w.Ufunc(ops.Absolute, a), axes, keepDims))
}
