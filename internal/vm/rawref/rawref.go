// Package rawref holds all the code that treats Go references as integers.
//
// Compiled code keeps a reference as two words, its Go type and its data pointer, in registers
// and in a frame that the collector does not scan. That is safe under three rules:
//
//   - Go's heap objects do not move, and compiled code holds nothing that lives on a stack.
//   - Compiled code never stores a reference in the heap, and so never drops one either. It
//     notes such stores in a [Journal], and takes new objects from a [Pool].
//   - Before Go does anything that may drop a reference, it holds those that compiled code
//     still needs, in [Pins].
//
// The tests check each layout that this relies on.
package rawref

import (
	"unsafe"

	"github.com/numjit/numjit/internal/jit/block"
)

// The layout of Go's own values.
const (
	WordSize = unsafe.Sizeof(uintptr(0))

	DataOffset = WordSize // in an interface value, after its type
	RefSize    = 2 * WordSize

	LengthOffset   = WordSize // in a slice or a string, after its address
	CapacityOffset = 2 * WordSize
)

type words struct{ class, data unsafe.Pointer }

// Split returns the words of a reference. The caller must keep x alive.
func Split(x any) (class, data uint64) {
	w := (*words)(unsafe.Pointer(&x))
	return Address(w.class), Address(w.data)
}

// Join is the inverse of Split.
func Join(class, data uint64) any {
	w := words{block.Pointer(class), block.Pointer(data)}
	return *(*any)(unsafe.Pointer(&w))
}

// InPlace is any(*p) without the copy, for a T that is not a pointer. Nothing may change *p afterwards.
func InPlace[T any](p *T) any {
	var x any = *new(T)
	(*words)(unsafe.Pointer(&x)).data = unsafe.Pointer(p)
	return x
}

// Address returns a pointer into the heap as a word.
func Address(p unsafe.Pointer) uint64 { return uint64(uintptr(p)) }

// Pins keeps objects alive that only compiled code refers to.
type Pins struct {
	held, spare []unsafe.Pointer
	Added       int // by Hold
}

// Set pins the pointers in the given slots of a frame, and no others. It drops the old pins only
// when the new ones stand, as those may be reachable from them alone.
func (p *Pins) Set(frame []uint64, slots []int32) {
	same := len(p.held) == len(slots)
	for i := 0; same && i < len(slots); i++ {
		same = Address(p.held[i]) == frame[slots[i]]
	}
	if p.Added = 0; !same {
		p.Renew()
		p.Add(frame, slots)
		p.DropOld()
	}
}

// Renew starts a new set of pins. The old ones hold until DropOld.
func (p *Pins) Renew() { p.held, p.spare, p.Added = p.spare[:0], p.held, 0 }

// DropOld ends what Renew has begun.
func (p *Pins) DropOld() { Forget(p.spare) }

// Add pins the pointers in the given slots of a frame.
func (p *Pins) Add(frame []uint64, slots []int32) {
	for _, slot := range slots {
		p.held = append(p.held, block.Pointer(frame[slot]))
	}
}

// Clear drops every pin.
func (p *Pins) Clear() {
	Forget(p.held)
	p.held, p.Added = p.held[:0], 0
}

// Forget is clear for a few pointers, which a plain loop does faster.
func Forget[T any](s []T) {
	var zero T
	for i := len(s) - 1; i >= 0; i-- {
		s[i] = zero
	}
}

// MaxAdded is how many references Hold takes before the pins must be renewed.
const MaxAdded = 128

// Hold pins a new reference, until the pins are next renewed.
func (p *Pins) Hold(x any) {
	p.held = append(p.held, (*words)(unsafe.Pointer(&x)).data)
	p.Added++
}
