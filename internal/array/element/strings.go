package element

import (
	"math"
	"unicode/utf8"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/govalue"
	"github.com/numjit/numjit/internal/base/fault"
)

// IsNaNLike reports whether a missing string of dt is unequal to itself, and spreads as NaN does.
func IsNaNLike(env *core.Env, dt dtype.DType) bool {
	na, _ := dt.NA()
	return na != nil && govalue.Of(env).Operator("!=")([]any{na, na}) != false
}

// IsMissing reports whether s, as an element of dt, is a missing string.
func IsMissing(dt dtype.DType, s string) bool {
	_, hasNA := dt.NA()
	return hasNA && s == core.Missing
}

// missing returns what dt stores for a missing string. If a string stands for that, it is no special element.
func missing(dt dtype.DType) string {
	na, _ := dt.NA()
	if s, ok := na.(string); ok {
		return s
	}
	return core.Missing
}

// stringOf returns the object v as an element of the String type dt.
func (r Reader) stringOf(dt dtype.DType, v any) string {
	if s, ok := v.(string); ok {
		return s
	}
	if isNA(dt, v) {
		return missing(dt)
	}
	if v = r.objects().Open(v); IsSequence(v) {
		failSequence(dt, v)
	}
	a, isArray := r.array(v)
	switch s, isString := v.(string); {
	case isString:
		return s
	case isArray && a.NDim() > 0:
		failSequence(dt, v)
	case isArray && a.DType().HasObject():
		r.checkNesting()
		a, _ = r.array(r.lowered(v, dt))
		return r.stringOf(dt, Loader(a)(a.DType(), a.Data()))
	case !dt.Coerces() && (!isArray || a.DType().Kind() != dtype.KindStr):
		fault.Raise(fault.Value, "StringDType only allows string data when string coercion is disabled.")
	case isArray:
		var s string
		core.Guard(func() { s = r.toString(dt, a.DType(), a.Data()) }, a)
		return s
	}
	if b, ok := v.(core.Bytes); ok {
		return checkUTF8(string(b))
	}
	return r.objects().Str(v)
}

func checkUTF8(s string) string {
	if !utf8.ValidString(s) {
		fault.Raise(fault.Decode, "Invalid UTF-8 bytes found, cannot convert to UTF-8")
	}
	return s
}

// toString casts the element at p, which holds no objects, to the String type to.
func (r Reader) toString(to, from dtype.DType, p unsafe.Pointer) string {
	r.objects().Reserve(from.ItemSize())
	_, hasNA := to.NA()
	switch kind := from.Kind(); {
	case kind == dtype.KindStr:
		return Text(from, p)
	case kind == dtype.KindBytes || kind == dtype.KindVoid:
		return checkUTF8(Text(from, p))
	case hasNA && from.IsTime() && int64(loadBits(from, p)) == chrono.NaT,
		hasNA && kind == dtype.KindFloat && math.IsNaN(loadFloat(from, p)) && IsNaNLike(r.Env, to):
		return missing(to)
	case kind == dtype.KindTimedelta && int64(loadBits(from, p)) != chrono.NaT:
		return scalarText(dtype.Int64.NewByteOrder(from.ByteOrder()), p)
	}
	return scalarText(from, p)
}

// fromString casts the element s of the String type from to the one at p.
func (r Reader) fromString(to dtype.DType, p unsafe.Pointer, from dtype.DType, s string) {
	na, hasNA := from.NA()
	_, keepsNA := to.NA()
	switch {
	case !hasNA || s != missing(from):
	case keepsNA:
		s = missing(to)
	case s != core.Missing:
	case to == dtype.Bool:
		*(*bool)(p) = IsNaNLike(r.Env, from) || r.objects().Truth(na)
		return
	case to.IsTime():
		s = "NaT"
	case to.IsNumeric():
		fault.Raise(fault.Value, "Arrays with missing data cannot be converted to a non-nullable type")
	default:
		s = r.objects().Str(na)
	}
	switch {
	case to.Kind() == dtype.KindString:
		*r.into.Text(p) = s
	case to.Kind() == dtype.KindVoid:
		storeRaw(to, p, core.Bytes(s))
	case to.IsText():
		storeText(to, p, s, false)
	default:
		parseInto(to, p, s)
	}
}
