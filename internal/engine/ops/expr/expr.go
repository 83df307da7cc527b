// Package expr lets formulas over the IR builder read as formulas: x.Mul(x).Add(1).
// Wherever a method takes an any, it accepts a V or a Go number, which becomes a
// constant of the receiver's type.
package expr

import (
	"fmt"

	"github.com/numjit/numjit/internal/jit/ir"
)

// A V is a value in the trace that its builder is writing.
type V struct {
	b   *ir.Builder
	Ref ir.Ref
}

// Of returns the value r of b.
func Of(b *ir.Builder, r ir.Ref) V { return V{b, r} }

// Type returns the type of x.
func (x V) Type() ir.Type { return x.b.TypeOf(x.Ref) }

// Const returns c as a value of type t: an int or a float64 by value, a uint64 as bits.
func (x V) Const(t ir.Type, c any) V {
	switch c := c.(type) {
	case V:
		return c
	case int:
		return V{x.b, x.b.Int(t, int64(c))}
	case uint64:
		return V{x.b, x.b.Bits(t, c)}
	case float64:
		return V{x.b, x.b.Float(t, c)}
	}
	panic(fmt.Sprintf("expr: %T is no operand", c))
}

// Like returns c as a value of x's type.
func (x V) Like(c any) V { return x.Const(x.Type(), c) }

// Op applies op to x and the further arguments.
func (x V) Op(op ir.Op, rest ...any) V {
	args := [3]ir.Ref{x.Ref}
	for i, y := range rest {
		args[i+1] = x.Like(y).Ref
	}
	return V{x.b, x.b.Op(op, args[:1+len(rest)]...)}
}

// Add returns x + y.
func (x V) Add(y any) V { return x.Op(ir.Add, y) }

// Sub returns x - y.
func (x V) Sub(y any) V { return x.Op(ir.Sub, y) }

// From returns y - x.
func (x V) From(y any) V { return x.Like(y).Sub(x) }

// Mul returns x * y.
func (x V) Mul(y any) V { return x.Op(ir.Mul, y) }

// Div returns x / y.
func (x V) Div(y any) V { return x.Op(ir.Div, y) }

// Into returns y / x.
func (x V) Into(y any) V { return x.Like(y).Div(x) }

// FMA returns x*y + z, rounded once.
func (x V) FMA(y, z any) V { return x.Op(ir.FMA, y, z) }

// FMS returns x*y - z, rounded once.
func (x V) FMS(y, z any) V { return x.FMA(y, x.Like(z).Neg()) }

// FNMA returns z - x*y, rounded once.
func (x V) FNMA(y, z any) V { return x.Neg().FMA(y, z) }

// Neg returns -x.
func (x V) Neg() V { return x.Op(ir.Neg) }

// Abs returns |x|.
func (x V) Abs() V { return x.Op(ir.Abs) }

// Min returns x < y ? x : y.
func (x V) Min(y any) V { return x.Op(ir.Min, y) }

// Max returns x > y ? x : y.
func (x V) Max(y any) V { return x.Op(ir.Max, y) }

// AtMost limits x to y, and keeps a NaN in x.
func (x V) AtMost(y any) V { return x.Like(y).Min(x) }

// AtLeast raises x to y, and keeps a NaN in x.
func (x V) AtLeast(y any) V { return x.Like(y).Max(x) }

// Sqrt returns the square root of x.
func (x V) Sqrt() V { return x.Op(ir.Sqrt) }

// Floor rounds x down.
func (x V) Floor() V { return x.Op(ir.Floor) }

// Trunc rounds x towards zero.
func (x V) Trunc() V { return x.Op(ir.Trunc) }

// Rint rounds x to the nearest integer, ties to even.
func (x V) Rint() V { return x.Op(ir.Rint) }

// And returns x & y.
func (x V) And(y any) V { return x.Op(ir.And, y) }

// Or returns x | y.
func (x V) Or(y any) V { return x.Op(ir.Or, y) }

// Xor returns x ^ y.
func (x V) Xor(y any) V { return x.Op(ir.Xor, y) }

// Not returns the complement of x.
func (x V) Not() V { return x.Op(ir.Not) }

// Shl returns x << n.
func (x V) Shl(n any) V { return x.Op(ir.Shl, n) }

// Shr returns x >> n.
func (x V) Shr(n any) V { return x.Op(ir.Shr, n) }

// Eq returns x == y.
func (x V) Eq(y any) V { return x.Op(ir.Eq, y) }

// Ne returns x != y.
func (x V) Ne(y any) V { return x.Op(ir.Ne, y) }

// Lt returns x < y.
func (x V) Lt(y any) V { return x.Op(ir.Lt, y) }

// Le returns x <= y.
func (x V) Le(y any) V { return x.Op(ir.Le, y) }

// Gt returns x > y.
func (x V) Gt(y any) V { return x.Like(y).Lt(x) }

// Ge returns x >= y.
func (x V) Ge(y any) V { return x.Like(y).Le(x) }

// Select returns x ? yes : no. At least one of the two is a V.
func (x V) Select(yes, no any) V {
	typed, ok := yes.(V)
	if !ok {
		typed = no.(V)
	}
	return x.Op(ir.Select, typed.Like(yes), typed.Like(no))
}

// To converts x to t.
func (x V) To(t ir.Type) V { return V{x.b, x.b.Convert(x.Ref, t)} }

// As returns the bits of x as t.
func (x V) As(t ir.Type) V { return V{x.b, x.b.Bitcast(x.Ref, t)} }

// Lookup returns entry x of a table of t's bits.
func (x V) Lookup(t ir.Type, table []uint64) V { return V{x.b, x.b.Table(t, table, x.Ref)} }

// Fail sets bits in the status word where x holds.
func (x V) Fail(bits uint64) { x.b.Fail(x.Ref, bits) }

// Repeated returns the product of n ≥ 1 factors x, by squaring.
func Repeated[T any](x T, n int, times func(T, T) T) T {
	switch {
	case n == 1:
		return x
	case n%2 == 1:
		return times(Repeated(x, n-1, times), x)
	}
	root := Repeated(x, n/2, times)
	return times(root, root)
}
