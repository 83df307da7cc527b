// Package bigint is the arithmetic of math/big in steps that can be interrupted.
//
// One call of math/big on operands of megabytes runs for minutes. The functions here cut
// such work into pieces of about a millisecond, and poll between them. They never
// change their operands.
package bigint

import (
	"math"
	"math/big"
	"math/bits"
	"slices"
)

// A Poller stops the work, by a panic, if it is no longer wanted.
type Poller interface{ Poll() }

// pieceWork is how many products of two words are left to one call of math/big.
// Tests lower it.
var pieceWork = 1 << 22

var one = big.NewInt(1)

// Words is the length of x's magnitude.
func Words(x *big.Int) int { return len(x.Bits()) }

// split returns the magnitude of x as high<<(n words) + low. They share x's memory.
func split(x *big.Int, n int) (high, low *big.Int) {
	words := x.Bits()
	n = min(n, len(words))
	return new(big.Int).SetBits(words[n:]), new(big.Int).SetBits(words[:n:n])
}

// join returns high<<(n words) + low.
func join(high, low *big.Int, n int) *big.Int {
	z := new(big.Int).Lsh(high, uint(n)*bits.UintSize)
	return z.Add(z, low)
}

func magnitude(x *big.Int) *big.Int { return new(big.Int).SetBits(x.Bits()) }

// Mul returns a*b. Above the size of a piece it takes Karatsuba's steps itself.
func Mul(p Poller, a, b *big.Int) *big.Int {
	if Words(a) < Words(b) {
		a, b = b, a
	}
	if Words(b) <= 1 || Words(a)*Words(b) <= pieceWork {
		return new(big.Int).Mul(a, b)
	}
	p.Poll()
	half := (Words(a) + 1) / 2
	a1, a0 := split(a, half)
	b1, b0 := split(b, half)
	var z *big.Int
	if b1.Sign() == 0 {
		z = join(Mul(p, a1, b0), Mul(p, a0, b0), half)
	} else {
		high, low := Mul(p, a1, b1), Mul(p, a0, b0)
		middle := Mul(p, new(big.Int).Add(a1, a0), new(big.Int).Add(b1, b0))
		z = join(join(high, middle.Sub(middle, high).Sub(middle, low), half), low, half)
	}
	if a.Sign() != b.Sign() {
		z.Neg(z)
	}
	return z
}

// Floor turns the quotient and remainder of a truncating division by b into those of Python's.
func Floor(q, rest, b *big.Int) {
	if rest.Sign() != 0 && rest.Sign() != b.Sign() {
		q.Sub(q, one)
		rest.Add(rest, b)
	}
}

// DivMod returns a/b rounded down, and the remainder, which has the sign of b.
func DivMod(p Poller, a, b *big.Int) (q, rest *big.Int) {
	q, rest = divide(p, magnitude(a), magnitude(b))
	if a.Sign() != b.Sign() {
		q.Neg(q)
	}
	if a.Sign() < 0 {
		rest.Neg(rest)
	}
	Floor(q, rest, b)
	return q, rest
}

// divide is DivMod for naturals. It finds a long quotient a half at a time, and a short
// one from the leading words of the operands, which make it too large by at most 1.
func divide(p Poller, a, b *big.Int) (q, rest *big.Int) {
	length := Words(a) - Words(b) + 1
	if length <= 2 || Words(b) <= 4 || length*Words(b) <= pieceWork {
		return new(big.Int).QuoRem(a, b, new(big.Int))
	}
	p.Poll()
	if dropped := Words(b) - length - 1; dropped > 0 {
		leadingA, _ := split(a, dropped)
		leadingB, _ := split(b, dropped)
		q, _ = divide(p, leadingA, leadingB)
		product := Mul(p, q, b)
		for rest = product.Sub(a, product); rest.Sign() < 0; rest.Add(rest, b) {
			q.Sub(q, one)
		}
		return q, rest
	}
	high, low := split(a, length/2)
	q1, rest := divide(p, high, b)
	q0, rest := divide(p, join(rest, low, length/2), b)
	return join(q1, q0, length/2), rest
}

