package numpy

import "github.com/numjit/numjit/internal/lang/value"

// A mappingProxy is a dict that scripts cannot change.
type mappingProxy struct{ Dict *value.Dict }

func defineMappingProxy() {
	dict := func(x any) any {
		if proxy, ok := x.(mappingProxy); ok {
			return proxy.Dict
		}
		return x
	}
	value.Register[mappingProxy](&value.Type{Name: "mappingproxy", Slots: value.Slots{
		Repr:     func(r *value.Run, x any) string { return "mappingproxy(" + value.Repr(r, dict(x)) + ")" },
		Str:      func(r *value.Run, x any) string { return value.Repr(r, dict(x)) },
		Len:      func(r *value.Run, x any) int { return value.Len(r, dict(x)) },
		Iter:     func(r *value.Run, x any) value.Iterator { return value.Iter(r, dict(x)) },
		Contains: func(r *value.Run, x, key any) bool { return value.Contains(r, dict(x), key) },
		GetItem:  func(r *value.Run, x, key any) any { return value.GetItem(r, dict(x), key) },
		Binary: func(r *value.Run, op value.Op, x, y any) (any, bool) {
			return value.Binary(r, op, dict(x), dict(y)), true
		},
		Attr: func(r *value.Run, x any, name string) (any, bool) {
			switch name {
			case "get", "keys", "values", "items", "copy", "__reversed__":
				return value.LookupAttr(r, dict(x), name)
			}
			return nil, false
		},
	}})
}
