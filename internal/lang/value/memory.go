package value

import (
	"math"
	"slices"
	"strings"
	"unsafe"
)

// ItemSize is the memory that one item of a list or tuple takes.
const ItemSize = 16

// sampleSize is the least that is worth checking against the memory limit. Smaller
// allocations are sampled: one of them stands for all since the last sample.
const sampleSize = 1 << 14

// Reserve raises MemoryError unless n items of the given size fit in the memory limit.
func (r *Run) Reserve(n, size int) {
	if size > 0 && n > math.MaxInt/size {
		Raise(MemoryError, "cannot allocate %d items of %d bytes", n, size)
	}
	if n*size >= sampleSize {
		r.Env.Reserve(n * size)
	}
}

// Hold counts a new allocation against the memory limit for as long as it lives.
func (r *Run) Hold(p unsafe.Pointer, bytes int) {
	if r.unsampled += bytes; r.unsampled >= sampleSize {
		bytes, r.unsampled = r.unsampled, 0
		r.Env.Track(p, bytes)
		r.Env.Reserve(0)
	}
}

// Held is Hold for a new object, which it returns.
func Held[T any](r *Run, object *T) *T {
	r.Hold(unsafe.Pointer(object), int(unsafe.Sizeof(*object)))
	return object
}

// grow makes room in s for n more items, each charged at the given size.
func grow[S ~[]T, T any](r *Run, s S, n, size int) S {
	if n <= cap(s)-len(s) {
		return s
	}
	r.Reserve(max(n, len(s)+n), size)
	s = slices.Grow(s, n)
	r.Hold(unsafe.Pointer(unsafe.SliceData(s)), cap(s)*size)
	return s
}

// WriteText adds s to b, within the memory limit, and polls for cancellation.
func WriteText(r *Run, b *strings.Builder, s string) {
	r.Tick()
	growText(r, b, len(s))
	b.WriteString(s)
}

func growText(r *Run, b *strings.Builder, n int) {
	if n > b.Cap()-b.Len() {
		r.Reserve(2*b.Cap()+n, 1)
		b.Grow(n)
		r.Hold(unsafe.Pointer(unsafe.StringData(b.String())), b.Cap())
	}
}
