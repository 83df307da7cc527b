package pymath

import (
	"math"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/ops/scalar"
)

// Gamma and its logarithm use Lanczos's approximation, with Boost's coefficients for 53 bits.
// CPython does so too, and is several ULP from a C library's results.
const lanczosG = 6.024680040776729583740234375

var lanczosTerms = [...]struct{ numerator, denominator float64 }{
	{23531376880.410759688572, 0}, {42919803642.649098768957, 39916800}, {35711959237.355668049440, 120543840},
	{17921034426.037209699919, 150917976}, {6039542586.3520280050642, 105258076}, {1439720407.3117216736632, 45995730},
	{248874557.86205415651146, 13339535}, {31426415.585400194380614, 2637558}, {2876370.6289353724412254, 357423},
	{186056.26539522349504029, 32670}, {8071.6720023658162106380, 1925}, {210.82427775157934587250, 66},
	{2.5066282746310002701649, 1},
}

// lanczosSum is a ratio of polynomials, which for a large x are taken in 1/x.
func lanczosSum(x float64) float64 {
	var above, below float64
	for i, term := range lanczosTerms {
		if x < 5 {
			term = lanczosTerms[len(lanczosTerms)-1-i]
			above, below = float64(above*x)+term.numerator, float64(below*x)+term.denominator
		} else {
			above, below = above/x+term.numerator, below/x+term.denominator
		}
	}
	return above / below
}

// sinPi is sin(πx), for a positive x.
func sinPi(x float64) float64 {
	y := math.Mod(x, 2)
	quadrant := math.Round(2 * y)
	angle := math.Pi * (y - quadrant/2)
	switch quadrant {
	case 1:
		return scalar.Float(ops.Cos, angle)
	case 2:
		return -scalar.Float(ops.Sin, angle)
	case 3:
		return -scalar.Float(ops.Cos, angle)
	}
	return scalar.Float(ops.Sin, angle)
}

func checkGammaPole(x float64) {
	if x <= 0 && x-math.Floor(x) == 0 {
		raiseDomain()
	}
}

func gamma(x float64) float64 {
	checkGammaPole(x)
	size := math.Abs(x)
	switch {
	case math.IsInf(x, -1), math.IsNaN(x):
		return arith.NaN()
	case x == math.Floor(x) && x <= 23: // exact
		product := 1.0
		for x--; x > 1; x-- {
			product *= x
		}
		return product
	case size < 1e-20:
		return 1 / x
	case x > 200:
		return math.Inf(1)
	case x < -200:
		return math.Copysign(0, -sinPi(size))
	}
	const shift = lanczosG - 0.5
	y := size + shift
	lost := (y - max(size, shift) - min(size, shift)) * lanczosG / y // in rounding y
	power, times := size-0.5, 1
	if size >= 140 { // the whole power would overflow
		power, times = float64(size/2)-0.25, 2
	}
	factor, result := scalar.Float(ops.Power, y, power), 0.0
	if x > 0 {
		result = lanczosSum(size) / scalar.Float(ops.Exp, y)
		for result += float64(lost * result); times > 0; times-- {
			result *= factor
		}
		return result
	}
	result = -math.Pi / sinPi(size) / size * scalar.Float(ops.Exp, y) / lanczosSum(size)
	for result -= float64(lost * result); times > 0; times-- {
		result /= factor
	}
	return result
}

func logGamma(x float64) float64 {
	checkGammaPole(x)
	log, size := func(x float64) float64 { return scalar.Float(ops.Log, x) }, math.Abs(x)
	switch {
	case !arith.IsFinite(x):
		return size
	case x == 1 || x == 2:
		return 0
	case size < 1e-20:
		return -log(size)
	}
	result := log(lanczosSum(size)) - lanczosG + float64((size-0.5)*(log(size+lanczosG-0.5)-1))
	if x < 0 {
		const logPi = 1.144729885849400174143427351353058711647
		return logPi - log(math.Abs(sinPi(size))) - log(size) - result
	}
	return result
}
