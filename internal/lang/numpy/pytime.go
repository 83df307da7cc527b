package numpy

import (
	"cmp"
	"math/big"
	"time"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/lang/stdlib/pytime"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

func definePythonTime() {
	pytime.WithNumPy = timeOperator
}

// pythonItems is a.ToList, with datetimes of whole days as dates, and Python's timedeltas for those too long for Go's.
func pythonItems(a *np.Array) any {
	if dt := a.DType(); dt.IsRecord() || dt.IsTime() {
		return withDates(dt, a.ToList())
	}
	return a.ToList()
}

// withDates marks, in place, the dates among the elements of dtype dt in nested lists.
func withDates(dt dtype.DType, items any) any {
	if dt.Kind() == dtype.KindObject {
		return items
	}
	switch items := items.(type) {
	case []any:
		for i, item := range items {
			items[i] = withDates(dt, item)
		}
	case core.Tuple:
		for i, item := range items[:min(len(items), dt.NumFields())] {
			items[i] = withDates(dt.FieldAt(i).Type, item)
		}
	case int:
		if dt.Kind() == dtype.KindTimedelta && chrono.UnitOf(dt) >= dtype.Week && chrono.UnitOf(dt) <= dtype.Microsecond {
			return longDelta(items, dt)
		}
	case time.Time:
		if chrono.UnitOf(dt) <= dtype.Day {
			return pytime.NewMoment(pytime.Date, items, nil)
		}
	}
	return items
}

// longDelta returns so many ticks of dt as a timedelta, if one can hold them.
func longDelta(ticks int, dt dtype.DType) any {
	const mostDays = 999_999_999
	days, micros := chrono.DaysAndMicros(int64(ticks), dt)
	if days.CmpAbs(big.NewInt(mostDays)) > 0 {
		return ticks
	}
	return pytime.NewDelta(int(days.Int64()), int(micros))
}

// timeOperator combines one of Python's times with one of NumPy's in a kernel. It declines where
// NumPy, which goes by way of objects, would give another result.
func timeOperator(r *value.Run, op value.Op, x, y any) (any, bool) {
	dt := cmp.Or(timeDType(x), timeDType(y))
	isOrder := op&^value.Temp != value.Eq && op&^value.Temp != value.Ne && (op &^ value.Temp).IsComparison()
	if !dt.IsTime() || !isTime(x) && !isTime(y) || !isOrder && chrono.UnitOf(dt) <= dtype.Microsecond {
		return nil, false
	}
	x, y = numpyTime(r, x), numpyTime(r, y)
	if isTime(x) || isTime(y) { // a time of day
		return nil, false
	}
	return value.Binary(r, op, x, y), true
}

// timeDType returns the dtype of an array or a scalar of times, and else the zero value.
func timeDType(x any) (dt dtype.DType) {
	switch x := x.(type) {
	case *np.Array:
		dt = x.DType()
	case value.Scalar:
		dt = x.DType
	}
	if !dt.IsTime() {
		return dtype.DType{}
	}
	return dt
}

// numpyTime returns one of Python's times as a NumPy scalar, and anything else as it is.
func numpyTime(r *value.Run, x any) any {
	switch x := x.(type) {
	case pytime.Delta:
		return scalarOf(r, np.Timedelta64(value.Int(x.Total(r)), "us"))
	case *pytime.Moment:
		switch t, _ := x.Instant(r); x.Class {
		case pytime.Date:
			return scalarOf(r, np.Datetime64(t, "D"))
		case pytime.Datetime:
			return scalarOf(r, np.Datetime64(t, "us"))
		}
	}
	return x
}

// goTime returns one of Python's times as Go's, and anything else as it is.
func goTime(r *value.Run, x any) any {
	switch x := x.(type) {
	case pytime.Delta:
		return x.Duration()
	case *pytime.Moment:
		t, _ := x.Instant(r)
		return t
	}
	return x
}
