package delimited

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/arith"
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
	before                string
	letter                byte
	width, precision      int // the precision is -1 if not given
	left, zero, alternate bool
	plus                  string // the sign of a positive number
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
		rest = strings.TrimLeft(after, "-+ #0")
		has := func(flag string) bool { return strings.Contains(after[:len(after)-len(rest)], flag) }
		v := verb{before: f.end, precision: -1, left: has("-"), zero: has("0"), alternate: has("#")}
		if has("+") {
			v.plus = "+"
		} else if has(" ") {
			v.plus = " "
		}
		v.width, rest = cutCount(rest)
		if rest, found = strings.CutPrefix(rest, "."); found {
			v.precision, rest = cutCount(rest)
		}
		if rest = strings.TrimLeft(rest, "hlL"); rest == "" || !strings.Contains("diuoxXeEfFgGsra", rest[:1]) {
			fault.Raise(fault.Value, "the format %.60q is incomplete or has an unsupported character", template)
		}
		v.letter, rest = rest[0], rest[1:]
		f.verbs, f.end = append(f.verbs, v), ""
	}
}

func cutCount(s string) (n int, rest string) {
	for rest = s; rest != "" && rest[0]-'0' <= 9; rest = rest[1:] {
		if n = 10*n + int(rest[0]-'0'); n > maxWidth {
			fault.Raise(fault.Value, "a format's width and precision may be at most %d", maxWidth)
		}
	}
	return n, rest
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
	switch letter := string(v.letter); {
	case letter == "s":
		return v.textPrinter(str)
	case strings.Contains("ra", letter) && repr != nil:
		return v.textPrinter(repr)
	case strings.Contains("eEfFgG", letter) && isReal:
		return func(text []byte, p unsafe.Pointer) []byte { return v.appendFloat(text, loadFloat(dt, p)) }
	case strings.Contains("diuoxX", letter) && dt.IsInteger():
		return func(text []byte, p unsafe.Pointer) []byte {
			magnitude, negative := loadInteger(dt, p)
			return v.appendInteger(text, magnitude, negative)
		}
	case strings.Contains("diu", letter) && isReal:
		return func(text []byte, p unsafe.Pointer) []byte { return v.appendTruncated(text, loadFloat(dt, p)) }
	}
	panic(fault.New(fault.Type, "mismatch between array dtype ('%v') and format specifier ('%%%c')", dt, v.letter))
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
	v.zero = false
	return func(text []byte, p unsafe.Pointer) []byte {
		start := len(text)
		text = whole(text, p)
		if v.precision >= 0 {
			text = fmt.Appendf(text[:start], "%.*s", v.precision, string(text[start:]))
		}
		return v.pad(text, start, start)
	}
}

func (v *verb) appendSign(text []byte, negative bool) []byte {
	if negative {
		return append(text, '-')
	}
	return append(text, v.plus...)
}

// pad fills text[start:] out to the width. Zeros go in at digits.
func (v *verb) pad(text []byte, start, digits int) []byte {
	if v.width == 0 {
		return text
	}
	switch n := v.width - utf8.RuneCount(text[start:]); {
	case v.left:
		return insert(text, len(text), ' ', n)
	case v.zero:
		return insert(text, digits, '0', n)
	default:
		return insert(text, start, ' ', n)
	}
}

func insert(text []byte, at int, filler byte, n int) []byte {
	if n <= 0 {
		return text
	}
	text = append(text, make([]byte, n)...)
	copy(text[at+n:], text[at:])
	for i := range n {
		text[at+i] = filler
	}
	return text
}

func (v *verb) appendInteger(text []byte, magnitude uint64, negative bool) []byte {
	start, base := len(text), 10
	text = v.appendSign(text, negative)
	switch v.letter {
	case 'o':
		base = 8
	case 'x', 'X':
		base = 16
	}
	if v.alternate && base != 10 {
		text = append(text, '0', v.letter)
	}
	digits := len(text)
	text = v.recase(strconv.AppendUint(text, magnitude, base), digits)
	return v.pad(insert(text, digits, '0', v.precision-(len(text)-digits)), start, digits)
}

func (v *verb) recase(text []byte, from int) []byte {
	if v.letter < 'a' {
		copy(text[from:], bytes.ToUpper(text[from:]))
	}
	return text
}

func (v *verb) appendTruncated(text []byte, x float64) []byte {
	switch {
	case math.IsNaN(x):
		fault.Raise(fault.Value, "cannot convert float NaN to integer")
	case math.IsInf(x, 0):
		fault.Raise(fault.Overflow, "cannot convert float infinity to integer")
	case math.Abs(x) < 1<<63:
		return v.appendInteger(text, uint64(math.Abs(x)), x <= -1)
	}
	whole := *v
	whole.letter, whole.precision, whole.alternate = 'f', 0, false
	return whole.appendFloat(text, x)
}

func (v *verb) appendFloat(text []byte, x float64) []byte {
	start, letter, precision := len(text), v.letter|0x20, v.precision
	text = v.appendSign(text, math.Signbit(x) && !math.IsNaN(x))
	digits := len(text)
	x = math.Abs(x)
	if precision < 0 {
		precision = 6
	}
	switch {
	case !arith.IsFinite(x):
		text = append(text, pytext.Repr(x)...)
	case v.alternate:
		text = fmt.Appendf(text, "%#.*"+string(letter), precision, x)
	case letter == 'e' && precision == 18:
		text = appendNineteenDigits(text, x)
	default:
		text = strconv.AppendFloat(text, x, letter, precision, 64)
	}
	return v.pad(v.recase(text, digits), start, digits)
}

// appendNineteenDigits is %.18e, savetxt's default, which is one digit more than strconv
// has a quick way for. Here x·10^k is exact in 128 bits, as long as 5^k fits in 64.
func appendNineteenDigits(text []byte, x float64) []byte {
	const lowest, highest = 1e-8, 1e12
	if x < lowest || x >= highest {
		if x == 0 {
			return append(text, "0.000000000000000000e+00"...)
		}
		return strconv.AppendFloat(text, x, 'e', 18, 64)
	}
	fraction, power := math.Frexp(x)
	mantissa := uint64(fraction * (1 << 53))
	// The decimal exponent is this estimate, or one less.
	for exponent := power * 78913 >> 18; ; exponent-- {
		k := 18 - exponent
		hi, lo := bits.Mul64(mantissa, powersOfFive[k])
		shift := uint(53 - power - k)
		n, rest := hi<<(64-shift)|lo>>shift, lo<<(64-shift)
		if n < 1e18 {
			continue
		}
		if rest > 1<<63 || rest == 1<<63 && n&1 == 1 {
			n++ // never to 1e19, as no float64 lies that near below a power of ten
		}
		at := len(text)
		text = strconv.AppendUint(append(text, 0), n, 10)
		text[at], text[at+1] = text[at+1], '.'
		if exponent < 0 {
			return append(text, 'e', '-', '0', byte('0'-exponent))
		}
		return append(text, 'e', '+', byte('0'+exponent/10), byte('0'+exponent%10))
	}
}
