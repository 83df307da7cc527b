package pycollections

import (
	"slices"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

// picks gives the items of pool at the indices, first as they are and then after each advance.
func picks(pool []any, indices []int, advance func() bool) step {
	started := false
	return func(r *value.Run) (any, bool) {
		if started && !advance() {
			return nil, false
		}
		started = true
		items, tuple := value.BlankTuple(r, len(indices))
		for i, index := range indices {
			items[i] = pool[index]
		}
		return tuple, true
	}
}

func sized(r *value.Run, n, times int) int {
	if n < 0 {
		value.Raise(value.ValueError, "the number of items must not be negative")
	}
	r.Reserve(n, times*3*value.ItemSize)
	return n
}

func product(r *value.Run, t *tool, a []any) step {
	var starts, ends []int
	for _, iterable := range a[0].(value.Tuple) {
		starts = append(starts, len(t.kept.Items))
		t.kept.Extend(r, iterable)
		ends = append(ends, len(t.kept.Items))
	}
	times := sized(r, bind.IntOr(a[1], 1), len(starts))
	starts, ends = slices.Repeat(starts, times), slices.Repeat(ends, times)
	for i := range starts {
		if starts[i] == ends[i] {
			return nil
		}
	}
	indices := slices.Clone(starts)
	return picks(t.kept.Items, indices, func() bool {
		for i := len(indices) - 1; i >= 0; i-- {
			if indices[i]++; indices[i] < ends[i] {
				return true
			}
			indices[i] = starts[i]
		}
		return false
	})
}

// combinations keeps each index at least gap above the one before.
func combinations(gap int) maker {
	return func(r *value.Run, t *tool, a []any) step {
		t.kept.Extend(r, a[0])
		n, k := len(t.kept.Items), value.Int(a[1])
		if k > 0 && (k-1)*gap >= n {
			return nil
		}
		indices := make([]int, sized(r, k, 1))
		for i := range indices {
			indices[i] = i * gap
		}
		return picks(t.kept.Items, indices, func() bool {
			i := k - 1
			for i >= 0 && indices[i] == n-1-(k-1-i)*gap {
				i--
			}
			if i < 0 {
				return false
			}
			for indices[i]++; i+1 < k; i++ {
				indices[i+1] = indices[i] + gap
			}
			return true
		})
	}
}

// permutations steps through the orders of all n indices, with the unused ones reversed so
// that each step changes the first k.
func permutations(r *value.Run, t *tool, a []any) step {
	t.kept.Extend(r, a[0])
	n := len(t.kept.Items)
	k := bind.IntOr(a[1], n)
	if k > n {
		return nil
	}
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	return picks(t.kept.Items, order[:sized(r, k, 1)], func() bool {
		if k == 0 {
			return false
		}
		if above, _ := slices.BinarySearch(order[k:], order[k-1]); k+above < n {
			order[k-1], order[k+above] = order[k+above], order[k-1]
			return true
		}
		slices.Reverse(order[k:])
		i := k - 2
		for i >= 0 && order[i] > order[i+1] {
			i--
		}
		if i < 0 {
			return false
		}
		slices.Reverse(order[i+1:])
		above, _ := slices.BinarySearch(order[i+1:], order[i])
		order[i], order[i+1+above] = order[i+1+above], order[i]
		return true
	})
}
