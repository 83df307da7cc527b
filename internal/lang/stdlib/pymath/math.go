// Package pymath is the module math.
package pymath

import (
	"cmp"
	"maps"
	"math"
	"math/big"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/bigint"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/ops/scalar"
	"github.com/numjit/numjit/internal/lang/value"
)

// Module is the module math. A function that has a ufunc gives that ufunc's bits, and
// names it in its Data.
var Module = &value.Module{Name: "math"}

func init() {
	Module.Extend(func() value.Members {
		m := value.Members{"pi": math.Pi, "e": math.E, "tau": 2 * math.Pi, "inf": math.Inf(1), "nan": arith.NaN()}
		for _, functions := range [][]*value.Builtin{elementary(), floatSurgery(), integerMath(), sums()} {
			maps.Copy(m, value.Functions(functions...))
		}
		return m
	})
}

func raiseDomain() { value.Raise(value.ValueError, "math domain error") }

// checked returns y, the result for the arguments x, unless Python raises for it. An
// infinity from finite arguments is a pole if the function has poles, and else an overflow.
func checked(y float64, poles bool, x ...float64) float64 {
	if arith.IsFinite(y) {
		return y
	}
	for _, x := range x {
		if math.IsNaN(x) || math.IsInf(x, 0) && !math.IsNaN(y) {
			return y
		}
	}
	if poles || math.IsNaN(y) {
		raiseDomain()
	}
	panic(value.NewException(value.OverflowError, "math range error"))
}

func unaryMath(name string, poles bool, f func(float64) float64) *value.Builtin {
	return value.Def(name+"(x, /)", func(r *value.Run, a []any) any {
		x := value.Float(r, a[0])
		return checked(f(x), poles, x)
	})
}

func binaryMath(name string, f func(x, y float64) float64) *value.Builtin {
	return value.Def(name+"(x, y, /)", func(r *value.Run, a []any) any {
		x, y := value.Float(r, a[0]), value.Float(r, a[1])
		return checked(f(x, y), x == 0, x, y)
	})
}

// like marks b as computing what u does, wherever its result is finite.
func like(u *ops.Ufunc, b *value.Builtin) *value.Builtin {
	b.Data = u
	return b
}

func elementary() []*value.Builtin {
	functions := []*value.Builtin{
		like(ops.Log, value.Def("log(x, base=e, /)", logarithm)),
		like(ops.Hypot, value.Def("hypot(*coordinates)", func(r *value.Run, a []any) any { return norm(floats(r, a[0])) })),
		like(ops.Power, binaryMath("pow", value.RealPow)),
		like(ops.Sqrt, unaryMath("sqrt", false, math.Sqrt)),
		like(ops.Fabs, unaryMath("fabs", false, math.Abs)),
		unaryMath("gamma", false, gamma), unaryMath("lgamma", false, logGamma),
	}
	for name, u := range map[string]*ops.Ufunc{
		"exp": ops.Exp, "exp2": ops.Exp2, "expm1": ops.Expm1, "cbrt": ops.Cbrt, "degrees": ops.Degrees, "radians": ops.Radians,
		"sin": ops.Sin, "cos": ops.Cos, "tan": ops.Tan, "asin": ops.Arcsin, "acos": ops.Arccos, "atan": ops.Arctan,
		"sinh": ops.Sinh, "cosh": ops.Cosh, "tanh": ops.Tanh, "asinh": ops.Arcsinh, "acosh": ops.Arccosh, "erf": ops.Erf, "erfc": ops.Erfc,
	} {
		functions = append(functions, like(u, unaryMath(name, false, func(x float64) float64 { return scalar.Float(u, x) })))
	}
	for name, u := range map[string]*ops.Ufunc{"log2": ops.Log2, "log10": ops.Log10} {
		functions = append(functions, like(u, value.Def(name+"(x, /)", func(r *value.Run, a []any) any { return logOf(r, u, a[0]) })))
	}
	for name, u := range map[string]*ops.Ufunc{"log1p": ops.Log1p, "atanh": ops.Arctanh} {
		functions = append(functions, like(u, unaryMath(name, true, func(x float64) float64 { return scalar.Float(u, x) })))
	}
	for name, u := range map[string]*ops.Ufunc{"atan2": ops.Arctan2, "fmod": ops.Fmod, "copysign": ops.Copysign} {
		functions = append(functions, like(u, binaryMath(name, func(x, y float64) float64 { return scalar.Float(u, x, y) })))
	}
	return functions
}

// logOf applies a logarithm, also to an int that no float holds.
func logOf(r *value.Run, u *ops.Ufunc, arg any) float64 {
	if z, ok := arg.(*big.Int); ok && math.IsInf(bigint.Float(z), 0) {
		fraction := bigint.Ratio(z, new(big.Int).Lsh(big.NewInt(1), uint(z.BitLen())))
		return logOf(r, u, fraction) + float64(logOf(r, u, 2)*float64(z.BitLen()))
	}
	x := value.Float(r, arg)
	return checked(scalar.Float(u, x), true, x)
}

