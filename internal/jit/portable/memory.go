package portable

import (
	"bytes"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
)

type ptr = unsafe.Pointer

type word interface {
	uint8 | uint16 | uint32 | uint64
}

// access holds the loops that move values, by their width.
var access = [9]struct {
	fill    func(d ptr, bits uint64, n int)
	count   func(d ptr, from, n int)
	gather  func(d, p ptr, stride int, offsets ptr, n int)
	scatter func(p ptr, stride int, a ptr, n int)
	single  func(in ir.Inst, value slot) func(m *machine, n int)
	lookUp  func(d ptr, table []uint64, indices ptr, indexSize, n int)
}{
	1: {fill[uint8], count[uint8], gather[uint8], scatter[uint8], single[uint8], lookUp[uint8]},
	2: {fill[uint16], count[uint16], gather[uint16], scatter[uint16], single[uint16], lookUp[uint16]},
	4: {fill[uint32], count[uint32], gather[uint32], scatter[uint32], single[uint32], lookUp[uint32]},
	8: {fill[uint64], count[uint64], gather[uint64], scatter[uint64], single[uint64], lookUp[uint64]},
}

func view[T any](p ptr, n int) []T { return unsafe.Slice((*T)(p), n) }

func fill[T word](d ptr, bits uint64, n int) {
	z := view[T](d, n)
	for i := range z {
		z[i] = T(bits)
	}
}

func count[T word](d ptr, from, n int) {
	z := view[T](d, n)
	for i := range z {
		z[i] = T(from + i)
	}
}

func gather[T word](d, p ptr, stride int, offsets ptr, n int) {
	z := view[T](d, n)
	if offsets != nil {
		for i, offset := range view[int64](offsets, n) {
			z[i] = *(*T)(unsafe.Add(p, i*stride+int(offset)))
		}
		return
	}
	if stride == int(unsafe.Sizeof(T(0))) {
		copy(z, view[T](p, n))
		return
	}
	for i := range z {
		z[i] = *(*T)(unsafe.Add(p, i*stride))
	}
}

func scatter[T word](p ptr, stride int, a ptr, n int) {
	if stride == int(unsafe.Sizeof(T(0))) {
		copy(view[T](p, n), view[T](a, n))
		return
	}
	for i, v := range view[T](a, n) {
		*(*T)(unsafe.Add(p, i*stride)) = v
	}
}

// single returns a Load or a Store of one column, without the cost of a loop.
func single[T word](in ir.Inst, value slot) func(m *machine, n int) {
	if in.Op == ir.Load {
		return func(m *machine, _ int) {
			p, _ := m.locate(&in)
			*(*T)(m.slots[value]) = *(*T)(p)
		}
	}
	return func(m *machine, _ int) {
		p, _ := m.locate(&in)
		*(*T)(p) = *(*T)(m.slots[value])
	}
}

// lookUp reads only the low half of a 64-bit index, as the mask drops the rest.
func lookUp[T word](d ptr, table []uint64, indices ptr, indexSize, n int) {
	z := view[T](d, n)
	for i := range z {
		z[i] = T(table[*(*uint32)(unsafe.Add(indices, i*indexSize))&uint32(len(table)-1)])
	}
}

func normalise(d ptr, n int) {
	z := view[bool](d, n)
	for i, v := range view[uint8](d, n) {
		z[i] = v != 0
	}
}

func anyTrue(p ptr, n int) bool { return bytes.IndexByte(view[byte](p, n), 1) >= 0 }
