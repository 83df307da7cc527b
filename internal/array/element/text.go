package element

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"reflect"
	"strconv"
	"time"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/x448/float16"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/format/pytext"
)

// Unpadded returns the memory of text, whose characters have the given size,
// without its trailing NULs.
func Unpadded(text []byte, size int) []byte {
	n := len(text)
	for n >= 8 && binary.LittleEndian.Uint64(text[n-8:]) == 0 {
		n -= 8
	}
	for n > 0 && text[n-1] == 0 {
		n--
	}
	return text[:(n+size-1)&-size]
}

// CompareText returns -1, 0 or 1 for the order of two text elements in native byte
// order, which hold code points if wide, and otherwise bytes.
func CompareText(s, t []byte, wide bool) int {
	common := min(len(s), len(t))
	if wide {
		for i := 0; i < common; i += 4 {
			if p, q := binary.LittleEndian.Uint32(s[i:]), binary.LittleEndian.Uint32(t[i:]); p != q {
				return cmp.Compare(p, q)
			}
		}
	} else if order := bytes.Compare(s[:common], t[:common]); order != 0 {
		return order
	}
	return cmp.Compare(len(Unpadded(s[common:], 1)), len(Unpadded(t[common:], 1)))
}

// AppendCodes appends the characters of a text element, without the NULs that pad
// it: code points for a Unicode dtype, and bytes for a bytes dtype.
func AppendCodes(codes []rune, dt dtype.DType, p unsafe.Pointer) []rune {
	memory := Memory(p, dt.ItemSize())
	if dt.Kind() != dtype.KindStr {
		for _, b := range Unpadded(memory, 1) {
			codes = append(codes, rune(b))
		}
		return codes
	}
	swapped := !dt.IsNative()
	for memory = Unpadded(memory, 4); len(memory) > 0; memory = memory[4:] {
		codes = append(codes, rune(swapIf(swapped, binary.LittleEndian.Uint32(memory))))
	}
	return codes
}

func swapIf(swapped bool, code uint32) uint32 {
	if swapped {
		return bits.ReverseBytes32(code)
	}
	return code
}

// StoreCodes writes a text element, cut or padded to its length.
func StoreCodes(dt dtype.DType, p unsafe.Pointer, codes []rune) {
	memory := Memory(p, dt.ItemSize())
	clear(memory)
	wide, swapped := dt.Kind() == dtype.KindStr, !dt.IsNative()
	for i, code := range codes[:min(len(codes), dt.Chars())] {
		if wide {
			binary.LittleEndian.PutUint32(memory[4*i:], swapIf(swapped, uint32(code)))
		} else {
			memory[i] = byte(code)
		}
	}
}

// Text returns a text element without its padding: UTF-8 for a Unicode dtype, and
// the bytes themselves for a bytes dtype.
func Text(dt dtype.DType, p unsafe.Pointer) string {
	if dt.Kind() != dtype.KindStr {
		return string(Unpadded(Memory(p, dt.ItemSize()), 1))
	}
	encoded := make([]byte, 0, 64)
	for _, code := range AppendCodes(make([]rune, 0, 64), dt, p) {
		encoded = utf8.AppendRune(encoded, code)
	}
	return string(encoded)
}

func loadText(dt dtype.DType, p unsafe.Pointer) any {
	if dt.Kind() == dtype.KindStr {
		return Text(dt, p)
	}
	return core.Bytes(Text(dt, p))
}

// storeText writes a str, or bytes. Only ASCII passes from one to the other.
func storeText(dt dtype.DType, p unsafe.Pointer, s string, isBytes bool) {
	wide := dt.Kind() == dtype.KindStr
	if wide == isBytes {
		checkASCII(s, isBytes)
	}
	if wide {
		StoreCodes(dt, p, []rune(s))
		return
	}
	memory := Memory(p, dt.ItemSize())
	clear(memory[copy(memory, s):])
}

func checkASCII(s string, isBytes bool) {
	for i, r := range s {
		switch {
		case r <= unicode.MaxASCII:
		case isBytes:
			fault.Raise(fault.Decode, "'ascii' codec can't decode byte %#x in position %d: ordinal not in range(128)", s[i], i)
		default:
			fault.Raise(fault.Encode, "'ascii' codec can't encode character %s in position %d: ordinal not in range(128)", pytext.QuoteASCII(string(r)), i)
		}
	}
}

