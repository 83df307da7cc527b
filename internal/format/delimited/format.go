package delimited

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/pytext"
)

// maxWidth bounds the width and the precision of a verb.
const maxWidth = 4096

// A format is a template of Python's % operator.
type format struct {
	verbs []verb
	end   string
}

// A verb is one conversion, with the text before it.
type verb struct {
	before string
	pytext.Spec
}

func parseFormat(template string) (f format) {
	for rest := template; ; {
		literal, after, found := strings.Cut(rest, "%")
		f.end += literal
		if !found {
			return f
		}
		if rest, found = strings.CutPrefix(after, "%"); found {
			f.end += "%"
			continue
		}
		v := verb{before: f.end}
		if v.Spec, rest = pytext.CutConversion(after, nil); strings.IndexByte("diuoxXeEfFgGsrac", v.Verb) < 0 {
			fault.Raise(fault.Value, "the format %.60q has an unsupported character", template)
		} else if max(v.Width, v.Precision) > maxWidth {
			fault.Raise(fault.Value, "a format's width and precision may be at most %d", maxWidth)
		}
		f.verbs, f.end = append(f.verbs, v), ""
	}
}

func (f format) ofInt(n int) string {
	v := f.verbs[0]
	return string(v.printer(dtype.Int64, Str(dtype.Int64), nil)([]byte(v.before), unsafe.Pointer(&n))) + f.end
}

// A Printer appends the text of the element at p.
type Printer func(text []byte, p unsafe.Pointer) []byte

// printer returns what v does with elements of dt, given their str and repr.
func (v verb) printer(dt dtype.DType, str, repr Printer) Printer {
	isReal := dt.IsNumeric() && dt.Kind() != dtype.KindComplex
	switch letter := string(v.Verb); {
	case letter == "s":
		return v.textPrinter(str)
	case strings.Contains("ra", letter) && repr != nil:
		return v.textPrinter(repr)
	case letter == "c" && (dt.IsInteger() || dt.Kind() == dtype.KindStr):
		return v.characterPrinter(dt, element.Load)
	case strings.Contains("eEfFgG", letter) && isReal:
		return func(text []byte, p unsafe.Pointer) []byte { return v.AppendFloat(text, loadFloat(dt, p)) }
	case strings.Contains("diuoxX", letter) && dt.IsInteger():
		return func(text []byte, p unsafe.Pointer) []byte {
			magnitude, negative := loadInteger(dt, p)
			return v.AppendInteger(text, magnitude, negative)
		}
	case strings.Contains("diu", letter) && isReal:
		return func(text []byte, p unsafe.Pointer) []byte { return v.AppendTruncated(text, loadFloat(dt, p)) }
	}
	panic(v.mismatch(dt))
}

// characterPrinter is %c, which takes a character or its code.
func (v verb) characterPrinter(dt dtype.DType, load func(dtype.DType, unsafe.Pointer) any) Printer {
	v.Precision = -1
	return v.textPrinter(func(text []byte, p unsafe.Pointer) []byte {
		x := load(dt, p)
		if s, ok := x.(string); ok && utf8.RuneCountInString(s) == 1 {
			return append(text, s...)
		}
		switch n := reflect.ValueOf(x); {
		case !n.CanInt() && !n.CanUint():
			panic(v.mismatch(dt))
		case n.Convert(reflect.TypeFor[uint64]()).Uint() > utf8.MaxRune:
			fault.Raise(fault.Overflow, "%%c arg not in range(0x110000)")
		}
		return fmt.Appendf(text, "%c", x)
	})
}

func (v verb) mismatch(dt dtype.DType) error {
	return fault.New(fault.Type, "mismatch between array dtype ('%v') and format specifier ('%%%c')", dt, v.Verb)
}

func loadFloat(dt dtype.DType, p unsafe.Pointer) (x float64) {
	if dt == dtype.Float64 {
		return math.Float64frombits(binary.LittleEndian.Uint64((*[8]byte)(p)[:]))
	}
	element.Convert(dtype.Float64, unsafe.Pointer(&x), dt, p)
	return x
}

func loadInteger(dt dtype.DType, p unsafe.Pointer) (magnitude uint64, negative bool) {
	var n int64
	element.Convert(dtype.Int64, unsafe.Pointer(&n), dt, p)
	if n < 0 && dt.Kind() == dtype.KindInt {
		return uint64(-n), true
	}
	return uint64(n), false
}

func (v verb) textPrinter(whole Printer) Printer {
	return func(text []byte, p unsafe.Pointer) []byte { return v.FitText(whole(text, p), len(text)) }
}
