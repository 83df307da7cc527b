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

// sharedRows are both functions of NumPy and methods of arrays.
func sharedRows() []arrayRow {
	return []arrayRow{
		{"sum(a, axis=None, dtype=None, _=None, keepdims=False)", func(c arrayCall) val {
			if c.get("dtype") == nil {
				return reduction(ops.Add)(c)
			}
			a := c.first()
			return c.result(c.w.SumAs(c.dtype(a.DType), a, c.axes(a.Rank()), c.flag("keepdims")))
		}},
		{"prod(a, axis=None, _=None, _=None, keepdims=False)", reduction(ops.Multiply)},
		{"max(a, axis=None, _=None, keepdims=False)", reduction(ops.Maximum)},
		{"min(a, axis=None, _=None, keepdims=False)", reduction(ops.Minimum)},
		{"any(a, axis=None, _=None, keepdims=False)", reduction(ops.LogicalOr)},
		{"all(a, axis=None, _=None, keepdims=False)", reduction(ops.LogicalAnd)},
		{"mean(a, axis=None, _=None, _=None, keepdims=False)", func(c arrayCall) val {
			a := c.first()
			return c.result(c.w.Mean(a, c.axes(a.Rank()), c.flag("keepdims")))
		}},
		{"var(a, axis=None, _=None, _=None, ddof=0, keepdims=False)", func(c arrayCall) val { return c.result(variance(c)) }},
		{"std(a, axis=None, _=None, _=None, ddof=0, keepdims=False)", func(c arrayCall) val { return c.result(c.w.Ufunc(ops.Sqrt, variance(c))) }},
		{"argmax(a, axis=None, *, keepdims=False)", argExtreme(ops.Maximum)},
		{"argmin(a, axis=None, *, keepdims=False)", argExtreme(ops.Minimum)},
		{"cumsum(a, axis=None)", scan(ops.Add)},
		{"cumprod(a, axis=None)", scan(ops.Multiply)},
		{"dot(a, b, out=None)", productInto(func(c arrayCall, a, b array) array {
			if b.Rank() > 2 {
				return c.w.TensorDot(a, b, []int{a.Rank() - 1}, []int{b.Rank() - 2})
			}
			return c.w.MatMul(a, b)
		})},
		{"trace(a)", func(c arrayCall) val { return c.result(c.w.Trace(c.first())) }},
		{"diagonal(a)", func(c arrayCall) val { return c.result(c.w.Diagonal(c.first()).ReadOnly()) }},
		{"round(a, decimals=0)", round},
		{"argsort(a, axis=-1)", func(c arrayCall) val { a := c.first(); return c.result(c.w.ArgSort(a, c.axis(-1, a.Rank()))) }},
		{"squeeze(a, axis=None)", func(c arrayCall) val {
			var ones layout.AxisSet
			a := c.first()
			chosen := c.axes(a.Rank())
			for axis, n := range a.Shape {
				if chosen.Has(axis) && c.Holds(c.Op(ir.Eq, n, c.Int(1))) {
					ones |= 1 << axis
				}
			}
			need(ones != 0 && (c.get("axis") == nil || ones == chosen))
			return c.w.Value(a.Drop(ones))
		}},
		{"ravel(a)", func(c arrayCall) val {
			a := c.w.Contiguous(c.first())
			return c.result(c.w.Reshape(a, []ir.Ref{c.w.Size(a.Shape)}))
		}},
		{"swapaxes(a, axis1, axis2)", func(c arrayCall) val {
			a := c.first()
			return c.result(a.Swap(checkedAxis(c.fixedInt(c.at(1)), a.Rank()), checkedAxis(c.fixedInt(c.at(2)), a.Rank())))
		}},
		{"take(a, indices, axis=None)", take},
		{"nonzero(a)", nonzero},
		{"repeat(a, repeats, axis=None)", func(c arrayCall) val {
			a, axis := c.along(c.operand(c.at(0)))
			return c.result(c.w.Repeat(a, axis, c.extent(c.at(1)), false))
		}},
		{"searchsorted(a, v, side='left')", func(c arrayCall) val {
			side := c.word("side", "left")
			need(side == "left" || side == "right")
			return c.result(c.w.SearchSorted(c.first(), c.second(), side == "right"))
		}},
	}
}

