package polynomial

import (
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// Add returns the sum of two series.
func (b Basis) Add(p, q any, opts ...np.Option) *np.Array {
	return b.begin("add", opts).combine(np.Add, p, q)
}

// Sub returns the difference of two series.
func (b Basis) Sub(p, q any, opts ...np.Option) *np.Array {
	return b.begin("sub", opts).combine(np.Subtract, p, q)
}

func (c *call) combine(op func(x, y any, opts ...np.Option) *np.Array, p, q any) *np.Array {
	x, y := c.pair(p, q)
	n := max(x.Len(), y.Len())
	return trimmed(op(c.padded(x, n), c.padded(y, n)))
}

// MulX returns a series times x.
func (b Basis) MulX(p any, opts ...np.Option) *np.Array {
	c := b.begin("mulx", opts)
	return trimmed(c.apply(c.timesX, c.series(p)))
}

// Mul returns the product of two series.
func (b Basis) Mul(p, q any, opts ...np.Option) *np.Array {
	c := b.begin("mul", opts)
	return trimmed(c.product(c.pair(p, q)))
}

func (c *call) product(p, q *np.Array) *np.Array {
	if c.family == Power.family() {
		return np.Convolve(p, q, c.Pass()...)
	}
	if p.Len() > q.Len() {
		p, q = q, p
	}
	q = c.padded(q, p.Len()+q.Len()-1)
	return c.sum(p.Len(), func(k int) *np.Array { return q.Mul(p.Index(k)) }, c.raised)
}

// raised returns a series times x, whose last coefficient is zero, at the same length.
func (c *call) raised(a *np.Array) *np.Array { return c.apply(c.timesX, a).Index(np.To(-1)) }

// Pow returns a series raised to a power. It fails for a negative one.
func (b Basis) Pow(p any, power int, opts ...np.Option) *np.Array {
	c := b.begin("pow", opts)
	square := c.series(p)
	result := np.OnesLike(square.Index(np.To(1)))
	for n := c.count("the power", power); n > 0; n /= 2 {
		if n%2 == 1 {
			result = c.product(result, square)
		}
		if n > 1 {
			square = c.product(square, square)
		}
	}
	return result
}

// Div divides the series p by q. It fails if q is zero.
func (b Basis) Div(p, q any, opts ...np.Option) (quotient, remainder *np.Array) {
	c := b.begin("div", opts)
	remainder, divisor := c.pair(p, q)
	if !np.Item[bool](divisor.Any()) {
		c.Fail(fault.ZeroDivision, "division by the zero polynomial")
	}
	steps := remainder.Len() - divisor.Len() + 1
	quotient = c.Zeros(np.ResultType(remainder, divisor), max(steps, 1))
	for k := steps - 1; k >= 0; k-- {
		unit := c.Zeros(quotient.DType(), k+1)
		unit.Set(1, k)
		multiple := c.product(unit, divisor)
		quotient.Set(remainder.Index(-1).Div(multiple.Index(-1)), k)
		remainder = remainder.Sub(multiple.Mul(quotient.Index(k))).Index(np.To(-1))
	}
	return quotient, trimmed(c.padded(remainder, remainder.Len()+1))
}

// Convert returns the coefficients, in the basis to, of a series in the basis b.
func (b Basis) Convert(p any, to Basis, opts ...np.Option) *np.Array {
	return b.compose(p, to, to.Line(0, 1, opts...), opts)
}

// compose returns the series p of the series inner, which like the result is in the basis to.
func (b Basis) compose(p any, to Basis, inner *np.Array, opts []np.Option) *np.Array {
	c, target := b.begin("convert", opts), to.begin("convert", opts)
	a := c.series(p)
	n := (a.Len()-1)*(inner.Len()-1) + 1
	return trimmed(c.sum(a.Len(),
		func(k int) *np.Array { return c.padded(a.Index(np.Span(k, k+1)), n) },
		func(v *np.Array) *np.Array { return target.product(inner, v).Index(np.To(n)) }))
}

// Line returns the series for offset + scale*x.
func (b Basis) Line(offset, scale any, opts ...np.Option) *np.Array {
	return b.Add(offset, b.MulX(scale, opts...), opts...)
}

// Trim returns a series without its last coefficients that are no larger than np.WithTol (0).
func Trim(p any, opts ...np.Option) *np.Array {
	c := Power.begin("trim", opts, "tol")
	a, tolerance := c.vector(p), c.Float("tol", 0)
	if tolerance < 0 {
		c.Fail(fault.Value, "tol must not be negative")
	}
	if kept := np.FlatNonzero(a.Abs().Greater(tolerance)); kept.Size() > 0 {
		return a.Index(np.To(np.Item[int](kept, -1) + 1))
	}
	return c.Zeros(a.DType(), 1)
}

// WithScl multiplies the result of each step of Der or Int, for a change of variable.
func WithScl(scale any) np.Option { return npcall.Keyword("scl", scale) }

// WithLBnd sets the point at which an integral equals its constant.
func WithLBnd(x any) np.Option { return npcall.Keyword("lbnd", x) }

func (c *call) option(key string, fallback any) any {
	if c.Has(key) {
		return c.Any(key)
	}
	return fallback
}

// Der returns derivative number m of the series along np.Axis (0). Other option: WithScl (1).
func (b Basis) Der(p any, m int, opts ...np.Option) *np.Array {
	c := b.begin("der", opts, "scl", "axis")
	a := c.stack(p)
	for range min(c.count("the order", m), a.Len()) {
		a = c.derivative(a.Mul(c.option("scl", 1)))
	}
	return np.MoveAxis(a, 0, c.Int("axis", 0))
}

// derivative undoes the integral's relation from the top down, and spends a.
func (c *call) derivative(a *np.Array) *np.Array {
	result := np.ZerosLike(a.Index(np.To(max(a.Len()-1, 1))), c.Pass()...)
	for k := a.Len() - 2; k >= 0; k-- {
		c.Env.Poll()
		r := c.integral(float64(k))
		share := over(a.Index(k+1), r.up)
		result.Set(share.Mul(whole(a, r.divisor)), k)
		for i, weight := range [...]float64{r.same, r.down} {
			if weight != 0 && k > i {
				a.Set(a.Index(k-i).Sub(share.Mul(whole(a, weight))), k-i)
			}
		}
	}
	return result
}

// Int integrates the series along np.Axis (0) m times. Other options: np.WithConstants, one for
// each integral in turn (0), WithLBnd (0), WithScl (1).
func (b Basis) Int(p any, m int, opts ...np.Option) *np.Array {
	c := b.begin("int", opts, "k", "lbnd", "scl", "axis")
	a, constants := c.stack(p), np.AtLeast1D(c.Array(c.option("k", []int{})))
	if constants.Len() > c.count("the order", m) {
		c.Fail(fault.Value, "too many integration constants")
	}
	for _, key := range []string{"lbnd", "scl"} {
		if c.Array(c.option(key, 0)).NDim() > 0 {
			c.Fail(fault.Value, "%s must be a scalar", key)
		}
	}
	for i := range m {
		c.Env.Poll()
		if a.Len() > 1 || np.Item[bool](a.Any()) {
			a = c.apply(c.integral, a.Mul(c.option("scl", 1)))
		}
		constant := a.Index(0).Sub(c.value(c.option("lbnd", 0), a))
		if i < constants.Len() {
			constant = constant.Add(constants.Index(i))
		}
		a.Set(constant, 0)
	}
	return np.MoveAxis(a, 0, c.Int("axis", 0))
}
