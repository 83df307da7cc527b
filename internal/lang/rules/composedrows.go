package rules

import (
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/arrays"
)

// composedRows are functions that package np builds from several others.
func composedRows() []arrayRow {
	return []arrayRow{
		{"average(a, axis=None, weights=None)", average},
		{"nan_to_num(x, *, nan=0.0)", nanToNum},
		{"angle(z)", func(c arrayCall) val {
			z := c.w.Computed(c.operand(c.at(0)))
			return c.result(c.w.Ufunc(ops.Arctan2, c.part(z, "imag"), c.part(z, "real")))
		}},
		{"kron(a, b)", func(c arrayCall) val { return c.result(c.w.Kronecker(c.first(), c.second())) }},
		{"tensordot(a, b, axes=2)", tensorDot},
		{"argwhere(a)", func(c arrayCall) val { return c.result(c.w.ArgWhere(c.first())) }},
		{"unravel_index(indices, shape)", func(c arrayCall) val {
			at, shape := must(c.index(c.at(0))), c.extents(c.oneOrMany(c.at(1)))
			c.w.CheckShape(shape)
			need(c.Holds(c.Below(at, c.w.Size(shape))))
			return c.results(c.w.Unravel(c.w.Number(at, dtype.Int64), shape))
		}},
	}
}

// results returns arrays as a tuple.
func (r recorder) results(all []array) val {
	items := make([]val, len(all))
	for i, a := range all {
		items[i] = r.result(a)
	}
	return makeTuple(r, items)
}

// float returns a constant of a floating dtype.
func (c arrayCall) float(x float64, dt dtype.DType) array { return c.w.As(floatScalar(c.Float(x)), dt) }

func floatScalar(x ir.Ref) array { return arrays.Scalar(ops.Val{DType: dtype.Float64, Re: x}) }

func average(c arrayCall) val {
	a := c.first()
	axes := c.axes(a.Rank())
	if c.get("weights") == nil {
		return c.result(c.w.Mean(a, axes, false))
	}
	weights := c.w.Computed(c.operand(c.get("weights")))
	if !c.w.SameShape(weights.Shape, a.Shape) {
		need(c.get("axis") != nil && axes.Len() == 1)
		axis := axes.Pick(nil, layout.Identity(a.Rank()))[0]
		need(c.w.SameShape(weights.Shape, a.Shape[axis:axis+1]))
		weights = c.w.Reshape(weights, c.shapeAlong(weights.Shape[0], axis, a.Rank()))
	}
	dt := arrays.Promote(a, weights)
	if !a.DType.IsInexact() {
		dt = arrays.Promote(a, weights, array{DType: dtype.Float64})
	}
	total := c.w.Computed(c.w.SumAs(dt, weights, axes, false))
	need(c.Holds(c.all(total)))
	products := c.w.Ufunc(ops.Multiply, c.w.As(a, dt), c.w.As(weights, dt))
	return c.result(c.w.Ufunc(ops.Divide, c.w.SumAs(dt, products, axes, false), total))
}

// shapeAlong returns a shape whose only extent other than 1 is n.
func (c arrayCall) shapeAlong(n ir.Ref, axis, rank int) []ir.Ref {
	shape := slices.Repeat([]ir.Ref{c.Int(1)}, rank)
	shape[axis] = n
	return shape
}

func nanToNum(c arrayCall) val {
	w := c.w
	a := w.Computed(c.operand(c.at(0)))
	need(a.DType.Kind() == dtype.KindFloat)
	filler, largest := c.float(0, a.DType), c.float(math.MaxFloat64, a.DType)
	if a.DType == dtype.Float32 {
		largest = c.float(math.MaxFloat32, a.DType)
	}
	if v := c.get("nan"); v != nil {
		need(must(c.number(v)).python)
		filler = c.elements(v, a.DType)
	}
	bounded := w.Ufunc(ops.Where, w.Ufunc(ops.IsInf, a), w.Ufunc(ops.Copysign, largest, a), a)
	return c.result(w.Cast(w.Ufunc(ops.Where, w.Ufunc(ops.IsNaN, a), filler, bounded), a.DType, w.Order(a)))
}

