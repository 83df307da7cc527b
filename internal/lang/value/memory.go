package value

import (
	"math"
	"math/rand/v2"
	"strings"
	"unsafe"

	"github.com/numjit/numjit/internal/array/core"
)

// A run's memory is counted in two parts. Large buffers are checked against the limit before
// they are made, by the functions here, and counted for as long as they live. Everything
// else is found by a census of what the run can reach: see meter.go.

// ItemSize is the memory that one item of a list or tuple takes.
const ItemSize = 16

// largeSize is the least that is worth checking beforehand.
const largeSize = 1 << 14

// Reserve raises MemoryError unless n items of the given size fit in the memory limit.
func (r *Run) Reserve(n, size int) {
	if uint(n|size) >= 1<<31 || n*size >= largeSize {
		r.reserve(n, size)
	} else if r.unreserved += n * size; r.unreserved >= 4*largeSize {
		r.reserveSmall()
	}
}

// reserveSmall checks the small objects so far against the process's limit, which no census guards.
func (r *Run) reserveSmall() {
	bytes := r.unreserved
	r.unreserved = 0
	new(core.Env).Reserve(bytes)
}

func (r *Run) reserve(n, size int) {
	if size > 0 && n > math.MaxInt/size {
		Raise(MemoryError, "cannot allocate %d items of %d bytes", n, size)
	} else if n*size >= largeSize {
		if r.Env.Reserve(n * size); r.Machine != nil {
			r.Machine.Heavy = true
		}
		// A few large buffers can pass the limit before a loop's next poll.
		r.meter.untilClock = 0
		r.checkMemory()
		r.meter.raise()
	}
}

// track counts a new buffer, if it is large.
func (r *Run) track(p unsafe.Pointer, bytes int) {
	if bytes >= largeSize {
		r.Env.Track(p, bytes)
	}
}

// Hold counts what lies behind p for as long as p lives. It is for the types of other
// packages, which a census does not enter. A small object is counted by chance, and then for all like it.
func (r *Run) Hold(p unsafe.Pointer, bytes int) {
	if r.IsLimited() && rand.IntN(largeSize) < bytes {
		r.Env.Track(p, max(bytes, largeSize))
		r.Env.Reserve(largeSize)
	}
}

// IsLimited reports whether the run has a memory limit of its own.
func (r *Run) IsLimited() bool { return r.Env.Limit() > 0 }

// boxOf returns the address of the value in an interface.
func boxOf(x any) unsafe.Pointer { return (*[2]unsafe.Pointer)(unsafe.Pointer(&x))[1] }

// allocate returns n zeros, within the memory limit.
func allocate[S ~[]T, T any](r *Run, n int) S {
	var item T
	size := int(unsafe.Sizeof(item))
	r.Reserve(n, size)
	s := make(S, n)
	r.track(unsafe.Pointer(unsafe.SliceData(s)), n*size)
	return s
}

// grow makes room in s for n more items, within the memory limit.
func grow[S ~[]T, T any](r *Run, s S, n int) S {
	if n <= cap(s)-len(s) {
		return s
	}
	larger := allocate[S](r, max(n, len(s)+n))
	return larger[:copy(larger, s)]
}

// WriteText adds s to b, within the memory limit, and polls for cancellation.
func WriteText(r *Run, b *strings.Builder, s string) {
	r.Tick()
	GrowText(r, b, len(s))
	b.WriteString(s)
}

// GrowText makes room in b for n more bytes, within the memory limit.
func GrowText(r *Run, b *strings.Builder, n int) {
	if n > b.Cap()-b.Len() {
		r.Reserve(2*b.Cap()+n, 1)
		b.Grow(n)
		r.track(unsafe.Pointer(unsafe.StringData(b.String())), b.Cap())
	}
}
