// Package element moves values between Go and the memory of arrays, by NumPy's rules:
// one element at a time, or a whole operand of nested slices. Addresses may be unaligned.
package element

import (
	"encoding/binary"
	"math"
	"math/bits"
	"reflect"
	"time"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
)

// Load returns the element at p as Python's item() does: a bool, int, uint (from 2^63),
// float64, complex128, string, core.Bytes, time, or a core.Tuple for a record. A subarray
// is a nested []any. Objects and strings need a [Loader].
func Load(dt dtype.DType, p unsafe.Pointer) any {
	switch {
	case dt == dtype.Float64:
		return math.Float64frombits(loadBits(dt, p))
	case dt.IsNumeric():
		return loadNumber(dt, p).value()
	case dt.IsText():
		return loadText(dt, p)
	case dt.IsTime():
		return loadTime(dt, p)
	case dt.HasObject():
		failObjects(dt)
	}
	return loadVoid(dt, p)
}

// Store writes the Go value v at p, as NumPy does in a[i] = v. It panics if v does not
// fit: an integer out of range, NaN as an integer, text that is no number.
// A value that holds public arrays needs [Reader.Store].
func Store(dt dtype.DType, p unsafe.Pointer, v any) { Reader{}.Store(dt, p, v) }

// Store is like the function [Store], and v may hold the host's arrays.
func (r Reader) Store(dt dtype.DType, p unsafe.Pointer, v any) {
	if n, _, ok := numberOf(v); ok && dt.IsNumeric() {
		n.checked(dt).store(dt, p)
		return
	}
	if s, ok := v.(string); ok && dt.IsText() {
		storeText(dt, p, s, false)
		return
	}
	switch {
	case dt.HasObject() && r.into == nil:
		failObjects(dt)
	case dt == dtype.Object:
		*r.into.Object(p) = r.keep(v, dtype.DType{})
		return
	case dt.Kind() == dtype.KindString:
		*r.into.Text(p) = r.stringOf(dt, v)
		return
	case dt.IsSubarray():
		r.storeSubarray(dt, p, v)
		return
	}
	v = r.lowered(v, dt)
	if a, ok := r.array(v); ok {
		r.storeArray(dt, p, a)
		return
	}
	switch {
	case dt.IsRecord():
		r.storeRecord(dt, p, v)
	case dt.Kind() == dtype.KindVoid:
		storeRaw(dt, p, v)
	case IsSequence(v):
		failSequence(dt, v)
	case dt.IsNumeric():
		parseNumber(dt, plain(v)).checked(dt).store(dt, p)
	case dt.IsText():
		s, isBytes := mustText(v)
		storeText(dt, p, s, isBytes)
	case isUnsetTime(v, dt):
		storeTime(dt, p, nil)
	default:
		storeTime(dt, p, plain(v))
	}
}

// isUnsetTime reports whether v is the zero time.Time and dt cannot reach back to it,
// in which case it stands for NaT.
func isUnsetTime(v any, dt dtype.DType) bool {
	t, ok := v.(time.Time)
	unit, _ := dt.Unit()
	return ok && t.IsZero() && dt.Kind() == dtype.KindDatetime && unit >= dtype.Nanosecond
}

// storeArray writes the one element of a 0-d array.
func (r Reader) storeArray(dt dtype.DType, p unsafe.Pointer, a *core.Array) {
	if a.NDim() > 0 {
		fault.Raise(fault.Shape, "setting an array element with a sequence.")
	}
	core.Guard(func() {
		switch from := a.DType(); {
		case dt.Kind() == dtype.KindInt && (from.IsInteger() || from.Kind() == dtype.KindFloat):
			loadNumber(from, a.Data()).checked(dt).store(dt, p) // as NumPy does for its scalars
		case dt.HasObject() || from.HasObject():
			r.checkNesting()
			r.Host.Assign(r.over(dt, p), a)
		case from == dt || dt.Kind() != dtype.KindVoid && from.Kind() != dtype.KindVoid:
			Convert(dt, p, from, a.Data())
		default:
			r.Host.Assign(over(dt, p), a)
		}
	}, a)
}

// Convert casts the element at src to the one at dst, as astype does. The types are
// the same, or neither is void.
func Convert(to dtype.DType, dst unsafe.Pointer, from dtype.DType, src unsafe.Pointer) {
	switch {
	case to.HasObject():
		failObjects(to)
	case from.HasObject():
		failObjects(from)
	case to == from:
		copy(Memory(dst, to.ItemSize()), Memory(src, to.ItemSize()))
	case to.IsText() || from.IsText():
		convertText(to, dst, from, src)
	case to.IsTime() || from.IsTime():
		convertTime(to, dst, from, src)
	default:
		loadNumber(from, src).store(to, dst)
	}
}

// Memory returns the n bytes at p.
func Memory(p unsafe.Pointer, n int) []byte { return unsafe.Slice((*byte)(p), n) }

// loadBits reads an element of 1, 2, 4 or 8 bytes, in either byte order.
func loadBits(dt dtype.DType, p unsafe.Pointer) (word uint64) {
	switch dt.ItemSize() {
	case 1:
		return uint64(*(*byte)(p))
	case 2:
		word = uint64(binary.LittleEndian.Uint16((*[2]byte)(p)[:]))
	case 4:
		word = uint64(binary.LittleEndian.Uint32((*[4]byte)(p)[:]))
	default:
		word = binary.LittleEndian.Uint64((*[8]byte)(p)[:])
	}
	return inOrder(dt, word)
}

// storeBits writes the low bytes of word as an element of 1, 2, 4 or 8 bytes.
func storeBits(dt dtype.DType, p unsafe.Pointer, word uint64) {
	word = inOrder(dt, word)
	switch dt.ItemSize() {
	case 1:
		*(*byte)(p) = byte(word)
	case 2:
		binary.LittleEndian.PutUint16((*[2]byte)(p)[:], uint16(word))
	case 4:
		binary.LittleEndian.PutUint32((*[4]byte)(p)[:], uint32(word))
	default:
		binary.LittleEndian.PutUint64((*[8]byte)(p)[:], word)
	}
}

func inOrder(dt dtype.DType, word uint64) uint64 {
	if dt.IsNative() {
		return word
	}
	return bits.ReverseBytes64(word) >> (64 - 8*dt.ItemSize())
}

// IsSequence reports whether v is a Go slice or array.
func IsSequence(v any) bool {
	kind := reflect.ValueOf(v).Kind()
	return kind == reflect.Slice || kind == reflect.Array
}

func failSequence(dt dtype.DType, v any) {
	if dt.IsInteger() || dt.Kind() == dtype.KindComplex {
		fault.Raise(fault.Type, "an element of dtype %v must be a number or a string, not '%s'", dt, fault.TypeName(v))
	}
	fault.Raise(fault.Shape, "setting an array element with a sequence.")
}

// plain returns a number or a string of any Go type as one of a predeclared type.
func plain(v any) any {
	switch v.(type) {
	case string, core.Bytes, float32, complex64:
		return v
	}
	if n, _, ok := numberOf(v); ok {
		return n.value()
	}
	if r := reflect.ValueOf(v); r.Kind() == reflect.String {
		return r.String()
	}
	return v
}

func mustText(v any) (s string, isBytes bool) {
	s, isBytes, ok := textOf(plain(v))
	if !ok {
		fault.Raise(fault.Type, "cannot convert a value of type '%s' to text", fault.TypeName(v))
	}
	return s, isBytes
}
