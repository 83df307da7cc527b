package core

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"unsafe"
	"weak"

	"github.com/numjit/numjit/internal/base/fault"
)

// Reserve fails unless n more bytes fit the process's limit and the run's budget. It may poll.
func (e *Env) Reserve(n int) {
	const least = 4096 // smaller sizes are sampled
	if n >= 1<<16 {    // a loop of calls that each take this much is long, though none of them is
		e.Poll()
	}
	e.recycler().makeRoom(n)
	if n >= least || rand.IntN(least) < n {
		checkHeap(max(n, least))
	}
	if e != nil && e.budget != nil {
		e.budget.check(n)
	}
	e.Scope().reserve(n)
}

// MemoryLimit returns the run's budget, or 0 if it has none.
func (e *Env) MemoryLimit() int {
	if e == nil || e.budget == nil {
		return 0
	}
	return e.budget.limit
}

// Track counts the n-byte allocation at p against the run's budget while it lives.
func (e *Env) Track(p unsafe.Pointer, n int) {
	if e != nil && e.budget != nil && n > 0 {
		e.budget.track(p, n)
	}
}

// TrackShared is Track for memory that may be counted already.
func (e *Env) TrackShared(p unsafe.Pointer, n int) {
	if e != nil && e.budget != nil && !e.budget.holds(p) {
		e.budget.track(p, n)
	}
}

// countHeader counts a new header against its run's budget. One in many stands for them all.
func (a *Array) countHeader() {
	if a.env != nil && a.env.budget != nil {
		a.env.sample(unsafe.Pointer(a), int(unsafe.Sizeof(*a))+16*int(a.ndim))
	}
}

func (e *Env) sample(p unsafe.Pointer, n int) {
	const size = 16 << 10
	if rand.IntN(size) < n && e.running.Load() {
		e.budget.check(size)
		e.budget.track(p, size)
	}
}

// A budget bounds the live allocations of one run.
type budget struct {
	mu          sync.Mutex
	limit, used int
	live        []allocation
	objects     weakSlices[any]
	texts       weakSlices[string]
	sweepAt     int // the length of live at which to drop the dead
}

type allocation struct {
	memory weak.Pointer[byte]
	size   int
}

func (b *budget) check(n int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if n <= b.limit && n > b.limit-b.used {
		b.sweep()
		if n > b.limit-b.used {
			runtime.GC()
			b.sweep()
		}
	}
	if n > b.limit-b.used {
		fault.Raise(fault.Memory, "unable to allocate %d bytes: %d of the run's memory limit of %d are in use", n, b.used, b.limit)
	}
}

func (b *budget) track(p unsafe.Pointer, n int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.live) >= b.sweepAt {
		b.sweep()
	}
	b.live = append(b.live, allocation{weak.Make((*byte)(p)), n})
	b.used += n
}

func (b *budget) holds(p unsafe.Pointer) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	memory := weak.Make((*byte)(p))
	return slices.ContainsFunc(b.live, func(a allocation) bool { return a.memory == memory })
}

func (b *budget) sweep() {
	kept := b.live[:0]
	for _, a := range b.live {
		if a.memory.Value() == nil {
			b.used -= a.size
		} else {
			kept = append(kept, a)
		}
	}
	b.live, b.sweepAt = kept, 2*len(kept)+1024
}
