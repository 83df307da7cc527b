package pytime

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/lang/value"
)

func calendarFunctions() []*value.Builtin {
	return []*value.Builtin{
		value.Def("gmtime(seconds=None, /)", func(r *value.Run, a []any) any { return structTime(moment(r, a[0]).UTC()) }),
		value.Def("localtime(seconds=None, /)", func(r *value.Run, a []any) any { return structTime(moment(r, a[0])) }),
		value.Def("ctime(seconds=None, /)", func(r *value.Run, a []any) any { return moment(r, a[0]).Format(time.ANSIC) }),
		value.Def("asctime(t=None, /)", func(r *value.Run, a []any) any { return wallClock(r, a[0]).Format(time.ANSIC) }),
		value.Def("strftime(format, t=None, /)", func(r *value.Run, a []any) any {
			return Strftime(r, value.String(r, a[0]), wallClock(r, a[1]))
		}),
	}
}

// moment is the local time so many seconds after 1970, or now.
func moment(r *value.Run, seconds any) time.Time {
	if !value.Given(seconds) {
		return time.Now()
	}
	return time.Unix(int64(value.Int(value.Truncate(math.Floor(value.Float(r, seconds))))), 0)
}

var structTimeFields = strings.Fields("tm_year tm_mon tm_mday tm_hour tm_min tm_sec tm_wday tm_yday tm_isdst")

func structTime(t time.Time) any {
	return &value.NamedTuple{Name: "time.struct_time", Fields: structTimeFields, Items: value.Tuple{
		t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second(), (int(t.Weekday()) + 6) % 7, t.YearDay(), arith.OneIf(t.IsDST()),
	}}
}

// wallClock is the reverse of structTime, without the zone.
func wallClock(r *value.Run, fields any) time.Time {
	if !value.Given(fields) {
		return time.Now()
	}
	f := value.Unpack(r, fields, len(structTimeFields))
	return time.Date(value.Int(f[0]), time.Month(value.Int(f[1])), value.Int(f[2]), value.Int(f[3]), value.Int(f[4]), value.Int(f[5]), 0, time.UTC)
}

var timeLayouts = map[string]string{
	"Y": "2006", "y": "06", "m": "01", "d": "02", "e": "_2", "j": "002", "H": "15", "I": "03", "M": "04", "S": "05", "p": "PM",
	"a": "Mon", "A": "Monday", "b": "Jan", "B": "January", "c": time.ANSIC, "x": "01/02/06", "D": "01/02/06",
	"F": time.DateOnly, "X": time.TimeOnly, "T": time.TimeOnly, "%": "%",
}

// Strftime formats t as C's strftime does in the C locale, but for zones and week numbers.
func Strftime(r *value.Run, format string, t time.Time) any {
	var b strings.Builder
	for {
		text, rest, _ := strings.Cut(format, "%")
		value.WriteText(r, &b, text)
		if rest == "" {
			return b.String()
		}
		layout, known := timeLayouts[rest[:1]]
		switch {
		case known:
			value.WriteText(r, &b, t.Format(layout))
		case rest[0] == 'f':
			value.WriteText(r, &b, fmt.Sprintf("%06d", t.Nanosecond()/1000))
		default:
			value.Raise(value.ValueError, "strftime does not support the directive '%%%.1s'", rest)
		}
		format = rest[1:]
	}
}
