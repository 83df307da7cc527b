package value

import (
	"reflect"
	"strings"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
)

// The packages below know nothing of scripts, but must name their values in errors.
func init() {
	language := strings.TrimSuffix(reflect.TypeFor[Run]().PkgPath(), "value")
	fault.ScriptType = func(x any) string {
		t := reflect.TypeOf(x)
		switch x.(type) {
		case nil, *np.Array:
			return ""
		}
		if t.Kind() == reflect.Pointer {
			if reflect.ValueOf(x).IsNil() { // only Go has those
				return ""
			}
			if TypeOf(x) != ObjectType && !IsInt(x) {
				return TypeName(x)
			}
			t = t.Elem()
		}
		if strings.HasPrefix(t.PkgPath(), language) && t.Kind() == reflect.Struct {
			return TypeName(x)
		}
		return ""
	}
}
