// Package special has the special functions of scipy.special that statistics and machine
// learning use most.
//
// All but [Softmax], [LogSoftmax], [LogSumExp] and [LogSumExpSign] are ufuncs, which take options,
// fuse and fail as np's do. They compute in float32 or float64, and refuse complex numbers.
// Outside a function's domain the result is NaN, unless its comment says otherwise.
package special

import (
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/np"
)

func ufunc(u *ops.Ufunc) func(opts []np.Option, operands ...any) *np.Array {
	op, _ := np.LookupOp(u.Name)
	return func(opts []np.Option, operands ...any) *np.Array {
		result, _ := op.Call(operands, opts...)
		return result
	}
}

var (
	erf, erfc, erfinv       = ufunc(ops.Erf), ufunc(ops.Erfc), ufunc(ops.Erfinv)
	ndtr, ndtri, logNdtr    = ufunc(ops.Ndtr), ufunc(ops.Ndtri), ufunc(ops.LogNdtr)
	gamma, gammaLn, digamma = ufunc(ops.Gamma), ufunc(ops.GammaLn), ufunc(ops.Digamma)
	beta, betaLn            = ufunc(ops.Beta), ufunc(ops.BetaLn)
	comb, factorial         = ufunc(ops.Comb), ufunc(ops.Factorial)
	expit, logit            = ufunc(ops.Expit), ufunc(ops.Logit)
	xLogY, xLog1pY          = ufunc(ops.XLogY), ufunc(ops.XLog1pY)
)

// Erf returns the error function of x.
func Erf(x any, opts ...np.Option) *np.Array { return erf(opts, x) }

// Erfc returns 1 - Erf(x), accurately also where that is tiny.
func Erfc(x any, opts ...np.Option) *np.Array { return erfc(opts, x) }

// Erfinv returns the inverse of Erf, for x from -1 to 1.
func Erfinv(x any, opts ...np.Option) *np.Array { return erfinv(opts, x) }

// Ndtr returns the probability that a standard normal variable is below x.
func Ndtr(x any, opts ...np.Option) *np.Array { return ndtr(opts, x) }

// Ndtri returns the inverse of Ndtr, for p from 0 to 1.
func Ndtri(p any, opts ...np.Option) *np.Array { return ndtri(opts, p) }

// LogNdtr returns the logarithm of Ndtr(x), accurately in both tails.
func LogNdtr(x any, opts ...np.Option) *np.Array { return logNdtr(opts, x) }

// Gamma returns Γ(x). It is infinite at 0, and NaN at the negative integers.
func Gamma(x any, opts ...np.Option) *np.Array { return gamma(opts, x) }

// GammaLn returns the logarithm of |Γ(x)|.
func GammaLn(x any, opts ...np.Option) *np.Array { return gammaLn(opts, x) }

// Digamma returns the derivative of GammaLn, which SciPy also calls psi.
func Digamma(x any, opts ...np.Option) *np.Array { return digamma(opts, x) }

// Beta returns Γ(a)Γ(b)/Γ(a+b).
func Beta(a, b any, opts ...np.Option) *np.Array { return beta(opts, a, b) }

// BetaLn returns the logarithm of |Beta(a, b)|.
func BetaLn(a, b any, opts ...np.Option) *np.Array { return betaLn(opts, a, b) }

// Comb returns the number of ways to choose k things of n, as a float: 0 unless 0 ≤ k ≤ n.
// Neither need be whole.
func Comb(n, k any, opts ...np.Option) *np.Array { return comb(opts, n, k) }

// Factorial returns Γ(n+1) as a float64, and 0 for a negative n.
func Factorial(n any, opts ...np.Option) *np.Array { return factorial(opts, n) }

// Expit returns the logistic sigmoid, 1/(1+exp(-x)).
func Expit(x any, opts ...np.Option) *np.Array { return expit(opts, x) }

// Logit returns log(p/(1-p)), the inverse of Expit.
func Logit(p any, opts ...np.Option) *np.Array { return logit(opts, p) }

// XLogY returns x*log(y), which is 0 where x is 0 unless y is NaN.
func XLogY(x, y any, opts ...np.Option) *np.Array { return xLogY(opts, x, y) }

// XLog1pY is XLogY for log(1+y).
func XLog1pY(x, y any, opts ...np.Option) *np.Array { return xLog1pY(opts, x, y) }
