// Package objects runs ufuncs, reductions, products and sorts on arrays of objects and of
// strings, for which there are no kernels. Its loops run on one thread, in C order.
package objects

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/govalue"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/ops/scalar"
)

func init() {
	govalue.Pow = func(a, b float64) float64 { return scalar.Float(ops.Power, a, b) }
}

// A Loop is a ufunc at particular dtypes.
type Loop struct {
	In  []dtype.DType
	Out dtype.DType
	fn  function
}

// A function computes one element. It keeps nothing of the slice.
type function = func(operands []any) any

// Handles reports whether dt is Object or a String type.
func Handles(dt dtype.DType) bool { return dt.HasObject() && dt.Kind() != dtype.KindVoid }

// Resolve returns u's loop for operands of these dtypes; dt is the dtype keyword, or zero.
// It panics if there is none.
func Resolve(env *core.Env, u *ops.Ufunc, in []dtype.DType, dt dtype.DType) *Loop {
	var l *Loop
	if u.Func == nil && dt != dtype.Object && !slices.Contains(in, dtype.Object) {
		l = stringLoop(env, u, in)
	} else if fn := objectFunction(govalue.Of(env), u); fn != nil {
		l = &Loop{slices.Repeat([]dtype.DType{dtype.Object}, u.In), dtype.Object, fn}
		if _, compares := comparisons[u]; compares && dt != dtype.Object {
			l.Out, l.fn = dtype.Bool, truthOf(govalue.Of(env), fn)
		}
	}
	if l == nil || !dt.IsZero() && dt.Kind() != l.Out.Kind() {
		fault.Raise(fault.Type, "ufunc '%s' not supported for the input types %v", u.Name, in)
	}
	return l
}

// HasLoop reports whether u works on objects.
func HasLoop(u *ops.Ufunc) bool { return objectFunction(govalue.Of(nil), u) != nil }

func truthOf(o core.Objects, fn function) function {
	return func(operands []any) any { return o.Truth(fn(operands)) }
}

var comparisons = map[*ops.Ufunc]string{
	ops.Less: "<", ops.LessEqual: "<=", ops.Equal: "==", ops.NotEqual: "!=", ops.Greater: ">", ops.GreaterEqual: ">=",
}

var operators = map[*ops.Ufunc]string{
	ops.Add: "+", ops.Subtract: "-", ops.Multiply: "*", ops.Divide: "/", ops.FloorDivide: "//", ops.Remainder: "%", ops.Power: "**",
	ops.BitwiseAnd: "&", ops.BitwiseOr: "|", ops.BitwiseXor: "^", ops.LeftShift: "<<", ops.RightShift: ">>", ops.Invert: "~",
	ops.Negative: "neg", ops.Positive: "pos", ops.Absolute: "abs", ops.Floor: "floor", ops.Ceil: "ceil", ops.Trunc: "trunc", ops.GCD: "gcd",
}

// byMethod lists the ufuncs that call the method of their own name.
var byMethod = []*ops.Ufunc{
	ops.Conjugate, ops.Sqrt, ops.Cbrt, ops.Fmod, ops.Fabs, ops.Rint, ops.Hypot, ops.LogicalXor,
	ops.Exp, ops.Exp2, ops.Expm1, ops.Log, ops.Log2, ops.Log10, ops.Log1p, ops.Deg2Rad, ops.Radians, ops.Rad2Deg, ops.Degrees,
	ops.Sin, ops.Cos, ops.Tan, ops.Arcsin, ops.Arccos, ops.Arctan, ops.Arctan2, ops.Sinh, ops.Cosh, ops.Tanh, ops.Arcsinh, ops.Arccosh, ops.Arctanh,
}

// objectFunction returns what u does to objects, or nil.
func objectFunction(o core.Objects, u *ops.Ufunc) function {
	switch {
	case u.Func != nil:
		return u.Func
	case operators[u] != "":
		return o.Operator(operators[u])
	case comparisons[u] != "":
		return o.Operator(comparisons[u])
	case slices.Contains(byMethod, u):
		return method(o, u.Name)
	case u == ops.BitwiseCount:
		return method(o, "bit_count")
	}
	return composite(o, u)
}

func method(o core.Objects, name string) function {
	return func(x []any) any {
		result, ok := o.Method(x[0], name, x[1:]...)
		if !ok && len(x) > 1 {
			fault.Raise(fault.Attribute, "'%s' object has no attribute '%s'", fault.TypeName(x[0]), name)
		} else if !ok {
			fault.Raise(fault.Type, "loop of ufunc does not support argument 0 of type %s which has no callable %s method", fault.TypeName(x[0]), name)
		}
		return result
	}
}

// binary returns an operator as a function of two objects.
func binary(o core.Objects, name string) func(x, y any) any { return pairwise(o.Operator(name)) }

func pairwise(fn function) func(x, y any) any {
	pair := make([]any, 2)
	return func(x, y any) any {
		pair[0], pair[1] = x, y
		return fn(pair)
	}
}

// test returns the truth of a comparison.
func test(o core.Objects, name string) func(x, y any) bool {
	compare := binary(o, name)
	return func(x, y any) bool { return o.Truth(compare(x, y)) }
}

// choice returns the function that keeps its first operand if a comparison holds, and else its second.
func choice(o core.Objects, name string) func(x, y any) any {
	holds := test(o, name)
	return func(x, y any) any { return pick(holds(x, y), x, y) }
}

func pick(first bool, x, y any) any {
	if first {
		return x
	}
	return y
}

func composite(o core.Objects, u *ops.Ufunc) function {
	switch u {
	case ops.Square:
		times := binary(o, "*")
		return func(x []any) any { return times(x[0], x[0]) }
	case ops.Reciprocal:
		over := binary(o, "/")
		return func(x []any) any { return over(1, x[0]) }
	case ops.Maximum, ops.Fmax:
		larger := choice(o, ">=")
		return func(x []any) any { return larger(x[0], x[1]) }
	case ops.Minimum, ops.Fmin:
		smaller := choice(o, "<=")
		return func(x []any) any { return smaller(x[0], x[1]) }
	case ops.Clip:
		larger, smaller := choice(o, ">="), choice(o, "<=")
		return func(x []any) any { return smaller(larger(x[0], x[1]), x[2]) }
	case ops.LogicalAnd:
		return func(x []any) any { return pick(o.Truth(x[0]), x[1], x[0]) }
	case ops.LogicalOr:
		return func(x []any) any { return pick(o.Truth(x[0]), x[0], x[1]) }
	case ops.LogicalNot:
		return func(x []any) any { return !o.Truth(x[0]) }
	case ops.LCM:
		gcd, over, times, abs := o.Operator("gcd"), binary(o, "//"), binary(o, "*"), o.Operator("abs")
		return func(x []any) any {
			divisor := gcd(x)
			if !o.Truth(divisor) {
				return divisor
			}
			return abs([]any{times(over(x[0], divisor), x[1])})
		}
	case ops.Sign:
		tests := []func(x, y any) bool{test(o, "<"), test(o, ">"), test(o, "==")}
		return func(x []any) any {
			for i, sign := range [...]int{-1, 1, 0} {
				if tests[i](x[0], 0) {
					return sign
				}
			}
			panic(fault.New(fault.Type, "unorderable types for comparison"))
		}
	}
	return nil
}

// Part returns the loop that gives the "real" or the "imag" part of an object.
func Part(env *core.Env, name string) *Loop {
	return &Loop{[]dtype.DType{dtype.Object}, dtype.Object, govalue.Of(env).Operator(name)}
}
