package special

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// A call works on exponentials along the axes that its keywords name.
type call struct {
	npcall.Call
	result dtype.DType
}

// begin returns x as a lazy float. Floats narrower than float32 are worked on as that.
func begin(name string, x any, opts []np.Option, keys ...string) (*call, *np.Array) {
	c := &call{Call: npcall.Begin(name, opts, append(keys, "axis")...)}
	a := c.Array(x)
	if c.result = a.DType().Native(); c.Has("weights") {
		c.result = np.ResultType(a, c.Any("weights"))
	}
	switch {
	case !c.result.IsNumeric() || c.result.Kind() == dtype.KindComplex:
		c.Fail(fault.Type, "not supported for %s", c.result.Repr())
	case !c.result.IsInexact(), name == "logsumexp" && minifloat.IsExtension(c.result): // as in SciPy
		c.result = dtype.Float64
	case minifloat.Of(c.result) != nil:
		return c, a.Lazy().AsType(dtype.Float32, c.Pass()...)
	}
	return c, a.Lazy().AsType(c.result, c.Pass()...)
}

func (c *call) eval(a *np.Array) *np.Array { return a.Eval(c.Pass()...) }

func (c *call) sum(a *np.Array) *np.Array {
	return c.eval(a.Sum(append(c.Pass("axis"), np.KeepDims())...))
}

func (c *call) peak(a *np.Array) *np.Array {
	return c.eval(a.Max(append(c.Pass("axis"), np.KeepDims(), np.WithInitial(math.Inf(-1)))...))
}

// finitePeak is a peak that may be subtracted.
func (c *call) finitePeak(a *np.Array) *np.Array {
	peak := c.peak(a).Lazy()
	return c.eval(np.Where(np.IsFinite(peak), peak, 0))
}

// Softmax returns exp(x) divided by its sum, without overflow. Option: np.Axis, all axes by default.
func Softmax(x any, opts ...np.Option) *np.Array {
	c, a := begin("softmax", x, opts)
	weights := c.eval(np.Exp(a.Sub(c.peak(a))))
	weights.Div(c.sum(weights), c.With(np.Out(weights))...)
	if weights.DType() == c.result {
		return weights
	}
	return weights.AsType(c.result, c.Pass()...)
}

// LogSoftmax returns the logarithm of Softmax(x), also where that underflows. Option: np.Axis.
func LogSoftmax(x any, opts ...np.Option) *np.Array {
	c, a := begin("log_softmax", x, opts)
	shifted := a.Sub(c.finitePeak(a))
	return c.eval(shifted.Sub(np.Log(c.sum(np.Exp(shifted)), c.Pass()...)).AsType(c.result))
}

// LogSumExp returns the logarithm of the sum of exp(x), without overflow. With np.WithWeights,
// SciPy's b, each exponential is scaled, and a negative sum gives NaN. Other options: np.Axis,
// all axes by default, and np.KeepDims.
func LogSumExp(x any, opts ...np.Option) *np.Array {
	c, a := begin("logsumexp", x, opts, "keepdims", "weights")
	log, sign := c.logSumExp(a)
	return c.reduced(np.Where(sign.Less(0), math.NaN(), log))
}

// LogSumExpSign is LogSumExp for the magnitude of the sum, and also returns its sign.
func LogSumExpSign(x any, opts ...np.Option) (log, sign *np.Array) {
	c, a := begin("logsumexp", x, opts, "keepdims", "weights")
	log, sign = c.logSumExp(a)
	return c.reduced(log), c.reduced(sign)
}

// logSumExp sums the greatest terms apart, so that their 1 does not swallow the others.
func (c *call) logSumExp(a *np.Array) (log, sign *np.Array) {
	weighted := func(x *np.Array) *np.Array { return x }
	if c.Has("weights") {
		b := c.Array(c.Any("weights")).Lazy().AsType(a.DType())
		a = np.Where(b.Equal(0), math.Inf(-1), a)
		weighted = func(x *np.Array) *np.Array { return x.Mul(b) }
	}
	peak := c.peak(a)
	greatest := a.Equal(peak)
	lead := c.sum(weighted(greatest.AsType(a.DType()))).Lazy()
	rest := c.sum(weighted(np.Where(greatest, 0, np.Exp(a.Sub(peak))))).Lazy()
	total := lead.Add(rest)
	log = np.Where(lead.Equal(1).And(rest.Greater(-0.5)), np.Log1p(rest), np.Log(total.Abs()))
	return log.Add(peak), np.Where(peak.Lazy().Equal(math.Inf(-1)), 0, np.Sign(total))
}

// reduced evaluates a result, and drops the axes that were summed unless asked to keep them.
func (c *call) reduced(a *np.Array) *np.Array {
	if a = c.eval(a.AsType(c.result)); c.Bool("keepdims", false) {
		return a
	}
	return np.Squeeze(a, c.Pass("axis")...)
}
