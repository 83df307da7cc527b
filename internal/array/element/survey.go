package element

import (
	"cmp"
	"math/big"
	"reflect"
	"sync"
	"time"
	"unicode/utf8"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
)

// A survey is the first pass over an operand: it finds the shape and the dtype.
type survey struct {
	walk
	shape  []int
	ndim   int // -1 until the first element or empty list shows it
	found  dtype.DType
	ifNone dtype.DType // that of an empty typed slice

	lastStruct reflect.Type
}

// open reports whether the values have a say in the dtype.
func (s *survey) open() bool {
	unit, _ := s.asked.Unit()
	return s.asked.IsZero() || s.asked.IsUnsized() || s.asked.IsTime() && unit == dtype.Generic
}

func (s *survey) result() dtype.DType {
	dt := cmp.Or(s.found, s.asked, s.ifNone, dtype.Float64)
	switch {
	case dt.IsUnsized() && dt.IsText():
		dt = dt.WithLength(1)
	case dt.IsUnsized() && s.found.IsZero():
		dt = dtype.Void(8)
	}
	if !s.found.IsZero() && !s.asked.IsNative() {
		return dt.NewByteOrder('>')
	}
	return dt
}

func (s *survey) value(x any, depth int) {
	x = s.opened(x)
	if items, ok := s.items(x); ok {
		s.axis(len(items), depth)
		s.list(items, depth+1)
	} else if _, own, ok := numberOf(x); ok && s.asked.IsZero() {
		s.leaf(depth)
		s.add(own)
	} else if a, ok := s.array(x); ok {
		s.block(a.Shape(), depth)
		s.addArray(a)
	} else if v, ok := typed(x); ok {
		s.sequence(v, depth)
	} else if s.leaf(depth); s.open() {
		s.poll() // a long string takes time to measure
		s.addScalar(x)
	}
}

// list skips a number of the same Go type as the one before it, which tells nothing new.
func (s *survey) list(items []any, depth int) {
	var numeric reflect.Type
	for _, item := range items {
		t := reflect.TypeOf(item)
		if t == numeric && t != nil {
			continue
		}
		if _, _, ok := numberOf(item); ok && !s.asked.IsText() {
			numeric = t
		}
		s.value(item, depth)
	}
}

func (s *survey) sequence(v reflect.Value, depth int) {
	e := s.describe(v.Type().Elem())
	if e.dense && (s.asked.IsZero() || !s.open()) {
		s.extent(v.Len(), depth)
		s.block(e.dtype.Shape(), depth+1)
		if s.open() {
			s.add(e.dtype.Base())
		}
		return
	}
	s.axis(v.Len(), depth)
	if v.Len() == 0 {
		s.ifNone = innermostType(v.Type())
	}
	for i := range v.Len() {
		if item := v.Index(i); isTyped(item) {
			s.sequence(item, depth+1)
		} else {
			s.value(item.Interface(), depth+1)
		}
	}
}

// innermostType returns the dtype of the elements of nested slices, if their type tells.
func innermostType(t reflect.Type) dtype.DType {
	for i := 0; i < layout.MaxAxes && (t.Kind() == reflect.Slice || t.Kind() == reflect.Array); i++ {
		t = t.Elem()
	}
	if t.Kind() == reflect.Interface {
		return dtype.DType{}
	}
	dt, _ := dtype.ForType(t) // the zero value says that it does not
	return dt
}

// axis notes a sequence of n items.
func (s *survey) axis(n, depth int) {
	s.poll()
	s.extent(n, depth)
	if n == 0 {
		s.leaf(depth + 1)
	}
}

func (s *survey) block(shape []int, depth int) {
	for i, n := range shape {
		s.extent(n, depth+i)
	}
	s.leaf(depth + len(shape))
}

func (s *survey) extent(n, depth int) {
	switch {
	case s.ndim < 0 && depth >= layout.MaxAxes:
		fault.Raise(fault.Shape, "setting an array element with a sequence. "+
			"The requested array would exceed the maximum number of dimension of %d.", layout.MaxAxes)
	case s.ndim < 0:
		s.shape = append(s.shape, n)
	case depth >= s.ndim || s.shape[depth] != n:
		s.ragged(depth)
	}
}

func (s *survey) leaf(depth int) {
	if s.ndim < 0 {
		// Lists that share their items can describe far more than memory holds.
		s.Env.Reserve(visits(s.shape))
		s.ndim = depth
	} else if depth != s.ndim {
		s.ragged(depth)
	}
}

func (s *survey) ragged(depth int) {
	depth = min(depth, s.ndim)
	fault.Raise(fault.Shape, "setting an array element with a sequence. The requested array has an inhomogeneous shape "+
		"after %d dimensions. The detected shape was %s + inhomogeneous part.", depth, layout.Format(s.shape[:depth]))
}

