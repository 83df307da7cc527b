package ops

import (
	"math"

	"github.com/numjit/numjit/internal/engine/ops/complexmath"
	"github.com/numjit/numjit/internal/engine/ops/realmath"
)

// The elementary functions, under NumPy's names.
var (
	Exp = &Ufunc{Name: "exp", In: 1, Out: 1, cost: 100,
		float: unary(realmath.Exp), complex: widened(complexmath.Exp)}
	I0   = &Ufunc{Name: "i0", In: 1, Out: 1, cost: 800, float: unary(realmath.I0)}
	Exp2 = &Ufunc{Name: "exp2", In: 1, Out: 1, cost: 100,
		float: unary(realmath.Exp2), complex: complexUnary(complexmath.Exp2)}
	Expm1 = &Ufunc{Name: "expm1", In: 1, Out: 1, cost: 130,
		float: unary(realmath.Expm1), complex: complexUnary(complexmath.Expm1)}
	Log = &Ufunc{Name: "log", In: 1, Out: 1, cost: 150,
		float: unary(realmath.Log), complex: widened(complexmath.Log)}
	Log2 = &Ufunc{Name: "log2", In: 1, Out: 1, cost: 160,
		float: unary(realmath.Log2), complex: widened(complexmath.Log2)}
	Log10 = &Ufunc{Name: "log10", In: 1, Out: 1, cost: 160,
		float: unary(realmath.Log10), complex: widened(complexmath.Log10)}
	Log1p = &Ufunc{Name: "log1p", In: 1, Out: 1, cost: 180,
		float: unary(realmath.Log1p), complex: complexUnary(complexmath.Log1p)}
	Sin = &Ufunc{Name: "sin", In: 1, Out: 1, cost: 150,
		float: unary(realmath.Sin), complex: widened(complexmath.Sin)}
	Cos = &Ufunc{Name: "cos", In: 1, Out: 1, cost: 150,
		float: unary(realmath.Cos), complex: widened(complexmath.Cos)}
	Tan = &Ufunc{Name: "tan", In: 1, Out: 1, cost: 220,
		float: unary(realmath.Tan), complex: widened(complexmath.Tan)}
	Arcsin = &Ufunc{Name: "arcsin", aliases: []string{"asin"}, In: 1, Out: 1, cost: 200,
		float: unary(realmath.Asin), complex: widened(complexmath.Asin)}
	Arccos = &Ufunc{Name: "arccos", aliases: []string{"acos"}, In: 1, Out: 1, cost: 200,
		float: unary(realmath.Acos), complex: widened(complexmath.Acos)}
	Arctan = &Ufunc{Name: "arctan", aliases: []string{"atan"}, In: 1, Out: 1, cost: 200,
		float: unary(realmath.Atan), complex: widened(complexmath.Atan)}
	Sinh = &Ufunc{Name: "sinh", In: 1, Out: 1, cost: 200,
		float: unary(realmath.Sinh), complex: widened(complexmath.Sinh)}
	Cosh = &Ufunc{Name: "cosh", In: 1, Out: 1, cost: 200,
		float: unary(realmath.Cosh), complex: widened(complexmath.Cosh)}
	Tanh = &Ufunc{Name: "tanh", In: 1, Out: 1, cost: 200,
		float: unary(realmath.Tanh), complex: widened(complexmath.Tanh)}
	Arcsinh = &Ufunc{Name: "arcsinh", aliases: []string{"asinh"}, In: 1, Out: 1, cost: 350,
		float: unary(realmath.Asinh), complex: widened(complexmath.Asinh)}
	Arccosh = &Ufunc{Name: "arccosh", aliases: []string{"acosh"}, In: 1, Out: 1, cost: 350,
		float: unary(realmath.Acosh), complex: widened(complexmath.Acosh)}
	Arctanh = &Ufunc{Name: "arctanh", aliases: []string{"atanh"}, In: 1, Out: 1, cost: 300,
		float: unary(realmath.Atanh), complex: widened(complexmath.Atanh)}

	Cbrt    = &Ufunc{Name: "cbrt", In: 1, Out: 1, cost: 200, float: unary(realmath.Cbrt)}
	Arctan2 = &Ufunc{Name: "arctan2", aliases: []string{"atan2"}, In: 2, Out: 1, cost: 300, float: binary(realmath.Atan2)}
	Hypot   = &Ufunc{Name: "hypot", In: 2, Out: 1, Identity: 0, Reorderable: true, cost: 150, float: binary(realmath.Hypot)}

	Logaddexp = &Ufunc{Name: "logaddexp", In: 2, Out: 1, Identity: math.Inf(-1), Reorderable: true, cost: 300,
		float: binary(realmath.LogAddExp)}
	Logaddexp2 = &Ufunc{Name: "logaddexp2", In: 2, Out: 1, Identity: math.Inf(-1), Reorderable: true, cost: 300,
		float: binary(realmath.LogAddExp2)}
)

var elementaryRows = []*Ufunc{
	Exp, I0, Exp2, Expm1, Log, Log2, Log10, Log1p, Sin, Cos, Tan, Arcsin, Arccos, Arctan,
	Sinh, Cosh, Tanh, Arcsinh, Arccosh, Arctanh, Cbrt, Arctan2, Hypot, Logaddexp, Logaddexp2,
}
