package chrono

import (
	"strconv"
	"strings"
	"time"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
)

const spaces = " \t\n\v\f\r"

// Parse reads text as a time of dt: "NaT" or nothing, a whole number for a
// timedelta, and an ISO 8601 date or time, "today" or "now" for a datetime. It
// returns dt, with the unit of the text in place of a datetime's generic unit.
func Parse(s string, dt dtype.DType) (int64, dtype.DType, error) {
	if s == "" || strings.EqualFold(s, "nat") {
		return NaT, dt, nil
	}
	if dt.Kind() == dtype.KindTimedelta {
		v, err := strconv.ParseInt(strings.TrimLeft(s, spaces), 10, 64)
		if err != nil {
			return NaT, dt, fault.New(fault.Value, "Could not convert %q to NumPy timedelta", s)
		}
		return v, dt, nil
	}
	c, unit, err := parseCivil(s)
	if err != nil {
		return NaT, dt, err
	}
	if UnitOf(dt) == dtype.Generic {
		dt = dt.WithUnit(unit, 1)
	}
	return c.Count(dt), dt, nil
}

func parseCivil(s string) (Civil, dtype.Unit, error) {
	switch {
	case strings.EqualFold(s, "now"):
		return civilOf(time.Now().Truncate(time.Second)), dtype.Second, nil
	case strings.EqualFold(s, "today"):
		year, month, day := time.Now().Date()
		return Civil{Year: int64(year), Month: int64(month), Day: int64(day)}, dtype.Day, nil
	}
	p := parser{text: s, rest: strings.TrimLeft(s, spaces), Civil: Civil{Month: 1, Day: 1}}
	p.date()
	if p.accept("T ") {
		p.clock()
		p.zone()
	}
	if p.rest != "" {
		p.malformed()
	}
	return p.Civil, p.unit, p.err
}

// A parser consumes rest. After its first error, nothing more is accepted.
type parser struct {
	Civil
	text, rest string
	unit       dtype.Unit // of the last field read
	err        error
}

func (p *parser) malformed() {
	if p.err == nil {
		p.err = fault.New(fault.Value, "Error parsing datetime string %q at position %d", p.text, len(p.text)-len(p.rest))
	}
}

// accept consumes one character if it is among those given.
func (p *parser) accept(among string) bool {
	if p.err != nil || p.rest == "" || strings.IndexByte(among, p.rest[0]) < 0 {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

// digits consumes up to limit digits.
func (p *parser) digits(limit int) string {
	start := p.rest
	n := 0
	for n < limit && p.rest != "" && p.rest[0]-'0' <= 9 {
		p.rest = p.rest[1:]
		n++
	}
	return start[:n]
}

// field reads two digits, whose value must lie between low and high.
func (p *parser) field(name string, low, high int64) int64 {
	start := p.rest
	d := p.digits(2)
	if len(d) < 2 {
		p.rest = start
		p.malformed()
		return low
	}
	v := int64(10*(d[0]-'0') + d[1] - '0')
	if (v < low || v > high) && p.err == nil {
		p.err = fault.New(fault.Value, "%s out of range in datetime string %q", name, p.text)
	}
	return v
}

func (p *parser) date() {
	start := p.rest
	p.accept("+-")
	p.digits(len(p.rest))
	year, err := strconv.ParseInt(start[:len(start)-len(p.rest)], 10, 64)
	if err != nil {
		p.malformed()
	}
	p.Year, p.unit = year, dtype.Year
	if p.accept("-") {
		p.Month, p.unit = p.field("Month", 1, 12), dtype.Month
	}
	if p.accept("-") {
		p.Day, p.unit = p.field("Day", 1, daysInMonth(p.Year, p.Month)), dtype.Day
	}
}

func (p *parser) clock() {
	if p.unit != dtype.Day {
		p.malformed()
	}
	p.Second, p.unit = 3600*p.field("Hours", 0, 23), dtype.Hour
	if p.accept(":") {
		p.Second, p.unit = p.Second+60*p.field("Minutes", 0, 59), dtype.Minute
	}
	if p.accept(":") {
		p.Second, p.unit = p.Second+p.field("Seconds", 0, 59), dtype.Second
	}
	if p.unit == dtype.Second && p.accept(".") {
		d := p.digits(18)
		p.unit = dtype.Millisecond + dtype.Unit(max(len(d)-1, 0)/3)
		for i, scale := 0, int64(attoPerSecond/10); i < len(d); i, scale = i+1, scale/10 {
			p.Atto += int64(d[i]-'0') * scale
		}
	}
}

// zone reads Z or an offset, and moves the time to UTC.
func (p *parser) zone() {
	behind := strings.HasPrefix(p.rest, "-")
	if !p.accept("Z") && p.accept("+-") {
		offset := 3600 * p.field("Timezone hours offset", 0, 23)
		if p.accept(":") || p.rest != "" {
			offset += 60 * p.field("Timezone minutes offset", 0, 59)
		}
		if behind {
			offset = -offset
		}
		p.Civil = p.addSeconds(-offset)
	}
	p.rest = strings.TrimLeft(p.rest, spaces)
}
