// Package polynomial binds numpy.polynomial and poly1d.
package polynomial

import (
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/polynomial"
)

// basisNames holds each basis's module, the prefix of its functions, and its symbol in print.
var basisNames = [...]struct{ module, prefix, symbol string }{
	polynomial.Power:     {"polynomial", "poly", ""},
	polynomial.Chebyshev: {"chebyshev", "cheb", "T"},
	polynomial.Legendre:  {"legendre", "leg", "P"},
	polynomial.Laguerre:  {"laguerre", "lag", "L"},
	polynomial.Hermite:   {"hermite", "herm", "H"},
	polynomial.HermiteE:  {"hermite_e", "herme", "He"},
}

// Define adds the bindings.
func Define() {
	definePoly1d()
	defineSeries()
	for i, names := range basisNames {
		bind.Functions(bind.Module("numpy.polynomial."+names.module), func() []bind.Row { return basisRows(polynomial.Basis(i), names.prefix) })
	}
}

func basisRows(b polynomial.Basis, prefix string) []bind.Row {
	rows := []bind.Row{
		{"add(c1, c2)", b.Add},
		{"sub(c1, c2)", b.Sub},
		{"mul(c1, c2)", b.Mul},
		{"mulx(c)", b.MulX},
		{"div(c1, c2)", b.Div},
		{"pow(c, pow)", b.Pow},
		{"line(off, scl)", b.Line},
		{"trim(c, tol=0)", polynomial.Trim},
		{"der(c, m=1, scl=1, axis=0)", b.Der},
		{"int(c, m=1, k=(), lbnd=0, scl=1, axis=0)", b.Int},
		{"val(x, c, tensor=True)", b.Val},
		{"val2d(x, y, c)", func(x, y, c any, opts ...np.Option) *np.Array { return valueAt(b, false, c, opts, x, y) }},
		{"val3d(x, y, z, c)", func(x, y, z, c any, opts ...np.Option) *np.Array { return valueAt(b, false, c, opts, x, y, z) }},
		{"grid2d(x, y, c)", func(x, y, c any, opts ...np.Option) *np.Array { return valueAt(b, true, c, opts, x, y) }},
		{"grid3d(x, y, z, c)", func(x, y, z, c any, opts ...np.Option) *np.Array { return valueAt(b, true, c, opts, x, y, z) }},
		{"valnd(pts, c)", func(points []any, c any, opts ...np.Option) *np.Array { return valueAt(b, false, c, opts, points...) }},
		{"vander(x, deg)", b.Vander},
		{"vander2d(x, y, deg)", func(x, y any, degrees []int, opts ...np.Option) *np.Array {
			return b.VanderND([]any{x, y}, degrees, opts...)
		}},
		{"vander3d(x, y, z, deg)", func(x, y, z any, degrees []int, opts ...np.Option) *np.Array {
			return b.VanderND([]any{x, y, z}, degrees, opts...)
		}},
		{"roots(c)", b.Roots},
		{"fromroots(roots)", b.FromRoots},
		{"fit(x, y, deg, rcond=None, full=False, w=None)", func(r *value.Run, x, y, degree any, rcond bind.Raw, full bool, opts ...np.Option) bind.Raw {
			fit := b.Fit(x, y, degree, append(opts, bind.Option(r, "rcond", rcond))...)
			return withDiagnostics(r, fit.Coefficients, fit, full)
		}},
	}
	for i := range rows {
		rows[i].Signature = prefix + rows[i].Signature
	}
	if b == polynomial.Power {
		return rows
	}
	return append(rows,
		bind.Row{prefix + "gauss(deg)", b.Gauss},
		bind.Row{prefix + "2poly(c)", func(c any, opts ...np.Option) *np.Array { return b.Convert(c, polynomial.Power, opts...) }},
		bind.Row{"poly2" + prefix + "(pol)", func(c any, opts ...np.Option) *np.Array { return polynomial.Power.Convert(c, b, opts...) }})
}

// valueAt evaluates a series in several variables: at points, or on the grid of all their combinations.
func valueAt(b polynomial.Basis, grid bool, c any, opts []np.Option, coordinates ...any) *np.Array {
	if len(coordinates) == 0 {
		value.Raise(value.ValueError, "there are no coordinates")
	}
	values := b.Val(coordinates[0], c, opts...)
	for _, x := range coordinates[1:] {
		values = b.Val(x, values, append(opts, polynomial.WithTensor(grid))...)
	}
	return values
}

func withDiagnostics(r *value.Run, result any, fit np.PolyFitResult, full bool) any {
	if !full {
		return result
	}
	return value.Tuple{result, bind.AsNumPy.Convert(r, []any{fit.Residuals, int32(fit.Rank), fit.S, fit.RCond})}
}
