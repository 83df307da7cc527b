package value

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/np"
)

// An array whose buffer may be reused lies only in transparent values, and those only in
// registers, cells and fields. It escapes for good on its way into anything else, so no other
// value need be looked into. See host/reuse.go.

// Tuples are transparent up to this length and nesting.
const maxTransparentItems, maxTransparentDepth = 8, 2

// IsTransparent reports whether EachArray finds every array in x that has not escaped, and x calls no script code.
func IsTransparent(x any) bool { return isTransparent(x, maxTransparentDepth) }

func isTransparent(x any, depth int) bool {
	switch x := x.(type) {
	case *np.Array:
		return kernel.Handles((*core.Array)(x).DType())
	case *Virtual, float64, int, nil, Scalar, bool, complex128, string, Slice, EllipsisValue, dtype.DType, Range, *Site:
		return true
	case *Method:
		return x.Fn.KeepsNothing && isTransparent(x.Self, 0)
	case Tuple:
		if depth == 0 || len(x) > maxTransparentItems {
			return false
		}
		for _, item := range x {
			if !isTransparent(item, depth-1) {
				return false
			}
		}
		return true
	}
	return false
}

// EachArray visits the arrays in memory that x holds, as far as it is transparent.
func EachArray(x any, visit func(*core.Array)) { eachArray(x, maxTransparentDepth, visit) }

func eachArray(x any, depth int, visit func(*core.Array)) {
	switch x := x.(type) {
	case *np.Array:
		kernel.Inputs((*core.Array)(x), visit)
	case *Virtual:
		eachArray(x.expr, 0, visit)
	case *Method:
		eachArray(x.Self, 0, visit)
	case Tuple:
		if depth > 0 && len(x) <= maxTransparentItems {
			for _, item := range x {
				eachArray(item, depth-1, visit)
			}
		}
	}
}

// counter is the jitcode.Counter of scripts.
type counter struct{}

func init() { jitcode.Counter = counter{} }

func (c counter) Swap(old, new any) {
	if _, changes := new.(*Virtual); changes {
		c.Escape(new)
	}
	EachArray(new, func(a *core.Array) { a.Hold(1) })
	EachArray(old, func(a *core.Array) { a.Hold(-1) })
}

func (counter) Escape(x any) {
	if v, ok := x.(*Virtual); ok {
		v.escaped = true
	}
	EachArray(x, func(a *core.Array) { a.Unwatch() })
}

func (c counter) Built(object any, parts []jitcode.Value) {
	if _, isSlice := object.(Slice); isSlice || !IsTransparent(object) {
		for _, part := range parts {
			c.Escape(part.Ref)
		}
	}
}
