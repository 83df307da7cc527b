package np

import (
	"github.com/numjit/numjit/internal/core"
	"github.com/numjit/numjit/internal/kernel"
	"github.com/numjit/numjit/internal/ops"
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
			args[i] = newScalar(nil, x, dt)
		default:
			if a := args[i]; a == nil || a.DType() != dt || !a.Is(core.CContiguous) || !core.SameShape(a, like) {
				return nil
			}
		}
	}
	return kernel.ApplyLike(loop, like, args[:len(operands)]...)
}
