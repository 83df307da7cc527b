package element

import (
	"cmp"
	"math"
	"math/big"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/bigint"
	"github.com/numjit/numjit/internal/base/fault"
)

// narrowed returns z as an int or a uint if it fits one, and otherwise nil.
func narrowed(z *big.Int) any {
	switch {
	case z == nil:
		fault.Raise(fault.Type, "the integer is nil")
	case z.IsInt64():
		return int(z.Int64())
	case z.IsUint64():
		return uint(z.Uint64())
	}
	return nil
}

// Comparable returns a number that compares with every 64-bit integer as z does.
func Comparable(z *big.Int) any { return cmp.Or(narrowed(z), any(math.Inf(z.Sign()))) }

// bigNumber converts an integer beyond 64 bits for an element of dt.
func bigNumber(dt dtype.DType, z *big.Int) number {
	f := bigint.Float(z)
	switch {
	case dt.IsInteger():
		fault.Raise(fault.Overflow, "Python int too large to convert to %s", dt.Name())
	case dt.IsInexact() && math.IsInf(f, 0):
		fault.Raise(fault.Overflow, "int too large to convert to float")
	}
	return floating(f)
}

// bigText writes z, unless that would take long.
func bigText(z *big.Int) string {
	const mostBits = 14285 // those of Python's 4,300 digits
	if z.BitLen() > mostBits {
		fault.Raise(fault.Value, "an integer of %d bits is too long to convert to text", z.BitLen())
	}
	return z.String()
}
