// Package assert binds numpy.testing.
package assert

import (
	"regexp"
	"slices"

	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/numpy/assert/tolerance"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// Define adds the bindings.
func Define() {
	const reporting = "err_msg='', verbose=True, *, strict=False)"
	bind.Functions(bind.Module("numpy.testing"), func() []bind.Row {
		return []bind.Row{
			{"assert_(val, msg='')", func(r *value.Run, holds bool, message bind.Raw) {
				if !holds {
					value.Raise(value.AssertionError, "%s", value.Str(r, message))
				}
			}},
			{"assert_allclose(actual, desired, rtol=1e-07, atol=0, equal_nan=True, " + reporting, assertClose},
			{"assert_equal|assert_string_equal(actual, desired, " + reporting, assertEqual},
			{"assert_array_equal(actual, desired, " + reporting, assertArraysEqual},
			{"assert_array_less(x, y, " + reporting, func(r *value.Run, x, y *np.Array, message, _ bind.Raw, strict bool) {
				comparison{x, y, message, strict}.check(r, "are not strictly ordered", func() *np.Array {
					return x.Less(y).Or(tolerance.BothNaN(x, y))
				})
			}},
			{"assert_array_almost_equal(actual, desired, decimal=6, err_msg='', verbose=True)", assertAlmostEqual},
			{"assert_almost_equal(actual, desired, decimal=7, err_msg='', verbose=True)", assertAlmostEqual},
			{"assert_approx_equal(actual, desired, significant=7, err_msg='', verbose=True)", assertSameDigits},
			{"assert_array_almost_equal_nulp(x, y, nulp=1)", assertWithinULP},
			{"assert_array_max_ulp(a, b, maxulp=1)", assertWithinULP},
			{"assert_raises()", func(r *value.Run, args []any, kw []value.Keyword) any { return assertRaises(r, 1, args, kw) }},
			{"assert_raises_regex()", func(r *value.Run, args []any, kw []value.Keyword) any { return assertRaises(r, 2, args, kw) }},
		}
	})
	t := &value.Type{Name: "raises", Module: "numpy.testing"}
	value.Register[*expectation](t)
	bind.Properties(t, func() []bind.Row {
		return []bind.Row{{"exception", func(e *expectation) bind.Raw { return e.exception }}}
	})
	bind.Methods(t, func() []bind.Row {
		return []bind.Row{
			{"__enter__(self)", func(e *expectation) *expectation { return e }},
			{"__exit__(self, kind, exception, traceback)", func(r *value.Run, e *expectation, _, x, _ bind.Raw) bool {
				exception, _ := x.(*value.Exception)
				return e.meet(r, exception)
			}},
		}
	})
}

// A comparison is the arguments of an assertion about two arrays.
type comparison struct {
	x, y    *np.Array
	message any
	strict  bool // shapes and dtypes must be the same, even a scalar's
}

// check raises AssertionError unless the shapes agree and the test holds for every element.
func (c comparison) check(r *value.Run, complaint string, test func() *np.Array) {
	x, y := c.x, c.y
	if (c.strict || x.NDim() > 0 && y.NDim() > 0) && !slices.Equal(x.Shape(), y.Shape()) {
		failAssertion(r, c.message, "shapes %s and %s mismatch", layout.Format(x.Shape()), layout.Format(y.Shape()))
	}
	if c.strict && !x.DType().Equal(y.DType()) {
		failAssertion(r, c.message, "dtypes %v and %v mismatch", x.DType(), y.DType())
	}
	holds := test()
	if wrong := np.FlatNonzero(holds.Invert()); wrong.Size() > 0 {
		first := func(a *np.Array) string {
			return value.Str(r, bind.Arrays.Scalar(r, np.Take(np.BroadcastTo(a, holds.Shape()), wrong.Index(0))))
		}
		failAssertion(r, c.message, "arrays %s in %d of %d elements, first %s against %s", complaint, wrong.Size(), holds.Size(), first(x), first(y))
	}
}

func failAssertion(r *value.Run, message any, format string, args ...any) {
	prefix := value.Str(r, message)
	if prefix != "" {
		prefix += ": "
	}
	value.Raise(value.AssertionError, "%s"+format, append([]any{prefix}, args...)...)
}

func assertArraysEqual(r *value.Run, x, y *np.Array, message, _ bind.Raw, strict bool) {
	comparison{x, y, message, strict}.check(r, "are not equal", func() *np.Array {
		return bind.ToArray(r, value.Binary(r, value.Eq, x, y)).Or(tolerance.BothNaN(x, y))
	})
}

// assertEqual looks inside dicts, lists and tuples.
func assertEqual(r *value.Run, x, y, message, verbose bind.Raw, strict bool) {
	r.Enter()
	defer r.Leave()
	xs, xIsSequence := value.Items(x)
	ys, yIsSequence := value.Items(y)
	xDict, xIsDict := x.(*value.Dict)
	yDict, yIsDict := y.(*value.Dict)
	switch {
	case xIsDict && yIsDict && value.Equal(r, value.SetOf(r, xDict), value.SetOf(r, yDict)):
		for key, item := range yDict.All() {
			assertEqual(r, value.GetItem(r, x, key), item, message, verbose, strict)
		}
	case xIsSequence && yIsSequence:
		if len(xs) != len(ys) {
			failAssertion(r, message, "lengths %d and %d mismatch", len(xs), len(ys))
		}
		for i := range xs {
			assertEqual(r, xs[i], ys[i], message, verbose, strict)
		}
	case bind.Arrays.IsArrayLike(x) && bind.Arrays.IsArrayLike(y):
		assertArraysEqual(r, bind.ToArray(r, x), bind.ToArray(r, y), message, verbose, strict)
	case !value.Equal(r, x, y):
		failAssertion(r, message, "%s is not equal to %s", value.Repr(r, x), value.Repr(r, y))
	}
}

func assertClose(r *value.Run, x, y *np.Array, rtol, atol any, equalNaN bool, message, _ bind.Raw, strict bool) {
	comparison{x, y, message, strict}.check(r, "are not equal to tolerance", func() *np.Array {
		return np.IsClose(x, y, np.WithRTol(rtol), np.WithATol(atol), np.WithEqualNaN(equalNaN), bind.Env(r))
	})
}

func assertAlmostEqual(r *value.Run, x, y *np.Array, decimals int, message, verbose bind.Raw) {
	assertClose(r, x, y, 0, tolerance.Decimals(decimals), true, message, verbose, false)
}

func assertSameDigits(r *value.Run, x, y float64, digits int, message, verbose bind.Raw) {
	assertClose(r, np.Scalar(x), np.Scalar(y), 0, tolerance.Digits(x, y, digits), true, message, verbose, false)
}

func assertWithinULP(r *value.Run, x, y *np.Array, units float64) {
	comparison{x, y, "", false}.check(r, "are too many units in the last place apart", func() *np.Array {
		return tolerance.WithinULP(x, y, units)
	})
}

// An expectation is the context manager of assert_raises.
type expectation struct {
	classes, exception any
	pattern            *regexp.Regexp
}

// assertRaises takes the classes and, if own is 2, a pattern. Any further arguments are a call to make.
func assertRaises(r *value.Run, own int, args []any, kw []value.Keyword) any {
	if len(args) < own {
		value.Raise(value.TypeError, "the assertion needs the exception to expect")
	}
	e := &expectation{classes: args[0]}
	if own == 2 {
		var err error
		if e.pattern, err = regexp.Compile(value.String(r, args[1])); err != nil {
			value.Raise(value.ValueError, "%v", err)
		}
	}
	if len(args) == own {
		return e
	}
	e.meet(r, bind.Raised(func() { value.Call(r, args[own], args[own+1:], kw) }, e.classes))
	return nil
}

// meet reports whether the exception, which is nil for none, is of a class that was expected.
func (e *expectation) meet(r *value.Run, exception *value.Exception) bool {
	switch {
	case exception == nil:
		failAssertion(r, "", "%s was not raised", value.Repr(r, e.classes))
	case !value.Matches(exception, e.classes):
		return false
	case e.pattern != nil && !e.pattern.MatchString(exception.Message(r)):
		failAssertion(r, "", "%q does not match %q", e.pattern, exception.Message(r))
	}
	e.exception = exception
	return true
}
