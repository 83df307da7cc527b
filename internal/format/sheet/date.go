package sheet

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
)

// The patterns of dates: three parts, then perhaps a time of day, then perhaps a zone.
var datePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{1,4}|[A-Za-z]{3,9})([-/. ]) ?(\d\d?|[A-Za-z]{3,9}),?[-/. ] ?(\d{1,4})` +
		`(?:,?[T ](\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) ?([AaPp][Mm])? ?(Z|UTC|[+-]\d\d:?\d\d)?)?$`)
})

// A date is a cell as a datetime's text, and the unit that it needs.
type date struct {
	iso  string
	unit dtype.Unit
}

// readDate reads ISO 8601 or a date as spreadsheets show it. The order of the day and the
// month matters only where both are numbers before the year, with no points between them.
func readDate(cell string, dayFirst bool) (d date, ok bool) {
	const shortest, longest = len("1/2/24"), 50
	if len(cell) < shortest || len(cell) > longest || !strings.ContainsAny(cell, "0123456789") {
		return d, false
	}
	if len(cell) >= len("2024-01-31") && cell[4] == '-' && cell[7] == '-' {
		if d, ok = readISO(cell); ok {
			return d, true
		}
	}
	m := datePattern().FindStringSubmatch(cell)
	if m == nil {
		return d, false
	}
	year, month, day := m[4], m[1], m[3]
	switch named := !allDigits(m[1] + m[3]); {
	case len(m[1]) == 4 && allDigits(m[1]):
		year, month, day = m[1], m[3], m[4]
	case !named && (m[2] == " " || m[2] != "/" && len(year) != 4 && len(cell) < len("31.01.24")):
		return d, false // more likely a version or a code
	case named && allDigits(m[1]), !named && (dayFirst || m[2] == "."):
		month, day = m[3], m[1]
	}
	t, ok := civilDate(year, month, day)
	if !ok {
		return d, false
	}
	return readISO(t.Format(time.DateOnly) + clock(m[5], m[6], m[7], m[8]))
}

func civilDate(year, month, day string) (time.Time, bool) {
	yearLayout := "2006"
	if len(year) == 2 {
		yearLayout = "06"
	}
	for _, monthLayout := range []string{"1", "Jan", "January"} {
		if t, err := time.Parse(yearLayout+" "+monthLayout+" 2", year+" "+month+" "+day); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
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
	return fmt.Sprintf("T%02d%s%s", h, rest, strings.TrimSuffix(zone, "UTC"))
}

func readISO(text string) (date, bool) {
	_, dt, err := chrono.Parse(text, dtype.Datetime64(dtype.Generic))
	return date{text, chrono.UnitOf(dt)}, err == nil
}
