package rules

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// unsignedBinary covers the ints from 2^63 up, through which hashes and generators pass.
// Their top bit is as good as random, so a result that may have it stays a natural.
func (r recorder) unsignedBinary(op value.Op, x, y number) val {
	for _, n := range [...]number{x, y} {
		if n.DType == dtype.Int64 && op != value.And && r.Holds(r.Op(ir.Lt, n.Re, r.Int(0))) {
			return nil
		}
	}
	a, b, zero := r.Convert(x.Re, ir.U64), r.Convert(y.Re, ir.U64), r.Const(ir.U64, 0)
	isShift := r.Op(ir.Lt, b, r.Const(ir.U64, 64))
	result, exact, small := ir.Ref(0), r.Bool(true), false
	switch op {
	case value.Add:
		result = r.Op(ir.Add, a, b)
		exact = r.Op(ir.Le, a, result)
	case value.Sub:
		result, exact = r.Op(ir.Sub, a, b), r.Op(ir.Le, b, a)
	case value.Mul:
		result, exact = r.Op(ir.Mul, a, b), r.Op(ir.Eq, r.Op(ir.MulHi, a, b), zero)
	case value.And:
		result = r.Op(ir.And, a, b)
		small = slices.ContainsFunc([]number{x, y}, func(n number) bool { return n.DType == dtype.Int64 && !r.Holds(r.Op(ir.Lt, n.Re, r.Int(0))) })
	case value.Or, value.Xor:
		result = r.Op(plainOps[op], a, b)
	case value.LShift:
		result = r.Op(ir.Shl, a, b)
		exact = r.Op(ir.And, isShift, r.Op(ir.Eq, r.Op(ir.Shr, result, b), a))
	case value.RShift:
		result, exact, small = r.Op(ir.Shr, a, b), isShift, r.IsConst(b) && r.Bits(b) > 0
	case value.FloorDiv:
		result, exact = r.Op(ir.Div, a, b), r.Op(ir.Ne, b, zero)
	case value.Mod:
		result, exact, small = r.remainder(a, b), r.Op(ir.Ne, b, zero), y.DType != dtype.Uint64
	default:
		if op.IsComparison() {
			return r.compare(op, a, b)
		}
		return nil
	}
	switch {
	case !r.Holds(exact):
		return nil
	case small:
		return boxInt(r.Bitcast(result, ir.I64))
	}
	return tracer.Boxed(naturalBox, result)
}

// remainder is a % b, for U64s.
func (r recorder) remainder(a, b ir.Ref) ir.Ref {
	return r.Op(ir.Sub, a, r.Op(ir.Mul, r.Op(ir.Div, a, b), b))
}

// naturals returns ints from 0 to limit as U64s, under guards. Unless anyInteger, they must be Python's.
func (r recorder) naturals(args []val, limit int, anyInteger bool) (words []ir.Ref) {
	for _, v := range args {
		n, ok := r.number(v)
		if !ok || !n.python && !anyInteger {
			return nil
		}
		x, ok := r.index(v)
		if !ok || !r.Holds(r.Below(x, r.Int(limit))) {
			return nil
		}
		words = append(words, r.Bitcast(x, ir.U64))
	}
	return words
}

// whileNonzero records a loop that runs until its first variable is 0, and returns the last one as an int.
func (r recorder) whileNonzero(vars []ir.Ref, turn func(v []ir.Ref) []ir.Ref) val {
	r.Region(func() {
		vars = r.While(vars, func(v []ir.Ref) ir.Ref { return r.Op(ir.Ne, v[0], r.Const(ir.U64, 0)) }, turn)
	})
	return boxInt(r.Bitcast(vars[len(vars)-1], ir.I64))
}

func gcd(r recorder, args []val) val {
	x := r.naturals(args, 1<<63-1, true)
	if len(x) != 2 {
		return nil
	}
	return r.whileNonzero(x, func(v []ir.Ref) []ir.Ref { return []ir.Ref{r.remainder(v[1], v[0]), v[0]} })
}

// isqrt covers the ints for which a rounded square root cannot reach the next integer.
func isqrt(r recorder, args []val) val {
	x := r.naturals(args, 1<<52, true)
	if len(x) != 1 {
		return nil
	}
	return boxInt(r.Convert(r.Op(ir.Sqrt, r.Convert(r.Bitcast(x[0], ir.I64), ir.F64)), ir.I64))
}

// power is pow(), with a modulus whose square fits a word.
func power(r recorder, args []val) val {
	if len(args) != 3 {
		return operator(value.Pow)(r, args)
	}
	x, one := r.naturals(args, 1<<63-1, false), r.Const(ir.U64, 1)
	if x == nil || !r.Holds(r.Op(ir.Lt, r.Op(ir.Sub, x[2], one), r.Const(ir.U64, 1<<32))) {
		return nil
	}
	product := func(a, b ir.Ref) ir.Ref { return r.remainder(r.Op(ir.Mul, a, b), x[2]) }
	return r.whileNonzero([]ir.Ref{x[1], r.remainder(x[0], x[2]), r.remainder(one, x[2])}, func(v []ir.Ref) []ir.Ref {
		odd := r.Op(ir.Eq, r.Op(ir.And, v[0], one), one)
		return []ir.Ref{r.Op(ir.Shr, v[0], one), product(v[1], v[1]), r.Op(ir.Select, odd, product(v[2], v[1]), v[2])}
	})
}
