package sample

import "math"

// Of returns the sampler of a generator of package random, which sets it.
var Of func(generator any) *Sampler

// A Draw is a distribution that can be sampled without an array. Its parameters p and q
// must be valid. They and the samples are the bits of float64s, or of ints where it says so.
type Draw uint8

// The draws.
const (
	DrawUnit Draw = iota
	DrawStandardNormal
	DrawNormal      // with the mean p and the deviation q
	DrawUniform     // from p, over a length q
	DrawExponential // with the scale q
	DrawGamma       // with the shape p and the scale q
	DrawBeta
	DrawInteger  // ints from the int p, over a length of the int q
	DrawBinomial // ints, of the int p trials with the chance q
	DrawPoisson  // ints, with the mean q
)

// IsWhole reports whether the samples are ints.
func (d Draw) IsWhole() bool { return d >= DrawInteger }

// One returns a sample.
func (d Draw) One(s *Sampler, p, q uint64) uint64 {
	x, y := math.Float64frombits(p), math.Float64frombits(q)
	switch d {
	case DrawUnit:
		x = s.Float64()
	case DrawStandardNormal:
		x = s.Normal()
	case DrawNormal:
		x += float64(y * s.Normal())
	case DrawUniform:
		x += float64(y * s.Float64())
	case DrawExponential:
		x = y * s.Exponential()
	case DrawGamma:
		x = y * s.Gamma(x)
	case DrawBeta:
		x = s.Beta(x, y)
	case DrawInteger:
		return p + s.UpTo(q-1)
	case DrawBinomial:
		return uint64(s.Binomial(int(p), y))
	case DrawPoisson:
		return uint64(s.Poisson(y))
	}
	return math.Float64bits(x)
}

// fewDraws are quicker one by one than by vectors.
const fewDraws = 24

// Fill draws a few thousand samples at most, in turn.
func (d Draw) Fill(s *Sampler, samples []float64, p, q uint64) {
	switch {
	case len(samples) <= fewDraws || d > DrawUniform:
		for i := range samples {
			samples[i] = math.Float64frombits(d.One(s, p, q))
		}
		return
	case d == DrawUnit || d == DrawUniform:
		s.FillFloat64(samples)
	default:
		Blocks(nil, len(samples), func(lo, hi int) { s.Normals(samples[lo:hi]) })
	}
	if first, scale := math.Float64frombits(p), math.Float64frombits(q); d >= DrawNormal {
		for i, x := range samples {
			samples[i] = first + float64(scale*x)
		}
	}
}
