package builtin

import (
	"strconv"
	"strings"

	"github.com/numjit/numjit/internal/lang/value"
)

// formatFields is str.format.
func formatFields(r *value.Run, format string, args value.Tuple, keywords any) string {
	return (&formatter{r: r, args: args, keywords: keywords}).expand(format)
}

type formatter struct {
	r        *value.Run
	args     value.Tuple
	keywords any
	next     int  // the argument that "{}" takes
	numbered bool // whether a field has given its own number
}

func (f *formatter) expand(format string) string {
	f.r.Enter()
	defer f.r.Leave()
	var b strings.Builder
	for {
		i := strings.IndexAny(format, "{}")
		if i < 0 {
			return b.String() + format
		}
		b.WriteString(format[:i])
		if format = format[i:]; len(format) > 1 && format[1] == format[0] {
			b.WriteByte(format[0])
			format = format[2:]
			continue
		}
		end := closingBrace(format)
		value.WriteText(f.r, &b, f.field(format[1:end]))
		format = format[end+1:]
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

func (f *formatter) field(text string) string {
	text, spec, _ := strings.Cut(text, ":")
	name, conversion, _ := strings.Cut(text, "!")
	x := f.lookup(name)
	switch conversion {
	case "":
	case "s", "r", "a":
		x = value.Percent(f.r, "%"+conversion, value.Tuple{x})
	default:
		value.Raise(value.ValueError, "Unknown conversion specifier %s", conversion)
	}
	return value.Format(f.r, x, f.expand(spec))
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
	i, err := strconv.Atoi(name)
	switch {
	case name == "":
		i = f.next
		f.next++
	case err != nil || i < 0:
		return value.GetItem(f.r, f.keywords, name)
	default:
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
