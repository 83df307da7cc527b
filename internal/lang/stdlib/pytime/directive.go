package pytime

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/numjit/numjit/internal/format/pytext"
	"github.com/numjit/numjit/internal/lang/value"
)

// expand replaces the directives that stand for several, as in the C locale.
var expand = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("%%", "%%", "%c", "%a %b %e %H:%M:%S %Y", "%x", "%m/%d/%y", "%D", "%m/%d/%y", "%F", "%Y-%m-%d",
		"%X", "%H:%M:%S", "%T", "%H:%M:%S", "%R", "%H:%M", "%r", "%I:%M:%S %p", "%h", "%b", "%n", "\n", "%t", "\t")
})

var layouts = map[byte]string{
	'Y': "2006", 'y': "06", 'm': "01", 'd': "02", 'e': "_2", 'j': "002", 'H': "15", 'I': "03", 'M': "04", 'S': "05", 'p': "PM", 'P': "pm",
	'a': "Mon", 'A': "Monday", 'b': "Jan", 'B': "January", '%': "%", 'z': "-0700", 'Z': "MST",
}

// strftime formats t as glibc does. The directives of a zone give nothing unless it is aware.
func strftime(r *value.Run, format string, t time.Time, aware bool) string {
	var b strings.Builder
	r.Reserve(len(format), 10)
	for format = expand().Replace(format); ; {
		text, rest, _ := strings.Cut(format, "%")
		value.WriteText(r, &b, text)
		rest, bare := strings.CutPrefix(rest, "-")
		if rest == "" {
			return b.String()
		}
		if text = directive(rest[0], t); bare {
			text = cmp.Or(strings.TrimLeft(text, "0 "), "0")
		}
		if format = rest[1:]; aware || rest[0]|0x20 != 'z' {
			value.WriteText(r, &b, text)
		}
	}
}

func directive(letter byte, t time.Time) string {
	switch isoYear, isoWeek := t.ISOWeek(); letter {
	case 'f':
		return fmt.Sprintf("%06d", t.Nanosecond()/1000)
	case 'w':
		return strconv.Itoa(int(t.Weekday()))
	case 'u':
		return strconv.Itoa(weekday(t) + 1)
	case 'U':
		return fmt.Sprintf("%02d", (t.YearDay()+6-int(t.Weekday()))/7)
	case 'W':
		return fmt.Sprintf("%02d", (t.YearDay()+6-weekday(t))/7)
	case 'V':
		return fmt.Sprintf("%02d", isoWeek)
	case 'G':
		return strconv.Itoa(isoYear)
	case 's':
		return strconv.FormatInt(inLocalZone(t, 0).Unix(), 10)
	}
	if layouts[letter] == "" {
		value.Raise(value.ValueError, "strftime does not support the directive '%%%c'", letter)
	}
	return t.Format(layouts[letter])
}

// A timeParser reads text by the directives of strptime.
type timeParser struct {
	rest      string
	f         fields
	zone      any
	yearDay   int
	twelve    bool // the hour is from 1 to 12
	afternoon int
	failed    bool
}

func strptime(text, format string) *Moment {
	p := timeParser{rest: text, f: origin}
	for rest := expand().Replace(format); rest != "" && !p.failed; rest = rest[1:] {
		switch {
		case rest[0] == '%' && len(rest) > 1:
			rest = rest[1:]
			p.directive(rest[0])
		case rest[0] <= ' ':
			p.failed = p.rest == "" || p.rest[0] > ' '
			p.rest, rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace), " "+strings.TrimLeftFunc(rest[1:], unicode.IsSpace)
		default:
			p.word(rest[:1])
		}
	}
	if p.failed {
		value.Raise(value.ValueError, "time data %s does not match format %s", pytext.Quote(text), pytext.Quote(format))
	} else if p.rest != "" {
		value.Raise(value.ValueError, "unconverted data remains: %s", p.rest)
	}
	if p.twelve {
		p.f[3] = p.f[3]%12 + 12*p.afternoon
	}
	return newMoment(Datetime, p.f, p.zone).plus(Delta{Days: max(p.yearDay-1, 0)})
}

