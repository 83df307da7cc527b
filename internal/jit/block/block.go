// Package block defines what each pure operation of the IR computes, as a loop over
// a block of values. The portable back end runs these loops, and the optimiser folds
// constants with them. A Bool is the byte 0 or 1.
package block

import (
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
)

type ptr = unsafe.Pointer

// A Func writes n results to d from the arguments at a, b and c. The results may
// replace an argument of the same width.
type Func func(d, a, b, c unsafe.Pointer, n int)

type (
	unsigned interface {
		uint8 | uint16 | uint32 | uint64
	}
	integer interface {
		int8 | int16 | int32 | int64 | unsigned
	}
	float  interface{ float32 | float64 }
	number interface{ integer | float }
)

// For returns the loop of an operation with a result of type t whose first argument
// has the type from, or nil if there is no such operation.
func For(op ir.Op, t, from ir.Type) Func {
	switch {
	case op == ir.Select || op == ir.Bitcast || op == ir.And || op == ir.Or || op == ir.Xor:
		return bitOps[t.Size()](op)
	case op == ir.Not && t == ir.Bool:
		return notBool
	}
	switch from {
	case ir.I8:
		return intOp[int8](op, t)
	case ir.I16:
		return intOp[int16](op, t)
	case ir.I32:
		return intOp[int32](op, t)
	case ir.I64:
		return intOp[int64](op, t)
	case ir.Bool, ir.U8:
		return intOp[uint8](op, t)
	case ir.U16:
		return intOp[uint16](op, t)
	case ir.U32:
		return intOp[uint32](op, t)
	case ir.U64:
		return intOp[uint64](op, t)
	case ir.F32:
		return floatOp[float32, uint32](op, t)
	case ir.F64:
		return floatOp[float64, uint64](op, t)
	}
	return nil
}

func numberOp[T number](op ir.Op, t ir.Type) Func {
	switch op {
	case ir.Add:
		return add[T]
	case ir.Sub:
		return sub[T]
	case ir.Mul:
		return mul[T]
	case ir.Neg:
		return neg[T]
	case ir.Eq:
		return eq[T]
	case ir.Ne:
		return ne[T]
	case ir.Lt:
		return lt[T]
	case ir.Le:
		return le[T]
	case ir.Convert:
		return convertTo[T](t)
	}
	return nil
}

func convertTo[T number](t ir.Type) Func {
	switch t {
	case ir.I8, ir.U8:
		return convert[uint8, T]
	case ir.I16, ir.U16:
		return convert[uint16, T]
	case ir.I32, ir.U32:
		return convert[uint32, T]
	case ir.I64, ir.U64:
		return convert[uint64, T]
	case ir.F32:
		return convert[float32, T]
	case ir.F64:
		return convert[float64, T]
	}
	return nil
}

func view[T any](p ptr, n int) []T { return unsafe.Slice((*T)(p), n) }

func views2[D, S any](d, a ptr, n int) (z []D, x []S) {
	z = view[D](d, n)
	return z, view[S](a, n)[:len(z)]
}

func views3[D, S any](d, a, b ptr, n int) (z []D, x, y []S) {
	z = view[D](d, n)
	return z, view[S](a, n)[:len(z)], view[S](b, n)[:len(z)]
}

func at[T any](p ptr, i int) *T { return (*T)(unsafe.Add(p, i*int(unsafe.Sizeof(*new(T))))) }

// four serves the commonest loops, which are unrolled by hand as Go unrolls none.
func four[T any](p ptr, i int) *[4]T { return (*[4]T)(unsafe.Add(p, i*int(unsafe.Sizeof(*new(T))))) }

func add[T number](d, a, b, _ ptr, n int) {
	i := 0
	for ; i+4 <= n; i += 4 {
		z, x, y := four[T](d, i), four[T](a, i), four[T](b, i)
		z[0], z[1], z[2], z[3] = x[0]+y[0], x[1]+y[1], x[2]+y[2], x[3]+y[3]
	}
	for ; i < n; i++ {
		*at[T](d, i) = *at[T](a, i) + *at[T](b, i)
	}
}

func sub[T number](d, a, b, _ ptr, n int) {
	i := 0
	for ; i+4 <= n; i += 4 {
		z, x, y := four[T](d, i), four[T](a, i), four[T](b, i)
		z[0], z[1], z[2], z[3] = x[0]-y[0], x[1]-y[1], x[2]-y[2], x[3]-y[3]
	}
	for ; i < n; i++ {
		*at[T](d, i) = *at[T](a, i) - *at[T](b, i)
	}
}

func mul[T number](d, a, b, _ ptr, n int) {
	i := 0
	for ; i+4 <= n; i += 4 {
		z, x, y := four[T](d, i), four[T](a, i), four[T](b, i)
		z[0], z[1], z[2], z[3] = x[0]*y[0], x[1]*y[1], x[2]*y[2], x[3]*y[3]
	}
	for ; i < n; i++ {
		*at[T](d, i) = *at[T](a, i) * *at[T](b, i)
	}
}

func neg[T number](d, a, _, _ ptr, n int) {
	z, x := views2[T, T](d, a, n)
	for i := range z {
		z[i] = -x[i]
	}
}

func eq[T number](d, a, b, _ ptr, n int) {
	z, x, y := views3[bool, T](d, a, b, n)
	for i := range z {
		z[i] = x[i] == y[i]
	}
}

func ne[T number](d, a, b, _ ptr, n int) {
	z, x, y := views3[bool, T](d, a, b, n)
	for i := range z {
		z[i] = x[i] != y[i]
	}
}

func lt[T number](d, a, b, _ ptr, n int) {
	i := 0
	for ; i+4 <= n; i += 4 {
		z, x, y := four[bool](d, i), four[T](a, i), four[T](b, i)
		z[0], z[1], z[2], z[3] = x[0] < y[0], x[1] < y[1], x[2] < y[2], x[3] < y[3]
	}
	for ; i < n; i++ {
		*at[bool](d, i) = *at[T](a, i) < *at[T](b, i)
	}
}

func le[T number](d, a, b, _ ptr, n int) {
	z, x, y := views3[bool, T](d, a, b, n)
	for i := range z {
		z[i] = x[i] <= y[i]
	}
}

func convert[D, S number](d, a, _, _ ptr, n int) {
	i := 0
	for ; i+4 <= n; i += 4 {
		z, x := four[D](d, i), four[S](a, i)
		z[0], z[1], z[2], z[3] = D(x[0]), D(x[1]), D(x[2]), D(x[3])
	}
	for ; i < n; i++ {
		*at[D](d, i) = D(*at[S](a, i))
	}
}
