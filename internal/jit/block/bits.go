package block

import (
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
)

// bitOps holds the operations that see only a width, by that width.
var bitOps = [9]func(ir.Op) Func{1: bitOp[uint8], 2: bitOp[uint16], 4: bitOp[uint32], 8: bitOp[uint64]}

func bitOp[T unsigned](op ir.Op) Func {
	switch op {
	case ir.And:
		return and[T]
	case ir.Or:
		return or[T]
	case ir.Xor:
		return xor[T]
	case ir.Select:
		return choose[T]
	}
	return move[T]
}

func move[T unsigned](d, a, _, _ ptr, n int) { copy(view[T](d, n), view[T](a, n)) }

func and[T unsigned](d, a, b, _ ptr, n int) {
	i, size := 0, n*int(unsafe.Sizeof(T(0)))
	for ; i+32 <= size; i += 32 {
		z, x, y := words(d, i), words(a, i), words(b, i)
		z[0], z[1], z[2], z[3] = x[0]&y[0], x[1]&y[1], x[2]&y[2], x[3]&y[3]
	}
	for i /= int(unsafe.Sizeof(T(0))); i < n; i++ {
		*at[T](d, i) = *at[T](a, i) & *at[T](b, i)
	}
}

func or[T unsigned](d, a, b, _ ptr, n int) {
	i, size := 0, n*int(unsafe.Sizeof(T(0)))
	for ; i+32 <= size; i += 32 {
		z, x, y := words(d, i), words(a, i), words(b, i)
		z[0], z[1], z[2], z[3] = x[0]|y[0], x[1]|y[1], x[2]|y[2], x[3]|y[3]
	}
	for i /= int(unsafe.Sizeof(T(0))); i < n; i++ {
		*at[T](d, i) = *at[T](a, i) | *at[T](b, i)
	}
}

func xor[T unsigned](d, a, b, _ ptr, n int) {
	i, size := 0, n*int(unsafe.Sizeof(T(0)))
	for ; i+32 <= size; i += 32 {
		z, x, y := words(d, i), words(a, i), words(b, i)
		z[0], z[1], z[2], z[3] = x[0]^y[0], x[1]^y[1], x[2]^y[2], x[3]^y[3]
	}
	for i /= int(unsafe.Sizeof(T(0))); i < n; i++ {
		*at[T](d, i) = *at[T](a, i) ^ *at[T](b, i)
	}
}

// words lets a bitwise loop take 32 bytes at a time, whatever its lanes.
func words(p ptr, offset int) *[4]uint64 { return (*[4]uint64)(unsafe.Add(p, offset)) }

func choose[T unsigned](d, a, b, c ptr, n int) {
	z, x, y := views3[T, T](d, b, c, n)
	for i, cond := range view[uint8](a, n)[:len(z)] {
		z[i] = y[i] ^ (x[i]^y[i])&-T(cond)
	}
}

func notBool(d, a, _, _ ptr, n int) {
	z, x := views2[uint8, uint8](d, a, n)
	for i := range z {
		z[i] = x[i] ^ 1
	}
}
