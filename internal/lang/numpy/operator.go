package numpy

import (
	"errors"
	"slices"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// Operators holds the ufunc behind each operator of arrays and NumPy scalars, but for @.
var Operators = [value.NumOps]*ops.Ufunc{
	value.Add: ops.Add, value.Sub: ops.Subtract, value.Mul: ops.Multiply, value.Div: ops.Divide,
	value.FloorDiv: ops.FloorDivide, value.Mod: ops.Remainder, value.Pow: ops.Power, value.DivMod: ops.Divmod,
	value.And: ops.BitwiseAnd, value.Or: ops.BitwiseOr, value.Xor: ops.BitwiseXor,
	value.LShift: ops.LeftShift, value.RShift: ops.RightShift,
	value.Lt: ops.Less, value.Le: ops.LessEqual, value.Eq: ops.Equal, value.Ne: ops.NotEqual,
	value.Gt: ops.Greater, value.Ge: ops.GreaterEqual,
	value.Neg: ops.Negative, value.Pos: ops.Positive, value.Invert: ops.Invert, value.Abs: ops.Absolute,
}

// isArrayLike reports whether x can be an operand of an array's operators.
func isArrayLike(x any) bool {
	switch x.(type) {
	case *np.Array, *value.Virtual, value.Scalar, textScalar, voidScalar, *flatIter, string, value.Bytes, value.Range, value.Exporter, value.Sequence:
		return true
	}
	_, isSequence := value.Items(x)
	return isSequence || value.IsNumber(x)
}

// isObject reports whether an array's operators take x as an object. NumPy's other types have operators of their own.
func isObject(x any) bool {
	return !isArrayLike(x) && !strings.HasPrefix(value.TypeOf(x).Module, "numpy") && !bind.IsForeign(x)
}

func arrayBinary(r *value.Run, marked value.Op, x, y any) (any, bool) {
	op, temp := marked&^value.Temp, marked&value.Temp
	switch {
	case bind.IsForeign(y):
		return implemented(foreignOperator(r, op, value.Left, x, y))
	case bind.IsForeign(x):
		return nil, false
	case isObject(x) || isObject(y):
		if v, ok := timeOperator(r, op, x, y); ok {
			return v, true
		}
		return objectOperator(r, op, x, y), true
	case op == value.Eq || op == value.Ne:
		return equality(r, op, temp, x, y), true
	case !isArrayLike(x) || !isArrayLike(y):
		return nil, false
	case op == value.MatMul:
		return value.CallWith(r, value.GetAttr(r, numpy, "matmul"), x, y), true
	case op == value.Pow && isTwo(y) && value.TypeOf(x) == ndarray:
		return apply(r, ops.Square, temp, []any{x}), true
	}
	return apply(r, Operators[op], temp, []any{x, y}), true
}

// objectOperator applies op to each element and an object.
func objectOperator(r *value.Run, op value.Op, x, y any) any {
	x, y = value.Force(r, x), value.Force(r, y)
	if a, ok := x.(*np.Array); ok && y == nil && (op == value.Eq || op == value.Ne) && a.DType().IsNumeric() {
		return bind.FromGo(r, np.FullLike(a, op == value.Ne, np.WithDType(dtype.Bool), env(r)))
	} else if op == value.MatMul {
		return value.CallWith(r, value.GetAttr(r, numpy, "matmul"), x, y)
	}
	return apply(r, Operators[op], 0, []any{toArray(r, x), toArray(r, y)})
}

func implemented(result any) (any, bool) { return result, !value.IsNotImplemented(result) }

func isTwo(x any) bool {
	n, ok := x.(int)
	return ok && n == 2
}

// equality is == or !=, which find things that cannot be compared unequal.
func equality(r *value.Run, op, temp value.Op, x, y any) any {
	if isNumeric(x) && isNumeric(y) {
		return apply(r, Operators[op], temp, []any{x, y})
	}
	var arrays []*np.Array
	var shapes [][]int
	for _, each := range []any{x, y} {
		if each = value.Force(r, each); isArrayLike(each) {
			a := toArray(r, each)
			arrays, shapes = append(arrays, a), append(shapes, a.Shape())
		}
	}
	if len(arrays) == 2 {
		var result any
		err := np.Try(func() { result = apply(r, Operators[op], 0, value.TupleOf(arrays)) })
		if !isMismatch(err, arrays[0].DType().Kind(), arrays[1].DType().Kind()) {
			return fault.Must(result, err)
		}
	}
	return bind.FromGo(r, np.Full(np.BroadcastShapes(shapes...), op == value.Ne, env(r)))
}

// isMismatch reports whether err says only that elements of two kinds never compare equal.
func isMismatch(err error, a, b dtype.Kind) bool {
	return a != b && a != dtype.KindVoid && b != dtype.KindVoid && (errors.Is(err, fault.Type) || errors.Is(err, fault.Cast))
}

// isTime reports whether x is one of Python's dates or durations.
func isTime(x any) bool { return value.TypeOf(x).Module == "datetime" }

func isNumeric(x any) bool {
	switch x := x.(type) {
	case *np.Array:
		return x.DType().IsNumeric()
	case value.Scalar:
		return x.DType.IsNumeric()
	case *value.Virtual:
		return true
	}
	return value.IsNumber(x)
}

func arrayUnary(r *value.Run, op value.Op, x any) (any, bool) {
	if v, ok := checkOperator(r, op&^value.Temp, x); ok {
		return v, true
	}
	return apply(r, Operators[op&^value.Temp], op&value.Temp, []any{x}), true
}

// arrayInPlace runs as one kernel with a virtual right side.
func arrayInPlace(r *value.Run, op value.Op, x, y any) (any, bool) {
	if y = value.Decayed(y); bind.IsForeign(y) {
		return implemented(foreignOperator(r, op, value.Augmented, x, y))
	} else if !isArrayLike(y) && !isObject(y) {
		return nil, false
	}
	a := x.(*np.Array)
	if op == value.MatMul {
		multiplyInPlace(r, a, y)
		return x, true
	}
	if y = bind.TakeAndFlush(r, y); a.DType().IsTime() {
		y = numpyTime(r, y)
	}
	publicOps()[Operators[op].ID].Call([]any{x, operand(r, y)}, np.Out(a), env(r))
	return x, true
}

func multiplyInPlace(r *value.Run, a *np.Array, y any) {
	product := toArray(r, value.Binary(r, value.MatMul, a, y))
	if !slices.Equal(product.Shape(), a.Shape()) {
		value.Raise(value.ValueError, "the product has shape %s and cannot replace an array of shape %s",
			layout.Format(product.Shape()), layout.Format(a.Shape()))
	}
	r.Flush()
	np.CopyTo(a, product, env(r))
}
