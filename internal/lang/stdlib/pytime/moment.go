package pytime

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

// The classes of a Moment.
var (
	Date      = &value.Type{Name: "date", Module: "datetime"}
	Datetime  = &value.Type{Name: "datetime", Module: "datetime", Bases: []*value.Type{Date}}
	TimeOfDay = &value.Type{Name: "time", Module: "datetime"}
)

// A Moment is a date, a datetime, or a time of day, which falls on 1 January 1900.
type Moment struct {
	Class *value.Type
	Wall  time.Time // what the clock shows, as if in UTC
	Zone  any       // a tzinfo, or nil
	Fold  int       // 1 for the second time that a clock shows this, once it has been put back
}

// Type implements value.Object.
func (m *Moment) Type() *value.Type { return m.Class }

// fields are those of a datetime, in the order of its parameters.
type fields [7]int

var (
	fieldNames = [...]string{"year", "month", "day", "hour", "minute", "second", "microsecond"}
	lowest     = fields{1, 1, 1}
	highest    = fields{9999, 12, 31, 23, 59, 59, 999999}
	origin     = fields{1900, 1, 1}
)

func fieldsOf(t time.Time) fields {
	year, month, day := t.Date()
	return fields{year, int(month), day, t.Hour(), t.Minute(), t.Second(), t.Nanosecond() / 1000}
}

// span returns the fields that a class has.
func span(class *value.Type) (from, to int) {
	switch class {
	case Date:
		return 0, 3
	case TimeOfDay:
		return 3, len(origin)
	}
	return 0, len(origin)
}

// newMoment checks the fields that the class has, and ignores the others.
func newMoment(class *value.Type, given fields, zone any) *Moment {
	f := origin
	from, to := span(class)
	for i := from; i < to; i++ {
		switch f[i] = given[i]; {
		case lowest[i] <= f[i] && f[i] <= highest[i] || i == 2:
		case i == 0:
			value.Raise(value.ValueError, "year %d is out of range", f[i])
		default:
			value.Raise(value.ValueError, "%s must be in %d..%d", fieldNames[i], lowest[i], highest[i])
		}
	}
	wall := time.Date(f[0], time.Month(f[1]), f[2], f[3], f[4], f[5], 1000*f[6], time.UTC)
	if wall.Day() != f[2] {
		value.Raise(value.ValueError, "day is out of range for month")
	}
	if zone = value.OrElse(zone, nil); class == Date {
		zone = nil
	} else if zone != nil && !value.TypeOf(zone).IsSubclass(tzinfo) {
		value.Raise(value.TypeError, "tzinfo argument must be None or of a tzinfo subclass, not type '%s'", value.TypeName(zone))
	}
	return &Moment{Class: class, Wall: wall, Zone: zone}
}

// NewMoment returns what the clock of t shows, as an instance of class.
func NewMoment(class *value.Type, t time.Time, zone any) *Moment {
	return newMoment(class, fieldsOf(t), zone)
}

// changed returns m with the fields, the zone and the fold that the arguments give.
func (m *Moment) changed(a []any) *Moment {
	f, zone, fold := fieldsOf(m.Wall), m.Zone, m.Fold
	from, to := span(m.Class)
	for i := from; i < to; i++ {
		f[i] = value.Int(value.OrElse(a[i-from], f[i]))
	}
	if m.Class != Date {
		zone, fold = value.OrElse(a[to-from], zone), value.Int(value.OrElse(a[to-from+1], fold))
	}
	return newMoment(m.Class, f, zone).folded(fold)
}

// folded sets the fold of a new Moment.
func (m *Moment) folded(fold int) *Moment {
	if fold != 0 && fold != 1 {
		value.Raise(value.ValueError, "fold must be either 0 or 1")
	}
	m.Fold = fold
	return m
}

// ask calls a method of the zone, and returns nil if there is none.
func (m *Moment) ask(r *value.Run, method string) any {
	if m.Zone == nil {
		return nil
	} else if m.Class == TimeOfDay {
		return bind.Send(r, m.Zone, method, nil)
	}
	return bind.Send(r, m.Zone, method, m)
}

// Instant returns m in its zone. One without a zone is in UTC, and not aware.
func (m *Moment) Instant(r *value.Run) (t time.Time, aware bool) {
	offset, aware := m.ask(r, "utcoffset").(Delta)
	if !aware {
		return m.Wall, false
	}
	return m.Wall.Add(-offset.Duration()).In(time.FixedZone("", int(offset.Duration()/time.Second))), true
}

