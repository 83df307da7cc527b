package fault

import (
	"fmt"
	"reflect"
	"strings"
)

// maxShown is how many values a message may quote from one argument.
const maxShown = 200

// Shorten replaces by its type each of a format's arguments that is too large to print, such
// as a list that contains itself, and each that only Go could read.
func Shorten(format string, args []any) {
	if strings.Contains(format, "%T") {
		return
	}
	for i, x := range args {
		switch room := maxShown; {
		case printsItself(x):
		case isOpaque(x, 0):
			args[i] = "<" + TypeName(x) + ">"
		case !fits(reflect.Indirect(reflect.ValueOf(x)), &room):
			args[i] = "a large " + TypeName(x)
		}
	}
}

func printsItself(x any) bool {
	switch x.(type) {
	case error, fmt.Stringer:
		return true
	}
	return false
}

// fits takes from room one for each value that package fmt would print of v.
func fits(v reflect.Value, room *int) bool {
	if *room--; *room < 0 {
		return false
	}
	switch v.Kind() {
	case reflect.Interface:
		return fits(v.Elem(), room)
	case reflect.Struct:
		for i := range v.NumField() {
			if !fits(v.Field(i), room) {
				return false
			}
		}
	case reflect.Slice, reflect.Array, reflect.Map:
		if v.Kind() != reflect.Map && v.Type().Elem().Kind() == reflect.Uint8 {
			return true // text
		}
		for _, item := range v.Seq2() {
			if !fits(item, room) {
				return false
			}
		}
	}
	return true
}
