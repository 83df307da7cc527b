package dtype

import (
	"strings"

	"github.com/numjit/numjit/internal/base/fault"
)

// A Category is one of NumPy's abstract scalar types, such as np.floating.
type Category struct{ kinds string }

// The categories. As in NumPy, timedelta64 counts as a signed integer and bool as no number.
var (
	Number          = Category{"iumfc"}
	Integer         = Category{"ium"}
	SignedInteger   = Category{"im"}
	UnsignedInteger = Category{"u"}
	Inexact         = Category{"fc"}
	Floating        = Category{"f"}
	ComplexFloating = Category{"c"}
	Flexible        = Category{"SUV"}
	Character       = Category{"SU"}
)

// IsSubDType reports whether d belongs to a category: NumPy's issubdtype.
// To ask whether two dtypes have one scalar type, compare their [DType.Num].
func IsSubDType(d DType, c Category) bool { return strings.IndexByte(c.kinds, byte(d.Kind())) >= 0 }

var arrayAPIKinds = map[string]string{
	"bool": "b", "signed integer": "i", "unsigned integer": "u", "integral": "iu",
	"real floating": "f", "complex floating": "c", "numeric": "iufc",
}

// IsDType reports whether d is of one of the named kinds: NumPy's isdtype. The names are
// "bool", "signed integer", "unsigned integer", "integral", "real floating",
// "complex floating" and "numeric". It panics on any other.
func IsDType(d DType, kinds ...string) bool {
	var c Category
	for _, name := range kinds {
		if arrayAPIKinds[name] == "" {
			fault.Raise(fault.Value, "kind argument is a string, but '%s' is not a known kind name.", name)
		}
		c.kinds += arrayAPIKinds[name]
	}
	return IsSubDType(d, c)
}
