package rules

import (
	"cmp"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/arrays"
)

// selectionRows choose elements, by conditions or by positions.
func selectionRows() []arrayRow {
	return []arrayRow{
		{"select(condlist, choicelist, default=0)", selectByConditions},
		{"take_along_axis(arr, indices, axis=-1)", takeAlongAxis},
		{"delete(arr, obj, axis=None)", func(c arrayCall) val {
			a, axis := c.along(c.first())
			need(must(c.number(c.at(1))).DType != dtype.Bool)
			at, _, inside := c.position(c.w.Speculate(must(c.index(c.at(1)))), a.Shape[axis])
			need(inside)
			return c.result(c.w.Delete(a, axis, at))
		}},
		{"meshgrid(*xi, indexing='xy')", meshgrid},
	}
}

func windowRows() []arrayRow {
	return []arrayRow{{"sliding_window_view(x, window_shape, axis=None)", func(c arrayCall) val {
		a, lengths := c.first(), c.extents(c.oneOrMany(c.at(1)))
		axes := []int(layout.Identity(a.Rank()))
		if v := c.get("axis"); v != nil {
			axes = c.axisList(c.oneOrMany(v), a.Rank())
		}
		need(len(axes) == len(lengths))
		return c.result(c.w.Windows(a, axes, lengths))
	}}}
}

func take(c arrayCall) val {
	a, axis := c.along(c.first())
	pick := arrays.Pick{Indices: c.second(), Length: a.Shape[axis], Stride: a.Strides[axis]}
	return c.result(c.w.Take(arrays.Selection{Block: a.Drop(1 << axis), Picks: []arrays.Pick{pick}, Place: axis}))
}

func takeAlongAxis(c arrayCall) val {
	a, positions := c.first(), c.w.Operand(c.at(1))
	need(positions.Rank() == a.Rank())
	s, along := arrays.Selection{Block: a.Drop(layout.AllAxes(a.Rank()))}, c.axis(-1, a.Rank())
	for axis, n := range a.Shape {
		pick := arrays.Pick{Indices: positions, Length: n, Stride: a.Strides[axis]}
		if axis != along {
			pick.Indices = c.w.Reshape(c.w.Counting(n), c.shapeAlong(n, axis, a.Rank()))
		}
		s.Picks = append(s.Picks, pick)
	}
	return c.result(c.w.Gather(s))
}

func selectByConditions(c arrayCall) val {
	masks, choices := c.operands(), append(c.itemsOf(c.at(1)), cmp.Or(c.at(2), boxInt(c.Int(0))))
	need(len(choices) == len(masks)+1)
	parts := c.promoted(choices)
	result := parts[len(masks)]
	for i, mask := range slices.Backward(masks) {
		need(mask.DType == dtype.Bool && mask.Rank() > 0)
		result = c.w.Ufunc(ops.Where, mask, parts[i], result)
	}
	return c.result(result)
}

// promoted returns operands in the dtype that holds them all, to which a Python number gives only its kind.
func (r recorder) promoted(items []val) []array {
	var strong []array
	var weak []number
	parts := make([]array, len(items))
	for i, v := range items {
		if n, ok := r.number(v); ok && n.python {
			weak = append(weak, n)
		} else {
			parts[i] = r.operand(v)
			strong = append(strong, parts[i])
		}
	}
	dt := arrays.Promote(append(strong, array{DType: dtype.Bool})...)
	for _, n := range weak {
		loop := resolve(ops.Add, []number{{Val: ops.Val{DType: dt}}, n})
		need(n.DType != dtype.Uint64)
		dt = must(loop, loop != nil).Out[0]
	}
	for i, v := range items {
		if parts[i].DType.IsZero() {
			parts[i] = r.elements(v, dt)
		}
		parts[i] = r.arrays().As(parts[i], dt)
	}
	return parts
}

func meshgrid(c arrayCall) val {
	items, indexing := c.rest(), c.word("indexing", "xy")
	need(len(items) >= 2 && len(items) <= arrays.MaxAxes && (indexing == "xy" || indexing == "ij"))
	axes, grid, shape := layout.Identity(len(items)), make([]array, len(items)), make([]ir.Ref, len(items))
	if indexing == "xy" {
		axes[0], axes[1] = 1, 0
	}
	for i, v := range items {
		grid[i] = c.w.Flat(c.operand(v))
		shape[axes[i]] = grid[i].Shape[0]
	}
	for i, a := range grid {
		grid[i] = c.w.Full(shape, nil, a.DType, c.w.Reshape(a, c.shapeAlong(a.Shape[0], axes[i], len(items))))
	}
	return c.results(grid)
}
