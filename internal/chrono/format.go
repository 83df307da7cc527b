package chrono

import (
	"fmt"
	"strconv"
	"time"
)

// Format writes a datetime in ISO 8601 form, to the precision of its unit.
func Format(v int64, u Unit) string {
	if v == NaT || u.Base == Generic {
		return "NaT"
	}
	return Split(v, u).Format(u.Base)
}

// FormatDelta writes a timedelta with the name of its unit: "90 minutes".
func FormatDelta(v int64, u Unit) string {
	if v == NaT {
		return "NaT"
	}
	return strconv.FormatInt(v*int64(max(u.Count, 1)), 10) + " " + bases[u.Base].plural
}

// Format writes c in ISO 8601 form, down to base b.
func (c Civil) Format(b Base) string {
	if b == Week {
		b = Day
	}
	out := fmt.Appendf(make([]byte, 0, 48), "%04d", c.Year)
	for _, f := range [...]struct {
		base  Base
		mark  byte
		value int64
	}{{Month, '-', c.Month}, {Day, '-', c.Day}, {Hour, 'T', c.Second / 3600}, {Minute, ':', c.Second / 60 % 60}, {Second, ':', c.Second % 60}} {
		if b >= f.base {
			out = append(out, f.mark, byte('0'+f.value/10), byte('0'+f.value%10))
		}
	}
	if b > Second {
		digits := strconv.FormatInt(attoPerSecond+c.Atto, 10)
		out = append(append(out, '.'), digits[1:1+3*int(b-Second)]...)
	}
	return string(out)
}

// In returns the wall clock of a zone at the moment c, and the zone's offset in
// the form +0100.
func (c Civil) In(zone *time.Location) (wall Civil, offset string) {
	t := c.Time().In(zone)
	_, seconds := t.Zone()
	return c.addSeconds(int64(seconds / 60 * 60)), t.Format("-0700")
}
