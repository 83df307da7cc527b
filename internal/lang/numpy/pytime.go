package numpy

import (
	"time"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/lang/stdlib/pytime"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

func definePythonTime() {
	pytime.Date.Binary, pytime.Datetime.Binary, pytime.Timedelta.Binary = timeOperator, timeOperator, timeOperator
}

// pythonItems is a.ToList, with datetimes of whole days as dates.
func pythonItems(a *np.Array) any {
	if dt := a.DType(); dt.IsRecord() || dt.Kind() == dtype.KindDatetime {
		return withDates(dt, a.ToList())
	}
	return a.ToList()
}

// withDates marks, in place, the dates among the elements of dtype dt in nested lists.
func withDates(dt dtype.DType, items any) any {
	switch items := items.(type) {
	case []any:
		for i, item := range items {
			items[i] = withDates(dt, item)
		}
	case core.Tuple:
		for i, item := range items {
			items[i] = withDates(dt.FieldAt(i).Type, item)
		}
	case time.Time:
		if chrono.UnitOf(dt) <= dtype.Day {
			return pytime.AsDate(items)
		}
	}
	return items
}

// timeOperator adds, subtracts and compares Python's times as NumPy does its own.
func timeOperator(r *value.Run, op value.Op, x, y any) (any, bool) {
	if isNumPyTime(x) || isNumPyTime(y) {
		return value.Binary(r, op, numpyTime(r, x), numpyTime(r, y)), true
	}
	op &^= value.Temp
	if !isTime(x) || !isTime(y) || op != value.Add && op != value.Sub && (op < value.Lt || op > value.Ge) {
		return nil, false
	}
	result := pythonItems(toArray(r, value.Binary(r, op, numpyTime(r, x), numpyTime(r, y))))
	if t, ok := result.(time.Time); ok && (value.TypeOf(x) == pytime.Date || value.TypeOf(y) == pytime.Date) {
		return pytime.AsDate(t), true
	}
	return result, true
}

func isNumPyTime(x any) bool {
	switch x := x.(type) {
	case *np.Array:
		return x.DType().IsTime()
	case value.Scalar:
		return x.DType.IsTime()
	}
	return false
}

// numpyTime returns one of Python's times as a NumPy scalar, and anything else as it is.
func numpyTime(r *value.Run, x any) any {
	switch x := x.(type) {
	case time.Duration:
		return scalarOf(r, np.Timedelta64(x, "us"))
	case time.Time:
		if pytime.IsDate(x) {
			return scalarOf(r, np.Datetime64(x, "D"))
		}
		return scalarOf(r, np.Datetime64(x, "us"))
	}
	return x
}
