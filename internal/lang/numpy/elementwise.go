package numpy

import (
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/np"
)

func defineElementwise() { bind.Functions(numpy, elementRows) }

func elementRows() []row {
	return []row{
		{"around(a, decimals=0, out=None) -> lazy", np.Round},
		{"fix(x, out=None) -> lazy", np.Trunc},
		{"nan_to_num(x, copy=True, nan=0.0, posinf=None, neginf=None)", np.NanToNum},
		{"angle(z, deg=False)", np.Angle},
		{"sinc(x) -> lazy", np.Sinc},
		{"real_if_close(a, tol=100) -> array", np.RealIfClose},
		{"isclose(a, b, rtol=1e-05, atol=1e-08, equal_nan=False) -> fused", np.IsClose},
		{"allclose(a, b, rtol=1e-05, atol=1e-08, equal_nan=False) -> fused", np.AllClose},
		{"array_equal(a1, a2, equal_nan=False) -> fused", np.ArrayEqual},
		{"array_equiv(a1, a2)", np.ArrayEquiv},
		{"isposinf(x, out=None) -> lazy", np.IsPosInf},
		{"isneginf(x, out=None) -> lazy", np.IsNegInf},
		{"isreal(x)", np.IsReal},
		{"iscomplex(x)", np.IsComplex},
		{"isrealobj(x)", np.IsRealObj},
		{"iscomplexobj(x)", np.IsComplexObj},
		{"ptp(a, axis=None, out=None, keepdims=False) -> fused", np.Ptp},
		{"size(a, axis=None)", size},
		{"isfortran(a)", func(a *np.Array) bool { return header(a).Is(core.FContiguous) && !header(a).Is(core.CContiguous) }},
	}
}

func size(a *np.Array, axes []int) int {
	if axes == nil {
		return a.Size()
	}
	return layout.Size(layout.Axes(axes, a.NDim()).Pick(nil, a.Shape()))
}
