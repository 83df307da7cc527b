package gostruct

import (
	"reflect"
	"strings"
	"time"
)

// Nullable returns the type of the value that t may hold, if t stands for a column that can
// be NULL: a pointer to a number, bool, string or time, or one of database/sql's Null types.
func Nullable(t reflect.Type) (held reflect.Type, ok bool) {
	switch {
	case t.Kind() == reflect.Pointer:
		held = t.Elem()
	case t.Kind() == reflect.Struct && t.PkgPath() == "database/sql" && strings.HasPrefix(t.Name(), "Null"):
		held = t.Field(0).Type
	default:
		return nil, false
	}
	return held, held.Kind() <= reflect.Complex128 || held.Kind() == reflect.String || held == reflect.TypeFor[time.Time]()
}

// Held returns the value in v, whose type is Nullable, and false for NULL.
func Held(v reflect.Value) (reflect.Value, bool) {
	if v.Kind() == reflect.Pointer {
		return v.Elem(), !v.IsNil()
	}
	return v.Field(0), v.Field(1).Bool()
}

// Hold stores x in v, whose type is Nullable. A pointer keeps x's address.
func Hold(v, x reflect.Value) {
	if v.Kind() == reflect.Pointer {
		v.Set(x.Addr())
		return
	}
	v.Field(0).Set(x)
	v.Field(1).SetBool(true)
}
