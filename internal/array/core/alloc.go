package core

import (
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

// hugePageThreshold is the size from which a buffer asks for huge pages.
const hugePageThreshold = 4 << 20

// Zeros returns a new dense array of zero bytes. A nil order is C order.
func Zeros(env *Env, dt dtype.DType, shape []int, order layout.Order) *Array {
	return allocate(env, dt, shape, order, true)
}

// Uninitialised is Zeros without the zeroing. The caller must write every byte
// before anyone else sees the array, as it holds the process's old memory.
func Uninitialised(env *Env, dt dtype.DType, shape []int, order layout.Order) *Array {
	return allocate(env, dt, shape, order, false)
}

// NewScalar returns a new zero with no axes, of a dtype that kernels handle.
func NewScalar(env *Env, dt dtype.DType) *Array {
	block := &tinyArray{Array: Array{dtype: dt, size: 1, flags: CContiguous | FContiguous | OwnsData}}
	block.data, block.dims = unsafe.Pointer(&block.memory), &block.inline[0]
	block.join(env)
	return &block.Array
}

func allocate(env *Env, dt dtype.DType, shape []int, order layout.Order, zero bool) *Array {
	var a *Array
	switch n := layout.Bytes(shape, dt.ItemSize()); {
	case n <= len(tinyArray{}.memory):
		block := new(tinyArray)
		a, block.data = &block.Array, unsafe.Pointer(&block.memory)
	case n <= len(smallArray{}.memory):
		block := new(smallArray)
		a, block.data = &block.Array, unsafe.Pointer(&block.memory)
	default:
		a = &Array{data: buffer(env, n, zero)}
	}
	a.flags = OwnsData
	a.Describe(env, dt, shape, order)
	a.countHeader()
	return a
}

// Make returns n zeroed elements of working memory, within env's limits.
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

func buffer(env *Env, n int, zero bool) unsafe.Pointer {
	if env == nil || !env.Pool.serves(n) {
		return unsafe.Pointer(freshBuffer(env, n, zero))
	}
	memory := env.Pool.take(n)
	if memory == nil {
		memory = freshBuffer(env, n, zero)
		env.Pool.add(memory, n)
	} else if zero {
		clear(unsafe.Slice(memory, n))
	}
	return unsafe.Pointer(memory)
}

func freshBuffer(env *Env, n int, zero bool) *byte {
	env.Reserve(n)
	var memory []byte
	if zero {
		memory = make([]byte, n)
	} else {
		memory = unzeroed(n)
	}
	if n >= hugePageThreshold {
		adviseHugePages(memory)
	}
	env.Track(unsafe.Pointer(&memory[0]), n)
	return &memory[0]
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
	memory := Elements[byte](a)
	for _, chunk := range chunks {
		memory = memory[copy(memory, chunk):]
	}
	return a
}
