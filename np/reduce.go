package np

import (
	"bytes"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/internal/engine/move"
	"github.com/numjit/numjit/internal/engine/ops"
)

var reduceKeywords = []string{"axis", "dtype", "out", "keepdims", "initial", "where"}

// WithInitial sets the value that a reduction starts from, which is also its result for no elements.
func WithInitial(value any) Option { return keyword("initial", value) }

// Reduce combines x's elements with a binary ufunc, along axis 0 unless Axis or
// WithAxisNone says otherwise. Its other options are KeepDims, Out, WithDType,
// WithInitial and WithWhere. It fails for no elements if the ufunc has no identity and
// no initial value is given. The result is lazy if x is.
func Reduce(op Op, x any, opts ...Option) *Array {
	c := begin(op.ufunc().Name+".reduce", opts, reduceKeywords...)
	op.checkBinary(&c, 1)
	if !c.Has("axis") && !c.IsNone("axis") {
		c.Set("axis", 0)
	}
	return c.reduceByKeywords(op.ufunc(), x)
}

// Sum adds x's elements, over all axes by default, in NumPy's pairwise order. Small
// integers add up as 64-bit ones. The options are those of Reduce.
func Sum(x any, opts ...Option) *Array { return reduceAll("sum", ops.Add, x, opts) }

// Prod multiplies x's elements, as Sum adds them.
func Prod(x any, opts ...Option) *Array { return reduceAll("prod", ops.Multiply, x, opts) }

// Max returns the largest element, or NaN if there is one. Over all axes by default,
// with the options of Reduce. It fails for no elements, unless WithInitial is given.
func Max(x any, opts ...Option) *Array { return reduceAll("max", ops.Maximum, x, opts) }

// Min is Max for the smallest element.
func Min(x any, opts ...Option) *Array { return reduceAll("min", ops.Minimum, x, opts) }

// Any reports whether some element is non-zero. Over all axes by default, with the options of Reduce.
func Any(x any, opts ...Option) *Array { return reduceAll("any", ops.LogicalOr, x, opts) }

// All reports whether every element is non-zero, as Any does for some.
func All(x any, opts ...Option) *Array { return reduceAll("all", ops.LogicalAnd, x, opts) }

// Ptp returns the range of x's elements, Max less Min, in their dtype or Out's. Options: Axis, KeepDims, Out.
func Ptp(x any, opts ...Option) *Array {
	c := begin("ptp", opts, "axis", "keepdims", "out")
	a, along := c.operand(x), c.pass("axis", "keepdims")
	high := Max(a, along...)
	if out := c.out(); out != nil && dtype.CanCast(high.DType(), out.DType(), dtype.SameKind) { // a wider out holds a range that the elements' dtype cannot
		high = high.AsType(out.DType())
	}
	return c.conclude(c.apply(ops.Subtract, high, Min(a, along...)), a, dtype.SameKind)
}

// Sum is the function of that name.
func (a *Array) Sum(opts ...Option) *Array { return Sum(a, opts...) }

// Prod is the function of that name.
func (a *Array) Prod(opts ...Option) *Array { return Prod(a, opts...) }

// Max is the function of that name.
func (a *Array) Max(opts ...Option) *Array { return Max(a, opts...) }

// Min is the function of that name.
func (a *Array) Min(opts ...Option) *Array { return Min(a, opts...) }

// Any is the function of that name.
func (a *Array) Any(opts ...Option) *Array { return Any(a, opts...) }

// All is the function of that name.
func (a *Array) All(opts ...Option) *Array { return All(a, opts...) }

func reduceAll(name string, u *ops.Ufunc, x any, opts []Option) *Array {
	c := begin(name, opts, reduceKeywords...)
	if mask, ok := c.plainMask(x); ok && u == ops.LogicalOr {
		return c.scalar(move.AnyTrue(mask), dtype.Bool)
	} else if ok && u == ops.LogicalAnd {
		return c.scalar(bytes.IndexByte(mask, 0) < 0, dtype.Bool)
	}
	a := c.operand(x)
	if a.DType() == dtype.Object && isLogical(u) && !c.Has("dtype") {
		c.Set("dtype", dtype.Bool)
	}
	return c.reduceByKeywords(u, a)
}

// plainMask returns the memory of x if that is contiguous bools, and the call has no keywords.
func (c *call) plainMask(x any) (mask []byte, ok bool) {
	a, _ := x.(*Array)
	if a == nil || a.DType() != dtype.Bool || !c.HasOnly("") || !a.core().IsPlain() {
		return nil, false
	}
	c.Adopt(a.core())
	return core.Elements[byte](a.core()), true
}

// A reduction is the arguments of one. Only ufunc and axes are needed.
type reduction struct {
	ufunc    *ops.Ufunc
	axes     layout.AxisSet
	dtype    dtype.DType
	keepDims bool
	initial  any // core.None asks for the first element instead of the identity
	mask     *Array
}

func (c *call) reduceByKeywords(u *ops.Ufunc, x any) *Array {
	a := c.operand(x)
	r := reduction{u, c.reducedAxes(a), c.accumulatorType(u, a), c.Bool("keepdims", false), c.Any("initial"), c.mask()}
	if c.IsNone("initial") {
		r.initial = core.None{}
	}
	return c.conclude(c.reduce(a, r), a, dtype.Unsafe)
}

