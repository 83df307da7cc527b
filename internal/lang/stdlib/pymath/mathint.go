package pymath

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/numjit/numjit/internal/base/bigint"
	"github.com/numjit/numjit/internal/lang/value"
)

func integerMath() []*value.Builtin {
	return []*value.Builtin{
		value.Def("factorial(n, /)", func(r *value.Run, a []any) any { return factorial(r, a[0]) }),
		value.Def("perm(n, k=None, /)", func(r *value.Run, a []any) any {
			if !value.Given(a[1]) {
				return factorial(r, a[0])
			}
			return value.NewInt(r, falling(r, natural("n", a[0]), natural("k", a[1])))
		}),
		value.Def("comb(n, k, /)", combinations),
		value.Def("isqrt(n, /)", func(r *value.Run, a []any) any {
			if n, ok := a[0].(int); ok && uint(n) < 1<<52 { // the rounded root cannot reach the next integer
				return int(math.Sqrt(float64(n)))
			}
			return value.NewInt(r, bigint.Sqrt(r, natural("isqrt() argument", a[0])))
		}),
		folding("gcd", 0, gcd),
		folding("lcm", 1, func(r *value.Run, x, y any) any {
			if x == 0 || y == 0 {
				return 0
			}
			return value.Unary(r, value.Abs, value.Binary(r, value.Mul, x, value.Binary(r, value.FloorDiv, y, gcd(r, x, y))))
		}),
	}
}

func folding(name string, start any, combine func(r *value.Run, x, y any) any) *value.Builtin {
	return &value.Builtin{Name: name, Params: "(*integers)", Fn: func(r *value.Run, args []any, kw []value.Keyword) any {
		value.NoKeywords(name, kw)
		result := start
		for _, x := range args {
			result = combine(r, result, value.Integer(x))
		}
		return result
	}}
}

func natural(name string, x any) *big.Int {
	n := value.ToBig(x)
	if n.Sign() < 0 {
		value.Raise(value.ValueError, "%s must be a non-negative integer", name)
	}
	return n
}

func factorial(r *value.Run, x any) any {
	n := value.ToBig(x)
	if n.Sign() < 0 {
		value.Raise(value.ValueError, "factorial() not defined for negative values")
	}
	return value.NewInt(r, falling(r, n, n))
}

// falling returns the product of the k integers from n down.
func falling(r *value.Run, n, k *big.Int) *big.Int {
	first := new(big.Int).Sub(n, k)
	if first.Sign() < 0 {
		return new(big.Int)
	}
	r.ReserveBits(float64(n.BitLen()) * bigint.Float(k))
	return bigint.Product(r, first.Add(first, big.NewInt(1)), int(k.Int64()))
}

func combinations(r *value.Run, a []any) any {
	n, k := natural("n", a[0]), natural("k", a[1])
	if rest := new(big.Int).Sub(n, k); rest.Sign() < 0 {
		return 0
	} else if rest.Cmp(k) < 0 {
		k = rest
	}
	if count, ok := shortCombinations(n, k); ok {
		return value.FromUint(count)
	}
	q, _ := bigint.DivMod(r, falling(r, n, k), falling(r, k, k))
	return value.NewInt(r, q)
}

// shortCombinations counts in machine words, if the result fits one.
func shortCombinations(n, k *big.Int) (count uint64, ok bool) {
	count, ok = 1, n.IsUint64()
	for i := uint64(0); ok && i < k.Uint64(); i++ {
		high, low := bits.Mul64(count, n.Uint64()-i)
		if ok = high <= i; ok {
			count, _ = bits.Div64(high, low, i+1)
		}
	}
	return count, ok
}

func gcd(r *value.Run, x, y any) any {
	m, smallX := x.(int)
	n, smallY := y.(int)
	if !smallX || !smallY {
		return value.NewInt(r, bigint.GCD(r, value.ToBig(x), value.ToBig(y)))
	}
	a, b := uint64(max(m, -m)), uint64(max(n, -n))
	for b != 0 {
		a, b = b, a%b
	}
	return value.FromUint(a)
}
