package task

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// fused returns the value of a node that fuses, given those of its arguments.
func (f *frame) fused(r request, args []*np.Array) *np.Array {
	switch n := r.node; n.Kind {
	case graph.Ufunc:
		return f.ufunc(n, args)
	case graph.Cast:
		return args[0].Lazy().AsType(n.Type())
	case graph.View:
		shape := r.box.Shape()
		return view(args[0], func(h *core.Array) *core.Array {
			strides, offset := make([]int, len(shape)), 0
			for i, axis := range n.Axes {
				if stride := h.Strides()[i]; axis.Step > 0 {
					strides[axis.To] = stride
				} else if axis.Step < 0 {
					strides[axis.To], offset = -stride, offset+stride*(h.Shape()[i]-1)
				}
			}
			return h.View(h.DType(), offset, shape, strides)
		})
	}
	return f.call(r, args)
}

// view returns a view of a, which is lazy if a is.
func view(a *np.Array, viewer kernel.Viewer) *np.Array {
	if a.IsLazy() {
		return array(kernel.View(npcall.Header(a), viewer))
	}
	return array(viewer(npcall.Header(a)))
}

func (f *frame) ufunc(n *graph.Node, args []*np.Array) *np.Array {
	operands := make([]any, len(args))
	for i, a := range args {
		switch {
		case a == nil:
			operands[i] = n.Args[i].Weak.Value
		case f.dry() && a.Size() == 1 && !kernel.IsComputed(npcall.Header(a)): // the engine may look at its value
			operands[i] = np.Zeros(a.DType(), a.Shape()...).Lazy()
		default:
			operands[i] = a.Lazy()
		}
	}
	first, second := graph.Op(n.Op).Call(operands)
	if n.Result == 1 {
		return second
	}
	return first
}

func (f *frame) call(r request, args []*np.Array) *np.Array {
	n := r.node
	switch {
	case n.Op == graph.Real:
		return args[0].Real()
	case n.Op == graph.Imag:
		return args[0].Imag()
	case n.Op == graph.Round && n.Type().Kind() != dtype.KindComplex:
		return args[0].Lazy().Round(np.WithDecimals(n.N))
	}
	args = f.inMemory(args...)
	result := f.alloc(n.Type(), r.box.Shape())
	f.eagerly(4*max(result.NBytes(), n.N*n.DType.ItemSize()), func(s *np.Scope) {
		x := s.Use(args[0])
		switch n.Op {
		case graph.Round:
			x = x.Round(np.WithDecimals(n.N))
		case graph.BinEdges:
			x = np.HistogramBinEdges(np.Stack([]*np.Array{x, args[1]}), np.WithBins(n.N))
			x = array(r.box.Of(npcall.Header(x)))
		case graph.UnlessEmpty:
			if np.Item[bool](s.Use(args[1]).Any()) {
				fault.Raise(fault.Value, "All-NaN slice encountered")
			}
		default:
			unknown(n)
		}
		np.CopyTo(result, x)
	})
	return result
}
