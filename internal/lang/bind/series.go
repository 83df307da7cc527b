package bind

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/arrayprint"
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

func init() {
	for i, names := range basisNames {
		b := polynomial.Basis(i)
		t := &value.Type{Name: b.String(), Module: "numpy.polynomial." + names.module, Data: b, Slots: seriesSlots()}
		seriesTypes[b] = t
		for _, module := range []string{t.Module, "numpy.polynomial"} {
			constants(submodule(module), func() value.Members { return value.Members{t.Name: t} })
		}
		constructor(t, row{t.Name + "(coef, " + seriesParams, func(r *value.Run, coef, domain, window any, symbol string) *series {
			return newSeries(r, b, coef, domain, window, symbol)
		}})
		t.Extend(func() value.Members {
			m := members(seriesMakers(b))
			for _, maker := range m {
				maker.(*value.Builtin).Static = true
			}
			return m
		})
		methods(t, seriesMethods)
		properties(t, func() []row {
			return []row{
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
	s := &series{b.Series(coef, env(r)), symbol}
	for i, given := range []any{domain, window} {
		if given == nil {
			continue
		}
		switch ends := np.Values[float64](np.AsArray(given, env(r))); len(ends) {
		case 0:
		case 2:
			*[]*[2]float64{&s.Domain, &s.Window}[i] = [2]float64(ends)
		default:
			value.Raise(value.ValueError, "a domain or a window has two elements, not %d", len(ends))
		}
	}
	return s
}

// seriesMakers returns the class methods.
func seriesMakers(b polynomial.Basis) []row {
	spanning := func(r *value.Run, points, domain, window any, symbol string) *series {
		s := newSeries(r, b, 0, domain, window, symbol)
		if domain == nil {
			s.Domain = polynomial.DomainOf(points, env(r))
		}
		return s
	}
	return []row{
		{"fit(x, y, deg, domain=None, rcond=None, full=False, w=None, window=None, symbol='x')",
			func(r *value.Run, x, y, degree, domain any, rcond raw, full bool, w raw, window any, symbol string) raw {
				s := spanning(r, x, domain, window, symbol)
				fitted, fit := s.Fit(x, y, degree, option(r, "rcond", rcond), option(r, "w", w), env(r))
				return withDiagnostics(r, s.become(fitted), fit, full)
			}},
		{"fromroots(roots, domain=(), window=None, symbol='x')", func(r *value.Run, roots, domain, window any, symbol string) *series {
			s := spanning(r, roots, domain, window, symbol)
			return s.become(s.FromRoots(roots, env(r)))
		}},
		{"basis(deg, " + seriesParams, func(r *value.Run, degree int, domain, window any, symbol string) *series {
			return newSeries(r, b, np.Pad([]int{1}, []int{degree, 0}, env(r)), domain, window, symbol)
		}},
		{"identity(" + seriesParams, func(r *value.Run, domain, window any, symbol string) *series {
			s := newSeries(r, b, 0, domain, window, symbol)
			return s.become(s.Identity(env(r)))
		}},
		{"cast(series, domain=None, window=None)", func(r *value.Run, s *series, domain, window any) *series {
			return s.convert(r, domain, seriesTypes[b], window)
		}},
	}
}

func seriesMethods() []row {
	truncate := func(s *series, size int) *series {
		if size < 1 {
			value.Raise(value.ValueError, "a series keeps at least one coefficient")
		}
		return s.withCoefficients(s.Coef.Index(np.To(size)).Copy())
	}
	return []row{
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
		{"convert(self, domain=None, kind=None, window=None)", func(r *value.Run, s *series, domain any, kind raw, window any) *series {
			return s.convert(r, domain, kind, window)
		}},
		{"linspace(self, n=100, domain=None)", func(r *value.Run, s *series, n int, domain any) (x, y *np.Array) {
			ends := s.Domain
			if domain != nil {
				ends = newSeries(r, s.Basis, 0, domain, nil, "").Domain
			}
			x = np.Linspace(ends[0], ends[1], n, env(r))
			return x, s.Val(x, env(r))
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
	return s.become(s.Of(newSeries(r, b, 0, domain, window, "").Identity(env(r)), env(r)))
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
			return s.withCoefficients(toArray(r, value.Unary(r, op, s.Coef))), op == value.Neg || op == value.Pos
		},
		Call: func(r *value.Run, x any, args []any, kw []value.Keyword) any {
			s, at := x.(*series), onlyArgument(r, args, kw)
			if inner, ok := at.(*series); ok {
				return inner.become(s.Of(inner.Series, env(r)))
			}
			return FromGo(r, s.Val(operand(r, at), env(r)))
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
		return s.withCoefficients(s.Basis.Pow(s.Coef, value.Int(y), env(r))), true
	case op == value.Div && isRight:
		return nil, false
	case !isLeft:
		s = right
	}
	p, q := seriesOperand(r, x), seriesOperand(r, y)
	switch op {
	case value.Add:
		return s.withCoefficients(s.Basis.Add(p, q, env(r))), true
	case value.Sub:
		return s.withCoefficients(s.Basis.Sub(p, q, env(r))), true
	case value.Mul:
		return s.withCoefficients(s.Basis.Mul(p, q, env(r))), true
	case value.Div, value.FloorDiv, value.Mod, value.DivMod:
		quotient, remainder := s.Basis.Div(p, q, env(r))
		both := value.Tuple{s.withCoefficients(quotient), s.withCoefficients(remainder)}
		return map[value.Op]any{value.Div: both[0], value.FloorDiv: both[0], value.Mod: both[1], value.DivMod: both}[op], true
	}
	return nil, false
}

func seriesOperand(r *value.Run, x any) any {
	if s, ok := x.(*series); ok {
		return s.Coef
	}
	return operand(r, x)
}

// formula writes the series as a sum, in lines of the printing width.
func (s *series) formula(r *value.Run) string {
	options := arrayprint.New(r.Env).PrintOptions
	number := func(x any, brackets bool) string { return coefficientText(r, x, options.Precision, brackets) }
	argument := s.symbol
	offset, scale := s.MapParms()
	if scale != 1 {
		argument = number(scale, false) + argument
	}
	if offset != 0 {
		argument = number(offset, false) + " + " + argument
	}
	if argument != s.symbol {
		argument = "(" + argument + ")"
	}
	var text strings.Builder
	line := number(s.Coef.Index(0), false)
	for k := 1; k < s.Coef.Len(); k++ {
		sign, size := "+", s.Coef.Index(k)
		if !np.Item[bool](size.GreaterEqual(0)) {
			sign, size = "-", size.Neg()
		}
		term, room := number(size, true)+"·"+s.basisText(k, argument), options.LineWidth-3
		if k < s.Coef.Len()-1 {
			room -= 2
		}
		if line += " " + sign; utf8.RuneCountInString(line+term)-2 < room {
			line += " " + term
		} else {
			value.WriteText(r, &text, line+"\n")
			line = term
		}
	}
	return text.String() + line
}

func (s *series) basisText(degree int, argument string) string {
	in := func(digits string) string {
		return strings.Map(func(digit rune) rune { return []rune(digits)[digit-'0'] }, strconv.Itoa(degree))
	}
	switch {
	case s.Basis != polynomial.Power:
		return basisNames[s.Basis].symbol + in("₀₁₂₃₄₅₆₇₈₉") + "(" + argument + ")"
	case degree > 1:
		return argument + in("⁰¹²³⁴⁵⁶⁷⁸⁹")
	}
	return argument
}

func coefficientText(r *value.Run, x any, precision int, brackets bool) string {
	a := np.AsArray(x)
	if a.DType().Kind() == dtype.KindComplex {
		return value.Str(r, scalarOf(r, a))
	}
	style := []np.Option{np.WithPrecision(precision), np.WithTrim("0")}
	size := math.Abs(np.Item[float64](a))
	if scientific := size != 0 && !math.IsInf(size, 0) && (size >= 1e8 || size < math.Pow10(-precision/2)); !scientific {
		return np.FormatFloatPositional(a, style...)
	}
	if brackets {
		return "(" + np.FormatFloatScientific(a, style...) + ")"
	}
	return np.FormatFloatScientific(a, style...)
}