// local is Instant, with the machine's zone in place of UTC.
func (m *Moment) local(r *value.Run) time.Time {
	t, aware := m.Instant(r)
	if !aware {
		return inLocalZone(t, m.Fold)
	}
	return t
}

// inLocalZone returns when the machine's clock shows what t does. If that is twice or never,
// the fold chooses between the offsets before and after the clock was changed, as in PEP 495.
func inLocalZone(t time.Time, fold int) time.Time {
	offsetAt := func(t time.Time) time.Duration {
		_, seconds := t.Local().Zone()
		return time.Duration(seconds) * time.Second
	}
	wall := time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.UTC)
	day := 2*fold - 1
	chosen, other := offsetAt(wall.AddDate(0, 0, day)), offsetAt(wall.AddDate(0, 0, -day))
	if offsetAt(wall.Add(-chosen)) != chosen && offsetAt(wall.Add(-other)) == other {
		chosen = other
	}
	return wall.Add(-chosen).Local()
}

func (m *Moment) plus(d Delta) *Moment {
	if m.Class == Date {
		d.Micros = 0
	}
	wall := m.Wall.AddDate(0, 0, d.Days).Add(time.Duration(d.Micros) * time.Microsecond)
	if wall.Year() < lowest[0] || wall.Year() > highest[0] {
		value.Raise(value.OverflowError, "date value out of range")
	}
	return &Moment{Class: m.Class, Wall: wall, Zone: m.Zone}
}

func (m *Moment) operate(r *value.Run, op value.Op, other any) (any, bool) {
	if d, ok := other.(Delta); ok && m.Class != TimeOfDay && (op == value.Add || op == value.Sub) {
		if op == value.Sub && m.Class == Date {
			d = Delta{Days: -d.Days}
		} else if op == value.Sub {
			d = d.negated()
		}
		return m.plus(d), true
	}
	n, ok := other.(*Moment)
	if !ok || n.Class != m.Class || !op.IsComparison() && (op != value.Sub || m.Class == TimeOfDay) {
		return nil, false
	}
	a, b := m.Wall, n.Wall
	if !value.Is(m.Zone, n.Zone) {
		var awareA, awareB bool
		a, awareA = m.Instant(r)
		if b, awareB = n.Instant(r); awareA != awareB && (op == value.Eq || op == value.Ne) {
			return op == value.Ne, true
		} else if awareA != awareB {
			value.Raise(value.TypeError, "can't mix offset-naive and offset-aware %ss", m.Class.Name)
		}
	}
	if op == value.Sub {
		return NewDelta(0, int(a.UnixMicro()-b.UnixMicro())), true
	}
	return value.Compared(op, a.Compare(b), 0), true
}

func (m *Moment) repr(r *value.Run) string {
	f := fieldsOf(m.Wall)
	from, to := span(m.Class)
	for to > 5 && f[to-1] == 0 {
		to--
	}
	text := m.Class.FullName() + strings.TrimSuffix(value.Repr(r, value.TupleOf(f[from:to])), ")")
	zone, fold := "", strings.Repeat(", fold=1", m.Fold)
	if m.Zone != nil {
		zone = ", tzinfo=" + value.Repr(r, m.Zone)
	}
	if m.Class == Datetime {
		return text + fold + zone + ")"
	}
	return text + zone + fold + ")"
}

var precisions = map[string]string{"hours": "15", "minutes": "15:04", "seconds": "15:04:05", "milliseconds": "15:04:05.000", "microseconds": "15:04:05.000000"}

func (m *Moment) iso(r *value.Run, separator, precision string) string {
	date := m.Wall.Format(time.DateOnly)
	if m.Class == Date {
		return date
	}
	if precision == "auto" {
		if precision = "seconds"; m.Wall.Nanosecond() != 0 {
			precision = "microseconds"
		}
	} else if precisions[precision] == "" {
		value.Raise(value.ValueError, "Unknown timespec value")
	}
	clock := m.Wall.Format(precisions[precision])
	if t, aware := m.Instant(r); aware {
		clock += t.Format("-07:00")
	}
	if m.Class == TimeOfDay {
		return clock
	}
	return date + separator + clock
}

func (m *Moment) format(r *value.Run, format string) string {
	t, aware := m.Instant(r)
	if name, ok := m.ask(r, "tzname").(string); ok {
		_, offset := t.Zone()
		t = t.In(time.FixedZone(name, offset))
	}
	return strftime(r, format, t, aware)
}

