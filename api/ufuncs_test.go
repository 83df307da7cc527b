package api_test

import (
	"fmt"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/testing/testkit"
	"github.com/numjit/numjit/np"
)

// Scripts reach a ufunc's row without its Go function, so NumPy's answers do not vouch for that.
func TestUfuncFunctionsRunTheRowOfTheirName(t *testing.T) {
	for _, f := range []any{
		np.Negative, np.Positive, np.Absolute, np.Fabs, np.Sign, np.Conjugate, np.Square, np.Reciprocal, np.Sqrt, np.Cbrt,
		np.Exp, np.Exp2, np.Expm1, np.Log, np.Log2, np.Log10, np.Log1p, np.Sin, np.Cos, np.Tan, np.Arcsin, np.Arccos, np.Arctan,
		np.Sinh, np.Cosh, np.Tanh, np.Arcsinh, np.Arccosh, np.Arctanh, np.Deg2Rad, np.Rad2Deg, np.Floor, np.Ceil, np.Trunc,
		np.Rint, np.LogicalNot, np.Invert, np.BitwiseCount, np.IsNaN, np.IsInf, np.IsFinite, np.IsNaT, np.Signbit, np.Spacing,
		np.Abs, np.Conj, np.Radians, np.Degrees,

		np.Add, np.Subtract, np.Multiply, np.Divide, np.FloorDivide, np.Remainder, np.Fmod, np.Power, np.FloatPower, np.GCD,
		np.LCM, np.Hypot, np.LogAddExp, np.LogAddExp2, np.Arctan2, np.Equal, np.NotEqual, np.Less, np.LessEqual, np.Greater,
		np.GreaterEqual, np.Maximum, np.Minimum, np.Fmax, np.Fmin, np.LogicalAnd, np.LogicalOr, np.LogicalXor, np.BitwiseAnd,
		np.BitwiseOr, np.BitwiseXor, np.LeftShift, np.RightShift, np.Copysign, np.Heaviside, np.Nextafter, np.Ldexp, np.Mod,
		np.Pow,

		np.DivMod, np.Modf, np.Frexp,
	} {
		function := reflect.ValueOf(f)
		name := strings.TrimPrefix(runtime.FuncForPC(function.Pointer()).Name(), module+"np.")
		op, ok := opNamed(name)
		if !ok {
			t.Errorf("no ufunc is named like %s", name)
			continue
		}
		succeeded := false
		for _, pair := range [][]any{
			{[]float64{-1.5, 0.25, 2.5, math.Inf(1), math.NaN(), 3}, []float64{2, 0, -0.75, 1, 1, 3}},
			{[]int{-7, 0, 12, 5}, []int{2, 3, 8, 0}},
			{np.Datetime64("NaT", "D"), 1},
		} {
			operands := pair[:function.Type().NumIn()-1]
			got := testkit.Outcome(func() string { return resultsOf(function, operands) })
			want := testkit.Outcome(func() string {
				first, second := op.Call(operands)
				succeeded = true
				return fmt.Sprintf("%#v", []*np.Array{first, second}[:function.Type().NumOut()])
			})
			if got != want {
				t.Errorf("%s%v is %s, but %v gives %s", name, operands, got, op, want)
			}
		}
		if !succeeded {
			t.Errorf("no operands suit %s", name)
		}
	}
}

// opNamed finds the ufunc whose name is a Go function's, but for case and an underscore.
func opNamed(name string) (np.Op, bool) {
	name = strings.ToLower(name)
	for i := range name {
		if op, ok := np.LookupOp(strings.TrimPrefix(name[:i]+"_"+name[i:], "_")); ok {
			return op, true
		}
	}
	return np.Op{}, false
}

func resultsOf(function reflect.Value, operands []any) string {
	var args []reflect.Value
	for _, x := range operands {
		args = append(args, reflect.ValueOf(x))
	}
	var results []*np.Array
	for _, result := range function.Call(args) {
		results = append(results, result.Interface().(*np.Array))
	}
	return fmt.Sprintf("%#v", results)
}
