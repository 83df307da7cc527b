// Package libm holds the elementary functions of the samplers.
//
// A sampler that rejects candidates needs one value at a time, where a call of a ufunc's
// kernel would cost more than all the rest. These functions look up tables instead, and
// round correctly for all but about one argument in a thousand, as the C libraries under
// NumPy nearly do. Their bits are the same on every platform.
package libm

import "math"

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

func exactSum(a, b float64) (sum, err float64) {
	sum = a + b
	part := sum - a
	return sum, a - (sum - part) + (b - part)
}

func isPositive(x float64) bool { return math.Float64bits(x)-1 < 0x7ff<<52-1 }

// logPair returns the logarithm of a positive, finite x to about 68 bits.
func logPair(x float64) (hi, lo float64) {
	bits := math.Float64bits(x)
	if bits < 1<<52 {
		bits = math.Float64bits(x*0x1p52) - 52<<52
	}
	// x is 2^k·m with m near 1, and m·inverse is 1+r with no rounding.
	offset := bits - logStart
	k, entry := float64(int64(offset)>>52), &logTable[offset>>45&127]
	r := math.FMA(math.Float64frombits(bits-offset&(0xfff<<52)), entry.inverse, -1)
	hi, first := orderedSum(float64(k*ln2Hi)+entry.hi, r)
	half, square := float64(-0.5*r), float64(r*r)
	hi, second := orderedSum(hi, float64(half*r))
	series := math.FMA(square, math.FMA(square, math.FMA(square, 1.0/9, math.FMA(r, -1.0/8, 1.0/7)),
		math.FMA(r, -1.0/6, 1.0/5)), math.FMA(r, -1.0/4, 1.0/3))
	lo = math.FMA(k, ln2Lo, entry.lo) + first + second + math.FMA(half, r, -float64(half*r))
	return hi, math.FMA(square*r, series, lo)
}

// Log returns the natural logarithm.
func Log(x float64) float64 {
	if !isPositive(x) {
		return math.Log(x)
	}
	hi, lo := logPair(x)
	return hi + lo
}

// Log1p returns log(1+x).
func Log1p(x float64) float64 {
	sum, err := exactSum(1, x)
	switch {
	case !isPositive(sum):
		return math.Log(sum)
	case math.Abs(x) < 0x1p-30:
		return math.FMA(-0.5*x, x, x)
	}
	hi, lo := logPair(sum)
	return hi + (lo + err/sum)
}

// expPair returns e^(x+tail) as 2^k·(hi+lo), for |x| below 750.
func expPair(x, tail float64) (k int, hi, lo float64) {
	const shifter = 0x1.8p52
	n := math.FMA(x, 128/math.Ln2, shifter) - shifter
	r, small := exactSum(math.FMA(n, -ln2Hi/128, x), math.FMA(n, -ln2Lo/128, tail))
	entry, square := &expTable[int(n)&127], float64(r*r)
	series := math.FMA(square, math.FMA(square, 1.0/720, math.FMA(r, 1.0/120, 1.0/24)), math.FMA(r, 1.0/6, 0.5))
	lead := float64(entry.hi * r)
	hi, lo = orderedSum(entry.hi, lead)
	lo += math.FMA(entry.hi, r, -lead) + math.FMA(entry.lo, r, entry.lo)
	return int(n) >> 7, hi, math.FMA(entry.hi, math.FMA(square, series, small), lo)
}

func powerOfTwo(k int) float64 { return math.Float64frombits(uint64(k+1023) << 52) }

func exp(x, tail float64) float64 {
	if !(math.Abs(x) < 750) {
		return math.Exp(x)
	}
	k, hi, lo := expPair(x, tail)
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
	k, hi, lo := expPair(x, 0)
	hi, err := exactSum(hi, -powerOfTwo(-k))
	return float64((hi + (err + lo)) * powerOfTwo(k))
}

// Pow returns x^y, for an x that is not negative.
func Pow(x, y float64) float64 {
	if !isPositive(x) || !isPositive(math.Abs(y)) {
		return math.Pow(x, y)
	}
	hi, lo := orderedSum(logPair(x))
	product := float64(y * hi)
	return exp(product, math.FMA(y, lo, math.FMA(y, hi, -product)))
}

// Logs is Log for each of x.
func Logs(dst, x []float64) {
	for i := range x {
		dst[i] = Log(x[i])
	}
}
