package delimited

import (
	"math"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/text/encoding/charmap"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/pytext"
	"github.com/numjit/numjit/np"
)

// A Parser writes the element that a cell spells into zeroed memory, and reports whether
// it spells one.
type Parser func(cell string, p unsafe.Pointer) bool

// ParserFor returns loadtxt's parser for a dtype that is no record.
func ParserFor(dt dtype.DType) Parser {
	switch dt.Kind() {
	case dtype.KindObject, dtype.KindString:
		fault.Raise(fault.Type, "cannot read cells as %v here; read them as text, and convert with astype", dt)
	case dtype.KindFloat:
		return floatParser(dt)
	case dtype.KindInt, dtype.KindUint:
		return integerParser(dt)
	case dtype.KindBool:
		return func(cell string, p unsafe.Pointer) bool {
			n, ok := ParseInt(cell)
			*(*bool)(p) = n != 0
			return ok
		}
	case dtype.KindComplex:
		return func(cell string, p unsafe.Pointer) bool {
			z, err := pytext.ParseComplex(strings.Replace(cell, "+-", "-", 1))
			element.Store(dt, p, z)
			return err == nil && !strings.Contains(cell, "_")
		}
	case dtype.KindDatetime, dtype.KindTimedelta:
		return func(cell string, p unsafe.Pointer) bool {
			ticks, _, err := chrono.Parse(cell, dt)
			if err == nil && ticks == chrono.NaT {
				element.Store(dt, p, nil)
			} else if err == nil {
				element.Store(dt, p, ticks)
			}
			return err == nil
		}
	case dtype.KindStr:
		var codes []rune
		return func(cell string, p unsafe.Pointer) bool {
			codes = codes[:0]
			for _, code := range cell {
				codes = append(codes, code)
			}
			element.StoreCodes(dt, p, codes)
			return true
		}
	}
	latin1 := charmap.ISO8859_1.NewEncoder()
	return func(cell string, p unsafe.Pointer) bool {
		encoded, err := latin1.String(cell)
		copy(element.Memory(p, dt.ItemSize()), encoded)
		return err == nil
	}
}

func floatParser(dt dtype.DType) Parser {
	return func(cell string, p unsafe.Pointer) bool {
		x, ok := ParseFloat(cell)
		switch dt {
		case dtype.Float64:
			put(p, x)
		case dtype.Float32:
			put(p, float32(x))
		default:
			element.Store(dt, p, x)
		}
		return ok
	}
}

func integerParser(dt dtype.DType) Parser {
	size, native := dt.ItemSize(), dt.IsNative()
	highest, lowest := uint64(math.MaxUint64)>>(64-8*size), uint64(0) // as magnitudes
	if dt.Kind() == dtype.KindInt {
		highest, lowest = highest/2, highest/2+1
	}
	return func(cell string, p unsafe.Pointer) bool {
		n, negative, ok := parseInteger(cell)
		if negative {
			ok, n = ok && n <= lowest, -n
		} else {
			ok = ok && n <= highest
		}
		switch {
		case !native:
			for i := range size {
				*(*byte)(unsafe.Add(p, size-1-i)) = byte(n >> (8 * i))
			}
		case size == 8:
			put(p, int64(n))
		default:
			copy(element.Memory(p, size), element.Memory(unsafe.Pointer(&n), size))
		}
		return ok
	}
}

func parseInteger(cell string) (magnitude uint64, negative, ok bool) {
	digits, negative := pytext.CutSign(trimSpace(cell))
	if len(digits) > maxDigits {
		n, err := strconv.ParseUint(digits, 10, 64)
		return n, negative, err == nil
	}
	magnitude, end := scanDigits(digits, 0, 0)
	return magnitude, negative, end > 0 && end == len(digits)
}

// ParseInt reads a decimal int64.
func ParseInt(cell string) (int64, bool) {
	n, negative, ok := parseInteger(cell)
	if negative {
		return int64(-n), ok && n <= 1<<63
	}
	return int64(n), ok && n < 1<<63
}

// ParseFloat reads a decimal number, "inf" or "nan".
func ParseFloat(cell string) (float64, bool) {
	cell = trimSpace(cell)
	if x, end := scanFloat(cell, 0); end == len(cell) {
		return x, true
	}
	if rest, _ := pytext.CutSign(cell); rest == "" || !strings.Contains("0123456789.iInN", rest[:1]) || strings.Contains(rest, "_") {
		return 0, false
	}
	x, err := pytext.ParseFloat(cell)
	return x, err == nil
}

// store writes a value that a converter or a keyword gave.
func store(dt dtype.DType, p unsafe.Pointer, v any) {
	if a, ok := v.(*np.Array); ok && a.NDim() == 0 {
		copy(element.Memory(p, dt.ItemSize()), a.AsType(dt).ToBytes())
		return
	}
	if b, ok := v.(core.Bytes); ok && dt.IsTime() {
		v = string(b)
	}
	element.Store(dt, p, v)
}
