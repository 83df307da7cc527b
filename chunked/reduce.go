package chunked

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/np"
)

// A reduction is one call of any kind of reduction.
type reduction struct {
	*npcall.Call
	a     *Array
	axes  layout.AxisSet
	mask  *Array      // or nil
	dtype dtype.DType // of the result
}

// reduce checks a call by making it in package np, on an array with one element or none, and
// gives what compute makes of it the shape that the keywords ask for.
func reduce(c *npcall.Call, x any, like func(any, ...np.Option) *np.Array, compute func(r reduction) *Array) *Array {
	r := reduction{Call: c, a: public(nodeOf(x).Computable())}
	shape, few := r.a.Shape(), r.a.Shape()
	for axis, n := range few {
		few[axis] = min(n, 1)
	}
	unchecked := *c
	if r.a.Size() > 0 {
		unchecked.Env = nil // one element would draw warnings, as of too few degrees of freedom
	}
	opts := append(unchecked.Pass("axis", "dtype", "initial", "ddof", "correction"), np.KeepDims())
	if r.mask = r.a.mask(c); r.mask != nil {
		opts = append(opts, np.WithWhere(np.Ones(dtype.Bool, few...)))
	}
	sample := like(np.Zeros(r.a.DType(), few...), opts...)
	if r.dtype = sample.DType().Native(); len(shape) > 0 {
		r.axes = c.Axes(len(shape))
	}
	for axis := range shape {
		if r.axes.Has(axis) {
			shape[axis] = 1
		}
	}
	result := BroadcastTo(sample, shape)
	if r.a.Size() > 0 {
		result = compute(r).AsType(r.dtype)
	}
	if c.Bool("keepdims", false) {
		return result
	}
	return result.Reshape((layout.AllAxes(len(shape)) &^ r.axes).Pick(nil, shape)...)
}

// states returns those of a reducer over r's axes.
func (r reduction) states(op string, a *Array, types ...dtype.DType) (states []*Array) {
	for _, n := range graph.Reduce(op, a.Shape(), r.axes, types, a.node()) {
		states = append(states, public(n))
	}
	return states
}

// fold reduces a by a ufunc, in dt.
func (r reduction) fold(op np.Op, a *Array, dt dtype.DType) *Array {
	if a = a.AsType(dt); minifloat.Of(dt) != nil && (op == np.OpAdd || op == np.OpMultiply) {
		dt = dtype.Float32
	}
	return r.states(op.String(), a.AsType(dt), dt)[0]
}

// masked returns a with filler where the mask is false.
func (r reduction) masked(a *Array, filler any) *Array {
	if r.mask == nil {
		return a
	}
	return Where(r.mask, a, filler)
}

var reduceKeywords = []string{"axis", "dtype", "keepdims", "initial", "where"}

// Reduce combines x's elements with a binary ufunc, along axis 0 unless np.Axis or np.WithAxisNone
// says otherwise. Its other options are np.KeepDims, np.WithDType, np.WithInitial and np.WithWhere.
// A ufunc whose result depends on the order, such as np.OpSubtract, has no chunked form.
func Reduce(op np.Op, x any, opts ...np.Option) *Array {
	c := begin(op.String()+".reduce", opts, reduceKeywords...)
	if !c.Has("axis") && !c.IsNone("axis") {
		c.Set("axis", 0)
	}
	return reduceBy(c, op, x)
}

func reduceAll(name string, op np.Op, x any, opts []np.Option) *Array {
	return reduceBy(begin(name, opts, reduceKeywords...), op, x)
}

func reduceBy(c *npcall.Call, op np.Op, x any) *Array {
	like := func(x any, opts ...np.Option) *np.Array {
		return np.Reduce(op, x, append([]np.Option{np.WithAxisNone()}, opts...)...)
	}
	return reduce(c, x, like, func(r reduction) *Array {
		row := ops.Lookup(op.String())
		if !row.Reorderable {
			c.Fail(fault.Unsupported, "the order of its elements matters, so it has no chunked form")
		}
		var initial, filler any
		if c.Has("initial") {
			initial = np.Full(nil, c.Any("initial"), np.WithDType(r.dtype))
			filler = initial
		}
		if row.Identity != nil {
			filler = np.NewArray(row.Identity).AsType(r.dtype)
		}
		result := r.fold(op, r.masked(r.a.AsType(r.dtype), filler), r.dtype)
		if initial != nil {
			result = Apply(op, initial, result)
		}
		return result
	})
}

// Sum adds a's elements, over all axes by default. Floats add up in an order that the plan fixes,
// so the last bits may differ from np's. The options are those of Reduce.
func (a *Array) Sum(opts ...np.Option) *Array { return reduceAll("sum", np.OpAdd, a, opts) }

// Prod multiplies a's elements, as Sum adds them.
func (a *Array) Prod(opts ...np.Option) *Array { return reduceAll("prod", np.OpMultiply, a, opts) }

// Max returns the largest element, or NaN if there is one, with Sum's options.
func (a *Array) Max(opts ...np.Option) *Array { return reduceAll("max", np.OpMaximum, a, opts) }

// Min is Max for the smallest element.
func (a *Array) Min(opts ...np.Option) *Array { return reduceAll("min", np.OpMinimum, a, opts) }

// Any returns whether some element is non-zero, with Sum's options.
func (a *Array) Any(opts ...np.Option) *Array { return reduceAll("any", np.OpLogicalOr, a, opts) }

// All returns whether every element is non-zero, with Sum's options.
func (a *Array) All(opts ...np.Option) *Array { return reduceAll("all", np.OpLogicalAnd, a, opts) }

// NanSum is Sum with NaN counted as zero.
func NanSum(x any, opts ...np.Option) *Array {
	return reduceAll("nansum", np.OpAdd, FromArray(x).replaceNaN(0), opts)
}

// NanProd is Prod with NaN counted as one.
func NanProd(x any, opts ...np.Option) *Array {
	return reduceAll("nanprod", np.OpMultiply, FromArray(x).replaceNaN(1), opts)
}

// NanMax is Max of the elements that are not NaN. It is NaN where all are.
func NanMax(x any, opts ...np.Option) *Array { return reduceAll("nanmax", np.OpFmax, x, opts) }

// NanMin is NanMax for the smallest element.
func NanMin(x any, opts ...np.Option) *Array { return reduceAll("nanmin", np.OpFmin, x, opts) }
