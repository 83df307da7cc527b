package numpy

import (
	"errors"
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

func defineArray() {
	numpy.Extend(numpyConstants)
	bind.Module("numpy.exceptions").Extend(func() value.Members {
		m := value.Members{}
		for _, class := range value.ExceptionClasses {
			if class.Module == "numpy.exceptions" {
				m[class.Name] = class
			}
		}
		return m
	})
	bind.Module("numpy.typing").Extend(func() value.Members { // for annotations, which are ignored
		return value.Members{"NDArray": ndarray, "NBitBase": value.ObjectType, "ArrayLike": value.ObjectType, "DTypeLike": value.ObjectType}
	})
	bind.Functions(numpy, creationRows)
	bind.Functions(numpy, copyRows)
	bind.Functions(numpy, viewRows)
	bind.Methods(ndarray, arrayMethodRows)
	both(sharedViewRows)
	bind.Functions(bind.Module("numpy.lib.stride_tricks"), func() []row {
		return []row{
			{"as_strided(x, shape=None, strides=None, subok=False, writeable=True, *, check_bounds=None) -> array", np.AsStrided},
			{"sliding_window_view(x, window_shape, axis=None, *, subok=False, writeable=False) -> array", np.SlidingWindowView},
		}
	})
}

func numpyConstants() value.Members {
	return value.Members{
		"pi": math.Pi, "e": math.E, "euler_gamma": 0.5772156649015329, "inf": math.Inf(1), "nan": arith.NaN(),
		"__version__": "2.5.0+numjit", "newaxis": nil, "little_endian": true, "__array_api_version__": "2025.12",
	}
}

func creationRows() []row {
	filled := func(with any) func([]int, ...np.Option) *np.Array {
		return func(shape []int, opts ...np.Option) *np.Array {
			if shape == nil {
				value.Raise(value.TypeError, "the shape must be an integer or a sequence of them, not None")
			}
			if with != nil { // ones are floats unless a dtype follows
				opts = append([]np.Option{np.WithDType(dtype.Float64)}, opts...)
			}
			return np.Full(shape, with, opts...)
		}
	}
	zeros := filled(nil)
	return []row{
		{"zeros(shape, dtype=None, order='C', *, device=None, like=None) -> array", zeros},
		{"empty(shape, dtype=None, order='C', *, device=None, like=None) -> array", func(shape []int, opts ...np.Option) *np.Array {
			return emptied(zeros(shape, opts...))
		}},
		{"ones(shape, dtype=None, order='C', *, device=None, like=None) -> array", filled(1)},
		{"full(shape, fill_value, dtype=None, order='C', *, device=None, like=None) -> array", filling(np.Full)},
		{"zeros_like(a, dtype=None, order='K', subok=True, shape=None, *, device=None) -> array", np.ZerosLike},
		{"ones_like(a, dtype=None, order='K', subok=True, shape=None, *, device=None) -> array", np.OnesLike},
		{"empty_like(prototype, dtype=None, order='K', subok=True, shape=None, *, device=None) -> array", np.EmptyLike},
		{"full_like(a, fill_value, dtype=None, order='K', subok=True, shape=None, *, device=None) -> array", filling(np.FullLike)},
		{"arange(start=None, stop=None, step=None, dtype=None, *, device=None, like=None)", arange},
	}
}

// emptied turns the objects of a new array to None.
func emptied(a *np.Array) *np.Array { return (*np.Array)(header(a).Emptied()) }

func arange(r *value.Run, start, stop, step raw, opts ...np.Option) *np.Array {
	bound := func(x any) any { return operand(r, numpyTime(r, x)) }
	return np.Arange(bound(start), bound(stop), bound(step), opts)
}

func copyRows() []row {
	return []row{
		{"copy(a, order='K', subok=False) -> fused array", np.Copy},
		{"astype(x, dtype, /, *, copy=True, device=None) -> lazy same", np.AsType},
		{"ascontiguousarray(a, dtype=None, *, like=None) -> fused", np.AsContiguousArray},
		{"asfortranarray(a, dtype=None, *, like=None)", np.AsFortranArray},
		{"copyto(dst, src, casting='same_kind', where=True)", func(dst raw, src any, opts ...np.Option) {
			np.CopyTo(target(dst), src, opts...)
		}},
		{"where(condition, x=_, y=_, /) -> lazy array", where},
	}
}

func where(r *value.Run, condition, x, y raw) any {
	switch {
	case value.IsAbsent(x) && value.IsAbsent(y):
		return np.Nonzero(operand(r, condition), env(r))
	case value.IsAbsent(x) || value.IsAbsent(y):
		value.Raise(value.ValueError, "either both or neither of x and y should be given")
	}
	return np.Where(operand(r, condition), operand(r, x), operand(r, y), env(r))
}

func viewRows() []row {
	return []row{
		{"reshape(a, /, shape, order='C', *, copy=None) -> same", np.Reshape},
		{"transpose|permute_dims(a, axes=None) -> view same", np.Transpose},
		{"matrix_transpose(x, /)", np.MatrixTranspose},
		{"moveaxis(a, source, destination) -> view array", np.MoveAxis},
		{"expand_dims(a, axis) -> array", np.ExpandDims},
		{"flip(m, axis=None)", np.Flip},
		{"real(val)", part("real")},
		{"imag(val)", part("imag")},
		{"broadcast_to(array, shape, subok=False) -> array", func(a *np.Array, shape []int, _ bool) *np.Array { return np.BroadcastTo(a, shape) }},
		{"broadcast_shapes(*args)", np.BroadcastShapes},
		{"broadcast_arrays(*args, subok=False) -> array", func(arrays []*np.Array, _ bool) []*np.Array {
			return np.BroadcastArrays(value.TupleOf(arrays)...)
		}},
		{"may_share_memory(a, b, /, max_work=None)", mayShareMemory},
		{"shares_memory(a, b, /, max_work=None)", np.SharesMemory},
		{"shape(a)", (*np.Array).Shape},
		{"ndim(a)", (*np.Array).NDim},
	}
}

// part returns np.real or np.imag, which keep a Python number one.
func part(name string) any {
	return func(r *value.Run, x raw) raw {
		v, ok := value.LookupAttr(r, x, name)
		if !ok {
			v = value.GetAttr(r, toArray(r, x), name)
		}
		return v
	}
}

func sharedViewRows() []row {
	return []row{
		{"ravel(a, order='C')", np.Ravel},
		{"squeeze(a, axis=None) -> same", np.Squeeze},
		{"swapaxes(a, axis1, axis2) -> view", np.SwapAxes},
		{"diagonal(a, offset=0, axis1=0, axis2=1)", np.Diagonal},
	}
}

func arrayMethodRows() []row {
	return []row{
		{"astype(self, dtype, order='K', casting='unsafe', subok=True, copy=True) -> lazy array", np.AsType},
		{"copy(self, order='C') -> fused array", (*np.Array).Copy},
		{"flatten(self, order='C')", (*np.Array).Flatten},
		{"fill(self, value)", func(r *value.Run, a *np.Array, x raw) { a.FillInPlace(operand(r, checkedForSigned(x, a.DType()))) }},
		{"conj|conjugate(self, out=None, /) -> lazy array", conjugate},
		{"reshape(self, /, *shape, order='C', copy=None) -> array", func(r *value.Run, a *np.Array, shape raw, opts ...np.Option) *np.Array {
			if len(shape.(value.Tuple)) == 0 {
				value.Raise(value.TypeError, "reshape() takes exactly 1 argument (0 given)")
			}
			if value.Is(shape.(value.Tuple)[0], nil) && len(shape.(value.Tuple)) == 1 {
				return a.View(dtype.DType{})
			}
			return np.Reshape(a, spreadInts(r, shape), opts...)
		}},
		{"transpose(self, /, *axes) -> view array", func(r *value.Run, a *np.Array, axes raw) *np.Array {
			return a.Transpose(spreadInts(r, axes)...)
		}},
	}
}

func conjugate(a *np.Array, opts ...np.Option) *np.Array {
	if a.DType().IsNumeric() && a.DType().Kind() != dtype.KindComplex && len(opts) == 1 {
		return a
	}
	return a.Conj(opts...)
}

// spreadInts reads integers that were given one by one, or as one sequence.
func spreadInts(r *value.Run, args any) []int {
	items := args.(value.Tuple)
	if len(items) == 1 && items[0] == nil {
		return nil
	}
	if len(items) == 1 && !bind.IsLone(items[0]) {
		items = value.Collect(r, items[0])
	}
	return bind.Ints(items)
}

// filling keeps None, which converts to NaN or fails, from being the nil that asks for zeros.
func filling[T any](full func(T, any, ...np.Option) *np.Array) any {
	return func(like T, fill any, opts ...np.Option) *np.Array {
		if fill == nil {
			fill = []any{nil}
		}
		return full(like, fill, opts...)
	}
}

// mayShareMemory is true for what max_work does not allow it to decide.
func mayShareMemory(r *value.Run, a, b *np.Array, maxWork raw) (shares bool, err error) {
	if maxWork == nil {
		return np.MayShareMemory(a, b), nil
	}
	err = np.Try(func() { shares = np.SharesMemory(a, b, np.WithMaxWork(value.Int(maxWork)), bind.Env(r)) })
	if errors.Is(err, fault.TooHard) {
		return true, nil
	}
	return shares, err
}
