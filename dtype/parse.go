package dtype

import (
	"strconv"
	"strings"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/format/pytext"
)

// Parse returns the dtype that NumPy spells s: a name ("float32"), a code ("f", "<f4",
// "U10", "M8[ms]"), a subarray ("(2,3)f8") or a list of fields ("i4,f8").
// The error for a bad spelling names the bad part.
func Parse(s string) (d DType, err error) {
	defer fault.Catch(&err)
	return MustParse(s), nil
}

// MustParse is like [Parse], but panics on a bad spelling.
func MustParse(s string) DType {
	parts := splitFields(s)
	if len(parts) == 1 {
		return parseRepeated(s, s)
	}
	if strings.TrimSpace(parts[len(parts)-1]) == "" {
		parts = parts[:len(parts)-1]
	}
	fields := make([]Field, len(parts))
	for i, part := range parts {
		fields[i].Type = parseRepeated(strings.TrimSpace(part), s)
	}
	return Record(fields...)
}

// splitFields splits s at the commas that lie outside brackets.
func splitFields(s string) (parts []string) {
	depth, start := 0, 0
	for i, c := range []byte(s) {
		switch {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case c == ',' && depth == 0:
			parts, start = append(parts, s[start:i]), i+1
		}
	}
	return append(parts, s[start:])
}

func notUnderstood(part, whole string) *fault.Error {
	if part == whole {
		return fault.New(fault.Type, "data type %s not understood", pytext.Quote(part))
	}
	return fault.New(fault.Type, "data type %s not understood, in %s", pytext.Quote(part), pytext.Quote(whole))
}

func cutOrder(s string) (order, rest string) {
	if len(s) > 1 && strings.IndexByte("<>=|", s[0]) >= 0 {
		return s[:1], s[1:]
	}
	return "", s
}

// parseRepeated parses a scalar type after an optional count or shape.
func parseRepeated(part, whole string) DType {
	order, s := cutOrder(part)
	code := strings.TrimLeft(s, "0123456789")
	repeats := s[:len(s)-len(code)]
	if inner, ok := strings.CutPrefix(s, "("); ok {
		repeats, code, _ = strings.Cut(inner, ")")
	}
	if code == s {
		return parseScalar(part, whole)
	}
	var shape []int
	for _, text := range strings.FieldsFunc(repeats, func(c rune) bool { return c == ',' || c == ' ' }) {
		n, err := strconv.Atoi(text)
		if err != nil {
			panic(notUnderstood(part, whole))
		}
		shape = append(shape, n)
	}
	d := parseScalar(order+strings.TrimSpace(code), whole)
	if d.IsUnsized() && len(shape) == 1 && !strings.Contains(repeats, ",") {
		return d.WithLength(shape[0])
	}
	return Subarray(d, shape...)
}

func parseScalar(part, whole string) DType {
	order, code := cutOrder(part)
	d := parseCode(code)
	if named := parseName(code); d.IsZero() && (order == "" || minifloat.IsExtension(named)) {
		d = named
	}
	if !d.IsZero() {
		return d.withSwap(order == ">")
	}
	switch code {
	case "g", "G", "f16", "c32", "longdouble", "clongdouble", "float128", "complex256":
		fault.Raise(fault.Type, "data type %s: long double is not supported", pytext.Quote(part))
	}
	panic(notUnderstood(part, whole))
}

// parseCode parses a type character, or a kind and a size. It may return the zero value.
func parseCode(code string) DType {
	for _, prefix := range []string{"M8", "datetime64", "m8", "timedelta64"} {
		if suffix, ok := strings.CutPrefix(code, prefix); ok {
			if prefix[0] == 'M' || prefix[0] == 'd' {
				return parseTick(Datetime64(Generic), suffix)
			}
			return parseTick(Timedelta64(Generic), suffix)
		}
	}
	if code == "O4" || code == "O8" {
		return Object
	}
	if len(code) < 2 {
		return parseChar(code)
	}
	size, err := strconv.ParseUint(code[1:], 10, 31)
	if err != nil {
		return DType{}
	}
	for _, d := range numbers {
		if d.Kind() == Kind(code[0]) && d.ItemSize() == int(size) && !minifloat.IsExtension(d) {
			return d
		}
	}
	if d := parseChar(code[:1]); d.IsUnsized() {
		return d.WithLength(int(size))
	}
	return DType{}
}

func parseChar(code string) DType {
	switch code {
	case "q", "p", "n":
		return Int64
	case "Q", "P", "N":
		return Uint64
	case "S":
		return Bytes(0)
	case "c":
		return Bytes(1)
	case "U":
		return Str(0)
	case "O":
		return Object
	case "T":
		return String
	case "V":
		return Void(0)
	case "M":
		return Datetime64(Generic)
	case "m":
		return Timedelta64(Generic)
	}
	for _, d := range numbers {
		if code == string(d.Char()) && !minifloat.IsExtension(d) {
			return d
		}
	}
	return DType{}
}

// aliases gives the type character for each name that does not state a size.
var aliases = map[string]string{
	"bool_": "?", "byte": "b", "ubyte": "B", "short": "h", "ushort": "H", "intc": "i", "uintc": "I",
	"int": "l", "int_": "l", "intp": "l", "long": "l", "longlong": "l", "uint": "L", "uintp": "L", "ulong": "L", "ulonglong": "L",
	"half": "e", "single": "f", "double": "d", "float": "d", "csingle": "F", "cdouble": "D", "complex": "D",
	"bytes": "S", "bytes_": "S", "str": "U", "str_": "U", "unicode": "U", "void": "V", "object": "O", "object_": "O",
}

func parseName(name string) DType {
	for _, d := range numbers {
		if d.Name() == name {
			return d
		}
	}
	return parseChar(aliases[name])
}
