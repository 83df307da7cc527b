package api_test

import (
	"strings"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/linalg"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
	"github.com/numjit/numjit/npstrings"
	"github.com/numjit/numjit/random"
)

// Scripts name their keywords themselves, so NumPy's answers do not vouch for the Go options.
func TestRareOptionsAreTheKeywordsOfScripts(t *testing.T) {
	a, b := matrices()
	v, w, days := np.NewArray([]float64{3, 1, 9, 4}), np.NewArray([]int{4, 2, 3, 1}), np.Datetime64("2024-03-01", "D").Add(np.Arange(4))
	vars := map[string]any{"a": a, "b": b, "v": v, "w": w, "days": days}
	tall := np.Zeros(dtype.Float64, 5, 2)
	np.FillDiagonal(tall, 1, np.WithWrap())
	density, _ := np.Histogram(v, np.WithDensity())
	_, covariance := np.PolyFitCov(v, w, 1, np.WithW(w), np.WithUnscaled())
	pad := func(mode string, o np.Option) *np.Array { return np.Pad(v, 2, np.WithMode(mode), o) }
	seeds := random.NewSeedSequence(1, random.WithSpawnKey(2, 3), random.WithPoolSize(8), random.WithNChildrenSpawned(5))
	for source, got := range map[string]any{
		"np.cumulative_sum(v, include_initial=True)":    np.CumulativeSum(v, np.WithIncludeInitial()),
		"np.packbits(v > 2, bitorder='little')":         np.PackBits(v.Greater(2), np.WithBitOrder("little")),
		"np.busday_offset(days, 1, roll='backward')":    np.BusdayOffset(days, 1, np.WithRoll("backward")),
		"np.is_busday(days, weekmask='Sat')":            np.IsBusday(days, np.WithBusdayCal(np.NewBusdayCalendar(np.WithWeekMask("Sat")))),
		"np.datetime_as_string(days, unit='M')":         np.DatetimeAsString(days, np.WithUnit("M")),
		"np.cov(a, rowvar=False, bias=True)":            np.Cov(a, np.WithRowVar(false), np.WithBias()),
		"np.cov(v, aweights=w)":                         np.Cov(v, np.WithAWeights(w)),
		"np.var(v, mean=1.0)":                           np.Var(v, np.WithMean(1.0)),
		"np.diff(v, prepend=0, append=7)":               np.Diff(v, np.WithPrepend(0), np.WithAppend(7)),
		"np.ediff1d(v, to_begin=0, to_end=7)":           np.EDiff1D(v, np.WithToBegin(0), np.WithToEnd(7)),
		"np.trapezoid(v, x=w)":                          np.Trapezoid(v, np.WithX(w)),
		"np.trapezoid(v, dx=2)":                         np.Trapezoid(v, np.WithDX(2)),
		"np.unwrap(v, discont=6, period=3)":             np.Unwrap(v, np.WithDiscont(6), np.WithPeriod(3)),
		"np.angle(v - 2, deg=True)":                     np.Angle(v.Sub(2), np.WithDeg()),
		"np.histogram(v, density=True)[0]":              density,
		"np.interp(v, [0, 5], [0, 1], right=-1)":        np.Interp(v, []int{0, 5}, []int{0, 1}, np.WithRight(-1)),
		"np.vander(v, increasing=True)":                 np.Vander(v, np.WithIncreasing()),
		"np.pad(v, 2, constant_values=7)":               pad("constant", np.WithConstantValues(7)),
		"np.pad(v, 2, 'linear_ramp', end_values=7)":     pad("linear_ramp", np.WithEndValues(7)),
		"np.pad(v, 2, 'mean', stat_length=2)":           pad("mean", np.WithStatLength(2)),
		"np.pad(v, 2, 'reflect', reflect_type='odd')":   pad("reflect", np.WithReflectType("odd")),
		"np.cross(a.T, b.T, axisa=0, axisb=0, axisc=0)": np.Cross(a.T(), b.T(), np.WithAxisA(0), np.WithAxisB(0), np.WithAxisC(0)),
		"np.select([v > 3], [v], default=-1)":           np.Select([]any{v.Greater(3)}, []any{v}, np.WithDefault(-1)),
		"np.isin(v, w, invert=True, kind='sort')":       np.IsIn(v, w, np.WithInvert(), np.WithKind("sort")),
		"np.setdiff1d(w, [2], assume_unique=True)":      np.SetDiff1D(w, []int{2}, np.WithAssumeUnique()),
		"np.unique(w, sorted=False)":                    np.Unique(w, np.WithSorted(false)),
		"np.logspace(0, 2, 3, base=3)":                  np.Logspace(0, 2, 3, np.WithBase(3)),
		"np.strings.expandtabs('a\\tb', tabsize=3)":     npstrings.ExpandTabs("a\tb", npstrings.WithTabSize(3)),

		"np.polyfit(v, w, 1, w=w, cov='unscaled')[1]":                covariance,
		"z = np.zeros((5, 2))\nnp.fill_diagonal(z, 1, wrap=True)\nz": tall,
		"np.linalg.tensorinv(np.eye(4).reshape(4, 2, 2), ind=1)":     fault.Must(linalg.TensorInv(np.Eye(4).Reshape(4, 2, 2), linalg.WithInd(1))),
		"np.fromfunction(lambda i, j: i - j, (2, 3))":                np.FromFunction(func(at ...*np.Array) *np.Array { return at[0].Sub(at[1]) }, []int{2, 3}),

		"np.format_float_positional(12.5, precision=5, unique=False, fractional=False, pad_left=4, pad_right=6)": np.FormatFloatPositional(
			12.5, np.WithPrecision(5), np.WithUnique(false), np.WithFractional(false), np.WithPadLeft(4), np.WithPadRight(6)),
		"np.format_float_scientific(12.5, exp_digits=4)": np.FormatFloatScientific(12.5, np.WithExpDigits(4)),
		"np.array2string(v, threshold=2, edgeitems=1, sign='+', floatmode='fixed', legacy='1.25')": np.Array2String(
			v, np.WithThreshold(2), np.WithEdgeItems(1), np.WithSign("+"), np.WithFloatMode("fixed"), np.WithLegacy("1.25")),
		"np.genfromtxt(['title', 'a , b', 'c', 'd ,e'], 'U3', delimiter=',', skip_header=1, autostrip=True, invalid_raise=False)": fault.Must(
			npio.GenFromReader(strings.NewReader("title\na , b\nc\nd ,e"), np.WithDType(dtype.Str(3)), npio.WithDelimiter(","),
				npio.WithSkipHeader(1), npio.WithAutoStrip(), npio.WithInvalidRaise(false))),
		"np.random.default_rng(1).choice(99, 9, replace=False, shuffle=False)": random.DefaultRNG(1).Choice(
			99, random.WithSize(9), random.WithReplace(false), random.WithShuffle(false)),
		"np.random.default_rng(1).multivariate_normal([0], [[2]], check_valid='raise')": random.DefaultRNG(1).MultivariateNormal(
			[]int{0}, [][]int{{2}}, random.WithCheckValid("raise")),
		"np.random.SeedSequence(1, spawn_key=(2, 3), pool_size=8, n_children_spawned=5).spawn(1)[0].generate_state(2)": seeds.Spawn(1)[0].GenerateState(2),
	} {
		agree(t, source, vars, got)
	}
}
