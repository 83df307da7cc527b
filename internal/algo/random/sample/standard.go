package sample

import (
	"math"

	"github.com/numjit/numjit/internal/algo/random/bitgen"
	"github.com/numjit/numjit/internal/algo/random/libm"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/engine/parallel"
)

// Normal returns a standard normal.
func (s *Sampler) Normal() float64 {
	if s.Legacy {
		return s.polar()
	}
	for {
		if x, ok := anyNormal64(&reader[uint64]{stream: s.Stream}, s.Next()); ok {
			return x
		}
	}
}

// Normal32 is Normal in single precision.
func (s *Sampler) Normal32() float32 {
	for {
		if x, ok := anyNormal32(&reader[uint32]{stream: s.Stream}, s.Uint32()); ok {
			return x
		}
	}
}

// Exponential returns a standard exponential.
func (s *Sampler) Exponential() float64 {
	if s.Legacy {
		return -libm.Log(1 - s.Float64())
	}
	for {
		if x, ok := anyExponential64(&reader[uint64]{stream: s.Stream}, s.Next()); ok {
			return x
		}
	}
}

// Exponential32 is Exponential in single precision.
func (s *Sampler) Exponential32() float32 {
	for {
		if x, ok := anyExponential32(&reader[uint32]{stream: s.Stream}, s.Uint32()); ok {
			return x
		}
	}
}

// The bulk forms give what as many single draws would. They are for one of [Blocks] at a time.

// Normals fills dst with standard normals.
func (s *Sampler) Normals(dst []float64) {
	if s.Legacy {
		s.polars(dst)
		return
	}
	climb(s, dst, s.Fill, innerNormals64, anyNormal64)
}

// Normals32 is Normals in single precision.
func (s *Sampler) Normals32(dst []float32) { climb(s, dst, s.Fill32, innerNormals32, anyNormal32) }

// Exponentials fills dst with standard exponentials.
func (s *Sampler) Exponentials(dst []float64) {
	if !s.Legacy {
		climb(s, dst, s.Fill, innerExponentials64, anyExponential64)
		return
	}
	s.FillFloat64(dst)
	Place(dst, 1, -1)
	libm.Logs(dst, dst)
	Place(dst, math.Copysign(0, -1), -1)
}

// Exponentials32 is Exponentials in single precision.
func (s *Sampler) Exponentials32(dst []float32) {
	climb(s, dst, s.Fill32, innerExponentials32, anyExponential32)
}

// Units32 fills dst with floats in [0, 1).
func (s *Sampler) Units32(dst []float32) {
	words := bitgen.Words[uint32](dst)
	s.Fill32(words)
	for i, word := range words {
		dst[i] = bitgen.Unit32(word)
	}
}

// Place replaces each of x by loc + scale·x.
func Place(x []float64, loc, scale float64) {
	for i := vectorPlace(x, loc, scale); i < len(x); i++ {
		x[i] = loc + float64(scale*x[i])
	}
}

// Invert turns floats in [0, 1) into standard exponentials, by the inverse of their distribution.
func Invert[F Float](x []F) {
	for i, u := range x {
		x[i] = inversion(u)
	}
}

// Units fills dst, of any length, with floats in [0, 1), and calls finish on each block of them.
// An engine that can skip ahead shares the work among threads.
func (s *Sampler) Units(env *core.Env, dst []float64, finish func(lo, hi int)) {
	fill := func(stream *bitgen.Stream, start, end int) {
		Blocks(env, end-start, func(lo, hi int) {
			stream.FillFloat64(dst[start+lo : start+hi])
			finish(start+lo, start+hi)
		})
	}
	const nanos = 0.8
	pcg, skips := s.Engine.(*bitgen.PCG)
	if !skips || parallel.Workers(nanos*float64(len(dst))) == 1 {
		fill(s.Stream, 0, len(dst))
		return
	}
	parallel.For(env, len(dst), nanos, func(lo, hi int) { fill(pcg.Ahead(lo), lo, hi) })
	pcg.Advance([4]uint64{uint64(len(dst))})
}

// polarPoint maps two floats in [0, 1) to the square around the unit circle, and gives the squared radius.
func polarPoint(u, v float64) (x, y, square float64) {
	x, y = u+u-1, v+v-1
	return x, y, float64(x*x) + float64(y*y)
}

// inCircle is 0 < square < 1, in one comparison.
func inCircle(square float64) bool { return math.Float64bits(square)-1 < 0x3ff<<52-1 }

func polarFactor(log, square float64) float64 { return math.Sqrt(-2 * log / square) }

// polar is Marsaglia's polar method, which makes normals in pairs.
func (s *Sampler) polar() float64 {
	if s.HasGauss {
		x := s.Gauss
		s.Gauss, s.HasGauss = 0, false
		return x
	}
	for {
		if x, y, square := polarPoint(s.Float64(), s.Float64()); inCircle(square) {
			factor := polarFactor(libm.Log(square), square)
			s.Gauss, s.HasGauss = factor*x, true
			return float64(factor * y)
		}
	}
}

// polars collects the points in the circle first, so that no branch holds up the logarithms.
func (s *Sampler) polars(dst []float64) {
	if s.HasGauss && len(dst) > 0 {
		dst[0], dst = s.polar(), dst[1:]
	}
	pairs := bitgen.Words[[2]float64](dst)
	for kept := 0; kept < len(pairs); {
		s.FillFloat64(dst[2*kept : 2*len(pairs)])
		for _, pair := range pairs[kept:] {
			x, y, square := polarPoint(pair[0], pair[1])
			pairs[kept][0], pairs[kept][1] = y, x
			kept += arith.OneIf(inCircle(square))
		}
	}
	for rest := pairs; len(rest) > 0; {
		var squares, factors [64]float64
		part := rest[:min(len(rest), len(squares))]
		for i := range part {
			squares[i] = float64(part[i][0]*part[i][0]) + float64(part[i][1]*part[i][1])
		}
		libm.Logs(factors[:len(part)], squares[:])
		for i := vectorPolarFactors(factors[:len(part)], squares[:]); i < len(part); i++ {
			factors[i] = polarFactor(factors[i], squares[i])
		}
		for i := range part {
			part[i][0] *= factors[i]
			part[i][1] *= factors[i]
		}
		rest = rest[len(part):]
	}
	if len(dst)%2 == 1 {
		dst[len(dst)-1] = s.polar()
	}
}
