package block

import "github.com/numjit/numjit/internal/jit/ir"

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
	z, x, y := views3[T, T](d, a, b, n)
	for i := range z {
		z[i] = x[i] & y[i]
	}
}

func or[T unsigned](d, a, b, _ ptr, n int) {
	z, x, y := views3[T, T](d, a, b, n)
	for i := range z {
		z[i] = x[i] | y[i]
	}
}

func xor[T unsigned](d, a, b, _ ptr, n int) {
	z, x, y := views3[T, T](d, a, b, n)
	for i := range z {
		z[i] = x[i] ^ y[i]
	}
}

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
