package numpy

import (
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/np"
)

func defineShapes() {
	bind.Functions(numpy, generatorRows)
	bind.Functions(numpy, joinRows)
	bind.Functions(numpy, rearrangeRows)
	both(func() []row { return []row{{"repeat(a, repeats, axis=None)", np.Repeat}} })
	bind.Methods(ndarray, func() []row {
		return []row{{"resize(self, /, *new_shape, refcheck=True)", func(r *value.Run, a *np.Array, shape raw, _ int) {
			if given := shape.(value.Tuple); len(given) > 1 || len(given) == 1 && given[0] != nil {
				checkReshapable(r)
				a.ResizeInPlace(spreadInts(r, shape)...)
			}
		}}}
	})
}

func generatorRows() []row {
	return []row{
		{"linspace(start, stop, num=50, endpoint=True, retstep=False, dtype=None, axis=0)", linspace},
		{"logspace(start, stop, num=50, endpoint=True, base=10.0, dtype=None, axis=0)", np.Logspace},
		{"geomspace(start, stop, num=50, endpoint=True, dtype=None, axis=0)", np.Geomspace},
		{"eye(N, M=None, k=0, dtype=float, order='C', *, device=None, like=None)", np.Eye},
		{"identity(n, dtype=None, *, like=None)", np.Identity},
		{"diag(v, k=0)", np.Diag},
		{"diagflat(v, k=0)", np.DiagFlat},
		{"tri(N, M=None, k=0, dtype=float, *, like=None)", func(r *value.Run, n, m raw, opts ...np.Option) *np.Array {
			return np.Tri(value.Int(wholeNumber(r, n)), append(opts, bind.Option(r, "M", wholeNumber(r, m)))...)
		}},
		{"tril(m, k=0)", np.Tril},
		{"triu(m, k=0)", np.Triu},
		{"vander(x, N=None, increasing=False)", np.Vander},
		{"meshgrid(*xi, copy=True, sparse=False, indexing='xy')", np.Meshgrid},
		{"indices(dimensions, dtype=int, sparse=False)", gridIndices},
		{"fromfunction(function, shape, *, dtype=float, **kwargs)", fromFunction},
	}
}

func fromFunction(r *value.Run, args []any, kw []value.Keyword) any {
	args, kw = value.ParseSignature("fromfunction(function, shape, *, dtype=float, like=None, **kwargs)").Bind(args, kw)
	grid := gridIndices(r, bind.Ints(value.Collect(r, args[1])), value.OrElse(args[2], value.FloatType), false)
	return value.Call(r, args[0], value.Collect(r, grid), kw)
}

func linspace(start, stop any, num int, endpoint, withStep bool, opts ...np.Option) any {
	samples, step := np.LinspaceStep(start, stop, num, append(opts, np.WithEndpoint(endpoint))...)
	switch {
	case !withStep:
		return samples
	case num < 1 || num == 1 && endpoint:
		return value.Tuple{samples, step.ToList()}
	}
	return value.Tuple{samples, step}
}

func gridIndices(r *value.Run, shape []int, dt raw, sparse bool) any {
	if sparse {
		return np.IndicesSparse(shape, bind.Option(r, "dtype", dt), env(r))
	}
	return np.Indices(shape, bind.Option(r, "dtype", dt), env(r))
}

