package expr

import (
	"math"

	"github.com/numjit/numjit/internal/jit/ir"
)

// Width returns the number of bits in x.
func (x V) Width() int { return 8 * x.Type().Size() }

// Signed returns the bits of x as a signed integer.
func (x V) Signed() V { return x.As(ir.I8 + x.sizeRank()) }

// Unsigned returns the bits of x as an unsigned integer.
func (x V) Unsigned() V { return x.As(ir.U8 + x.sizeRank()) }

func (x V) sizeRank() ir.Type { return [...]ir.Type{1: 0, 2: 1, 4: 2, 8: 3}[x.Type().Size()] }

// IsNaN reports whether the float x is a NaN.
func (x V) IsNaN() V { return x.Ne(x) }

// IsInf reports whether the float x is infinite.
func (x V) IsInf() V { return x.Abs().Eq(math.Inf(1)) }

// IsFinite reports whether the float x is neither infinite nor a NaN.
func (x V) IsFinite() V { return x.Abs().Lt(math.Inf(1)) }

// SignBit reports whether the top bit of x is set.
func (x V) SignBit() V { return x.Signed().Lt(0) }

// Sign returns the zero that has the sign of the float x.
func (x V) Sign() V { return x.And(uint64(1) << (x.Width() - 1)) }

// CopySign returns the magnitude of x with the sign of y.
func (x V) CopySign(y V) V { return x.Abs().Or(y.Sign()) }

// FlipSign returns x, negated if y has its sign bit set.
func (x V) FlipSign(y V) V { return x.Xor(y.Sign()) }