func methodRows() []arrayRow {
	conjugate := func(c arrayCall) val {
		a := c.first()
		need(a.DType.Kind() == dtype.KindComplex)
		return c.result(c.w.Ufunc(ops.Conjugate, a))
	}
	return []arrayRow{
		{"copy(self)", func(c arrayCall) val { a := c.first(); return c.result(c.w.Cast(a, a.DType, nil)) }},
		{"flatten(self)", func(c arrayCall) val { return c.result(c.w.Flatten(c.first())) }},
		{"astype(self, dtype, *, copy=True)", func(c arrayCall) val { return toArray(c, c.get("copy") == nil || c.flag("copy")) }},
		{"reshape(self, *shape)", func(c arrayCall) val { return reshape(c, c.unpacked(c.rest())) }},
		{"transpose(self, *axes)", func(c arrayCall) val { return transpose(c, c.unpacked(c.rest())) }},
		{"item(self, *indices)", func(c arrayCall) val {
			a, indices := c.operand(c.at(0)), c.rest()
			if indices == nil {
				need(c.Holds(c.Op(ir.Eq, c.w.Size(a.Shape), c.Int(1))))
				return c.numberMethod(number{Val: c.w.Item(a)}, "item")
			}
			need(c.isElement(a, indices))
			return c.numberMethod(number{Val: c.w.Load(c.element(a, indices))}, "item")
		}},
		{"tolist(self)", func(c arrayCall) val {
			items := c.fewElements(c.at(0))
			for i, item := range items {
				items[i] = c.numberMethod(must(c.number(item)), "item")
			}
			need(items != nil && !slices.Contains(items, nil))
			return makeList(c.recorder, items)
		}},
		{"sort(self, axis=-1)", func(c arrayCall) val {
			c.prepareWrite(must(c.array(c.at(0))))
			a := c.first()
			c.w.Assign(a, c.w.Sort(a, c.axis(-1, a.Rank())))
			return c.Ref(nil)
		}},
		{"clip(self, min=None, max=None, out=None)", clip},
		{"conj(self)", conjugate},
		{"conjugate(self)", conjugate},
		{"fill(self, value, /)", func(c arrayCall) val {
			c.prepareWrite(must(c.array(c.at(0))))
			a, n := c.first(), must(c.number(c.at(1)))
			need(n.python || n.DType == a.DType)
			c.w.Assign(a, c.elements(c.at(1), a.DType))
			return c.Ref(nil)
		}},
	}
}

// unpacked returns the items of a lone sequence, or else the arguments.
func (r recorder) unpacked(args []val) []val {
	if len(args) == 1 {
		return r.oneOrMany(args[0])
	}
	return args
}

func functionRows() []arrayRow {
	return []arrayRow{
		{"amax(a, axis=None, _=None, keepdims=False)", reduction(ops.Maximum)},
		{"amin(a, axis=None, _=None, keepdims=False)", reduction(ops.Minimum)},
		{"ptp(a, axis=None)", func(c arrayCall) val {
			a := c.w.Computed(c.first())
			axes := c.axes(a.Rank())
			return c.result(c.w.Ufunc(ops.Subtract, c.w.Reduce(ops.Maximum, a, axes, false), c.w.Reduce(ops.Minimum, a, axes, false)))
		}},
		{"count_nonzero(a, axis=None)", func(c arrayCall) val {
			a := c.first()
			return c.result(c.w.Reduce(ops.Add, c.w.As(a, dtype.Bool), c.axes(a.Rank()), false))
		}},
		{"clip(a, a_min, a_max, out=None)", clip},
		{"around(a, decimals=0)", round},
		{"flatnonzero(a)", func(c arrayCall) val { return c.result(c.w.Nonzero(c.first())) }},
		{"where(condition, x=_, y=_, /)", func(c arrayCall) val {
			if c.at(1) == nil {
				return nonzero(c)
			}
			need(c.at(2) != nil)
			return c.w.Value(c.applyUfunc(ops.Where, c.at(0), c.at(1), c.at(2)))
		}},
		{"diff(a, n=1, axis=-1)", func(c arrayCall) val {
			a, n := c.first(), c.integer("n", 1)
			need(n >= 1 && n <= 4)
			for range n {
				a = c.w.Diff(a, c.axis(-1, a.Rank()))
			}
			return c.result(a)
		}},
		{"real(val)", func(c arrayCall) val { return partOf(c, "real") }},
		{"imag(val)", func(c arrayCall) val { return partOf(c, "imag") }},
		{"matmul(a, b, /, out=None)", productInto(func(c arrayCall, a, b array) array { return c.w.MatMul(a, b) })},
		{"inner(a, b, /)", func(c arrayCall) val {
			a, b := c.first(), c.second()
			need(b.Rank() > 0)
			return c.result(c.w.TensorDot(a, b, []int{a.Rank() - 1}, []int{b.Rank() - 1}))
		}},
		{"vdot(a, b, /)", func(c arrayCall) val { return c.result(c.w.ConjugateDot(c.first(), c.second())) }},
		{"outer(a, b)", func(c arrayCall) val { return c.result(c.w.Outer(c.first(), c.second())) }},
		{"cross(a, b)", func(c arrayCall) val { return c.result(c.w.Cross(c.first(), c.second())) }},
		{"einsum(subscripts, /, *operands)", func(c arrayCall) val {
			var operands []array
			for _, v := range c.rest() {
				operands = append(operands, c.operand(v))
			}
			return c.result(c.w.Einsum(c.word("subscripts", ""), operands))
		}},
		{"isclose(a, b, rtol=1e-05, atol=1e-08)", func(c arrayCall) val { return c.result(isClose(c)) }},
		{"allclose(a, b, rtol=1e-05, atol=1e-08)", func(c arrayCall) val { return c.allTrue(isClose(c)) }},
		{"array_equal(a1, a2)", func(c arrayCall) val {
			a, b := c.first(), c.second()
			need(c.w.SameShape(a.Shape, b.Shape))
			return c.allTrue(c.w.Ufunc(ops.Equal, a, b))
		}},
		{"copyto(dst, src)", func(c arrayCall) val {
			c.prepareWrite(must(c.array(c.at(0))))
			dst, src := c.first(), c.w.Operand(c.at(1))
			need(dtype.CanCast(src.DType, dst.DType, dtype.SameKind))
			c.w.Assign(dst, src)
			return c.Ref(nil)
		}},
		{"fill_diagonal(a, val)", func(c arrayCall) val {
			c.prepareWrite(must(c.array(c.at(0))))
			a := c.first()
			need(must(c.number(c.at(1))).python)
			c.w.Assign(c.w.Diagonal(a), c.elements(c.at(1), a.DType))
			return c.Ref(nil)
		}},
	}
}

