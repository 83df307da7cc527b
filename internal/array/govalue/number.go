package govalue

import (
	"cmp"
	"math"
	"math/big"
	"math/cmplx"
	"reflect"
	"time"

	"github.com/x448/float16"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/bigint"
	"github.com/numjit/numjit/internal/base/fault"
)

// An operation on two numbers is done in the higher of their ranks.
const (
	integerRank = iota
	ratioRank
	floatRank
	complexRank
)

// Pow raises a float to a power. The package that has kernels replaces it by theirs, which is more accurate.
var Pow = math.Pow

// number returns x as an int, a *big.Int, a *big.Rat, a float64 or a complex128, or nil if it is no number.
func number(x any) any {
	switch x := x.(type) {
	case int, float64, complex128:
		return x
	case bool:
		return arith.OneIf(x)
	case float16.Float16:
		return float64(x.Float32())
	case time.Duration:
		return nil
	}
	switch v := reflect.ValueOf(x); {
	case v.CanInt():
		return int(v.Int())
	case v.CanUint():
		return narrow(new(big.Int).SetUint64(v.Uint()))
	case v.CanFloat():
		return v.Float()
	case v.CanComplex():
		return v.Complex()
	case v.Kind() == reflect.Pointer && !v.IsNil():
		if z, ok := x.(*big.Int); ok {
			return narrow(z)
		} else if q, ok := x.(*big.Rat); ok {
			return q
		}
	}
	return nil
}

func narrow(z *big.Int) any {
	if z.IsInt64() {
		return int(z.Int64())
	}
	return z
}

func rank(n any) int {
	switch n.(type) {
	case *big.Rat:
		return ratioRank
	case float64:
		return floatRank
	case complex128:
		return complexRank
	}
	return integerRank
}

func asInteger(n any) *big.Int {
	if i, ok := n.(int); ok {
		return big.NewInt(int64(i))
	}
	return n.(*big.Int)
}

// asRatio returns nil for a NaN, an infinity or a complex number.
func asRatio(n any) *big.Rat {
	switch n := n.(type) {
	case *big.Rat:
		return n
	case float64:
		return new(big.Rat).SetFloat64(n)
	case complex128:
		return nil
	}
	return new(big.Rat).SetInt(asInteger(n))
}

func asFloat(n any) float64 {
	switch n := n.(type) {
	case int:
		return float64(n)
	case *big.Int:
		return bigint.Float(n)
	case *big.Rat:
		f, _ := n.Float64()
		return f
	}
	return n.(float64)
}

func asComplex(n any) complex128 {
	if z, ok := n.(complex128); ok {
		return z
	}
	return complex(asFloat(n), 0)
}

// compareNumbers is exact, whatever the ranks.
func compareNumbers(a, b any) (order int, ordered bool) {
	if i, ok := a.(int); ok {
		if j, ok := b.(int); ok {
			return cmp.Compare(i, j), true
		}
	}
	if rank(a) == complexRank || rank(b) == complexRank {
		return 0, false
	}
	if rank(a) != floatRank || rank(b) != floatRank {
		if p, q := asRatio(a), asRatio(b); p != nil && q != nil {
			return p.Cmp(q), true
		}
	}
	x, _ := a.(float64) // beside an infinity, an exact number is as good as 0
	y, _ := b.(float64)
	return cmp.Compare(x, y), !math.IsNaN(x) && !math.IsNaN(y)
}

// arithmetic returns nil unless a and b are numbers that have the operation. A unary one gets its operand twice.
func (o objects) arithmetic(name string, a, b any) any {
	if a == nil || b == nil {
		return nil
	}
	if (name == "/" || name == "//" || name == "%") && !o.Truth(b) {
		fault.Raise(fault.ZeroDivision, "division by zero")
	}
	switch highest := max(rank(a), rank(b)); {
	case name == "pos":
		return a
	case highest == integerRank:
		return o.onIntegers(name, asInteger(a), asInteger(b))
	case highest == ratioRank:
		return o.onRatios(name, asRatio(a), asRatio(b))
	case highest == floatRank:
		return onFloats(name, asFloat(a), asFloat(b))
	}
	return onComplex(name, asComplex(a), asComplex(b))
}

