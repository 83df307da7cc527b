package numpy

import (
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

func defineStats() {
	bind.Functions(numpy, nanRows)
	bind.Functions(numpy, statisticRows)
	bind.Functions(numpy, signalRows)
}

func nanRows() []row {
	return []row{
		{"nansum" + totalParams, np.NanSum},
		{"nanprod" + totalParams, np.NanProd},
		{"nanmax" + extremeParams, np.NanMax},
		{"nanmin" + extremeParams, np.NanMin},
		{"nanvar" + spreadParams, np.NanVar},
		{"nanstd" + spreadParams, np.NanStd},
		{"nanmean(a, axis=None, dtype=None, out=None, keepdims=False, *, where=True) -> fused", np.NanMean},
		{"nanargmax(a, axis=None, out=None, *, keepdims=False)", np.NanArgMax},
		{"nanargmin(a, axis=None, out=None, *, keepdims=False)", np.NanArgMin},
		{"nancumsum(a, axis=None, dtype=None, out=None)", np.NanCumSum},
		{"nancumprod(a, axis=None, dtype=None, out=None)", np.NanCumProd},
	}
}

func statisticRows() []row {
	const binning = "bins=10, range=None, density=None, weights=None)"
	return []row{
		{"histogram(a, " + binning, np.Histogram},
		{"histogram2d(x, y, " + binning, np.Histogram2D},
		{"histogramdd(sample, " + binning + " -> list", np.HistogramDD},
		{"histogram_bin_edges(a, bins=10, range=None, weights=None)", np.HistogramBinEdges},
		{"bincount(x, /, weights=None, minlength=0)", np.BinCount},
		{"digitize(x, bins, right=False)", np.Digitize},
		{"cov(m, y=None, rowvar=True, bias=False, ddof=None, fweights=None, aweights=None, *, dtype=None) -> array", np.Cov},
		{"corrcoef(x, y=None, rowvar=True, *, dtype=None)", np.CorrCoef},
		{"average(a, axis=None, weights=None, returned=False, *, keepdims=False) -> fused", average},
	}
}

func average(r *value.Run, x any, axis, weights raw, returned bool, opts ...np.Option) any {
	opts = append(opts, bind.Option(r, "axis", axis), bind.Option(r, "weights", weights))
	if returned {
		mean, weight := np.AverageAndWeight(x, opts...)
		return value.Tuple{mean, weight}
	}
	return np.Average(x, opts...)
}

func signalRows() []row {
	return []row{
		{"diff(a, n=1, axis=-1, prepend=_, append=_) -> lazy", np.Diff},
		{"ediff1d(ary, to_end=None, to_begin=None)", np.EDiff1D},
		{"gradient(f, *varargs, axis=None, edge_order=1)", func(x any, spacings []any, opts ...np.Option) any {
			slopes := np.Gradient(x, append(opts, np.WithSpacing(spacings...))...)
			if len(slopes) == 1 {
				return slopes[0]
			}
			return slopes
		}},
		{"trapezoid(y, x=None, dx=1.0, axis=-1)", np.Trapezoid},
		{"unwrap(p, discont=None, axis=-1, *, period=_)", np.Unwrap},
		{"interp(x, xp, fp, left=None, right=None, period=None)", np.Interp},
		{"convolve(a, v, mode='full')", np.Convolve},
		{"correlate(a, v, mode='valid')", np.Correlate},
		{"hanning(M)", window(np.Hanning)},
		{"hamming(M)", window(np.Hamming)},
		{"blackman(M)", window(np.Blackman)},
		{"bartlett(M)", window(np.Bartlett)},
		{"kaiser(M, beta)", func(length, beta float64, opts ...np.Option) *np.Array {
			return window(func(n int, opts ...np.Option) *np.Array { return np.Kaiser(n, beta, opts...) })(length, opts...)
		}},
		{"i0(x) -> array", np.I0},
		{"poly(seq_of_zeros) -> python", np.Poly},
		{"roots(p)", np.Roots},
	}
}

// window lets a length be any real number, such as a rate times a duration.
func window(f func(int, ...np.Option) *np.Array) func(float64, ...np.Option) *np.Array {
	return func(length float64, opts ...np.Option) *np.Array {
		n := value.Int(value.Truncate(length))
		return f(n, append(opts, npcall.Keyword("fraction", length-float64(n)))...)
	}
}

// wholeNumber returns a float that has no fraction as an int, and anything else as it is.
func wholeNumber(r *value.Run, x any) any {
	if _, isIndex := value.AsIndex(x); x != nil && !isIndex {
		if whole := value.Truncate(value.Float(r, x)); value.Equal(r, whole, x) {
			return whole
		}
	}
	return x
}
