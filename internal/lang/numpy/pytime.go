package numpy

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/lang/builtin"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// Scripts cannot import datetime, but item and tolist give them its values: a
// time.Time is a date or a datetime, and a time.Duration a timedelta.
var (
	pyDate      = &value.Type{Name: "date", Module: "datetime"}
	pyDatetime  = &value.Type{Name: "datetime", Module: "datetime", Bases: []*value.Type{pyDate}}
	pyTimedelta = &value.Type{Name: "timedelta", Module: "datetime"}
)

// dateZone is the copy of UTC that marks a time.Time as a date.
var dateZone = sync.OnceValue(func() *time.Location { return time.FixedZone("UTC", 0) })

const day = 24 * time.Hour

func init() {
	value.RegisterFunc(func(t time.Time) *value.Type {
		if isDate(t) {
			return pyDate
		}
		return pyDatetime
	})
	value.Register[time.Duration](pyTimedelta)
	pyDate.Slots = value.Slots{
		Repr:   func(_ *value.Run, x any) string { return instantRepr(x.(time.Time)) },
		Str:    func(_ *value.Run, x any) string { return isoFormat(x.(time.Time), " ") },
		Binary: timeOperator,
	}
	pyDatetime.Slots = pyDate.Slots
	pyTimedelta.Slots = value.Slots{
		Repr:   func(_ *value.Run, x any) string { return durationRepr(x.(time.Duration)) },
		Str:    func(_ *value.Run, x any) string { return durationStr(x.(time.Duration)) },
		Truth:  func(_ *value.Run, x any) bool { return x.(time.Duration) != 0 },
		Binary: timeOperator,
	}
	properties(pyDate, func() []row {
		return []row{{"year", time.Time.Year}, {"month", time.Time.Month}, {"day", time.Time.Day}}
	})
	properties(pyDatetime, func() []row {
		return []row{{"hour", time.Time.Hour}, {"minute", time.Time.Minute}, {"second", time.Time.Second}, {"microsecond", microsecond}}
	})
	methods(pyDate, func() []row {
		return []row{
			{"isoformat(self, sep='T')", isoFormat}, {"weekday(self)", func(t time.Time) int { return int(t.Weekday()+6) % 7 }},
			{"strftime(self, format)", func(r *value.Run, t time.Time, format string) raw { return builtin.Strftime(r, format, t) }},
		}
	})
	properties(pyTimedelta, func() []row {
		part := func(i int) any { return func(d raw) int { return durationParts(d.(time.Duration))[i] } }
		return []row{{"days", part(0)}, {"seconds", part(1)}, {"microseconds", part(2)}}
	})
	methods(pyTimedelta, func() []row {
		return []row{{"total_seconds(self)", func(d raw) float64 { return d.(time.Duration).Seconds() }}}
	})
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
			return items.In(dateZone())
		}
	}
	return items
}

func isDate(t time.Time) bool { return t.Location() == dateZone() }

func microsecond(t time.Time) int { return t.Nanosecond() / 1000 }

func isoFormat(t time.Time, separator string) string {
	switch date := t.Format(time.DateOnly); {
	case isDate(t):
		return date
	case microsecond(t) == 0:
		return date + separator + t.Format(time.TimeOnly)
	default:
		return date + separator + t.Format(time.TimeOnly+".000000")
	}
}

func instantRepr(t time.Time) string {
	if isDate(t) {
		return fmt.Sprintf("datetime.date(%d, %d, %d)", t.Year(), t.Month(), t.Day())
	}
	rest := fmt.Sprintf(", %d, %d", t.Second(), microsecond(t))
	rest = strings.TrimSuffix(strings.TrimSuffix(rest, ", 0"), ", 0")
	return fmt.Sprintf("datetime.datetime(%d, %d, %d, %d, %d%s)", t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), rest)
}

// durationParts returns the days, seconds and microseconds of d. Only the days may be negative.
func durationParts(d time.Duration) [3]int {
	days, rest := int(d/day), d%day
	if rest < 0 {
		days, rest = days-1, rest+day
	}
	return [3]int{days, int(rest / time.Second), int(rest % time.Second / time.Microsecond)}
}

func durationRepr(d time.Duration) string {
	var given []string
	for i, n := range durationParts(d) {
		if n != 0 {
			given = append(given, fmt.Sprintf("%s=%d", [...]string{"days", "seconds", "microseconds"}[i], n))
		}
	}
	return "datetime.timedelta(" + cmp.Or(strings.Join(given, ", "), "0") + ")"
}

func durationStr(d time.Duration) string {
	parts := durationParts(d)
	text := fmt.Sprintf("%d:%02d:%02d", parts[1]/3600, parts[1]/60%60, parts[1]%60)
	if parts[2] != 0 {
		text += fmt.Sprintf(".%06d", parts[2])
	}
	switch parts[0] {
	case 0:
		return text
	case 1, -1:
		return fmt.Sprintf("%d day, %s", parts[0], text)
	}
	return fmt.Sprintf("%d days, %s", parts[0], text)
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
	if t, ok := result.(time.Time); ok && (value.TypeOf(x) == pyDate || value.TypeOf(y) == pyDate) {
		return t.Truncate(day).In(dateZone()), true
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
		if isDate(x) {
			return scalarOf(r, np.Datetime64(x, "D"))
		}
		return scalarOf(r, np.Datetime64(x, "us"))
	}
	return x
}