// textOf returns Python's str of a scalar, or its contents if it is bytes.
func textOf(v any) (s string, isBytes, ok bool) {
	switch v := v.(type) {
	case nil:
		return "None", false, true
	case core.Bytes:
		return string(v), true, true
	case *big.Int:
		return bigText(v), false, true
	case float16.Float16:
		return pytext.Scalar(float64(v.Float32()), 16), false, true
	case time.Time:
		return v.UTC().Format("2006-01-02 15:04:05.999999999"), false, true
	case time.Duration:
		return chrono.Format(int64(v), nanoseconds()), false, true
	}
	switch r := reflect.ValueOf(v); {
	case r.Kind() == reflect.String:
		s = r.String()
	case r.Kind() == reflect.Bool && r.Bool():
		s = "True"
	case r.Kind() == reflect.Bool:
		s = "False"
	case r.CanInt():
		s = strconv.FormatInt(r.Int(), 10)
	case r.CanUint():
		s = strconv.FormatUint(r.Uint(), 10)
	case r.CanFloat():
		s = pytext.Scalar(r.Float(), r.Type().Bits())
	case r.CanComplex():
		s = pytext.ComplexScalar(r.Complex(), r.Type().Bits())
	default:
		return "", false, false
	}
	return s, false, true
}

// convertText converts an element to or from text.
func convertText(to dtype.DType, dst unsafe.Pointer, from dtype.DType, src unsafe.Pointer) {
	switch {
	case from.Kind() == to.Kind() && from.IsNative() == to.IsNative():
		memory := Memory(dst, to.ItemSize())
		clear(memory[copy(memory, Memory(src, from.ItemSize())):])
	case from.Kind() == to.Kind():
		StoreCodes(to, dst, AppendCodes(make([]rune, 0, 64), from, src))
	case !to.IsText():
		parseInto(to, dst, Text(from, src))
	case from.IsText():
		storeText(to, dst, Text(from, src), from.Kind() == dtype.KindBytes)
	default:
		s := scalarText(from, src)
		if from.Kind() == dtype.KindDatetime && len(s) > to.Chars() {
			fault.Raise(fault.Runtime, "The string provided for NumPy ISO datetime formatting was too short, with length %d", to.Chars())
		}
		storeText(to, dst, s, to.Kind() == dtype.KindBytes)
	}
}

// TextBits returns the width of the number whose shortest digits stand for an element of dt.
// That is float32 for the types of ml_dtypes.
func TextBits(dt dtype.DType) int {
	if minifloat.IsExtension(dt) {
		return 32
	}
	return 8 * dt.ItemSize()
}

// scalarText returns the str of a NumPy number or time.
func scalarText(dt dtype.DType, p unsafe.Pointer) string {
	if dt.IsTime() {
		return chrono.Format(int64(loadBits(dt, p)), dt)
	}
	switch v := Load(dt, p).(type) {
	case float64:
		return pytext.Scalar(v, TextBits(dt))
	case complex128:
		return pytext.ComplexScalar(v, 8*dt.ItemSize())
	default:
		s, _, _ := textOf(v)
		return s
	}
}

// parseInto writes the number or time that s spells. As a bool, any text is true.
func parseInto(dt dtype.DType, p unsafe.Pointer, s string) {
	switch dt.Kind() {
	case dtype.KindBool:
		Store(dt, p, s != "")
	case dtype.KindFloat:
		Store(dt, p, fault.Must(pytext.ParseFloat(s)))
	case dtype.KindComplex:
		Store(dt, p, fault.Must(pytext.ParseComplex(s)))
	case dtype.KindDatetime, dtype.KindTimedelta:
		storeTime(dt, p, s)
	default:
		magnitude, negative, err := pytext.ParseInt(s, 10)
		fault.Check(err)
		switch {
		case negative:
			Store(dt, p, -int(magnitude))
		case magnitude > math.MaxInt64:
			Store(dt, p, uint(magnitude))
		default:
			Store(dt, p, int(magnitude))
		}
	}
}