func ufuncMethodRows() []arrayRow {
	self := func(c arrayCall) *ops.Ufunc {
		u := ufuncOf(c.Constant(c.at(0)))
		need(u.In == 2 && u.Out == 1 && u != ops.Power)
		return u
	}
	return []arrayRow{
		{"reduce(self, array, axis=0)", func(c arrayCall) val {
			a := c.second()
			return c.result(c.w.Reduce(self(c), a, 1<<c.axis(0, a.Rank()), false))
		}},
		{"accumulate(self, array, axis=0)", func(c arrayCall) val {
			a := c.second()
			return c.result(c.w.Scan(self(c), a, c.axis(0, a.Rank())))
		}},
		{"outer(self, a, b, /)", func(c arrayCall) val {
			a, b := c.second(), c.operand(c.at(2))
			need(a.Rank() == 1 && b.Rank() == 1)
			return c.result(c.w.Ufunc(self(c), c.w.Expand(a, 1), b))
		}},
		{"at(self, a, indices, b, /)", func(c arrayCall) val {
			a := c.w.Checked(must(c.array(c.at(1))))
			c.prepareWrite(a)
			s, b := c.subscript(a, c.splitIndices([]val{c.at(2)})), c.operand(c.at(3))
			loop := resolve(self(c), []number{{Val: ops.Val{DType: a.DType}}, {Val: ops.Val{DType: b.DType}}})
			need(loop != nil && s.Picks != nil && b.Rank() <= s.Block.Rank()+s.Picks[0].Indices.Rank() && loop.Out[0].Kind() == a.DType.Kind())
			c.w.Scatter(s, b, loop)
			return c.Ref(nil)
		}},
	}
}

func reduction(u *ops.Ufunc) func(arrayCall) val {
	return func(c arrayCall) val {
		if n, ok := c.number(c.at(0)); ok && c.get("axis") == nil && c.get("keepdims") == nil { // np.all(x < 1) of a number
			return c.result(c.w.Reduce(u, c.w.Expand(arrays.Scalar(n.Val), 0), 1, false))
		}
		return c.result(c.reduced(u, c.first()))
	}
}

// reduced reduces a as the arguments axis and keepdims say.
func (c arrayCall) reduced(u *ops.Ufunc, a array) array {
	return c.w.Reduce(u, a, c.axes(a.Rank()), c.flag("keepdims"))
}

func scan(u *ops.Ufunc) func(arrayCall) val {
	return func(c arrayCall) val {
		a, axis := c.along(c.first())
		return c.result(c.w.Scan(u, a, axis))
	}
}

