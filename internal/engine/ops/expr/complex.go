package expr

import "github.com/numjit/numjit/internal/jit/ir"

// A C is a complex number.
type C struct{ Re, Im V }

// Like returns the constant c in z's type.
func (z C) Like(c complex128) C { return C{z.Re.Like(real(c)), z.Re.Like(imag(c))} }

// Add returns z + w.
func (z C) Add(w C) C { return C{z.Re.Add(w.Re), z.Im.Add(w.Im)} }

// Sub returns z - w.
func (z C) Sub(w C) C { return C{z.Re.Sub(w.Re), z.Im.Sub(w.Im)} }

// Scale multiplies both parts by the real k.
func (z C) Scale(k any) C { return C{z.Re.Mul(k), z.Im.Mul(k)} }

// Neg returns -z.
func (z C) Neg() C { return C{z.Re.Neg(), z.Im.Neg()} }

// Conj returns the conjugate of z.
func (z C) Conj() C { return C{z.Re, z.Im.Neg()} }

// To converts both parts to t.
func (z C) To(t ir.Type) C { return C{z.Re.To(t), z.Im.To(t)} }

// Eq returns z == w.
func (z C) Eq(w C) V { return z.Re.Eq(w.Re).And(z.Im.Eq(w.Im)) }

// IsNaN reports whether either part is a NaN.
func (z C) IsNaN() V { return z.Re.IsNaN().Or(z.Im.IsNaN()) }

// IsInf reports whether either part is infinite.
func (z C) IsInf() V { return z.Re.IsInf().Or(z.Im.IsInf()) }

// IsFinite reports whether both parts are finite.
func (z C) IsFinite() V { return z.Re.IsFinite().And(z.Im.IsFinite()) }

// SelectC returns x ? yes : no.
func (x V) SelectC(yes, no C) C { return C{x.Select(yes.Re, no.Re), x.Select(yes.Im, no.Im)} }

// IfC is If for a complex number.
func IfC(cond V, usual C, rare func() C) C {
	parts := IfAll(cond, []V{usual.Re, usual.Im}, func() []V {
		z := rare()
		return []V{z.Re, z.Im}
	})
	return C{parts[0], parts[1]}
}
