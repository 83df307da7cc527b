package polynomial

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// A poly1d is a polynomial whose coefficients run from the highest power down.
type poly1d struct {
	coefficients *np.Array
	variable     string
}

func (p *poly1d) AsArray() *np.Array { return p.coefficients }

func (p *poly1d) order() int { return p.coefficients.Len() - 1 }

func newPoly1d(a *np.Array) *poly1d {
	if a = np.AtLeast1D(a); a.NDim() > 1 || !a.DType().IsNumeric() && a.DType() != dtype.Object {
		value.Raise(value.ValueError, "a polynomial must be a vector of numbers")
	}
	if a = np.TrimZeros(a, np.WithTrim("f")); a.Size() == 0 {
		a = np.Zeros(a.DType(), 1)
	}
	return &poly1d{a, "x"}
}

func definePoly1d() {
	bind.Functions(bind.Module("numpy"), polyRows)
	t := bind.Class[*poly1d]("numpy", "poly1d")
	bind.Constructor(t, bind.Row{"poly1d(c_or_r, r=False, variable=None)", func(r *value.Run, x bind.Raw, isRoots bool, variable bind.Raw) *poly1d {
		a := bind.ToArray(r, x)
		if isRoots {
			a = np.Poly(a, bind.Env(r))
		}
		p := newPoly1d(a)
		if variable != nil {
			p.variable = value.String(r, variable)
		} else if other, ok := x.(*poly1d); ok {
			p.variable = other.variable
		}
		return p
	}})
	bind.Methods(t, func() []bind.Row {
		return []bind.Row{
			{"__array__(self, t=None, copy=None)", func(p any, dt dtype.DType, opts ...np.Option) *np.Array {
				return np.AsArray(p, append(opts, np.WithDType(dt))...)
			}},
			{"deriv(self, m=1)", func(p any, m int, opts ...np.Option) *poly1d { return newPoly1d(np.PolyDer(p, m, opts...)) }},
			{"integ(self, m=1, k=0)", func(p any, m int, opts ...np.Option) *poly1d { return newPoly1d(np.PolyInt(p, m, opts...)) }},
		}
	})
	t.Extend(func() value.Members { // an instance, such as a fraction, reaches no slot
		product := func(name string, op value.Op) *value.Builtin {
			return bind.Method(name+"(other, /)", func(r *value.Run, p *poly1d, a []any) any {
				result, _ := polyBinary(r, op, p, value.Unwrap(a[0]))
				return result
			})
		}
		return value.Functions(product("__mul__", value.Mul), product("__rmul__", value.Mul), product("__truediv__", value.Div))
	})
	bind.Properties(t, func() []bind.Row {
		return []bind.Row{
			{"coeffs|coefficients|coef|c", (*poly1d).AsArray},
			{"order|o", (*poly1d).order},
			{"roots|r", np.Roots},
			{"variable", func(p *poly1d) string { return p.variable }},
		}
	})
	t.Slots = value.Slots{
		Repr: func(r *value.Run, x any) string { return "poly1d(" + bareRepr(r, bind.ToArray(r, x)) + ")" },
		Str:  func(r *value.Run, x any) string { return x.(*poly1d).formula(r) },
		Len:  func(_ *value.Run, x any) int { return x.(*poly1d).order() },
		Iter: func(r *value.Run, x any) value.Iterator { return value.Iter(r, bind.ToArray(r, x)) },
		Key: func(_ *value.Run, x any) any {
			value.RaiseUnhashable(x)
			return nil
		},
		SetAttr: func(_ *value.Run, x any, name string, v any) bool { // the store that ends p.coeffs += 1
			return name == "coeffs" && value.Is(v, x.(*poly1d).coefficients)
		},
		GetItem: polyCoefficient, SetItem: setPolyCoefficient, Binary: polyBinary,
		Unary: func(r *value.Run, op value.Op, x any) (any, bool) {
			op &^= value.Temp
			return newPoly1d(bind.ToArray(r, value.Unary(r, op, bind.ToArray(r, x)))), op == value.Neg || op == value.Pos
		},
		Call: func(r *value.Run, x any, args []any, kw []value.Keyword) any {
			p, at := bind.ToArray(r, x), onlyArgument(r, args, kw)
			if value.AsSubarray(at) != nil { // so that it keeps its class, and a mask
				return bind.Send(r, r.Import("numpy"), "polyval", p, at)
			}
			return bind.FromGo(r, polyVal(r, p, at))
		},
	}
}

