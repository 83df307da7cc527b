package pickle

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/dtypespec"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/npy"
	"github.com/numjit/numjit/np"
)

// A maker is one of the functions that NumPy's pickles name, which the machine stands in for.
type maker struct{ module, name string }

const stringMaker = "_convert_to_stringdtype_kwargs"

func (m *machine) global(module, name string) any {
	switch strings.Replace(module, "numpy.core", "numpy._core", 1) + " " + name {
	case "numpy dtype", "numpy._core.multiarray _reconstruct", "numpy._core.multiarray scalar", "numpy._core.numeric _frombuffer", "_codecs encode",
		"numpy._core._internal " + stringMaker:
		return maker{module, name}
	}
	return m.build.Global(module, name)
}

// A pending value is an array or a dtype whose state is still to come. The memo may hold it already.
type pending struct {
	code  string // of a dtype
	value any
}

// complete returns x as the Builder may see it.
func (m *machine) complete(x any) any {
	switch x := x.(type) {
	case maker:
		return m.build.Global(x.module, x.name)
	case *pending:
		if x.value == nil {
			malformed("the pickle uses an array or a dtype before it has given its state")
		}
		return x.value
	}
	return x
}

func (m *machine) call(f any, args core.Tuple) any {
	own, ok := f.(maker)
	if !ok {
		return m.build.Call(m.complete(f), args)
	}
	given := len(args)
	args = append(slices.Clip(args), make([]any, 5)...)
	switch own.name {
	case stringMaker:
		dt := dtype.String.WithCoerce(args[0] != false && args[0] != 0)
		if given > 1 {
			return dt.WithNA(args[1])
		}
		return dt
	case "encode": // how protocols below 3 spell bytes
		return core.Bytes(m.rawBytes(args[0]))
	case "dtype":
		switch args[0].(type) {
		case string, core.Bytes, nil:
			return &pending{code: cmp.Or(textOf(args[0]), "nothing")}
		}
		return &pending{code: "V"} // it is the class of a record, such as np.record
	case "scalar":
		if a, ok := args[1].(*np.Array); ok && a.NDim() == 0 { // a record that holds objects
			return m.build.Scalar(a)
		}
		return m.build.Scalar(m.array(args[0], core.Tuple{}, false, args[1]))
	case "_frombuffer":
		a := m.array(args[1], args[2], args[3] == "F", args[0])
		if args[4] != nil {
			return np.Transpose(a, integers(args[4])...)
		}
		return a
	}
	if b, ok := m.build.(Subclasser); ok {
		if x := b.NewSubarray(args[0]); x != nil {
			return x
		}
	}
	return &pending{}
}

// A Subclasser is a Builder that has subclasses of ndarray. For any other, their instances load as plain arrays.
type Subclasser interface {
	// NewSubarray returns an empty instance of class, for SetState to fill, or nil if class is ndarray.
	NewSubarray(class any) any
}

func (p *pending) finish(m *machine, state core.Tuple) {
	if p.code != "" {
		p.value = dtypeOf(p.code, append(slices.Clip(state), make([]any, 9)...))
	} else if len(state) == 5 {
		a := m.array(state[2], state[1], state[3] == true || state[3] == 1, state[4])
		if dt := a.DType(); !dt.IsRecord() && !dt.IsNative() { // as NumPy does
			a = a.AsType(dt.Native(), np.Option(core.WithEnv(m.env)))
		}
		p.value = a
	} else {
		malformed("the pickle has a bad state for an array")
	}
}

func textOf(x any) string {
	if b, ok := x.(core.Bytes); ok {
		return string(b)
	}
	return as[string](x, "a string")
}

// rawBytes takes bytes, a bytearray, or text with a character for each byte.
func (m *machine) rawBytes(x any) string {
	switch x.(type) {
	case core.Bytes, string:
		return latinBytes(x)
	}
	return string(m.build.Bytes(x))
}

func latinBytes(x any) string {
	if b, ok := x.(core.Bytes); ok {
		return string(b)
	}
	var data []byte
	for _, c := range as[string](x, "bytes") {
		data = append(data, byte(c))
	}
	return string(data)
}

