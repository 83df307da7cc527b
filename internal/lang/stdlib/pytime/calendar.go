package pytime

import (
	"math"
	"time"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

func calendarFunctions() []*value.Builtin {
	return []*value.Builtin{
		value.Def("gmtime(seconds=None, /)", func(r *value.Run, a []any) any { return structTime(moment(r, a[0]).UTC(), 0) }),
		value.Def("localtime(seconds=None, /)", func(r *value.Run, a []any) any {
			t := moment(r, a[0])
			return structTime(t, arith.OneIf(t.IsDST()))
		}),
		value.Def("mktime(t, /)", func(r *value.Run, a []any) any { return float64(wallClock(r, a[0]).Unix()) }),
		value.Def("struct_time(fields, /)", func(r *value.Run, a []any) any { return namedTime(value.Unpack(r, a[0], len(structTimeFields))) }),
		value.Def("ctime(seconds=None, /)", func(r *value.Run, a []any) any { return moment(r, a[0]).Format(time.ANSIC) }),
		value.Def("asctime(t=None, /)", func(r *value.Run, a []any) any { return wallClock(r, a[0]).Format(time.ANSIC) }),
		value.Def("strftime(format, t=None, /)", func(r *value.Run, a []any) any { return strftime(r, value.String(r, a[0]), wallClock(r, a[1]), true) }),
		value.Def("strptime(text, format='%c', /)", func(r *value.Run, a []any) any {
			return structTime(strptime(value.String(r, a[0]), bind.TextOr(r, a[1], "%c")).Wall, -1)
		}),
	}
}

// moment is the local time so many seconds after 1970, or now.
func moment(r *value.Run, seconds any) time.Time {
	if !value.Given(seconds) {
		return time.Now()
	}
	return timestamp(r, math.Floor(value.Float(r, seconds)))
}

var structTimeFields = []string{"tm_year", "tm_mon", "tm_mday", "tm_hour", "tm_min", "tm_sec", "tm_wday", "tm_yday", "tm_isdst"}

func namedTime(items value.Tuple) any {
	return &value.NamedTuple{Name: "time.struct_time", Fields: structTimeFields, Items: items}
}

func structTime(t time.Time, summer int) any {
	return namedTime(value.Tuple{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second(), weekday(t), t.YearDay(), summer})
}

// wallClock is the reverse of structTime, in the machine's zone.
func wallClock(r *value.Run, fields any) time.Time {
	if !value.Given(fields) {
		return time.Now()
	}
	f := value.Unpack(r, fields, len(structTimeFields))
	return time.Date(value.Int(f[0]), time.Month(value.Int(f[1])), value.Int(f[2]), value.Int(f[3]), value.Int(f[4]), value.Int(f[5]), 0, time.Local)
}
