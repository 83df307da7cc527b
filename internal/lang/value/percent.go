package value

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/base/arith"
)

// interpolate is x % y, if x is a str or bytes.
func interpolate(r *Run, x, y any) (any, bool) {
	switch x := x.(type) {
	case string:
		return Percent(r, x, Force(r, y)), true
	case Bytes:
		return Bytes((&percent{r: r, rest: string(x), bytes: true}).run(Force(r, y))), true
	}
	return nil, false
}

// Percent is format % operand.
func Percent(r *Run, format string, operand any) string {
	return (&percent{r: r, rest: format}).run(operand)
}

type percent struct {
	r     *Run
	rest  string // of the format
	args  []any  // not yet used
	bytes bool
}

func (p *percent) run(operand any) string {
	tuple, isTuple := plainTuple(operand).(Tuple)
	p.args = tuple
	if !isTuple {
		p.args = []any{operand}
	}
	var b strings.Builder
	for more := true; more; {
		var literal string
		literal, p.rest, more = strings.Cut(p.rest, "%")
		WriteText(p.r, &b, literal)
		if more {
			WriteText(p.r, &b, p.conversion(operand))
		}
	}
	if _, isMapping := operand.(*Dict); len(p.args) > 0 && !isMapping {
		Raise(TypeError, "not all arguments converted during string formatting")
	}
	return b.String()
}

func (p *percent) take(c string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, c)
	return found
}

func (p *percent) next() any {
	if len(p.args) == 0 {
		Raise(TypeError, "not enough arguments for format string")
	}
	arg := p.args[0]
	p.args = p.args[1:]
	return arg
}

func (p *percent) count() int {
	if !p.take("*") {
		return max(takeNumber(p.r, &p.rest), 0)
	}
	n := max(Int(p.next()), -math.MaxInt)
	p.r.Reserve(max(n, -n), utf8.UTFMax)
	return n
}

// conversion handles what follows one percent sign.
func (p *percent) conversion(operand any) string {
	if p.take("%") {
		return "%"
	}
	if p.take("(") {
		var key string
		key, p.rest, _ = strings.Cut(p.rest, ")")
		p.args = []any{GetItem(p.r, operand, key)}
	}
	s := p.spec()
	return p.convert(s, p.next())
}

func (p *percent) spec() spec {
	rest := strings.TrimLeft(p.rest, "-+ #0")
	flags := p.rest[:len(p.rest)-len(rest)]
	has := func(flag string) bool { return strings.Contains(flags, flag) }
	p.rest = rest
	s := spec{precision: -1, alternate: has("#"), zero: has("0"), width: p.count()}
	if has("-") || s.width < 0 {
		s.align, s.zero, s.width = '<', false, max(s.width, -s.width)
	}
	if has("+") {
		s.sign = '+'
	} else if has(" ") {
		s.sign = ' '
	}
	if p.take(".") {
		s.precision = max(p.count(), 0)
	}
	if p.rest = strings.TrimLeft(p.rest, "hlL"); p.rest == "" {
		Raise(ValueError, "incomplete format")
	}
	s.verb, p.rest = rune(p.rest[0]), p.rest[1:]
	return s
}

func (p *percent) convert(s spec, x any) string {
	switch s.verb {
	case 'd', 'i', 'u':
		if _, ok := AsIndex(x); ok {
			return s.digits(x)
		}
		f := math.Trunc(Float(p.r, x))
		if arith.IsFinite(f) && math.Abs(f) >= 1<<63 {
			return s.number(f < 0, "", strconv.FormatFloat(math.Abs(f), 'f', 0, 64), "")
		}
		return s.digits(Truncate(f))
	case 'o', 'x', 'X':
		return s.digits(x)
	case 'e', 'E', 'f', 'F', 'g', 'G':
		return s.float(Float(p.r, x))
	}
	plain := spec{align: '>', width: s.width, precision: s.precision}
	if s.align != 0 {
		plain.align = s.align
	}
	return plain.text(p.text(s.verb, x))
}

func (p *percent) text(verb rune, x any) string {
	switch b, isBytes := x.(Bytes); {
	case p.bytes && isBytes && (verb == 's' || verb == 'b'):
		return string(b)
	case verb == 's':
		return Str(p.r, x)
	case verb == 'r':
		return Repr(p.r, x)
	case verb == 'a':
		return ASCII(p.r, x)
	case verb == 'c':
		if s, ok := x.(string); ok && utf8.RuneCountInString(s) == 1 {
			return s
		}
		return Char(x)
	}
	panic(NewException(ValueError, "unsupported format character '%c'", verb))
}
