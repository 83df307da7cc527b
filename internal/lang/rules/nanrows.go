package rules

import (
	"github.com/numjit/numjit/internal/engine/ops"
)

// nanRows are reductions that skip NaNs. They decline a lane that has nothing else, as that warns.
func nanRows() []arrayRow {
	extreme := func(u *ops.Ufunc) func(arrayCall) val {
		return func(c arrayCall) val {
			found := c.w.Computed(c.reduced(u, c.first()))
			need(c.Holds(c.all(c.w.Ufunc(ops.Equal, found, found))))
			return c.result(found)
		}
	}
	return []arrayRow{
		{"nanmax(a, axis=None, _=None, keepdims=False)", extreme(ops.Fmax)},
		{"nanmin(a, axis=None, _=None, keepdims=False)", extreme(ops.Fmin)},
		{"nansum(a, axis=None, _=None, _=None, keepdims=False)", func(c arrayCall) val { return c.result(c.sumOfNumbers(c.first())) }},
		{"nanmean(a, axis=None, _=None, _=None, keepdims=False)", func(c arrayCall) val {
			a := c.w.Computed(c.first())
			need(a.DType.IsInexact())
			count := c.w.Computed(c.reduced(ops.Add, c.w.Ufunc(ops.Equal, a, a)))
			need(c.Holds(c.all(count)))
			return c.result(c.w.As(c.w.Ufunc(ops.Divide, c.sumOfNumbers(a), count), a.DType))
		}},
	}
}

func (c arrayCall) sumOfNumbers(a array) array {
	if a.DType.IsInexact() {
		a = c.w.Computed(a)
		a = c.w.Ufunc(ops.Where, c.w.Ufunc(ops.IsNaN, a), c.w.Number(c.Int(0), a.DType), a)
	}
	return c.reduced(ops.Add, a)
}
