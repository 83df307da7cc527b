package core

import (
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
)

// Any returns the value of a keyword, or nil if it was not given.
func (c *Call) Any(key string) any {
	v := c.given(key)
	if _, none := v.(None); none {
		return nil
	}
	return v
}

// IsNone reports whether a keyword was given as None.
func (c *Call) IsNone(key string) bool {
	_, none := c.given(key).(None)
	return none
}

// Has reports whether a keyword was given.
func (c *Call) Has(key string) bool { return c.Any(key) != nil }

// keyword returns the value of key as converted by as, or fallback if it was not given.
func keyword[T any](c *Call, key string, fallback T, want string, as func(any) (T, bool)) T {
	v := c.Any(key)
	if v == nil {
		return fallback
	}
	converted, ok := as(v)
	if !ok {
		c.Fail(fault.Type, "%s must be %s, not %v", key, want, v)
	}
	return converted
}

// Int returns an integer keyword.
func (c *Call) Int(key string, fallback int) int {
	return keyword(c, key, fallback, "an integer", AsInt)
}

// Ints returns a keyword that is one integer or several, or nil if it was not given.
func (c *Call) Ints(key string) []int {
	return keyword(c, key, nil, "an integer or a sequence of integers", AsInts)
}

// Float returns a real keyword.
func (c *Call) Float(key string, fallback float64) float64 {
	return keyword(c, key, fallback, "a real number", AsFloat)
}

// Bool returns a keyword that is a bool, or a number taken for its truth.
func (c *Call) Bool(key string, fallback bool) bool {
	return keyword(c, key, fallback, "a bool", func(v any) (bool, bool) {
		x, ok := AsFloat(v)
		return x != 0, ok
	})
}

// String returns a text keyword.
func (c *Call) String(key, fallback string) string {
	return keyword(c, key, fallback, "a string", func(v any) (string, bool) {
		if ascii, ok := v.(Bytes); ok {
			return string(ascii), true
		}
		s, ok := v.(string)
		return s, ok
	})
}

// Choice returns a keyword that is one of choices; the first is the default.
func (c *Call) Choice(key string, choices ...string) string {
	return c.choose(Option{key, c.String(key, choices[0])}, choices)
}

func (c *Call) choose(o Option, choices []string) string {
	s, _ := o.value.(string)
	if !slices.Contains(choices, s) {
		c.Fail(fault.Value, "%s must be one of '%s' (got '%v')", o.key, strings.Join(choices, "', '"), o.value)
	}
	return s
}

// DType returns the dtype keyword, or the zero DType.
func (c *Call) DType() dtype.DType {
	return keyword(c, "dtype", dtype.DType{}, "a dtype", func(v any) (dtype.DType, bool) {
		if spelling, ok := v.(string); ok {
			return fault.Must(dtype.Parse(spelling)), true
		}
		dt, ok := v.(dtype.DType)
		return dt, ok
	})
}

// Casting returns the casting keyword.
func (c *Call) Casting(fallback dtype.Casting) dtype.Casting {
	mode := c.ValueCasting(fallback)
	if mode == dtype.SameValue {
		c.Fail(fault.Value, "only astype takes the casting 'same_value'")
	}
	return mode
}

// ValueCasting is Casting for a function that can check the values too.
func (c *Call) ValueCasting(fallback dtype.Casting) dtype.Casting {
	return keyword(c, "casting", fallback, "a casting mode", func(v any) (dtype.Casting, bool) {
		if name, ok := v.(string); ok {
			return fault.Must(dtype.ParseCasting(name)), true
		}
		mode, ok := v.(dtype.Casting)
		return mode, ok
	})
}

// Axis returns the single axis keyword, counted from the front.
func (c *Call) Axis(fallback, ndim int) int { return layout.Axis(c.Int("axis", fallback), ndim) }

// Axes returns the axes that the axis keyword names, or all if it was not given.
func (c *Call) Axes(ndim int) layout.AxisSet {
	if !c.Has("axis") {
		return layout.AllAxes(ndim)
	}
	return layout.Axes(c.Ints("axis"), ndim)
}

// OrderLetter returns the order keyword: 'C', 'F', 'A' or 'K'.
func (c *Call) OrderLetter(fallback byte) byte {
	if !c.Has("order") {
		return fallback
	}
	return c.choose(Option{"order", strings.ToUpper(c.String("order", ""))}, []string{"C", "F", "A", "K"})[0]
}

// Order returns the layout that the order keyword asks of a new array of ndim axes.
// 'A' and 'K' follow like, and are refused if that is nil.
func (c *Call) Order(fallback byte, ndim int, like *Array) layout.Order {
	switch letter := c.OrderLetter(fallback); {
	case letter == 'C':
	case letter == 'F':
		return layout.Fortran(ndim)
	case like == nil:
		c.Fail(fault.Value, "only 'C' or 'F' order is permitted")
	case letter == 'K' && like.NDim() == ndim:
		return like.Order()
	case letter == 'A' && like.Is(FContiguous) && !like.Is(CContiguous):
		return layout.Fortran(ndim)
	}
	return nil
}

// A Lister is an array seen from below package np: it gives its elements as nested
// lists of Go values, or a 0-d array's one element.
type Lister interface{ ToList() any }

func plain(v any) reflect.Value {
	if a, ok := v.(Lister); ok {
		v = a.ToList()
	}
	return reflect.ValueOf(v)
}

// AsInt converts a bool, any Go integer or a 0-d integer array.
func AsInt(v any) (int, bool) {
	if n, ok := v.(int); ok {
		return n, true
	}
	switch r := plain(v); {
	case r.CanInt():
		return int(r.Int()), true
	case r.CanUint():
		return int(min(r.Uint(), math.MaxInt)), true
	case r.Kind() != reflect.Bool:
		return 0, false
	case r.Bool():
		return 1, true
	}
	return 0, true
}

// AsFloat converts a bool, any real Go number or a 0-d real array.
func AsFloat(v any) (float64, bool) {
	switch r := plain(v); {
	case !r.IsValid():
		return 0, false
	case r.CanFloat():
		return r.Float(), true
	default:
		if half, ok := r.Interface().(interface{ Float32() float32 }); ok {
			return float64(half.Float32()), true
		}
		if r.CanUint() {
			return float64(r.Uint()), true
		}
	}
	n, ok := AsInt(v)
	return float64(n), ok
}

// AsInts converts what AsInt does, or a sequence of such, to a non-nil slice.
func AsInts(v any) ([]int, bool) {
	r := plain(v)
	if r.Kind() != reflect.Slice && r.Kind() != reflect.Array {
		n, ok := AsInt(v)
		return []int{n}, ok
	}
	ints := make([]int, r.Len())
	for i := range ints {
		var ok bool
		if ints[i], ok = AsInt(r.Index(i).Interface()); !ok {
			return nil, false
		}
	}
	return ints, true
}