func logarithm(r *value.Run, a []any) any {
	if value.IsAbsent(a[1]) {
		return logOf(r, ops.Log, a[0])
	}
	return value.Binary(r, value.Div, logOf(r, ops.Log, a[0]), logOf(r, ops.Log, a[1]))
}

func floatSurgery() []*value.Builtin {
	of := func(name string, f func(float64) any) *value.Builtin {
		return value.Def(name+"(x, /)", func(r *value.Run, a []any) any { return f(value.Float(r, a[0])) })
	}
	rounding := func(name string, f func(float64) float64) *value.Builtin {
		return value.Def(name+"(x, /)", func(r *value.Run, a []any) any {
			if x, ok := a[0].(float64); ok {
				return value.Truncate(f(x))
			} else if v, ok := value.CallSpecial(r, a[0], "__"+name+"__"); ok {
				return v
			} else if n, ok := value.AsIndex(a[0]); ok {
				return n
			} else if _, scalar := a[0].(value.Scalar); !scalar {
				if own, ok := value.LookupAttr(r, a[0], "__"+name+"__"); ok {
					return value.CallWith(r, own)
				}
			}
			return value.Truncate(f(value.Float(r, a[0])))
		})
	}
	return []*value.Builtin{
		rounding("floor", math.Floor), rounding("ceil", math.Ceil), rounding("trunc", math.Trunc),
		of("isnan", func(x float64) any { return math.IsNaN(x) }),
		of("isinf", func(x float64) any { return math.IsInf(x, 0) }),
		of("isfinite", func(x float64) any { return arith.IsFinite(x) }),
		of("ulp", ulp), of("modf", modf),
		of("frexp", func(x float64) any {
			fraction, exponent := math.Frexp(x)
			return value.Tuple{fraction, exponent}
		}),
		binaryMath("remainder", math.Remainder),
		value.Def("nextafter(x, y, /, *, steps=None)", nextAfter),
		value.Def("ldexp(x, i, /)", func(r *value.Run, a []any) any {
			x := value.Float(r, a[0])
			return checked(math.Ldexp(x, min(max(value.SliceBound(a[1]), math.MinInt16), math.MaxInt16)), false, x)
		}),
		value.Def("fma(x, y, z, /)", func(r *value.Run, a []any) any {
			x := floats(r, value.Tuple(a))
			return checked(math.FMA(x[0], x[1], x[2]), false, x...)
		}),
		value.Def("isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)", isClose),
	}
}

func nextAfter(r *value.Run, a []any) any {
	x, y := value.Float(r, a[0]), value.Float(r, a[1])
	if !value.Given(a[2]) && x != y || math.IsNaN(x) || math.IsNaN(y) {
		return math.Nextafter(x, y)
	} else if !value.Given(a[2]) {
		return y
	}
	// Floats are in the order of these integers.
	rank := func(f float64) *big.Int {
		return big.NewInt(int64(math.Float64bits(math.Abs(f))) * int64(math.Copysign(1, f)))
	}
	steps, at, distance := natural("steps", a[2]), rank(x), new(big.Int).Sub(rank(y), rank(x))
	if steps.Sign() == 0 {
		return x
	} else if steps.CmpAbs(distance) >= 0 {
		return y
	}
	n := at.Add(at, distance.Mul(steps, big.NewInt(int64(distance.Sign())))).Int64()
	return math.Copysign(math.Float64frombits(uint64(max(n, -n))), cmp.Or(float64(n), x))
}

func ulp(x float64) any {
	x = math.Abs(x)
	switch {
	case math.IsInf(x, 0):
		return x
	case x == math.MaxFloat64:
		return x - math.Nextafter(x, 0)
	}
	return math.Nextafter(x, math.Inf(1)) - x
}

func modf(x float64) any {
	whole, fraction := math.Modf(x)
	if math.IsInf(x, 0) {
		fraction = 0
	}
	return value.Tuple{math.Copysign(fraction, x), whole}
}

func isClose(r *value.Run, args []any) any {
	a, b := value.Float(r, args[0]), value.Float(r, args[1])
	relative, absolute := value.Float(r, value.OrElse(args[2], 1e-9)), value.Float(r, value.OrElse(args[3], 0))
	if relative < 0 || absolute < 0 {
		value.Raise(value.ValueError, "tolerances must be non-negative")
	}
	larger := max(math.Abs(a), math.Abs(b))
	return a == b || !math.IsInf(larger, 0) && math.Abs(a-b) <= max(relative*larger, absolute)
}

func floats(r *value.Run, iterable any) []float64 {
	items := value.Collect(r, iterable)
	all := make([]float64, len(items))
	for i, item := range items {
		all[i] = value.Float(r, item)
	}
	return all
}
