package ops

import "github.com/numjit/numjit/internal/engine/ops/realmath"

// The special functions, under the names of scipy.special.
var (
	Erf     = special("erf", 250, unary(realmath.Erf))
	Erfc    = special("erfc", 350, unary(realmath.Erfc))
	Erfinv  = special("erfinv", 350, unary(realmath.Erfinv))
	Ndtr    = special("ndtr", 350, unary(realmath.Ndtr))
	Ndtri   = special("ndtri", 400, unary(realmath.Ndtri))
	LogNdtr = special("log_ndtr", 600, unary(realmath.LogNdtr))
	Gamma   = special("gamma", 700, unary(realmath.Gamma))
	GammaLn = special("gammaln", 600, unary(realmath.GammaLn))
	Expit   = special("expit", 130, unary(realmath.Expit))
	Beta    = special("beta", 2000, binary(realmath.Beta))
	BetaLn  = special("betaln", 2000, binary(realmath.BetaLn))
	Comb    = special("comb", 2000, binary(realmath.Comb))
	XLogY   = special("xlogy", 160, binary(realmath.XLogY))
	XLog1pY = special("xlog1py", 200, binary(realmath.XLog1pY))

	Digamma = &Ufunc{Name: "psi", aliases: []string{"digamma"}, In: 1, Out: 1, floats: singleAndDouble, cost: 400,
		float: unary(realmath.Digamma)}
	Logit = &Ufunc{Name: "logit", In: 1, Out: 1, rule: trueDivision, floats: singleAndDouble, cost: 250,
		float: unary(realmath.Logit)}
	Factorial = &Ufunc{Name: "factorial", In: 1, Out: 1, floats: doubleOnly, cost: 700, float: unary(realmath.Factorial)}
)

var specialRows = []*Ufunc{
	Erf, Erfc, Erfinv, Ndtr, Ndtri, LogNdtr, Gamma, GammaLn, Digamma, Expit, Logit, Beta, BetaLn, Comb, Factorial, XLogY, XLog1pY,
}

func special(name string, cost int, b body) *Ufunc {
	u := &Ufunc{Name: name, In: 1, Out: 1, floats: singleAndDouble, cost: cost, float: b}
	if _, ok := b.(binary); ok {
		u.In = 2
	}
	return u
}

// IsSpecial reports whether u belongs to scipy.special, and not to NumPy.
func (u *Ufunc) IsSpecial() bool { return u.ID >= len(table)-len(specialRows) }
