package rules

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/arrays"
)

// creationRows make new arrays. An empty one holds zeros, as it does in the interpreter.
func creationRows() []arrayRow {
	filled := func(n int) func(arrayCall) val {
		return func(c arrayCall) val {
			dt := c.dtype(dtype.Float64)
			return c.result(c.w.Full(c.extents(c.oneOrMany(c.at(0))), nil, dt, c.w.Number(c.Int(n), dt)))
		}
	}
	filledLike := func(n int) func(arrayCall) val {
		return func(c arrayCall) val {
			a := c.first()
			dt := c.dtype(a.DType)
			return c.result(c.w.Full(a.Shape, c.w.Order(a), dt, c.w.Number(c.Int(n), dt)))
		}
	}
	eye := func(c arrayCall, cols val) val {
		shape := c.extents([]val{c.at(0), cols})
		return c.result(c.w.WithDiagonal(shape[0], shape[1], c.w.Number(c.Int(1), c.dtype(dtype.Float64))))
	}
	return []arrayRow{
		{"zeros(shape, dtype=None)", filled(0)}, {"empty(shape, dtype=None)", filled(0)}, {"ones(shape, dtype=None)", filled(1)},
		{"zeros_like(a, dtype=None)", filledLike(0)}, {"empty_like(prototype, dtype=None)", filledLike(0)}, {"ones_like(a, dtype=None)", filledLike(1)},
		{"full(shape, fill_value, dtype=None)", func(c arrayCall) val {
			filler := c.filler(c.dtype(must(c.number(c.at(1))).DType))
			return c.result(c.w.Full(c.extents(c.oneOrMany(c.at(0))), nil, filler.DType, filler))
		}},
		{"full_like(a, fill_value, dtype=None)", func(c arrayCall) val {
			a := c.first()
			filler := c.filler(c.dtype(a.DType))
			return c.result(c.w.Full(a.Shape, c.w.Order(a), filler.DType, filler))
		}},
		{"identity(n, dtype=None)", func(c arrayCall) val { return eye(c, c.at(0)) }},
		{"eye(N, M=None, _=None, dtype=None)", func(c arrayCall) val {
			if c.at(1) == nil {
				return eye(c, c.at(0))
			}
			return eye(c, c.at(1))
		}},
		{"diag(v)", func(c arrayCall) val {
			a := c.first()
			if a.Rank() == 1 {
				return c.result(c.w.WithDiagonal(a.Shape[0], a.Shape[0], a))
			}
			return c.result(c.w.Diagonal(a).ReadOnly())
		}},
		{"arange(start, stop=None, step=None, dtype=None)", arange},
		{"linspace(start, stop, num=50, endpoint=True)", linspace},
		{"array(object, dtype=None, *, copy=True, ndmin=0)", func(c arrayCall) val {
			need(c.get("copy") == nil || c.flag("copy"))
			return c.atLeast(c.integer("ndmin", 0), toArray(c, true))
		}},
		{"asarray(a, dtype=None)", func(c arrayCall) val { return toArray(c, false) }},
		{"asanyarray(a, dtype=None)", func(c arrayCall) val { return toArray(c, false) }},
		{"atleast_1d(a, /)", func(c arrayCall) val { return c.atLeast(1, c.at(0)) }},
		{"atleast_2d(a, /)", func(c arrayCall) val { return c.atLeast(2, c.at(0)) }},
		{"copy(a)", func(c arrayCall) val { a := c.first(); return c.result(c.converted(a, a.DType)) }},
		{"ascontiguousarray(a)", func(c arrayCall) val { return c.result(c.w.Contiguous(c.first())) }},
		{"triu(m, k=0)", triangle(ops.LessEqual)},
		{"tril(m, k=0)", triangle(ops.GreaterEqual)},
	}
}

// filler returns the second argument as dt, which must not be of a lower kind.
func (c arrayCall) filler(dt dtype.DType) array {
	need(arrays.Handles(dt) && dtype.CanCast(must(c.number(c.at(1))).DType, dt, dtype.SameKind))
	return c.elements(c.at(1), dt)
}

// converted is a.astype(dt).
func (c arrayCall) converted(a array, dt dtype.DType) array {
	need(a.DType.Kind() != dtype.KindComplex || dt.Kind() == dtype.KindComplex)
	return c.w.Cast(a, dt, c.w.Order(a))
}

