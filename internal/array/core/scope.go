package core

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/numjit/numjit/internal/base/fault"
)

// A Scope owns the memory of the arrays that are computed in it, until Release.
type Scope struct {
	env         Env    // of the calls on its arrays
	expressions buffer // that of its lazy arrays, which have no memory
	parent      *Scope
	serial      uint64 // of two scopes that meet in a call, the newer one gets the result
	context     context.Context
	limit       int          // or 0 for none
	used        atomic.Int64 // kept only under a limit
	released    atomic.Bool

	mu       sync.Mutex
	pool     *pool
	lent     int // bytes of working memory, which a call that fails never gives back
	children []*Scope
}

// A holding is a block with the buffer that it is the memory of. Working memory has no buffer.
type holding struct {
	Block
	buffer *buffer
}

var (
	scopeSerial atomic.Uint64
	scrubbing   atomic.Bool
)

// SetScrubbing is for tests. While it is on, memory is overwritten as it goes back to a pool.
func SetScrubbing(on bool) { scrubbing.Store(on) }

// NewScope returns a scope with env's context and settings, within env's scope if it has one.
// A limit of 0 is none.
func NewScope(env *Env, limit int) *Scope {
	s := &Scope{parent: env.Scope(), serial: scopeSerial.Add(1), limit: limit}
	s.env.scope = s
	s.expressions.scope.Store(s)
	if env != nil {
		s.context, s.env.ValueBased, s.env.ErrState = env.Context, env.ValueBased, env.ErrState
	}
	if p := s.parent; p != nil {
		p.lock()
		p.children = append(p.children, s)
		p.mu.Unlock()
	}
	return s
}

// lock locks a scope, and fails if it has been released.
func (s *Scope) lock() {
	s.mu.Lock()
	if s.released.Load() {
		s.mu.Unlock()
		panic(errReleased)
	}
}

// CheckLive fails if s has been released.
func (s *Scope) CheckLive() {
	if s.released.Load() {
		fault.Raise(fault.Value, "the scope has been released")
	}
}

// A scopedArray is a header, its buffer and, if that is tiny, its memory in one allocation.
type scopedArray struct {
	Array
	own    buffer
	memory [16]byte
}

func (s *Scope) newArray() *scopedArray {
	a := new(scopedArray)
	a.own.scope.Store(s)
	a.buffer = &a.own
	return a
}

// Borrow returns a view of a, which is in memory, that belongs to s.
func (s *Scope) Borrow(a *Array) *Array {
	v := s.newArray()
	v.data, v.base, v.flags, v.own.under = a.data, a.root(), a.flags&inherited, a.buffer
	if a.buffer != nil {
		v.own.store = a.buffer.store
	}
	v.setLayout(a.dtype, a.Shape(), a.Strides())
	return &v.Array
}

// Env returns the environment of calls in s.
func (s *Scope) Env() *Env { return &s.env }

// Keep lets a's memory outlive s: it passes to the enclosing scope, or else to the collector.
func (s *Scope) Keep(a *Array) {
	for b := a.buffer; b != nil; b = b.under {
		if !s.parent.within(b.scope.Load()) {
			b.moveTo(s.parent)
		}
	}
}

// within reports whether s is outer, or lies inside it.
func (s *Scope) within(outer *Scope) bool {
	for s != nil && s != outer {
		s = s.parent
	}
	return s != nil
}

// allocate returns a header with n bytes of memory.
func (s *Scope) allocate(n int, zero bool) *Array {
	a := s.newArray()
	if a.data = unsafe.Pointer(&a.memory); n > len(a.memory) {
		if a.data = s.take(n, &holding{buffer: &a.own}).Data; zero {
			zeroMemory(unsafe.Slice((*byte)(a.data), n))
		}
	} else if usesCgo {
		a.data = wordsFor(n)
	}
	return &a.Array
}

// include makes b, whose n bytes are the collector's, end with s and count towards its limit.
func (s *Scope) include(b *buffer, n int) {
	s.lock()
	defer s.mu.Unlock()
	b.scope.Store(s)
	s.lent += n
	s.charge(n)
}

// take returns a block of n bytes. If h is given, the scope holds the block under it until Release.
func (s *Scope) take(n int, h *holding) Block {
	s.reserve(n)
	s.lock()
	defer s.mu.Unlock()
	if s.pool == nil {
		s.pool = borrowPool()
	}
	b, ok := s.pool.take(n)
	if !ok {
		b = newBlock(n)
	}
	if h != nil {
		s.pool.held = append(s.pool.held, holding{b, h.buffer})
	} else {
		s.lent += b.size
	}
	s.charge(b.size)
	return b
}

func (s *Scope) giveBack(b Block) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.released.Load() {
		s.pool.put(b)
		s.lent -= b.size
		s.charge(-b.size)
	}
}

// reserve fails unless n more bytes fit the limits of s and of the scopes around it.
func (s *Scope) reserve(n int) {
	for ; s != nil; s = s.parent {
		if used := int(s.used.Load()); s.limit > 0 && n > s.limit-used {
			fault.Raise(fault.Memory, "unable to allocate %d bytes: %d of the scope's memory limit of %d are in use", n, used, s.limit)
		}
	}
}

func (s *Scope) charge(n int) {
	for ; s != nil; s = s.parent {
		if s.limit > 0 {
			s.used.Add(int64(n))
		}
	}
}

// Release ends s and the scopes within it, and pools their memory. Further calls do nothing.
func (s *Scope) Release() {
	s.mu.Lock()
	again := s.released.Swap(true)
	p, children := s.pool, s.children
	s.pool, s.children = nil, nil
	s.mu.Unlock()
	if again {
		return
	}
	s.charge(-s.lent)
	for _, child := range children {
		child.Release()
	}
	if p != nil {
		for _, h := range slices.Backward(p.held) { // so that the next scope gets them in the same order
			s.dispose(p, h)
		}
		clear(p.held)
		p.held = p.held[:0]
		p.giveBack()
	}
	if outer := s.parent; outer != nil {
		outer.mu.Lock()
		defer outer.mu.Unlock()
		outer.children = slices.DeleteFunc(outer.children, func(child *Scope) bool { return child == s })
	}
}

// dispose pools a block, or hands it to the scope that Keep gave it to.
func (s *Scope) dispose(p *pool, h holding) {
	s.charge(-h.size)
	owner := s
	if h.buffer != nil {
		owner = h.buffer.scope.Load()
	}
	if owner == s {
		p.put(h.Block)
	} else if owner != nil {
		owner.adopt(h)
	}
}

func (s *Scope) adopt(h holding) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.released.Load() {
		return
	}
	if s.pool == nil {
		s.pool = borrowPool()
	}
	s.pool.held = append(s.pool.held, h)
	s.charge(h.size)
}
