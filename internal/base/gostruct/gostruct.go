// Package gostruct finds the fields of a Go struct that a record stands for.
package gostruct

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
)

// A Field is an exported field of a struct, with its `np:"name,dtype"` tag read.
type Field struct {
	Name   string
	DType  string // empty unless the tag gives one
	Type   reflect.Type
	Offset int
	Index  []int // for FieldByIndex
}

var cache sync.Map // reflect.Type to []Field

// Fields lists the fields of the struct type t. Those of an embedded struct with no tag
// are listed in its place. The caller must not change the result.
func Fields(t reflect.Type) []Field {
	fields, ok := cache.Load(t)
	if !ok {
		fields, _ = cache.LoadOrStore(t, appendFields(nil, t, 0, nil))
	}
	return fields.([]Field)
}

func appendFields(fields []Field, t reflect.Type, offset int, path []int) []Field {
	for f := range t.Fields() {
		tag := f.Tag.Get("np")
		name, dt, _ := strings.Cut(tag, ",")
		index := slices.Concat(path, f.Index)
		switch {
		case f.Anonymous && tag == "" && f.Type.Kind() == reflect.Struct && f.Type != reflect.TypeFor[time.Time]():
			fields = appendFields(fields, f.Type, offset+int(f.Offset), index)
		case f.IsExported() && tag != "-":
			fields = append(fields, Field{cmp.Or(name, f.Name), dt, f.Type, offset + int(f.Offset), index})
		}
	}
	return fields
}

// HasPointers reports whether the memory of a value of type t holds a pointer.
func HasPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return HasPointers(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if HasPointers(f.Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128
}
