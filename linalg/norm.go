package linalg

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// WithOrd chooses a norm. For vectors it is any power, where 0 counts the elements that are not
// zero and ±Inf takes the largest or smallest. For matrices it is "fro", "nuc" (the sum of the
// singular values), or the largest or smallest column sum (±1), singular value (±2) or row sum (±Inf).
func WithOrd(ord any) np.Option { return npcall.Keyword("ord", ord) }

// An order names a norm: by a word, or if that is empty by a power.
type order struct {
	word  string
	power float64
}

var frobenius = order{word: "fro"}

func (c *call) order(key string, fallback float64) order {
	switch word, ok := c.Any(key).(string); {
	case !ok:
		return order{power: c.Float(key, fallback)}
	case word == "f" || word == "fro":
		return frobenius
	case word != "nuc":
		c.Fail(fault.Value, "invalid norm order '%s'", word)
	}
	return order{word: "nuc"}
}

// matrixOrder returns the ord keyword of a matrix norm.
func (c *call) matrixOrder() order {
	if !c.Has("ord") {
		return frobenius
	}
	return c.order("ord", 0)
}

// inexact returns x as floating-point or complex numbers. As in NumPy, the types of ml_dtypes
// become float64: their own sums would stop growing.
func (c *call) inexact(x any) *np.Array {
	a := c.Array(x)
	if a.DType().IsInexact() && !minifloat.IsExtension(a.DType()) {
		return a
	}
	return a.AsType(dtype.Float64, c.Pass()...)
}

// kept restores the reduced axes of a norm if the keepdims keyword asks for that.
func (c *call) kept(norm *np.Array, axes []int) *np.Array {
	if c.Bool("keepdims", false) {
		return np.ExpandDims(norm, axes...)
	}
	return norm
}

// Norm returns the norm of a vector or a matrix, by default the root of the sum of the squares of
// all elements. Options: WithOrd, np.Axis (one for vectors, two for matrices), np.KeepDims.
func Norm(x any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	c := begin("norm", opts, "ord", "axis", "keepdims")
	a, axes := c.inexact(x), c.Ints("axis")
	if axes == nil {
		axes = layout.Identity(a.NDim())
		if !c.Has("ord") {
			return c.kept(c.length(a), axes), nil
		}
	}
	switch len(axes) {
	case 1:
		axes = []int{layout.Axis(axes[0], a.NDim())}
		return c.kept(c.vectorNorm(a, c.order("ord", 2), axes), axes), nil
	case 2:
		return c.kept(c.matrixNorm(a, c.matrixOrder(), axes[0], axes[1]), axes), nil
	}
	return nil, fault.New(fault.Value, "norm: improper number of dimensions: %d", len(axes))
}

// VectorNorm returns the norm of all the elements of x, or of those along the axes of np.Axis,
// taken as one vector. Options: WithOrd (2), np.KeepDims.
func VectorNorm(x any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	c := begin("vector_norm", opts, "ord", "axis", "keepdims")
	a := c.inexact(x)
	axes := c.Axes(a.NDim()).Pick(nil, layout.Identity(a.NDim()))
	return c.kept(c.vectorNorm(a, c.order("ord", 2), axes), axes), nil
}

// MatrixNorm returns the norm of each matrix of x. Options: WithOrd ("fro"), np.KeepDims.
func MatrixNorm(x any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	c := begin("matrix_norm", opts, "ord", "keepdims")
	return c.kept(c.matrixNorm(c.inexact(x), c.matrixOrder(), -2, -1), []int{-2, -1}), nil
}

// length returns the Euclidean length of all of a, by dot products.
func (c *call) length(a *np.Array) *np.Array {
	env := c.Pass()
	if a.NDim() != 1 {
		a = a.Ravel(c.With(np.WithOrder("K"))...)
	}
	sum := np.VDot(a, a, env...)
	if a.DType().Kind() == dtype.KindComplex {
		sum = sum.Real()
	}
	c.Report(sum, a)
	if sum.DType() == dtype.Float64 && npcall.Header(sum).Is(core.OwnsData) {
		*realScalar(sum) = math.Sqrt(*realScalar(sum))
		return sum
	}
	return np.Sqrt(sum, env...)
}

func (c *call) vectorNorm(a *np.Array, ord order, axes []int) *np.Array {
	if ord.word != "" {
		c.Fail(fault.Value, "invalid norm order '%s' for vectors", ord.word)
	}
	along, sizes := c.With(np.Axis(axes...)), a.Lazy().Abs()
	var norm *np.Array
	switch p := ord.power; {
	case math.IsInf(p, 0):
		norm = c.extreme(sizes, p, axes...)
	case p == 0:
		norm = sizes.NotEqual(0).AsType(sizes.DType()).Sum(along...)
	case p == 1:
		norm = sizes.Sum(along...)
	case p == 2:
		squares := np.Square(a.Real().Lazy())
		if a.DType().Kind() == dtype.KindComplex {
			squares = squares.Add(np.Square(a.Imag().Lazy()))
		}
		norm = np.Sqrt(squares.Sum(along...))
	default:
		norm = sizes.Pow(p).Sum(along...).Pow(1 / p)
	}
	return norm.Eval(c.Pass()...)
}

// extreme returns the largest of sizes along axes or, if sign is negative, the smallest.
func (c *call) extreme(sizes *np.Array, sign float64, axes ...int) *np.Array {
	if sign < 0 {
		return sizes.Min(c.With(np.Axis(axes...))...)
	}
	return sizes.Max(c.With(np.Axis(axes...), np.WithInitial(0))...)
}

func (c *call) matrixNorm(a *np.Array, ord order, rows, cols int) *np.Array {
	a = np.MoveAxis(a, []int{rows, cols}, []int{-2, -1})
	switch p := math.Abs(ord.power); {
	case ord == frobenius:
		return c.vectorNorm(a, order{power: 2}, []int{-2, -1})
	case ord.word == "nuc":
		return c.singularValues(a).Sum(c.With(np.Axis(-1))...)
	case p == 2:
		return c.extreme(c.singularValues(a), ord.power, -1)
	case p == 1:
		return c.extreme(c.vectorNorm(a, order{power: 1}, []int{-2}), ord.power, -1)
	case math.IsInf(p, 1):
		return c.extreme(c.vectorNorm(a, order{power: 1}, []int{-1}), ord.power, -1)
	}
	panic(fault.New(fault.Value, "%s: invalid norm order %v for matrices", c.Name, ord.power))
}
