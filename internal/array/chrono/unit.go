// Package chrono holds the arithmetic of datetime64 and timedelta64: conversion
// between units, the proleptic Gregorian calendar, ISO 8601 text and business
// days. A datetime is an int64 count of its dtype's ticks since 1970-01-01T00:00.
package chrono

import (
	"math"
	"math/big"
	"math/bits"
	"time"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
)

// NaT, "not a time", is the missing value of every unit.
const NaT = math.MinInt64

// DaysPerEra is the length of the calendar's cycle of 400 years.
const DaysPerEra = 146097

// OverflowMessage is the error for a value that a finer unit cannot hold.
const OverflowMessage = "Overflow when converting between datetime64 units"

var units = [...]struct {
	plural     string
	perCoarser int64 // how many make one of the previous unit; 0 if that varies
	textLen    int   // the room that NumPy leaves for the ISO form
}{
	dtype.Generic:     {"generic time units", 0, 4},
	dtype.Year:        {"years", 0, 22},
	dtype.Month:       {"months", 12, 25},
	dtype.Week:        {"weeks", 0, 28},
	dtype.Day:         {"days", 7, 28},
	dtype.Hour:        {"hours", 24, 32},
	dtype.Minute:      {"minutes", 60, 35},
	dtype.Second:      {"seconds", 60, 38},
	dtype.Millisecond: {"milliseconds", 1000, 42},
	dtype.Microsecond: {"microseconds", 1000, 45},
	dtype.Nanosecond:  {"nanoseconds", 1000, 48},
	dtype.Picosecond:  {"picoseconds", 1000, 51},
	dtype.Femtosecond: {"femtoseconds", 1000, 54},
	dtype.Attosecond:  {"attoseconds", 1000, 57},
}

// UnitOf returns the unit of a time dtype, without its multiplier.
func UnitOf(dt dtype.DType) dtype.Unit {
	unit, _ := dt.Unit()
	return unit
}

// IsCalendar reports whether u is years or months, whose length varies.
func IsCalendar(u dtype.Unit) bool { return u == dtype.Year || u == dtype.Month }

// TextLen returns the number of characters that NumPy sets aside for a time as text.
func TextLen(dt dtype.DType) int {
	if dt.Kind() == dtype.KindTimedelta {
		return 21 // as for any int64
	}
	return units[UnitOf(dt)].textLen
}

// Span returns how many of fine make one coarse, or 0 if that varies or is too many.
func Span(coarse, fine dtype.Unit) int64 {
	n := int64(1)
	for u := coarse + 1; u <= fine; u++ {
		n = times(n, units[u].perCoarser)
	}
	return n
}

// times returns a*b for numbers that are not negative, or 0 if it overflows.
func times(a, b int64) int64 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	if hi != 0 || lo > math.MaxInt64 {
		return 0
	}
	return int64(lo)
}

// Factor returns, in lowest terms, how many ticks of to make one of from. Years and
// months have their mean lengths. A generic unit on either side gives 1. It panics
// if the ratio is too large.
func Factor(from, to dtype.DType) (num, den int64) {
	coarse, m := from.Unit()
	fine, n := to.Unit()
	if coarse == dtype.Generic || fine == dtype.Generic {
		return 1, 1
	}
	if coarse > fine {
		den, num = Factor(to, from)
		return num, den
	}
	num, den = Span(coarse, fine), 1
	if IsCalendar(coarse) != IsCalendar(fine) {
		// An era's nanoseconds overflow, and a year's do not.
		num, den = lowestTerms(Span(dtype.Day, fine), 400*Span(dtype.Year, coarse)*Span(fine, dtype.Day))
		num = times(DaysPerEra, num)
	}
	num, den = times(num, int64(m)), den*int64(n)
	if num == 0 {
		fault.Raise(fault.Overflow, "Integer overflow while computing the conversion factor between NumPy datetime units %v and %v", coarse, fine)
	}
	return lowestTerms(num, den)
}

func lowestTerms(num, den int64) (int64, int64) {
	gcd := arith.GCD(num, den)
	return num / gcd, den / gcd
}

