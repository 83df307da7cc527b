package objects

import (
	"math"
	"slices"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/govalue"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// A stringType is a String dtype, with what its missing strings do.
type stringType struct {
	dtype.DType
	objects        core.Objects
	hasNA, nanLike bool
}

func newStringType(env *core.Env, dt dtype.DType) stringType {
	_, hasNA := dt.NA()
	return stringType{dt, govalue.Of(env), hasNA, element.IsNaNLike(env, dt)}
}

func (t stringType) isMissing(s string) bool { return t.hasNA && s == core.Missing }

// spreads reports whether s is missing, so that the result of an operation is. It fails if that is not allowed.
func (t stringType) spreads(s string, kind *fault.Kind, operation string) bool {
	if t.isMissing(s) && !t.nanLike {
		fault.Raise(kind, "Cannot %s null that is not a nan-like value", operation)
	}
	return t.isMissing(s)
}

// compare puts missing strings last.
func (t stringType) compare(a, b string) int {
	if x, y := t.spreads(a, fault.Value, "compare"), t.spreads(b, fault.Value, "compare"); x || y {
		return arith.OneIf(x) - arith.OneIf(y)
	}
	return strings.Compare(a, b)
}

// stringLoop returns u's loop for operands of which one is of a String type, or nil.
func stringLoop(env *core.Env, u *ops.Ufunc, in []dtype.DType) *Loop {
	if count := slices.IndexFunc(in, dtype.DType.IsInteger); u == ops.Multiply && count >= 0 {
		if text, err := dtype.Promote(dtype.String, in[1-count]); err == nil {
			return newStringType(env, text).repeating(count, in[count])
		}
	}
	common := dtype.String
	for _, dt := range in {
		if dt.Kind() != dtype.KindString && dt.Kind() != dtype.KindStr {
			return nil
		}
		common = fault.Must(dtype.Promote(common, dt))
	}
	t := newStringType(env, common)
	l := &Loop{In: slices.Repeat([]dtype.DType{common}, u.In), Out: common}
	switch u {
	case ops.Add:
		l.fn = func(x []any) any { return t.join(x[0].(string), x[1].(string)) }
	case ops.Maximum:
		l.fn = func(x []any) any { return pick(t.compare(x[0].(string), x[1].(string)) >= 0, x[0], x[1]) }
	case ops.Minimum:
		l.fn = func(x []any) any { return pick(t.compare(x[0].(string), x[1].(string)) <= 0, x[0], x[1]) }
	case ops.IsNaN:
		l.Out, l.fn = dtype.Bool, func(x []any) any { return t.nanLike && t.isMissing(x[0].(string)) }
	default:
		if comparisons[u] == "" {
			return nil
		}
		l.Out, l.fn = dtype.Bool, t.comparison(u)
	}
	return l
}

func (t stringType) join(a, b string) string {
	if t.spreads(a, fault.Value, "add") || t.spreads(b, fault.Value, "add") {
		return core.Missing
	}
	t.objects.Reserve(len(a) + len(b))
	return a + b
}

// repeating returns the loop that multiplies a string by the operand at count, whose dtype is dt.
func (t stringType) repeating(count int, dt dtype.DType) *Loop {
	in := []dtype.DType{t.DType, t.DType}
	in[count] = dt.Native()
	return &Loop{in, t.DType, func(x []any) any {
		if s := x[1-count].(string); !t.spreads(s, fault.Type, "multiply") {
			n, fits := x[count].(int)
			if !fits {
				n = math.MaxInt
			}
			return govalue.Repeat(t.objects, s, n)
		}
		return core.Missing
	}}
}

func (t stringType) comparison(u *ops.Ufunc) function {
	holds, _ := Outcomes(u)
	return func(x []any) any {
		a, b := x[0].(string), x[1].(string)
		switch {
		case !t.isMissing(a) && !t.isMissing(b):
		case t.nanLike:
			return false
		case u != ops.Equal && u != ops.NotEqual:
			fault.Raise(fault.Value, "'%s' not supported for null values that are not nan-like or strings.", u.Name)
		case a == "" || b == "": // NumPy takes a missing string for an empty one here
			a, b = "", ""
		}
		return holds[1+strings.Compare(a, b)]
	}
}

// Outcomes returns what a comparison says if its first operand is less, equal or greater.
func Outcomes(u *ops.Ufunc) (holds [3]bool, isComparison bool) {
	holds = [3]bool{
		u == ops.Less || u == ops.LessEqual || u == ops.NotEqual,
		u == ops.Equal || u == ops.LessEqual || u == ops.GreaterEqual,
		u == ops.Greater || u == ops.GreaterEqual || u == ops.NotEqual,
	}
	return holds, holds != [3]bool{}
}