// Pow returns a to the power n.
func Pow(p Poller, a *big.Int, n uint) *big.Int {
	zeros := a.TrailingZeroBits() // a shift is cheaper than their share of the products
	odd, z := new(big.Int).Rsh(a, zeros), big.NewInt(1)
	for i := bits.Len(n) - 1; i >= 0; i-- {
		if z = Mul(p, z, z); n>>i&1 != 0 {
			z = Mul(p, z, odd)
		}
	}
	return z.Lsh(z, zeros*n)
}

// PowMod returns a to the natural power n, modulo a positive m.
func PowMod(p Poller, a, n, m *big.Int) *big.Int {
	_, a = DivMod(p, a, m)
	if Words(m)*Words(m) <= 4*pieceWork/(n.BitLen()+1) {
		return new(big.Int).Exp(a, n, m)
	}
	_, z := divide(p, one, m)
	for i := n.BitLen() - 1; i >= 0; i-- {
		p.Poll()
		if _, z = divide(p, Mul(p, z, z), m); n.Bit(i) != 0 {
			_, z = divide(p, Mul(p, z, a), m)
		}
	}
	return z
}

// PowModWord is PowMod for operands of one word.
func PowModWord(a, n, m uint64) uint64 {
	product := func(x, y uint64) uint64 {
		high, low := bits.Mul64(x, y)
		_, rest := bits.Div64(high, low, m)
		return rest
	}
	z := 1 % m
	for a %= m; n > 0; a, n = product(a, a), n>>1 {
		if n&1 != 0 {
			z = product(z, a)
		}
	}
	return z
}

// Inverse returns the x below a positive m for which a*x is 1 modulo m, or nil if there is none.
func Inverse(p Poller, a, m *big.Int) *big.Int {
	_, a = DivMod(p, a, m)
	if Words(m)*Words(m) <= pieceWork {
		return new(big.Int).ModInverse(a, m)
	}
	x, next := big.NewInt(1), new(big.Int)
	for b := m; b.Sign() != 0; {
		p.Poll()
		q, rest := divide(p, a, b)
		a, b, x, next = b, rest, next, x.Sub(x, Mul(p, q, next))
	}
	if a.Cmp(one) != 0 {
		return nil
	}
	_, x = DivMod(p, x, m)
	return x
}

// GCD returns the greatest common divisor, which is not negative.
func GCD(p Poller, a, b *big.Int) *big.Int {
	a, b = magnitude(a), magnitude(b)
	if a.Cmp(b) < 0 {
		a, b = b, a
	}
	for b.Sign() != 0 && Words(a)*Words(b) > pieceWork {
		p.Poll()
		a, b = lehmerStep(p, a, b)
	}
	return new(big.Int).GCD(nil, nil, a, b)
}

// lehmerStep takes as many of Euclid's steps as the leading bits of a >= b decide, and at
// least one: Algorithm L of Knuth's section 4.5.2.
func lehmerStep(p Poller, a, b *big.Int) (*big.Int, *big.Int) {
	shift := uint(max(a.BitLen()-62, 0))
	x, y := new(big.Int).Rsh(a, shift).Int64(), new(big.Int).Rsh(b, shift).Int64()
	var aa, ab, ba, bb int64 = 1, 0, 0, 1
	for y+ba != 0 && y+bb != 0 {
		q := (x + aa) / (y + ba)
		if q != (x+ab)/(y+bb) {
			break
		}
		aa, ab, ba, bb, x, y = ba, bb, aa-q*ba, ab-q*bb, y, x-q*y
	}
	if ab == 0 {
		_, rest := divide(p, a, b)
		return b, rest
	}
	combine := func(i, j int64) *big.Int {
		z := new(big.Int).Mul(a, big.NewInt(i))
		return z.Add(z, new(big.Int).Mul(b, big.NewInt(j)))
	}
	return combine(aa, ab), combine(ba, bb)
}

// Sqrt returns the square root of a natural, rounded down. The root of the upper half is
// so near that one of Newton's steps leaves it too large by little.
func Sqrt(p Poller, n *big.Int) *big.Int {
	if Words(n) <= 2 {
		return new(big.Int).Sqrt(n)
	}
	shift := uint(n.BitLen()/4 - 1)
	x := Sqrt(p, new(big.Int).Rsh(n, 2*shift))
	q, _ := divide(p, new(big.Int).Rsh(n, shift), x)
	x.Lsh(x, shift).Add(x, q).Rsh(x, 1)
	for Mul(p, x, x).Cmp(n) > 0 {
		x.Sub(x, one)
	}
	return x
}

