// Package polynomial binds numpy.polynomial and poly1d.
package polynomial

import (
	"slices"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/polynomial"
)

// basisNames holds each basis's module, and the prefix of its functions.
var basisNames = [...]struct{ module, prefix string }{
	polynomial.Power:     {"polynomial", "poly"},
	polynomial.Chebyshev: {"chebyshev", "cheb"},
	polynomial.Legendre:  {"legendre", "leg"},
	polynomial.Laguerre:  {"laguerre", "lag"},
	polynomial.Hermite:   {"hermite", "herm"},
	polynomial.HermiteE:  {"hermite_e", "herme"},
}

// Define adds the bindings.
func Define() {
	definePoly1d()
	const classes = "numpy.polynomial._series"
	parent := bind.Module("numpy.polynomial")
	bind.Scripted(parent, classes, "set_default_printstyle")
	bind.ScriptedModule("numpy.polynomial.polyutils")
	for i, names := range basisNames {
		b, p, m := polynomial.Basis(i), names.prefix, bind.Module("numpy.polynomial."+names.module)
		bind.Functions(m, func() []bind.Row { return basisRows(b, p) })
		bind.Scripted(m, classes, b.String(), "ABCPolyBase", p+"domain", p+"zero", p+"one", p+"x")
		bind.Scripted(parent, classes, b.String())
	}
	bind.Functions(bind.Module("numpy.polynomial._bases"), func() []bind.Row {
		return []bind.Row{
			{"domain(prefix)", func(prefix string) [2]float64 { return basisOf(prefix).Domain() }},
			{"compose(prefix, c, inner_prefix, inner)", func(outer string, c any, inner string, d any, opts ...np.Option) *np.Array {
				return basisOf(outer).Series(c, opts...).Of(basisOf(inner).Series(d, opts...), opts...).Coef
			}},
		}
	})
}

func basisOf(prefix string) polynomial.Basis {
	return polynomial.Basis(slices.IndexFunc(basisNames[:], func(names struct{ module, prefix string }) bool { return names.prefix == prefix }))
}

// whole reads a count, which may be written as a float.
func whole(r *value.Run, x any, what string) int {
	n := value.CallWith(r, value.IntType, x)
	if !value.Equal(r, n, x) {
		value.Raise(value.ValueError, "%s must be an integer", what)
	}
	return value.Int(n)
}

// ownRows holds the functions that only one basis has.
func ownRows(b polynomial.Basis) []bind.Row {
	points := func(f func(int, ...np.Option) *np.Array) any {
		return func(r *value.Run, n bind.Raw) *np.Array { return f(whole(r, n, "npts"), bind.Env(r)) }
	}
	return map[polynomial.Basis][]bind.Row{
		polynomial.Power: {{"valfromroots(x, r, tensor=True)", polynomial.ValFromRoots}},
		polynomial.Chebyshev: {
			{"pts1(npts)", points(polynomial.ChebPts1)},
			{"pts2(npts)", points(polynomial.ChebPts2)},
			{"interpolate(func, deg, args=())", func(r *value.Run, f bind.Raw, degree int, args bind.Raw) *np.Array {
				return polynomial.ChebInterpolate(func(x *np.Array) *np.Array {
					jitcode.Escape(x)
					return bind.ToArray(r, value.CallWith(r, f, append([]any{x}, value.Collect(r, args)...)...))
				}, degree, bind.Env(r))
			}},
		},
	}[b]
}

func basisRows(b polynomial.Basis, prefix string) []bind.Row {
	rows := []bind.Row{
		{"add(c1, c2)", b.Add},
		{"sub(c1, c2)", b.Sub},
		{"mul(c1, c2)", b.Mul},
		{"mulx(c)", b.MulX},
		{"div(c1, c2)", b.Div},
		{"pow(c, pow, maxpower=None)", func(r *value.Run, c any, power, most bind.Raw) *np.Array {
			n := whole(r, power, "the power")
			if n > bind.IntOr(most, n) {
				value.Raise(value.ValueError, "Power is too large")
			}
			return b.Pow(c, n, bind.Env(r))
		}},
		{"companion(c)", b.Companion},
		{"line(off, scl)", b.Line},
		{"trim(c, tol=0)", polynomial.Trim},
		{"der(c, m=1, scl=1, axis=0)", b.Der},
		{"int(c, m=1, k=(), lbnd=0, scl=1, axis=0)", b.Int},
		{"val(x, c, tensor=True)", func(r *value.Run, x bind.Raw, c any, opts ...np.Option) any {
			if _, isSeries := x.(*value.Instance); isSeries && value.IsCallable(x) {
				class := value.GetAttr(r, bind.Lookup("numpy.polynomial"), b.String())
				return value.CallWith(r, value.CallWith(r, class, np.AsArray(c, opts[0])), x)
			}
			return b.Val(bind.Arrays.Operand(r, x), c, opts...)
		}},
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
			terms := fit.Coefficients.Len()
			if degrees := np.AsArray(degree, bind.Env(r)); degrees.NDim() > 0 {
				terms = degrees.Size()
			}
			return withDiagnostics(r, fit.Coefficients, fit, terms, full)
		}},
	}
	rows = append(rows, ownRows(b)...)
	for i := range rows {
		rows[i].Signature = prefix + rows[i].Signature
	}
	if b == polynomial.Power {
		return rows
	}
	return append(rows,
		bind.Row{prefix + "weight(x)", b.Weight},
		bind.Row{prefix + "gauss(deg)", b.Gauss},
		bind.Row{prefix + "2poly(c)", func(c any, opts ...np.Option) *np.Array { return b.Convert(c, polynomial.Power, opts...) }},
		bind.Row{"poly2" + prefix + "(pol)", func(c any, opts ...np.Option) *np.Array { return polynomial.Power.Convert(c, b, opts...) }})
}

// valueAt evaluates a series in several variables: at points, or on the grid of all their combinations.
func valueAt(b polynomial.Basis, grid bool, c any, opts []np.Option, coordinates ...any) *np.Array {
	if len(coordinates) == 0 {
		value.Raise(value.ValueError, "there are no coordinates")
	}
	for _, x := range coordinates[1:] {
		if !grid && !slices.Equal(np.AsArray(x, opts...).Shape(), np.AsArray(coordinates[0], opts...).Shape()) {
			value.Raise(value.ValueError, "the coordinates are incompatible: they must have one shape")
		}
	}
	values := b.Val(coordinates[0], c, opts...)
	for _, x := range coordinates[1:] {
		values = b.Val(x, values, append(opts, polynomial.WithTensor(grid))...)
	}
	return values
}

func withDiagnostics(r *value.Run, result any, fit np.PolyFitResult, terms int, full bool) any {
	if !full {
		if fit.Rank < terms {
			r.Env.Warn("RankWarning", "The fit may be poorly conditioned")
		}
		return result
	}
	return value.Tuple{result, bind.AsNumPy.Convert(r, []any{fit.Residuals, int32(fit.Rank), fit.S, fit.RCond})}
}
