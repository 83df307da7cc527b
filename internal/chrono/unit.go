// Package chrono holds the arithmetic of datetime64 and timedelta64: units and
// their conversion, the proleptic Gregorian calendar, ISO 8601 text and
// business days. A time is an int64 count of units since 1970-01-01T00:00.
package chrono

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/numjit/numjit/internal/fault"
)

// NaT, "not a time", is the missing value of every unit.
const NaT = math.MinInt64

// A Base is a unit of time without a multiplier. Larger values are finer.
type Base uint8

// The base units. Generic adapts to the unit of whatever it is combined with.
const (
	Generic Base = iota
	Year
	Month
	Week
	Day
	Hour
	Minute
	Second
	Milli
	Micro
	Nano
	Pico
	Femto
	Atto
)

type baseInfo struct {
	code, plural string
	perCoarser   int64 // how many make one of the previous base; 0 if that varies
	textLen      int   // room for any datetime in ISO form, without a zone
	subdivisions []Base
}

var bases = [...]baseInfo{
	Generic: {"generic", "generic time units", 0, 3, nil},
	Year:    {"Y", "years", 0, 21, []Base{Month, Week, Day}},
	Month:   {"M", "months", 12, 24, []Base{Week, Day, Hour}},
	Week:    {"W", "weeks", 0, 27, []Base{Day, Hour, Minute}},
	Day:     {"D", "days", 7, 27, []Base{Hour, Minute, Second}},
	Hour:    {"h", "hours", 24, 30, []Base{Minute, Second}},
	Minute:  {"m", "minutes", 60, 33, []Base{Second, Milli}},
	Second:  {"s", "seconds", 60, 36, []Base{Milli, Micro}},
	Milli:   {"ms", "milliseconds", 1000, 40, []Base{Micro, Nano}},
	Micro:   {"us", "microseconds", 1000, 43, []Base{Nano, Pico}},
	Nano:    {"ns", "nanoseconds", 1000, 46, []Base{Pico, Femto}},
	Pico:    {"ps", "picoseconds", 1000, 49, []Base{Femto, Atto}},
	Femto:   {"fs", "femtoseconds", 1000, 52, []Base{Atto}},
	Atto:    {"as", "attoseconds", 1000, 55, nil},
}

// String returns the code of b, such as "ms".
func (b Base) String() string { return bases[b].code }

// Calendar reports whether b is years or months, whose length varies.
func (b Base) Calendar() bool { return b == Year || b == Month }

// Unit returns the unit of one b.
func (b Base) Unit() Unit { return NewUnit(b, 1) }

// TextLen returns the number of characters that NumPy sets aside for a datetime
// of base b in ISO form.
func TextLen(b Base) int {
	if b >= Hour {
		return bases[b].textLen + 2
	}
	if b == Generic {
		return 4
	}
	return bases[b].textLen + 1
}

// A Unit is a whole number of a base, such as 15 minutes. The zero value is the
// generic unit, whose Count is always 0.
type Unit struct {
	Base  Base
	Count int32
}

// NewUnit returns the unit of count times b.
func NewUnit(b Base, count int32) Unit {
	if b == Generic {
		return Unit{}
	}
	return Unit{b, count}
}

// String returns u as it stands between the brackets of a dtype: "D", "15m".
func (u Unit) String() string {
	if u.Count <= 1 {
		return u.Base.String()
	}
	return strconv.Itoa(int(u.Count)) + u.Base.String()
}

// ParseBase reads the code of a base unit.
func ParseBase(code string) (Base, error) {
	if code == "μs" {
		return Micro, nil
	}
	i := slices.IndexFunc(bases[:], func(b baseInfo) bool { return b.code == code })
	if i < 0 {
		return 0, fault.New(fault.Type, "Invalid datetime unit %q in metadata", code)
	}
	return Base(i), nil
}

// ParseUnit reads a unit such as "D", "15m" or "s/10".
func ParseUnit(s string) (Unit, error) {
	text, divisor, divided := strings.Cut(s, "/")
	code := strings.TrimLeft(text, "0123456789")
	base, err := ParseBase(code)
	if err != nil {
		return Unit{}, err
	}
	count, parts := int64(1), int64(1)
	if code != text {
		count, err = strconv.ParseInt(text[:len(text)-len(code)], 10, 32)
	}
	if divided && err == nil {
		parts, err = strconv.ParseInt(divisor, 10, 32)
	}
	if err != nil || count < 1 || parts < 1 {
		return Unit{}, fault.New(fault.Type, "Invalid datetime metadata string \"[%s]\"", s)
	}
	if parts == 1 {
		return NewUnit(base, int32(count)), nil
	}
	return subdivide(base, count, parts)
}

