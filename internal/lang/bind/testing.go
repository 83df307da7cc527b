package bind

import (
	"math"
	"slices"

	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/layout"
	"github.com/numjit/numjit/np"
)

func init() {
	functions(submodule("numpy.testing"), func() []row {
		return []row{
			{"assert_allclose(actual, desired, rtol=1e-07, atol=0, equal_nan=True, err_msg='', verbose=True)", assertClose},
			{"assert_array_equal|assert_equal(actual, desired, err_msg='', verbose=True)", func(r *value.Run, x, y *np.Array, message string, _ raw) {
				assertAll(r, x, y, "are not equal", message, func() *np.Array {
					return x.Equal(y).Or(x.NotEqual(x).And(y.NotEqual(y)))
				})
			}},
			{"assert_array_less(x, y, err_msg='', verbose=True)", func(r *value.Run, x, y *np.Array, message string, _ raw) {
				assertAll(r, x, y, "are not strictly ordered", message, func() *np.Array { return x.Less(y) })
			}},
			{"assert_array_almost_equal(actual, desired, decimal=6, err_msg='', verbose=True)", assertAlmostEqual},
			{"assert_almost_equal(actual, desired, decimal=7, err_msg='', verbose=True)", assertAlmostEqual},
		}
	})
}

func assertClose(r *value.Run, x, y *np.Array, rtol, atol float64, equalNaN bool, message string, _ raw) {
	assertAll(r, x, y, "are not equal to tolerance", message, func() *np.Array {
		return np.IsClose(x, y, np.WithRtol(rtol), np.WithAtol(atol), np.WithEqualNaN(equalNaN), env(r))
	})
}

func assertAlmostEqual(r *value.Run, x, y *np.Array, decimals int, message string, verbose raw) {
	assertClose(r, x, y, 0, 1.5*math.Pow10(-decimals), true, message, verbose)
}

// assertAll raises AssertionError unless the shapes agree and the test holds for every element.
func assertAll(r *value.Run, x, y *np.Array, complaint, message string, test func() *np.Array) {
	if message != "" {
		message += ": "
	}
	if x.NDim() > 0 && y.NDim() > 0 && !slices.Equal(x.Shape(), y.Shape()) {
		value.Raise(value.AssertionError, "%sshapes %s and %s mismatch", message, layout.Format(x.Shape()), layout.Format(y.Shape()))
	}
	holds := test()
	if wrong := np.FlatNonzero(holds.Invert()); wrong.Size() > 0 {
		first := func(a *np.Array) string {
			return value.Str(r, scalarOf(r, np.Take(np.BroadcastTo(a, holds.Shape()), wrong.Index(0))))
		}
		value.Raise(value.AssertionError, "%sarrays %s in %d of %d elements, first %s against %s", message, complaint, wrong.Size(), holds.Size(), first(x), first(y))
	}
}
