package chrono

import "time"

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
	return int64(time.Date(int(year%400), time.Month(month+1), 0, 0, 0, 0, 0, time.UTC).Day())
}

// Split returns the moment at which the datetime v begins. The unit must not be
// generic, nor v NaT.
func Split(v int64, u Unit) Civil {
	v *= int64(u.Count)
	switch {
	case u.Base == Year:
		return Civil{Year: epochYear + v, Month: 1, Day: 1}
	case u.Base == Month:
		year, month := floorDivMod(v, 12)
		return Civil{Year: epochYear + year, Month: month + 1, Day: 1}
	case u.Base <= Day:
		return dateOf(v * int64(span(u.Base, Day)))
	case u.Base <= Second:
		days, rest := floorDivMod(v, int64(span(Day, u.Base)))
		c := dateOf(days)
		c.Second = rest * int64(span(u.Base, Second))
		return c
	}
	seconds, rest := floorDivMod(v, perSecond(u.Base))
	c := Split(seconds, Second.Unit())
	c.Atto = rest * (attoPerSecond / perSecond(u.Base))
	return c
}

// perSecond returns how many of b, a second or less, make a second.
func perSecond(b Base) int64 {
	return [...]int64{1, 1e3, 1e6, 1e9, 1e12, 1e15, 1e18}[b-Second]
}

// Count returns the datetime of unit u, which must not be generic, that contains
// c. Beyond the range of the unit it wraps around, as in NumPy.
func (c Civil) Count(u Unit) int64 {
	var v int64
	switch {
	case u.Base == Year:
		v = c.Year - epochYear
	case u.Base == Month:
		v = 12*(c.Year-epochYear) + c.Month - 1
	case u.Base <= Day:
		v = floorDiv(c.days(), int64(span(u.Base, Day)))
	case u.Base <= Second:
		v = c.days()*int64(span(Day, u.Base)) + c.Second/int64(span(u.Base, Second))
	default:
		v = c.Count(Second.Unit())*perSecond(u.Base) + c.Atto/(attoPerSecond/perSecond(u.Base))
	}
	return floorDiv(v, int64(u.Count))
}

// Lossless returns the coarsest base that holds c exactly.
func (c Civil) Lossless() Base {
	for b := Year; b < Atto; b++ {
		if b != Week && c.exactIn(b) {
			return b
		}
	}
	return Atto
}

func (c Civil) exactIn(b Base) bool {
	if b >= Second {
		return c.Atto%(attoPerSecond/perSecond(b)) == 0
	}
	return c.Atto == 0 && c.Second%int64(span(max(b, Day), Second)) == 0 && (b > Month || c.Day == 1) && (b > Year || c.Month == 1)
}

// FromTime returns the moment t.
func FromTime(t time.Time) Civil {
	c := Split(t.Unix(), Second.Unit())
	c.Atto = int64(t.Nanosecond()) * 1e9
	return c
}

// Time returns c in UTC, rounded down to a nanosecond.
func (c Civil) Time() time.Time {
	return time.Unix(c.Count(Second.Unit()), c.Atto/1e9).UTC()
}