// subdivide expresses count/parts of a base in the first finer base that fits.
func subdivide(base Base, count, parts int64) (Unit, error) {
	for i, finer := range bases[base].subdivisions {
		n := int64(span(base, finer))
		if base.Calendar() {
			n = [...][3]int64{Year: {12, 52, 365}, Month: {4, 30, 720}}[base][i]
		}
		if n%parts == 0 && count*(n/parts) <= math.MaxInt32 {
			return Unit{finer, int32(count * (n / parts))}, nil
		}
	}
	return Unit{}, fault.New(fault.Value, "divisor (%d) is not a multiple of a lower-unit in datetime metadata", parts)
}

// maxSpan bounds conversion factors, as in NumPy.
const maxSpan = 1 << 56

// span returns how many of fine make one coarse, or 0 if that varies or is too many.
func span(coarse, fine Base) uint64 {
	n := uint64(1)
	for b := coarse + 1; b <= fine; b++ {
		n = times(n, uint64(bases[b].perCoarser))
		if n >= maxSpan {
			return 0
		}
	}
	return n
}

// times returns a*b, or 0 if that is beyond an int64.
func times(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	if hi != 0 || lo > math.MaxInt64 {
		return 0
	}
	return lo
}

func gcd(a, b uint64) uint64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// incommensurable reports whether just one of two specific bases is of varying length.
func incommensurable(a, b Base) bool { return a.Calendar() != b.Calendar() }

// Common returns the coarsest unit that holds values of both a and b exactly.
// A strict unit is a timedelta's: if it is years or months, it does not mix with
// days and finer units.
func Common(a, b Unit, strictA, strictB bool) (Unit, error) {
	if a.Base == Generic {
		return b, nil
	}
	if b.Base == Generic {
		return a, nil
	}
	coarse, fine, strict := a, b, strictA
	if a.Base > b.Base {
		coarse, fine, strict = b, a, strictB
	}
	n := uint64(coarse.Count)
	if !incommensurable(a.Base, b.Base) {
		n = times(n, span(coarse.Base, fine.Base))
	} else if strict {
		return Unit{}, fault.New(fault.Type, "Cannot get a common metadata divisor for Numpy datetime metadata [%v] and [%v] because they have incompatible nonlinear base time units.", a, b)
	}
	if n == 0 {
		return Unit{}, fault.New(fault.Overflow, "Integer overflow getting a common metadata divisor for NumPy datetime metadata [%v] and [%v].", a, b)
	}
	return Unit{fine.Base, int32(gcd(n, uint64(fine.Count)))}, nil
}

// Equivalent reports whether from is to under another name, as 1000ms is 1s.
func Equivalent(from, to Unit) bool {
	if to.Base < Second || from.Base <= to.Base || from.Base-to.Base > 3 {
		return from == to
	}
	return uint64(from.Count) == span(to.Base, from.Base)*uint64(to.Count)
}

// CanCast reports whether datetimes, or timedeltas, of one unit can be cast to
// another under the rule "safe", or under "same_kind" if sameKind is set.
func CanCast(from, to Unit, timedelta, sameKind bool) bool {
	switch {
	case from.Base == Generic || Equivalent(from, to):
		return true
	case to.Base == Generic:
		return false
	case incommensurable(from.Base, to.Base):
		return !timedelta && (sameKind || from.Base < to.Base)
	case sameKind:
		return true
	case from.Base > to.Base:
		return false
	}
	n := times(uint64(from.Count), span(from.Base, to.Base))
	return n != 0 && n < maxSpan && n%uint64(to.Count) == 0
}

// Factor returns, in lowest terms, how many of to make one from. Years and months
// have their mean lengths. A generic unit on either side gives 1. It panics if the
// ratio is too large.
func Factor(from, to Unit) (num, den int64) {
	if from.Base == Generic || to.Base == Generic {
		return 1, 1
	}
	if from.Base > to.Base {
		den, num = Factor(to, from)
		return num, den
	}
	n, d := span(from.Base, to.Base), uint64(1)
	if incommensurable(from.Base, to.Base) {
		n, d = times(DaysPerEra, span(Day, to.Base)), 400*span(Year, from.Base)
		if to.Base == Week {
			d *= 7
		}
	}
	n, d = times(n, uint64(from.Count)), d*uint64(to.Count)
	if n == 0 {
		fault.Raise(fault.Overflow, "Integer overflow while computing the conversion factor between NumPy datetime units %v and %v", from.Base, to.Base)
	}
	g := gcd(n, d)
	return int64(n / g), int64(d / g)
}

// DaysPerEra is the length of the calendar's cycle of 400 years.
const DaysPerEra = 146097
