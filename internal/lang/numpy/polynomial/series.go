package polynomial

import (
	"fmt"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/polynomial"
)

// A series is an instance of np.polynomial.Polynomial, Chebyshev or their kin.
type series struct {
	polynomial.Series
	symbol string
}

var seriesTypes [len(basisNames)]*value.Type

// Type implements value.Object.
func (s *series) Type() *value.Type { return seriesTypes[s.Basis] }

func (s *series) become(other polynomial.Series) *series { return &series{other, s.symbol} }

func (s *series) withCoefficients(a *np.Array) *series {
	result := *s
	result.Coef = a
	return &result
}

func defineSeries() {
	for i, names := range basisNames {
		b := polynomial.Basis(i)
		t := &value.Type{Name: b.String(), Module: "numpy.polynomial." + names.module, Data: b, Slots: seriesSlots()}
		seriesTypes[b] = t
		for _, module := range []string{t.Module, "numpy.polynomial"} {
			bind.Module(module).Extend(func() value.Members { return value.Members{t.Name: t} })
		}
		bind.Constructor(t, bind.Row{t.Name + "(coef, " + seriesParams, func(r *value.Run, coef, domain, window any, symbol string) *series {
			return newSeries(r, b, coef, domain, window, symbol)
		}})
		t.Extend(func() value.Members {
			m := bind.Members(seriesMakers(b))
			for _, maker := range m {
				maker.(*value.Builtin).Static = true
			}
			return m
		})
		bind.Methods(t, seriesMethods)
		bind.Properties(t, func() []bind.Row {
			return []bind.Row{
				{"coef", func(s *series) *np.Array { return s.Coef }},
				{"domain", func(s *series) *np.Array { return np.FromSlice(s.Domain[:]) }},
				{"window", func(s *series) *np.Array { return np.FromSlice(s.Window[:]) }},
				{"symbol", func(s *series) string { return s.symbol }},
			}
		})
	}
}

const seriesParams = "domain=None, window=None, symbol='x')"

func newSeries(r *value.Run, b polynomial.Basis, coef, domain, window any, symbol string) *series {
	s := &series{b.Series(coef, bind.Env(r)), symbol}
	s.Domain, s.Window = intervalOf(r, domain, s.Domain), intervalOf(r, window, s.Window)
	return s
}

// intervalOf reads a domain or a window. None or an empty one means the usual.
func intervalOf(r *value.Run, given any, usual [2]float64) [2]float64 {
	if given == nil {
		return usual
	}
	ends := np.Values[float64](np.AsArray(given, bind.Env(r)))
	if len(ends) == 0 {
		return usual
	}
	if len(ends) != 2 {
		value.Raise(value.ValueError, "a domain or a window has two elements, not %d", len(ends))
	}
	return [2]float64(ends)
}

// seriesMakers returns the class methods.
func seriesMakers(b polynomial.Basis) []bind.Row {
	spanning := func(r *value.Run, points, domain, window any, symbol string) *series {
		s := newSeries(r, b, 0, domain, window, symbol)
		if domain == nil {
			s.Domain = polynomial.DomainOf(points, bind.Env(r))
		}
		return s
	}
	return []bind.Row{
		{"fit(x, y, deg, domain=None, rcond=None, full=False, w=None, window=None, symbol='x')",
			func(r *value.Run, x, y, degree, domain any, rcond bind.Raw, full bool, w bind.Raw, window any, symbol string) bind.Raw {
				s := spanning(r, x, domain, window, symbol)
				fitted, fit := s.Fit(x, y, degree, bind.Option(r, "rcond", rcond), bind.Option(r, "w", w), bind.Env(r))
				return withDiagnostics(r, s.become(fitted), fit, full)
			}},
		{"fromroots(roots, domain=(), window=None, symbol='x')", func(r *value.Run, roots, domain, window any, symbol string) *series {
			s := spanning(r, roots, domain, window, symbol)
			return s.become(s.FromRoots(roots, bind.Env(r)))
		}},
		{"basis(deg, " + seriesParams, func(r *value.Run, degree int, domain, window any, symbol string) *series {
			return newSeries(r, b, np.Pad([]int{1}, []int{degree, 0}, bind.Env(r)), domain, window, symbol)
		}},
		{"identity(" + seriesParams, func(r *value.Run, domain, window any, symbol string) *series {
			s := newSeries(r, b, 0, domain, window, symbol)
			return s.become(s.Identity(bind.Env(r)))
		}},
		{"cast(series, domain=None, window=None)", func(r *value.Run, s *series, domain, window any) *series {
			return s.convert(r, domain, seriesTypes[b], window)
		}},
	}
}

