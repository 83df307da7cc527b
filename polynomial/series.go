package polynomial

import (
	"github.com/numjit/numjit/np"
)

// A Series is a sum of the polynomials of a basis, whose argument is first mapped linearly
// from Domain to Window. Unlike NumPy's classes it leaves arithmetic to its Basis.
type Series struct {
	Basis          Basis
	Coef           *np.Array
	Domain, Window [2]float64
}

// Domain returns the usual interval of the basis: [0, 1] for Laguerre, and otherwise [-1, 1].
func (b Basis) Domain() [2]float64 {
	if b == Laguerre {
		return [2]float64{0, 1}
	}
	return [2]float64{-1, 1}
}

// Series returns the series with a copy of the vector coef, and the usual domain and window.
func (b Basis) Series(coef any, opts ...np.Option) Series {
	return Series{b, b.begin("series", opts).vector(coef), b.Domain(), b.Domain()}
}

// DomainOf returns the range of real points, widened if it is a single one.
func DomainOf(x any, opts ...np.Option) [2]float64 {
	points := Power.begin("domain", opts).vector(x)
	low, high := np.Item[float64](points.Min()), np.Item[float64](points.Max())
	if low == high {
		return [2]float64{low - 1, high + 1}
	}
	return [2]float64{low, high}
}

// MapParms returns the map from the domain to the window, offset + scale*x.
func (s Series) MapParms() (offset, scale float64) { return linearMap(s.Domain, s.Window) }

func linearMap(from, to [2]float64) (offset, scale float64) {
	length := from[1] - from[0]
	return (float64(from[1]*to[0]) - float64(from[0]*to[1])) / length, (to[1] - to[0]) / length
}

func mapped(x any, from, to [2]float64, opts []np.Option) *np.Array {
	offset, scale := linearMap(from, to)
	return np.AsArray(x, opts...).Lazy().Mul(np.Scalar(scale)).Add(offset).Eval(opts...)
}

// Val evaluates the series at x.
func (s Series) Val(x any, opts ...np.Option) *np.Array {
	return s.Basis.Val(mapped(x, s.Domain, s.Window, opts), s.Coef, opts...)
}

// Fit returns the series like s that fits the points (x, y), and the diagnostics. Its other
// arguments are those of [Basis.Fit]. A fit is best conditioned on the domain DomainOf(x).
func (s Series) Fit(x, y, degree any, opts ...np.Option) (Series, np.PolyFitResult) {
	c := s.Basis.begin("fit", opts, "w", "rcond")
	fit := s.Basis.Fit(mapped(x, s.Domain, s.Window, c.Pass()), y, degree, opts...)
	s.Coef = c.vector(fit.Coefficients)
	return s, fit
}

// FromRoots returns the series like s for the product of x - r over all roots r.
func (s Series) FromRoots(roots any, opts ...np.Option) Series {
	_, scale := s.MapParms()
	s.Coef = s.Basis.FromRoots(mapped(roots, s.Domain, s.Window, opts), opts...)
	s.Coef = s.Coef.Div(np.Power(scale, s.Coef.Len()-1))
	return s
}

// Roots returns the roots of the series.
func (s Series) Roots(opts ...np.Option) *np.Array {
	return mapped(s.Basis.Roots(s.Coef, opts...), s.Window, s.Domain, opts)
}

// Deriv returns derivative number m.
func (s Series) Deriv(m int, opts ...np.Option) Series {
	_, scale := s.MapParms()
	s.Coef = s.Basis.Der(s.Coef, m, append([]np.Option{WithScl(scale)}, opts...)...)
	return s
}

// Integ integrates m times. Options: np.WithConstants, WithLBnd (the point that maps to zero).
func (s Series) Integ(m int, opts ...np.Option) Series {
	c := s.Basis.begin("integ", opts, "k", "lbnd")
	_, scale := s.MapParms()
	settings := c.With(WithScl(1/scale), np.WithConstants(c.Any("k")))
	if c.Has("lbnd") {
		settings = append(settings, WithLBnd(mapped(c.Any("lbnd"), s.Domain, s.Window, c.Pass())))
	}
	s.Coef = s.Basis.Int(s.Coef, m, settings...)
	return s
}

// Of returns the series of another, s(inner(x)), with the basis, domain and window of inner.
func (s Series) Of(inner Series, opts ...np.Option) Series {
	offset, scale := s.MapParms()
	inner.Coef = s.Basis.compose(s.Coef, inner.Basis, inner.Basis.Add(offset, inner.Coef.Mul(scale), opts...), opts)
	return inner
}

// Identity returns the series like s whose value is x itself. So s.Of(t.Identity()) converts s
// to the basis, domain and window of t.
func (s Series) Identity(opts ...np.Option) Series {
	offset, scale := linearMap(s.Window, s.Domain)
	s.Coef = s.Basis.Line(offset, scale, opts...)
	return s
}