func (s *survey) add(dt dtype.DType) {
	switch {
	case s.found.IsZero():
		s.found = dt
	case s.found != dt || !dt.IsNative():
		common, err := dtype.Promote(s.found, dt)
		if err != nil && s.asked.IsZero() && s.inScript() {
			common, err = dtype.Object, nil
		}
		s.found = fault.Must(common, err)
	}
}

// addText widens the dtype for a string, without making a dtype for each length.
func (s *survey) addText(like dtype.DType, n int) {
	if s.found.Kind() != like.Kind() || s.found.Chars() < n {
		s.add(like.WithLength(n))
	}
}

func (s *survey) addArray(a *core.Array) {
	switch from := a.DType(); {
	case !s.open():
	case s.asked.IsZero():
		s.add(from)
	case from == dtype.Object, from.Kind() == dtype.KindString:
		load := Loader(a)
		Zip(s.Env, a.Shape(), []*core.Array{a}, func(at []unsafe.Pointer) { s.addScalar(load(from, at[0])) })
	case s.asked.IsText() && from.IsTime() && a.NDim() == 0:
		core.Guard(func() { s.addText(s.asked, len(scalarText(from, a.Data()))) }, a)
	case s.asked.IsTime() && from.IsText():
		core.Guard(func() {
			for offset := range a.Strided().Offsets {
				s.addScalar(Load(from, a.At(offset)))
			}
		}, a)
	default:
		s.add(Sized(s.asked, from))
	}
}

// Sized returns to, with the length or the unit that it lacks taken from the type from.
func Sized(to, from dtype.DType) dtype.DType {
	switch unit, _ := to.Unit(); {
	case to.IsTime() && from.IsTime() && unit == dtype.Generic:
		return to.WithUnit(from.Unit())
	case !to.IsUnsized():
		return to
	case !to.IsText() && from.Kind() == dtype.KindVoid:
		return from
	case !to.IsText():
		return dtype.Void(from.ItemSize())
	case from.IsTime():
		return to.WithLength(chrono.TextLen(from))
	case from.IsNumeric():
		return to.WithLength(fault.Must(dtype.Promote(from, to)).Chars())
	}
	return to.WithLength(max(from.Chars(), 1))
}

func (s *survey) addScalar(x any) {
	if s.poll(); !s.asked.IsZero() {
		x = s.lowered(x, s.asked)
	}
	switch a, isArray := s.array(x); {
	case isArray && a.NDim() == 0 && !a.DType().HasObject():
		s.addArray(a)
	case isArray || IsSequence(x):
		failSequence(s.asked, x)
	case s.asked.IsText():
		s.addText(s.asked, textLength(x))
	case s.asked.IsTime():
		s.add(timeType(s.asked.Native(), plain(x)))
	case !s.asked.IsZero():
		b, _ := x.(core.Bytes) // anything else fails when it is stored
		s.add(dtype.Void(len(b)))
	default:
		s.addOwnType(plain(x))
	}
}

func (s *survey) addOwnType(x any) {
	switch x := x.(type) {
	case string:
		s.addText(anyStr(), utf8.RuneCountInString(x))
	case core.Bytes:
		s.addText(anyBytes(), len(x))
	case *big.Int:
		s.add(dtype.Object)
	case time.Time, time.Duration:
		s.add(s.describe(reflect.TypeOf(x)).dtype)
	default:
		switch v := reflect.ValueOf(x); {
		case isStruct(v) && fault.ScriptType(x) == "":
			s.addStruct(v)
		case s.inScript() || fault.ScriptType(x) != "" || x == nil && s.ndim > 0:
			s.add(dtype.Object)
		default: // in Go this is more often a mistake
			fault.Raise(fault.Type, "cannot make an array from a value of type '%s', unless the dtype Object is asked for", fault.TypeName(x))
		}
	}
}

func (s *survey) addStruct(v reflect.Value) {
	sameAsLast := v.Type() == s.lastStruct
	declared := s.describe(v.Type()).dtype
	if declared.IsZero() {
		fault.Must(dtype.ForType(v.Type()))
	}
	s.lastStruct = v.Type()
	if sameAsLast {
		s.found = widen(s.found, declared, v)
	} else {
		s.add(widen(declared, declared, v))
	}
}

func textLength(v any) int {
	s, isBytes := mustText(v)
	if isBytes {
		return len(s)
	}
	return utf8.RuneCountInString(s)
}

var (
	anyStr   = sync.OnceValue(func() dtype.DType { return dtype.Str(0) })
	anyBytes = sync.OnceValue(func() dtype.DType { return dtype.Bytes(0) })
)
