package libm

import (
	"math"
	"sync"

	"github.com/numjit/numjit/internal/base/arith"
)

// A pair is the unevaluated sum of two floats, for twice the precision.
type pair struct{ hi, lo float64 }

func pairOfSum(a, b float64) pair {
	hi, lo := arith.TwoSum(a, b)
	return pair{hi, lo}
}

func (a pair) plus(b pair) pair {
	s := pairOfSum(a.hi, b.hi)
	return pairOfSum(s.hi, s.lo+(a.lo+b.lo))
}

func (a pair) times(b pair) pair {
	p := float64(a.hi * b.hi)
	return pairOfSum(p, math.FMA(a.hi, b.lo, math.FMA(a.lo, b.hi, math.FMA(a.hi, b.hi, -p))))
}

const (
	sectors  = 512 // of a circle
	sectorHi = float64(2 * math.Pi / sectors)
	sectorLo = 1.2246467991473532e-16 * 2 / sectors
)

// sines holds the sine at the start of each sector, by Taylor's series in the first quadrant.
var sines = sync.OnceValue(func() *[sectors]pair {
	var table [sectors]pair
	for k := 1; k <= sectors/4; k++ {
		x := pair{sectorHi, sectorLo}.times(pair{float64(k), 0})
		square, sum := x.times(x), x
		for n, term := 3.0, x; math.Abs(term.hi) > 0x1p-90; n += 2 {
			divisor := float64(n * (1 - n))
			term = term.times(square).times(pair{1 / divisor, math.FMA(-divisor, 1/divisor, 1) / divisor})
			sum = sum.plus(term)
		}
		table[k], table[sectors/2-k] = sum, sum
		table[sectors/2+k], table[sectors-k] = pair{-sum.hi, -sum.lo}, pair{-sum.hi, -sum.lo}
	}
	return &table
})

// Sincos returns the sine and the cosine of an angle from 0 to 2π, nearly always rounded correctly.
func Sincos(x float64) (sin, cos float64) {
	k := int(float64(x*(1/sectorHi)) + 0.5)
	rest := pairOfSum(math.FMA(-float64(k), sectorHi, x), float64(-float64(k)*sectorLo))
	square := float64(rest.hi * rest.hi)
	cosLess1 := float64(square * math.FMA(square, math.FMA(square, -1.0/720, 1.0/24), -0.5))
	rest.lo = math.FMA(float64(square*rest.hi), math.FMA(square, math.FMA(square, -1.0/5040, 1.0/120), -1.0/6), rest.lo)
	table := sines()
	shifted := func(k int) float64 {
		s, c := table[k%sectors], table[(k+sectors/4)%sectors]
		product := float64(c.hi * rest.hi)
		sum := pairOfSum(s.hi, product)
		small := math.FMA(c.hi, rest.lo, math.FMA(c.lo, rest.hi, math.FMA(c.hi, rest.hi, -product)))
		return sum.hi + math.FMA(s.hi, cosLess1, sum.lo+s.lo+small)
	}
	return shifted(k), shifted(k + sectors/4)
}
