package numpy

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/lang/value"
)

func scalarBinary(r *value.Run, marked value.Op, x, y any) (any, bool) {
	op := marked &^ value.Temp
	if v, ok := machineBinary(op, x, y); ok {
		if r.Env.Checked() != 0 {
			checkOperator(r, op, x, y)
		}
		return v, true
	}
	if plainX, plainY, ok := pythonOperands(r, op, x, y); ok {
		return value.Binary(r, op, plainX, plainY), true
	}
	if v, ok := checkOperator(r, op, x, y); ok {
		return v, true
	}
	if op == value.Mul && (isSequence(x) || isSequence(y)) || !isTime(x) && !isArrayLike(x) || !isTime(y) && !isArrayLike(y) {
		return nil, false
	}
	return arrayBinary(r, marked, x, y)
}

func isSequence(x any) bool {
	_, ok := value.Items(x)
	return ok || isText(x)
}

func isText(x any) bool {
	switch x.(type) {
	case string, value.Bytes, textScalar:
		return true
	}
	return false
}

// pythonOperands returns the operands as Python's values, in the cases where a scalar
// counts as the str, bytes or float that its type derives from.
func pythonOperands(r *value.Run, op value.Op, x, y any) (plainX, plainY any, ok bool) {
	_, textX := x.(textScalar)
	_, textY := y.(textScalar)
	_, complexX := x.(complex128)
	switch {
	case textX && (op == value.Mod || op == value.Mul):
		return scalarItem(r, x), y, true
	case textY && op == value.Mul:
		return x, scalarItem(r, y), true
	case isText(x) && isText(y), complexX && value.TypeOf(y).IsSubclass(value.FloatType) && (op == value.Eq || !op.IsComparison()):
		return value.Plain(r, x), value.Plain(r, y), true
	}
	return nil, nil, false
}

// machineBinary does the commonest arithmetic on float64 and int64 directly.
func machineBinary(op value.Op, x, y any) (any, bool) {
	if a, ok := asInt64(x); ok {
		if b, ok := asInt64(y); ok {
			n, ok := arithmetic(op, a, b)
			if op.IsComparison() {
				return boolScalar(value.Compared(op, a, b)), true
			}
			return value.Int64(n), ok
		}
	}
	a, okX := asFloat64(x)
	b, okY := asFloat64(y)
	switch {
	case !okX || !okY:
		return nil, false
	case op.IsComparison():
		return boolScalar(value.Compared(op, a, b)), true
	case op == value.Div:
		return value.Float64(a / b), true
	case op == value.Pow:
		return value.Float64(value.RealPow(a, b)), true
	}
	f, ok := arithmetic(op, a, b)
	return value.Float64(f), ok
}

func arithmetic[T int | float64](op value.Op, a, b T) (T, bool) {
	switch op {
	case value.Add:
		return a + b, true
	case value.Sub:
		return a - b, true
	}
	return a * b, op == value.Mul
}

var trueScalar, falseScalar any = value.Bool(true), value.Bool(false)

// boolScalar returns an np.bool without allocating.
func boolScalar(b bool) any {
	if b {
		return trueScalar
	}
	return falseScalar
}

func asInt64(x any) (int, bool) {
	if s, ok := x.(value.Scalar); ok {
		return int(s.Bits), s.DType == dtype.Int64
	}
	n, ok := x.(int)
	return n, ok
}

func asFloat64(x any) (float64, bool) {
	switch x := x.(type) {
	case value.Scalar:
		if x.DType == dtype.Float64 {
			return math.Float64frombits(x.Bits), true
		}
	case float64:
		return x, true
	}
	n, ok := asInt64(x)
	return float64(n), ok
}

// numberOperand describes x to loop resolution, if it is a number that fits its type.
func numberOperand(x any) (o ops.Operand, ok bool) {
	switch x := x.(type) {
	case value.Scalar:
		return ops.Operand{DType: x.DType}, x.DType.IsNumeric()
	case bool:
		return ops.Operand{DType: dtype.Bool}, true
	case int:
		return ops.Operand{DType: dtype.Int64, Weak: true}, true
	case float64:
		return ops.Operand{DType: dtype.Float64, Weak: true}, true
	case complex128:
		return ops.Operand{DType: dtype.Complex128, Weak: true}, true
	}
	return o, false
}

// mayNotFit reports whether x could be out of range for a comparison, which has an answer even so.
func mayNotFit(x any, loop *ops.Loop, i int) bool {
	n, ok := x.(int)
	if !ok || loop.Out[0] != dtype.Bool || !loop.In[i].IsInteger() {
		return false
	}
	high := n >> (8*loop.In[i].ItemSize() - 1)
	return high != 0 && (high != -1 || loop.In[i].Kind() == dtype.KindUint)
}

// convertScalar casts a NumPy scalar as astype does, and a Python number with a check of its range.
func convertScalar(x any, dt dtype.DType) value.Scalar {
	if s, ok := x.(value.Scalar); ok && s.DType == dt {
		return s
	}
	if f, ok := x.(float64); ok && dt == dtype.Float64 {
		return value.Float64(f)
	}
	if n, ok := x.(int); ok && dt == dtype.Float64 {
		return value.Float64(float64(n))
	} else if ok && dt == dtype.Int64 {
		return value.Int64(n)
	}
	converted := value.Scalar{DType: dt}
	if s, ok := x.(value.Scalar); ok {
		element.Convert(dt, converted.Data(), s.DType, s.Data())
	} else {
		element.Store(dt, converted.Data(), x)
	}
	return converted
}
