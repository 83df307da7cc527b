package core

import (
	"sync/atomic"

	"github.com/numjit/numjit/internal/base/fault"
)

// A buffer says who owns the memory that an array and its views share. An array whose
// memory is left to Go's collector has none, unless it holds objects.
type buffer struct {
	scope atomic.Pointer[Scope] // whose release ends the memory, or nil once it has escaped
	under *buffer               // the real owner of memory that scope only borrows
	store *store                // the values that its elements refer to, if they do

	// A script's Recycler keeps these.
	watched, marked bool
	holds           int32
}

var errReleased = fault.New(fault.Value, "the array belongs to a scope that has been released; call Keep on what must outlive it")

// CheckLive fails if a's memory has gone back to a pool.
func (a *Array) CheckLive() {
	if a.buffer != nil {
		a.buffer.checkLive()
	}
}

func (b *buffer) checkLive() {
	for ; b != nil; b = b.under {
		if s := b.scope.Load(); s != nil && s.released.Load() {
			panic(errReleased)
		}
	}
}

// Escape leaves a's memory to the collector, so that it is never reused. Whoever hands out
// its address, or keeps that beyond the call, must call this first.
func (a *Array) Escape() *Array {
	a.Unwatch()
	for b := a.buffer; b != nil; b = b.under {
		b.moveTo(nil)
	}
	return a
}

// moveTo gives b to another scope, or to the collector if that is nil.
func (b *buffer) moveTo(to *Scope) {
	from := b.scope.Load()
	if from == nil || b == &from.expressions {
		return
	}
	from.mu.Lock()
	defer from.mu.Unlock()
	if from.released.Load() {
		panic(errReleased)
	}
	b.scope.Store(to)
}
