package block

import (
	"math/bits"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
)

// ForScalar is like For with a count of 1, and also knows the pure operations of graphs.
func ForScalar(op ir.Op, t, from ir.Type) Func {
	switch op {
	case ir.AddOverflows:
		return addOverflows
	case ir.SubOverflows:
		return subOverflows
	case ir.MulOverflows:
		return mulOverflows
	}
	return For(op, t, from)
}

// Scalar computes one pure operation on the bits of its arguments.
func Scalar(op ir.Op, t, from ir.Type, a, b, c uint64) uint64 {
	w := [4]uint64{0, a, b, c}
	ForScalar(op, t, from)(ptr(&w[0]), ptr(&w[1]), ptr(&w[2]), ptr(&w[3]), 1)
	return w[0]
}

func addOverflows(d, a, b, _ ptr, _ int) {
	x, y := *(*int64)(a), *(*int64)(b)
	*(*bool)(d) = (x+y < x) != (y < 0)
}

func subOverflows(d, a, b, _ ptr, _ int) {
	x, y := *(*int64)(a), *(*int64)(b)
	*(*bool)(d) = (x-y > x) != (y < 0)
}

func mulOverflows(d, a, b, _ ptr, _ int) {
	x, y := *(*int64)(a), *(*int64)(b)
	high, low := bits.Mul64(uint64(x), uint64(y))
	*(*bool)(d) = int64(high)-x>>63&y-y>>63&x != int64(low)>>63
}

// Pointer returns the address that a word holds. Something else must keep its object alive.
func Pointer(word uint64) unsafe.Pointer { return *(*unsafe.Pointer)(ptr(&word)) }

// Read returns the bits of the value of type t at an address.
//
//go:nocheckptr
func Read(t ir.Type, address uint64) uint64 {
	p := Pointer(address)
	switch {
	case t == ir.Bool:
		return uint64(min(*(*uint8)(p), 1))
	case t.Size() == 1:
		return uint64(*(*uint8)(p))
	case t.Size() == 2:
		return uint64(*(*uint16)(p))
	case t.Size() == 4:
		return uint64(*(*uint32)(p))
	}
	return *(*uint64)(p)
}

// Write stores a value of type t at an address.
//
//go:nocheckptr
func Write(t ir.Type, address, value uint64) {
	switch p := Pointer(address); t.Size() {
	case 1:
		*(*uint8)(p) = uint8(value)
	case 2:
		*(*uint16)(p) = uint16(value)
	case 4:
		*(*uint32)(p) = uint32(value)
	default:
		*(*uint64)(p) = value
	}
}
