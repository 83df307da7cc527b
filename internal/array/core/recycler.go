package core

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
	"weak"
)

const (
	maxPooled      = 32      // how many buffers a pool keeps track of
	minPooledBytes = 2 << 10 // smaller ones are left to the collector
	// A buffer smaller than this counts as so large, and takes no other's place in a full pool.
	smallPooledBytes = 16 << 10
)

// A Pool reuses the buffers of a script's dead arrays while they are still in the cache.
// Go's collector gets to them much later, and often returns them to the system first.
//
// The pool never guesses that a buffer is dead: its owner, who can see every value of
// the script, says so through Sweep. It holds buffers weakly, so the collector is free
// to take them as ever.
type Pool struct {
	// Scrub is for tests. It pools buffers of any size, and overwrites those found dead.
	Scrub bool

	issued  atomic.Int64 // bytes since the last sweep
	mu      sync.Mutex
	buffers []pooled // from the least recently issued
}

type pooled struct {
	memory weak.Pointer[byte]
	size   int
	free   bool
}

// Issued returns the bytes handed out since the last Sweep. A nil pool has none.
func (p *Pool) Issued() int {
	if p == nil {
		return 0
	}
	return int(p.issued.Load())
}

func (p *Pool) serves(n int) bool { return p != nil && (n >= minPooledBytes || p.Scrub) }

// take returns the most recently used free buffer that suits n bytes, or nil.
func (p *Pool) take(n int) *byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.issued.Add(int64(max(n, smallPooledBytes)))
	for i, b := range slices.Backward(p.buffers) {
		if !b.free || b.size < n || b.size > n+n/4 {
			continue
		}
		if memory := b.memory.Value(); memory != nil {
			b.free = false
			p.buffers = append(slices.Delete(p.buffers, i, i+1), b)
			return memory
		}
	}
	return nil
}

func (p *Pool) add(memory *byte, n int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.buffers) == maxPooled {
		if n < smallPooledBytes && !p.Scrub {
			return
		}
		p.buffers = slices.Delete(p.buffers, 0, 1)
	}
	p.buffers = append(p.buffers, pooled{memory: weak.Make(memory), size: n})
}

// Sweep frees every buffer that holds none of the addresses that scan reports. Scan must
// report one for each array that may be used again, or else return false, which frees nothing.
func (p *Pool) Sweep(scan func(live func(address uintptr)) (complete bool)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.issued.Store(0)
	suspects, kept := make([]suspect, 0, len(p.buffers)), p.buffers[:0]
	for _, b := range p.buffers {
		if memory := b.memory.Value(); memory != nil {
			if !b.free {
				suspects = append(suspects, suspect{memory, int32(len(kept))})
			}
			kept = append(kept, b)
		}
	}
	p.buffers = kept
	complete := scan(func(address uintptr) {
		suspects = slices.DeleteFunc(suspects, func(s suspect) bool {
			return address-uintptr(unsafe.Pointer(s.memory)) < uintptr(p.buffers[s.index].size)
		})
	})
	for _, s := range suspects {
		b := &p.buffers[s.index]
		b.free = complete
		if complete && p.Scrub {
			copy(unsafe.Slice(s.memory, b.size), slices.Repeat([]byte{0x5a}, b.size))
		}
	}
}

// A suspect is a buffer in use that a sweep has not yet found alive.
type suspect struct {
	memory *byte
	index  int32
}