func integers(x any) []int {
	var all []int
	for _, item := range as[core.Tuple](x, "a shape") {
		all = append(all, as[int](item, "an integer"))
	}
	return all
}

func (m *machine) array(dt, shape any, fortran bool, data any) *np.Array {
	h := npy.Header{DType: as[dtype.DType](dt, "a dtype"), Shape: integers(shape), Fortran: fortran}
	if h.DType.HasObject() {
		return m.objects(h, m.build.Items(data))
	}
	raw := m.rawBytes(data)
	if h.DType.IsSubarray() || h.Bytes() != len(raw) {
		malformed("the pickle has %d bytes for an array of shape %s and dtype %v", len(raw), layout.Format(h.Shape), h.DType)
	}
	return (*np.Array)(h.ReadAt(m.env, strings.NewReader(raw), 0))
}

// objects returns the array of items, which are in C order whatever its layout.
func (m *machine) objects(h npy.Header, items []any) *np.Array {
	if h.DType.IsSubarray() || layout.Bytes(h.Shape, 1) != len(items) {
		malformed("the pickle has %d items for an array of shape %s and dtype %v", len(items), layout.Format(h.Shape), h.DType)
	}
	env := np.Option(core.WithEnv(m.env))
	var a *np.Array
	if h.DType == dtype.Object {
		a = np.Wrap(items).Copy(env)
	} else {
		a = np.FromIter(slices.Values(items), np.WithDType(h.DType), env)
	}
	if h.Fortran {
		return a.Reshape(h.Shape...).Copy(np.WithOrder("F"))
	}
	return a.Reshape(h.Shape...).Copy()
}

// A Mapping is a Builder's dict, in which a record's fields are found.
type Mapping interface{ All() iter.Seq2[any, any] }

// dtypeOf reads a state: version, byte order, subarray, names, fields, size, alignment, flags, metadata.
func dtypeOf(code string, state core.Tuple) dtype.DType {
	switch {
	case state[2] != nil:
		sub := append(slices.Clip(as[core.Tuple](state[2], "a subarray")), nil, nil)
		return dtype.Subarray(as[dtype.DType](sub[0], "a dtype"), integers(sub[1])...)
	case state[3] != nil:
		return recordOf(state)
	}
	if metadata, _ := state[8].(core.Tuple); len(metadata) == 2 {
		unit := append(slices.Clip(as[core.Tuple](metadata[1], "a unit of time")), nil, nil)
		if name := textOf(unit[0]); name != "generic" {
			code += "[" + strconv.Itoa(as[int](unit[1], "a count of units")) + name + "]"
		}
	}
	dt, err := dtype.Parse(textOf(state[1]) + code)
	if err != nil {
		malformed("the pickle has a dtype that is not supported: %v", err)
	}
	return dt
}

func recordOf(state core.Tuple) dtype.DType {
	described := map[string]core.Tuple{}
	for name, description := range as[Mapping](state[4], "a record's fields").All() {
		described[textOf(name)] = as[core.Tuple](description, "a field")
	}
	var fields []dtype.Field
	for _, name := range as[core.Tuple](state[3], "a record's names") {
		parts := append(slices.Clip(described[textOf(name)]), nil, nil, nil)
		title, _ := parts[2].(string)
		fields = append(fields, dtype.Field{Name: textOf(name), Type: as[dtype.DType](parts[0], "a dtype"), Offset: as[int](parts[1], "an offset"), Title: title})
	}
	if flags, _ := state[7].(int); flags&dtypespec.AlignedStruct != 0 {
		return dtype.AlignedRecordAt(as[int](state[5], "a size"), fields...)
	}
	return dtype.RecordAt(as[int](state[5], "a size"), fields...)
}

