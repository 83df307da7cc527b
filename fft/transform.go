package fft

import (
	"math"
	"slices"

	"github.com/x448/float16"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/fourier"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// A kind is one of the six transforms along an axis. A Hermitian one is the real one of
// the other direction, with its complex side conjugated.
type kind struct{ inverse, real, hermitian bool }

var (
	forward          = kind{}
	inverse          = kind{inverse: true}
	realForward      = kind{real: true}
	realInverse      = kind{real: true, inverse: true}
	hermitianForward = kind{real: true, inverse: true, hermitian: true}
	hermitianInverse = kind{real: true, hermitian: true}

	lastTwo = []int{-2, -1}
)

func (k kind) takesReal() bool { return k.real && !k.inverse }
func (k kind) givesReal() bool { return k.real && k.inverse }

// defaultLength returns the length of the signal, for an operand of the given length.
func (k kind) defaultLength(given int) int {
	if k.givesReal() {
		return 2 * (given - 1)
	}
	return given
}

// A call is one call of a public function.
type call struct{ npcall.Call }

// length returns a's length along an axis. NumPy looks that up before it checks the axis.
func (c *call) length(a *np.Array, axis int) int {
	if axis < -a.NDim() || axis >= a.NDim() {
		c.Fail(fault.Index, "axis %d is out of range for an array of shape %s", axis, layout.Format(a.Shape()))
	}
	return npcall.Header(a).Shape()[layout.Axis(axis, a.NDim())]
}

func alongOne(name string, k kind, x any, opts []np.Option) *np.Array {
	c := call{npcall.Begin(name, opts, "n", "axis", "norm", "out")}
	a, axis, n := c.Array(x), c.Int("axis", -1), c.Int("n", 0)
	if !c.Has("n") {
		n = k.defaultLength(c.length(a, axis))
	}
	if k == hermitianForward && a.DType().Kind() == dtype.KindComplex {
		a = np.Conj(a, c.Pass()...)
	}
	result := c.transform(k, a, n, axis, c.Out(), false)
	if k == hermitianInverse {
		np.Conj(result, c.With(np.Out(result))...)
	}
	return result
}

func alongMany(name string, k kind, defaultAxes []int, x any, opts []np.Option) *np.Array {
	c := call{npcall.Begin(name, opts, "s", "axes", "norm", "out")}
	a := c.Array(x)
	lengths, axes := c.lengthsAndAxes(k, a, defaultAxes)
	last := len(axes) - 1
	for step := range axes {
		i, each, out := last-step, kind{inverse: k.inverse}, (*np.Array)(nil)
		if k.givesReal() {
			i = step
		}
		if i == last {
			each = k
		}
		if step == last {
			out = c.Out()
		}
		a = c.transform(each, a, lengths[i], axes[i], out, step > 0)
	}
	return a
}

func (c *call) lengthsAndAxes(k kind, a *np.Array, defaultAxes []int) (lengths, axes []int) {
	var open []int // the entries of s that are None
	if given, ok := c.Any("s").(core.Tuple); ok {
		c.Set("s", []any(given))
	}
	if given, ok := c.Any("s").([]any); ok {
		given = slices.Clone(given)
		for i, n := range given {
			if n == nil {
				given[i], open = -1, append(open, i)
			}
		}
		c.Set("s", given)
	}
	lengths, axes = c.Ints("s"), c.Ints("axes")
	if axes == nil && !c.IsNone("axes") {
		axes = defaultAxes
	}
	if axes == nil {
		count := a.NDim()
		if lengths != nil {
			count = len(lengths)
		}
		for axis := -count; axis < 0; axis++ {
			axes = append(axes, axis)
		}
	}
	if lengths == nil {
		lengths = slices.Repeat([]int{-1}, len(axes))
	}
	if len(lengths) != len(axes) {
		c.Fail(fault.Value, "s has %d lengths, but there are %d axes", len(lengths), len(axes))
	}
	if k.real && len(axes) == 0 {
		c.Fail(fault.Index, "a real transform needs at least one axis")
	}
	for i, n := range lengths {
		if n == -1 {
			lengths[i] = c.length(a, axes[i])
		}
	}
	if last := len(axes) - 1; k.real && (!c.Has("s") || slices.Contains(open, last)) {
		lengths[last] = k.defaultLength(lengths[last])
	}
	return lengths, axes
}

// transform does the work along one axis, into out if that is not nil. If a is spare, it may be overwritten.
func (c *call) transform(k kind, a *np.Array, n, axis int, out *np.Array, spare bool) *np.Array {
	if n < 1 {
		c.Fail(fault.Value, "invalid number of FFT data points (%d) specified", n)
	}
	t := fourier.Transform{N: n, Scale: c.scale(k, n, a.DType()), Inverse: k.inverse, Real: k.real}
	axis = layout.Axis(axis, a.NDim())
	reads, workType, resultType := c.dtypes(k, a.DType(), t.Scale != 1, out)
	var room [4]int
	shape, needed := append(room[:0], npcall.Header(a).Shape()...), n
	shape[axis] = n
	if k.takesReal() {
		shape[axis] = n/2 + 1
	} else if k.givesReal() {
		needed = n/2 + 1
	}
	if out != nil && !slices.Equal(npcall.Header(out).Shape(), shape) {
		c.Fail(fault.Shape, "out has shape %s, but the result has shape %s", layout.Format(out.Shape()), layout.Format(shape))
	}
	src := c.resized(a, reads, axis, needed)
	spare = spare || npcall.Header(src).Data() != npcall.Header(a).Data()
	checked := c.Env.Checked() != 0 // then the operand is read again afterwards
	if out == nil && spare && !checked && !k.real && src.DType() == workType && resultType == workType && npcall.Header(src).Is(core.OwnsData) {
		out = src
	}
	dst := out
	if out == nil || out.DType() != workType || (out != src || checked) && core.MayOverlap(npcall.Header(out), npcall.Header(src)) {
		dst = (*np.Array)(core.Uninitialised(c.Env, workType, shape, npcall.Header(a).Order()))
	}
	t.Run(c.Env, npcall.Header(dst), npcall.Header(src), axis)
	c.Report(dst, src)
	switch {
	case out != nil && out != dst:
		np.CopyTo(out, dst, c.Pass()...)
		return out
	case out == nil && resultType != workType:
		return dst.AsType(resultType, c.Pass()...)
	}
	return dst
}

// scale returns the factor that the norm keyword asks for.
func (c *call) scale(k kind, n int, given dtype.DType) float64 {
	round := func(x float64) float64 { return x }
	if given.Native() == dtype.Float16 && n <= 1<<14 { // as NumPy does, while the factor is a normal number
		round = func(x float64) float64 { return float64(float16.Fromfloat32(float32(x)).Float32()) }
	}
	norm := "backward"
	if c.Has("norm") {
		norm = c.Choice("norm", norm, "ortho", "forward")
	}
	switch {
	case norm == "ortho":
		return round(1 / round(math.Sqrt(round(float64(n)))))
	case (norm == "backward") == (k.inverse != k.hermitian):
		return round(1 / round(float64(n)))
	}
	return 1
}

// dtypes returns those that the algorithm reads and writes, and that of the result. NumPy works in
// single precision only if it scales, so its other transforms are rounded just once.
func (c *call) dtypes(k kind, given dtype.DType, scaled bool, out *np.Array) (reads, writes, result dtype.DType) {
	given = given.Native()
	isComplex := given.Kind() == dtype.KindComplex
	if !given.IsNumeric() && given != dtype.Bool || isComplex && k.takesReal() {
		c.Fail(fault.Type, "an operand of dtype %s is not supported", given)
	}
	reads, writes = dtype.Float64, dtype.Complex128
	single := isSingle(given) && (out == nil || isSingle(out.DType()))
	if single && scaled {
		reads, writes = dtype.Float32, dtype.Complex64
	}
	realType := reads
	if isComplex {
		reads = writes
	}
	if k.givesReal() {
		writes = realType
	}
	if out != nil && !dtype.CanCast(writes, out.DType(), dtype.SameKind) {
		c.Fail(fault.Cast, "cannot cast the result from %s to %s according to the rule 'same_kind'", writes.Repr(), out.DType().Repr())
	}
	if k.givesReal() && given == dtype.Float16 {
		return reads, writes, given
	} else if single && k.givesReal() {
		return reads, writes, dtype.Float32
	} else if single {
		return reads, writes, dtype.Complex64
	}
	return reads, writes, writes
}

func isSingle(dt dtype.DType) bool {
	return dt == dtype.Float32 || dt == dtype.Complex64 || minifloat.Of(dt) != nil
}

// resized returns a as dtype dt, cut or padded with zeros to n along an axis.
func (c *call) resized(a *np.Array, dt dtype.DType, axis, n int) *np.Array {
	have := npcall.Header(a).Shape()[axis]
	if have < n {
		shape := a.Shape()
		shape[axis] = n
		padded := core.Zeros(c.Env, dt, shape, npcall.Header(a).Order())
		np.CopyTo((*np.Array)(padded.Slice(axis, 0, have, 1)), a, c.With(np.WithCasting(dtype.Unsafe))...)
		return (*np.Array)(padded)
	}
	if have > n {
		a = (*np.Array)(npcall.Header(a).Slice(axis, 0, n, 1))
	}
	if a.DType() != dt || !npcall.Header(a).Aligned() {
		return a.AsType(dt, c.Pass()...)
	}
	return a
}
