package chrono

import (
	"time"

	"github.com/numjit/numjit/dtype"
)

// A Civil is a date and a time of day in UTC.
type Civil struct {
	Year       int64
	Month, Day int64 // from 1
	Second     int64 // since midnight
	Atto       int64 // since the second began
}

const (
	epochYear     = 1970
	secondsPerDay = 86400
	attoPerSecond = 1_000_000_000_000_000_000
	// EpochShift is the number of days from 0000-03-01 to 1970-01-01. Years that
	// begin in March end with the leap day, which makes their months regular.
	EpochShift = 719468
)

// floorDivMod divides by a positive d, rounding down.
func floorDivMod(n, d int64) (q, r int64) {
	q, r = n/d, n%d
	if r < 0 {
		return q - 1, r + d
	}
	return q, r
}

func floorDiv(n, d int64) int64 {
	q, _ := floorDivMod(n, d)
	return q
}

// dateOf returns the date that lies a number of days after the epoch.
func dateOf(days int64) Civil {
	era, day := floorDivMod(days, DaysPerEra)
	day += EpochShift
	era, day = era+day/DaysPerEra, day%DaysPerEra
	year := (day - day/1460 + day/36524 - day/(DaysPerEra-1)) / 365
	day -= 365*year + year/4 - year/100
	month := (5*day + 2) / 153
	return Civil{Year: 400*era + year + (month+2)/12, Month: (month+2)%12 + 1, Day: day - (153*month+2)/5 + 1}
}

// days returns the number of days from the epoch to the date of c.
func (c Civil) days() int64 {
	year := c.Year
	if c.Month <= 2 {
		year--
	}
	era, year := floorDivMod(year, 400)
	return era*DaysPerEra + 365*year + year/4 - year/100 + (153*((c.Month+9)%12)+2)/5 + c.Day - 1 - EpochShift
}

// addSeconds returns c moved by n seconds.
func (c Civil) addSeconds(n int64) Civil {
	days, second := floorDivMod(c.Second+n, secondsPerDay)
	moved := dateOf(c.days() + days)
	moved.Second, moved.Atto = second, c.Atto
	return moved
}

func daysInMonth(year, month int64) int64 {
	return Civil{Year: year + month/12, Month: month%12 + 1}.days() - Civil{Year: year, Month: month}.days()
}

// Split returns the moment at which the datetime v begins. The unit must not be
// generic, nor v NaT.
func Split(v int64, dt dtype.DType) Civil {
	unit, count := dt.Unit()
	return split(v*int64(count), unit)
}

func split(v int64, u dtype.Unit) Civil {
	switch {
	case u == dtype.Year:
		return Civil{Year: epochYear + v, Month: 1, Day: 1}
	case u == dtype.Month:
		year, month := floorDivMod(v, 12)
		return Civil{Year: epochYear + year, Month: month + 1, Day: 1}
	case u <= dtype.Day:
		return dateOf(v * Span(u, dtype.Day))
	case u <= dtype.Second:
		days, rest := floorDivMod(v, Span(dtype.Day, u))
		c := dateOf(days)
		c.Second = rest * Span(u, dtype.Second)
		return c
	}
	seconds, rest := floorDivMod(v, Span(dtype.Second, u))
	c := split(seconds, dtype.Second)
	c.Atto = rest * Span(u, dtype.Attosecond)
	return c
}

// Count returns the datetime of dt, whose unit must not be generic, that contains
// c. Beyond the range of the unit it wraps around, as in NumPy.
func (c Civil) Count(dt dtype.DType) int64 {
	unit, count := dt.Unit()
	return floorDiv(c.count(unit), int64(count))
}

func (c Civil) count(u dtype.Unit) int64 {
	switch {
	case u == dtype.Year:
		return c.Year - epochYear
	case u == dtype.Month:
		return 12*(c.Year-epochYear) + c.Month - 1
	case u <= dtype.Day:
		return floorDiv(c.days(), Span(u, dtype.Day))
	case u <= dtype.Second:
		return c.days()*Span(dtype.Day, u) + c.Second/Span(u, dtype.Second)
	}
	return c.count(dtype.Second)*Span(dtype.Second, u) + c.Atto/Span(u, dtype.Attosecond)
}

// lossless returns the coarsest unit, weeks aside, that holds c exactly.
func (c Civil) lossless() dtype.Unit {
	u := dtype.Year
	for u == dtype.Week || !c.exactIn(u) {
		u++
	}
	return u
}

func (c Civil) exactIn(u dtype.Unit) bool {
	if u >= dtype.Second {
		return c.Atto%Span(u, dtype.Attosecond) == 0
	}
	return c.Atto == 0 && c.Second%Span(max(u, dtype.Day), dtype.Second) == 0 &&
		(u > dtype.Month || c.Day == 1) && (u > dtype.Year || c.Month == 1)
}

func civilOf(t time.Time) Civil {
	c := split(t.Unix(), dtype.Second)
	c.Atto = int64(t.Nanosecond()) * 1e9
	return c
}

func (c Civil) time() time.Time { return time.Unix(c.count(dtype.Second), c.Atto/1e9).UTC() }
