package element

import (
	"math"
	"math/big"
	"reflect"
	"time"
	"unsafe"

	"github.com/x448/float16"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/format/pytext"
)

// A number holds the value of any numeric element exactly.
type number struct {
	kind   dtype.Kind
	bits   uint64  // of a bool or an integer
	re, im float64 // of a float or a complex number
}

func signed(i int64) number       { return number{kind: dtype.KindInt, bits: uint64(i)} }
func unsigned(u uint64) number    { return number{kind: dtype.KindUint, bits: u} }
func floating(f float64) number   { return number{kind: dtype.KindFloat, re: f} }
func twoPart(c complex128) number { return number{kind: dtype.KindComplex, re: real(c), im: imag(c)} }

func boolean(b bool) number {
	if b {
		return number{kind: dtype.KindBool, bits: 1}
	}
	return number{kind: dtype.KindBool}
}

// numberOf returns a Go number or bool, and the dtype of its Go type.
func numberOf(v any) (n number, dt dtype.DType, ok bool) {
	switch v := v.(type) {
	case float64:
		return floating(v), dtype.Float64, true
	case int:
		return signed(int64(v)), dtype.Int64, true
	case bool:
		return boolean(v), dtype.Bool, true
	case float32:
		return floating(float64(v)), dtype.Float32, true
	case float16.Float16:
		return floating(float64(v.Float32())), dtype.Float16, true
	case *big.Int:
		return numberOf(narrowed(v))
	case time.Duration, string, core.Tuple:
		return n, dt, false
	}
	r := reflect.ValueOf(v)
	switch {
	case r.CanInt():
		n = signed(r.Int())
	case r.CanUint():
		n = unsigned(r.Uint())
	case r.CanFloat():
		n = floating(r.Float())
	case r.CanComplex():
		n = twoPart(r.Complex())
	case r.Kind() == reflect.Bool:
		n = boolean(r.Bool())
	default:
		return n, dt, false
	}
	return n, fault.Must(dtype.ForType(r.Type())), true
}

func loadNumber(dt dtype.DType, p unsafe.Pointer) number {
	switch dt.Kind() {
	case dtype.KindBool:
		return boolean(*(*byte)(p) != 0)
	case dtype.KindInt:
		unused := 64 - 8*dt.ItemSize()
		return signed(int64(loadBits(dt, p)) << unused >> unused)
	case dtype.KindUint:
		return unsigned(loadBits(dt, p))
	case dtype.KindFloat:
		return floating(loadFloat(dt, p))
	}
	part := dt.Real()
	return twoPart(complex(loadFloat(part, p), loadFloat(part, unsafe.Add(p, part.ItemSize()))))
}

func loadFloat(dt dtype.DType, p unsafe.Pointer) float64 {
	switch word := loadBits(dt, p); dt.ItemSize() {
	case 1, 2:
		return float64(minifloat.Of(dt).Decode(uint16(word)))
	case 4:
		return float64(math.Float32frombits(uint32(word)))
	default:
		return math.Float64frombits(word)
	}
}

// value returns n as a Python scalar.
func (n number) value() any {
	switch {
	case n.kind == dtype.KindBool:
		return n.bits != 0
	case n.kind == dtype.KindFloat:
		return n.re
	case n.kind == dtype.KindComplex:
		return complex(n.re, n.im)
	case n.kind == dtype.KindUint && n.bits > math.MaxInt64:
		return uint(n.bits)
	}
	return int(n.bits)
}

func (n number) inexact() bool  { return n.kind == dtype.KindFloat || n.kind == dtype.KindComplex }
func (n number) negative() bool { return n.kind == dtype.KindInt && int64(n.bits) < 0 }

// store writes n as a C cast would: integers wrap, and an imaginary part is dropped.
func (n number) store(dt dtype.DType, p unsafe.Pointer) {
	switch dt.Kind() {
	case dtype.KindBool:
		*(*byte)(p) = byte(boolean(n.bits != 0 || n.re != 0 || n.im != 0).bits)
	case dtype.KindFloat:
		storeBits(dt, p, n.floatBits(dt))
	case dtype.KindComplex:
		part := dt.Real()
		n.store(part, p)
		floating(n.im).store(part, unsafe.Add(p, part.ItemSize()))
	default:
		storeBits(dt, p, n.integerBits(dt))
	}
}

