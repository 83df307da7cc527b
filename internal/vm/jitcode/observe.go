package jitcode

import "sync/atomic"

// A runtime that reuses the memory of dead objects must learn where references go when they
// leave the registers. They go to host functions, which its Observer sees; to cells, which its
// Counter counts; or elsewhere, and then its Counter is told that they have escaped.

// An Observer makes the calls of host functions, but for those that are Unobserved.
type Observer interface{ Call(f *Func, c *Call) Value }

// Counter is set once, before any machine has an Observer. It hears from all machines while any has one.
var Counter interface {
	// Swap notes that a counted place, which held old, now holds new.
	Swap(old, new any)
	// Escape notes that x has gone where nobody counts it.
	Escape(x any)
	// Built notes that object has just been made, and holds the parts.
	Built(object any, parts []Value)
}

var observers atomic.Int32

// SetObserver gives m an observer, or with nil takes it away.
func (m *Machine) SetObserver(o Observer) {
	if m.observer == nil && o != nil {
		observers.Add(1)
	} else if m.observer != nil && o == nil {
		observers.Add(-1)
	}
	m.observer = o
}

// Swap tells the Counter of a store to a counted place.
func Swap(old, new any) {
	if observers.Load() > 0 {
		Counter.Swap(old, new)
	}
}

// Escape tells the Counter that x has escaped, and returns it.
func Escape(x any) any {
	if observers.Load() > 0 {
		Counter.Escape(x)
	}
	return x
}

// Built tells the Counter of an object that no host function has made.
func Built(object any, parts []Value) {
	if observers.Load() > 0 {
		Counter.Built(object, parts)
	}
}

// Roots visits the references that the running calls may still use, and reports whether it could.
func (m *Machine) Roots(visit func(any)) (complete bool) {
	if t, ok := m.Tracer.(interface{ Roots(func(any)) bool }); m.Tracer != nil && (!ok || !t.Roots(visit)) {
		return false
	}
	for _, f := range m.frames[:m.depth] {
		f.DropDead()
		for _, r := range f.Regs {
			if r.Ref != nil {
				visit(r.Ref)
			}
		}
	}
	return true
}

// DropDead clears the references that f will not use again, but for that in %r0, so that the collector can have them.
func (f *Frame) DropDead() {
	for slot := 1; slot < len(f.Regs); slot++ {
		if r := &f.Regs[slot]; r.Ref != nil && !f.Code.Live(f.PC).Has(slot) {
			r.Ref = nil
		}
	}
	clear(f.call.R[len(f.call.R):cap(f.call.R)])
}