func joinRows() []row {
	return []row{
		{"concatenate|concat(arrays, /, axis=0, out=None, *, dtype=None, casting='same_kind')", np.Concatenate},
		{"stack(arrays, axis=0, out=None, *, dtype=None, casting='same_kind')", np.Stack},
		{"vstack(tup, *, dtype=None, casting='same_kind')", np.VStack},
		{"hstack(tup, *, dtype=None, casting='same_kind')", np.HStack},
		{"dstack(tup)", np.DStack},
		{"column_stack(tup)", np.ColumnStack},
		{"block(arrays) -> array", np.Block},
		{"append(arr, values, axis=None)", np.Append},
		{"split(ary, indices_or_sections, axis=0) -> list", np.Split},
		{"array_split(ary, indices_or_sections, axis=0) -> list", np.ArraySplit},
		{"vsplit(ary, indices_or_sections) -> list", np.VSplit},
		{"hsplit(ary, indices_or_sections) -> list", np.HSplit},
		{"dsplit(ary, indices_or_sections) -> list", np.DSplit},
		{"unstack(x, /, *, axis=0)", np.Unstack},
		{"atleast_1d(*arys)", forEach(np.AtLeast1D)},
		{"atleast_2d(*arys)", forEach(np.AtLeast2D)},
		{"atleast_3d(*arys)", forEach(np.AtLeast3D)},
	}
}

// forEach extends f to any number of arrays. One gives an array, and others a tuple.
func forEach(f func(any) *np.Array) any {
	return func(arrays []*np.Array) any {
		for i, a := range arrays {
			arrays[i] = f(a)
		}
		if len(arrays) == 1 {
			return arrays[0]
		}
		return arrays
	}
}

func rearrangeRows() []row {
	return []row{
		{"tile(A, reps) -> array", np.Tile},
		{"resize(a, new_shape) -> array", np.Resize},
		{"roll(a, shift, axis=None) -> array", np.Roll},
		{"rollaxis(a, axis, start=0)", np.RollAxis},
		{"rot90(m, k=1, axes=(0, 1))", np.Rot90},
		{"fliplr(m)", np.FlipLR},
		{"flipud(m)", np.FlipUD},
		{"pad(array, pad_width, mode='constant', **kwargs) -> array", pad},
		{"trim_zeros(filt, trim='fb', axis=None)", trimZeros},
		{"packbits(a, /, axis=None, bitorder='big')", np.PackBits},
		{"unpackbits(a, /, axis=None, count=None, bitorder='big')", np.UnpackBits},
		{"delete(arr, obj, axis=None)", func(r *value.Run, x any, which raw, opts ...np.Option) *np.Array {
			return np.Delete(x, sliceOrOperand(r, which), opts...)
		}},
		{"insert(arr, obj, values, axis=None)", func(r *value.Run, x any, before raw, values any, opts ...np.Option) *np.Array {
			return np.Insert(x, sliceOrOperand(r, before), values, opts...)
		}},
	}
}

// pad also takes a function for its mode, which fills the ends of each line in place.
func pad(r *value.Run, a any, given, mode raw, opts ...np.Option) *np.Array {
	widths := keywordValue(r, given)
	if !value.IsCallable(mode) {
		return np.Pad(a, widths, append(opts, bind.AsGiven(r, "mode", mode))...)
	}
	keywords := value.NewDict()
	for _, o := range opts[1:] {
		v := core.Option(o).Value()
		if _, none := v.(core.None); none {
			v = nil
		}
		keywords.Set(r, core.Option(o).Key(), bind.FromGo(r, v))
	}
	return np.PadFunc(a, widths, func(line *np.Array, before, after, axis int) {
		jitcode.Escape(line)
		r.Enter()
		defer r.Leave()
		value.CallWith(r, mode, line, value.Tuple{before, after}, axis, keywords)
	}, env(r))
}

func sliceOrOperand(r *value.Run, x any) any {
	if s, ok := x.(value.Slice); ok {
		return toSlice(s)
	}
	return operand(r, x)
}

// trimZeros keeps a flat list or tuple one.
func trimZeros(r *value.Run, x raw, opts ...np.Option) raw {
	a := toArray(r, x)
	if a.NDim() == 0 {
		return x
	}
	trimmed := np.TrimZeros(a, opts...)
	if _, sequence := value.Items(x); !sequence || a.NDim() != 1 {
		return trimmed
	}
	start := int(uintptr(header(trimmed).Data())-uintptr(header(a).Data())) / a.ItemSize()
	return value.GetItem(r, x, value.Slice{Start: start, Stop: start + trimmed.Size()})
}
