package delimited

import (
	"bytes"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/arrayprint"
	"github.com/numjit/numjit/internal/format/npy"
	"github.com/numjit/numjit/internal/format/pytext"
	"github.com/numjit/numjit/np"
)

// SaveTxt is NumPy's savetxt.
func SaveTxt(c *core.Call, w io.Writer, a *core.Array) {
	if a.NDim() != 1 && a.NDim() != 2 {
		failKeyword(c, "expected a 1-d or 2-d array, not one of %d axes", a.NDim())
	}
	a = InPlace(c.Env, a)
	parts, perRow := []Leaf{{Type: a.DType()}}, 1
	isComplex := a.DType().Kind() == dtype.KindComplex
	if a.NDim() == 2 {
		perRow = a.Shape()[1]
	} else if a.DType().IsRecord() {
		parts = nil
		for _, f := range a.DType().Fields() {
			parts = append(parts, Leaf{Type: f.Type, Offset: f.Offset})
		}
	}
	ReserveColumns(c.Env, perRow)
	f := parseFormat(rowTemplate(c, perRow*len(parts), isComplex))
	if half := a.DType().Real(); isComplex {
		parts = []Leaf{{Type: half}, {Type: half, Offset: half.ItemSize()}}
	}
	newline := text(c, "newline", "\n")
	f.end += newline
	Encoded(c, w, func(w io.Writer) {
		writeComment(c, w, "header", newline)
		if a.Size() > 0 {
			Write(c.Env, w, a, rowPrinter(c.Env, a, f, parts, perRow, isComplex))
		}
		for i := 0; perRow == 0 && i < a.Shape()[0]; i++ {
			c.Env.Poll()
			fault.Must(io.WriteString(w, f.end))
		}
		writeComment(c, w, "footer", newline)
	})
}

func rowTemplate(c *core.Call, columns int, isComplex bool) string {
	formats := texts(c, "fmt", "%.18e")
	if _, several := items(c.Any("fmt")); several || len(formats) != 1 {
		if len(formats) != columns {
			failKeyword(c, "fmt has %d formats for %d columns", len(formats), columns)
		}
		return strings.Join(formats, text(c, "delimiter", " "))
	}
	single := formats[0]
	switch n := strings.Count(single, "%"); {
	case n == 1 && isComplex:
		single = " (" + single + "+" + single + "j)"
	case n == 1:
	case isComplex && n == 2*columns, !isComplex && n == columns:
		return single
	default:
		failKeyword(c, "fmt has the wrong number of %% formats: %.60q", single)
	}
	delimiter := text(c, "delimiter", " ")
	c.Env.Reserve(columns * (len(single) + len(delimiter)))
	return strings.Join(slices.Repeat([]string{single}, columns), delimiter)
}

func writeComment(c *core.Call, w io.Writer, key, newline string) {
	comment, mark := text(c, key, ""), strings.Join(texts(c, "comments", "# "), "")
	if comment == "" {
		return
	}
	separator := ""
	for line := range strings.SplitSeq(comment, "\n") {
		c.Env.Poll()
		fault.Must(io.WriteString(w, separator+mark+line))
		separator = "\n"
	}
	fault.Must(io.WriteString(w, newline))
}

// rowPrinter prints the elements of rows in turn. Each is made of parts, which take a verb each.
func rowPrinter(env *core.Env, a *core.Array, f format, parts []Leaf, perRow int, isComplex bool) Printer {
	if len(f.verbs) != perRow*len(parts) {
		fault.Raise(fault.Type, "fmt has %d formats for the %d values of a row", len(f.verbs), perRow*len(parts))
	}
	printers := make([]Printer, len(f.verbs))
	for i, v := range f.verbs {
		if dt := parts[i%len(parts)].Type; dt.HasObject() {
			printers[i] = v.objectPrinter(env, a, dt)
		} else {
			printers[i] = v.printer(dt, Str(dt), scalarPrinter(dt, (*arrayprint.Printer).ScalarRepr))
		}
	}
	next := 0
	return func(text []byte, p unsafe.Pointer) []byte {
		start := len(text)
		for _, part := range parts {
			text = printers[next](append(text, f.verbs[next].before...), unsafe.Add(p, part.Offset))
			next++
		}
		if isComplex {
			text = append(text[:start], bytes.ReplaceAll(text[start:], []byte("+-"), []byte("-"))...)
		}
		if next == len(printers) {
			text, next = append(text, f.end...), 0
		}
		return text
	}
}

// Write writes what printer makes of each element of a, in C order.
func Write(env *core.Env, w io.Writer, a *core.Array, printer Printer) {
	const flushAt = 64 << 10
	var text []byte
	size := a.DType().ItemSize()
	npy.Chunks(env, a, a.DType(), func(chunk *core.Array) {
		for i := range chunk.Size() {
			if text = printer(text, chunk.At(i*size)); len(text) >= flushAt {
				env.Poll()
				fault.Must(w.Write(text))
				text = text[:0]
			}
		}
	})
	fault.Must(w.Write(text))
}

// Str returns the printer of NumPy's str for scalars of dt, which identifies each value.
func Str(dt dtype.DType) Printer {
	switch dt.Kind() {
	case dtype.KindInt, dtype.KindUint:
		plain := pytext.Spec{Verb: 'd'}
		return func(text []byte, p unsafe.Pointer) []byte {
			magnitude, negative := loadInteger(dt, p)
			return plain.AppendInteger(text, magnitude, negative)
		}
	case dtype.KindFloat:
		return floatStr(dt, element.TextBits(dt))
	case dtype.KindStr:
		return func(text []byte, p unsafe.Pointer) []byte { return append(text, element.Text(dt, p)...) }
	}
	return scalarPrinter(dt, (*arrayprint.Printer).ScalarStr)
}

// floatStr prints the digits that identify a float among those of so many bits.
func floatStr(dt dtype.DType, bits int) Printer {
	limit := pytext.PositionalLimit(bits)
	return func(text []byte, p unsafe.Pointer) []byte {
		x := loadFloat(dt, p)
		if size := math.Abs(x); bits == 16 || size != 0 && !(size >= 1e-4 && size < limit) {
			return append(text, pytext.Scalar(x, bits)...)
		}
		text = strconv.AppendFloat(text, x, 'f', -1, bits)
		if x == math.Trunc(x) {
			text = append(text, ".0"...)
		}
		return text
	}
}

func scalarPrinter(dt dtype.DType, format func(*arrayprint.Printer, *core.Array) string) Printer {
	printer := arrayprint.New(nil)
	return func(text []byte, p unsafe.Pointer) []byte {
		scalar := core.Foreign(element.Memory(p, dt.ItemSize()), 0).View(dt, 0, nil, nil)
		if dt.IsSubarray() {
			return append(text, (*np.Array)(element.Expand(scalar)).String()...)
		}
		return append(text, format(printer, scalar)...)
	}
}
