package pymath

import (
	"math"
	"math/big"
	"slices"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/ops/scalar"
	"github.com/numjit/numjit/internal/lang/value"
)

// exactBits is a precision at which no sum of floats is rounded.
const exactBits = 2200

func sums() []*value.Builtin {
	pairs := func(r *value.Run, a []any) *value.Zip {
		return &value.Zip{Sources: []value.Iterator{value.Iter(r, a[0]), value.Iter(r, a[1])}, Strict: true}
	}
	return []*value.Builtin{
		value.Def("fsum(seq, /)", func(r *value.Run, a []any) any { return exactSum(r, floats(r, a[0])) }),
		value.Def("prod(iterable, /, *, start=1)", func(r *value.Run, a []any) any {
			product := value.OrElse(a[1], 1)
			for item := range value.Each(r, a[0]) {
				product = value.Binary(r, value.Mul, product, item)
			}
			return product
		}),
		value.Def("sumprod(p, q, /)", func(r *value.Run, a []any) any {
			sum := value.Sum{Total: 0}
			for _, product := range combinePairs(r, value.Mul, pairs(r, a)).Items {
				sum.Add(r, product)
			}
			return sum.Result()
		}),
		value.Def("dist(p, q, /)", func(r *value.Run, a []any) any {
			return norm(floats(r, combinePairs(r, value.Sub, pairs(r, a))))
		}),
	}
}

func combinePairs(r *value.Run, op value.Op, pairs *value.Zip) *value.List {
	combined := value.NewList(nil)
	for pair := range value.Each(r, pairs) {
		combined.Append(r, value.Binary(r, op, pair.(value.Tuple)[0], pair.(value.Tuple)[1]))
	}
	return combined
}

func exactSum(r *value.Run, terms []float64) float64 {
	total, special := new(big.Float).SetPrec(exactBits), 0.0
	for _, x := range terms {
		r.Tick()
		if arith.IsFinite(x) {
			total.Add(total, big.NewFloat(x))
		} else {
			special += x
		}
	}
	rounded, _ := total.Float64()
	if special != 0 {
		rounded = special
	}
	return checked(rounded, false, terms...)
}

// norm is the Euclidean length of a vector.
func norm(x []float64) float64 {
	switch {
	case len(x) == 2:
		return scalar.Float(ops.Hypot, x[0], x[1])
	case slices.ContainsFunc(x, func(c float64) bool { return math.IsInf(c, 0) }):
		return math.Inf(1)
	case slices.ContainsFunc(x, math.IsNaN):
		return arith.NaN()
	}
	const enoughBits = 192
	squares := new(big.Float).SetPrec(enoughBits)
	for _, c := range x {
		exact := big.NewFloat(c).SetPrec(enoughBits)
		squares.Add(squares, exact.Mul(exact, exact))
	}
	length, _ := squares.Sqrt(squares).Float64()
	return length
}