// packed returns the fields as pickles hold them: big-endian, in two bytes for the year and three for microseconds.
func (m *Moment) packed() (state value.Bytes) {
	from, to := span(m.Class)
	f := fieldsOf(m.Wall)
	f[foldField(m.Class)] |= m.Fold << foldBit
	for i, n := range f {
		for left := packedSizes[i] - 1; from <= i && i < to && left >= 0; left-- {
			state += value.Bytes([]byte{byte(n >> (8 * left))})
		}
	}
	return state
}

var packedSizes = fields{2, 1, 1, 1, 1, 1, 3}

const foldBit = 7

// foldField returns the field whose byte holds the fold in a pickle: the month, or else the hour.
func foldField(class *value.Type) int {
	if class == TimeOfDay {
		return 3
	}
	return 1
}

func unpacked(class *value.Type, state value.Bytes, zone any) *Moment {
	var f fields
	from, to := span(class)
	for i := from; i < to; i++ {
		if len(state) < packedSizes[i] {
			value.Raise(value.TypeError, "bad state for a %s", class.Name)
		}
		for _, b := range []byte(state[:packedSizes[i]]) {
			f[i] = f[i]<<8 | int(b)
		}
		state = state[packedSizes[i]:]
	}
	fold := f[foldField(class)] >> foldBit
	f[foldField(class)] &^= 1 << foldBit
	return newMoment(class, f, zone).folded(fold)
}

// A fixedZone is a datetime.timezone.
type fixedZone struct {
	offset Delta
	name   string
}

var (
	tzinfo   = &value.Type{Name: "tzinfo", Module: "datetime"}
	timezone = &value.Type{Name: "timezone", Module: "datetime", Bases: []*value.Type{tzinfo}}
)

// Type implements value.Object.
func (fixedZone) Type() *value.Type { return timezone }

func (z fixedZone) arguments() value.Tuple {
	if z.name == "" {
		return value.Tuple{z.offset}
	}
	return value.Tuple{z.offset, z.name}
}

func (z fixedZone) String() string {
	if z.name != "" || z.offset == (Delta{}) {
		return cmp.Or(z.name, "UTC")
	}
	return time.Time{}.In(time.FixedZone("", int(z.offset.Duration()/time.Second))).Format("UTC-07:00")
}

func newZone(offset Delta, name string) fixedZone {
	if offset.Days != 0 && (offset.Days != -1 || offset.Micros == 0) {
		value.Raise(value.ValueError, "offset must be a timedelta strictly between -timedelta(hours=24) and timedelta(hours=24)")
	}
	return fixedZone{offset, name}
}

func defineTimezone() {
	timezone.New = bind.New("timezone(offset, name=None)", func(r *value.Run, a []any) any {
		return newZone(bind.Self[Delta](a[0]), bind.TextOr(r, a[1], ""))
	})
	timezone.Slots = value.Slots{
		Str: func(_ *value.Run, x any) string { return fmt.Sprint(x) },
		Key: func(r *value.Run, x any) any { return value.Tuple{timezone, x.(fixedZone).offset} },
		Repr: func(r *value.Run, x any) string {
			if x == (fixedZone{}) {
				return "datetime.timezone.utc"
			}
			return "datetime.timezone" + strings.Replace(value.Repr(r, x.(fixedZone).arguments()), ",)", ")", 1)
		},
		Binary: func(_ *value.Run, op value.Op, x, y any) (any, bool) {
			a, first := x.(fixedZone)
			b, second := y.(fixedZone)
			op &^= value.Temp
			return (a.offset == b.offset) == (op == value.Eq), first && second && (op == value.Eq || op == value.Ne)
		},
	}
	timezone.Extend(func() value.Members {
		return bind.With(value.Members{"utc": fixedZone{}},
			bind.Method("utcoffset(dt, /)", func(_ *value.Run, z fixedZone, _ []any) any { return z.offset }),
			bind.Method("tzname(dt, /)", func(_ *value.Run, z fixedZone, _ []any) any { return z.String() }),
			bind.Procedure("dst(dt, /)", func(*value.Run, fixedZone, []any) {}),
			bind.Method("__reduce__()", func(_ *value.Run, z fixedZone, _ []any) any { return value.Tuple{timezone, z.arguments()} }),
		)
	})
}