// integerBits truncates n. Out of range it gives what NumPy does on amd64, where
// types below uint32 convert by way of an int32.
func (n number) integerBits(dt dtype.DType) uint64 {
	limit := 0x1p63
	if dt.Num() < dtype.NumUint32 {
		limit = 0x1p31
	}
	switch {
	case !n.inexact():
		return n.bits
	case math.Abs(n.re) < limit:
		return uint64(int64(n.re))
	case dt.Num() != dtype.NumUint64 || !(n.re > 0):
		return uint64(limit)
	case n.re < 0x1p64:
		return uint64(n.re)
	}
	return 0
}

func (n number) float() float64 {
	switch {
	case n.inexact():
		return n.re
	case n.negative():
		return float64(int64(n.bits))
	}
	return float64(n.bits)
}

func (n number) floatBits(dt dtype.DType) uint64 {
	switch size := dt.ItemSize(); {
	case size == 8:
		return math.Float64bits(n.float())
	case size < 4:
		return uint64(minifloat.Of(dt).Round(n.float()))
	case n.inexact():
		return uint64(math.Float32bits(float32(n.re)))
	case n.negative():
		return uint64(math.Float32bits(float32(int64(n.bits))))
	}
	return uint64(math.Float32bits(float32(n.bits)))
}

// checked returns n ready to be stored as dt, or fails as Python's conversions do.
func (n number) checked(dt dtype.DType) number {
	switch {
	case dt.Kind() == dtype.KindBool, n.kind == dtype.KindComplex && dt.Kind() == n.kind:
		return n
	case n.kind == dtype.KindComplex:
		fault.Raise(fault.Type, "an element of dtype %v must be a real number, not 'complex'", dt)
	case dt.IsInexact():
		return floating(n.float())
	case n.kind == dtype.KindFloat:
		n = truncate(n.re)
	}
	if !n.fits(dt) {
		fault.Raise(fault.Overflow, "Python integer %v out of bounds for %s", n.value(), dt.Name())
	}
	return n
}

// fits reports whether the integer n is within the range of the integer type dt.
func (n number) fits(dt dtype.DType) bool {
	width := 8 * dt.ItemSize()
	switch {
	case dt.Kind() == dtype.KindUint:
		return !n.negative() && n.bits>>width == 0
	case n.negative():
		return ^n.bits>>(width-1) == 0
	}
	return n.bits>>(width-1) == 0
}

func truncate(f float64) number {
	switch {
	case math.IsNaN(f):
		fault.Raise(fault.Value, "cannot convert float NaN to integer")
	case math.IsInf(f, 0):
		fault.Raise(fault.Overflow, "cannot convert float infinity to integer")
	case f < -0x1p63 || f >= 0x1p64:
		fault.Raise(fault.Overflow, "the float %s is too large to convert to an integer", pytext.Repr(f))
	case f < 0:
		return signed(int64(f))
	}
	return unsigned(uint64(f))
}

// parseNumber reads text, or None, as a number for an element of dt.
func parseNumber(dt dtype.DType, v any) number {
	switch v := v.(type) {
	case core.Bytes:
		return parseNumber(dt, string(v))
	case string:
		return parseText(dt, v)
	case *big.Int:
		return bigNumber(dt, v)
	case bool, int, uint, float64, complex128:
		n, _, _ := numberOf(v)
		return n
	case nil:
		switch dt.Kind() {
		case dtype.KindBool:
			return boolean(false)
		case dtype.KindFloat:
			return floating(arith.NaN())
		case dtype.KindComplex:
			return twoPart(complex(arith.NaN(), arith.NaN()))
		}
	}
	panic(fault.New(fault.Type, "an element of dtype %v must be a number or a string, not '%s'", dt, fault.TypeName(v)))
}

func parseText(dt dtype.DType, s string) number {
	switch dt.Kind() {
	case dtype.KindBool:
		return boolean(s != "")
	case dtype.KindFloat:
		return floating(fault.Must(pytext.ParseFloat(s)))
	case dtype.KindComplex:
		return twoPart(fault.Must(pytext.ParseComplex(s)))
	}
	magnitude, negative, err := pytext.ParseInt(s, 10)
	fault.Check(err)
	if negative {
		return signed(int64(-magnitude))
	}
	return unsigned(magnitude)
}

// Fits reports whether the number at p, of dtype from, is within the range of the dtype to. A
// float may be rounded, but not to infinity.
func Fits(to, from dtype.DType, p unsafe.Pointer) bool {
	n := loadNumber(from, p)
	if !to.IsInexact() {
		return !to.IsInteger() || n.fits(to)
	}
	var memory [2]uint64
	n.store(to, unsafe.Pointer(&memory))
	cast := loadNumber(to, unsafe.Pointer(&memory))
	return arith.IsFinite(cast.re) == arith.IsFinite(n.float()) && arith.IsFinite(cast.im) == arith.IsFinite(n.im)
}
