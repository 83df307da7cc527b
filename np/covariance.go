package np

import (
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// WithWeights says how much each element counts.
func WithWeights(weights any) Option { return keyword("weights", weights) }

// Average is Mean with WithWeights, which have x's shape or that of the axes named by Axis.
// It fails if they add up to zero. Other option: KeepDims.
func Average(x any, opts ...Option) *Array {
	c := begin("average", opts, "axis", "weights", "keepdims")
	mean, _ := c.average(c.operand(x))
	return mean
}

// AverageAndWeight is Average that also returns the sum of the weights behind each
// result, as NumPy's does with returned=True.
func AverageAndWeight(x any, opts ...Option) (mean, weight *Array) {
	c := begin("average", opts, "axis", "weights", "keepdims")
	mean, weight = c.average(c.operand(x))
	return mean, c.create(weight.DType(), mean.shape(), nil, weight)
}

func (c *call) average(a *Array) (mean, weight *Array) {
	if !c.Has("weights") {
		mean = c.eval(Mean(a, c.pass("axis", "keepdims")...))
		return mean, c.operandOf(a.Size()/max(mean.Size(), 1), mean.DType())
	}
	r := reduction{ufunc: ops.Add, axes: c.Axes(a.NDim()), keepDims: c.Bool("keepdims", false)}
	weights := c.alignWeights(c.array(c.Any("weights")), a)
	r.dtype = c.resultType(a, weights)
	if a.DType().IsInteger() || a.DType() == dtype.Bool {
		r.dtype = c.resultType(a, weights, Scalar(0.0))
	}
	if weight = c.eval(c.reduce(weights, r)); !c.all(weight) {
		c.Fail(fault.ZeroDivision, "weights sum to zero, can't be normalized")
	}
	products := c.apply(ops.Multiply, c.operandOf(a.Lazy(), r.dtype), c.operandOf(weights.Lazy(), r.dtype))
	return c.eval(c.apply(ops.Divide, c.reduce(products, r), weight)), weight
}

// alignWeights returns weights with a's number of axes.
func (c *call) alignWeights(weights, a *Array) *Array {
	if slices.Equal(weights.shape(), a.shape()) {
		return weights
	}
	if !c.Has("axis") {
		c.Fail(fault.Type, "axis must be specified when shapes of a and weights differ")
	}
	axes := axisList(c.Ints("axis"), a.NDim())
	if !slices.EqualFunc(axes, weights.shape(), func(axis, n int) bool { return a.shape()[axis] == n }) {
		c.Fail(fault.Shape, "weights of shape %s do not match axes %s of shape %s",
			layout.Format(weights.shape()), layout.Format(axes), layout.Format(a.shape()))
	}
	return MoveAxis(c.column(weights, a.NDim()-len(axes)), []int(layout.Identity(len(axes))), axes)
}

// WithY gives Cov and CorrCoef further variables, observed as often as the first ones.
func WithY(variables any) Option { return keyword("y", variables) }

// WithRowVar says whether each row is a variable, which is the default, or each column.
func WithRowVar(rows bool) Option { return keyword("rowvar", rows) }

// WithBias makes Cov divide by the number of observations, and not by one less.
func WithBias() Option { return keyword("bias", true) }

// WithFWeights says how often each observation was made.
func WithFWeights(frequencies any) Option { return keyword("fweights", frequencies) }

// WithAWeights says how much each observation counts.
func WithAWeights(weights any) Option { return keyword("aweights", weights) }

// Cov returns the covariance matrix of the variables in x's rows, or for one variable its
// variance. Options: WithY, WithRowVar, WithBias, WithDDof (1), WithFWeights, WithAWeights,
// WithDType (at least float64). It fails for more than two axes, or a negative weight.
func Cov(x any, opts ...Option) *Array {
	c := begin("cov", opts, "y", "rowvar", "bias", "ddof", "fweights", "aweights", "dtype")
	return c.covariance(x)
}

// CorrCoef returns Pearson's correlation coefficients of the variables in x's rows.
// Options: WithY, WithRowVar, WithDType.
func CorrCoef(x any, opts ...Option) *Array {
	c := begin("corrcoef", opts, "y", "rowvar", "dtype")
	matrix := c.covariance(x)
	if matrix.NDim() == 0 {
		return c.apply(ops.Divide, matrix, matrix)
	}
	spread := c.apply(ops.Sqrt, matrix.Diagonal().Real())
	c.assign(matrix, c.apply(ops.Divide, c.apply(ops.Divide, matrix.Lazy(), c.column(spread, 1)), spread))
	Clip(matrix.Real(), -1, 1, c.with(Out(matrix.Real()))...)
	if IsComplexObj(matrix) {
		Clip(matrix.Imag(), -1, 1, c.with(Out(matrix.Imag()))...)
	}
	return matrix
}

func (c *call) covariance(x any) *Array {
	ddof := 1.0
	if c.Bool("bias", false) {
		ddof = 0
	}
	if ddof = c.Float("ddof", ddof); ddof != math.Trunc(ddof) {
		c.Fail(fault.Value, "ddof must be an integer")
	}
	rows := c.variables(x)
	if rows.Len() == 0 {
		return c.zeros(dtype.Float64, 0, 0)
	}
	weights, freedom := c.observationWeights(rows.shape()[1], ddof)
	mean := Average(rows, c.with(Axis(1), KeepDims(), keyword("weights", weights))...)
	centred := c.apply(ops.Subtract, rows.Lazy(), mean)
	c.checkCast(centred.DType(), rows.DType(), dtype.SameKind)
	centred = c.operandOf(centred, rows.DType())
	if c.Has("y") { // then rows is a copy
		c.assign(rows, centred)
		centred = rows
	}
	centred = c.eval(centred)
	weighted := centred
	if weights != nil {
		weighted = c.apply(ops.Multiply, centred, weights)
	}
	products := c.rowProducts(centred, c.conjugated(weighted))
	return Multiply(products, Scalar(1/max(freedom, 0)), c.with(Out(products))...).Squeeze()
}

// rowProducts returns the dot product of each row of a with each row of b.
func (c *call) rowProducts(a, b *Array) *Array {
	const fewRows, longRow = 4, 4096 // too few to fill the matrix product's tiles
	if a.Len() > fewRows || a.shape()[1] < longRow {
		return Dot(a, b.T(), c.pass()...)
	}
	return VecDot(ExpandDims(c.conjugated(a), 1), b, c.pass()...)
}

// variables returns x and the y keyword as a matrix with a row for each variable.
func (c *call) variables(x any) *Array {
	sets, dt := []*Array{c.array(x)}, dtype.Float64
	if c.Has("y") {
		sets = append(sets, c.array(c.Any("y")))
	}
	for i, set := range sets {
		if set.NDim() > 2 {
			c.Fail(fault.Shape, "the variables have shape %s, which is more than 2 dimensions", layout.Format(set.shape()))
		}
		dt = c.checkNumeric(fault.Must(dtype.Promote(dt, set.DType())))
		// As in NumPy, one row of y is one variable either way.
		sets[i] = c.raised(set, 2)
		if !c.Bool("rowvar", true) && set.NDim() == 2 && (i == 0 || set.Len() != 1) {
			sets[i] = set.T()
		}
	}
	dt = orDType(c.DType(), dt)
	if len(sets) == 1 || sets[0].Len() == 0 {
		return c.operandOf(sets[0].Lazy(), dt)
	}
	return Concatenate(sets, c.with(WithDType(dt), WithCasting(dtype.Unsafe))...)
}

// observationWeights returns the weights of n observations, or nil, and the degrees of freedom.
func (c *call) observationWeights(n int, ddof float64) (weights any, freedom float64) {
	frequencies, importance := c.weightVector("fweights", n), c.weightVector("aweights", n)
	switch {
	case frequencies == nil && importance == nil:
		return nil, float64(n) - ddof
	case importance == nil:
		return frequencies, c.total(frequencies) - ddof
	case frequencies == nil:
		weights = importance
	default:
		weights = c.apply(ops.Multiply, frequencies, importance)
	}
	sum := c.total(c.operand(weights))
	return weights, sum - ddof*c.total(c.apply(ops.Multiply, c.lazy(weights), importance))/sum
}

func (c *call) weightVector(key string, n int) *Array {
	if !c.Has(key) {
		return nil
	}
	weights := c.dense(c.Any(key), dtype.Float64)
	switch {
	case key == "fweights" && !c.all(c.apply(ops.Equal, weights, c.apply(ops.Rint, weights.Lazy()))):
		c.Fail(fault.Type, "fweights must be integers")
	case weights.NDim() != 1 || weights.Size() != n:
		c.Fail(fault.Runtime, "%s of shape %s do not fit %d samples", key, layout.Format(weights.shape()), n)
	case c.any(c.apply(ops.Less, weights.Lazy(), 0)):
		c.Fail(fault.Value, "%s cannot be negative", key)
	}
	return weights
}

// total returns the sum of a's elements.
func (c *call) total(a *Array) float64 { return c.float(Sum(a, c.pass()...)) }

// float returns the value of a real scalar.
func (c *call) float(x any) float64 { return *(*float64)(c.dense(x, dtype.Float64).core().Data()) }
