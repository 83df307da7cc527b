package numpy

import (
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/stdlib/pyio"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

var busdayCalendar = bind.Class[*np.BusdayCalendar]("numpy", "busdaycalendar")

func defineDatetime() {
	const calendar = "weekmask='1111100', holidays=None, busdaycal=None, out=None)"
	bind.Functions(numpy, func() []row {
		return []row{
			{"datetime_as_string(arr, unit=None, timezone='naive', casting='same_kind')", datetimeAsString},
			{"datetime_data(dtype, /)", datetimeData},
			{"is_busday(dates, " + calendar, np.IsBusday},
			{"busday_count(begindates, enddates, " + calendar, np.BusdayCount},
			{"busday_offset(dates, offsets, roll='raise', " + calendar, np.BusdayOffset},
		}
	})
	bind.Constructor(busdayCalendar, row{"busdaycalendar(weekmask='1111100', holidays=None)", np.NewBusdayCalendar})
	bind.Properties(busdayCalendar, func() []row {
		return []row{{"weekmask", (*np.BusdayCalendar).WeekMask}, {"holidays", (*np.BusdayCalendar).Holidays}}
	})
}

// datetimeAsString also takes one of Python's time zones, which here all have a fixed offset.
func datetimeAsString(r *value.Run, dates any, unit, zone raw, opts ...np.Option) *np.Array {
	opts = append(opts, bind.Option(r, "unit", unit))
	if _, hasOffset := value.LookupAttr(r, zone, "utcoffset"); !hasOffset {
		return np.DatetimeAsString(dates, append(opts, bind.Option(r, "timezone", zone))...)
	}
	seconds := value.Float(r, bind.Send(r, bind.Send(r, zone, "utcoffset", nil), "total_seconds"))
	return np.DatetimeAsString(dates, append(opts, np.WithTimezone(time.FixedZone("", int(seconds))))...)
}

func datetimeData(dt dtype.DType) (string, int) {
	if !dt.IsTime() {
		fault.Raise(fault.Type, "cannot get datetime metadata from the type %v", dt)
	}
	unit, count := dt.Unit()
	return unit.String(), count
}

// timeKey returns what stands for a time in a dict, whatever its unit: Python's time, if that can hold it.
func timeKey(r *value.Run, s value.Scalar) any {
	if int64(s.Bits) == chrono.NaT {
		return s
	} else if chrono.UnitOf(s.DType) == dtype.Generic {
		value.Raise(value.ValueError, "Can't hash generic %s", s.DType.Name())
	}
	if micros, ok := chrono.Micros(int64(s.Bits), s.DType); ok {
		same := value.Scalar{DType: s.DType.WithUnit(dtype.Microsecond, 1), Bits: uint64(micros)}
		if item := scalarItem(r, same); isTime(item) {
			return item
		}
	}
	seconds, attos, isMonths := chrono.Exact(int64(s.Bits), s.DType)
	if isMonths {
		return value.Tuple{scalarType(s.DType), value.FromBig(seconds)}
	}
	return value.Tuple{s.DType.Kind().String(), value.FromBig(seconds), int(attos)}
}

// timeOf binds np.datetime64 or np.timedelta64, whose unit may be bytes, or a pair of a unit and a count.
func timeOf(scalar func(any, string, ...np.Option) *np.Array) any {
	return func(r *value.Run, given, unit raw, opts ...np.Option) *np.Array {
		x := operand(r, numpyTime(r, given))
		if z, ok := x.(*big.Int); ok {
			value.Raise(value.OverflowError, "the count %v is too large for a time", z)
		}
		if pair, ok := unit.(value.Tuple); ok {
			parts := value.Unpack(r, pair, 2)
			return scalar(x, strconv.Itoa(value.Int(parts[1]))+pyio.Text(r, parts[0]), opts...)
		}
		return scalar(x, strings.Trim(pyio.Text(r, unit), "[]"), opts...)
	}
}