func toArray(c arrayCall, copies bool) val {
	if c.isSequence(c.at(0)) {
		return c.result(c.nested(c.at(0), c.dtype(dtype.DType{})))
	}
	a := c.operand(c.at(0))
	dt := c.dtype(a.DType)
	if c.isNumber(c.at(0)) {
		return c.w.Value(c.elements(c.at(0), dt))
	} else if copies || dt != a.DType || c.boxOf(c.at(0)) == rangeBox {
		return c.w.Value(c.converted(a, dt))
	}
	return c.at(0)
}

// atLeast returns v as an array that has gained leading axes up to a rank.
func (c arrayCall) atLeast(rank int, v val) val {
	if c.isArray(v) && must(c.array(v)).Rank() >= rank {
		return v
	}
	need(rank <= arrays.MaxAxes)
	return c.w.Value(c.raised([]array{c.operand(v)}, rank, 0)[0])
}

func triangle(side *ops.Ufunc) func(arrayCall) val {
	return func(c arrayCall) val {
		w, a, k := c.w, c.first(), c.integer("k", 0)
		need(a.Rank() == 2 && k == int(int32(k)))
		cols := w.Ufunc(ops.Subtract, w.Counting(a.Shape[1]), w.Number(c.Int(k), dtype.Int64))
		return c.result(w.Ufunc(ops.Where, w.Ufunc(side, w.Expand(w.Counting(a.Shape[0]), 1), cols), a, w.Number(c.Int(0), a.DType)))
	}
}

// shapeRows view and rearrange arrays.
func shapeRows() []arrayRow {
	return []arrayRow{
		{"reshape(a, /, shape)", func(c arrayCall) val { return reshape(c, c.oneOrMany(c.at(1))) }},
		{"transpose(a, axes=None)", func(c arrayCall) val {
			if c.at(1) == nil {
				return transpose(c, nil)
			}
			return transpose(c, c.itemsOf(c.at(1)))
		}},
		{"expand_dims(a, axis)", func(c arrayCall) val { a := c.first(); return c.result(c.w.Expand(a, c.axis(0, a.Rank()+1))) }},
		{"broadcast_to(array, shape)", func(c arrayCall) val {
			shape := c.extents(c.oneOrMany(c.at(1)))
			c.w.CheckShape(shape)
			return c.result(c.w.BroadcastTo(c.first(), shape).ReadOnly())
		}},
		{"ix_(*args)", func(c arrayCall) val {
			grid := c.rest()
			for i, v := range grid {
				a := c.operand(v)
				need(a.Rank() == 1 && a.DType.IsInteger())
				grid[i] = c.result(c.w.Reshape(a, c.shapeAlong(a.Shape[0], i, len(grid))))
			}
			return makeTuple(c.recorder, grid)
		}},
		{"flip(m, axis=None)", func(c arrayCall) val {
			a := c.first()
			for _, axis := range c.axes(a.Rank()).Pick(nil, layout.Identity(a.Rank())) {
				a = c.w.Flip(a, axis)
			}
			return c.result(a)
		}},
		{"flipud(m)", func(c arrayCall) val { return c.result(c.w.Flip(c.first(), 0)) }},
		{"fliplr(m)", func(c arrayCall) val { a := c.first(); return c.result(c.w.Flip(a, checkedAxis(1, a.Rank()))) }},
		{"rot90(m, k=1)", func(c arrayCall) val {
			a, turns := c.first(), c.integer("k", 1)&3
			need(a.Rank() >= 2 && turns > 0)
			for range turns {
				a = c.w.Flip(a, 1).Swap(0, 1)
			}
			return c.result(a)
		}},
		{"moveaxis(a, source, destination)", func(c arrayCall) val {
			a := c.first()
			from, to := checkedAxis(c.fixedInt(c.at(1)), a.Rank()), checkedAxis(c.fixedInt(c.at(2)), a.Rank())
			return c.result(a.Permute(slices.Insert(slices.Delete(layout.Identity(a.Rank()), from, from+1), to, from)))
		}},
		{"shape(a)", attributeRow("shape")}, {"size(a)", attributeRow("size")}, {"ndim(a)", attributeRow("ndim")},
		{"isscalar(element)", func(c arrayCall) val {
			_, isNumber := c.number(c.at(0))
			if !isNumber {
				must(c.array(c.at(0)))
			}
			return boxBool(c.Bool(isNumber))
		}},
		{"split(ary, indices_or_sections, axis=0)", split},
		{"roll(a, shift, axis=None)", roll},
		{"pad(array, pad_width, mode='constant', *, constant_values=0)", pad},
		{"tile(A, reps)", func(c arrayCall) val {
			a, counts := c.first(), c.extents(c.oneOrMany(c.at(1)))
			for a.Rank() < len(counts) {
				a = c.w.Expand(a, 0)
			}
			for i, count := range counts {
				a = c.w.Repeat(a, a.Rank()-len(counts)+i, count, true)
			}
			return c.result(a)
		}},
	}
}

