package core

import (
	"runtime"
	"strings"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
)

// Small arrays share one allocation with their header.
type (
	tinyArray struct {
		Array
		memory [16]byte
	}
	smallArray struct {
		Array
		memory [128]byte
	}
)

// usesCgo says whether the program can call C. The runtime of such a program has done so already.
var usesCgo = runtime.NumCgoCall() > 0

// wordsFor returns at least n zeroed bytes, aligned for any element, and a spare one for the
// address of their end.
func wordsFor(n int) unsafe.Pointer { return unsafe.Pointer(&make([]uint64, n/8+1)[0]) }

const (
	hugePageThreshold = 4 << 20  // from this size a buffer asks for huge pages
	discardThreshold  = 16 << 20 // from this size zeros come from the system
)

// Zeros returns a new dense array of zero bytes, whose objects are the integer 0. A nil order is C order.
func Zeros(env *Env, dt dtype.DType, shape []int, order layout.Order) *Array {
	return allocate(env, dt, shape, order, true)
}

// Uninitialised is Zeros without the zeroing. The caller must write every byte
// before anyone else sees the array, as it holds the process's old memory.
func Uninitialised(env *Env, dt dtype.DType, shape []int, order layout.Order) *Array {
	return allocate(env, dt, shape, order, false)
}

// UninitialisedLike is Uninitialised with the dtype and layout of like, which is dense.
func UninitialisedLike(env *Env, like *Array) *Array {
	a := newArray(env, like.size*like.dtype.ItemSize(), false)
	a.DescribeLike(env, like)
	a.flags |= OwnsData
	a.countHeader()
	return a
}

// NewScalar returns a new zero with no axes, of a dtype that kernels handle.
func NewScalar(env *Env, dt dtype.DType) *Array {
	a := newArray(env, len(tinyArray{}.memory), true)
	a.dtype, a.size, a.flags, a.dims = dt, 1, CContiguous|FContiguous|OwnsData, &a.inline[0]
	a.join(env)
	return a
}

func allocate(env *Env, dt dtype.DType, shape []int, order layout.Order, zero bool) *Array {
	var a *Array
	if n := layout.Bytes(shape, dt.ItemSize()); dt.HasObject() {
		a = newObjects(env, dt, n, zero)
	} else {
		a = newArray(env, n, zero)
	}
	a.flags = OwnsData
	a.Describe(env, dt, shape, order)
	a.countHeader()
	return a
}

// newArray returns a blank header with n bytes of memory.
func newArray(env *Env, n int, zero bool) *Array {
	switch {
	case env.Scope() != nil:
		return env.scope.allocate(n, zero)
	case env.recycler().serves(n):
		return env.Recycler.allocate(env, n, zero)
	case usesCgo: // C is refused memory that lies in one allocation with a pointer
		if n <= len(smallArray{}.memory) {
			return &Array{data: wordsFor(n)}
		}
	case n <= len(tinyArray{}.memory):
		a := new(tinyArray)
		a.data = unsafe.Pointer(&a.memory)
		return &a.Array
	case n <= len(smallArray{}.memory):
		a := new(smallArray)
		a.data = unsafe.Pointer(&a.memory)
		return &a.Array
	}
	return &Array{data: unsafe.Pointer(freshBuffer(env, n, zero))}
}

// Scratch returns n zeroed elements of working memory, within env's limits. T holds no
// pointers, and the caller keeps nothing of the slice, as it ends with env's scope.
func Scratch[T any](env *Env, n int) []T {
	var element T
	size := layout.Bytes([]int{n}, int(unsafe.Sizeof(element)))
	if env.Scope() == nil || size < minBlock {
		return Make[T](env, n)
	}
	memory := env.scope.take(size, &holding{}).Data
	zeroMemory(unsafe.Slice((*byte)(memory), size))
	return unsafe.Slice((*T)(memory), n)
}

// Make returns n zeroed elements on Go's heap, within env's limits.
func Make[T any](env *Env, n int) []T {
	var element T
	size := layout.Bytes([]int{n}, int(unsafe.Sizeof(element)))
	env.Reserve(size)
	s := make([]T, n)
	env.Track(unsafe.Pointer(unsafe.SliceData(s)), size)
	return s
}

// Grow returns a copy of s with the given capacity, within env's limits.
func Grow[T any](env *Env, s []T, capacity int) []T {
	return append(Make[T](env, capacity)[:0], s...)
}

func freshBuffer(env *Env, n int, zero bool) *byte {
	env.Reserve(n)
	var memory []byte
	if zero && (n < discardThreshold || !canDiscard) {
		memory = make([]byte, n)
	} else if memory = unzeroed(n); zero {
		zeroMemory(memory)
	}
	env.recycler().dropIdlePages(n)
	if n >= hugePageThreshold {
		adviseHugePages(memory)
	}
	env.Track(unsafe.Pointer(&memory[0]), n)
	return &memory[0]
}

// zeroMemory clears memory. If that is large it gives the whole pages back to the system
// instead, so that they cost nothing until they are written.
func zeroMemory(memory []byte) {
	if len(memory) >= discardThreshold {
		const page = 64 << 10 // a multiple of every system's
		lead := int(-uintptr(unsafe.Pointer(&memory[0])) % page)
		end := lead + (len(memory)-lead)/page*page
		if discardPages(memory[lead:end]) {
			clear(memory[:lead])
			memory = memory[end:]
		}
	}
	clear(memory)
}

// unzeroed returns n bytes of collected memory as they are. A strings.Builder is the
// only public way to get them.
func unzeroed(n int) []byte {
	var b strings.Builder
	b.Grow(n)
	b.WriteByte(0)
	return unsafe.Slice(unsafe.StringData(b.String()), n)
}

// Joined returns a new array in C order whose bytes are those of the chunks, which must
// hold at least enough.
func Joined(env *Env, dt dtype.DType, shape []int, chunks [][]byte) *Array {
	a := Uninitialised(env, dt, shape, nil)
	memory := unsafe.Slice((*byte)(a.data), a.size*dt.ItemSize())
	for _, chunk := range chunks {
		memory = memory[copy(memory, chunk):]
	}
	return a
}