func seriesMethods() []bind.Row {
	truncate := func(s *series, size int) *series {
		if size < 1 {
			value.Raise(value.ValueError, "a series keeps at least one coefficient")
		}
		return s.withCoefficients(s.Coef.Index(np.To(size)).Copy())
	}
	return []bind.Row{
		{"degree(self)", func(s *series) int { return s.Coef.Len() - 1 }},
		{"copy(self)", func(s *series) *series { return s.withCoefficients(s.Coef.Copy()) }},
		{"truncate(self, size)", truncate},
		{"cutdeg(self, deg)", func(s *series, degree int) *series { return truncate(s, degree+1) }},
		{"trim(self, tol=0)", func(s *series, opts ...np.Option) *series {
			return s.withCoefficients(polynomial.Trim(s.Coef, opts...))
		}},
		{"deriv(self, m=1)", func(s *series, m int, opts ...np.Option) *series { return s.become(s.Deriv(m, opts...)) }},
		{"integ(self, m=1, k=(), lbnd=None)", func(s *series, m int, opts ...np.Option) *series { return s.become(s.Integ(m, opts...)) }},
		{"roots(self)", (*series).Roots},
		{"mapparms(self) -> numpy", (*series).MapParms},
		{"convert(self, domain=None, kind=None, window=None)", func(r *value.Run, s *series, domain any, kind bind.Raw, window any) *series {
			return s.convert(r, domain, kind, window)
		}},
		{"linspace(self, n=100, domain=None)", func(r *value.Run, s *series, n int, domain any) (x, y *np.Array) {
			ends := intervalOf(r, domain, s.Domain)
			x = np.Linspace(ends[0], ends[1], n, bind.Env(r))
			return x, s.Val(x, bind.Env(r))
		}},
	}
}

func (s *series) convert(r *value.Run, domain, kind, window any) *series {
	b, ok := s.Basis, kind == nil
	if t, isType := kind.(*value.Type); isType {
		b, ok = t.Data.(polynomial.Basis)
	}
	if !ok {
		value.Raise(value.TypeError, "kind must be a class of np.polynomial")
	}
	return s.become(s.Of(newSeries(r, b, 0, domain, window, "").Identity(bind.Env(r)), bind.Env(r)))
}

func seriesSlots() value.Slots {
	return value.Slots{
		Binary: seriesBinary,
		Str:    func(r *value.Run, x any) string { return x.(*series).formula(r) },
		Len:    func(_ *value.Run, x any) int { return x.(*series).Coef.Len() },
		Iter:   func(r *value.Run, x any) value.Iterator { return value.Iter(r, x.(*series).Coef) },
		Repr: func(r *value.Run, x any) string {
			s := x.(*series)
			return fmt.Sprintf("%v(%s, domain=%s, window=%s, symbol=%s)", s.Basis,
				bareRepr(r, s.Coef), bareRepr(r, np.Wrap(s.Domain[:])), bareRepr(r, np.Wrap(s.Window[:])), value.Repr(r, s.symbol))
		},
		Unary: func(r *value.Run, op value.Op, x any) (any, bool) {
			op &^= value.Temp
			s := x.(*series)
			return s.withCoefficients(bind.ToArray(r, value.Unary(r, op, s.Coef))), op == value.Neg || op == value.Pos
		},
		Call: func(r *value.Run, x any, args []any, kw []value.Keyword) any {
			s, at := x.(*series), onlyArgument(r, args, kw)
			if inner, ok := at.(*series); ok {
				return inner.become(s.Of(inner.Series, bind.Env(r)))
			}
			return bind.FromGo(r, s.Val(bind.Arrays.Operand(r, at), bind.Env(r)))
		},
	}
}

func seriesBinary(r *value.Run, op value.Op, x, y any) (any, bool) {
	op, x, y = op&^value.Temp, value.Force(r, x), value.Force(r, y)
	left, isLeft := x.(*series)
	right, isRight := y.(*series)
	alike := isLeft && isRight && *left.withCoefficients(nil) == *right.withCoefficients(nil)
	s := left
	switch {
	case op == value.Eq || op == value.Ne:
		return (alike && np.ArrayEqual(left.Coef, right.Coef)) == (op == value.Eq), true
	case isLeft && isRight && !alike:
		value.Raise(value.TypeError, "the series differ in kind, domain, window or symbol")
	case op == value.Pow && isLeft:
		return s.withCoefficients(s.Basis.Pow(s.Coef, value.Int(y), bind.Env(r))), true
	case op == value.Div && isRight:
		return nil, false
	case !isLeft:
		s = right
	}
	p, q := seriesOperand(r, x), seriesOperand(r, y)
	switch op {
	case value.Add:
		return s.withCoefficients(s.Basis.Add(p, q, bind.Env(r))), true
	case value.Sub:
		return s.withCoefficients(s.Basis.Sub(p, q, bind.Env(r))), true
	case value.Mul:
		return s.withCoefficients(s.Basis.Mul(p, q, bind.Env(r))), true
	case value.Div, value.FloorDiv, value.Mod, value.DivMod:
		quotient, remainder := s.Basis.Div(p, q, bind.Env(r))
		switch op {
		case value.Mod:
			return s.withCoefficients(remainder), true
		case value.DivMod:
			return value.Tuple{s.withCoefficients(quotient), s.withCoefficients(remainder)}, true
		}
		return s.withCoefficients(quotient), true
	}
	return nil, false
}

func seriesOperand(r *value.Run, x any) any {
	if s, ok := x.(*series); ok {
		return s.Coef
	}
	return bind.Arrays.Operand(r, x)
}
