package chrono

import (
	"fmt"
	"strconv"
"time"

"github.com/numjit/numjit/dtype"
)

// Format returns NumPy's str of a time: a datetime in ISO 8601 form, to the
// precision of its unit, or a timedelta such as "90 minutes".
func Format(v int64, dt dtype.DType) string {
	unit, count := dt.Unit()
	switch {
	case v != NaT && dt.Kind() == dtype.KindTimedelta:
		return strconv.FormatInt(v*int64(count), 10) + " " + units[unit].plural
	case v == NaT || unit == dtype.Generic:
		return "NaT"
	}
	return Split(v, dt).Format(unit)
}

// Format writes c in ISO 8601 form, down to the unit u.
func (c Civil) Format(u dtype.Unit) string {
	if u == dtype.Week {
		u = dtype.Day
	}
	out := fmt.Appendf(make([]byte, 0, 48), "%04d", c.Year)
	for _, f := range [...]struct {
		unit dtype.Unit
		mark  byte
		value int64
	}{
{dtype.Month, '-', c.Month}, {dtype.Day, '-', c.Day},
{dtype.Hour, 'T', c.Second / 3600}, {dtype.Minute, ':', c.Second / 60 % 60}, {dtype.Second, ':', c.Second % 60},
} {
		if u >= f.unit {
			out = append(out, f.mark, byte('0'+f.value/10), byte('0'+f.value%10))
		}
	}
	if u > dtype.Second {
		digits := strconv.FormatInt(attoPerSecond+c.Atto, 10)
		out = append(append(out, '.'), digits[1:1+3*int(u-dtype.Second)]...)
	}
	return string(out)
}

// In returns the wall clock of a zone at the moment c, and the zone's offset in
// the form +0100.
func (c Civil) In(zone *time.Location) (wall Civil, offset string) {
	t := c.time().In(zone)
	_, seconds := t.Zone()
	return c.addSeconds(int64(seconds / 60 * 60)), t.Format("-0700")
}
