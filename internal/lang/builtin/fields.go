package builtin

import (
	"slices"
	"strconv"
	"strings"

	"github.com/numjit/numjit/internal/lang/value"
)

// A formatter carries out str.format or str.format_map.
type formatter struct {
	r        *value.Run
	args     []any
	keywords []value.Keyword
	mapping  any  // in place of the keywords, or Absent
	next     int  // the argument that "{}" takes
	numbered bool // whether a field has given its own number
}

func (f *formatter) format(format string) string { return f.expand(format, 2) }

// expand fills in the fields. Their specifications may have fields too, to the given depth.
func (f *formatter) expand(format string, depth int) string {
	var b strings.Builder
	for {
		i := 0
		for i < len(format) && format[i] != '{' && format[i] != '}' {
			i++
		}
		if i == len(format) && b.Cap() == 0 {
			return format
		} else if b.Cap() == 0 {
			value.GrowText(f.r, &b, len(format)+16)
		}
		b.WriteString(format[:i])
		switch format = format[i:]; {
		case format == "":
			return b.String()
		case len(format) > 1 && format[1] == format[0]:
			b.WriteByte(format[0])
			format = format[2:]
		case depth == 0:
			value.Raise(value.ValueError, "Max string recursion exceeded")
		default:
			end := closingBrace(format)
			value.WriteText(f.r, &b, f.field(format[1:end], depth-1))
			format = format[end+1:]
		}
	}
}

func closingBrace(text string) int {
	depth := 0
	for i, c := range text {
		switch c {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			return i
		}
		if depth < 0 {
			break
		}
	}
	panic(value.NewException(value.ValueError, "Single '%c' encountered in format string", text[0]))
}

func (f *formatter) field(text string, depth int) string {
	text, spec, _ := strings.Cut(text, ":")
	name, conversion, _ := strings.Cut(text, "!")
	x := f.lookup(name)
	switch conversion {
	case "":
	case "s":
		x = value.Str(f.r, x)
	case "r":
		x = value.Repr(f.r, x)
	case "a":
		x = value.ASCII(f.r, x)
	default:
		value.Raise(value.ValueError, "Unknown conversion specifier %s", conversion)
	}
	return value.Format(f.r, x, f.expand(spec, depth))
}

// lookup evaluates a field name, such as "0.shape[1]".
func (f *formatter) lookup(path string) any {
	name, path := cutName(path)
	x := f.argument(name)
	for path != "" {
		if path[0] == '.' {
			name, path = cutName(path[1:])
			x = value.GetAttr(f.r, x, name)
			continue
		}
		name, path, _ = strings.Cut(path[1:], "]")
		if i, err := strconv.Atoi(name); err == nil {
			x = value.GetItem(f.r, x, i)
		} else {
			x = value.GetItem(f.r, x, name)
		}
	}
	return x
}

func cutName(path string) (name, rest string) {
	if i := strings.IndexAny(path, ".["); i >= 0 {
		return path[:i], path[i:]
	}
	return path, ""
}

func (f *formatter) argument(name string) any {
	i := f.next
	if name == "" {
		f.next++
	} else if name[0]-'0' > 9 || strings.Trim(name, "0123456789") != "" {
		return f.keyword(name)
	} else {
		i, _ = strconv.Atoi(name) // which gives the largest int for too long a number
		f.numbered = true
	}
	if f.numbered && f.next > 0 {
		value.Raise(value.ValueError, "cannot mix automatic field numbering and manual field specification")
	}
	if i >= len(f.args) {
		value.Raise(value.IndexError, "Replacement index %d out of range for positional args tuple", i)
	}
	return f.args[i]
}

func (f *formatter) keyword(name string) any {
	if !value.IsAbsent(f.mapping) {
		return value.GetItem(f.r, f.mapping, name)
	}
	i := slices.IndexFunc(f.keywords, func(k value.Keyword) bool { return k.Name == name })
	if i < 0 {
		value.RaiseKey(name)
	}
	return f.keywords[i].Value
}
