package chunked

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/np"
)

// MatMul returns the matrix product x @ y, with np.MatMul's rules for vectors and stacks. The
// products of blocks add up as in Sum. Options: np.WithDType, np.WithCasting.
func MatMul(x, y any, opts ...np.Option) *Array {
	c := begin("matmul", opts, "dtype", "casting")
	a, b := public(nodeOf(x).Computable()), public(nodeOf(y).Computable())
	mismatch := func(problem string) {
		fault.Raise(fault.Shape, "matmul: operands of shapes %s and %s %s", layout.Format(a.Shape()), layout.Format(b.Shape()), problem)
	}
	if a.NDim() == 0 || b.NDim() == 0 {
		mismatch("do not have enough dimensions")
	}
	// The product is a sum over k, in a domain whose last axes are (i, k, j).
	left, right, kept := a.Index(np.Ellipsis, np.NewAxis), b, []any{np.Ellipsis, np.Whole, 0, np.Whole}
	if a.NDim() == 1 {
		left, kept[1] = left.Index(np.NewAxis), 0
	}
	if b.NDim() == 1 {
		right, kept[3] = b.Index(np.Whole, np.NewAxis), 0
	}
	right = right.Index(np.Ellipsis, np.NewAxis, np.Whole, np.Whole)
	depth := left.Shape()[left.NDim()-2]
	if depth != right.Shape()[right.NDim()-2] {
		mismatch("are not aligned")
	}
	domain, ok := layout.Broadcast(left.Shape(), right.Shape())
	if !ok {
		mismatch("could not be broadcast together")
	}
	dt, k := np.MatMul(np.Zeros(a.DType(), 0), np.Zeros(b.DType(), 0), c.Pass("dtype", "casting")...).DType().Native(), len(domain)-2
	if depth == 0 {
		return BroadcastTo(np.Zeros(dt), slices.Replace(domain, k, k+1, 1)).Index(kept...)
	}
	wide := dt
	if minifloat.Of(dt) != nil {
		wide = dtype.Float32
	}
	sum := graph.Reduce(graph.Product, domain, 1<<k, []dtype.DType{wide}, left.AsType(dt).AsType(wide).node(), right.AsType(dt).AsType(wide).node())
	return public(sum[0]).Index(kept...).AsType(dt)
}

// MatMul is the function of that name, with a on the left.
func (a *Array) MatMul(b any, opts ...np.Option) *Array { return MatMul(a, b, opts...) }
