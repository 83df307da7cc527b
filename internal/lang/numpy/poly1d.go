package numpy

import (
	"slices"

	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// A poly1d is a polynomial whose coefficients run from the highest power down.
type poly1d struct {
	coefficients *np.Array
	variable     string
}

func (p *poly1d) asArray() *np.Array { return p.coefficients }

func (p *poly1d) order() int { return p.coefficients.Len() - 1 }

func newPoly1d(a *np.Array) *poly1d {
	if a = np.AtLeast1D(a); a.NDim() > 1 || !a.DType().IsNumeric() {
		value.Raise(value.ValueError, "a polynomial must be a vector of numbers")
	}
	if a = np.TrimZeros(a, np.WithTrim("f")); a.Size() == 0 {
		a = np.Zeros(a.DType(), 1)
	}
	return &poly1d{a, "x"}
}

func init() {
	functions(numpy, polyRows)
	t := class[*poly1d]("numpy", "poly1d")
	constructor(t, row{"poly1d(c_or_r, r=False, variable=None)", func(r *value.Run, a *np.Array, isRoots bool, variable raw) *poly1d {
		if isRoots {
			a = np.Poly(a, env(r))
		}
		p := newPoly1d(a)
		if variable != nil {
			p.variable = value.String(r, variable)
		}
		return p
	}})
	methods(t, func() []row {
		return []row{
			{"deriv(self, m=1)", func(p any, m int, opts ...np.Option) *poly1d { return newPoly1d(np.PolyDer(p, m, opts...)) }},
			{"integ(self, m=1, k=0)", func(p any, m int, opts ...np.Option) *poly1d { return newPoly1d(np.PolyInt(p, m, opts...)) }},
		}
	})
	properties(t, func() []row {
		return []row{
			{"coeffs|coefficients|coef|c", (*poly1d).asArray},
			{"order|o", (*poly1d).order},
			{"roots|r", np.Roots},
			{"variable", func(p *poly1d) string { return p.variable }},
		}
	})
	t.Slots = value.Slots{
		Repr:    func(r *value.Run, x any) string { return "poly1d(" + bareRepr(r, toArray(r, x)) + ")" },
		Str:     func(r *value.Run, x any) string { return x.(*poly1d).formula(r) },
		Len:     func(_ *value.Run, x any) int { return x.(*poly1d).order() },
		Iter:    func(r *value.Run, x any) value.Iterator { return value.Iter(r, toArray(r, x)) },
		GetItem: polyCoefficient, SetItem: setPolyCoefficient, Binary: polyBinary,
		Unary: func(r *value.Run, op value.Op, x any) (any, bool) {
			op &^= value.Temp
			return newPoly1d(toArray(r, value.Unary(r, op, toArray(r, x)))), op == value.Neg || op == value.Pos
		},
		Call: func(r *value.Run, x any, args []any, kw []value.Keyword) any {
			return FromGo(r, polyVal(r, toArray(r, x), onlyArgument(r, args, kw)))
		},
	}
}

// polyVal evaluates p at numbers, or composes it with a poly1d.
func polyVal(r *value.Run, p *np.Array, x raw) any {
	if _, compose := x.(*poly1d); !compose {
		return np.PolyVal(p, operand(r, x), env(r))
	}
	var sum any = 0
	for coefficient := range value.Each(r, p.Eval(env(r))) {
		sum = value.Binary(r, value.Add, value.Binary(r, value.Mul, sum, x), coefficient)
	}
	return sum
}

// polyRows holds the functions that give a poly1d for a poly1d.
func polyRows() []row {
	rows := []row{
		{"polyadd(a1, a2)", np.PolyAdd},
		{"polysub(a1, a2)", np.PolySub},
		{"polymul(a1, a2)", np.PolyMul},
		{"polydiv(u, v)", np.PolyDiv},
		{"polyder(p, m=1)", np.PolyDer},
		{"polyint(p, m=1, k=None)", np.PolyInt},
	}
	for i := range rows {
		plain := newBuiltin(rows[i])
		rows[i].fn = func(r *value.Run, args []any, kw []value.Keyword) any {
			wrap := slices.ContainsFunc(args, func(x any) bool { _, ok := x.(*poly1d); return ok })
			switch result := plain.Fn(r, args, kw); {
			case !wrap:
				return result
			case plain.Name == "polydiv":
				pair := value.Unpack(r, result, 2)
				return value.Tuple{newPoly1d(toArray(r, pair[0])), newPoly1d(toArray(r, pair[1]))}
			default:
				return newPoly1d(toArray(r, result))
			}
		}
	}
	return rows
}

func onlyArgument(r *value.Run, args []any, kw []value.Keyword) any {
	if len(args) != 1 || len(kw) > 0 {
		value.Raise(value.TypeError, "a polynomial takes one argument")
	}
	return value.Force(r, args[0])
}

func polyCoefficient(r *value.Run, x, index any) any {
	p, power := x.(*poly1d), value.Int(index)
	if power < 0 || power > p.order() {
		return scalarOf(r, np.Zeros(p.coefficients.DType()))
	}
	return getItem(r, p.coefficients, p.order()-power)
}

func setPolyCoefficient(r *value.Run, x, index, item any) {
	p, power := x.(*poly1d), value.Int(index)
	if power < 0 {
		value.Raise(value.ValueError, "a polynomial has no negative powers")
	}
	if power > p.order() {
		p.coefficients = np.Pad(p.coefficients, []int{power - p.order(), 0}, env(r))
	}
	setItem(r, p.coefficients, p.order()-power, item)
}

func polyBinary(r *value.Run, op value.Op, x, y any) (any, bool) {
	op, x, y = op&^value.Temp, value.Force(r, x), value.Force(r, y)
	left, isLeft := x.(*poly1d)
	right, isRight := y.(*poly1d)
	switch {
	case op == value.Eq || op == value.Ne:
		return (isLeft && isRight && np.ArrayEqual(left.coefficients, right.coefficients)) == (op == value.Eq), true
	case op == value.Pow && isLeft:
		if value.Int(y) < 0 {
			value.Raise(value.ValueError, "a polynomial has only non-negative integer powers")
		}
		power := np.NewArray([]int{1})
		for range value.Int(y) {
			r.Tick()
			power = np.PolyMul(left.coefficients, power, env(r))
		}
		return newPoly1d(power), true
	case (op == value.Mul || op == value.Div) && (isScalar(x) || isScalar(y)):
		return newPoly1d(toArray(r, value.Binary(r, op, operand(r, x), operand(r, y)))), true
	}
	name, ok := map[value.Op]string{value.Add: "polyadd", value.Sub: "polysub", value.Mul: "polymul", value.Div: "polydiv"}[op]
	if !ok {
		return nil, false
	}
	return value.CallWith(r, value.GetAttr(r, numpy, name), x, y), true
}

func polyFit(r *value.Run, x, y any, degree float64, rcond raw, full bool, w, cov raw) any {
	opts := []np.Option{env(r), option(r, "rcond", rcond), option(r, "w", w)}
	switch {
	case full:
		fit := np.PolyFitFull(x, y, int(degree), opts...)
		return value.Tuple{fit.Coefficients, fit.Residuals, int32(fit.Rank), fit.S, fit.RCond}
	case value.Truth(r, cov):
		unscaled := npcall.Keyword("unscaled", value.Is("unscaled", cov))
		coefficients, covariance := np.PolyFitCov(x, y, int(degree), append(opts, unscaled)...)
		return value.Tuple{coefficients, covariance}
	}
	return np.PolyFit(x, y, int(degree), opts...)
}
