package fault

import (
	"cmp"
	"math/big"
	"reflect"
	"strings"
)

// ScriptType names the type of a value that only scripts have, and gives "" for any other.
// The language sets it while packages initialise.
var ScriptType = func(any) string { return "" }

// TypeName names the type of x: as Python would, if it stands for one of Python's.
func TypeName(x any) string {
	switch x := x.(type) {
	case interface{ TypeName() string }:
		return x.TypeName()
	case nil:
		return "NoneType"
	case string:
		return "str"
	case *big.Int:
		return "int"
	case []any:
		return "list"
	case map[string]any:
		return "dict"
	case func(...any) any:
		return "function"
	}
	t := reflect.TypeOf(x)
	if name := t.Name(); name == "Tuple" || name == "Bytes" { // those of package core, which lies above
		return strings.ToLower(name)
	}
	return cmp.Or(ScriptType(x), t.String())
}

// isOpaque reports whether x came from a script, and package fmt would print its insides.
func isOpaque(x any, depth int) bool {
	switch x.(type) {
	case nil, map[string]any, func(...any) any:
		return true
	}
	if v := reflect.ValueOf(x); v.Kind() == reflect.Slice && v.Type().Elem() == reflect.TypeFor[any]() {
		for i := 0; i < min(v.Len(), maxShown) && depth < 2; i++ {
			if isOpaque(v.Index(i).Interface(), depth+1) {
				return true
			}
		}
		return false
	}
	return !printsItself(x) && ScriptType(x) != ""
}
