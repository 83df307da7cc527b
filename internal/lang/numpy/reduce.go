package numpy

import (
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

func defineReduce() {
	both(reductionRows)
	bind.Functions(numpy, func() []row {
		return []row{
			{"amax" + extremeParams, np.Max},
			{"amin" + extremeParams, np.Min},
			{"cumulative_sum(x, /, *, axis=None, dtype=None, out=None, include_initial=False)", np.CumulativeSum},
			{"cumulative_prod(x, /, *, axis=None, dtype=None, out=None, include_initial=False)", np.CumulativeProd},
			{"count_nonzero(a, axis=None, *, keepdims=False) -> fused", np.CountNonzero},
			{"flatnonzero(a)", np.FlatNonzero},
			{"argwhere(a)", np.ArgWhere},
			{"clip(a, a_min=_, a_max=_, out=None, *, min=_, max=_, where=True, dtype=None, casting='same_kind', order='K', subok=True) -> lazy", clip},
		}
	})
	bind.Methods(ndarray, func() []row {
		return []row{{"clip(self, min=None, max=None, out=None, *, where=True, dtype=None, casting='same_kind', order='K', subok=True) -> lazy", np.Clip}}
	})
}

const (
	totalParams   = "(a, axis=None, dtype=None, out=None, keepdims=False, initial=_, where=True) -> fused"
	extremeParams = "(a, axis=None, out=None, keepdims=False, initial=_, where=True) -> fused"
	truthParams   = "(a, axis=None, out=None, keepdims=False, *, where=True, dtype=None) -> fused"
	spreadParams  = "(a, axis=None, dtype=None, out=None, ddof=0, keepdims=False, *, where=True, mean=None, correction=None) -> fused"
)

func reductionRows() []row {
	return []row{
		{"sum" + totalParams, sum},
		{"prod" + totalParams, np.Prod},
		{"max" + extremeParams, np.Max},
		{"min" + extremeParams, np.Min},
		{"any" + truthParams, np.Any},
		{"all" + truthParams, np.All},
		{"var" + spreadParams, np.Var},
		{"std" + spreadParams, np.Std},
		{"mean(a, axis=None, dtype=None, out=None, keepdims=False, *, where=True) -> fused", np.Mean},
		{"argmax(a, axis=None, out=None, *, keepdims=False) -> fused", np.ArgMax},
		{"argmin(a, axis=None, out=None, *, keepdims=False) -> fused", np.ArgMin},
		{"cumsum(a, axis=None, dtype=None, out=None)", np.CumSum},
		{"cumprod(a, axis=None, dtype=None, out=None)", np.CumProd},
		{"nonzero(a)", np.Nonzero},
	}
}

// sum refuses a generator, which it would else take for one object, and return.
func sum(x any, opts ...np.Option) *np.Array {
	if _, isArray := x.(*np.Array); !isArray && fault.ScriptType(x) == "generator" {
		value.Raise(value.TypeError, "np.sum cannot take a generator; use Python's sum, or np.fromiter")
	}
	return np.Sum(x, opts...)
}

// clip takes its bounds under either pair of names.
func clip(r *value.Run, x, aMin, aMax any, out raw, low, high any, opts ...np.Option) *np.Array {
	opts = append(opts, bind.Option(r, "out", out))
	switch {
	case value.IsAbsent(aMin) != value.IsAbsent(aMax):
		value.Raise(value.TypeError, "clip() needs both a_min and a_max; either may be None")
	case value.IsAbsent(aMin):
		return np.Clip(x, orNone(low), orNone(high), opts...)
	case !value.IsAbsent(low) || !value.IsAbsent(high):
		value.Raise(value.ValueError, "Passing `min` or `max` keyword argument when `a_min` and `a_max` are provided is forbidden.")
	}
	return np.Clip(x, aMin, aMax, opts...)
}

func orNone(x any) any {
	if value.IsAbsent(x) {
		return nil
	}
	return x
}
