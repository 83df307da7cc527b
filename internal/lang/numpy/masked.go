package numpy

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/domain"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/ma"
	"github.com/numjit/numjit/np"
)

// The module numpy._masked gives package ma to the class MaskedArray, in stdlib/py/numpy/ma. A masked
// array goes in as two arguments, its data and its mask, and comes out as such a pair.

func defineMasked() {
	bind.ScriptedModule("numpy.ma")
	bind.ScriptedModule("numpy.lib.recfunctions")
	bind.Result(func(a *ma.Array) any {
		if a.Mask() == nil {
			return value.Tuple{a.Data(), nil}
		}
		return value.Tuple{a.Data(), a.Mask()}
	})
	bind.Module("numpy._masked").Extend(func() value.Members { return bind.KeepingNothing(bind.Members(maskedRows())) })
}

func maskedRows() []row {
	const (
		along   = "(a, mask, axis=None, keepdims=False)"
		typed   = "(a, mask, axis=None, keepdims=False, dtype=None)"
		spread  = "(a, mask, axis=None, keepdims=False, dtype=None, ddof=0, mean=None)"
		running = "(a, mask, axis=None, dtype=None)"
	)
	return []row{
		{"unary(ufunc, a, mask)", func(op np.Op, a *np.Array, mask raw, opts ...np.Option) *ma.Array {
			return ma.Apply(op, []any{withMask(a, mask)}, opts...)
		}},
		{"binary(ufunc, a, a_mask, b, b_mask)", func(op np.Op, a *np.Array, aMask raw, b *np.Array, bMask raw, opts ...np.Option) *ma.Array {
			return ma.Apply(op, []any{withMask(a, aMask), withMask(b, bMask)}, opts...)
		}},
		{"outside(ufunc, first, last) -> array", outsideDomain},
		{"where(condition, mask, x, x_mask, y, y_mask)", func(c *np.Array, mask raw, x *np.Array, xMask raw, y *np.Array, yMask raw, opts ...np.Option) *ma.Array {
			return ma.Where(withMask(c, mask), withMask(x, xMask), withMask(y, yMask), opts...)
		}},
		{"count" + along, onMasked((*ma.Array).Count)},
		{"any" + along, onMasked((*ma.Array).Any)},
		{"all" + along, onMasked((*ma.Array).All)},
		{"min" + along, onMasked((*ma.Array).Min)},
		{"max" + along, onMasked((*ma.Array).Max)},
		{"argmin" + along, onMasked((*ma.Array).ArgMin)},
		{"argmax" + along, onMasked((*ma.Array).ArgMax)},
		{"sum" + typed, onMasked((*ma.Array).Sum)},
		{"prod" + typed, onMasked((*ma.Array).Prod)},
		{"mean" + typed, onMasked((*ma.Array).Mean)},
		{"var" + spread, onMasked((*ma.Array).Var)},
		{"std" + spread, onMasked((*ma.Array).Std)},
		{"cumsum" + running, onMasked((*ma.Array).CumSum)},
		{"cumprod" + running, onMasked((*ma.Array).CumProd)},
		{"argsort(a, mask, axis=-1, kind=None)", onMasked((*ma.Array).ArgSort)},
		{"median" + along, onMasked(func(a *ma.Array, opts ...np.Option) *ma.Array { return ma.Median(a, opts...) })},
		{"dot(a, a_mask, b, b_mask)", onPair("", func(a, b any, opts ...np.Option) *ma.Array { return ma.Dot(a, b, opts...) })},
		{"cov(x, mask, y, y_mask, rowvar=True, bias=False, ddof=None)", onPair("y", func(x, _ any, opts ...np.Option) *ma.Array { return ma.Cov(x, opts...) })},
		{"corrcoef(x, mask, y, y_mask, rowvar=True)", onPair("y", func(x, _ any, opts ...np.Option) *ma.Array { return ma.CorrCoef(x, opts...) })},
		{"average(a, mask, weights, weights_mask, axis=None, keepdims=False)", onPair("weights", func(a, _ any, opts ...np.Option) value.Tuple {
			mean, weight := ma.AverageAndWeight(a, opts...)
			return value.Tuple{mean, weight}
		})},
	}
}

// withMask joins data and its mask, which is no array if it is nomask.
func withMask(data *np.Array, mask any) *ma.Array {
	m, _ := mask.(*np.Array)
	return ma.NewArray(data, m)
}

func onMasked[T any](f func(*ma.Array, ...np.Option) T) any {
	return func(a *np.Array, mask raw, opts ...np.Option) T { return f(withMask(a, mask), opts...) }
}

// onPair is onMasked for two arrays. If there is a keyword for the second, that may be None.
func onPair[T any](keyword string, f func(a, b any, opts ...np.Option) T) any {
	return func(r *value.Run, a *np.Array, aMask, b, bMask raw, opts ...np.Option) T {
		if keyword == "" {
			return f(withMask(a, aMask), withMask(toArray(r, b), bMask), opts...)
		} else if b != nil {
			opts = append(opts, npcall.Keyword(keyword, withMask(toArray(r, b), bMask)))
		}
		return f(withMask(a, aMask), nil, opts...)
	}
}

// outsideDomain returns where the operands of a ufunc lie outside its domain and a number that may stand
// there, or None if it has a value everywhere.
func outsideDomain(r *value.Run, ufunc, first, last raw) any {
	b, _ := ufunc.(*value.Builtin)
	if b == nil {
		return nil
	}
	op, _ := np.LookupOp(b.Name)
	d, limited := domain.Of(op)
	if !limited {
		return nil
	}
	unchecked := np.WithErrState()
	return value.Tuple{d.Outside(toArray(r, first).Lazy(), toArray(r, last).Lazy(), []np.Option{env(r), unchecked}).Eval(env(r)), d.Inside}
}

// ToMasked returns an instance of numpy.ma.MaskedArray for Go, or nil for any other x. It runs no
// script code. A record counts as masked if any of its fields is.
func ToMasked(r *value.Run, x any) *ma.Array {
	o := value.AsSubarray(x)
	if o == nil || !slices.ContainsFunc(o.Type().MRO(), isMaskedArrayClass) {
		return nil
	}
	data := target(x)
	own, _ := o.Own(r, "_mask")
	mask, _ := plainArray(own).(*np.Array)
	if mask != nil && mask.DType().IsRecord() {
		mask = np.ExpandDims(mask, -1).View(dtype.Bool).Any(np.Axis(-1), env(r))
	}
	return ma.NewArray(data, mask, env(r))
}

func isMaskedArrayClass(t *value.Type) bool {
	module, _ := t.Lookup("__module__")
	return t.Name == "MaskedArray" && value.Is(module, "numpy.ma")
}

// FromMasked returns the MaskedArray of data and a mask, which may be nil.
func FromMasked(r *value.Run, data, mask *np.Array) any {
	if mask == nil {
		return bind.Send(r, r.Import("numpy.ma"), "MaskedArray", data)
	}
	return bind.Send(r, r.Import("numpy.ma"), "MaskedArray", data, mask)
}
