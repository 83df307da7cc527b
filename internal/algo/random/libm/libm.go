// Package libm holds the elementary functions of the samplers.
//
// A sampler that rejects candidates needs one value at a time, where a call of a ufunc's
// kernel would cost more than all the rest. These functions look up tables instead, and
// nearly always round correctly, as the C libraries under NumPy do.
// Their bits are the same on every platform.
package libm

import (
	"math"

	"github.com/numjit/numjit/internal/base/arith"
)

// The high part of ln 2 is short, so its products with exponents are exact.
const (
	ln2Hi = 0x1.62e42fep-1
	ln2Lo = math.Ln2 - ln2Hi
)

// orderedSum returns a+b and its rounding error, where a is zero or has no lower exponent than b.
func orderedSum(a, b float64) (sum, err float64) {
	sum = a + b
	return sum, a - sum + b
}

func isPositive(x float64) bool { return math.Float64bits(x)-1 < 0x7ff<<52-1 }

// mulAdd is a·b + c with two roundings. On amd64, math.FMA costs a test of the CPU and spills.
func mulAdd(a, b, c float64) float64 { return float64(a*b) + c }

// logParts returns the logarithm of a positive, finite x as hi + lo - r²/2, where |r| ≤ 2^-7.
func logParts(x float64) (hi, lo, r float64) {
	bits := math.Float64bits(x)
	if bits < 1<<52 {
		bits = math.Float64bits(x*0x1p52) - 52<<52
	}
	// x is 2^k·m with m near 1, and m·inverse is 1+r. In two parts, nothing of that is rounded.
	offset := bits - logStart
	k, entry := float64(int64(offset)>>52), &logTable[offset>>45&127]
	bits -= offset & (0xfff << 52)
	top := math.Float64frombits(bits &^ (1<<26 - 1))
	r = mulAdd(math.Float64frombits(bits)-top, entry.inverse, mulAdd(top, entry.inverse, -1))
	hi, lo = orderedSum(mulAdd(k, ln2Hi, entry.hi), r)
	square := r * r
	series := mulAdd(square*square, mulAdd(square, 1.0/9, mulAdd(r, -1.0/8, 1.0/7)),
		mulAdd(square, mulAdd(r, -1.0/6, 1.0/5), mulAdd(r, -1.0/4, 1.0/3)))
	return hi, mulAdd(square*r, series, mulAdd(k, ln2Lo, entry.lo)+lo), r
}

// Log returns the natural logarithm.
func Log(x float64) float64 {
	if !isPositive(x) {
		return math.Log(x)
	}
	hi, lo, r := logParts(x)
	return hi + mulAdd(-0.5*r, r, lo)
}

// Logs is Log for each of dst, of the x at its position. Those are positive, finite and not subnormal.
func Logs(dst, x []float64) {
	for i := vectorLogs(dst, x[:len(dst)]); i < len(dst); i++ {
		dst[i] = Log(x[i])
	}
}

// Log1p returns log(1+x).
func Log1p(x float64) float64 {
	sum, err := arith.TwoSum(1, x)
	switch {
	case !isPositive(sum):
		return math.Log(sum)
	case math.Abs(x) < 0x1p-30:
		return math.FMA(-0.5*x, x, x)
	}
	hi, lo, r := logParts(sum)
	return hi + mulAdd(-0.5*r, r, lo+err/sum)
}

// expParts returns e^(x+tail) as 2^k·(hi+lo)·(1+r+rest), for |x| below 750.
func expParts(x, tail float64) (k int, hi, lo, r, rest float64) {
	const shifter = 0x1.8p52
	shifted := mulAdd(x, 128/math.Ln2, shifter)
	n, whole := shifted-shifter, int(int32(math.Float64bits(shifted)))
	r, rest = orderedSum(mulAdd(n, -ln2Hi/128, x), mulAdd(n, -ln2Lo/128, tail))
	entry, square := &expTable[whole&127], r*r
	series := mulAdd(square, mulAdd(square, 1.0/720, mulAdd(r, 1.0/120, 1.0/24)), mulAdd(r, 1.0/6, 0.5))
	return whole >> 7, entry.hi, entry.lo, r, mulAdd(square, series, rest)
}

func powerOfTwo(k int) float64 { return math.Float64frombits(uint64(k+1023) << 52) }

func exp(x, tail float64) float64 {
	if !(math.Abs(x) < 750) {
		return math.Exp(x)
	}
	k, hi, lo, r, rest := expParts(x, tail)
	lo = mulAdd(hi, r+rest, lo)
	if k < -1021 || k > 1022 {
		return math.Ldexp(hi+lo, k)
	}
	return float64((hi + lo) * powerOfTwo(k))
}

// Exp returns e^x.
func Exp(x float64) float64 { return exp(x, 0) }

// Expm1 returns e^x - 1.
func Expm1(x float64) float64 {
	if !(math.Abs(x) < 50) {
		return Exp(x) - 1
	}
	if math.Abs(x) < 0x1p-30 {
		return math.FMA(0.5*x, x, x)
	}
	k, hi, lo, r, rest := expParts(x, 0)
	lead := float64(hi * r)
	lo = mulAdd(hi, rest, mulAdd(lo, r, lo)+math.FMA(hi, r, -lead))
	hi, first := arith.TwoSum(hi, -powerOfTwo(-k))
	hi, second := arith.TwoSum(hi, lead)
	return float64((hi + (first + second + lo)) * powerOfTwo(k))
}

// Pow returns x^y, for an x that is not negative.
func Pow(x, y float64) float64 {
	if !isPositive(x) || !isPositive(math.Abs(y)) {
		return math.Pow(x, y)
	}
	hi, lo, r := logParts(x)
	square := float64(-0.5 * r * r)
	hi, err := orderedSum(hi, square)
	hi, lo = orderedSum(hi, lo+err+math.FMA(-0.5*r, r, -square))
	product := float64(y * hi)
	return exp(product, mulAdd(y, lo, math.FMA(y, hi, -product)))
}
