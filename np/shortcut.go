package np

import (
	"math"
	"sync/atomic"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/internal/engine/ops"
)

// shortcut calls a ufunc in the cases that leave nothing to decide: on arrays in C order
// of one dtype and shape, or on a lazy one of floats and a Go number. Otherwise it
// returns nil.
func shortcut(u *ops.Ufunc, opts []Option, operands []any) *core.Array {
	var out *Array
	for _, o := range opts {
		switch v := core.Option(o).Value().(type) {
		case *Array:
			out = v
			if core.Option(o).Key() != "out" {
				return nil
			}
		case *core.Env:
			if v.PromotesByValue() || v != nil && v.Explain != nil {
				return nil
			}
		default:
			return nil
		}
	}
	x, _ := operands[0].(*Array)
	y, _ := operands[len(operands)-1].(*Array)
	switch {
	case len(operands) > 2 || x == nil && y == nil:
		return nil
	case x != nil && y != nil && !x.IsLazy() && !y.IsLazy():
		return kernel.Direct(u, x.core(), y.core(), out.optional())
	case out != nil:
		return nil
	}
	return lazyShortcut(u, operands, [2]*core.Array{x.optional(), y.optional()})
}

func lazyShortcut(u *ops.Ufunc, operands []any, args [2]*core.Array) *core.Array {
	like := args[0]
	if like == nil || args[1] != nil && args[1].Is(core.Lazy) {
		like = args[1]
	}
	dt := like.DType()
	loop := kernel.UniformLoop(u, dt)
	if !like.Is(core.Lazy|core.CContiguous) || like.Size() < 2 || loop == nil || loop.Out[0] != dt || like.Env().PromotesByValue() {
		return nil
	}
	for i, x := range operands {
		switch x.(type) {
		case int, float64:
			if !dt.IsInexact() {
				return nil
			}
			args[i] = constantOf(x, dt)
		default:
			if a := args[i]; a == nil || a.DType() != dt || !a.Is(core.CContiguous) || !core.SameShape(a, like) {
				return nil
			}
		}
	}
	return kernel.ApplyLike(loop, like, args[:len(operands)]...)
}

// A constant is a Go number as the operand of expressions, which only ever read it.
type constant struct {
	number any
	array  *core.Array
}

// constants holds some recent ones, as a program builds the same expressions again and again.
var constants [64]atomic.Pointer[constant]

// constantOf returns an int or a float64 as a scalar of dtype dt.
func constantOf(number any, dt dtype.DType) *core.Array {
	value, isFloat := number.(float64)
	if !isFloat {
		value = float64(number.(int))
	}
	// The sign bit chooses between two slots, so 0.0 is never taken for -0.0.
	bits := math.Float64bits(value)
	magnitude, sign := bits<<1, bits>>63
	pair := (magnitude + uint64(dt.Num())) * 0x9E3779B97F4A7C15 >> 59 // the top five bits of a hash
	slot := &constants[2*pair+sign]
	if c := slot.Load(); c != nil && c.number == number && c.array.DType() == dt {
		return c.array
	}
	c := &constant{number, newScalar(nil, number, dt)}
	slot.Store(c)
	return c.array
}
