package element

import (
	"math"
	"reflect"
	"time"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/base/fault"
)

func nanoseconds() dtype.DType { return dtype.Timedelta64(dtype.Nanosecond) }

// loadTime returns what NumPy's item does: nil for NaT, a time.Time or a
// time.Duration for units down to microseconds, and otherwise the count of ticks.
func loadTime(dt dtype.DType, p unsafe.Pointer) any {
	v, unit := int64(loadBits(dt, p)), chrono.UnitOf(dt)
	switch {
	case v == chrono.NaT:
		return nil
	case unit == dtype.Generic || unit > dtype.Microsecond:
	case dt.Kind() == dtype.KindDatetime:
		if c := chrono.Split(v, dt); c.Year >= 1 && c.Year <= 9999 {
			return chrono.Time(v, dt)
		}
	case !chrono.IsCalendar(unit):
		if tick, _ := chrono.Factor(dt, nanoseconds()); max(v, -v) <= math.MaxInt64/tick {
			return time.Duration(v * tick)
		}
	}
	return int(v)
}

func storeTime(dt dtype.DType, p unsafe.Pointer, v any) { storeBits(dt, p, uint64(ticksOf(dt, v))) }

// ticksOf returns a Go value as a time of dt.
func ticksOf(dt dtype.DType, v any) int64 {
	instant := dt.Kind() == dtype.KindDatetime
	switch v := v.(type) {
	case nil:
		return chrono.NaT
	case time.Time:
		if instant {
			return checkHasUnit(dt, chrono.FromTime(v, timeType(dt, v)))
		}
	case time.Duration:
		if !instant {
			return chrono.Convert(int64(v), nanoseconds(), dt)
		}
	default:
		if ticks, ok := plainTicks(dt, reflect.ValueOf(v)); ok {
			return checkHasUnit(dt, ticks)
		}
	}
	panic(fault.New(fault.Value, "Could not convert %v to NumPy %v", v, dt))
}

// plainTicks reads text or an integer as a time of dt.
func plainTicks(dt dtype.DType, v reflect.Value) (ticks int64, ok bool) {
	switch {
	case v.Kind() == reflect.String:
		ticks, _, err := chrono.Parse(v.String(), dt)
		return fault.Must(ticks, err), true
	case v.CanInt():
		return v.Int(), true
	case v.CanUint() && v.Uint() > math.MaxInt64:
		fault.Raise(fault.Overflow, "integer %d out of bounds for %v", v.Uint(), dt)
	case v.CanUint():
		return int64(v.Uint()), true
	case v.Kind() == reflect.Bool && v.Bool():
		return 1, true
	}
	return 0, v.Kind() == reflect.Bool
}

func checkHasUnit(dt dtype.DType, ticks int64) int64 {
	if ticks != chrono.NaT && dt.Kind() == dtype.KindDatetime && chrono.UnitOf(dt) == dtype.Generic {
		fault.Raise(fault.Value, "Converting a value other than NaT to a NumPy datetime requires a specified unit")
	}
	return ticks
}

// timeType returns dt, with the unit that v implies in place of a generic one.
func timeType(dt dtype.DType, v any) dtype.DType {
	if chrono.UnitOf(dt) != dtype.Generic {
		return dt
	}
	switch v.(type) {
	case time.Time, time.Duration:
		return dt.WithUnit(dtype.Nanosecond, 1)
	}
	if r := reflect.ValueOf(v); r.Kind() == reflect.String {
		_, found, err := chrono.Parse(r.String(), dt)
		return fault.Must(found, err)
	}
	return dt
}

// convertTime converts between times, or between a time and a number, for which
// it counts as an int64.
func convertTime(to dtype.DType, dst unsafe.Pointer, from dtype.DType, src unsafe.Pointer) {
	var ticks int64
	if from.IsTime() {
		ticks = int64(loadBits(from, src))
	} else {
		Convert(dtype.Int64, unsafe.Pointer(&ticks), from, src)
	}
	switch {
	case !to.IsTime():
		Convert(to, dst, dtype.Int64, unsafe.Pointer(&ticks))
	case from.IsTime():
		storeBits(to, dst, uint64(chrono.Convert(ticks, from, to)))
	default:
		storeBits(to, dst, uint64(ticks))
	}
}