// number takes the longest run of digits, from fewest to most, whose value is in range.
func (p *timeParser) number(fewest, most, low, high int) int {
	for size := min(most, len(p.rest)); size >= fewest; size-- {
		if n, err := strconv.ParseUint(p.rest[:size], 10, 32); err == nil && low <= int(n) && int(n) <= high {
			p.rest = p.rest[size:]
			return int(n)
		}
	}
	p.failed = true
	return low
}

// word takes one of the words, in any case, and returns which.
func (p *timeParser) word(words ...string) int {
	for i, word := range words {
		if len(p.rest) >= len(word) && strings.EqualFold(p.rest[:len(word)], word) {
			p.rest = p.rest[len(word):]
			return i
		}
	}
	p.failed = true
	return 0
}

func (p *timeParser) directive(letter byte) {
	if i := strings.IndexByte("YmdHMS", letter); i == 0 {
		p.f[i] = p.number(4, 4, 0, highest[i])
		return
	} else if i > 0 {
		p.f[i] = p.number(1, 2, lowest[i], highest[i])
		return
	}
	switch before := len(p.rest); letter {
	case 'y':
		p.f[0] = 1969 + (p.number(2, 2, 0, 99)+31)%100
	case 'e':
		p.directive('d')
	case 'I':
		p.f[3], p.twelve = p.number(1, 2, 1, 12), true
	case 'p':
		p.afternoon = p.word("AM", "PM")
	case 'j':
		p.yearDay = p.number(1, 3, 1, 366)
	case 'f':
		p.f[6] = p.number(1, 6, 0, highest[6])
		for range 6 - (before - len(p.rest)) {
			p.f[6] *= 10
		}
	case 'a', 'A', 'b', 'B':
		names := make([]string, 12)
		for i := range names {
			names[i] = time.Date(2000, time.Month(i+1), 1, 0, 0, 0, 0, time.UTC).Format(layouts[letter]) // all weekdays too
		}
		if i := p.word(names...); letter|0x20 == 'b' {
			p.f[1] = i + 1
		}
	case 'z':
		p.offset()
	case 'Z':
		p.word("UTC", "GMT")
	case '%':
		p.word("%")
	default:
		value.Raise(value.ValueError, "strptime does not support the directive '%%%c'", letter)
	}
}

func (p *timeParser) offset() {
	sign, minutes := p.word("-", "Z", "+")-1, 0
	if sign != 0 {
		minutes = 60 * p.number(2, 2, 0, 23)
		if p.rest = strings.TrimPrefix(p.rest, ":"); p.rest != "" {
			minutes += p.number(2, 2, 0, 59)
		}
	}
	p.zone = fixedZone{offset: NewDelta(0, sign*minutes*60*million)}
}

var isoPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{4})-?(?:(\d\d)-?(\d\d)|W(\d\d)(?:-?(\d))?)(?:.(\d\d)(?::?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?)?(Z|[+-]\d\d(?::?\d\d)?)?)?$`)
})

func parseISO(r *value.Run, class *value.Type, text string) *Moment {
	whole := text
	if class == TimeOfDay {
		whole = "1900-01-01T" + strings.TrimPrefix(text, "T")
	}
	parts := isoPattern().FindStringSubmatch(whole)
	if parts == nil || class == Date && parts[6] != "" {
		value.Raise(value.ValueError, "Invalid isoformat string: %s", value.Repr(r, text))
	}
	parts[9] = (parts[9] + "000000")[:6]
	var n [10]int
	for i := range n {
		n[i], _ = strconv.Atoi(parts[i]) // 0 for a part that is left out
	}
	p := timeParser{rest: parts[10], f: fields{n[1], n[2], n[3], n[6], n[7], n[8], n[9]}}
	if parts[4] != "" {
		copy(p.f[:3], new(fieldsOf(fromISOWeek(n[1], n[4], max(n[5], 1))))[:])
	}
	if p.rest != "" {
		p.offset()
	}
	return newMoment(class, p.f, p.zone)
}