func (o objects) onIntegers(name string, a, b *big.Int) any {
	z := new(big.Int)
	switch name {
	case "+":
		z.Add(a, b)
	case "-":
		z.Sub(a, b)
	case "*":
		z.Mul(a, b)
	case "/":
		return asFloat(new(big.Rat).SetFrac(a, b))
	case "//":
		return floor(new(big.Rat).SetFrac(a, b))
	case "%":
		if z.Mod(a, b); z.Sign() != 0 && b.Sign() < 0 {
			z.Add(z, b)
		}
	case "**":
		if b.Sign() < 0 && a.Sign() == 0 {
			fault.Raise(fault.ZeroDivision, "zero to a negative power")
		} else if b.Sign() < 0 {
			return onFloats(name, asFloat(a), asFloat(b))
		}
		o.reserveBits(float64(max(a.BitLen()-1, 0)) * asFloat(b))
		z.Exp(a, b, nil)
	case "<<", ">>":
		if b.Sign() < 0 || !b.IsInt64() {
			fault.Raise(fault.Value, "the shift count is negative or too large")
		}
		if name == ">>" {
			return narrow(z.Rsh(a, uint(b.Int64())))
		}
		o.reserveBits(asFloat(b))
		z.Lsh(a, uint(b.Int64()))
	case "&":
		z.And(a, b)
	case "|":
		z.Or(a, b)
	case "^":
		z.Xor(a, b)
	case "gcd":
		z.GCD(nil, nil, a, b)
	case "~":
		z.Not(a)
	case "neg":
		z.Neg(a)
	case "abs":
		z.Abs(a)
	case "floor", "ceil", "trunc":
		z = a
	default:
		return nil
	}
	return narrow(z)
}

func (o objects) reserveBits(n float64) { o.Reserve(int(min(n/8, 1<<62))) }

func floor(q *big.Rat) any { return narrow(new(big.Int).Div(q.Num(), q.Denom())) }

func (o objects) onRatios(name string, a, b *big.Rat) any {
	z := new(big.Rat)
	switch name {
	case "+":
		return z.Add(a, b)
	case "-":
		return z.Sub(a, b)
	case "*":
		return z.Mul(a, b)
	case "/":
		return z.Quo(a, b)
	case "//":
		return floor(z.Quo(a, b))
	case "%":
		return z.Sub(a, z.Mul(b, asRatio(floor(z.Quo(a, b)))))
	case "**":
		if !b.IsInt() {
			return onFloats(name, asFloat(a), asFloat(b))
		}
		n := new(big.Int).Abs(b.Num())
		if z.SetFrac(asInteger(o.onIntegers(name, a.Num(), n)), asInteger(o.onIntegers(name, a.Denom(), n))); b.Sign() < 0 {
			return o.arithmetic("/", 1, z)
		}
		return z
	case "neg":
		return z.Neg(a)
	case "abs":
		return z.Abs(a)
	}
	return rounded(name, a)
}

// rounded returns nil unless name is a way to round to an integer.
func rounded(name string, q *big.Rat) any {
	switch {
	case name != "floor" && name != "ceil" && name != "trunc":
		return nil
	case q == nil:
		fault.Raise(fault.Value, "cannot convert NaN or infinity to an integer")
	case q.IsInt() || name == "floor" || name == "trunc" && q.Sign() > 0:
		return floor(q)
	}
	return floor(new(big.Rat).Add(q, big.NewRat(1, 1)))
}

func onFloats(name string, a, b float64) any {
	switch name {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/":
		return a / b
	case "//":
		rest := math.Mod(a, b)
		return math.Round((a-rest)/b) - float64(arith.OneIf(rest != 0 && rest < 0 != (b < 0)))
	case "%":
		rest := math.Mod(a, b)
		if rest != 0 && rest < 0 != (b < 0) {
			rest += b
		}
		return math.Copysign(rest, b)
	case "**":
		return Pow(a, b)
	case "neg":
		return -a
	case "abs":
		return math.Abs(a)
	}
	return rounded(name, asRatio(a))
}

func onComplex(name string, a, b complex128) any {
	switch name {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/":
		return a / b
	case "**":
		return cmplx.Pow(a, b)
	case "neg":
		return -a
	case "abs":
		return cmplx.Abs(a)
	}
	return nil
}

// part returns the real or the imaginary part or the conjugate of a number, or nil.
func part(name string, n any) any {
	z, isComplex := n.(complex128)
	switch {
	case n == nil:
	case name == "conjugate" && isComplex:
		return cmplx.Conj(z)
	case name == "real" && isComplex:
		return real(z)
	case name == "imag" && isComplex:
		return imag(z)
	case name == "imag":
		return 0
	case name == "conjugate" || name == "real":
		return n
	}
	return nil
}
