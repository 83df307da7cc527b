package random

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/lang/value"
)

// A Source gives samples one at a time, in the stream that arrays of them have.
type Source interface {
	Float64() float64
	NormFloat64() float64
	ExpFloat64() float64
	IntN(n int) int
}

// Shared returns the generator behind the functions of numpy.random.
func Shared(r *value.Run) Source { return sharedState(r) }

// A Draw is a distribution whose samples need no array. Its parameters p and q and its samples are the bits of its DType.
type Draw uint8

// The draws.
const (
	Unit           Draw = iota
	StandardNormal      //
	Normal              // with the mean p and the deviation q
	Uniform             // from p, over a length q
	Exponential         // with the scale q
	Integer             // from p, over a length q
)

// MaxDraws is the most samples that are quicker to draw one by one than as an array.
const MaxDraws = 256

// DType returns that of the samples.
func (d Draw) DType() dtype.DType {
	if d == Integer {
		return dtype.Int64
	}
	return dtype.Float64
}

// One returns a sample.
func (d Draw) One(s Source, p, q uint64) uint64 {
	first, scale := math.Float64frombits(p), math.Float64frombits(q)
	switch d {
	case Unit:
		return math.Float64bits(s.Float64())
	case StandardNormal:
		return math.Float64bits(s.NormFloat64())
	case Normal:
		return math.Float64bits(first + float64(scale*s.NormFloat64()))
	case Uniform:
		return math.Float64bits(first + float64(scale*s.Float64()))
	case Exponential:
		return math.Float64bits(scale * s.ExpFloat64())
	}
	return p + uint64(s.IntN(int(q)))
}

// Fill draws samples in turn.
func (d Draw) Fill(s Source, samples []uint64, p, q uint64) {
	for i := range samples {
		samples[i] = d.One(s, p, q)
	}
}
