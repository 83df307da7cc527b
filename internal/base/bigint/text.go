package bigint

import (
	"math/big"
	"math/bits"
	"strings"
)

// Digits writes the magnitude of x in a base from 2 to 36.
func Digits(p Poller, x *big.Int, base int) string {
	x = magnitude(x)
	if base&(base-1) == 0 || Words(x) <= 2 || Words(x)*Words(x) <= pieceWork {
		return x.Text(base)
	}
	p.Poll()
	count := x.BitLen() / bits.Len(uint(base)) / 2
	high, low := divide(p, x, Pow(p, big.NewInt(int64(base)), uint(count)))
	tail := Digits(p, low, base)
	return Digits(p, high, base) + strings.Repeat("0", count-len(tail)) + tail
}

// Parse reads digits that are known to be those of the base.
func Parse(p Poller, digits string, base int) *big.Int {
	if len(digits) <= 1 || len(digits) <= 4*pieceWork/len(digits) {
		z, _ := new(big.Int).SetString(digits, base)
		return z
	}
	p.Poll()
	count := len(digits) / 2
	z := Parse(p, digits[:len(digits)-count], base)
	if base&(base-1) == 0 {
		z.Lsh(z, uint(count*bits.TrailingZeros(uint(base))))
	} else {
		z = Mul(p, z, Pow(p, big.NewInt(int64(base)), uint(count)))
	}
	return z.Add(z, Parse(p, digits[len(digits)-count:], base))
}
