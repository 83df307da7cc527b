package bind

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// A Style is the set of words after a signature's "->".
type Style uint8

// The styles.
const (
	KeepArray Style = 1 << iota
	AsPython
	AsNumPy
	asList
	fused
	lazy
	view
	likeFirst
)

func parseStyle(words string) (s Style) {
	for word := range strings.FieldsFuncSeq(words, func(c rune) bool { return !unicode.IsLetter(c) }) {
		i := slices.Index([]string{"array", "python", "numpy", "list", "fused", "lazy", "view", "same"}, word)
		if i < 0 {
			panic("bind: unknown result style " + word)
		}
		s |= 1 << i
	}
	return s
}

var resultConverters = map[reflect.Type]func(any) any{}

// Result says how a result of type T becomes a script's value. Call it from init.
func Result[T any](convert func(T) any) {
	resultConverters[reflect.TypeFor[T]()] = func(x any) any { return convert(x.(T)) }
}

// FromGo converts a result of a Go function to a script's value.
func FromGo(r *value.Run, x any) any { return Style(0).Convert(r, x) }

// Convert is FromGo in the style s.
func (s Style) Convert(r *value.Run, x any) any {
	switch v := x.(type) {
	case *np.Array:
		return s.Array(r, v)
	case nil, string, value.Bytes:
		return x
	case []byte:
		return value.Bytes(v)
	case results:
		return value.Tuple(s.items(r, reflect.ValueOf(v)))
	case []any:
		return value.NewList(s.items(r, reflect.ValueOf(v)))
	case value.Tuple:
		return value.Tuple(s.items(r, reflect.ValueOf(v)))
	case map[string]any:
		d := value.NewDict()
		for _, key := range slices.Sorted(maps.Keys(v)) {
			d.Set(r, key, s.Convert(r, v[key]))
		}
		return d
	}
	if t := value.TypeOf(x); t != value.ObjectType && !value.IsNumber(x) {
		return x
	} else if t == value.ObjectType && resultConverters[reflect.TypeOf(x)] != nil {
		return resultConverters[reflect.TypeOf(x)](x)
	}
	return s.reflected(r, reflect.ValueOf(x))
}

// Array converts an array, of which only a 0-d one changes.
func (s Style) Array(r *value.Run, a *np.Array) any {
	switch {
	case a == nil:
		return nil
	case a.NDim() > 0 || s&KeepArray != 0:
		return a
	case s&AsPython != 0:
		return FromGo(r, Arrays.Items(a))
	}
	return Arrays.Scalar(r, a)
}

func (s Style) reflected(r *value.Run, v reflect.Value) any {
	number := v.CanInt() || v.CanUint() || v.CanFloat() || v.CanComplex() || v.Kind() == reflect.Bool
	switch {
	case number && s&AsNumPy != 0:
		return Arrays.Scalar(r, np.AsArray(v.Interface()))
	case v.CanInt():
		return int(v.Int())
	case v.CanUint():
		return value.FromUint(v.Uint())
	case v.CanFloat():
		return v.Float()
	case v.CanComplex():
		return v.Complex()
	}
	switch v.Kind() {
	case reflect.Bool:
		return v.Bool()
	case reflect.String:
		return v.String()
	case reflect.Slice, reflect.Array:
		if s&asList != 0 {
			return value.NewList(s.items(r, v))
		}
		return value.Tuple(s.items(r, v))
	case reflect.Struct:
		return s.namedTuple(r, v)
	}
	if !v.Comparable() {
		value.Raise(value.TypeError, "the result has no form in scripts")
	}
	return v.Interface()
}

func (s Style) items(r *value.Run, v reflect.Value) []any {
	r.Enter()
	defer r.Leave()
	var l value.List
	l.Grow(r, v.Len())
	items := l.Items[:v.Len()]
	for i := range items {
		r.Tick()
		items[i] = s.Convert(r, v.Index(i).Interface())
	}
	return items
}

func (s Style) namedTuple(r *value.Run, v reflect.Value) *value.NamedTuple {
	t := &value.NamedTuple{Name: v.Type().Name()}
	for field, item := range v.Fields() {
		if field.IsExported() {
			t.Fields = append(t.Fields, cmp.Or(field.Tag.Get("py"), snakeCase(field.Name)))
			t.Items = append(t.Items, s.Convert(r, item.Interface()))
		}
	}
	return t
}

func snakeCase(name string) string {
	var b strings.Builder
	for i, c := range name {
		if i > 0 && unicode.IsUpper(c) && unicode.IsLower(rune(name[i-1])) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(c))
	}
	return b.String()
}
