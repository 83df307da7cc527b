package pyjson

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/lang/value"
)

// A decoder reads one document. Go's own loses the order of keys and refuses NaN.
type decoder struct {
	r      *value.Run
	text   string
	at     int
	strict bool
	failed any // makes the exception, of a message, the document and a position

	object, pairs, float, integer, constant any // hooks, or nil
}

func (d *decoder) fail(message string, at int) {
	position := value.Len(d.r, d.text[:at])
	panic(value.ToException(d.r, value.CallWith(d.r, d.failed, message, d.text, position)))
}

// peek passes over white space, and returns the next byte or 0.
func (d *decoder) peek() byte {
	for ; d.at < len(d.text); d.at++ {
		if c := d.text[d.at]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (d *decoder) accept(c byte) bool {
	ok := d.peek() == c
	if ok {
		d.at++
	}
	return ok
}

var words = []struct {
	text  string
	value any
}{{"null", nil}, {"true", true}, {"false", false}, {"NaN", arith.NaN()}, {"Infinity", math.Inf(1)}, {"-Infinity", math.Inf(-1)}}

func (d *decoder) value() any {
	d.r.Tick()
	switch d.peek() {
	case '"':
		return d.string()
	case '[':
		list := value.NewList(nil)
		d.members(']', "array", func() { list.Append(d.r, d.value()) })
		return list
	case '{':
		return d.dict()
	}
	if number := d.number(); number != nil {
		return number
	}
	for _, word := range words {
		if strings.HasPrefix(d.text[d.at:], word.text) {
			d.at += len(word.text)
			if _, isFloat := word.value.(float64); isFloat && d.constant != nil {
				return value.CallWith(d.r, d.constant, word.text)
			}
			return word.value
		}
	}
	d.fail("Expecting value", d.at)
	return nil
}

func (d *decoder) members(end byte, what string, member func()) {
	d.r.Enter()
	defer d.r.Leave()
	if d.at++; d.accept(end) {
		return
	}
	for member(); !d.accept(end); member() {
		if !d.accept(',') {
			d.fail("Expecting ',' delimiter", d.at)
		} else if comma := d.at - 1; d.peek() == end {
			d.fail("Illegal trailing comma before end of "+what, comma)
		}
	}
}

func (d *decoder) dict() any {
	dict, pairs := value.NewDict(), []any(nil)
	d.members('}', "object", func() {
		if d.peek() != '"' {
			d.fail("Expecting property name enclosed in double quotes", d.at)
		}
		key := d.string()
		if !d.accept(':') {
			d.fail("Expecting ':' delimiter", d.at)
		}
		if item := d.value(); d.pairs != nil {
			pairs = append(pairs, value.Tuple{key, item})
		} else {
			dict.Set(d.r, key, item)
		}
	})
	switch {
	case d.pairs != nil:
		return value.CallWith(d.r, d.pairs, value.NewList(pairs))
	case d.object != nil:
		return value.CallWith(d.r, d.object, dict)
	}
	return dict
}

// number returns nil if none comes next.
func (d *decoder) number() any {
	s := d.text[d.at:]
	skip := func(i int, among string) int {
		return i + arith.OneIf(i < len(s) && strings.IndexByte(among, s[i]) >= 0)
	}
	digits := func(i int) int {
		for i < len(s) && '0' <= s[i] && s[i] <= '9' {
			i++
		}
		return i
	}
	start := skip(0, "-")
	whole := digits(start)
	if whole == start {
		return nil
	} else if s[start] == '0' {
		whole = start + 1
	}
	end := whole
	if from := skip(end, "."); from > end && digits(from) > from {
		end = digits(from)
	}
	if from := skip(end, "eE"); from > end {
		if from = skip(from, "+-"); digits(from) > from {
			end = digits(from)
		}
	}
	d.at += end
	switch text := s[:end]; {
	case end > whole && d.float != nil:
		return value.CallWith(d.r, d.float, text)
	case end > whole:
		f, _ := strconv.ParseFloat(text, 64) // out of range is infinite
		return f
	case d.integer != nil:
		return value.CallWith(d.r, d.integer, text)
	default:
		if n, err := strconv.Atoi(text); err == nil {
			return n
		}
		return value.CallWith(d.r, value.IntType, text)
	}
}

func (d *decoder) string() string {
	var b strings.Builder
	start := d.at
	for from := start + 1; ; {
		if d.at++; d.at >= len(d.text) {
			d.fail("Unterminated string starting at", start)
		}
		switch c := d.text[d.at]; {
		case c == '"':
			b.WriteString(d.text[from:d.at])
			d.at++
			return b.String()
		case c == '\\' && d.at+1 < len(d.text):
			b.WriteString(d.text[from:d.at])
			b.WriteRune(d.escape())
			from = d.at + 1
		case c < ' ' && d.strict:
			d.fail("Invalid control character at", d.at)
		}
	}
}

// escape reads from a backslash, and stops on the last byte.
func (d *decoder) escape() rune {
	d.at++
	if i := strings.IndexByte(escapeLetters, d.text[d.at]); i >= 0 {
		return rune(escaped[i])
	} else if d.text[d.at] != 'u' {
		d.fail(`Invalid \escape`, d.at-1)
	}
	code := d.hex(d.at)
	d.at += 4
	if utf16.IsSurrogate(code) && strings.HasPrefix(d.text[d.at+1:], `\u`) {
		if pair := utf16.DecodeRune(code, d.hex(d.at+2)); pair > math.MaxUint16 {
			d.at += 6
			return pair
		}
	}
	return code
}

func (d *decoder) hex(u int) rune {
	digits := d.text[u+1 : min(u+5, len(d.text))]
	code, err := strconv.ParseUint(digits, 16, 16)
	if err != nil || len(digits) < 4 {
		d.fail(`Invalid \uXXXX escape`, u)
	}
	return rune(code)
}
