// Package minifloat describes the storage formats of floats narrower than float32. A dtype
// with such a format is computed in float32, and rounded to the format after each step.
package minifloat

import (
	"math"

	"github.com/numjit/numjit/internal/base/typenum"
)

// A Format is a sign bit, an exponent and a mantissa, laid out as in IEEE 754.
type Format struct {
	Name      string
	Exp, Mant int // widths in bits
	Bias      int
	Specials  Specials

	// The rest is for the formats that are dtypes.
	Num  int  // the type number
	Char byte // the type character
}

// Specials says which bit patterns are no finite numbers.
type Specials uint8

// The ways of encoding infinity and NaN.
const (
	IEEE            Specials = iota // the greatest exponent holds the infinities and NaNs
	NaNOnly                         // the greatest magnitude is NaN
	NaNForMinusZero                 // the sign bit alone is NaN
	AllFinite
)

// The formats that are dtypes. All but Float16 are extensions, from the ml_dtypes package.
var (
	Float16  = &Format{"float16", 5, 10, 15, IEEE, 23, 'e'}
	BFloat16 = &Format{"bfloat16", 8, 7, 127, IEEE, typenum.BFloat16, 'E'}
	E4M3FN   = &Format{"float8_e4m3fn", 4, 3, 7, NaNOnly, typenum.Float8E4M3FN, '4'}
	E5M2     = &Format{"float8_e5m2", 5, 2, 15, IEEE, typenum.Float8E5M2, '5'}

	Extensions = []*Format{BFloat16, E4M3FN, E5M2}
)

var byNum = func() (table [typenum.Limit]*Format) {
	for _, f := range append([]*Format{Float16}, Extensions...) {
		table[f.Num] = f
	}
	return table
}()

// A numbered type is a dtype, which this package lies below.
type numbered interface{ Num() int }

// Of returns the storage format of a dtype, or nil if it has none.
func Of[D numbered](dt D) *Format {
	if num := dt.Num(); num >= 0 {
		return byNum[num]
	}
	return nil
}

// IsExtension reports whether a dtype comes from ml_dtypes, and so follows that package
// where it departs from NumPy's rules for float16.
func IsExtension[D numbered](dt D) bool {
	f := Of(dt)
	return f != nil && f != Float16
}

// Bits returns the width of an element.
func (f *Format) Bits() int { return 1 + f.Exp + f.Mant }

// Sign returns the sign bit.
func (f *Format) Sign() uint16 { return 1 << (f.Exp + f.Mant) }

// Top returns the greatest magnitude that is no NaN, as bits.
func (f *Format) Top() uint16 {
	switch f.Specials {
	case IEEE:
		return f.Sign() - 1<<f.Mant
	case NaNOnly:
		return f.Sign() - 2
	}
	return f.Sign() - 1
}

// Max returns the greatest finite value.
func (f *Format) Max() float32 {
	if f.Specials == IEEE {
		return f.Decode(f.Top() - 1)
	}
	return f.Decode(f.Top())
}

// Decode returns the value of an element.
func (f *Format) Decode(bits uint16) float32 {
	magnitude := bits & (f.Sign() - 1)
	exponent, mantissa := int(magnitude>>f.Mant), uint32(magnitude&(1<<f.Mant-1))
	var word uint32
	switch {
	case f.Specials == IEEE && magnitude >= f.Top():
		word = 0xff<<23 | mantissa<<(23-f.Mant)
	case magnitude > f.Top(), f.Specials == NaNForMinusZero && bits == f.Sign():
		word = 0x7fc00000
	case exponent == 0:
		word = math.Float32bits(float32(math.Ldexp(float64(mantissa), 1-f.Bias-f.Mant)))
	default:
		word = uint32(exponent-f.Bias+127)<<23 | mantissa<<(23-f.Mant)
	}
	if bits&f.Sign() != 0 {
		word |= 1 << 31
	}
	return math.Float32frombits(word)
}

// Encode returns the element nearest to x, ties to even, in the format of a dtype.
// What overflows is infinite, or NaN if the format has no infinity.
func (f *Format) Encode(x float32) uint16 {
	word := math.Float32bits(x)
	sign, size := uint16(word>>31)*f.Sign(), math.Abs(float64(x))
	overflow := f.Top() + 1
	if f.Specials == IEEE {
		overflow = f.Top()
	}
	switch {
	case x != x && f.Specials == IEEE:
		return sign | f.Top() | 1<<(f.Mant-1) | uint16(word>>(23-f.Mant))&(1<<f.Mant-1)
	case !(size <= math.MaxFloat32):
		return sign | overflow
	}
	// The count of last places includes the hidden bit, which carries into the exponent.
	exponent := max(int(word>>23&0xff)-127, 1-f.Bias)
	places := int(math.RoundToEven(math.Ldexp(size, f.Mant-exponent)))
	return sign | uint16(min((exponent+f.Bias-1)<<f.Mant+places, int(overflow)))
}

// Round returns the element that a cast of x gives. NumPy rounds once to float16, and
// ml_dtypes goes by way of float32.
func (f *Format) Round(x float64) uint16 {
	// Lost bits stick to the last one that float32 keeps, so that no false tie appears.
	const lost = 1<<29 - 1
	if word := math.Float64bits(x); f == Float16 && word&lost != 0 {
		x = math.Float64frombits(word&^lost | (lost + 1))
	}
	return f.Encode(float32(x))
}
