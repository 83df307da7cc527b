package chrono

import (
	"slices"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
)

// A WeekMask says which days are worked, from Monday on.
type WeekMask [7]bool

// Weekdays is the mask of Monday to Friday.
var Weekdays = WeekMask{true, true, true, true, true}

// ParseWeekMask reads a mask such as "1111100" or "Mon Tue Wed".
func ParseWeekMask(s string) (WeekMask, error) {
	var mask WeekMask
	if len(s) == len(mask) && strings.Trim(s, "01") == "" {
		for i := range mask {
			mask[i] = s[i] == '1'
		}
		return mask, nil
	}
	names := []string{"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"}
	for rest := strings.TrimSpace(s); rest != ""; rest = strings.TrimSpace(rest[3:]) {
		i := slices.Index(names, rest[:min(3, len(rest))])
		if i < 0 {
			return mask, fault.New(fault.Value, "Invalid business day weekmask string %q", s)
		}
		mask[i] = true
	}
	return mask, nil
}

// A Calendar knows the business days. Its dates count days from the epoch.
type Calendar struct {
	Mask     WeekMask
	Holidays []int64  // sorted, distinct, and on days that Mask works
	worked   []int64  // the worked days of the week that begins on day 0, a Thursday
	passed   [7]int64 // how many of those come before each day
}

const epochWeekday = 3

// NewCalendar returns the calendar with these working days and holidays.
func NewCalendar(mask WeekMask, holidays []int64) *Calendar {
	c := &Calendar{Mask: mask}
	for day := range int64(len(mask)) {
		c.passed[day] = int64(len(c.worked))
		if c.works(day) {
			c.worked = append(c.worked, day)
		}
	}
	if c.worked == nil {
		fault.Raise(fault.Value, "the business day weekmask must have at least one valid business day")
	}
	c.Holidays = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(holidays))), func(day int64) bool {
		return day == NaT || !c.works(day)
	})
	return c
}

func (c *Calendar) works(day int64) bool { return c.Mask[(day%7+7+epochWeekday)%7] }

// IsBusinessDay reports whether day is worked and no holiday.
func (c *Calendar) IsBusinessDay(day int64) bool {
	_, holiday := slices.BinarySearch(c.Holidays, day)
	return day != NaT && c.works(day) && !holiday
}

// rank numbers the business days in order. Any other day has the rank of the next one.
func (c *Calendar) rank(day int64) int64 {
	weeks, rest := floorDivMod(day, 7)
	holidays, _ := slices.BinarySearch(c.Holidays, day)
	return weeks*int64(len(c.worked)) + c.passed[rest] - int64(holidays)
}

// dayOfRank is the inverse of rank.
func (c *Calendar) dayOfRank(rank int64) int64 {
	passed, _ := slices.BinarySearchFunc(c.Holidays, rank, func(holiday, rank int64) int {
		if c.rank(holiday) <= rank {
			return -1
		}
		return 1
	})
	weeks, rest := floorDivMod(rank+int64(passed), int64(len(c.worked)))
	return 7*weeks + c.worked[rest]
}

// Count returns the number of business days from begin, which counts, to end,
// which does not. It is negative if end comes first.
func (c *Calendar) Count(begin, end int64) int64 {
	if begin == NaT || end == NaT {
		fault.Raise(fault.Value, "Cannot compute a business day count with a NaT (not-a-time) date")
	}
	if begin > end {
		return c.rank(end+1) - c.rank(begin+1)
	}
	return c.rank(end) - c.rank(begin)
}

// A Roll says how Offset treats a date that is no business day.
type Roll struct {
	step      int64 // the direction of the business day to take instead
	sameMonth bool  // turn round rather than leave the month
	strict    bool  // fail
}

// ParseRoll reads NumPy's name for a Roll.
func ParseRoll(name string) (Roll, error) {
	switch name {
	case "raise":
		return Roll{strict: true}, nil
	case "nat":
		return Roll{}, nil
	case "forward", "following", "modifiedfollowing":
		return Roll{step: 1, sameMonth: name[0] == 'm'}, nil
	case "backward", "preceding", "modifiedpreceding":
		return Roll{step: -1, sameMonth: name[0] == 'm'}, nil
	}
	return Roll{}, fault.New(fault.Value, "Invalid business day roll parameter %q", name)
}

// Offset rolls day to a business day, and moves it by n business days.
func (c *Calendar) Offset(day, n int64, roll Roll) int64 {
	rank := c.rank(day)
	switch {
	case c.IsBusinessDay(day):
	case roll.strict && day == NaT:
		fault.Raise(fault.Value, "NaT input in busday_offset")
	case roll.strict:
		fault.Raise(fault.Value, "Non-business day date %s in busday_offset", dateOf(day).Format(dtype.Day))
	case roll.step == 0 || day == NaT:
		return NaT
	default:
		rank += min(roll.step, 0)
		if roll.sameMonth && dateOf(c.dayOfRank(rank)).Month != dateOf(day).Month {
			rank -= roll.step
		}
	}
	return c.dayOfRank(rank + n)
}
