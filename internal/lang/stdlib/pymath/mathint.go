package pymath

import (
	"math/big"

	"github.com/numjit/numjit/internal/lang/value"
)

func integerMath() []*value.Builtin {
	return []*value.Builtin{
		counting("factorial(n, /)", func(a []any) any { return falling(value.Natural(a[0]), value.Natural(a[0]), false) }),
		counting("perm(n, k=None, /)", func(a []any) any {
			if !value.Given(a[1]) {
				return falling(value.Natural(a[0]), value.Natural(a[0]), false)
			}
			return falling(value.Natural(a[0]), value.Natural(a[1]), false)
		}),
		counting("comb(n, k, /)", func(a []any) any {
			n, k := value.Natural(a[0]), value.Natural(a[1])
			if k <= n {
				k = min(k, n-k)
			}
			return falling(n, k, true)
		}),
		value.Def("isqrt(n, /)", func(_ *value.Run, a []any) any {
			n := new(big.Int).SetUint64(value.Natural(a[0]))
			return value.FromBig(n.Sqrt(n))
		}),
		value.Def("gcd(*integers)", func(_ *value.Run, a []any) any {
			divisor := new(big.Int)
			for _, x := range a[0].(value.Tuple) {
				divisor.GCD(nil, nil, divisor, value.ToBig(x))
			}
			return value.FromBig(divisor)
		}),
		value.Def("lcm(*integers)", leastCommonMultiple),
	}
}

// counting defines a function whose result may be a value.Long where an operator's may.
func counting(text string, count func(args []any) any) *value.Builtin {
	signature := value.ParseSignature(text)
	b := value.Fusing(signature.Name, func(r *value.Run, args []any, kw []value.Keyword, temp value.Op) any {
		r.Settle(args)
		args, _ = signature.Bind(args, kw)
		return value.Narrow(r, temp, count(args))
	})
	b.Params = text[len(b.Name):]
	return b
}

// falling returns the product of the k integers from n down, divided by k! if unordered.
func falling(n, k uint64, unordered bool) any {
	if k > n {
		return 0
	}
	product := big.NewInt(1)
	for i := range k {
		product.Mul(product, new(big.Int).SetUint64(n-i))
		if unordered {
			product.Quo(product, new(big.Int).SetUint64(i+1))
		}
		if product.BitLen() > value.MaxLongBits {
			value.RaiseIntRange()
		}
	}
	return value.FromLong(product)
}

func leastCommonMultiple(_ *value.Run, a []any) any {
	var multiple any = 1
	for _, x := range a[0].(value.Tuple) {
		m, n := value.ToBig(multiple), value.ToBig(x)
		if divisor := new(big.Int).GCD(nil, nil, m, n); divisor.Sign() != 0 {
			multiple = value.FromBig(m.Abs(m.Mul(m, n.Quo(n, divisor))))
		}
	}
	return multiple
}
