package value

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/format/pytext"
)

// interpolate is x % y, if x is a str, bytes or a bytearray.
func interpolate(r *Run, x, y any) (any, bool) {
	switch x := x.(type) {
	case string:
		var space [128]byte
		return r.TextOf((&percent{r: r}).append(space[:0], x, Force(r, y))), true
	case Bytes:
		return Bytes((&percent{r: r, bytes: true}).run(string(x), Force(r, y))), true
	case *ByteArray:
		return NewByteArray(r, (&percent{r: r, bytes: true}).run(string(x.Data), Force(r, y))), true
	}
	return nil, false
}

// Percent is format % operand.
func Percent(r *Run, format string, operand any) string { return (&percent{r: r}).run(format, operand) }

type percent struct {
	r      *Run
	args   []any // not yet used
	single any   // the one argument that comes before them, or Absent
	bytes  bool
}

func (p *percent) run(format string, operand any) string {
	return newText(p.r, p.append(nil, format, operand))
}

func (p *percent) append(text []byte, format string, operand any) []byte {
	tuple, isTuple := plainTuple(operand).(Tuple)
	if !isTuple {
		tuple, isTuple = Unwrap(operand).(Tuple)
	}
	if p.args, p.single = tuple, Absent; !isTuple {
		p.single = operand
	}
	for more := true; more; {
		var literal string
		literal, format, more = strings.Cut(format, "%")
		if text = append(text, literal...); more {
			text, format = p.conversion(text, format, operand)
		}
	}
	if len(p.args) > 0 || !IsAbsent(p.single) && !isMapping(operand) {
		Raise(TypeError, "not all arguments converted during string formatting")
	}
	return text
}

// isMapping reports whether % could look keys up in x.
func isMapping(x any) bool {
	t := TypeOf(x)
	return t == DictType || t == ListType || t.GetItem != nil && !t.IsSubclass(StrType) && t != TypeType
}

func (p *percent) next() (arg any) {
	if arg, p.single = p.single, Absent; !IsAbsent(arg) {
		return arg
	} else if len(p.args) == 0 {
		Raise(TypeError, "not enough arguments for format string")
	}
	arg, p.args = p.args[0], p.args[1:]
	return arg
}

// conversion handles what follows one percent sign.
func (p *percent) conversion(text []byte, format string, operand any) (_ []byte, rest string) {
	if rest, found := strings.CutPrefix(format, "%"); found {
		return append(text, '%'), rest
	}
	if inner, keyed := strings.CutPrefix(format, "("); keyed {
		var key string
		if key, format, keyed = strings.Cut(inner, ")"); !keyed {
			Raise(ValueError, "incomplete format key")
		} else if !isMapping(operand) {
			Raise(TypeError, "format requires a mapping")
		}
		if p.bytes {
			p.single = GetItem(p.r, operand, Bytes(key))
		} else {
			p.single = GetItem(p.r, operand, key)
		}
	}
	s, rest := pytext.CutConversion(format, func() int { return Int(p.next()) })
	reserveFor(p.r, &s)
	p.r.Reserve(len(text), 2)
	p.r.Tick()
	switch x := p.next(); s.Verb {
	case 'd', 'i', 'u':
		x = Converted(p.r, x, "__int__", IntType)
		if n, ok := AsIndex(x); ok {
			return appendInteger(p.r, text, &s, n), rest
		} else if n := Plain(p.r, x); IsInt(n) {
			return appendInteger(p.r, text, &s, n), rest
		}
		return s.AppendTruncated(text, Float(p.r, x)), rest
	case 'o', 'x', 'X':
		return appendInteger(p.r, text, &s, Integer(x)), rest
	case 'e', 'E', 'f', 'F', 'g', 'G':
		return s.AppendFloat(text, Float(p.r, x)), rest
	default:
		if p.bytes {
			return s.FitBytes(append(text, p.data(s.Verb, x)...), len(text)), rest
		}
		return s.FitText(append(text, p.text(s.Verb, x)...), len(text)), rest
	}
}

func (p *percent) text(verb byte, x any) string {
	switch verb {
	case 's':
		return Str(p.r, x)
	case 'r':
		return Repr(p.r, x)
	case 'a':
		return ASCII(p.r, x)
	case 'c':
		if s, ok := AsString(p.r, x); ok && utf8.RuneCountInString(s) == 1 {
			return s
		}
		return formatChar(x)
	}
	panic(NewException(ValueError, "unsupported format character '%c'", verb))
}

func (p *percent) data(verb byte, x any) []byte {
	switch data, ok := AsBytes(p.r, x); {
	case verb == 's' || verb == 'b':
		return BytesLike(p.r, x)
	case verb == 'c' && ok && len(data) == 1:
		return data
	case verb == 'c' && uint(Int(x)) > math.MaxUint8:
		Raise(OverflowError, "%%c arg not in range(256)")
	case verb == 'c':
		return []byte{Byte(x)}
	case verb == 'r':
		verb = 'a'
	}
	return []byte(p.text(verb, x))
}
