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

func (f *formatter) format(format string) any {
	var space [192]byte
	return f.r.TextOf(f.expand(space[:0], format, 2))
}

// expand appends format with its fields filled in. Their specifications may have fields too, to the given depth.
func (f *formatter) expand(text []byte, format string, depth int) []byte {
	for {
		i := 0
		for i < len(format) && format[i] != '{' && format[i] != '}' {
			i++
		}
		text = append(text, format[:i]...)
		switch format = format[i:]; {
		case format == "":
			return text
		case len(format) > 1 && format[1] == format[0]:
			text, format = append(text, format[0]), format[2:]
		case depth == 0:
			value.Raise(value.ValueError, "Max string recursion exceeded")
		default:
			end := closingBrace(format)
			f.r.Tick()
			x, spec := f.field(format[1:end], depth-1)
			text, format = value.AppendFormat(f.r, text, x, spec), format[end+1:]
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

// field returns the value of a field, converted, and its specification.
func (f *formatter) field(text string, depth int) (x any, spec string) {
	end := 0
	for ; end < len(text) && text[end] != ':' && text[end] != '!'; end++ {
		if text[end] == '[' { // a key may hold anything
			end += max(strings.IndexByte(text[end:], ']'), 0)
		}
	}
	x, spec = f.lookup(text[:end]), text[end:]
	if strings.HasPrefix(spec, "!") {
		conversion, _, _ := strings.Cut(spec[1:], ":")
		if conversion != "s" && conversion != "r" && conversion != "a" {
			value.Raise(value.ValueError, "Unknown conversion specifier %s", conversion)
		}
		x, spec = value.Convert(f.r, x, conversion[0]), spec[2:]
	}
	if spec = strings.TrimPrefix(spec, ":"); strings.IndexByte(spec, '{') >= 0 {
		spec = value.View(f.expand(nil, spec, depth))
	}
	return x, spec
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
	i := 0
	for i < len(path) && path[i] != '.' && path[i] != '[' {
		i++
	}
	return path[:i], path[i:]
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