// polyVal evaluates p at numbers, or composes it with a poly1d.
func polyVal(r *value.Run, p *np.Array, x bind.Raw) any {
	if _, compose := x.(*poly1d); !compose {
		return np.PolyVal(p, bind.Arrays.Operand(r, x), bind.Env(r))
	}
	var sum any = 0
	for coefficient := range value.Each(r, p.Eval(bind.Env(r))) {
		sum = value.Binary(r, value.Add, value.Binary(r, value.Mul, sum, x), coefficient)
	}
	return sum
}

// polyRows holds the functions that take a poly1d. The first ones then give one too.
func polyRows() []bind.Row {
	rows := []bind.Row{
		{"polyadd(a1, a2)", np.PolyAdd},
		{"polysub(a1, a2)", np.PolySub},
		{"polymul(a1, a2)", np.PolyMul},
		{"polydiv(u, v)", np.PolyDiv},
		{"polyder(p, m=1)", np.PolyDer},
		{"polyint(p, m=1, k=None)", np.PolyInt},
	}
	for i := range rows {
		plain := bind.Builtin(rows[i])
		rows[i].Fn = func(r *value.Run, args []any, kw []value.Keyword) any {
			wrap := slices.ContainsFunc(args, func(x any) bool { _, ok := x.(*poly1d); return ok })
			switch result := plain.Fn(r, args, kw); {
			case !wrap:
				return result
			case plain.Name == "polydiv":
				pair := value.Unpack(r, result, 2)
				return value.Tuple{newPoly1d(bind.ToArray(r, pair[0])), newPoly1d(bind.ToArray(r, pair[1]))}
			default:
				return newPoly1d(bind.ToArray(r, result))
			}
		}
	}
	return append(rows,
		bind.Row{"polyval(p, x) -> lazy", polyVal},
		bind.Row{"polyfit(x, y, deg, rcond=None, full=False, w=None, cov=False) -> numpy", polyFit})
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
		return bind.Arrays.Scalar(r, np.Zeros(p.coefficients.DType()))
	}
	return value.GetItem(r, p.coefficients, p.order()-power)
}

func setPolyCoefficient(r *value.Run, x, index, item any) {
	p, power := x.(*poly1d), value.Int(index)
	if power < 0 {
		value.Raise(value.ValueError, "a polynomial has no negative powers")
	}
	if power > p.order() {
		p.coefficients = np.Pad(p.coefficients, []int{power - p.order(), 0}, bind.Env(r))
	}
	value.SetItem(r, p.coefficients, p.order()-power, item)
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
			power = np.PolyMul(left.coefficients, power, bind.Env(r))
		}
		return newPoly1d(power), true
	case (op == value.Mul || op == value.Div) && (isFactor(x) || isFactor(y)):
		return newPoly1d(bind.ToArray(r, value.Binary(r, op, factor(r, x), factor(r, y)))), true
	}
	name, ok := map[value.Op]string{value.Add: "polyadd", value.Sub: "polysub", value.Mul: "polymul", value.Div: "polydiv"}[op]
	if !ok {
		return nil, false
	}
	return value.CallWith(r, value.GetAttr(r, bind.Lookup("numpy"), name), x, y), true
}

// isFactor reports whether x is one number, such as a fraction, and no list of coefficients.
func isFactor(x any) bool {
	_, isInstance := x.(*value.Instance)
	return bind.Arrays.IsScalar(x) || isInstance && bind.IsLone(x)
}

// factor returns an operand of a product, in which only Python's own numbers stay weak.
func factor(r *value.Run, x any) any {
	if value.IsNumber(x) {
		return x
	}
	return bind.ToArray(r, x)
}

func polyFit(r *value.Run, x, y any, degree float64, rcond bind.Raw, full bool, w, cov bind.Raw) any {
	opts := []np.Option{bind.Env(r), bind.Option(r, "rcond", rcond), bind.Option(r, "w", w)}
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
