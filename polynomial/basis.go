// Package polynomial is NumPy's np.polynomial: series of powers, and of the Chebyshev,
// Legendre, Laguerre and Hermite polynomials.
//
// NumPy's functions are methods of a [Basis]: chebval is Chebyshev.Val, and leggauss is
// Legendre.Gauss. Its classes are [Series]. Coefficients run from the lowest degree up,
// the other way round from those of np.PolyVal. Results are new arrays. Every function with
// options takes np.WithContext, and a bad operand panics with an *np.Error, as in package np.
package polynomial

import (
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// A Basis is a family of polynomials, one of each degree.
type Basis uint8

// The bases. Hermite is the physicists' and HermiteE the probabilists'.
const (
	Power Basis = iota
	Chebyshev
	Legendre
	Laguerre
	Hermite
	HermiteE
)

// A relation expresses something of the polynomial of one degree by that polynomial and its
// two neighbours. The weights share a divisor, so that they are exact.
type relation struct{ up, same, down, divisor float64 }

// A family defines a basis. Every operation follows from its two relations.
type family struct {
	name     string
	timesX   func(n float64) relation
	integral func(n float64) relation // but for a constant
	mass     float64                  // the integral of the weight function
}

func scaled(divisor float64) relation { return relation{up: 1, divisor: divisor} }

var families = [...]family{
	Power: {"Polynomial",
		func(float64) relation { return scaled(1) },
		func(n float64) relation { return scaled(n + 1) }, 0},
	Chebyshev: {"Chebyshev",
		func(n float64) relation { return relation{1, 0, min(n, 1), 1 + min(n, 1)} },
		func(n float64) relation {
			if n < 2 {
				return scaled(1 + 3*n)
			}
			return relation{n - 1, 0, -(n + 1), 2 * (n + 1) * (n - 1)}
		}, math.Pi},
	Legendre: {"Legendre",
		func(n float64) relation { return relation{n + 1, 0, n, 2*n + 1} },
		func(n float64) relation { return relation{1, 0, -1, 2*n + 1} }, 2},
	Laguerre: {"Laguerre",
		func(n float64) relation { return relation{-(n + 1), 2*n + 1, -n, 1} },
		func(float64) relation { return relation{-1, 1, 0, 1} }, 1},
	Hermite: {"Hermite",
		func(n float64) relation { return relation{1, 0, 2 * n, 2} },
		func(n float64) relation { return scaled(2 * (n + 1)) }, math.SqrtPi},
	HermiteE: {"HermiteE",
		func(n float64) relation { return relation{1, 0, n, 1} },
		func(n float64) relation { return scaled(n + 1) }, math.Sqrt2 * math.SqrtPi},
}

// String returns the name of NumPy's class for the basis.
func (b Basis) String() string { return b.family().name }

func (b Basis) family() *family {
	if int(b) >= len(families) {
		fault.Raise(fault.Value, "there is no polynomial basis number %d", uint8(b))
	}
	return &families[b]
}

// A call is one call of a public function.
type call struct {
	npcall.Call
	*family
}

func (b Basis) begin(name string, opts []np.Option, keys ...string) *call {
	return &call{Call: npcall.Begin(name, opts, keys...), family: b.family()}
}

// inexact returns a copy of x with at least one axis, in floating point unless it holds objects.
func (c *call) inexact(x any) *np.Array {
	a := np.AtLeast1D(c.Array(x))
	return c.Array(a.Mul(whole(a, 1), c.Pass()...))
}

// whole returns a weight of a relation as a factor of a. Fractions and decimals stay exact with an int.
func whole(a *np.Array, weight float64) any {
	if a.DType() == dtype.Object {
		return int(weight)
	}
	return weight
}

// over divides by a weight. Python's integers stay exact where that is one.
func over(a *np.Array, weight float64) *np.Array {
	if weight == 1 {
		return a
	}
	return a.Div(whole(a, weight))
}

// times multiplies by the ratio of two weights.
func times(a *np.Array, above, below float64) *np.Array {
	if a.DType() == dtype.Object {
		return over(a.Mul(whole(a, above)), below)
	}
	return a.Mul(above / below)
}

// stack returns the coefficients of any number of series, with the degree along Axis moved first.
func (c *call) stack(x any) *np.Array {
	a := c.inexact(x)
	if a = np.MoveAxis(a, c.Int("axis", 0), 0); a.Len() == 0 {
		c.Fail(fault.Value, "the coefficient array is empty")
	}
	return a
}

// vector returns the coefficients of one series.
func (c *call) vector(x any) *np.Array {
	a := c.stack(x)
	if a.NDim() != 1 {
		c.Fail(fault.Shape, "the coefficients must be a vector, but have shape %s", layout.Format(a.Shape()))
	}
	return a
}

// series is vector without trailing zeros.
func (c *call) series(x any) *np.Array { return trimmed(c.vector(x)) }

// pair is series for two. Beside objects, integers stay exact.
func (c *call) pair(p, q any) (x, y *np.Array) {
	if x, y = c.Array(p), c.Array(q); x.DType() == dtype.Object || y.DType() == dtype.Object {
		x, y = x.AsType(dtype.Object, c.Pass()...), y.AsType(dtype.Object, c.Pass()...)
	}
	return c.series(x), c.series(y)
}

func trimmed(a *np.Array) *np.Array {
	return a.Index(np.To(max(np.TrimZeros(a, np.WithTrim("b")).Len(), 1)))
}

// padded returns a's coefficients, followed by zeros up to length n.
func (c *call) padded(a *np.Array, n int) *np.Array {
	result := c.Zeros(a.DType(), append([]int{n}, a.Shape()[1:]...)...)
	result.Set(a, np.To(a.Len()))
	return result
}

// count checks a degree or an order.
func (c *call) count(what string, n int) int {
	if n < 0 {
		c.Fail(fault.Value, "%s must not be negative, but is %d", what, n)
	}
	return min(n, math.MaxInt-1)
}

// apply returns the series, one degree higher, in which each term of a is replaced as rule says.
func (c *call) apply(rule func(n float64) relation, a *np.Array) *np.Array {
	n := a.Len()
	table := core.Make[float64](c.Env, 4*n)
	for k := range n {
		r := rule(float64(k))
		table[k], table[n+k], table[2*n+k], table[3*n+k] = r.up, r.same, r.down, r.divisor
	}
	dt, divides := a.DType().Real(), slices.ContainsFunc(table[3*n:], func(divisor float64) bool { return divisor != 1 })
	if dt == dtype.Object {
		dt = dtype.Int64
	}
	weights := np.Wrap(table, 4, n).AsType(dt)
	share := func(i int) *np.Array {
		terms := a.T().Lazy().Mul(weights.Index(i))
		if divides {
			terms = terms.Div(weights.Index(3))
		}
		return terms.T()
	}
	result := c.Zeros(a.DType(), append([]int{n + 1}, a.Shape()[1:]...)...)
	result.Set(share(0), np.From(1))
	same, lower := result.Index(np.To(n)), result.Index(np.To(n-1))
	same.Add(share(1), np.Out(same))
	lower.Add(share(2).Index(np.From(1)), np.Out(lower))
	return result
}

// sum adds up a series by Clenshaw's recurrence, in any space that has a multiplication by
// x. The function term gives coefficient k times that space's one.
func (c *call) sum(n int, term func(k int) *np.Array, timesX func(*np.Array) *np.Array) *np.Array {
	var later *np.Array
	current := term(n - 1)
	for k := n - 2; k >= 0; k-- {
		c.Env.Poll()
		next := term(k).Add(step(c.timesX(float64(k)), timesX(current), current))
		if r := c.timesX(float64(k + 1)); later != nil && r.down != 0 {
			next = next.Sub(times(later, r.down, r.up))
		}
		later, current = current, next
	}
	return current
}

// step returns the part of the next polynomial that comes from p, given x times p.
func step(r relation, xp, p *np.Array) *np.Array {
	if r.divisor != r.up {
		xp = times(xp, r.divisor, r.up)
	}
	if r.same != 0 {
		xp = xp.Sub(times(p, r.same, r.up))
	}
	return xp
}