func argExtreme(u *ops.Ufunc) func(arrayCall) val {
	return func(c arrayCall) val {
		a, axis := c.along(c.first())
		if !c.flag("keepdims") {
			return c.result(c.w.ArgExtreme(u, a, axis))
		}
		need(c.get("axis") != nil)
		return c.result(c.w.Expand(c.w.ArgExtreme(u, a, axis), axis))
	}
}

func variance(c arrayCall) array {
	a, ddof := c.first(), c.integer("ddof", 0)
	need(ddof == 0 || ddof == 1)
	return c.w.Variance(a, c.axes(a.Rank()), c.flag("keepdims"), ddof)
}

func nonzero(c arrayCall) val {
	a := c.first()
	return c.results(c.w.Unravel(c.w.Nonzero(a), a.Shape))
}

func partOf(c arrayCall, name string) val {
	if n, ok := c.number(c.at(0)); ok {
		n.Val = c.w.Item(c.part(arrays.Scalar(n.Val), name))
		need(n.DType != dtype.Bool)
		return c.box(n)
	}
	return c.result(c.part(c.first(), name))
}

// productInto gives a product the argument out, which must be just like the result.
func productInto(product func(c arrayCall, a, b array) array) func(arrayCall) val {
	return func(c arrayCall) val {
		target := c.get("out")
		if target == nil {
			return c.result(product(c, c.first(), c.second()))
		}
		c.prepareWrite(must(c.array(target)))
		out, result := c.w.Operand(target), product(c, c.first(), c.second())
		need(out.Rank() > 0 && out.DType == result.DType && c.w.SameShape(out.Shape, result.Shape) && c.w.IsDense(out, nil))
		c.w.Assign(out, result)
		return target
	}
}

func round(c arrayCall) val {
	a, decimals := c.operand(c.at(0)), c.integer("decimals", 0)
	need(a.DType.Kind() == dtype.KindFloat && decimals >= 0 && decimals <= 20)
	if decimals == 0 {
		return c.result(c.w.Ufunc(ops.Rint, a))
	}
	scale := c.float(math.Pow10(decimals), a.DType)
	return c.result(c.w.Ufunc(ops.Divide, c.w.Ufunc(ops.Rint, c.w.Ufunc(ops.Multiply, a, scale)), scale))
}

// clip takes a Python number that is to be clipped for a NumPy scalar.
func clip(c arrayCall) val {
	x, low, high := c.at(0), c.at(1), c.at(2)
	if n, ok := c.number(x); ok {
		x = c.box(number{Val: n.Val})
	}
	u, args := ops.Clip, []val{x, low, high}
	if low == nil || c.isNone(low) {
		need(high != nil)
		u, args = ops.Minimum, []val{x, high}
	} else if high == nil || c.isNone(high) {
		u, args = ops.Maximum, []val{x, low}
	}
	if out := c.get("out"); out != nil {
		return c.applyInto(u, out, nil, args...)
	}
	return c.result(c.applyUfunc(u, args...))
}

// isClose covers float64, and integers beside it.
func isClose(c arrayCall) array {
	tolerance := func(name string, fallback float64) array {
		x := c.parameter(name, fallback)
		need(x.Rank() == 0)
		return x
	}
	w := c.w
	x, y := w.Computed(c.operand(c.at(0))), w.Computed(c.second())
	need(x.DType == dtype.Float64 && (y.DType == dtype.Float64 || y.DType == dtype.Int64))
	y = w.Computed(w.As(y, dtype.Float64))
	limit := w.Ufunc(ops.Add, tolerance("atol", 1e-8), w.Ufunc(ops.Multiply, tolerance("rtol", 1e-5), w.Ufunc(ops.Absolute, y)))
	near := w.Ufunc(ops.LessEqual, w.Ufunc(ops.Absolute, w.Ufunc(ops.Subtract, x, y)), limit)
	return w.Ufunc(ops.LogicalOr, w.Ufunc(ops.LogicalAnd, near, w.Ufunc(ops.IsFinite, y)), w.Ufunc(ops.Equal, x, y))
}

// allTrue returns a Python bool.
func (c arrayCall) allTrue(a array) val { return boxBool(c.all(a)) }

// all returns whether no element of a is zero.
func (c arrayCall) all(a array) ir.Ref {
	if a.Rank() > 0 {
		a = c.w.Reduce(ops.LogicalAnd, a, layout.AllAxes(a.Rank()), false)
	}
	return c.nonzero(number{Val: c.w.Item(a)})
}
