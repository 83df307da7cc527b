package pystruct

import (
	"math"
	"strings"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/lang/value"
)

// A format is a parsed layout. Native sizes and order are those of 64-bit little-endian Linux.
type format struct {
	text         string
	big          bool
	fields       []field
	size, values int
}

// A field is count values in a row, or one string of size bytes.
type field struct {
	code                byte
	offset, size, count int
}

const (
	codes      = "xcspbB?hHeiIflLqQdnNP"
	sizes      = "111111122244444888888"
	nativeOnly = "nNP"
	maxSize    = 1 << 56
)

func parse(r *value.Run, text string) *format {
	r.Reserve(len(text), 32)
	f, rest, native := &format{text: text}, text, true
	if rest != "" && strings.Contains("@=<>!", rest[:1]) {
		native, f.big, rest = rest[0] == '@', rest[0] == '>' || rest[0] == '!', rest[1:]
	}
	for ; rest != ""; rest = rest[1:] {
		if strings.Contains(" \t\n\r\v\f", rest[:1]) {
			continue
		}
		count, digits := 0, 0
		for ; digits < len(rest) && '0' <= rest[digits] && rest[digits] <= '9'; digits++ {
			count = min(10*count+int(rest[digits]-'0'), maxSize)
		}
		if rest = rest[digits:]; rest == "" {
			value.Raise(errorType, "repeat count given without format specifier")
		} else if digits == 0 {
			count = 1
		}
		f.add(rest[0], count, native)
	}
	return f
}

func (f *format) add(code byte, count int, native bool) {
	i := strings.IndexByte(codes, code)
	if i < 0 || !native && strings.IndexByte(nativeOnly, code) >= 0 {
		value.Raise(errorType, "bad char in struct format")
	}
	size := int(sizes[i] - '0')
	if native {
		if code == 'l' || code == 'L' {
			size = 8
		}
		f.size += -f.size & (size - 1)
	}
	if code == 's' || code == 'p' {
		size, count = count, 1
	}
	if code != 'x' {
		f.fields, f.values = append(f.fields, field{code, f.size, size, count}), f.values+count
	}
	if f.size += size * count; f.size >= maxSize {
		value.Raise(errorType, "total struct size too long")
	}
}

// shift returns the place, within a number of the given size, of its byte i.
func (f *format) shift(i, size int) int {
	if f.big {
		return 8 * (size - 1 - i)
	}
	return 8 * i
}

func isSigned(code byte) bool { return strings.IndexByte("bhilqn", code) >= 0 }

func (f *format) pack(r *value.Run, values []any) []byte {
	if len(values) != f.values {
		value.Raise(errorType, "pack expected %d items for packing (got %d)", f.values, len(values))
	}
	r.Reserve(f.size, 2)
	data := make([]byte, f.size)
	for _, field := range f.fields {
		for n, x := range values[:field.count] {
			r.Tick()
			to := data[field.offset+n*field.size:][:field.size]
			if field.code == 'c' || field.code == 's' || field.code == 'p' {
				packBytes(r, field.code, to, x)
				continue
			}
			bits := field.bits(r, x)
			for i := range to {
				to[i] = byte(bits >> f.shift(i, len(to)))
			}
		}
		values = values[field.count:]
	}
	return data
}

func packBytes(r *value.Run, code byte, to []byte, x any) {
	_, isArray := x.(*value.ByteArray)
	if !isArray && !value.TypeOf(x).IsSubclass(value.BytesType) {
		value.Raise(errorType, "argument for '%c' must be a bytes object", code)
	}
	switch data := value.BytesLike(r, value.Plain(r, x)); {
	case code == 'c' && len(data) != 1:
		value.Raise(errorType, "char format requires a bytes object of length 1")
	case code == 'p' && len(to) > 0:
		to[0] = byte(min(copy(to[1:], data), math.MaxUint8))
	default:
		copy(to, data)
	}
}

func (f field) bits(r *value.Run, x any) uint64 {
	switch f.code {
	case '?':
		return uint64(arith.OneIf(value.Truth(r, x)))
	case 'e', 'f', 'd':
		if !value.IsNumber(value.Plain(r, x)) {
			value.Raise(errorType, "required argument is not a float")
		}
		return f.floatBits(value.Float(r, x))
	}
	n, ok := value.AsIndex(x)
	if !ok {
		value.Raise(errorType, "required argument is not an integer")
	}
	low, high := 0, uint64(math.MaxUint64)>>(64-8*f.size)
	if isSigned(f.code) {
		high >>= 1
		low = -int(high) - 1
	}
	if i, ok := n.(int); ok && i >= low && (i < 0 || uint64(i) <= high) {
		return uint64(i)
	} else if u, ok := n.(uint); ok && uint64(u) <= high {
		return uint64(u)
	}
	panic(value.NewException(errorType, "'%c' format requires %d <= number <= %d", f.code, low, high))
}

var floatTypes = [...]dtype.DType{2: dtype.Float16, 4: dtype.Float32, 8: dtype.Float64}

func (f field) floatBits(x float64) uint64 {
	narrow := value.Scalar{DType: floatTypes[f.size]}
	element.Convert(narrow.DType, narrow.Data(), dtype.Float64, unsafe.Pointer(&x))
	if math.IsInf(widen(narrow), 0) && !math.IsInf(x, 0) {
		value.Raise(value.OverflowError, "float too large to pack with %c format", f.code)
	}
	return narrow.Bits
}

func widen(s value.Scalar) (x float64) {
	element.Convert(dtype.Float64, unsafe.Pointer(&x), s.DType, s.Data())
	return x
}

// unpack reads a record from the start of data.
func (f *format) unpack(r *value.Run, data string) value.Tuple {
	r.Reserve(f.values, 2*value.ItemSize)
	values := make(value.Tuple, 0, f.values)
	for _, field := range f.fields {
		for n := range field.count {
			r.Tick()
			values = append(values, f.load(field.code, data[field.offset+n*field.size:][:field.size]))
		}
	}
	return values
}

func (f *format) load(code byte, data string) any {
	if code == 'p' && data != "" {
		return value.Bytes(data[1:min(1+int(data[0]), len(data))])
	} else if code == 'c' || code == 's' || code == 'p' {
		return value.Bytes(data)
	}
	var bits uint64
	for i := range len(data) {
		bits |= uint64(data[i]) << f.shift(i, len(data))
	}
	switch unused := 64 - 8*len(data); {
	case code == '?':
		return bits != 0
	case code == 'e' || code == 'f' || code == 'd':
		return widen(value.Scalar{DType: floatTypes[len(data)], Bits: bits})
	case isSigned(code):
		return int(bits<<unused) >> unused
	}
	return value.FromUint(bits)
}
