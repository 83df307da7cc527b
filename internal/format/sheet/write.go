package sheet

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/govalue"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/delimited"
)

// Write writes records under a row of names, or else a line for each row of an array.
func Write(c *core.Call, w io.Writer, a *core.Array) {
	dt, delimiter := a.DType(), c.String("delimiter", ",")
	if delimiter == "" || strings.ContainsAny(delimiter, "\"\r\n.+-0123456789") {
		c.Fail(fault.Value, "%q cannot be a delimiter", delimiter)
	}
	if a.NDim() > 2 || a.NDim() == 2 && dt.IsRecord() {
		c.Fail(fault.Shape, "a table holds a 2-d array or 1-d records, and this has %d axes; reshape it, or save it as .npy", a.NDim())
	}
	leaves, perRow := delimited.Leaves(c.Env, dt), 1
	if a.NDim() == 2 {
		perRow = a.Shape()[1]
	}
	// Quotes tell names such as "2024" from a row of numbers.
	numbered := slices.ContainsFunc(leaves, func(l delimited.Leaf) bool { return classOf(l.Name) != word })
	a = delimited.InPlace(c.Env, a)
	printers, names := make([]delimited.Printer, len(leaves)), make([]string, len(leaves))
	for i, leaf := range leaves {
		printers[i], names[i] = cellPrinter(c, a, leaf.Type, delimiter), quoted(leaf.Name, delimiter, numbered)
	}
	delimited.Encoded(c, w, func(w io.Writer) {
		if dt.IsRecord() {
			fault.Must(io.WriteString(w, strings.Join(names, delimiter)+"\n"))
		}
		n := 0
		delimited.Write(c.Env, w, a, func(text []byte, p unsafe.Pointer) []byte {
			start := len(text)
			for i, leaf := range leaves {
				if i > 0 || n > 0 {
					text = append(text, delimiter...)
				}
				text = printers[i](text, unsafe.Add(p, leaf.Offset))
			}
			if perRow == 1 && len(text) == start { // readers skip an empty line
				text = append(text, `""`...)
			}
			if n++; n == perRow {
				text, n = append(text, '\n'), 0
			}
			return text
		})
	})
}

func cellPrinter(c *core.Call, a *core.Array, dt dtype.DType, delimiter string) delimited.Printer {
	switch {
	case dt.HasObject():
		return objectPrinter(c, a, dt, delimiter)
	case dt.IsText():
		return func(text []byte, p unsafe.Pointer) []byte {
			s := element.Text(dt, p)
			if !utf8.ValidString(s) {
				c.Fail(fault.Decode, "the bytes %.40q are not UTF-8 text", s)
			}
			return append(text, quoted(s, delimiter, false)...)
		}
	case dt.Kind() == dtype.KindTimedelta:
		str := delimited.Str(dt)
		return func(text []byte, p unsafe.Pointer) []byte { // the count, without its unit
			count, _, _ := strings.Cut(string(str(nil, p)), " ")
			return append(text, count...)
		}
	case dt.Kind() == dtype.KindVoid:
		c.Fail(fault.Type, "a table cannot hold raw bytes of dtype %v", dt)
	}
	return delimited.Str(dt)
}

// objectPrinter writes a missing string or nil as an empty cell, a number as it is, and any other object as text.
func objectPrinter(c *core.Call, a *core.Array, dt dtype.DType, delimiter string) delimited.Printer {
	load, objects := element.Loader(a), govalue.Of(c.Env)
	return func(text []byte, p unsafe.Pointer) []byte {
		x := load(dt, p)
		if v := reflect.ValueOf(x); x == nil || dt != dtype.Object && element.IsMissing(dt, *a.Text(p)) {
			return text
		} else if _, hasText := x.(fmt.Stringer); !hasText && (v.CanInt() || v.CanUint() || v.CanFloat()) {
			return append(text, objects.Str(x)...)
		}
		return append(text, quoted(strings.ToValidUTF8(objects.Str(x), "\ufffd"), delimiter, false)...)
	}
}

// quoted returns the cell for a text. Whatever could pass for a delimiter gets quotes.
func quoted(s, delimiter string, always bool) string {
	if s = guarded(s); always || s == "" || strings.ContainsAny(s, "\",;| \t\r\n#") || strings.Contains(s, delimiter) || trim(s) != s {
		return `"` + strings.ReplaceAll(s, `"`, `""`) + `"`
	}
	return s
}
