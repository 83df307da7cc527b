package realmath_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/ops/scalar"
	"github.com/numjit/numjit/internal/testing/opstest"
)

var samples = flag.Int("samples", 300, "arguments tried for each function and precision")

// A source draws an argument for a format whose numbers reach from 2^-least to 2^most.
type source func(r *rand.Rand, least, most float64) float64

func between(low, high float64) source {
	return func(r *rand.Rand, _, _ float64) float64 { return low + (high-low)*r.Float64() }
}

func anySize(r *rand.Rand, least, most float64) float64 {
	return math.Exp2(-least + (least+most-0.01)*r.Float64())
}

func belowOne(r *rand.Rand, least, _ float64) float64 { return anySize(r, least, 0) }

func aboveOne(r *rand.Rand, _, most float64) float64 { return anySize(r, 0, most) }

func justAboveOne(r *rand.Rand, _, _ float64) float64 { return 1 + anySize(r, 22, 0) }

func justBelowOne(r *rand.Rand, _, _ float64) float64 { return 1 - anySize(r, 22, -1) }

func exponents(r *rand.Rand, least, most float64) float64 {
	return math.Ln2 * between(-least, most)(r, 0, 0)
}

func rightAngles(r *rand.Rand, _, _ float64) float64 {
	return math.Round(anySize(r, 0, 45)) * math.Pi / 2
}

func signed(s source) source {
	return func(r *rand.Rand, least, most float64) float64 {
		return math.Copysign(s(r, least, most), r.Float64()-0.5)
	}
}

var (
	reals     = []source{between(-1, 1), between(-10, 10), exponents, signed(anySize)}
	angles    = []source{between(-1, 1), between(-100, 100), rightAngles, signed(anySize)}
	positives = []source{between(0.5, 2), justAboveOne, justBelowOne, anySize}
	sines     = []source{between(-1, 1), signed(justBelowOne), signed(belowOne)}
)

type function struct {
	ufunc   *ops.Ufunc
	sources []source
	exact   func(x, y wide) wide
}

func unary(u *ops.Ufunc, sources []source, f func(wide) wide) function {
	return function{u, sources, func(x, _ wide) wide { return f(x) }}
}

var functions = []function{
	unary(ops.Exp, reals, exp),
	unary(ops.Exp2, reals, func(x wide) wide { return exp(mul(x, ln2())) }),
	unary(ops.Expm1, reals, expm1),
	unary(ops.Log, positives, log),
	unary(ops.Log2, positives, func(x wide) wide { return quo(log(x), ln2()) }),
	unary(ops.Log10, positives, func(x wide) wide { return quo(log(x), log(num(10))) }),
	unary(ops.Log1p, append([]source{anySize}, sines...), log1p),
	unary(ops.Sin, angles, sin),
	unary(ops.Cos, angles, cos),
	unary(ops.Tan, angles, func(x wide) wide { return quo(sin(x), cos(x)) }),
	unary(ops.Arcsin, sines, func(x wide) wide { return atan2(x, otherLeg(x)) }),
	unary(ops.Arccos, sines, func(x wide) wide { return atan2(otherLeg(x), x) }),
	unary(ops.Arctan, reals, atan),
	unary(ops.Sinh, reals, sinh),
	unary(ops.Cosh, reals, cosh),
	unary(ops.Tanh, reals, func(x wide) wide { return quo(sinh(x), cosh(x)) }),
	unary(ops.Arcsinh, reals, odd(func(x wide) wide { return log1p(add(x, quo(mul(x, x), add(one, hypot(x, one))))) })),
	unary(ops.Arccosh, []source{between(1, 10), justAboveOne, aboveOne},
		func(x wide) wide { return log(add(x, sqrt(sub(mul(x, x), one)))) }),
	unary(ops.Arctanh, sines, func(x wide) wide { return shift(sub(log1p(x), log1p(neg(x))), -1) }),
	unary(ops.Cbrt, reals, odd(func(x wide) wide { return exp(quo(log(x), num(3))) })),
	{ops.Arctan2, reals, atan2},
	{ops.Hypot, reals, hypot},
	{ops.Power, positives, func(x, y wide) wide { return exp(mul(y, log(x))) }},
}

// worstError returns the greatest error of f, in units of the last place of T.
func worstError[T float32 | float64](f function, digits, least, most int) (worst float64, at [2]T) {
	r := rand.New(rand.NewPCG(1, 2))
	xs, ys := make([]T, *samples), make([]T, *samples)
	for i := range xs {
		draw := func(s source) T { return T(s(r, float64(least), float64(most))) }
		xs[i], ys[i] = draw(f.sources[i%len(f.sources)]), draw(f.sources[i%len(f.sources)])
		if f.ufunc == ops.Power { // spread the results over the whole range
			ys[i] = draw(exponents) / T(math.Log(float64(xs[i]))+1e-9)
		}
	}
	for i, got := range opstest.Call[T](f.ufunc, []any{xs, ys}[:f.ufunc.In]...) {
		exact := f.exact(num(float64(xs[i])), num(float64(ys[i])))
		if nearest, _ := exact.Float64(); math.IsInf(float64(got), 0) && T(nearest) == got {
			continue
		}
		ulps := math.Inf(1)
		if !math.IsNaN(float64(got)) {
			ulps, _ = shift(abs(sub(num(float64(got)), exact)), min(digits-exact.MantExp(nil), least)).Float64()
		}
		if ulps > worst {
			worst, at = ulps, [2]T{xs[i], ys[i]}
		}
	}
	return worst, at
}