// reducedAxes returns the axis keyword. As in NumPy, a scalar lets axis 0 or -1 pass.
func (c *call) reducedAxes(a *Array) layout.AxisSet {
	if axis, single := c.Any("axis").(int); single && a.NDim() == 0 && (axis == 0 || axis == -1) {
		return 0
	} else if single {
		return 1 << layout.Axis(axis, a.NDim())
	}
	return c.Axes(a.NDim())
}

// accumulatorType returns the dtype that the keywords ask a reduction to work in, or zero.
func (c *call) accumulatorType(u *ops.Ufunc, a *Array) dtype.DType {
	dt := c.DType()
	if out := c.out(); dt.IsZero() && out != nil && out.DType().IsNumeric() && a.DType().IsNumeric() {
		return u.Resolve([]ops.Operand{{DType: out.DType()}, {DType: a.DType()}}, dtype.DType{}, dtype.Unsafe).Out[0]
	}
	return dt
}

// reduceLoop returns the loop that folds elements of dtype from, in dt unless that is zero.
func reduceLoop(u *ops.Ufunc, from, dt dtype.DType) *ops.Loop {
	if !kernel.Handles(from) {
		fault.Raise(fault.Type, "ufunc '%s' has no loop that can reduce %s", u.Name, from.Repr())
	}
	if dt.IsZero() && (u == ops.Add || u == ops.Multiply) {
		switch from.Kind() {
		case dtype.KindBool, dtype.KindInt:
			dt = dtype.Int64
		case dtype.KindUint:
			dt = dtype.Uint64
		}
	}
	if !dt.IsZero() && !from.IsTime() {
		from = dt
	}
	loop := u.Resolve([]ops.Operand{{DType: from}, {DType: from}}, dt, dtype.Unsafe)
	if loop.In[0] != loop.Out[0] {
		fault.Raise(fault.Type, "ufunc '%s' has no loop that can reduce %s", u.Name, from.Repr())
	}
	return loop.Folding()
}

// reduce returns the lazy reduction of a.
func (c *call) reduce(a *Array, r reduction) *Array {
	u := r.ufunc
	switch {
	case kernel.Handles(a.DType()) && !r.dtype.HasObject() && u.Func == nil:
	case foldsObjects(u, a, r.dtype):
		return c.reduceObjects(a, r)
	case isLogical(u):
		a = c.truth(a)
	case a.holdsObjects():
		a = c.cast(a, r.dtype, nil)
	}
	k := kernel.Reduction{Loop: reduceLoop(u, a.DType(), r.dtype), Axes: r.axes, KeepDims: r.keepDims}
	if r.mask == nil || u.Reorderable { // or else the elements that do not count are computed with
		k.Loop = c.checked(k.Loop, kernel.Reducing)
	}
	if r.axes.Len() > 1 && !u.Reorderable {
		c.Fail(fault.Value, "reduction operation '%s' is not reorderable, so at most one axis may be specified", u.Name)
	}
	dt := k.Loop.Out[0]
	if _, first := r.initial.(core.None); first && r.axes.Len() <= 1 {
		r.initial = nil
	} else if first || r.initial == nil {
		r.initial, k.Neutral = identity(u, dt), true
	}
	if r.initial == nil {
		if r.mask != nil {
			c.Fail(fault.Value, "reduction operation '%s' does not have an identity, so to use a where mask one has to specify 'initial'", u.Name)
		}
		if slices.Contains(r.axes.Pick(make([]int, 0, 8), a.shape()), 0) {
			c.Fail(fault.Value, "zero-size array to reduction operation %s which has no identity", u.Name)
		}
		return public(kernel.Reduce(c.Env, k, a.core(), nil))
	}
	k.Initial = c.initialValue(r.initial, dt).core()
	if r.mask == nil {
		return public(kernel.Reduce(c.Env, k, a.core(), nil))
	}
	mask := BroadcastTo(r.mask, a.shape())
	if !u.Reorderable {
		return public(kernel.Reduce(c.Env, k, a.core(), mask.core()))
	}
	// Elements that do not count become ones that change nothing.
	filler := c.initialValue(orElse(identity(u, dt), r.initial), dt)
	return public(kernel.Reduce(c.Env, k, c.apply(ops.Where, mask, c.operandOf(a.Lazy(), dt), filler).core(), nil))
}

func (c *call) initialValue(value any, dt dtype.DType) *Array {
	if _, weak := weakType(value); weak {
		return public(c.constant(value, dt))
	}
	a := c.dense(value, dt)
	if a.NDim() > 0 {
		c.Fail(fault.Value, "initial must be a scalar, but has shape %s", layout.Format(a.shape()))
	}
	return a
}

// identity returns the ufunc's identity as a value that fits dt, or nil.
func identity(u *ops.Ufunc, dt dtype.DType) any {
	if n, ok := u.Identity.(int); ok && n < 0 && dt.Kind() == dtype.KindUint {
		return ^uint(0) >> (64 - 8*dt.ItemSize())
	}
	return u.Identity
}
