// Package pycollections holds the parts of collections, heapq, itertools, functools
// and operator that are written in Go.
package pycollections

import (
	"cmp"

	"github.com/numjit/numjit/internal/lang/value"
)

// less is x < y, directly for the numbers and the tuples of them that heaps mostly hold.
func less(r *value.Run, x, y any) bool {
	if order, ok := compareNumbers(x, y, 2); ok {
		return order < 0
	}
	return value.Less(r, x, y)
}

func compareNumbers(x, y any, depth int) (order int, ok bool) {
	switch a := x.(type) {
	case int:
		b, ok := y.(int)
		return cmp.Compare(a, b), ok
	case float64:
		b, ok := y.(float64)
		return cmp.Compare(a, b), ok && a == a && b == b
	case value.Tuple:
		b, ok := y.(value.Tuple)
		if !ok || depth == 0 {
			return 0, false
		}
		for i := range min(len(a), len(b)) {
			if p, ok := a[i].(int); ok {
				if q, ok := b[i].(int); !ok || p != q {
					return cmp.Compare(p, q), ok
				}
			} else if order, ok := compareNumbers(a[i], b[i], depth-1); !ok || order != 0 {
				return order, ok
			}
		}
		return cmp.Compare(len(a), len(b)), true
	}
	return 0, false
}

// A heap is a list with its least item first. Items move as in Python, so that lists are equal.
type heap struct {
	r *value.Run
	*value.List
}

func heapOf(r *value.Run, x any) heap {
	list, ok := value.Unwrap(x).(*value.List)
	if !ok {
		value.Raise(value.TypeError, "heap argument must be a list, not %s", value.TypeName(x))
	}
	return heap{r, list}
}

func (h heap) less(i, j int) bool {
	n := len(h.Items)
	isLess := less(h.r, h.Items[i], h.Items[j])
	if len(h.Items) != n {
		value.Raise(value.RuntimeError, "list changed size during iteration")
	}
	return isLess
}

func (h heap) swap(i, j int) { h.Items[i], h.Items[j] = h.Items[j], h.Items[i] }

func (h heap) rise(at, top int) {
	for at > top && h.less(at, (at-1)/2) {
		h.swap(at, (at-1)/2)
		at = (at - 1) / 2
	}
}

// sink takes an item down to a leaf and lets it rise again, which needs the fewest comparisons.
func (h heap) sink(top int) {
	at := top
	for child := 2*at + 1; child < len(h.Items); at, child = child, 2*child+1 {
		if child+1 < len(h.Items) && !h.less(child, child+1) {
			child++
		}
		h.swap(at, child)
	}
	h.rise(at, top)
}

func (h heap) replace(item any) (least any) {
	if len(h.Items) == 0 {
		value.Raise(value.IndexError, "index out of range")
	}
	least, h.Items[0] = h.Items[0], item
	h.sink(0)
	return least
}

func (h heap) pop() (last any) {
	if n := len(h.Items) - 1; n >= 0 {
		last, h.Items[n] = h.Items[n], nil
		if h.Items = h.Items[:n]; n == 0 {
			return last
		}
	}
	return h.replace(last)
}

// Heapq returns the members of heapq that are written in Go.
func Heapq() value.Members {
	m := value.Functions(
		value.Def("heappush(heap, item, /)", func(r *value.Run, a []any) any {
			h := heapOf(r, a[0])
			h.Append(r, a[1])
			h.rise(len(h.Items)-1, 0)
			return nil
		}),
		value.Def("heappop(heap, /)", func(r *value.Run, a []any) any { return heapOf(r, a[0]).pop() }),
		value.Def("heapreplace(heap, item, /)", func(r *value.Run, a []any) any { return heapOf(r, a[0]).replace(a[1]) }),
		value.Def("heappushpop(heap, item, /)", func(r *value.Run, a []any) any {
			if h := heapOf(r, a[0]); len(h.Items) > 0 && less(r, h.Items[0], a[1]) {
				return h.replace(a[1])
			}
			return a[1]
		}),
		value.Def("heapify(heap, /)", func(r *value.Run, a []any) any {
			h := heapOf(r, a[0])
			for i := len(h.Items)/2 - 1; i >= 0; i-- {
				r.Tick()
				h.sink(i)
			}
			return nil
		}),
	)
	for name, driver := range map[string]value.Driver{"heappush": value.HeapPushDriver, "heappop": value.HeapPopDriver, "heapreplace": value.HeapReplaceDriver} {
		m[name].(*value.Builtin).Data = driver
	}
	return m
}

func keyed(r *value.Run, key, x any) any {
	if value.Given(key) {
		return value.CallOne(r, key, x)
	}
	return x
}
