package numpy

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/stdlib/pymath"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/special"
)

// defineSpecial adds scipy.special.
func defineSpecial() {
	m := bind.Module("scipy.special")
	m.Extend(func() value.Members {
		return ufuncsNamed(func(u *ops.Ufunc) bool { return u.IsSpecial() && u != ops.Comb && u != ops.Factorial })
	})
	bind.Functions(m, func() []row {
		return []row{
			{"softmax(x, axis=None)", special.Softmax},
			{"log_softmax(x, axis=None)", special.LogSoftmax},
			{"logsumexp(a, axis=None, b=None, keepdims=False, return_sign=False)", logSumExp},
			{"comb(N, k, *, exact=False, repetition=False)", comb},
			{"factorial(n, exact=False)", factorial},
		}
	})
}

func logSumExp(r *value.Run, a any, axis raw, b any, keepDims, returnSign bool) any {
	opts := []np.Option{env(r), bind.Option(r, "axis", axis), bind.Option(r, "keepdims", keepDims), np.WithWeights(b)}
	if returnSign {
		log, sign := special.LogSumExpSign(a, opts...)
		return value.Tuple{bind.FromGo(r, log), bind.FromGo(r, sign)}
	}
	return special.LogSumExp(a, opts...)
}

// exactly calls a function of module math, or gives 0 if an argument is negative.
func exactly(r *value.Run, name string, args ...any) any {
	for i, x := range args {
		if args[i] = value.Call(r, value.IntType, []any{x}, nil); !value.Equal(r, args[i], x) {
			value.Raise(value.ValueError, "%s with exact=True takes only integers", name)
		}
		if value.ToBig(args[i]).Sign() < 0 {
			return 0
		}
	}
	return value.Call(r, value.GetAttr(r, pymath.Module, name), args, nil)
}

func comb(r *value.Run, n, k raw, exact, repetition bool) any {
	if repetition { // n + k - 1, except that there is one way to choose nothing, even from nothing
		count := numberOrArray(r, k)
		n = value.Binary(r, value.Sub, value.Binary(r, value.Add, numberOrArray(r, n), count), value.Binary(r, value.Ne, count, 0))
	}
	if exact {
		return exactly(r, "comb", n, k)
	}
	return special.Comb(toArray(r, n), toArray(r, k), env(r))
}

func numberOrArray(r *value.Run, x any) any {
	if value.IsNumber(x) {
		return x
	}
	return toArray(r, x)
}

func factorial(r *value.Run, n raw, exact bool) any {
	switch {
	case !exact:
		return special.Factorial(operand(r, n), env(r))
	case value.IsNumber(n) || toArray(r, n).NDim() == 0:
		return exactly(r, "factorial", n)
	}
	const mostInInt64 = 20
	a := toArray(r, n)
	if !a.DType().IsInteger() || np.Item[bool](a.Greater(mostInInt64, env(r)).Any(env(r))) {
		value.Raise(value.ValueError, "factorial with exact=True takes an array only of integers up to %d", mostInInt64)
	}
	return special.Factorial(a, env(r)).AsType(dtype.Int64, env(r))
}

// defineSmallFloats adds the module ml_dtypes.
func defineSmallFloats() {
	bind.Module("ml_dtypes").Extend(func() value.Members {
		m := value.Members{"finfo": finfoClass, "iinfo": iinfoClass}
		for _, f := range minifloat.Extensions {
			m[f.Name] = scalarTypes[f.Num]
		}
		return m
	})
}