// Product returns the product of the count integers from first up.
func Product(p Poller, first *big.Int, count int) *big.Int {
	const leaf = 16
	if count > leaf {
		p.Poll()
		half := count / 2
		return Mul(p, Product(p, first, half), Product(p, new(big.Int).Add(first, big.NewInt(int64(half))), count-half))
	}
	z := big.NewInt(1)
	for factor := new(big.Int).Set(first); count > 0; count-- {
		z = Mul(p, z, factor)
		factor.Add(factor, one)
	}
	return z
}

// maxFloatBits is the length from which no integer fits a float64.
const maxFloatBits = 1025

// Float returns the nearest float64, which is an infinity if x is too large.
func Float(x *big.Int) float64 {
	if x.BitLen() >= maxFloatBits {
		return math.Inf(x.Sign())
	}
	f, _ := x.Float64()
	return f
}

// Ratio returns the float64 that is nearest to a/b.
func Ratio(a, b *big.Int) float64 {
	// A quotient of 64 bits, whose last says whether any were lost, rounds as the exact one does.
	shift := 64 - a.BitLen() + b.BitLen()
	x, y := new(big.Int).Lsh(magnitude(a), uint(max(shift, 0))), new(big.Int).Lsh(magnitude(b), uint(max(-shift, 0)))
	if x.QuoRem(x, y, y); y.Sign() != 0 {
		x.SetBit(x, 0, 1)
	}
	exact := new(big.Float).SetInt(x)
	f, _ := exact.SetMantExp(exact, min(max(-shift, -2*maxFloatBits), 2*maxFloatBits)).Float64()
	if (a.Sign() < 0) != (b.Sign() < 0) {
		return -f
	}
	return f
}

// QuoRem is q.QuoRem(a, b, rest), which takes much longer over a divisor of one word.
func QuoRem(q, rest, a, b *big.Int) {
	if Words(b) != 1 {
		q.QuoRem(a, b, rest)
		return
	}
	to := slices.Grow(q.Bits()[:0], Words(a))[:Words(a)]
	carry := DivWord(to, a.Bits(), uint(b.Bits()[0]))
	if q.SetBits(to); a.Sign() != b.Sign() {
		q.Neg(q)
	}
	if rest.SetUint64(uint64(carry)); a.Sign() < 0 {
		rest.Neg(rest)
	}
}

// DivWord divides a magnitude into one of the same length, and returns the remainder.
func DivWord(to, from []big.Word, divisor uint) (carry uint) {
	for i := len(from) - 1; i >= 0; i-- {
		var digit uint
		digit, carry = bits.Div(carry, uint(from[i]), divisor)
		to[i] = big.Word(digit)
	}
	return carry
}

// MulWord multiplies a magnitude into one that is a word longer.
func MulWord(to, from []big.Word, factor uint) {
	var carry uint
	for i, word := range from {
		high, low := bits.Mul(uint(word), factor)
		low, over := bits.Add(low, carry, 0)
		to[i], carry = big.Word(low), high+over
	}
	to[len(from)] = big.Word(carry)
}

// ModWord returns the magnitude of a modulo m, which is below 2^63. It keeps a remainder of two words, which
// it moves up by multiplying with powers of 2^64 modulo m, so that no step divides.
func ModWord(a *big.Int, m uint64) uint64 {
	_, once := bits.Div64(1%m, 0, m)
	_, twice := bits.Div64(once, 0, m)
	var high, low uint64
	for _, word := range slices.Backward(a.Bits()) {
		h1, l1 := bits.Mul64(low, once)
		h2, l2 := bits.Mul64(high, twice)
		sum, c1 := bits.Add64(l1, uint64(word), 0)
		sum, c2 := bits.Add64(sum, l2, 0)
		high, low = h1+h2+c1+c2, sum
	}
	return bits.Rem64(high, low, m)
}
