package bind

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// Arrays is what bindings must know of NumPy's objects. The package that defines those fills it in.
var Arrays struct {
	Operand  func(r *value.Run, x any) any         // x as package np takes it
	Data     func(r *value.Run, x any) any         // the same, where a sequence can only stand for its array
	Keyword  func(r *value.Run, x any) any         // Operand, with dicts, classes and functions as Go's
	DType    func(r *value.Run, x any) dtype.DType // np.dtype(x)
	Scalar   func(r *value.Run, a *np.Array) any   // the element of a 0-d array, as a NumPy scalar
	Items    func(a *np.Array) any                 // a.tolist(), for FromGo
	IsScalar func(x any) bool                      // np.isscalar(x)
	Generic  *value.Type                           // np.generic
	// Dispatch carries out a call that has a foreign argument. The owner is nil unless b is a method.
	Dispatch func(r *value.Run, b *value.Builtin, owner *value.Type, args []any, kw []value.Keyword, temp value.Op) any
}

// An ArrayHolder is an object that NumPy's functions take as an array.
type ArrayHolder interface{ AsArray() *np.Array }

// ToArray is np.asarray(x).
func ToArray(r *value.Run, x any) *np.Array {
	if a, ok := x.(*np.Array); ok {
		return a
	}
	return np.AsArray(Arrays.Data(r, x), Env(r))
}

// listAsArray is Arrays.Operand, but makes the array of a sequence itself.
func listAsArray(r *value.Run, x any) any {
	switch x = Arrays.Data(r, x); x.(type) {
	case []any, value.Tuple:
		return np.AsArray(x, Env(r))
	}
	return x
}
