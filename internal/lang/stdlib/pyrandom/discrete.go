package pyrandom

import (
	"math"
	"math/big"
	"sort"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

func randInt(r *value.Run, g *generator, a []any) any {
	if low, ok := a[0].(int); ok {
		if high, ok := a[1].(int); ok && low <= high && high-low+1 > 0 {
			return low + g.Below(high-low+1)
		}
	}
	return g.inRange(r, a[0], value.Binary(r, value.Add, value.Integer(a[1]), 1), 1)
}

func randRange(r *value.Run, g *generator, a []any) any {
	start, stop := a[0], a[1]
	if !value.Given(stop) {
		start, stop = 0, start
	}
	return g.inRange(r, start, stop, value.OrElse(a[2], 1))
}

func (g *generator) inRange(r *value.Run, start, stop, step any) any {
	start, stop, step = value.Integer(start), value.Integer(stop), value.Integer(step)
	if low, ok := start.(int); ok && step == 1 {
		if high, ok := stop.(int); ok && low < high && high-low > 0 {
			return low + g.Below(high-low)
		}
	}
	if step == 0 {
		value.Raise(value.ValueError, "zero step for randrange()")
	}
	count := new(big.Int).Neg(value.ToBig(value.Binary(r, value.FloorDiv, value.Binary(r, value.Sub, start, stop), step)))
	if count.Sign() <= 0 {
		value.Raise(value.ValueError, "empty range in randrange(%s, %s)", value.Repr(r, start), value.Repr(r, stop))
	}
	return value.Binary(r, value.Add, start, value.Binary(r, value.Mul, step, value.FromBig(g.BigBelow(count))))
}

func choice(r *value.Run, g *generator, a []any) any {
	if items, _ := value.Items(a[0]); len(items) > 0 {
		return items[g.Below(len(items))]
	}
	n := value.Len(r, a[0])
	if n == 0 {
		value.Raise(value.IndexError, "Cannot choose from an empty sequence")
	}
	return value.GetItem(r, a[0], g.Below(n))
}

func shuffle(r *value.Run, g *generator, a []any) any {
	r.Flush()
	list, isList := a[0].(*value.List)
	for i := value.Len(r, a[0]) - 1; i > 0; i-- {
		r.Tick()
		if j := g.Below(i + 1); isList {
			list.Items[i], list.Items[j] = list.Items[j], list.Items[i]
		} else {
			first, second := value.GetItem(r, a[0], j), value.GetItem(r, a[0], i)
			value.SetItem(r, a[0], i, first)
			value.SetItem(r, a[0], j, second)
		}
	}
	return nil
}

func sample(r *value.Run, g *generator, a []any) any {
	if t := value.TypeOf(a[0]); t == value.ArrayType || t == value.SetType || t == value.FrozenSetType || t.IsSubclass(value.DictType) {
		value.Raise(value.TypeError, "Population must be a sequence.  For dicts or sets, use sorted(d).")
	}
	n, k := value.Len(r, a[0]), value.Int(a[1])
	var totals []int
	if value.Given(a[2]) {
		counts := value.Unpack(r, a[2], n)
		n = 0
		for _, count := range counts {
			n += int(value.Natural(count))
			totals = append(totals, n)
		}
	}
	if k < 0 || k > n {
		value.Raise(value.ValueError, "Sample larger than population or is negative")
	}
	r.Reserve(k, 4*value.ItemSize)
	picked := make([]any, k)
	for i, pick := range g.Distinct(n, k) {
		if r.Tick(); totals != nil {
			pick = sort.SearchInts(totals, pick+1)
		}
		picked[i] = value.GetItem(r, a[0], pick)
	}
	return value.NewList(picked)
}

func choices(r *value.Run, g *generator, a []any) any {
	n, k, totals := value.Len(r, a[0]), bind.IntOr(a[3], 1), runningWeights(r, a[1], a[2])
	pick := func() int { return int(g.Float() * float64(n)) }
	if totals != nil {
		if len(totals) != n {
			value.Raise(value.ValueError, "The number of weights does not match the population")
		} else if n == 0 || !(totals[n-1] > 0) || math.IsInf(totals[n-1], 0) {
			value.Raise(value.ValueError, "Total of weights must be finite and greater than zero")
		}
		pick = func() int {
			x := g.Float() * totals[n-1]
			return sort.Search(n-1, func(i int) bool { return x < totals[i] })
		}
	}
	picked := value.NewList(nil)
	picked.Grow(r, max(k, 0))
	for range k {
		picked.Append(r, value.GetItem(r, a[0], pick()))
	}
	return picked
}

// runningWeights returns nil if neither kind of weights is given.
func runningWeights(r *value.Run, weights, cumulative any) []float64 {
	switch {
	case value.Given(weights) && value.Given(cumulative):
		value.Raise(value.TypeError, "Cannot specify both weights and cumulative weights")
	case value.Given(cumulative):
		weights = cumulative
	case !value.Given(weights):
		return nil
	}
	totals := []float64{}
	for i, weight := range value.Collect(r, weights) {
		if totals = append(totals, value.Float(r, weight)); i > 0 && !value.Given(cumulative) {
			totals[i] += totals[i-1]
		}
	}
	return totals
}
