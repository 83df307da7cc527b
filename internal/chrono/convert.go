package chrono

import "github.com/numjit/numjit/internal/fault"

// OverflowMessage is the error for a value that a finer unit cannot hold.
const OverflowMessage = "Overflow when converting between datetime64 units"

// ByCalendar reports whether converting datetimes between two units depends on
// the lengths of months, and not on a fixed factor.
func ByCalendar(from, to Unit) bool {
	return from.Base != Generic && to.Base != Generic && incommensurable(from.Base, to.Base)
}

// Convert returns the datetime or timedelta v in another unit, rounded down.
// It panics if a scaled value overflows.
func Convert(v int64, from, to Unit, timedelta bool) int64 {
	if v == NaT || from == to {
		return v
	}
	if !timedelta && ByCalendar(from, to) {
		return Split(v, from).Count(to)
	}
	num, den := Factor(from, to)
	if v != 0 && times(uint64(max(v, -v)), uint64(num)) == 0 {
		fault.Raise(fault.Overflow, OverflowMessage)
	}
	return floorDiv(v*num, den)
}