func tensorDot(c arrayCall) val {
	a, b := c.first(), c.second()
	var summed [2][]int
	if v := c.get("axes"); v == nil || !c.isSequence(v) {
		n := c.integer("axes", 2)
		need(n >= 0 && n <= min(a.Rank(), b.Rank()))
		summed = [2][]int{layout.Identity(a.Rank())[a.Rank()-n:], layout.Identity(n)}
	} else {
		lists := c.itemsOf(v)
		need(len(lists) == 2)
		summed = [2][]int{c.axisList(c.oneOrMany(lists[0]), a.Rank()), c.axisList(c.oneOrMany(lists[1]), b.Rank())}
	}
	return c.w.Value(c.w.TensorDot(a, b, summed[0], summed[1]))
}

// arange takes integers and float64s.
func arange(c arrayCall) val {
	w, dt, bounds := c.w, dtype.Int64, [3]number{python(dtype.Int64, c.Int(0)), {}, python(dtype.Int64, c.Int(1))}
	given := [3]val{c.at(0), c.at(1), c.at(2)}
	if given[1] == nil {
		given[0], given[1] = nil, given[0]
	}
	for i, v := range given {
		if v == nil {
			continue
		} else if bounds[i] = must(c.number(v)); bounds[i].DType == dtype.Float64 {
			dt = dtype.Float64
		} else { // small enough to be exact as a float
			need(bounds[i].DType == dtype.Int64 && c.Holds(c.Below(c.Op(ir.Add, bounds[i].Re, c.Int(1<<32)), c.Int(1<<33))))
		}
	}
	whole := dt == dtype.Int64
	dt = c.dtype(dt)
	need(dt == dtype.Float64 || whole && dt == dtype.Int64)
	start, stop, step := c.asFloat(bounds[0]), c.asFloat(bounds[1]), c.asFloat(bounds[2])
	var n ir.Ref
	if whole && given[2] == nil {
		n = c.Op(ir.Max, c.Op(ir.Sub, bounds[1].Re, bounds[0].Re), c.Int(0))
	} else {
		length := c.Op(ir.Ceil, c.Op(ir.Div, c.Op(ir.Sub, stop, start), step))
		need(c.Holds(c.Op(ir.And, c.Op(ir.Lt, c.Float(0), length), c.Op(ir.Le, length, c.Float(arrays.MaxSize)))))
		n = c.Convert(length, ir.I64)
	}
	counts := w.Counting(w.Speculate(n))
	if whole {
		return c.result(w.As(w.Ufunc(ops.Add, w.Ufunc(ops.Multiply, counts, arrays.Scalar(bounds[2].Val)), arrays.Scalar(bounds[0].Val)), dt))
	}
	second := c.Op(ir.Add, start, step)
	all := w.Ufunc(ops.Add, floatScalar(start), w.Ufunc(ops.Multiply, counts, floatScalar(c.Op(ir.Sub, second, start))))
	return c.result(c.withEntry(c.withEntry(all, counts, c.Int(0), start), counts, c.Int(1), second))
}

// withEntry returns a vector of float64 with x in place of entry i, given the numbers of its entries.
func (c arrayCall) withEntry(a, counts array, i, x ir.Ref) array {
	return c.w.Ufunc(ops.Where, c.w.Ufunc(ops.Equal, counts, c.w.Number(i, dtype.Int64)), floatScalar(x), a)
}

func linspace(c arrayCall) val {
	bound := func(v val) ir.Ref {
		x := must(c.number(v))
		need(x.DType == dtype.Float64 || x.DType == dtype.Int64)
		return c.asFloat(x)
	}
	w, start, stop, n := c.w, bound(c.at(0)), bound(c.at(1)), c.Int(50)
	if c.at(2) != nil {
		n = c.extent(c.at(2))
	}
	gaps, closed := n, c.get("endpoint") == nil || c.flag("endpoint")
	if closed {
		gaps = c.Op(ir.Sub, n, c.Int(1))
	}
	step := c.Op(ir.Div, c.Op(ir.Sub, stop, start), c.Convert(gaps, ir.F64))
	need(c.Holds(c.Op(ir.And, c.Op(ir.Lt, c.Int(0), gaps), c.Op(ir.Ne, step, c.Float(0)))))
	counts := w.Counting(n)
	samples := w.Ufunc(ops.Add, w.Ufunc(ops.Multiply, counts, floatScalar(step)), floatScalar(start))
	if closed {
		samples = c.withEntry(samples, counts, gaps, stop)
	}
	return c.result(samples)
}
