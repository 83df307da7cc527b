// Package pyjson reads and writes JSON for the module json.
package pyjson

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/format/pytext"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

const (
	escapeLetters = `"\bfnrt/`
	escaped       = "\"\\\b\f\n\r\t/"
)

// Members returns the members of the module that are written in Go. They take their settings
// from the attributes of a JSONDecoder or a JSONEncoder.
func Members() value.Members {
	return value.Functions(
		value.Def("_decode(decoder, text, error)", func(r *value.Run, a []any) any {
			setting := func(name string) any { return value.GetAttr(r, a[0], name) }
			d := decoder{
				r: r, text: value.String(r, a[1]), strict: value.Truth(r, setting("strict")), failed: a[2],
				object: setting("object_hook"), pairs: setting("object_pairs_hook"),
				float: setting("parse_float"), integer: setting("parse_int"), constant: setting("parse_constant"),
			}
			result := d.value()
			return value.Tuple{result, value.Len(r, d.text[:d.at])}
		}),
		value.Def("_encode(encoder, obj, indent)", func(r *value.Run, a []any) any {
			setting := func(name string) any { return value.GetAttr(r, a[0], name) }
			flag := func(name string) bool { return value.Truth(r, setting(name)) }
			e := encoder{
				r: r, fallback: setting("default"), indented: a[2] != nil, indent: bind.TextOr(r, a[2], ""),
				comma: value.String(r, setting("item_separator")), colon: value.String(r, setting("key_separator")),
				ascii: flag("ensure_ascii"), allowNaN: flag("allow_nan"), sorted: flag("sort_keys"), skipKeys: flag("skipkeys"),
			}
			e.value(a[1])
			return e.out.String()
		}),
	)
}

type encoder struct {
	r                    *value.Run
	out                  strings.Builder
	fallback             any
	indent, comma, colon string
	indented, ascii      bool
	allowNaN, sorted     bool
	skipKeys             bool
	open                 []any // what is being written
	depth                int
}

func (e *encoder) write(s string) { value.WriteText(e.r, &e.out, s) }

// atom spells None, a bool or a number.
func (e *encoder) atom(x any) (string, bool) {
	switch t := value.TypeOf(x); {
	case x == nil:
		return "null", true
	case t == value.BoolType:
		return strconv.FormatBool(x.(bool)), true
	case t.IsSubclass(value.IntType):
		return value.Repr(e.r, value.Integer(x)), true
	case !t.IsSubclass(value.FloatType):
		return "", false
	}
	f := value.Float(e.r, x)
	switch text := pytext.Repr(f); {
	case !math.IsNaN(f) && !math.IsInf(f, 0):
		return text, true
	case !e.allowNaN:
		value.Raise(value.ValueError, "Out of range float values are not JSON compliant: %s", text)
	case math.IsInf(f, 0):
		return strings.Replace(text, "inf", "Infinity", 1), true
	}
	return "NaN", true
}

func (e *encoder) value(x any) {
	if s, ok := value.AsString(e.r, x); ok {
		e.string(s)
		return
	} else if s, ok := e.atom(x); ok {
		e.write(s)
		return
	}
	if slices.ContainsFunc(e.open, func(outer any) bool { return value.Is(outer, x) }) {
		value.Raise(value.ValueError, "Circular reference detected")
	}
	e.r.Enter()
	defer e.r.Leave()
	e.open = append(e.open, x)
	switch t := value.TypeOf(x); {
	case t.IsSubclass(value.ListType) || t.IsSubclass(value.TupleType):
		e.members("[", "]", value.Collect(e.r, x), e.value)
	case t.IsSubclass(value.DictType):
		e.dict(x)
	default:
		e.value(value.CallWith(e.r, e.fallback, x))
	}
	e.open = e.open[:len(e.open)-1]
}

func (e *encoder) members(start, end string, items []any, write func(item any)) {
	e.write(start)
	e.depth++
	for i, item := range items {
		if i > 0 {
			e.write(e.comma)
		}
		e.newLine()
		write(item)
	}
	if e.depth--; len(items) > 0 {
		e.newLine()
	}
	e.write(end)
}

func (e *encoder) newLine() {
	if e.indented {
		e.write("\n")
		for range e.depth {
			e.write(e.indent)
		}
	}
}

func (e *encoder) dict(x any) {
	items := value.NewList(value.Collect(e.r, bind.Send(e.r, x, "items")))
	if e.sorted {
		bind.Send(e.r, items, "sort")
	}
	pairs := items.Items[:0]
	for _, item := range items.Items {
		pair := value.Unpack(e.r, item, 2)
		key, ok := value.AsString(e.r, pair[0])
		if !ok {
			key, ok = e.atom(pair[0])
		}
		if ok {
			pairs = append(pairs, value.Tuple{key, pair[1]})
		} else if !e.skipKeys {
			value.Raise(value.TypeError, "keys must be str, int, float, bool or None, not %s", value.TypeOf(pair[0]).Name)
		}
	}
	e.members("{", "}", pairs, func(pair any) {
		e.string(pair.(value.Tuple)[0].(string))
		e.write(e.colon)
		e.value(pair.(value.Tuple)[1])
	})
}

func (e *encoder) string(s string) {
	e.write(`"`)
	from := 0
	for at, c := range s {
		if c >= ' ' && c != '"' && c != '\\' && (c < 0x7f || !e.ascii) {
			continue
		}
		e.write(s[from:at])
		_, size := utf8.DecodeRuneInString(s[at:])
		if from = at + size; strings.ContainsRune(escaped, c) {
			e.write(`\` + string(escapeLetters[strings.IndexRune(escaped, c)]))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, c) {
			e.write(fmt.Sprintf(`\u%04x`, unit))
		}
	}
	e.write(s[from:])
	e.write(`"`)
}
