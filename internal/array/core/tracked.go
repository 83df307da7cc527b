package core

import (
	"cmp"
	"slices"
	"sort"
	"unsafe"
)

// Allocations are those that a run's budget counted at one moment.
type Allocations struct {
	Bytes  int
	sorted [][2]uintptr // the start and the end of each
}

// Tracked lists the allocations of a run that has a budget, less those that have been collected.
func (e *Env) Tracked() (all Allocations) {
	b := e.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	b.sweep()
	for _, a := range b.live {
		if start := uintptr(unsafe.Pointer(a.memory.Value())); start != 0 {
			all.sorted = append(all.sorted, [2]uintptr{start, start + uintptr(a.size)})
		}
	}
	slices.SortFunc(all.sorted, func(a, b [2]uintptr) int { return cmp.Compare(a[0], b[0]) })
	all.Bytes = b.used
	return all
}

// Has reports whether p points into one of the allocations.
func (all Allocations) Has(p unsafe.Pointer) bool {
	after := sort.Search(len(all.sorted), func(i int) bool { return all.sorted[i][0] > uintptr(p) })
	return after > 0 && uintptr(p) < all.sorted[after-1][1]
}

// Limit returns the run's budget in bytes, or 0 if it has none.
func (e *Env) Limit() int {
	if e == nil || e.budget == nil {
		return 0
	}
	return e.budget.limit
}
