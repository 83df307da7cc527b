package chrono

import (
	"fmt"
	"strconv"
	"time"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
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
	out := make([]byte, 0, 48)
	if c.Year >= 1000 {
		out = strconv.AppendInt(out, c.Year, 10)
	} else {
		out = fmt.Appendf(nil, "%04d", c.Year)
	}
	for _, f := range [...]struct {
		unit  dtype.Unit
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

// A Writer writes datetimes as NumPy's datetime_as_string does.
type Writer struct {
	From    dtype.DType
	Unit    dtype.Unit
	Auto    bool           // choose for each value a unit that loses nothing
	Zone    *time.Location // nil for no suffix; UTC gives Z, and any other an offset
	Casting dtype.Casting  // a local date, which is no instant, needs Unsafe
}

func (w Writer) local() bool { return w.Zone != nil && w.Zone != time.UTC }

// Width returns the number of characters that NumPy sets aside for each value.
func (w Writer) Width() int {
	const widest, offsetOverZ = 62, len("+0100") - len("Z")
	switch {
	case w.Auto:
		return widest
	case w.local() && w.Unit >= dtype.Hour:
		return units[w.Unit].textLen + offsetOverZ
	}
	return units[w.Unit].textLen
}

// Write returns the datetime v as text.
func (w Writer) Write(v int64) string {
	if v == NaT || UnitOf(w.From) == dtype.Generic {
		return "NaT"
	}
	c, unit, suffix := Split(v, w.From), w.Unit, ""
	if w.Auto {
		// Neither a date nor hours and minutes are cut in two.
		if unit = max(c.lossless(), dtype.Day); unit == dtype.Hour || unit == dtype.Day && w.local() {
			unit = dtype.Minute
		}
	}
	if w.Zone != nil {
		t := c.time().In(w.Zone)
		_, offset := t.Zone()
		c, suffix = c.addSeconds(int64(offset/60*60)), t.Format("-0700")
	}
	switch {
	case unit < dtype.Hour && w.local() && UnitOf(w.From) < dtype.Hour && w.Casting != dtype.Unsafe:
		fault.Raise(fault.Cast, "Cannot create a local timezone-based date string from a NumPy datetime without forcing 'unsafe' casting")
	case unit < dtype.Hour:
		suffix = ""
	case w.Zone == time.UTC:
		suffix = "Z"
	}
	return c.Format(unit) + suffix
}
