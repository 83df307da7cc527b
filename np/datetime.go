package np

import (
	"encoding/binary"
	"math"
	"time"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/fault"
)

// WithUnit gives DatetimeAsString the unit to write down to, such as "D" or "ms",
// or "auto" for the coarsest that loses nothing.
func WithUnit(unit string) Option { return keyword("unit", unit) }

// WithTimezone gives DatetimeAsString a zone: "naive" for none, "UTC", "local" or
// a *time.Location.
func WithTimezone(zone any) Option { return keyword("timezone", zone) }

// Datetime64 returns a 0-d array of one instant, in a unit such as "D" or "15m". The
// value is ISO 8601 text, "NaT", a time.Time, a count of units since 1970 or another
// datetime. With an empty unit, the value decides.
func Datetime64(value any, unit string, opts ...Option) *Array {
	c := begin("datetime64", opts)
	return timeScalar(&c, value, timeDType("M8", unit))
}

// Timedelta64 is like [Datetime64] for one duration. The value is a count of units,
// "NaT", a time.Duration or another timedelta.
func Timedelta64(value any, unit string, opts ...Option) *Array {
	c := begin("timedelta64", opts)
	return timeScalar(&c, value, timeDType("m8", unit))
}

func timeDType(code, unit string) dtype.DType {
	if unit != "" {
		code += "[" + unit + "]"
	}
	return fault.Must(dtype.Parse(code))
}

// timeScalar converts one value to the time dtype dt, whose unit may be open.
func timeScalar(c *call, value any, dt dtype.DType) *Array {
	if _, ok := value.(*Array); ok {
		a := c.array(value)
		from := a.DType()
		if from.Kind() != dt.Kind() {
			value = element.List(a.core(), element.Load)
		} else if to := element.Sized(dt, from); !dtype.CanCast(from, to, dtype.SameKind) {
			c.Fail(fault.Cast, "cannot cast %v to %v according to the rule 'same_kind'", from, to)
		}
	}
	a := convert(c, value, dt)
	if a.NDim() != 0 {
		c.Fail(fault.Value, "could not convert a sequence to one %v", dt)
	}
	return a
}

// ticksAt reads the int64, or the native time, at p.
func ticksAt(p unsafe.Pointer) int64 { return int64(binary.LittleEndian.Uint64(element.Memory(p, 8))) }

// timeKind returns the kind of an operand that is a date or a duration, and otherwise 0.
func timeKind(x any) dtype.Kind {
	switch x := x.(type) {
	case time.Time:
		return dtype.KindDatetime
	case time.Duration:
		return dtype.KindTimedelta
	case *Array:
		if x.DType().IsTime() {
			return x.DType().Kind()
		}
	}
	return 0
}

// arangeTime is Arange over dates or durations. start and step may be nil, and dt
// zero. After a date, a stop that is a duration or an integer is a distance.
func arangeTime(c *call, start, stop, step any, dt dtype.DType) *Array {
	if dt.IsZero() {
		dt = dtype.Timedelta64(dtype.Generic)
		if timeKind(start) == dtype.KindDatetime || timeKind(stop) == dtype.KindDatetime {
			dt = dtype.Datetime64(dtype.Generic)
		}
	}
	dates := dt.Kind() == dtype.KindDatetime
	if start == nil && dates {
		c.Fail(fault.Value, "a range of datetimes needs both a start and a stop")
	}
	_, counted := core.AsInt(stop)
	distance := dates && timeKind(stop) != dtype.KindDatetime && (counted || timeKind(stop) == dtype.KindTimedelta)
	dt, ticks := rangeTicks(c, dt.Native(), [3]any{orElse(start, 0), stop, orElse(step, 1)}, [3]bool{false, distance, true})
	first, end, stride := ticks[0], ticks[1], ticks[2]
	if distance {
		end += first
	}
	out := core.Zeros(c.Env, dt, []int{tickCount(c, first, end, stride)}, nil)
	for i, values := 0, core.Elements[int64](out); i < len(values); i++ {
		values[i] = first + int64(i)*stride
	}
	return public(out)
}

// rangeTicks returns a range's dtype, and its start, stop and step in that unit.
// Those that are marked are durations, even in a range of dates.
func rangeTicks(c *call, dt dtype.DType, bounds [3]any, isDuration [3]bool) (dtype.DType, [3]int64) {
	typeOf := func(i int, dt dtype.DType) dtype.DType {
		if isDuration[i] {
			return dtype.Timedelta64(dtype.Generic).WithUnit(dt.Unit())
		}
		return dt
	}
	common := dt
	for i, x := range bounds {
		if chrono.UnitOf(dt) == dtype.Generic {
			common = fault.Must(dtype.Promote(common, timeScalar(c, x, typeOf(i, dt)).DType()))
		}
	}
	var ticks [3]int64
	for i, x := range bounds {
		ticks[i] = ticksAt(timeScalar(c, x, typeOf(i, common)).core().Data())
		if ticks[i] == chrono.NaT {
			c.Fail(fault.Value, "cannot use NaT (not-a-time) datetime values")
		}
	}
	return common, ticks
}

func tickCount(c *call, first, end, stride int64) int {
	if stride < 0 {
		first, end, stride = end, first, -stride
	}
	if stride == 0 {
		c.Fail(fault.Value, "step cannot be zero")
	}
	if end <= first {
		return 0
	}
	return int(min(uint64(end-first-1)/uint64(stride)+1, math.MaxInt))
}

// DatetimeAsString writes datetimes in ISO 8601 form. It takes WithUnit,
// WithTimezone, and WithCasting to limit the change of unit.
func DatetimeAsString(a any, opts ...Option) *Array {
	c := begin("datetime_as_string", opts, "unit", "timezone", "casting")
	dates := c.array(a)
	if dates.DType().Kind() != dtype.KindDatetime {
		c.Fail(fault.Type, "input must be of a datetime64 type, not %v", dates.DType())
	}
	w := newDateWriter(&c, dates.DType().Native())
	dt := dtype.Str(w.Width())
	return c.mapElements(dt, func(at []unsafe.Pointer) {
		element.StoreCodes(dt, at[0], []rune(w.Write(ticksAt(at[1]))))
	}, c.operandOf(dates, w.From))
}

func newDateWriter(c *call, from dtype.DType) chrono.Writer {
	w := chrono.Writer{From: from, Unit: chrono.UnitOf(from), Casting: c.Casting(dtype.SameKind)}
	switch unit := c.String("unit", ""); unit {
	case "":
	case "auto":
		w.Auto = true
	default:
		w.Unit = chrono.UnitOf(timeDType("M8", unit))
		if !dtype.CanCast(dtype.Datetime64(chrono.UnitOf(from)), dtype.Datetime64(w.Unit), w.Casting) {
			c.Fail(fault.Cast, "cannot write %v in units of '%v' according to the rule '%v'", from, w.Unit, w.Casting)
		}
	}
	if zone, ok := c.Any("timezone").(*time.Location); ok {
		w.Zone = zone
	} else {
		w.Zone = map[string]*time.Location{"UTC": time.UTC, "local": time.Local}[c.Choice("timezone", "naive", "UTC", "local")]
	}
	return w
}
