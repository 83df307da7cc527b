package pytime

import (
	"maps"
	"math"
	"strings"
	"time"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

// DatetimeMembers returns those of the module datetime.
func DatetimeMembers() value.Members {
	m := value.Members{"MINYEAR": lowest[0], "MAXYEAR": highest[0], "UTC": fixedZone{}}
	for _, t := range []*value.Type{Date, Datetime, TimeOfDay, Timedelta, tzinfo, timezone} {
		m[t.Name] = t
	}
	return m
}

const (
	dateParams = "year, month, day"
	timeParams = "hour=0, minute=0, second=0, microsecond=0, tzinfo=None, *, fold=0"
)

func init() {
	defineTimedelta()
	defineTimezone()
	defineMoment(Date, dateParams)
	defineMoment(Datetime, dateParams+", "+timeParams)
	defineMoment(TimeOfDay, timeParams)
	Date.Extend(func() value.Members { return dateMembers(Date) })
	Datetime.Extend(datetimeMembers)
	TimeOfDay.Extend(func() value.Members { return clockMembers("") })
	bind.Result(func(t time.Time) any { return NewMoment(Datetime, t.UTC(), nil) })
	bind.Result(func(d time.Duration) any { return NewDelta(0, int(d.Microseconds())) })
}

func defineMoment(class *value.Type, params string) {
	fromFields := bind.New(class.Name+"("+params+")", func(_ *value.Run, a []any) any { return newMoment(class, origin, nil).changed(a) })
	class.New = func(r *value.Run, args []any, kw []value.Keyword) any {
		if len(args) > 0 {
			if state, ok := args[0].(value.Bytes); ok {
				return unpacked(class, state, append(args[:len(args):len(args)], nil)[1])
			}
		}
		return fromFields(r, args, kw)
	}
	str := func(r *value.Run, x any) string { return x.(*Moment).iso(r, " ", "auto") }
	class.Slots = value.Slots{
		Repr: func(r *value.Run, x any) string { return x.(*Moment).repr(r) },
		Str:  str, Binary: operate,
		Format: func(r *value.Run, x any, spec string) string {
			if spec == "" {
				return str(r, x)
			}
			return x.(*Moment).format(r, spec)
		},
		Key: func(r *value.Run, x any) any {
			t, aware := x.(*Moment).Instant(r)
			return value.Tuple{class, int(t.UnixMicro()), aware}
		},
	}
	class.Extend(func() value.Members {
		m := bind.With(value.Members{"min": newMoment(class, lowest, nil), "max": newMoment(class, highest, nil)},
			bind.Method("replace("+strings.Replace(params, dateParams, "year=None, month=None, day=None", 1)+")",
				func(_ *value.Run, m *Moment, a []any) any { return m.changed(a) }),
			bind.Method("strftime(format)", func(r *value.Run, m *Moment, a []any) any { return m.format(r, value.String(r, a[0])) }),
			bind.Static("fromisoformat(text, /)", func(r *value.Run, a []any) any { return parseISO(r, class, value.String(r, a[0])) }),
			bind.Method("__reduce__()", func(_ *value.Run, m *Moment, _ []any) any {
				if m.Zone == nil {
					return value.Tuple{class, value.Tuple{m.packed()}}
				}
				return value.Tuple{class, value.Tuple{m.packed(), m.Zone}}
			}),
		)
		for i, to := span(class); i < to; i++ {
			m[fieldNames[i]] = bind.Getter(func(m *Moment) int { return fieldsOf(m.Wall)[i] })
		}
		return m
	})
}

// query defines a method that takes no arguments.
func query[V any](name string, answer func(r *value.Run, m *Moment) V) *value.Builtin {
	return bind.Method(name+"()", func(r *value.Run, m *Moment, _ []any) any { return answer(r, m) })
}

const unixOrdinal = 719163 // of 1 January 1970

func weekday(t time.Time) int { return int(t.Weekday()+6) % 7 }

func fromISOWeek(year, week, day int) time.Time {
	fourth := time.Date(year, time.January, 4, 0, 0, 0, 0, time.UTC)
	t := fourth.AddDate(0, 0, 7*(week-1)+day-1-weekday(fourth))
	if y, w := t.ISOWeek(); y != year || w != week {
		value.Raise(value.ValueError, "Invalid week %d or day %d", week, day)
	}
	return t
}

func dateMembers(class *value.Type) value.Members {
	return bind.With(value.Members{"resolution": Delta{Days: 1}},
		query("weekday", func(_ *value.Run, m *Moment) int { return weekday(m.Wall) }),
		query("isoweekday", func(_ *value.Run, m *Moment) int { return weekday(m.Wall) + 1 }),
		query("toordinal", func(_ *value.Run, m *Moment) int { return NewDelta(unixOrdinal, int(m.Wall.UnixMicro())).Days }),
		query("ctime", func(_ *value.Run, m *Moment) string { return m.Wall.Format(time.ANSIC) }),
		query("timetuple", func(_ *value.Run, m *Moment) any { return structTime(m.Wall, -1) }),
		query("isoformat", func(r *value.Run, m *Moment) string { return m.iso(r, "", "") }),
		query("isocalendar", func(_ *value.Run, m *Moment) any {
			year, week := m.Wall.ISOWeek()
			return &value.NamedTuple{Name: "datetime.IsoCalendarDate", Fields: []string{"year", "week", "weekday"}, Items: value.Tuple{year, week, weekday(m.Wall) + 1}}
		}),
		bind.Static("today()", func(*value.Run, []any) any { return NewMoment(class, time.Now(), nil) }),
		bind.Static("fromtimestamp(timestamp, tz=None)", func(r *value.Run, a []any) any { return inZone(r, class, timestamp(r, a[0]), a[1]) }),
		bind.Static("fromordinal(n, /)", func(_ *value.Run, a []any) any {
			return newMoment(class, lowest, nil).plus(NewDelta(value.Int(a[0])-1, 0))
		}),
		bind.Static("fromisocalendar(year, week, day)", func(_ *value.Run, a []any) any {
			return NewMoment(class, fromISOWeek(value.Int(a[0]), value.Int(a[1]), value.Int(a[2])), nil)
		}),
	)
}

func clockMembers(separatorParam string) value.Members {
	m := bind.With(value.Members{"resolution": Delta{Micros: 1}, "fold": bind.Getter(func(m *Moment) int { return m.Fold }),
		"tzinfo": bind.Getter(func(m *Moment) any { return m.Zone })},
		bind.Method("isoformat("+separatorParam+"timespec='auto')", func(r *value.Run, m *Moment, a []any) any {
			return m.iso(r, bind.TextOr(r, a[0], "T"), bind.TextOr(r, a[len(a)-1], "auto"))
		}))
	for _, name := range []string{"utcoffset", "dst", "tzname"} {
		m[name] = query(name, func(r *value.Run, m *Moment) any { return m.ask(r, name) })
	}
	return m
}

func datetimeMembers() value.Members {
	m := dateMembers(Datetime)
	maps.Copy(m, clockMembers("sep='T', "))
	return bind.With(m,
		query("date", func(_ *value.Run, m *Moment) any { return NewMoment(Date, m.Wall, nil) }),
		query("time", func(_ *value.Run, m *Moment) any { return NewMoment(TimeOfDay, m.Wall, nil).folded(m.Fold) }),
		query("timetz", func(_ *value.Run, m *Moment) any { return NewMoment(TimeOfDay, m.Wall, m.Zone).folded(m.Fold) }),
		query("timestamp", func(r *value.Run, m *Moment) any {
			return value.Binary(r, value.Div, int(m.local(r).UnixMicro()), million)
		}),
		query("utctimetuple", func(r *value.Run, m *Moment) any {
			t, _ := m.Instant(r)
			return structTime(t.UTC(), 0)
		}),
		bind.Method("astimezone(tz=None)", func(r *value.Run, m *Moment, a []any) any {
			t, zone := m.local(r).Local(), a[0]
			if name, seconds := t.Zone(); !value.Given(zone) {
				zone = fixedZone{NewDelta(0, seconds*million), name}
			}
			return inZone(r, Datetime, t, zone)
		}),
		bind.Static("now(tz=None)", func(r *value.Run, a []any) any { return inZone(r, Datetime, time.Now(), a[0]) }),
		bind.Static("utcnow()", func(*value.Run, []any) any { return NewMoment(Datetime, time.Now().UTC(), nil) }),
		bind.Static("utcfromtimestamp(timestamp, /)", func(r *value.Run, a []any) any { return NewMoment(Datetime, timestamp(r, a[0]).UTC(), nil) }),
		bind.Static("strptime(text, format, /)", func(r *value.Run, a []any) any { return strptime(value.String(r, a[0]), value.String(r, a[1])) }),
		bind.Static("combine(date, time, tzinfo=None)", func(_ *value.Run, a []any) any {
			f, clock := fieldsOf(bind.Self[*Moment](a[0]).Wall), bind.Self[*Moment](a[1])
			copy(f[3:], new(fieldsOf(clock.Wall))[3:])
			return newMoment(Datetime, f, value.OrElse(a[2], clock.Zone)).folded(clock.Fold)
		}),
	)
}

func timestamp(r *value.Run, seconds any) time.Time {
	whole, fraction := math.Modf(value.Float(r, seconds))
	return time.Unix(int64(value.Int(value.Truncate(whole))), 1000*int64(math.RoundToEven(fraction*million)))
}

// inZone returns what a clock in the zone shows at t. Without a zone, that is the machine's.
func inZone(r *value.Run, class *value.Type, t time.Time, zone any) *Moment {
	if !value.Given(zone) {
		m := NewMoment(class, t.Local(), nil)
		if class == Datetime && inLocalZone(m.Wall, 0).Unix() != t.Unix() {
			m.Fold = 1
		}
		return m
	}
	utc := NewMoment(class, t.UTC(), zone)
	m := utc
	for range 2 { // the offset depends on the local time
		offset, _ := m.ask(r, "utcoffset").(Delta)
		m = utc.plus(offset)
	}
	return m
}
