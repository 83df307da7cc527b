package rules

import (
	"cmp"
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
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
		{"digitize(x, bins, right=False)", func(c arrayCall) val {
			x, bins := c.operand(c.at(0)), c.w.Computed(c.second())
			need(bins.Rank() == 1 && bins.DType == dtype.Float64 && x.DType.Kind() != dtype.KindComplex)
			later, earlier := c.w.Neighbours(bins, 0)
			need(c.Holds(c.all(c.w.Ufunc(ops.LessEqual, earlier, later))))
			return c.result(c.w.SearchSorted(bins, x, !c.flag("right")))
		}},
		{"interp(x, xp, fp)", func(c arrayCall) val {
			return c.result(c.w.Interpolate(c.operand(c.at(0)), c.second(), c.operand(c.at(2))))
		}},
	}
}

func fourierRows() []arrayRow {
	along := func(inverse, real bool) func(arrayCall) val {
		return func(c arrayCall) val {
			a, n := c.first(), ir.Ref(0)
			if c.get("n") != nil {
				n = c.extent(c.get("n"))
			}
			return c.result(c.w.Fourier(a, c.axis(-1, a.Rank()), n, inverse, real))
		}
	}
	const all = 0
	return []arrayRow{
		{"fft(a, n=None, axis=-1)", along(false, false)}, {"ifft(a, n=None, axis=-1)", along(true, false)},
		{"rfft(a, n=None, axis=-1)", along(false, true)}, {"irfft(a, n=None, axis=-1)", along(true, true)},
		{"fft2(a, s=None)", alongLast(2, false, false)}, {"ifft2(a, s=None)", alongLast(2, true, false)},
		{"rfft2(a, s=None)", alongLast(2, false, true)}, {"irfft2(a, s=None)", alongLast(2, true, true)},
		{"fftn(a)", alongLast(all, false, false)}, {"ifftn(a)", alongLast(all, true, false)},
		{"rfftn(a)", alongLast(all, false, true)}, {"irfftn(a)", alongLast(all, true, true)},
		{"fftshift(x)", centred(1)}, {"ifftshift(x)", centred(-1)},
	}
}

// alongLast transforms along so many of the last axes, or with 0 along all. Only the very last has a real signal.
func alongLast(count int, inverse, real bool) func(arrayCall) val {
	return func(c arrayCall) val {
		a := c.first()
		need(a.Rank() >= count)
		axes, lengths := layout.Identity(a.Rank())[a.Rank()-cmp.Or(count, a.Rank()):], make([]ir.Ref, a.Rank())
		if count > 0 && c.get("s") != nil {
			given := c.extents(c.itemsOf(c.get("s")))
			need(len(given) == count)
			copy(lengths[axes[0]:], given)
		}
		if !real || !inverse {
			slices.Reverse(axes)
		}
		for _, axis := range axes {
			a = c.w.Fourier(a, axis, lengths[axis], inverse, real && axis == a.Rank()-1)
		}
		return c.result(a)
	}
}

// centred rolls every axis by half its length.
func centred(direction int) func(arrayCall) val {
	return func(c arrayCall) val {
		a, shifts := c.first(), []ir.Ref(nil)
		for _, n := range a.Shape {
			shifts = append(shifts, c.Op(ir.Mul, c.Op(ir.Shr, n, c.Int(1)), c.Int(direction)))
		}
		return c.result(c.w.Roll(a, shifts))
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
