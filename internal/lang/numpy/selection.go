package numpy

import (
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

func defineSelection() {
	bind.Functions(numpy, selectionRows)
	bind.Functions(numpy, positionRows)
	both(func() []row {
		return []row{
			{"take(a, indices, axis=None, out=None, mode='raise')", np.Take},
			{"round(a, decimals=0, out=None) -> lazy", np.Round},
		}
	})
	bind.Methods(ndarray, func() []row {
		return []row{
			{"choose(a, choices, out=None, mode='raise')", spreadingChoices(bind.Builtin(row{"choose(a, choices, out=None, mode='raise')", np.Choose}))},
			{"put(self, indices, values, mode='raise')", np.Put},
			{"compress(self, condition, axis=None, out=None)", (*np.Array).Compress},
		}
	})
}

// spreadingChoices lets the method choose take its choices one by one. A sequence followed by None or by one
// array is the choices and then out, as the first release had it.
func spreadingChoices(choose *value.Builtin) value.Func {
	return func(r *value.Run, args []any, kw []value.Keyword) any {
		if len(args) > 2 && !isChoicesAndOut(args[1:]) {
			args = []any{args[0], append(value.Tuple{}, args[1:]...)}
		}
		return choose.Fn(r, args, kw)
	}
}

func isChoicesAndOut(args []any) bool {
	items, isSequence := value.Items(args[0])
	isNested := isSequence && len(items) > 0 && !bind.IsLone(items[0])
	return args[1] == nil || len(args) == 3 && value.TypeOf(args[2]) == value.StrType || len(args) == 2 && isNested && value.TypeOf(args[1]) == ndarray
}

// writing adapts a function that changes its first argument, which must then be an array.
func writing(f func(a *np.Array, x, y any, opts ...np.Option)) any {
	return func(a raw, x, y any, opts ...np.Option) { f(target(a), x, y, opts...) }
}

func selectionRows() []row {
	return []row{
		{"put(a, ind, v, mode='raise')", writing(np.Put)},
		{"choose(a, choices, out=None, mode='raise')", np.Choose},
		{"place(arr, mask, vals)", writing(np.Place)},
		{"putmask(a, /, mask, values)", writing(np.PutMask)},
		{"put_along_axis(arr, indices, values, axis)", writing(np.PutAlongAxis)},
		{"take_along_axis(arr, indices, axis=-1)", np.TakeAlongAxis},
		{"compress(condition, a, axis=None, out=None)", np.Compress},
		{"extract(condition, arr)", np.Extract},
		{"select(condlist, choicelist, default=0) -> array", np.Select},
		{"piecewise(x, condlist, funclist, *args, **kw)", piecewise},
		{"fill_diagonal(a, val, wrap=False)", func(a raw, values any, opts ...np.Option) { np.FillDiagonal(target(a), values, opts...) }},
		{"apply_along_axis(func1d, axis, arr, *args, **kwargs)", applyAlongAxis},
		{"apply_over_axes(func, a, axes)", np.ApplyOverAxes},
	}
}

// partial returns the script's fn as a function of its first argument.
func partial(r *value.Run, fn any, rest []any, kw []value.Keyword) func(*np.Array) *np.Array {
	return func(a *np.Array) *np.Array {
		r.Enter()
		defer r.Leave()
		return toArray(r, value.Call(r, fn, append([]any{a}, rest...), kw))
	}
}

func piecewise(r *value.Run, args []any, kw []value.Keyword) any {
	args, kw = value.ParseSignature("piecewise(x, condlist, funclist, *args, **kw)").Bind(args, kw)
	var pieces []any
	for piece := range value.Each(r, args[2]) {
		if value.IsCallable(piece) {
			pieces = append(pieces, partial(r, piece, args[3].(value.Tuple), kw))
		} else {
			pieces = append(pieces, operand(r, piece))
		}
	}
	return np.Piecewise(operand(r, args[0]), operand(r, args[1]), pieces, env(r))
}

func applyAlongAxis(r *value.Run, args []any, kw []value.Keyword) any {
	args, kw = value.ParseSignature("apply_along_axis(func1d, axis, arr, *args, **kwargs)").Bind(args, kw)
	return np.ApplyAlongAxis(partial(r, args[0], args[3].(value.Tuple), kw), value.Int(args[1]), operand(r, args[2]), env(r))
}

func positionRows() []row {
	return []row{
		{"ix_(*args)", func(r *value.Run, vectors []any) []*np.Array {
			for i, x := range vectors {
				if a := np.AsArray(x, env(r)); a.Size() > 0 { // an empty list is one of integers
					vectors[i] = a
				}
			}
			return np.Ix(vectors...)
		}},
		{"unravel_index(indices, shape, order='C')", np.UnravelIndex},
		{"ravel_multi_index(multi_index, dims, mode='raise', order='C')", np.RavelMultiIndex},
		{"diag_indices(n, ndim=2)", np.DiagIndices},
		{"diag_indices_from(arr)", np.DiagIndicesFrom},
		{"tril_indices(n, k=0, m=None)", np.TrilIndices},
		{"triu_indices(n, k=0, m=None)", np.TriuIndices},
		{"tril_indices_from(arr, k=0)", np.TrilIndicesFrom},
		{"triu_indices_from(arr, k=0)", np.TriuIndicesFrom},
		{"mask_indices(n, mask_func, k=0)", func(r *value.Run, n int, mask, k raw) (rows, cols *np.Array) {
			return np.MaskIndices(n, func(ones any, _ ...np.Option) *np.Array {
				return partial(r, mask, []any{k}, nil)(ones.(*np.Array))
			}, env(r))
		}},
	}
}
