package rules

import (
	"slices"

	"github.com/numjit/numjit/internal/lang/numpy"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/arrays"
)

// joinRows put arrays together.
func joinRows() []arrayRow {
	return []arrayRow{
		{"concatenate(arrays, /, axis=0)", func(c arrayCall) val { return c.result(c.join(c.operands(), c.integer("axis", 0))) }},
		{"stack(arrays, axis=0)", func(c arrayCall) val {
			parts := c.operands()
			axis := c.axis(0, parts[0].Rank()+1)
			for i, a := range parts {
				need(a.Rank() == parts[0].Rank()-min(i, 1))
				parts[i] = c.w.Expand(a, axis)
			}
			return c.result(c.join(parts, axis))
		}},
		{"hstack(tup)", func(c arrayCall) val {
			parts := c.raised(c.operands(), 1, 0)
			return c.result(c.join(parts, min(parts[0].Rank()-1, 1)))
		}},
		{"vstack(tup)", func(c arrayCall) val { return c.result(c.join(c.raised(c.operands(), 2, 0), 0)) }},
		{"column_stack(tup)", func(c arrayCall) val { return c.result(c.join(c.raised(c.operands(), 2, 1), 1)) }},
		{"append(arr, values, axis=None)", func(c arrayCall) val {
			a, axis := c.along(c.operand(c.at(0)))
			b, _ := c.along(c.second())
			return c.result(c.join([]array{a, b}, axis))
		}},
		{"block(arrays)", block},
	}
}

func (r recorder) join(parts []array, axis int) array {
	return r.arrays().Concatenate(parts, checkedAxis(axis, parts[0].Rank()))
}

// raised returns the parts with at least a rank, for which they gain axes at a position.
func (r recorder) raised(parts []array, rank, at int) []array {
	for i := range parts {
		for parts[i].Rank() < rank {
			parts[i] = r.arrays().Expand(parts[i], min(at, parts[i].Rank()))
		}
	}
	return parts
}

// block takes a list of rows, each a list of matrices, vectors and numbers.
func block(c arrayCall) val {
	list := func(v val) []val {
		_, isList := c.object(v).(*value.List)
		need(isList || v.Type == c.list)
		items := c.itemsOf(v)
		need(len(items) > 0)
		return items
	}
	var rows []array
	for _, row := range list(c.at(0)) {
		var parts []array
		for _, item := range list(row) {
			need(!c.isSequence(item))
			parts = append(parts, c.operand(item))
			need(parts[len(parts)-1].Rank() <= 2)
		}
		rows = append(rows, c.join(c.raised(parts, 2, 0), 1))
	}
	return c.result(c.join(rows, 0))
}

// joinedItems is np.r_[items] or np.c_[items], or nil for any other object.
func (r recorder) joinedItems(trick val, items []val) val {
	which := slices.IndexFunc([]string{"r_", "c_"}, func(name string) bool {
		member, _ := numpy.Import("numpy").Lookup(name)
		return r.object(trick) == member
	})
	if which < 0 || r.run.Env.PromotesByValue() {
		return nil
	}
	return arrays.Try(func() val {
		r.Constant(trick)
		parts := r.promoted(r.splitIndices(items))
		return r.result(r.join(r.raised(parts, 1+which, which), -which))
	})
}