// Array writes a as NumPy does. It leaves each object in it to item.
func (w *Writer) Array(a *np.Array, item func(x any)) {
	header := (*core.Array)(a)
	fortran := header.Is(core.FContiguous) && !header.Is(core.CContiguous)
	w.Global("numpy._core.multiarray", "_reconstruct")
	w.Value(core.Tuple{maker{"numpy", "ndarray"}, core.Tuple{0}, core.Bytes("b")})
	w.Reduce()
	if a.DType().HasObject() {
		a = a.Copy() // which item cannot change
		w.Tuple(5, func() {
			for _, x := range []any{1, tupleOf(a.Shape()), a.DType(), fortran} {
				w.Value(x)
			}
			w.Container(List)
			w.Add(List, func() {
				for _, x := range a.Reshape(-1).ToList().([]any) {
					item(x)
				}
			})
		})
		w.SetState()
		return
	}
	elements := a
	if fortran {
		elements = a.T()
	}
	w.Value(core.Tuple{1, tupleOf(a.Shape()), a.DType(), fortran, (*core.Array)(elements)})
	w.SetState()
}

// Scalar writes the element of a 0-d array.
func (w *Writer) Scalar(a *np.Array, item func(x any)) {
	w.Global("numpy._core.multiarray", "scalar")
	w.Tuple(2, func() {
		if w.Value(a.DType()); a.DType().HasObject() {
			w.Array(a, item)
		} else {
			w.elements((*core.Array)(a))
		}
	})
	w.Reduce()
}

func (w *Writer) elements(a *core.Array) {
	size := a.Size() * a.DType().ItemSize()
	if w.protocol >= 3 && size >= frameSize {
		w.counted(size, opShortBytes, opBinBytes, opBinBytes8)
		w.flush(false)
		npy.WriteElements(w.env, w.out, a, a.DType())
		return
	}
	var data strings.Builder
	w.env.Reserve(4 * size)
	npy.WriteElements(w.env, &data, a, a.DType())
	w.Value(core.Bytes(data.String()))
}

func tupleOf[T any](items []T) core.Tuple {
	t := make(core.Tuple, len(items))
	for i, item := range items {
		t[i] = item
	}
	return t
}

// fieldsOf stands for the dict of a record's fields.
type fieldsOf []dtype.Field

func (w *Writer) fields(fields fieldsOf) {
	w.Container(Dict)
	w.Add(Dict, func() {
		for _, f := range fields {
			description, keys := core.Tuple{f.Type, f.Offset}, []string{f.Name}
			if f.Title != "" {
				description, keys = append(description, f.Title), append(keys, f.Title)
			}
			for _, key := range keys {
				w.Value(key)
				w.Value(description)
			}
		}
	})
}

func (w *Writer) dtype(dt dtype.DType) {
	if dt.Kind() == dtype.KindString {
		args := core.Tuple{arith.OneIf(dt.Coerces())}
		if na, ok := dt.NA(); ok {
			args = append(args, na)
		}
		w.Global("numpy._core._internal", stringMaker)
		w.Value(args)
		w.Reduce()
		return
	}
	spelling := dt.TypeStr()
	if !dt.IsRecord() && !dt.IsSubarray() && !roundTrips(dt) {
		fault.Raise(fault.Type, "cannot pickle the dtype %v, which NumPy itself lacks", dt)
	}
	code, _, _ := strings.Cut(spelling[1:], "[")
	state := core.Tuple{3, spelling[:1], nil, nil, nil, -1, -1, dtypespec.Flags(dt)}
	if dt.IsText() || dt.Kind() == dtype.KindVoid {
		state[5], state[6] = dt.ItemSize(), dt.Alignment()
	}
	switch {
	case dt.IsSubarray():
		state[2] = core.Tuple{dt.Base(), tupleOf(dt.Shape())}
	case dt.IsRecord():
		state[3], state[4] = tupleOf(dt.Names()), fieldsOf(dt.Fields())
	case dt.IsTime():
		unit, count := dt.Unit()
		state = append(state, core.Tuple{nil, core.Tuple{core.Bytes(unit.String()), count, 1, 1}})
		state[0] = 4
	case dt == dtype.Object:
		code = "O8"
	}
	w.Global("numpy", "dtype")
	w.Value(core.Tuple{code, false, true})
	w.Reduce()
	w.Value(state)
	w.SetState()
}

func roundTrips(dt dtype.DType) bool {
	parsed, err := dtype.Parse(dt.TypeStr())
	return err == nil && parsed.Equal(dt)
}
