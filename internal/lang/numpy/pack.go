package numpy

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// dataOperand is operand where a sequence can only stand for its array.
func dataOperand(r *value.Run, x any) any {
	if isOperand(x) {
		return x
	} else if a := packScalars(r, x, dtype.DType{}); a != nil {
		return a
	}
	return operand(r, x)
}

// packScalars returns the array of a list of NumPy scalars of one dtype, or of a list of such lists, without
// making a 0-d array of each. Python's numbers may stand among them where they leave the dtype as it is.
// The result is nil for any other value, and for another dtype than want, if that is given.
func packScalars(r *value.Run, x any, want dtype.DType) *np.Array {
	items := plainItems(x)
	if len(items) == 0 {
		return nil
	}
	rows, shape := []any{x}, []int{len(items)}
	if first := plainItems(items[0]); len(first) > 0 {
		rows, shape = items, []int{len(items), len(first)}
	}
	width := shape[len(shape)-1]
	dt := dtypeAtEnds(rows)
	if dt.IsZero() || !want.IsZero() && want != dt {
		return nil
	}
	for _, row := range rows {
		if len(plainItems(row)) != width {
			return nil
		}
	}
	a, at := core.Uninitialised(r.Env, dt, shape, nil), 0
	for _, row := range rows {
		r.Tick()
		for _, item := range plainItems(row) {
			s := asScalarOf(item, dt)
			if s.DType != dt {
				return nil
			}
			storeScalar(s, a.At(at))
			at += dt.ItemSize()
		}
	}
	return (*np.Array)(a)
}

// plainItems returns the items of a list or a tuple. A subclass may have an array of its own, and gives none.
func plainItems(x any) []any {
	switch x := x.(type) {
	case *value.List:
		return x.Items
	case value.Tuple:
		return x
	}
	return nil
}

// dtypeAtEnds returns the dtype of a scalar at either end of the last row. A history often starts with a Python number.
func dtypeAtEnds(rows []any) (dt dtype.DType) {
	if row := plainItems(rows[len(rows)-1]); len(row) > 0 {
		if s, ok := row[len(row)-1].(value.Scalar); ok {
			return s.DType
		} else if s, ok := row[0].(value.Scalar); ok {
			return s.DType
		}
	}
	return dt
}

// asScalarOf returns a number as the scalar that it is among others of dtype dt. Anything else gives one without a dtype.
func asScalarOf(x any, dt dtype.DType) value.Scalar {
	switch x := x.(type) {
	case value.Scalar:
		return x
	case float64:
		return value.Float64(x)
	case int:
		if dt == dtype.Float64 {
			return value.Float64(float64(x))
		}
		return value.Int64(x)
	}
	return value.Scalar{}
}
