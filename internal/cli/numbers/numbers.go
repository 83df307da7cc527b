// Package numbers looks at an array of any numeric or time dtype as real numbers, for
// summaries and plots. Nothing here overflows, and nothing copies a contiguous array whole.
package numbers

import (
	"iter"
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/np"
)

// Has reports whether elements of type dt stand for numbers.
func Has(dt dtype.DType) bool { return dt.IsNumeric() || dt == dtype.Bool || dt.IsTime() }

// Real returns a as lazy float64: a complex number as its magnitude, a time as its count
// of ticks, and NaT as NaN.
func Real(a *np.Array) *np.Array {
	switch dt := a.DType(); {
	case dt.Kind() == dtype.KindComplex:
		return a.Lazy().AsType(dtype.Complex128).Abs()
	case dt.IsTime():
		ticks := Ticks(a)
		return np.Where(ticks.Equal(chrono.NaT), math.NaN(), ticks.AsType(dtype.Float64))
	}
	return a.Lazy().AsType(dtype.Float64)
}

// Ticks returns the counts behind an array of times, as lazy int64.
func Ticks(a *np.Array) *np.Array {
	return a.View(dtype.Int64.NewByteOrder(a.DType().ByteOrder())).Lazy()
}

// Blocks cuts the indices below n into slices that fit a cache, each with its start.
func Blocks(env *core.Env, n int) iter.Seq2[int, np.Slice] {
	const size = 1 << 16
	return func(yield func(int, np.Slice) bool) {
		for start := 0; start < n && yield(start, np.Span(start, start+size)); start += size {
			env.Poll()
		}
	}
}

// A Sample is an array with the range of its finite values.
type Sample struct {
	Low, High float64 // infinite, and in the wrong order, if none is finite
	Finite    int
	NaN       int
	Whole     bool // the values are integers by type

	env   *core.Env
	array Array
}

// Survey measures a, whose dtype Has numbers.
func Survey(env *core.Env, a Array) Sample {
	s := Sample{Low: math.Inf(1), High: math.Inf(-1), Whole: !a.DType().IsInexact(), env: env, array: a}
	if a.Size() == 0 {
		return s
	}
	for _, piece := range a.Pieces(env) {
		x := Real(piece)
		finite := np.IsFinite(x)
		s.Finite, s.NaN = s.Finite+int(s.value(finite.Sum())), s.NaN+int(s.value(np.IsNaN(x).Sum()))
		s.Low, s.High = min(s.Low, s.value(np.Where(finite, x, s.Low).Min())), max(s.High, s.value(np.Where(finite, x, s.High).Max()))
	}
	return s
}

func (s Sample) option() np.Option { return np.Option(core.WithEnv(s.env)) }

func (s Sample) value(lazy *np.Array) float64 { return np.Item[float64](lazy.Eval(s.option())) }

// Scale returns a power of two that brings low and high near 1, where their sums and
// squares neither overflow nor vanish.
func Scale(low, high float64) float64 {
	_, exponent := math.Frexp(max(math.Abs(low), math.Abs(high)))
	return math.Ldexp(1, -min(max(exponent, -1000), 1000))
}

// Moments returns the mean and the standard deviation of the finite values.
func (s Sample) Moments() (mean, std float64) {
	scale, n := Scale(s.Low, s.High), float64(s.Finite)
	sum := func(term func(x *np.Array) *np.Array) (total float64) {
		for _, piece := range s.array.Pieces(s.env) {
			x := Real(piece).Mul(scale)
			total += s.value(np.Where(np.IsFinite(x), term(x), 0).Sum())
		}
		return total
	}
	mean = min(max(sum(func(x *np.Array) *np.Array { return x })/n, s.Low*scale), s.High*scale)
	variance := sum(func(x *np.Array) *np.Array { return np.Square(x.Sub(mean)) }) / n
	return mean / scale, math.Sqrt(variance) / scale
}

// A Histogram has one edge more than it has counts.
type Histogram struct {
	Edges  []float64 `json:"edges"`
	Counts []int     `json:"counts"`
}

// Histogram counts the finite values, of which there must be some, in equal bins. It uses
// fewer bins than asked where more would only show how integers or floats are spaced.
func (s Sample) Histogram(bins int) Histogram {
	low, high := s.Low, s.High
	const exactHalves = 1 << 51
	if s.Whole && max(-low, high) < exactHalves {
		width := math.Ceil((high - low + 1) / float64(bins))
		bins = int(math.Ceil((high - low + 1) / width))
		low, high = low-0.5, low-0.5+float64(bins)*width
	}
	if low == high {
		return Histogram{[]float64{low, high}, []int{s.Finite}}
	}
	scale := Scale(low, high)
	low, high = low*scale, high*scale
	bins = int(max(min(float64(bins), (high-low)/max(-low, high)*(1<<48)), 1))
	total := np.Zeros(dtype.Int64, bins)
	var edges *np.Array
	for _, piece := range s.array.Pieces(s.env) {
		flat := piece.Reshape(-1)
		for _, block := range Blocks(s.env, flat.Len()) {
			var counts *np.Array
			counts, edges = np.Histogram(Real(flat.Index(block)).Mul(scale), np.WithBins(bins), np.WithRange([]float64{low, high}))
			total.Add(counts, np.Out(total))
		}
	}
	return Histogram{np.Values[float64](edges.Div(scale)), np.Values[int](total)}
}
