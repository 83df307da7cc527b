package value

import (
	"math/big"

	"github.com/numjit/numjit/internal/base/arith"
)

// AsIndex returns x as an int of any size, if it may stand where an integer must.
func AsIndex(x any) (any, bool) {
	switch n := x.(type) {
	case int, uint, *big.Int:
		return x, true
	case bool:
		return arith.OneIf(n), true
	case *Virtual:
		return nil, false
	}
	if t := TypeOf(x); t.Index != nil {
		return t.Index(x)
	}
	return nil, false
}

// Integer is AsIndex that raises TypeError for other values.
func Integer(x any) any {
	n, ok := AsIndex(x)
	if !ok {
		Raise(TypeError, "'%s' object cannot be interpreted as an integer", TypeName(x))
	}
	return n
}

// Int is Integer for a result that must fit a Go int.
func Int(x any) int {
	if n, ok := x.(int); ok {
		return n
	}
	n, ok := Integer(x).(int)
	if !ok {
		Raise(OverflowError, "int too large to convert to a 64-bit signed integer")
	}
	return n
}

// Plain returns the built-in value that x converts to, such as the float of a
// NumPy scalar. Other values come back as they are.
func Plain(r *Run, x any) any {
	if IsNumber(x) {
		return x
	}
	if t := TypeOf(x); t.Plain != nil {
		return t.Plain(r, Force(r, x))
	}
	return x
}

// Float converts a real number of any type.
func Float(r *Run, x any) float64 {
	n := Plain(r, x)
	if c, ok := n.(complex128); ok && TypeOf(x).Class == nil && TypeOf(x) != ArrayType && !IsNumber(x) {
		return real(c) // as NumPy does for its scalars, with a warning
	}
	if rank := rankOf(n); rank != intRank && rank != floatRank {
		Raise(TypeError, "must be a real number, not '%s'", TypeName(x))
	}
	return toFloat(n)
}

// Complex converts a number of any type.
func Complex(r *Run, x any) complex128 {
	n := Plain(r, x)
	if !IsNumber(n) {
		Raise(TypeError, "must be a number, not '%s'", TypeName(x))
	}
	return toComplex(n)
}

// AsString returns the text of a str or of NumPy's subclass of it.
func AsString(r *Run, x any) (string, bool) {
	if s, ok := x.(string); ok || !TypeOf(x).IsSubclass(StrType) {
		return s, ok
	}
	return Plain(r, x).(string), true
}

// String is AsString that raises TypeError for other values.
func String(r *Run, x any) string {
	s, ok := AsString(r, x)
	if !ok {
		Raise(TypeError, "expected a str, not '%s'", TypeName(x))
	}
	return s
}

// Items returns the items of a list or tuple, without copying them.
func Items(x any) ([]any, bool) {
	switch x := x.(type) {
	case Tuple:
		return x, true
	case *List:
		return x.Items, true
	case *NamedTuple:
		return x.Items, true
	case *Instance:
		if x.Map.Type.Class.keepsItems {
			return Items(Unwrap(x))
		}
	}
	return nil, false
}

// TupleOf returns the items of a Go slice, which must be values, as a tuple.
func TupleOf[T any](items []T) Tuple {
	t := make(Tuple, len(items))
	for i, item := range items {
		t[i] = item
	}
	return t
}
