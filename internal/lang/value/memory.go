package value

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"unsafe"
)

// ItemSize is the memory that one item of a list or tuple takes.
const ItemSize = 16

// sampleSize is the least that is worth checking against the memory limit. Smaller
// allocations are sampled: one in about so many bytes stands for them all.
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
	if r.untilSample -= bytes; r.untilSample < 0 || bytes >= sampleSize {
		r.sample(p, bytes)
	}
}

// sample counts an allocation for all those like it that were passed over. The gaps between
// samples are exponential, so that no rhythm of allocation can fall between them.
func (r *Run) sample(p unsafe.Pointer, bytes int) {
	if bytes < sampleSize {
		bytes = int(float64(bytes) / -math.Expm1(-float64(bytes)/sampleSize))
	}
	r.untilSample = int(rand.ExpFloat64() * sampleSize)
	r.Env.Track(p, bytes)
	r.Env.Reserve(min(bytes, sampleSize))
}

// Held is Hold for a new object, which it returns.
func Held[T any](r *Run, object *T) *T {
	r.Hold(unsafe.Pointer(object), int(unsafe.Sizeof(*object)))
	return object
}

// Charged returns x, which has just been made, counted against the memory limit. It
// counts text, and the slots of a tuple or list, with the text in them.
func Charged(r *Run, x any) any {
	if items, ok := Items(x); ok && len(items) > 0 {
		r.Hold(unsafe.Pointer(&items[0]), (len(items)+2)*ItemSize)
		for i, item := range items {
			items[i] = chargedText(r, item)
		}
	}
	return chargedText(r, x)
}

// chargedText copies long text, since only memory that is known to be new can be held.
func chargedText(r *Run, x any) any {
	const short = 64
	if s, ok := x.(string); ok && len(s) > short {
		return concatText(r, s, "")
	}
	if b, ok := x.(Bytes); ok && len(b) > short {
		return Bytes(concatText(r, string(b), ""))
	}
	return x
}

// NewSlice returns start:stop:step, counted against the memory limit.
func NewSlice(r *Run, start, stop, step any) any {
	var boxed any = Slice{start, stop, step}
	r.Hold(boxOf(boxed), 3*ItemSize)
	return boxed
}

// boxOf returns the address of the value in an interface.
func boxOf(x any) unsafe.Pointer { return (*[2]unsafe.Pointer)(unsafe.Pointer(&x))[1] }

// newTuple returns a tuple of n Nones, counted against the memory limit.
func newTuple(r *Run, n int) Tuple { return grow(r, Tuple{}, n, ItemSize)[:n] }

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