// attributeRow is a function that gives an attribute of its operand as an array.
func attributeRow(name string) func(arrayCall) val {
	return func(c arrayCall) val { return c.arrayAttr(c.atLeast(0, c.at(0)), name) }
}

func reshape(c arrayCall, items []val) val {
	a := c.first()
	unknown := slices.IndexFunc(items, func(v val) bool { return c.Holds(c.Op(ir.Eq, must(c.index(v)), c.Int(-1))) })
	if items = slices.Clone(items); unknown >= 0 {
		items[unknown] = boxInt(c.Int(1))
	}
	shape, size := c.extents(items), c.w.Size(a.Shape)
	c.w.CheckShape(shape)
	if known := c.w.Size(shape); unknown >= 0 {
		need(c.Holds(c.Op(ir.Lt, c.Int(0), known)))
		shape[unknown], _ = c.DivMod(size, known)
	}
	need(c.Holds(c.Op(ir.Eq, c.w.Size(shape), size)))
	return c.result(c.w.Reshape(a, shape))
}

func transpose(c arrayCall, items []val) val {
	a := c.first()
	if len(items) == 0 {
		return c.result(a.T())
	}
	need(len(items) == a.Rank())
	return c.result(a.Permute(c.axisList(items, a.Rank())))
}

func split(c arrayCall) val {
	a, sections := c.first(), c.fixedInt(c.at(1))
	axis := c.axis(0, a.Rank())
	need(sections > 0 && sections <= maxVirtualItems)
	length, rest := c.DivMod(a.Shape[axis], c.Int(sections))
	need(c.Holds(c.Op(ir.Eq, rest, c.Int(0))))
	var parts []val
	for i := range sections {
		parts = append(parts, c.result(c.w.Slice(a, axis, c.Op(ir.Mul, length, c.Int(i)), length)))
	}
	return makeList(c.recorder, parts)
}

func roll(c arrayCall) val {
	a, shifts := c.first(), c.oneOrMany(c.at(1))
	shift := func(v val) ir.Ref { return c.w.Speculate(must(c.index(v))) }
	if c.get("axis") == nil {
		need(len(shifts) == 1)
		rolled := c.w.Roll(c.w.Flat(a), []ir.Ref{shift(shifts[0])})
		if a.Rank() > 1 {
			rolled = c.w.Reshape(rolled, a.Shape)
		}
		return c.result(rolled)
	}
	axes, byAxis := c.oneOrMany(c.get("axis")), make([]ir.Ref, a.Rank())
	need(len(axes) > 0 && (len(shifts) == len(axes) || len(shifts) == 1))
	for i, v := range axes {
		axis := checkedAxis(c.fixedInt(v), a.Rank())
		need(byAxis[axis] == 0)
		byAxis[axis] = shift(shifts[i%len(shifts)])
	}
	return c.result(c.w.Roll(a, byAxis))
}

func pad(c arrayCall) val {
	a, given := c.first(), c.oneOrMany(c.at(1))
	border := slices.Index([]string{arrays.Constant: "constant", arrays.Edge: "edge", arrays.Wrap: "wrap", arrays.Reflect: "reflect"}, c.word("mode", "constant"))
	need(border >= 0 && len(given) > 0)
	filler := c.w.Number(c.Int(0), a.DType)
	if v := c.get("constant_values"); v != nil {
		need(border == int(arrays.Constant) && dtype.CanCast(must(c.number(v)).DType, a.DType, dtype.SameKind))
		filler = c.elements(v, a.DType)
	}
	perAxis := c.isSequence(given[0])
	need(!perAxis || len(given) == a.Rank())
	widths := make([][2]int, a.Rank())
	for axis := range widths {
		pair := given
		if perAxis {
			pair = c.itemsOf(given[axis])
			need(len(pair) == 2)
		}
		need(len(pair) <= 2)
		for side := range widths[axis] {
			widths[axis][side] = c.fixedInt(pair[side%len(pair)])
			need(uint(widths[axis][side]) < 1<<16)
		}
	}
	return c.result(c.w.Pad(a, widths, arrays.Border(border), filler))
}
