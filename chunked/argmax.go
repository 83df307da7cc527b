package chunked

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/np"
)

// ArgMax returns the position of the first largest element, or of the first NaN, along np.Axis
// or else among all elements in C order. Another option: np.KeepDims.
func (a *Array) ArgMax(opts ...np.Option) *Array {
	return reduce(begin("argmax", opts, "axis", "keepdims"), a, np.ArgMax, func(r reduction) *Array { return r.search(graph.ArgMax, r.a) })
}

// ArgMin is ArgMax for the smallest element.
func (a *Array) ArgMin(opts ...np.Option) *Array {
	return reduce(begin("argmin", opts, "axis", "keepdims"), a, np.ArgMin, func(r reduction) *Array { return r.search(graph.ArgMin, r.a) })
}

// NanArgMax is ArgMax of the elements that are not NaN. Its plan fails where all are.
func NanArgMax(x any, opts ...np.Option) *Array {
	return reduce(begin("nanargmax", opts, "axis", "keepdims"), x, np.NanArgMax, func(r reduction) *Array {
		return r.searchNumbers(graph.ArgMax, math.Inf(-1))
	})
}

// NanArgMin is NanArgMax for the smallest element.
func NanArgMin(x any, opts ...np.Option) *Array {
	return reduce(begin("nanargmin", opts, "axis", "keepdims"), x, np.NanArgMin, func(r reduction) *Array {
		return r.searchNumbers(graph.ArgMin, math.Inf(1))
	})
}

func (r reduction) search(reducer string, a *Array) *Array {
	if a.NDim() == 0 {
		return FromArray(int64(0))
	}
	return r.states(reducer, a, a.DType(), dtype.Int64)[1]
}

func (r reduction) searchNumbers(reducer string, worst float64) *Array {
	positions := r.search(reducer, r.a.replaceNaN(worst))
	if !r.a.DType().IsInexact() {
		return positions
	}
	empty := r.fold(np.OpLogicalAnd, r.a.isNumber().Invert(), dtype.Bool)
	return public(graph.Function(graph.UnlessEmpty, 0, dtype.Int64, positions.Shape(), positions.node(), empty.node()))
}
