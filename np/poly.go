package np

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// PolyVal evaluates the polynomial p at x by Horner's rule. As in all the Poly functions, the
// coefficients run from the highest power down. The result is lazy if x is.
func PolyVal(p, x any, opts ...Option) *Array {
	c := begin("polyval", opts)
	coefficients, a := c.coefficients(p), c.operand(x)
	sum := BroadcastTo(c.zeros(a.DType()), a.shape())
	if coefficients.Len() == 0 {
		return c.create(a.DType(), a.shape(), nil, 0)
	}
	for i := range coefficients.Len() {
		if i%256 == 255 { // keeps the expression small
			sum = c.eval(sum)
		}
		sum = c.apply(ops.Add, c.apply(ops.Multiply, a.Lazy(), sum), c.index(coefficients, i))
	}
	return c.conclude(sum, a, dtype.SameKind)
}

func (c *call) coefficients(p any) *Array {
	a := c.array(p)
	if a.NDim() == 0 {
		c.Fail(fault.Type, "a polynomial is a sequence of coefficients, not a scalar")
	}
	return a
}

// PolyAdd returns the sum of two polynomials.
func PolyAdd(p, q any, opts ...Option) *Array { return polyCombine("polyadd", ops.Add, p, q, opts) }

// PolySub returns the difference of two polynomials.
func PolySub(p, q any, opts ...Option) *Array {
	return polyCombine("polysub", ops.Subtract, p, q, opts)
}

func polyCombine(name string, u *ops.Ufunc, p, q any, opts []Option) *Array {
	c := begin(name, opts)
	a, b := c.raised(c.array(p), 1), c.raised(c.array(q), 1)
	padded := func(x *Array) *Array {
		if missing := max(a.Len(), b.Len()) - x.Len(); missing > 0 {
			return Concatenate([]*Array{c.zeros(x.DType(), missing), x}, c.pass()...)
		}
		return x
	}
	return c.apply(u, padded(a), padded(b))
}

// PolyMul returns the product of two polynomials.
func PolyMul(p, q any, opts ...Option) *Array {
	c := begin("polymul", opts)
	significant := func(x any) *Array {
		a := TrimZeros(c.polynomial(x), c.with(WithTrim("f"))...)
		if a.Size() == 0 {
			return c.zeros(a.DType(), 1)
		}
		return a
	}
	return Convolve(significant(p), significant(q), c.pass()...)
}

// polynomial returns a scalar or a vector of numbers as a vector.
func (c *call) polynomial(p any) *Array {
	a := c.raised(c.array(p), 1)
	c.checkNumeric(a.DType())
	if a.NDim() != 1 {
		c.Fail(fault.Shape, "a polynomial must be a vector, but has shape %s", layout.Format(a.shape()))
	}
	return a
}

// PolyDiv divides the polynomial p by q. It fails if either has no coefficients.
func PolyDiv(p, q any, opts ...Option) (quotient, remainder *Array) {
	c := begin("polydiv", opts)
	a, b := c.apply(ops.Add, c.polynomial(p), 0.0), c.apply(ops.Add, c.polynomial(q), 0.0)
	if a.Size() == 0 || b.Size() == 0 {
		c.Fail(fault.Index, "a polynomial has no coefficients")
	}
	dt, steps, scale := c.resultType(a, b), a.Size()-b.Size()+1, c.apply(ops.Divide, 1.0, c.index(b, 0))
	quotient, remainder = c.zeros(dt, max(steps, 1)), c.operandOf(a, dt)
	for k := range steps {
		factor, affected := c.apply(ops.Multiply, scale, c.index(remainder, k)), remainder.sliced(0, k, b.Size(), 1)
		c.set(quotient, factor, k)
		c.assign(affected, c.apply(ops.Subtract, affected, c.apply(ops.Multiply, factor, b.Lazy())))
	}
	significant := c.eval(IsClose(remainder, 0, c.pass()...)).Invert()
	c.set(significant, true, -1)
	return quotient, c.index(remainder, From(Item[int](ArgMax(significant))))
}

// PolyDer returns derivative number m of a polynomial, which for 0 is p itself. It fails for a negative m.
func PolyDer(p any, m int, opts ...Option) *Array {
	c := begin("polyder", opts)
	a := c.coefficients(p)
	if m < 0 {
		c.Fail(fault.Value, "the order of a derivative must not be negative")
	}
	for range min(m, a.Len()+1) {
		a = c.apply(ops.Multiply, c.index(a, To(-1)), c.powers(max(a.Len()-1, 0)))
	}
	return a
}

// powers returns n, n-1, … 1.
func (c *call) powers(n int) *Array { return c.apply(ops.Subtract, n, c.counting(n)) }

// WithConstants gives PolyInt its constants of integration, NumPy's k: one for all, or one for each in turn.
func WithConstants(constants any) Option { return keyword("k", constants) }

// PolyInt integrates a polynomial m times, and for 0 returns p itself. It fails for a negative m.
// Option: WithConstants (0).
func PolyInt(p any, m int, opts ...Option) *Array {
	c := begin("polyint", opts, "k")
	a, constants := c.coefficients(p), c.raised(c.array(orElse(c.Any("k"), 0.0)), 1)
	if m < 0 {
		c.Fail(fault.Value, "the order of an integral must not be negative")
	}
	if constants.Len() == 1 && m > 1 {
		constants = c.apply(ops.Multiply, constants, c.create(dtype.Float64, []int{m}, nil, 1))
	}
	if constants.Len() < m {
		c.Fail(fault.Value, "k must be a scalar, or have a constant for each of the %d integrals", m)
	}
	for i := range m {
		a = Concatenate([]*Array{c.apply(ops.Divide, a, c.powers(a.Len())), constants.sliced(0, i, 1, 1)}, c.pass()...)
	}
	return a
}
