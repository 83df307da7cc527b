package pytime

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

// Scripts cannot import datetime, but item and tolist give them its values: a
// time.Time is a date or a datetime, and a time.Duration a timedelta.
var (
	Date      = &value.Type{Name: "date", Module: "datetime"}
	Datetime  = &value.Type{Name: "datetime", Module: "datetime", Bases: []*value.Type{Date}}
	Timedelta = &value.Type{Name: "timedelta", Module: "datetime"}
)

// dateZone is the copy of UTC that marks a time.Time as a date.
var dateZone = sync.OnceValue(func() *time.Location { return time.FixedZone("UTC", 0) })

const day = 24 * time.Hour

func init() {
	value.RegisterFunc(func(t time.Time) *value.Type {
		if IsDate(t) {
			return Date
		}
		return Datetime
	})
	value.Register[time.Duration](Timedelta)
	Date.Slots = value.Slots{
		Repr: func(_ *value.Run, x any) string { return instantRepr(x.(time.Time)) },
		Str:  func(_ *value.Run, x any) string { return isoFormat(x.(time.Time), " ") },
	}
	Datetime.Slots = Date.Slots
	Timedelta.Slots = value.Slots{
		Repr:  func(_ *value.Run, x any) string { return durationRepr(x.(time.Duration)) },
		Str:   func(_ *value.Run, x any) string { return durationStr(x.(time.Duration)) },
		Truth: func(_ *value.Run, x any) bool { return x.(time.Duration) != 0 },
	}
	bind.Properties(Date, func() []bind.Row {
		return []bind.Row{{"year", time.Time.Year}, {"month", time.Time.Month}, {"day", time.Time.Day}}
	})
	bind.Properties(Datetime, func() []bind.Row {
		return []bind.Row{{"hour", time.Time.Hour}, {"minute", time.Time.Minute}, {"second", time.Time.Second}, {"microsecond", microsecond}}
	})
	bind.Methods(Date, func() []bind.Row {
		return []bind.Row{
			{"isoformat(self, sep='T')", isoFormat}, {"weekday(self)", func(t time.Time) int { return int(t.Weekday()+6) % 7 }},
			{"strftime(self, format)", func(r *value.Run, t time.Time, format string) bind.Raw { return Strftime(r, format, t) }},
		}
	})
	bind.Properties(Timedelta, func() []bind.Row {
		part := func(i int) any { return func(d bind.Raw) int { return durationParts(d.(time.Duration))[i] } }
		return []bind.Row{{"days", part(0)}, {"seconds", part(1)}, {"microseconds", part(2)}}
	})
	bind.Methods(Timedelta, func() []bind.Row {
		return []bind.Row{{"total_seconds(self)", func(d bind.Raw) float64 { return d.(time.Duration).Seconds() }}}
	})
}

// AsDate returns the date of t.
func AsDate(t time.Time) time.Time { return t.Truncate(day).In(dateZone()) }

// IsDate reports whether t is a date, and no datetime.
func IsDate(t time.Time) bool { return t.Location() == dateZone() }

func microsecond(t time.Time) int { return t.Nanosecond() / 1000 }

func isoFormat(t time.Time, separator string) string {
	switch date := t.Format(time.DateOnly); {
	case IsDate(t):
		return date
	case microsecond(t) == 0:
		return date + separator + t.Format(time.TimeOnly)
	default:
		return date + separator + t.Format(time.TimeOnly+".000000")
	}
}

func instantRepr(t time.Time) string {
	if IsDate(t) {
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