func TestAccuracy(t *testing.T) {
	for _, f := range functions {
		single, atSingle := worstError[float32](f, 24, 149, 128)
		double, atDouble := worstError[float64](f, 53, 1074, 1024)
		t.Logf("| %s | %.2f | %.2f |", f.ufunc.Name, single, double)
		if single > 1.1 || double > 1 {
			t.Errorf("%s is %.2f ULP out at %v in float32, and %.2f at %v in float64", f.ufunc.Name, single, atSingle, double, atDouble)
		}
	}
}

func TestExactCases(t *testing.T) {
	check := func(u *ops.Ufunc, want float64, args ...float64) {
		t.Helper()
		opstest.Check(t, u, want, args...)
	}
	for k := -1074; k < 1024; k += 7 {
		power := math.Ldexp(1, k)
		check(ops.Exp2, power, float64(k))
		check(ops.Power, power, 2, float64(k))
		check(ops.Log2, float64(k), power)
	}
	for k := -22; k <= 22; k++ {
		check(ops.Power, math.Pow10(k), 10, float64(k))
		check(ops.Log10, float64(k), math.Pow10(k))
	}
	for n := 1.0; n < 200; n++ {
		check(ops.Power, -n*n*n, -n, 3)
		check(ops.Power, n, n*n, 0.5)
		check(ops.Cbrt, n, n*n*n)
		check(ops.Hypot, 5*n, 3*n, 4*n)
	}
	check(ops.Exp, math.E, 1)
	check(ops.Arccos, math.Pi, -1)
	check(ops.Sin, 1.2246467991473532e-16, math.Pi)
	check(ops.Cos, -4.687165924254628e-19, math.Ldexp(6381956970095103, 797)) // the float64 nearest to a right angle
}

// Go's math has C99's special cases, so it is the oracle wherever its answer is one.
func TestSpecialCases(t *testing.T) {
	special := []float64{0, math.Copysign(0, -1), 1, -1, 2, -2, 3, -3, 0.5, -0.5, 1e300, -1e300, math.Inf(1), math.Inf(-1), math.NaN()}
	check := func(u *ops.Ufunc, want float64, args ...float64) {
		t.Helper()
		if want == 0 || math.Abs(want) == 1 || math.IsInf(want, 0) || math.IsNaN(want) {
			opstest.Check(t, u, want, args...)
		}
	}
	for _, x := range special {
		for u, f := range map[*ops.Ufunc]func(float64) float64{
			ops.Exp: math.Exp, ops.Exp2: math.Exp2, ops.Expm1: math.Expm1, ops.Cbrt: math.Cbrt,
			ops.Log: math.Log, ops.Log2: math.Log2, ops.Log10: math.Log10, ops.Log1p: math.Log1p,
			ops.Sin: math.Sin, ops.Cos: math.Cos, ops.Tan: math.Tan, ops.Arcsin: math.Asin, ops.Arccos: math.Acos, ops.Arctan: math.Atan,
			ops.Sinh: math.Sinh, ops.Cosh: math.Cosh, ops.Tanh: math.Tanh, ops.Arcsinh: math.Asinh, ops.Arccosh: math.Acosh, ops.Arctanh: math.Atanh,
		} {
			check(u, f(x), x)
		}
		for _, y := range special {
			check(ops.Power, math.Pow(x, y), x, y)
			check(ops.Arctan2, math.Atan2(x, y), x, y)
			check(ops.Hypot, math.Hypot(x, y), x, y)
		}
	}
}

func TestWholePowers(t *testing.T) {
	for n := -ops.MaxFixedExponent; n <= ops.MaxFixedExponent; n++ {
		u := scalar.PowerForm(float64(n))
		f := unary(u, []source{between(-2, 2), between(-1e4, 1e4)}, func(x wide) wide {
			power := one
			for range max(n, -n) {
				power = mul(power, x)
			}
			if n < 0 {
				return quo(one, power)
			}
			return power
		})
		single, _ := worstError[float32](f, 24, 149, 128)
		if double, _ := worstError[float64](f, 53, 1074, 1024); max(single, double) > 0.501 {
			t.Errorf("x**%d is %.2f ULP out in float32, and %.2f in float64", n, single, double)
		}
		for _, size := range []float64{0, 0x1p-1074, 0x1p-600, 1, 0x1p600, math.Inf(1), math.NaN()} {
			opstest.Check(t, u, math.Pow(size, float64(n)), size)
			opstest.Check(t, u, math.Pow(-size, float64(n)), -size)
		}
	}
}

func TestExactFunctions(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		x, y, n := signed(anySize)(r, 1074, 1024), signed(anySize)(r, 1074, 1024), r.IntN(4400)-2200
		opstest.Check(t, ops.Fmod, math.Mod(x, y), x, y)
		opstest.Check(t, ops.Nextafter, math.Nextafter(x, y), x, y)
		fraction, _ := math.Frexp(x)
		opstest.Check(t, ops.Frexp, fraction, x)
		want, _ := shift(num(x), n).Float64()
		if got := opstest.Call[float64](ops.Ldexp, []float64{x}, []int64{int64(n)})[0]; got != want {
			t.Errorf("ldexp(%v, %d) = %v, want %v", x, n, got, want)
		}
	}
}
