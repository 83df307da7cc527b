package ma

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
)

// Dot is np.Dot with masked elements taken as zero. A result is masked if each of its terms has a masked factor.
func Dot(x, y any, opts ...np.Option) *Array {
	c := begin("dot", opts)
	a, b := c.expression(x), c.expression(y)
	product := &Array{data: np.Dot(c.neutralised(a, 0), c.neutralised(b, 0), c.env...)}
	if a.mask != nil || b.mask != nil {
		product.mask = c.terms(a, b, dtype.Float32).Equal(0, c.env...)
	}
	return c.eval(product)
}

// terms counts the terms of each result of a product that have no masked factor. Floats have the fast product.
func (c *call) terms(a, b *Array, dt dtype.DType) *np.Array {
	present := func(x *Array) *np.Array { return c.fullMask(x).Invert(c.env...).AsType(dt, c.env...) }
	return np.Dot(present(a), present(b), c.env...)
}

// Cov returns the covariances of the variables in x's rows, each from the observations that both have.
// It is masked where those are too few. Options: np.WithY, np.WithRowVar, np.WithBias, np.WithDDof (1).
func Cov(x any, opts ...np.Option) *Array {
	return begin("cov", opts, "y", "rowvar", "bias", "ddof").covariance(x)
}

// CorrCoef returns Cov divided by the standard deviations. Options: np.WithY, np.WithRowVar.
func CorrCoef(x any, opts ...np.Option) *Array {
	c := begin("corrcoef", opts, "y", "rowvar")
	matrix := c.covariance(x)
	if matrix.NDim() == 0 {
		return c.eval(c.step(np.OpDivide, matrix, matrix))
	}
	spread := c.step(np.OpSqrt, matrix.each(func(m *np.Array) *np.Array { return m.Diagonal() }))
	return c.eval(c.step(np.OpDivide, matrix, c.step(np.OpMultiply, spread.Reshape(-1, 1), spread)))
}

func (c *call) covariance(x any) *Array {
	rows, ddof := c.variables(x).Lazy(), 1.0
	if c.Bool("bias", false) {
		ddof = 0
	}
	along := c.With(np.Axis(1), np.KeepDims())
	mean := c.fold(np.Sum, rows, 0, along).data.Div(np.Sum(rows.mask.Invert(c.env...), along...), c.env...)
	centred := c.neutralised(&Array{rows.data.Sub(mean, c.env...), rows.mask}, 0).Eval(c.env...)
	freedom := c.terms(rows, rows.T(), dtype.Float64).Lazy().Sub(c.Float("ddof", ddof), c.env...)
	matrix := &Array{np.Dot(centred, centred.T(), c.env...).Div(freedom, c.env...), freedom.LessEqual(0, c.env...)}
	return c.eval(matrix).each(func(m *np.Array) *np.Array { return m.Squeeze() })
}

// variables returns x and the y keyword as float64, with a row for each variable and a mask.
func (c *call) variables(x any) *Array {
	sets := []*Array{c.expression(x)}
	if c.Has("y") {
		sets = append(sets, c.expression(c.Any("y")))
	}
	byRow := c.Bool("rowvar", true)
	for i, set := range sets {
		if set.NDim() > 2 {
			c.Fail(fault.Shape, "the variables have more than 2 dimensions")
		}
		sets[i] = (&Array{set.data.AsType(dtype.Float64, c.env...), c.fullMask(set)}).Rearrange(np.AtLeast2D)
		if byRow = byRow || sets[0].Shape()[0] == 1 && i == 0; !byRow {
			sets[i] = sets[i].T()
		}
	}
	if len(sets) == 1 {
		return sets[0]
	} else if slices.Equal(sets[0].Shape(), sets[1].Shape()) { // then the observations come in pairs
		sets[0].mask = c.either(sets[0].mask, sets[1].mask)
		sets[1].mask = sets[0].mask
	}
	return Concatenate(sets, c.env...)
}