// ByCalendar reports whether a conversion depends on the lengths of months, and
// not on a fixed factor.
func ByCalendar(from, to dtype.DType) bool {
	a, b := UnitOf(from), UnitOf(to)
	return from.Kind() == dtype.KindDatetime && a != dtype.Generic && b != dtype.Generic && IsCalendar(a) != IsCalendar(b)
}

// Convert returns a time as another time dtype, rounded down. Between a datetime
// and a timedelta the count is kept. It panics if a scaled value overflows.
func Convert(v int64, from, to dtype.DType) int64 {
	if v == NaT || from == to || from.Kind() != to.Kind() {
		return v
	}
	if ByCalendar(from, to) {
		return Split(v, from).Count(to)
	}
	num, den := Factor(from, to)
	if v != 0 && times(max(v, -v), num) == 0 {
		fault.Raise(fault.Overflow, OverflowMessage)
	}
	return floorDiv(v*num, den)
}

// Exact returns a time, which is not NaT, in seconds and the attoseconds beyond them, whatever its unit.
// A duration in years or months has no such length, and is returned in months.
func Exact(v int64, dt dtype.DType) (whole *big.Int, attos int64, isMonths bool) {
	unit, count := dt.Unit()
	if IsCalendar(unit) && dt.Kind() == dtype.KindDatetime {
		v, unit, count = Convert(v, dt, dtype.Datetime64(dtype.Day)), dtype.Day, 1
	}
	whole = new(big.Int).Mul(big.NewInt(v), big.NewInt(int64(count)))
	switch {
	case IsCalendar(unit):
		return whole.Mul(whole, big.NewInt(Span(unit, dtype.Month))), 0, true
	case unit <= dtype.Second:
		return whole.Mul(whole, big.NewInt(Span(unit, dtype.Second))), 0, false
	}
	whole, part := whole.DivMod(whole, big.NewInt(Span(dtype.Second, unit)), new(big.Int))
	return whole, part.Int64() * Span(unit, dtype.Attosecond), false
}

// Micros returns a time, which is not NaT, in microseconds, if those are whole and fewer than 2⁶².
func Micros(v int64, dt dtype.DType) (micros int64, ok bool) {
	seconds, attos, isMonths := Exact(v, dt)
	whole := seconds.Mul(seconds, big.NewInt(1e6))
	return whole.Int64() + attos/attosPerMicro, !isMonths && attos%attosPerMicro == 0 && whole.BitLen() < 63
}

// DaysAndMicros returns a duration, which is not NaT nor in years or months, in days and the microseconds beyond them.
func DaysAndMicros(v int64, dt dtype.DType) (days *big.Int, micros int64) {
	seconds, attos, _ := Exact(v, dt)
	days, rest := seconds.DivMod(seconds, big.NewInt(Span(dtype.Day, dtype.Second)), new(big.Int))
	return days, rest.Int64()*1e6 + attos/attosPerMicro
}

const attosPerMicro = 1e12

// FromTime returns t as a datetime of dt, rounded down. It panics if dt cannot hold it.
func FromTime(t time.Time, dt dtype.DType) int64 {
	c := civilOf(t)
	v := c.Count(dt)
	if _, count := dt.Unit(); count == 1 && UnitOf(dt) > dtype.Second && Split(v, dt).count(dtype.Second) != t.Unix() {
		fault.Raise(fault.Overflow, "the time %s is out of the range of %v; a coarser unit holds it: "+
			"pass np.WithDType(dtype.Datetime64(dtype.Microsecond)), or tag a struct's field `np:\",M8[us]\"`", c.Format(dtype.Second), dt)
	}
	return v
}

// Time returns a datetime in UTC, rounded down to a nanosecond. It panics on NaT.
func Time(v int64, dt dtype.DType) time.Time {
	if v == NaT || UnitOf(dt) == dtype.Generic {
		fault.Raise(fault.Value, "cannot convert NaT to a time.Time")
	}
	return Split(v, dt).time()
}
