// Package sample turns random bits into samples, by the algorithms that NumPy uses and
// with the same order of arithmetic. Callers check the parameters.
//
// Products are converted before they are added, so that no platform fuses the two.
package sample

import (
	"math"

	"github.com/numjit/numjit/internal/algo/random/bitgen"
	"github.com/numjit/numjit/internal/algo/random/libm"
	"github.com/numjit/numjit/internal/array/core"
)

// A Sampler draws from a stream.
type Sampler struct {
	*bitgen.Stream
	// Legacy selects the algorithms of RandomState, which NumPy has frozen.
	Legacy bool
	// Gauss is the second normal of the polar method's last pair, if HasGauss.
	Gauss    float64
	HasGauss bool

	binomial binomialSetup
	poisson  poissonSetup
	frame    frame
	words    []uint32
}

// block is how many elements bulk work takes at a time, so that they stay in the first cache.
const block = 1024

// Blocks calls body on the short ranges that cover 0 to n, in order, unless the run is canceled.
func Blocks(env *core.Env, n int, body func(lo, hi int)) {
	for lo := 0; lo < n; lo += block {
		if lo%(8*block) == block {
			env.Poll()
		}
		body(lo, min(lo+block, n))
	}
}

// Float is the type of a continuous sample.
type Float interface{ float32 | float64 }

// times is a product that is rounded before its next use.
func times[F Float](a, b F) F { return F(a * b) } //nolint:unconvert // the conversion stops fusing

func log[F Float](x F) F { return F(libm.Log(float64(x))) }

func pow[F Float](x, y F) F { return F(libm.Pow(float64(x), float64(y))) }

// truncate converts as x86-64 does, where Go leaves the result to the platform.
func truncate(x float64) int {
	if math.Abs(x) < 0x1p63 {
		return int(x)
	}
	return math.MinInt
}

func floor(x float64) int { return truncate(math.Floor(x)) }
