// Package value holds the values of scripts and the operations that compiled
// code performs on them.
//
// A value is a Go any. None is nil. An int has the first of these Go types that
// holds it: int, uint, or a *big.Int that never changes. The other numbers are bool,
// float64 and complex128, and str is string. The other built-in types are declared here. Any further Go type takes part through a [Type] whose
// [Slots] say what it can do.
//
// An operation fails by panicking with an [*Exception] or a *fault.Error, and
// [Caught] turns either into the former.
package value

import (
	"math"
	"math/big"

	"github.com/numjit/numjit/internal/array/core"
)

type (
	// Tuple is Python's tuple. It is never changed once built.
	Tuple = core.Tuple
	// Bytes is Python's bytes.
	Bytes = core.Bytes
)

// Slice is the value of start:stop:step. A part that was left out is nil.
type Slice struct{ Start, Stop, Step any }

// EllipsisValue is the type of [Ellipsis].
type EllipsisValue struct{}

// Ellipsis is the value of "...".
var Ellipsis any = EllipsisValue{}

// NamedTuple is a tuple whose items are also attributes.
type NamedTuple struct {
	Name   string
	Fields []string
	Items  Tuple
}

// Is reports whether x and y are the same object. Immutable values have no
// identity, so those of one type that are equal count as the same.
func Is(x, y any) bool {
	switch x := x.(type) {
	case Tuple:
		y, ok := y.(Tuple)
		return ok && len(x) == len(y) && (len(x) == 0 || &x[0] == &y[0])
	case Slice:
		y, ok := y.(Slice)
		return ok && isBound(x.Start, y.Start) && isBound(x.Stop, y.Stop) && isBound(x.Step, y.Step)
	case *DType:
		y, ok := y.(*DType)
		return ok && sameDType(x, y)
	case *big.Int:
		y, ok := y.(*big.Int)
		return ok && x.Cmp(y) == 0
	case float64:
		y, ok := y.(float64)
		return ok && (math.Float64bits(x) == math.Float64bits(y) || x != x && y != y)
	}
	return x == y
}

// isBound is Is for the parts of slices. It compares the address of one that is a slice
// itself, as those may nest without limit.
func isBound(x, y any) bool {
	if _, nested := x.(Slice); nested {
		return boxOf(x) == boxOf(y)
	}
	return Is(x, y)
}

// Truth is bool(x).
func Truth(r *Run, x any) bool {
	switch x := x.(type) {
	case bool:
		return x
	case nil:
		return false
	case int:
		return x != 0
	case float64:
		return x != 0
	case complex128:
		return x != 0
	case string:
		return x != ""
	}
	t := TypeOf(x)
	if t.Truth != nil {
		return t.Truth(r, Force(r, x))
	}
	n, sized := length(r, x)
	return !sized || n != 0
}
