// Package complexmath writes complex arithmetic and the elementary complex functions
// in the IR. Arithmetic rounds as NumPy's does; the functions have C99's special cases,
// and take double precision only unless they say otherwise.
package complexmath

import (
	"math"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/engine/ops/expr"
)

type (
	value  = expr.V
	number = expr.C
)

var (
	inf = math.Inf(1)
	nan = arith.NaN()
)

func of(re, im value) number { return number{Re: re, Im: im} }

// Mul returns z * w, with the fused steps of NumPy's vector loops.
func Mul(z, w number) number {
	return of(z.Re.FMS(w.Re, z.Im.Mul(w.Im)), z.Re.FMA(w.Im, z.Im.Mul(w.Re)))
}

// Square returns z * z.
func Square(z number) number { return Mul(z, z) }

// smith starts Smith's division by w. wide tells whether the real part is the
// greater, ratio is the lesser part over the greater, and norm is |w|² over the greater.
func smith(w number) (wide, ratio, norm value) {
	wide = w.Re.Abs().Ge(w.Im.Abs())
	greater, lesser := wide.Select(w.Re, w.Im), wide.Select(w.Im, w.Re)
	ratio = lesser.Div(greater)
	return wide, ratio, greater.Add(lesser.Mul(ratio))
}

// Div returns z / w.
func Div(z, w number) number {
	wide, ratio, norm := smith(w)
	re, im := z.Re.Mul(ratio), z.Im.Mul(ratio)
	q := wide.SelectC(of(z.Re.Add(im), z.Im.Sub(re)), of(re.Add(z.Im), im.Sub(z.Re))).Scale(norm.Into(1))
	return w.Eq(w.Like(0)).SelectC(z.Scale(inf), q)
}

// Reciprocal returns 1 / z.
func Reciprocal(z number) number {
	wide, ratio, norm := smith(z)
	return of(wide.Select(1, ratio).Div(norm), wide.Select(ratio, 1).Neg().Div(norm))
}

// Abs returns |z|, with the roundings of NumPy's vector loop.
func Abs(z number) value {
	a, b := z.Re.Abs(), z.Im.Abs()
	greater, lesser := a.Max(b), b.Min(a)
	ratio := greater.Eq(0).Select(lesser, lesser.Div(greater))
	return z.IsInf().Select(inf, ratio.FMA(ratio, 1).Sqrt().Mul(greater))
}

// Sign returns z / |z|, and zero for zero.
func Sign(z number) number {
	size := Abs(z)
	return expr.IfC(size.Gt(0).And(size.Lt(inf)).Not(), of(z.Re.Div(size), z.Im.Div(size)), func() number {
		unit := func(x value) value { return x.Sign().Or(1.0) }
		zero := size.Like(0)
		along := z.Re.IsInf().SelectC(of(unit(z.Re), zero), of(zero, unit(z.Im)))
		lost := size.IsNaN().Or(z.Re.IsInf().And(z.Im.IsInf()))
		return lost.SelectC(z.Like(complex(nan, nan)), size.Eq(0).SelectC(z.Like(0), along))
	})
}
