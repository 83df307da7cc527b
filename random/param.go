package random

import (
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/random/sample"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// A param is a parameter of a distribution: one value, or an array of them.
type param[T any] struct {
	one   T
	array *np.Array // dense, or nil for one value
	many  []T       // its elements
}

func paramOf[T any](a *np.Array) param[T] {
	if a.NDim() == 0 {
		return param[T]{one: elements[T](a)[0]}
	}
	return param[T]{array: a, many: elements[T](a)}
}

func (p *param[T]) shape() []int {
	if p.array == nil {
		return nil
	}
	return npcall.Header(p.array).Shape()
}

func (p *param[T]) at(i int) T {
	if p.array == nil {
		return p.one
	}
	return p.many[i]
}

// spread gives p a value for each element of shape, to which it broadcasts.
func (p *param[T]) spread(c *call, shape []int) {
	if p.array != nil {
		*p = paramOf[T](c.dense(np.BroadcastTo(p.array, shape), p.array.DType()))
	}
}

func (p *param[T]) any(f func(T) bool) bool {
	if p.array == nil {
		return f(p.one)
	}
	return slices.ContainsFunc(p.many, f)
}

// anyPair reports whether f holds for any values of a and b that broadcasting pairs.
func anyPair[T any](c *call, a, b param[T], f func(a, b T) bool) bool {
	if a.array == nil && b.array == nil {
		return f(a.one, b.one)
	}
	shape := np.BroadcastShapes(a.shape(), b.shape())
	a.spread(c, shape)
	b.spread(c, shape)
	for i := range max(len(a.many), len(b.many)) {
		if f(a.at(i), b.at(i)) {
			return true
		}
	}
	return false
}

// A rule is a way for a parameter to be wrong. In its message, %[1]s is the parameter's name.
type rule struct {
	broken  func(x float64) bool
	message string
}

// poissonLimit keeps samples ten standard deviations below the end of int64.
const poissonLimit = 9.223372006484771e18

// As in NumPy, the first two rules let NaN pass, and it gives NaN.
var (
	positive    = rule{func(x float64) bool { return x <= 0 }, "%[1]s <= 0"}
	nonNegative = rule{func(x float64) bool { return math.Signbit(x) && !math.IsNaN(x) }, "%[1]s < 0"}
	notNaN      = rule{math.IsNaN, "%[1]s must not be NaN"}
	probability = rule{func(x float64) bool { return !(0 <= x && x <= 1) }, "%[1]s < 0, %[1]s > 1 or %[1]s contains NaNs"}
	possible    = rule{func(x float64) bool { return !(0 < x && x <= 1) }, "%[1]s <= 0, %[1]s > 1 or %[1]s contains NaNs"}
	uncertain   = rule{func(x float64) bool { return !(0 <= x && x < 1) }, "%[1]s < 0, %[1]s >= 1 or %[1]s is NaN"}
	aboveOne    = rule{func(x float64) bool { return !(x > 1) }, "%[1]s <= 1 or %[1]s is NaN"}
	rate        = rule{func(x float64) bool { return !(x >= 0) }, "%[1]s < 0 or %[1]s is NaN"}
	countable   = rule{func(x float64) bool { return x > poissonLimit }, "%[1]s value too large"}
)

// reals returns x as an array of real numbers, of its own dtype.
func (c *call) reals(name string, x any) *np.Array {
	a := c.array(x)
	if a.DType() == dtype.Object { // such as fractions
		return c.dense(a, dtype.Float64)
	}
	if !dtype.CanCast(a.DType(), dtype.Float64, dtype.Safe) {
		c.Fail(fault.Type, "%s must be real, not of dtype %s", name, a.DType())
	}
	return a
}

// real returns a real parameter that keeps the rules.
func (c *call) real(name string, x any, rules ...rule) (p param[float64]) {
	switch x := x.(type) {
	case float64:
		p.one = x
	case int:
		p.one = float64(x)
	default:
		p = paramOf[float64](c.dense(c.reals(name, x), dtype.Float64))
	}
	for _, r := range rules {
		if p.any(r.broken) {
			c.Fail(fault.Value, r.message, name)
		}
	}
	return p
}

// count returns a parameter that is a whole number, not negative. Only an array of floats may not be truncated to it.
func (c *call) count(name string, x any) (p param[int]) {
	if n, ok := x.(int); ok {
		p.one = n
	} else {
		if a, ok := x.(*np.Array); ok && c.array(a).NDim() > 0 && !dtype.CanCast(a.DType(), dtype.Int64, dtype.Safe) {
			c.Fail(fault.Cast, "cannot cast %s from %s to int64 according to the rule 'safe'", name, a.DType())
		}
		p = paramOf[int](c.dense(c.reals(name, x), dtype.Int64))
	}
	if p.any(func(n int) bool { return n < 0 }) {
		c.Fail(fault.Value, "%s < 0", name)
	}
	return p
}

// blocks returns the samples that fill writes, a short block at a time.
func blocks[T any](c *call, fill func(dst []T)) *np.Array {
	return produce(c, c.shape(), func(dst []T) {
		sample.Blocks(c.Env, len(dst), func(lo, hi int) { fill(dst[lo:hi]) })
	})
}

// each adapts a sampler of single values to blocks.
func each[T any](f func() T) func([]T) {
	return func(dst []T) {
		for i := range dst {
			dst[i] = f()
		}
	}
}

// draw1, draw2 and draw3 return a sample of f for each element of the broadcast parameters.

func draw1[A, T any](c *call, f func(A) T, a param[A]) *np.Array {
	shape := c.shape(a.shape())
	a.spread(c, shape)
	return produce(c, shape, func(dst []T) {
		sample.Blocks(c.Env, len(dst), func(lo, hi int) {
			for i := lo; i < hi; i++ {
				dst[i] = f(a.at(i))
			}
		})
	})
}

func draw2[A, B, T any](c *call, f func(A, B) T, a param[A], b param[B]) *np.Array {
	return draw3(c, func(a A, b B, _ bool) T { return f(a, b) }, a, b, param[bool]{})
}

func draw3[A, B, C, T any](c *call, f func(A, B, C) T, a param[A], b param[B], third param[C]) *np.Array {
	shape := c.shape(a.shape(), b.shape(), third.shape())
	a.spread(c, shape)
	b.spread(c, shape)
	third.spread(c, shape)
	return produce(c, shape, func(dst []T) {
		sample.Blocks(c.Env, len(dst), func(lo, hi int) {
			for i := lo; i < hi; i++ {
				dst[i] = f(a.at(i), b.at(i), third.at(i))
			}
		})
	})
}

// A placement moves and stretches standard samples.
type placement struct{ loc, scale param[float64] }

// unmoved is the loc that changes nothing, not even the sign of a zero.
var unmoved = param[float64]{one: math.Copysign(0, -1)}

// prepare returns the shape of the samples, and spreads p over it.
func (p *placement) prepare(c *call) []int {
	shape := c.shape(p.loc.shape(), p.scale.shape())
	p.loc.spread(c, shape)
	p.scale.spread(c, shape)
	return shape
}

// apply places the samples from lo to hi.
func (p *placement) apply(samples []float64, lo, hi int) {
	part, loc, scale := samples[lo:hi], p.loc.one, p.scale.one
	switch {
	case p.loc.array != nil || p.scale.array != nil:
		for i, x := range part {
			part[i] = p.loc.at(lo+i) + float64(p.scale.at(lo+i)*x)
		}
	case loc != 0 || scale != 1:
		sample.Place(part, loc, scale)
	}
}

// placed returns loc + scale times the samples that standard writes.
func placed(c *call, standard func([]float64), loc, scale param[float64]) *np.Array {
	p := placement{loc, scale}
	return produce(c, p.prepare(c), func(dst []float64) {
		sample.Blocks(c.Env, len(dst), func(lo, hi int) {
			standard(dst[lo:hi])
			p.apply(dst, lo, hi)
		})
	})
}
