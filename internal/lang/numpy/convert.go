package numpy

import (
	"cmp"
	"slices"
	"strings"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/objects"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

func defineConvert() {
	bind.Invoker(func(fn func(*value.Run, raw, raw, ...np.Option) *np.Array, args []any, opts []np.Option) any {
		return fn(args[0].(*value.Run), args[1], args[2], opts...)
	})
	bind.Functions(numpy, func() []row {
		return []row{
			{"array(object, dtype=None, *, copy=True, order='K', subok=False, ndmin=0, ndmax=64, like=None) -> array", newArray},
			{"asarray|asanyarray(a, dtype=None, order=None, *, device='cpu', copy=None, like=None) -> array", asArray},
			{"asarray_chkfinite(a, dtype=None, order=None) -> array", asFiniteArray},
			{"require(a, dtype=None, requirements=None) -> array", require},
			{"frombuffer(buffer, dtype=float, count=-1, offset=0, *, like=None)", np.FromBuffer},
			{"fromiter(iter, dtype, count=-1, *, like=None)", fromIter},
		}
	})
	bind.Methods(ndarray, func() []row {
		return []row{
			{"tolist(self)", toList},
			{"item(self, *args)", itemAt},
			{"tobytes(self, order='C')", func(a *np.Array, opts ...np.Option) value.Bytes {
				fresh := a.ToBytes(opts...)
				return value.Bytes(unsafe.String(unsafe.SliceData(fresh), len(fresh)))
			}},
			{"getfield(self, dtype, offset=0) -> array", (*np.Array).GetField},
			{"setfield(self, val, dtype, offset=0)", func(a *np.Array, v any, dt dtype.DType, offset int) { a.GetField(dt, offset).Set(v) }},
			{"byteswap(self, inplace=False) -> array", byteSwap},
		}
	})
	bind.Constructor(ndarray, row{"ndarray(shape, dtype=float, buffer=None, offset=0, strides=None, order='C') -> array", newNDArray})
}

// newArray is np.array, where copy=None means only if needed.
func newArray(r *value.Run, object, spec raw, opts ...np.Option) *np.Array {
	x, opts, packed := operandAs(r, object, spec, opts)
	if packed {
		return x.(*np.Array)
	}
	for _, o := range opts {
		if core.Option(o).Key() == "copy" && core.Option(o).Value() == (core.None{}) {
			return np.AsArray(x, opts...)
		}
	}
	return np.NewArray(x, opts...)
}

func asArray(r *value.Run, object, spec raw, opts ...np.Option) *np.Array {
	x, opts, _ := operandAs(r, object, spec, opts)
	return AsArray(x, opts...)
}

// operandAs returns x and the options for an array of the dtype that spec spells, unless that is None.
// If packed is set, it has made that array.
func operandAs(r *value.Run, x, spec any, opts []np.Option) (_ any, _ []np.Option, packed bool) {
	var dt dtype.DType
	if spec != nil {
		dt = toDType(r, spec)
	}
	if len(opts) == 1 && (spec == nil || dt.IsNumeric()) { // the one option is the environment
		if a := packScalars(r, x, dt); a != nil {
			return a, opts, true
		}
	}
	if spec == nil {
		return operand(r, x), opts, false
	}
	if dt == letter {
		x = splitText(r, x)
	}
	return operandFor(r, x, dt), append(slices.Clip(opts), np.WithDType(dt)), false
}

// AsArray is np.asarray, whose only device is the CPU.
func AsArray(x any, opts ...np.Option) *np.Array {
	return np.AsArray(x, slices.DeleteFunc(opts, func(o np.Option) bool {
		v := core.Option(o).Value()
		return core.Option(o).Key() == "device" && (v == "cpu" || v == core.None{})
	})...)
}

func asFiniteArray(x any, opts ...np.Option) *np.Array {
	a := np.AsArray(x, opts...)
	if a.DType().IsInexact() && !np.Item[bool](np.IsFinite(a.Lazy()).All()) {
		value.Raise(value.ValueError, "array must not contain infs or NaNs")
	}
	return a
}

// require is np.require. Requirements go by their first letter, so "CW" is two of them.
func require(r *value.Run, x any, dt dtype.DType, requirements raw) *np.Array {
	a, letters := np.AsArray(x, np.WithDType(dt), env(r)), ""
	if requirements != nil {
		for name := range value.Each(r, requirements) {
			name := strings.ToUpper(value.String(r, name))
			if name == "" || !strings.Contains("CFAWOE", name[:1]) {
				value.RaiseKey(name)
			}
			letters += name[:1]
		}
	}
	has := func(letter string) bool { return strings.Contains(letters, letter) }
	order, flags := "K", a.Flags()
	switch {
	case has("C") && has("F"):
		value.Raise(value.ValueError, `Cannot specify both "C" and "F" order`)
	case has("C"):
		order = "C"
	case has("F"):
		order = "F"
	}
	if has("A") && !flags.Aligned || has("W") && !flags.Writeable || has("O") && !flags.OwnData {
		return a.Copy(np.WithOrder(order))
	}
	return np.AsArray(a, np.WithOrder(order))
}

// newNDArray is np.ndarray(...): zeros, or a view that must stay within its buffer.
func newNDArray(r *value.Run, shape []int, dt dtype.DType, buffer any, offset int, strides []int, order raw) *np.Array {
	dt = cmp.Or(dt, dtype.Float64)
	if buffer == nil {
		a := emptied(np.Full(shape, nil, np.WithDType(dt), bind.Option(r, "order", order), env(r)))
		if strides == nil {
			return a
		}
		buffer, offset = a.Ravel(np.WithOrder("K")), 0
	}
	if layout.Bytes(shape, dt.ItemSize()); dt.HasObject() {
		value.Raise(value.TypeError, "cannot construct an object array from buffer data")
	}
	if strides == nil && order == "F" {
		strides = make([]int, len(shape))
		layout.Fortran(len(shape)).Fill(strides, shape, dt.ItemSize())
	}
	memory := header(np.FromBuffer(buffer, np.WithDType(dtype.Uint8), env(r)))
	return (*np.Array)(element.Expand(memory.CheckedView(dt, offset, shape, strides)))
}

func fromIter(r *value.Run, iterable, spec raw, opts ...np.Option) *np.Array {
	dt := toDType(r, spec)
	return np.FromIter(func(yield func(any) bool) {
		for item := range value.Each(r, iterable) {
			if !dt.HasObject() {
				item = asElement(r, item)
			}
			if !yield(operandFor(r, item, dt)) {
				return
			}
		}
	}, append(opts, np.WithDType(dt))...)
}

func toList(r *value.Run, a *np.Array) raw {
	if h := header(a); h.NDim() > 0 && h.Size() > 0 && !h.Is(core.Mapped) && h.Aligned() && (h.DType() == dtype.Float64 || h.DType() == dtype.Int64) {
		r.Env.Reserve(layout.Bytes(h.Shape(), value.ItemSize+8))
		return listOfWords(r, h, 0, 0)
	} else if dt := a.DType(); dt.IsNumeric() || dt.IsText() || objects.Handles(dt) {
		return adoptLists(r, a.ToList(), a.NDim())
	}
	return bind.FromGo(r, pythonItems(a))
}

// listOfWords is toList for float64 or int64, from an axis on. It boxes the numbers in blocks.
func listOfWords(r *value.Run, a *core.Array, axis, offset int) *value.List {
	items, stride := make([]any, a.Shape()[axis]), a.Strides()[axis]
	isLast, isFloat := axis == a.NDim()-1, a.DType() == dtype.Float64
	for i := range items {
		switch at := offset + i*stride; {
		case !isLast:
			items[i] = listOfWords(r, a, axis+1, at)
		case isFloat:
			items[i] = r.BoxFloat(*(*float64)(a.At(at)))
		default:
			items[i] = r.BoxInt(*(*int)(a.At(at)))
		}
	}
	return value.NewList(items)
}

// adoptLists makes lists of fresh nested slices, whose leaves are script values already.
func adoptLists(r *value.Run, x any, depth int) any {
	if depth == 0 {
		return x
	}
	items := x.([]any)
	for i := 0; depth > 1 && i < len(items); i++ {
		items[i] = adoptLists(r, items[i], depth-1)
	}
	return value.NewList(items)
}

func itemAt(r *value.Run, a *np.Array, rest raw) raw {
	args := rest.(value.Tuple)
	if len(args) == 1 {
		if tuple, ok := args[0].(value.Tuple); ok {
			args = tuple
		}
	}
	if p := elementAt(header(a), args); p != nil {
		return element.Load(a.DType(), p)
	}
	if p := textAt(header(a), args); p != nil {
		return element.Load(a.DType(), p)
	}
	index := make([]int, len(args))
	for i, x := range args {
		index[i] = value.Int(x)
	}
	if objects.Handles(a.DType()) {
		return np.Item[any](a, index...)
	}
	return bind.FromGo(r, withDates(a.DType(), np.Item[any](a, index...)))
}

func byteSwap(a *np.Array, inPlace bool) *np.Array {
	if !inPlace {
		return a.ByteSwap()
	}
	a.ByteSwapInPlace()
	return a
}
