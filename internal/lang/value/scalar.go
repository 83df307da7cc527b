package value

import (
	"math"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/arith"
)

// Scalar is a NumPy scalar of a boolean, numeric or time dtype, in native byte
// order. Bits and Imag together are the memory of the element, padded with
// zeros: an int8 -1 is 0xff, and a complex64 lies wholly in Bits.
type Scalar struct {
	DType      dtype.DType
	Bits, Imag uint64
}

// Data returns the address of the element.
func (s *Scalar) Data() unsafe.Pointer { return unsafe.Pointer(&s.Bits) }

// Float64 returns f as an np.float64.
func Float64(f float64) Scalar { return Scalar{DType: dtype.Float64, Bits: math.Float64bits(f)} }

// Int64 returns n as an np.int64.
func Int64(n int) Scalar { return Scalar{DType: dtype.Int64, Bits: uint64(n)} }

// Bool returns b as an np.bool.
func Bool(b bool) Scalar { return Scalar{DType: dtype.Bool, Bits: uint64(arith.OneIf(b))} }
