package sheet

import (
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
)

// An order says which part of a date such as 01/02/03 comes first.
type order uint8

const (
	monthFirst order = iota
	dayFirst
	yearFirst
	numOrders
)

type orderSet uint8

func (s orderSet) has(o order) bool { return s&(1<<o) != 0 }

// The pattern of a date: three parts, then perhaps a time of day, then perhaps a zone.
var datePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{1,4}|[A-Za-z]{3,9})([-/. ]) ?(\d\d?|[A-Za-z]{3,9}),?[-/. ] ?(\d{1,4})` +
		`(?:,?[T ] ?(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) ?([AaPp][Mm])? ?(Z|UTC|GMT|[+-]\d\d:?\d\d)?)?$`)
})

// A spelledDate is a date as spreadsheets show it.
type spelledDate struct {
	parts     [3]string
	separator byte
	clock     string // as in ISO 8601, or empty
}

func looksISO(cell string) bool {
	return len(cell) >= len("2024-01-31") && cell[4] == '-' && cell[7] == '-'
}

func splitDate(cell string) (d spelledDate, ok bool) {
	const shortest, longest = len("1/2/24"), 50
	if len(cell) < shortest || len(cell) > longest || !strings.ContainsAny(cell[1:min(len(cell), 12)], digits) {
		return d, false
	}
	m := datePattern().FindStringSubmatch(cell)
	if m == nil {
		return d, false
	}
	d = spelledDate{[3]string{m[1], m[3], m[4]}, m[2][0], clock(m[5], m[6], m[7], m[8])}
	// Numbers between spaces, or short ones between points or dashes, are more likely a version or a code.
	isCode := d.separator == ' ' || d.separator != '/' && len(m[1]) != 4 && len(m[4]) != 4 && len(cell) < len("31.01.24")
	return d, d.namesMonth() || !isCode
}

func (d *spelledDate) namesMonth() bool { return !allDigits(d.parts[0]) || !allDigits(d.parts[1]) }

// civil returns the date in some order. That matters only where the parts leave it open.
func (d *spelledDate) civil(o order, century int) (t time.Time, ok bool) {
	month, day, year := d.parts[0], d.parts[1], d.parts[2]
	switch isDigits := allDigits(d.parts[0]); {
	case isDigits && len(d.parts[0]) == 4, isDigits && o == yearFirst:
		year, month, day = d.parts[0], d.parts[1], d.parts[2]
	case o == yearFirst:
		return t, false
	case isDigits && (o == dayFirst || d.namesMonth()):
		day, month = month, day
	}
	y, _ := strconv.Atoi(year) // it is digits
	if len(year) == 2 {
		y = century + (y+100-century%100)%100
	}
	m, n := monthNumber(month), 0
	if len(day) <= 2 {
		n, _ = strconv.Atoi(day) // a word gives 0, which is no day
	}
	t = time.Date(y, m, n, 0, 0, 0, 0, time.UTC)
	return t, len(year)%2 == 0 && t.Month() == m && t.Day() == n
}

// monthNumber returns 0 for what is no month.
func monthNumber(month string) time.Month {
	if n, err := strconv.Atoi(month); err == nil && len(month) <= 2 {
		return time.Month(n)
	}
	for m := time.January; m <= time.December; m++ {
		if name := m.String(); strings.EqualFold(month, name[:min(len(month), len(name))]) {
			return m
		}
	}
	return 0
}

// iso returns nothing if there is no such date.
func (d *spelledDate) iso(o order, century int) string {
	if t, ok := d.civil(o, century); ok {
		return t.Format(time.DateOnly) + d.clock
	}
	return ""
}

func clock(hour, rest, half, zone string) string {
	h, err := strconv.Atoi(hour)
	if err != nil {
		return ""
	}
	if half != "" && h <= 12 {
		h %= 12
		if strings.EqualFold(half, "pm") {
			h += 12
		}
	}
	return fmt.Sprintf("T%02d%s%s", h, rest, strings.TrimLeft(zone, "UTCGM"))
}

// dates is the survey of the dates in a column.
type dates struct {
	ruledOut        [numOrders]witness // by order, a cell that is no date in it
	swappable       witness            // a cell whose day and month may be swapped
	undotted        bool               // whether any such cell has no points, between which the day usually leads
	shortYear       witness
	dashed, slashed bool              // whether such a cell is numbers between dashes, or slashes
	years           [numOrders][2]int // by order, the latest year, and the earliest taken from MaxInt32
	zoned           witness
	unit            dtype.Unit
	any             bool
}

// surveyISO takes in a cell if it is a date of ISO 8601.
func (d *dates) surveyISO(line int, cell string) bool {
	if !looksISO(cell) || !d.surveyClock(line, cell, cell) {
		return false
	}
	year, _ := strconv.Atoi(cell[:4]) // it was parsed
	for o := range numOrders {
		d.addYear(o, year)
	}
	return true
}

func (d *dates) surveyClock(line int, cell, iso string) bool {
	_, dt, err := chrono.Parse(iso, dtype.Datetime64(dtype.Generic))
	if err != nil || chrono.UnitOf(dt) > dtype.Nanosecond {
		return false
	}
	if unit := chrono.UnitOf(dt); !d.any || unit > d.unit {
		d.unit, d.any = unit, true
	}
	if at := strings.LastIndexAny(iso, "+-"); at > len("2024-01-31") && strings.Trim(iso[at+1:], "0:") != "" {
		d.zoned.see(line, cell)
	}
	return true
}

func (d *dates) addYear(o order, year int) {
	d.years[o] = [2]int{max(d.years[o][0], year), max(d.years[o][1], math.MaxInt32-year)}
}

func (d *dates) span(o order) (first, last int) { return math.MaxInt32 - d.years[o][1], d.years[o][0] }

// survey takes in a cell if it is a date in some order.
func (d *dates) survey(line int, cell string, s *style) bool {
	spelled, ok := splitDate(cell)
	if !ok {
		return false
	}
	var read [numOrders]time.Time
	var fitting orderSet
	for o := range numOrders {
		if read[o], ok = spelled.civil(o, s.century); ok {
			fitting |= 1 << o
		}
	}
	if fitting == 0 || !d.surveyClock(line, cell, "2000-01-01"+spelled.clock) {
		return false
	}
	for o := range numOrders {
		if fitting.has(o) {
			d.addYear(o, read[o].Year())
		} else {
			d.ruledOut[o].see(line, cell)
		}
	}
	if fitting.has(monthFirst) && fitting.has(dayFirst) && !read[monthFirst].Equal(read[dayFirst]) {
		d.swappable.see(line, cell)
		d.undotted = d.undotted || spelled.separator != '.'
	}
	if len(spelled.parts[2]) <= 2 && (len(spelled.parts[0]) != 4 || !allDigits(spelled.parts[0])) {
		d.shortYear.see(line, cell)
		d.dashed = d.dashed || spelled.separator == '-' && !spelled.namesMonth()
		d.slashed = d.slashed || spelled.separator == '/' && !spelled.namesMonth()
	}
	return true
}

// fitting returns the orders in which all the cells are dates.
func (d *dates) fitting() (s orderSet) {
	for o := range numOrders {
		if !d.ruledOut[o].seen() {
			s |= 1 << o
		}
	}
	return s
}

// ordersShown returns the orders of day and month that some column of dates shows beyond doubt.
func (s *reader) ordersShown() (shown orderSet) {
	for i := range s.columns {
		c := &s.columns[i]
		if fitting := c.dates.fitting(); c.cells.usual() == date && fitting.has(monthFirst) != fitting.has(dayFirst) && !c.dates.mayHaveYearFirst() {
			shown |= fitting &^ (1 << yearFirst)
		}
	}
	return shown
}

// mayHaveYearFirst reports whether two-digit years at the start are as likely as at the end:
// between dashes, or between slashes if the dates then lie closer together.
func (d *dates) mayHaveYearFirst() bool {
	fitting := d.fitting()
	first, last := d.span(yearFirst)
	otherFirst, otherLast := d.span(order(bits.TrailingZeros8(uint8(fitting | 1<<yearFirst))))
	return fitting.has(yearFirst) && (d.dashed || d.slashed && last-first < otherLast-otherFirst)
}

// settleOrder sets the order of the column's dates, and reports whether all of them fit it.
func (s *reader) settleOrder(c *column, shown orderSet) bool {
	d := &c.dates
	fitting, asked := d.fitting(), monthFirst
	if s.Bool("dayfirst", false) {
		asked = dayFirst
	}
	yearMayLead := fitting.has(yearFirst) && d.shortYear.seen() && s.Bool("yearfirst", true)
	switch {
	case yearMayLead && (s.Has("yearfirst") || fitting == 1<<yearFirst || s.Has("dayfirst") && asked == monthFirst && !fitting.has(asked) && d.mayHaveYearFirst()):
		c.order = yearFirst
	case s.Has("dayfirst"):
		c.order = asked
	case yearMayLead && d.mayHaveYearFirst():
		c.fail(d.shortYear, "yearfirst", "may have the year first or last; set the option yearfirst to true or false")
	case !fitting.has(monthFirst):
		c.order = dayFirst
	case !fitting.has(dayFirst) || !d.swappable.seen():
	case !d.undotted && shown != 1<<monthFirst:
		c.order = dayFirst
	case shown == 1<<monthFirst || shown == 1<<dayFirst:
		c.order = order(bits.TrailingZeros8(uint8(shown)))
		c.note(d.swappable, "dayfirst", "read %.40q with the %s first, as in another column; to choose, set the option dayfirst to true or false",
			d.swappable.cell, [...]string{"month", "day"}[c.order])
	default:
		c.fail(d.swappable, "dayfirst", "may have the day or the month first; set the option dayfirst to true or false")
	}
	return fitting.has(c.order)
}

// dateType returns the dtype of a column whose cells are all dates or missing.
func (s *reader) dateType(c *column, shown orderSet) dtype.DType {
	d := &c.dates
	if !s.settleOrder(c, shown) {
		return c.asText(d.ruledOut[c.order], "", "is no date with the %s first", [...]string{"month", "day", "year"}[c.order])
	}
	if first, last := d.span(c.order); d.unit == dtype.Nanosecond && (first < 1678 || last > 2261) {
		return c.asText(c.first[date], "dtype", "and the others need nanoseconds, which reach only from 1678 to 2261; for a coarser unit, set the option dtype")
	}
	s.noteDates(c)
	return dtype.Datetime64(d.unit)
}

func (s *reader) noteDates(c *column) {
	d := &c.dates
	if spelled, ok := splitDate(d.shortYear.cell); ok && !s.Has("century") {
		read, _ := spelled.civil(c.order, s.style.century)
		c.note(d.shortYear, "century", "read %.40q as %s, with two-digit years in %d-%d; for others, set the option century to the first, such as 1900",
			d.shortYear.cell, read.Format(time.DateOnly), s.style.century, s.style.century+99)
	}
	if d.zoned.seen() {
		c.note(d.zoned, "", "read %.60q and other times with a zone as UTC", d.zoned.cell)
	}
}

// mayHoldSerialDates reports whether a column of numbers is named like dates, and starts with the
// number that a spreadsheet has for a day between 1954 and 2064.
func (c *column) mayHoldSerialDates() bool {
	days, err := strconv.ParseFloat(c.first[numeral].cell, 64)
	if err != nil || days < 20_000 || days > 60_000 {
		return false
	}
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(c.name), func(r rune) bool { return !unicode.IsLetter(r) }), func(w string) bool {
		return w == "day" || w == "datum" || w == "datetime" || w == "date"
	})
}
