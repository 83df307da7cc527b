package pymath

import (
	"math"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/ops/scalar"
	"github.com/numjit/numjit/internal/lang/value"
)

func sums() []*value.Builtin {
	return []*value.Builtin{
		value.Def("fsum(seq, /)", func(r *value.Run, a []any) any { return exactSum(r, a[0]) }),
		value.Def("prod(iterable, /, *, start=1)", func(r *value.Run, a []any) any {
			product := value.OrElse(a[1], 1)
			for item := range value.Each(r, a[0]) {
				product = value.Binary(r, value.Mul, product, item)
			}
			return product
		}),
		value.Def("sumprod(p, q, /)", sumOfProducts),
		value.Def("dist(p, q, /)", func(r *value.Run, a []any) any {
			p, q := floats(r, a[0]), floats(r, a[1])
			if len(p) != len(q) {
				value.Raise(value.ValueError, "both points must have the same number of dimensions")
			}
			for i := range p {
				p[i] -= q[i]
			}
			return norm(p)
		}),
	}
}

// twoProduct returns a*b and its rounding error.
func twoProduct(a, b float64) (rounded, err float64) {
	rounded = float64(a * b)
	return rounded, math.FMA(a, b, -rounded)
}

// exactSum keeps the sum so far as floats that do not overlap, in rising order, as in
// Shewchuk's "Adaptive precision floating-point arithmetic".
func exactSum(r *value.Run, iterable any) float64 {
	var parts []float64
	special, infinite := 0.0, 0.0
	for item := range value.Each(r, iterable) {
		x := value.Float(r, item)
		if !arith.IsFinite(x) {
			if special += x; math.IsInf(x, 0) {
				infinite += x
			}
			continue
		}
		kept := parts[:0]
		for _, part := range parts {
			if x, part = arith.TwoSum(x, part); part != 0 {
				kept = append(kept, part)
			}
		}
		if !arith.IsFinite(x) {
			value.Raise(value.OverflowError, "intermediate overflow in fsum")
		}
		parts = append(kept, x)
	}
	if math.IsNaN(infinite) {
		value.Raise(value.ValueError, "-inf + inf in fsum")
	} else if special != 0 {
		return special
	}
	total, lost := 0.0, 0.0
	for ; len(parts) > 0 && lost == 0; parts = parts[:len(parts)-1] {
		total, lost = arith.TwoSum(total, parts[len(parts)-1])
	}
	// The parts that are left decide what looked like a tie.
	if n := len(parts); n > 0 && (lost < 0) == (parts[n-1] < 0) && (total+2*lost)-total == 2*lost {
		total += 2 * lost
	}
	return total
}

// sumOfProducts adds products of floats in triple precision, as Python does, up to the
// first pair of any other kind.
func sumOfProducts(r *value.Run, a []any) any {
	p, q := value.Collect(r, a[0]), value.Collect(r, a[1])
	if len(p) != len(q) {
		value.Raise(value.ValueError, "Inputs are not the same length")
	}
	var total any = 0
	i := 0
	plainly := func(goesOn func() bool) {
		for ; i < len(p) && goesOn(); i++ {
			total = value.Binary(r, value.Add, total, value.Binary(r, value.Mul, p[i], q[i]))
		}
	}
	plainly(func() bool { return value.IsInt(p[i]) && value.IsInt(q[i]) })
	var high, low, tiny float64
	first := i
	for ; i < len(p) && isFloatPair(p[i], q[i]); i++ {
		product, productErr := twoProduct(value.Float(r, p[i]), value.Float(r, q[i]))
		sum, sumErr := arith.TwoSum(high, product)
		if !arith.IsFinite(sum) {
			break
		}
		middle, first := arith.TwoSum(low, productErr)
		middle, second := arith.TwoSum(middle, sumErr)
		high, low, tiny = sum, middle, tiny+first+second
	}
	if i > first {
		sum, err := arith.TwoSum(low, high)
		total = value.Binary(r, value.Add, total, tiny+err+sum)
	}
	plainly(func() bool { return true })
	return total
}

func isFloatPair(x, y any) bool {
	kind := func(x any) int {
		switch x.(type) {
		case float64:
			return 2
		case int, bool:
			return 1
		}
		return 0
	}
	return kind(x)*kind(y) >= 2
}

// norm is the Euclidean length of a vector. It adds the squares in double precision, and
// corrects their root by a step of Newton's.
func norm(x []float64) float64 {
	if len(x) == 2 {
		return scalar.Float(ops.Hypot, x[0], x[1])
	}
	largest := 0.0
	for _, c := range x {
		if math.IsInf(c, 0) {
			return math.Inf(1)
		}
		largest = max(largest, math.Abs(c))
	}
	if largest == 0 || math.IsNaN(largest) {
		return largest
	}
	_, exponent := math.Frexp(largest)
	scale := math.Ldexp(1, min(-exponent, 1000))
	var high, low float64
	for _, c := range x {
		square, squareErr := twoProduct(c*scale, c*scale)
		sum, sumErr := arith.TwoSum(high, square)
		high, low = sum, low+squareErr+sumErr
	}
	root := math.Sqrt(high + low)
	return (root + (math.FMA(-root, root, high)+low)/(2*root)) / scale
}
