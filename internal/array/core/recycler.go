package core

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
	"weak"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
)

const (
	maxWatched      = 64      // buffers in use that a recycler keeps track of
	maxFree         = 32      // and free ones
	minWatchedBytes = 2 << 10 // smaller ones are left to the collector
)

// A Recycler reuses the buffers of a script's dead arrays while they are still in the cache.
// Go's collector gets to them much later, and often returns them to the system first.
//
// It watches a buffer from its allocation until it escapes. A watched buffer is dead if Hold has
// left no count on it, and the owner does not report it to Sweep. The recycler refers to memory
// weakly, so the collector is free to take it as ever.
type Recycler struct {
	// Scrub is for tests. It watches buffers of any size, and overwrites those found dead.
	Scrub bool
	// Collects lets it start a collection before it takes much new memory. That suits only a
	// process that runs nothing but the script.
	Collects bool
	// Wake is called when a buffer is allocated that could have been watched. The owner may then call Open.
	Wake func()

	open    bool         // new buffers are watched
	issued  atomic.Int64 // bytes
	swept   int          // what issued was at the last sweep
	fresh   atomic.Int64 // bytes taken from Go since the last look at its heap
	reused  atomic.Int64
	mu      sync.Mutex
	watched []watch // from the oldest
	settled int     // how many of them were there before Open
	free    []weakBlock
}

type weakBlock struct {
	memory weak.Pointer[byte]
	size   int
}

type watch struct {
	weakBlock
	*buffer
}

// recycled is the scope of the buffers that have been found dead, so that any use of one fails.
var recycled = func() *Scope {
	s := new(Scope)
	s.released.Store(true)
	return s
}()

// Issued returns the bytes that have been handed out.
func (r *Recycler) Issued() int { return int(r.issued.Load()) }

// Unswept returns those since the last Sweep.
func (r *Recycler) Unswept() int { return r.Issued() - r.swept }

// Reused returns how many buffers have been handed out again.
func (r *Recycler) Reused() int { return int(r.reused.Load()) }

func (r *Recycler) serves(n int) bool { return r != nil && (n >= minWatchedBytes || r.Scrub && n > 0) }

// Open starts an operation, whose new buffers are watched.
func (r *Recycler) Open() { r.open, r.settled = true, len(r.watched) }

// Close ends it. Unless the operation has kept nothing, its new buffers escape.
func (r *Recycler) Close(keptNothing bool) {
	if r.open = false; !keptNothing && len(r.watched) > r.settled {
		r.forget(r.settled, len(r.watched))
	}
}

// Uninitialised is the function of that name for an array that goes straight to the script. Its buffer is
// watched also between operations. The recycler may be nil.
func (r *Recycler) Uninitialised(env *Env, dt dtype.DType, shape []int, order layout.Order) *Array {
	if r.serves(layout.Bytes(shape, dt.ItemSize())) && !r.open {
		r.Wake()
		r.Open()
		defer r.Close(true)
	}
	return Uninitialised(env, dt, shape, order)
}

// EscapeAll leaves every buffer in use to the collector.
func (r *Recycler) EscapeAll() { r.forget(0, len(r.watched)) }

func (r *Recycler) forget(from, to int) {
	for _, w := range r.watched[from:to] {
		w.watched = false
	}
	r.watched = slices.Delete(r.watched, from, to)
}

// allocate returns a header with n bytes of memory.
func (r *Recycler) allocate(env *Env, n int, zero bool) *Array {
	b, memory := r.take(n)
	if memory == nil {
		b.size = roomFor(n)
		memory = freshBuffer(env, b.size, zero)
	} else if zero {
		zeroMemory(unsafe.Slice(memory, n))
	}
	r.issued.Add(int64(n))
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.open {
		r.Wake()
		return &Array{data: unsafe.Pointer(memory)}
	}
	if b.memory == (weak.Pointer[byte]{}) {
		b.memory = weak.Make(memory)
	}
	if len(r.watched) == maxWatched {
		r.forget(0, 1)
		r.settled = max(r.settled-1, 0)
	}
	own := &buffer{watched: true} // apart from the header, which would keep the memory alive
	r.watched = append(r.watched, watch{b, own})
	return &Array{data: unsafe.Pointer(memory), buffer: own}
}

// roomFor returns the size of a new buffer of n bytes. Go takes a medium one in whole pages, and an array that grows can use the rest.
func roomFor(n int) int {
	const page, least, most = 8 << 10, 32 << 10, 1 << 20
	if least < n && n < most {
		return (n + page - 1) &^ (page - 1)
	}
	return n
}

// take returns the most recently freed block that suits n bytes, or no memory.
func (r *Recycler) take(n int) (weakBlock, *byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, b := range slices.Backward(r.free) {
		if n <= b.size && b.size <= n+n/4 {
			r.free = slices.Delete(r.free, i, i+1)
			if memory := b.memory.Value(); memory != nil {
				r.reused.Add(1)
				return b, memory
			}
		}
	}
	return weakBlock{}, nil
}

// put frees a block. The caller holds the lock, or runs alone.
func (r *Recycler) put(b weakBlock) {
	if memory := b.memory.Value(); memory == nil {
		return
	} else if r.Scrub {
		scrub(unsafe.Pointer(memory), b.size)
	}
	if len(r.free) == maxFree {
		r.free = slices.Delete(r.free, 0, 1)
	}
	r.free = append(r.free, b)
}

func (r *Recycler) takeBlock(env *Env, n int) Block {
	if b, memory := r.take(n); memory != nil {
		return Block{Data: unsafe.Pointer(memory), size: b.size}
	}
	return Block{Data: unsafe.Pointer(freshBuffer(env, n, false)), size: n}
}

func (r *Recycler) returnBlock(b Block) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.put(weakBlock{weak.Make((*byte)(b.Data)), b.size})
}

// Sweep frees the dead buffers. Between operations, mark must call MarkLive on every array that may be
// used again and is not held, or else return false, which frees nothing.
func (r *Recycler) Sweep(mark func() (complete bool)) {
	r.swept = r.Issued()
	complete := mark()
	r.watched = slices.DeleteFunc(r.watched, func(w watch) bool {
		if w.watched && complete && !w.marked && w.holds == 0 {
			w.watched = false
			w.scope.Store(recycled)
			r.put(w.weakBlock)
		}
		w.marked = false
		return !w.watched
	})
}

// WatchedBytes returns the size of the watched buffers.
func (r *Recycler) WatchedBytes() (bytes int) {
	for _, w := range r.watched {
		bytes += w.size
	}
	return bytes
}

// isWatched reports whether a recycler may yet reuse a's memory.
func (a *Array) isWatched() bool { return a.buffer != nil && a.buffer.watched }

// Unwatch leaves a's memory to the collector, if a recycler is watching it.
func (a *Array) Unwatch() {
	if a.isWatched() {
		a.buffer.watched = false
	}
}

// MarkLive tells a Sweep that a may be used again.
func (a *Array) MarkLive() {
	if a.isWatched() {
		a.buffer.marked = true
	}
}

// SeemsDead reports whether a Sweep would free a's memory, unless a is yet marked.
func (a *Array) SeemsDead() bool { return a.isWatched() && !a.buffer.marked && a.buffer.holds == 0 }

// Hold counts n more references to a from places that a Sweep does not look at.
func (a *Array) Hold(n int) {
	if a.isWatched() {
		a.buffer.holds += int32(n)
	}
}
