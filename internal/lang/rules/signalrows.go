package rules

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/arrays"
)

// signalRows filter, differentiate and evaluate sampled functions.
func signalRows() []arrayRow {
	return []arrayRow{
		{"convolve(a, v, mode='full')", func(c arrayCall) val {
			a, b, _ := longerFirst(c)
			return c.result(c.w.Correlate(a, c.w.Flip(b, 0), c.word("mode", "full")))
		}},
		{"correlate(a, v, mode='valid')", func(c arrayCall) val {
			a, b, swapped := longerFirst(c)
			sums := c.w.Correlate(a, b, c.word("mode", "valid"))
			if swapped {
				sums = c.w.Contiguous(c.w.Flip(sums, 0))
			}
			return c.result(sums)
		}},
		{"gradient(f, *varargs, axis=None)", gradient},
		{"polyval(p, x)", polyval},
	}
}

// longerFirst returns the two operands, which are vectors.
func longerFirst(c arrayCall) (a, b array, swapped bool) {
	a, b = c.first(), c.second()
	need(a.Rank() == 1 && b.Rank() == 1)
	if c.Holds(c.Op(ir.Lt, a.Shape[0], b.Shape[0])) {
		return b, a, true
	}
	return a, b, false
}

// gradient takes even spacings.
func gradient(c arrayCall) val {
	a, spacings := c.first(), c.rest()
	need(a.DType != dtype.Bool)
	if a.DType.IsInteger() {
		a = c.w.As(a, dtype.Float64)
	}
	axes := []int(layout.Identity(a.Rank()))
	if v := c.get("axis"); v != nil {
		axes = c.axisList(c.oneOrMany(v), a.Rank())
	}
	need(len(axes) > 0 && (len(spacings) <= 1 || len(spacings) == len(axes)))
	var slopes []array
	for i, axis := range axes {
		spacing := c.Float(1)
		if spacings != nil {
			h := must(c.number(spacings[i%len(spacings)]))
			need(h.python && h.DType == dtype.Float64 || a.DType.Real() == dtype.Float64 && (h.DType == dtype.Float64 || h.DType == dtype.Int64))
			spacing = c.asFloat(h)
		}
		slopes = append(slopes, c.w.Gradient(a, axis, spacing))
	}
	if len(slopes) == 1 {
		return c.result(slopes[0])
	}
	return c.results(slopes)
}

func polyval(c arrayCall) val {
	p, x := c.first(), c.w.Computed(c.second())
	need(p.Rank() == 1 && c.IsConst(p.Shape[0]) && c.Bits(p.Shape[0])-1 < maxVirtualItems)
	sum := c.w.Number(c.Int(0), x.DType)
	for i := range int(c.Bits(p.Shape[0])) {
		coefficient := arrays.Scalar(c.w.Item(c.w.Slice(p, 0, c.Int(i), c.Int(1))))
		sum = c.w.Ufunc(ops.Add, c.w.Ufunc(ops.Multiply, x, sum), coefficient)
	}
	return c.result(sum)
}
