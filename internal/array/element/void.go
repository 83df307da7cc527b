package element

import (
	"reflect"
	"strings"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/gostruct"
)

// Expand returns a view in which the axes of a's subarray dtype, if it has one, follow
// a's own. No array that a user sees has a subarray dtype.
func Expand(a *core.Array) *core.Array {
	for a.DType().IsSubarray() {
		base, inner := a.DType().Base(), a.DType().Shape()
		shape := append(append(make([]int, 0, 8), a.Shape()...), inner...)
		strides := append(append(make([]int, 0, 8), a.Strides()...), inner...)
		layout.Order(nil).Fill(strides[a.NDim():], inner, base.ItemSize())
		a = a.View(base, 0, shape, strides)
	}
	return a
}

// Field returns the view of one field of an array of records.
func Field(a *core.Array, f dtype.Field) *core.Array {
	return Expand(a.View(f.Type, f.Offset, a.Shape(), a.Strides()))
}

// at returns the address of a part of the element at p. An empty part keeps p,
// lest it point past the buffer.
func at(p unsafe.Pointer, f dtype.Field) unsafe.Pointer {
	if f.Type.ItemSize() == 0 {
		return p
	}
	return unsafe.Add(p, f.Offset)
}

func over(dt dtype.DType, p unsafe.Pointer) *core.Array {
	return Expand(core.Foreign(Memory(p, dt.ItemSize()), 0).View(dt, 0, nil, nil))
}

func loadVoid(dt dtype.DType, p unsafe.Pointer) any {
	switch {
	case dt.IsSubarray():
		return List(over(dt, p), Load)
	case !dt.IsRecord():
		return core.Bytes(Memory(p, dt.ItemSize()))
	}
	return Fields(dt, p, Load)
}

// Fields returns the fields of the record at p, each read by load.
func Fields(dt dtype.DType, p unsafe.Pointer, load func(dtype.DType, unsafe.Pointer) any) core.Tuple {
	values := make(core.Tuple, dt.NumFields())
	for i := range values {
		f := dt.FieldAt(i)
		values[i] = load(f.Type, at(p, f))
	}
	return values
}

// List returns the elements of a, each read by load, as nested []any; for a 0-d array
// it returns the one element.
func List(a *core.Array, load func(dtype.DType, unsafe.Pointer) any) (list any) {
	const bytesPerItem = 32
	a.Env().Reserve(layout.Bytes([]int{visits(a.Shape())}, bytesPerItem+a.DType().ItemSize()))
	core.Guard(func() { list = listFrom(a, 0, 0, load) }, a)
	return list
}

func listFrom(a *core.Array, axis, offset int, load func(dtype.DType, unsafe.Pointer) any) any {
	if axis == a.NDim() {
		return load(a.DType(), a.At(offset))
	}
	items, stride := make([]any, a.Shape()[axis]), a.Strides()[axis]
	for i := range items {
		items[i] = listFrom(a, axis+1, offset+i*stride, load)
	}
	return items
}

func storeRaw(dt dtype.DType, p unsafe.Pointer, v any) {
	b, ok := v.(core.Bytes)
	if !ok {
		fault.Raise(fault.Type, "a bytes-like object is required, not '%s'", fault.TypeName(v))
	}
	memory := Memory(p, dt.ItemSize())
	clear(memory[copy(memory, b):])
}

// storeRecord takes a tuple by position and a struct by name. Any other value goes
// into every field.
func (r Reader) storeRecord(dt dtype.DType, p unsafe.Pointer, v any) {
	tuple, isTuple := v.(core.Tuple)
	if isTuple && len(tuple) != dt.NumFields() {
		fault.Raise(fault.Shape, "could not assign tuple of length %d to structure with %d fields.", len(tuple), dt.NumFields())
	}
	if s := reflect.ValueOf(v); isStruct(s) && fault.ScriptType(v) == "" {
		r.storeStruct(dt, p, s)
		return
	}
	for i := range dt.NumFields() {
		if isTuple {
			v = tuple[i]
		}
		f := dt.FieldAt(i)
		r.Store(f.Type, at(p, f), v)
	}
}

func isStruct(v reflect.Value) bool { return v.Kind() == reflect.Struct && v.Type() != goTime }

func (r Reader) storeStruct(dt dtype.DType, p unsafe.Pointer, s reflect.Value) {
	members := gostruct.Fields(s.Type())
	for i := range dt.NumFields() {
		f := dt.FieldAt(i)
		j := Match(len(members), func(j int) string { return members[j].Name }, f.Name)
		if j < 0 {
			fault.Raise(fault.Value, "the Go type %v has no field for '%s'", s.Type(), f.Name)
		}
		member := s.FieldByIndex(members[j].Index)
		if _, ok := gostruct.Nullable(member.Type()); ok && !f.Type.IsRecord() {
			r.storeNullable(f.Type, at(p, f), members[j], member)
		} else if HoldsBytes(member.Type(), f.Type) {
			b := make([]byte, member.Len())
			reflect.Copy(reflect.ValueOf(b), member)
			storeRaw(f.Type, at(p, f), core.Bytes(b))
		} else {
			r.Store(f.Type, at(p, f), member.Interface())
		}
	}
}

// Match returns the index of want among n names, ignoring case if no name is exactly
// it, or -1. It pairs the fields of structs and records.
func Match(n int, name func(int) string, want string) int {
	loose := -1
	for i := range n {
		if name(i) == want {
			return i
		}
		if loose < 0 && strings.EqualFold(name(i), want) {
			loose = i
		}
	}
	return loose
}

// storeSubarray broadcasts v over the elements of a subarray.
func (r Reader) storeSubarray(dt dtype.DType, p unsafe.Pointer, v any) {
	dst := r.over(dt, p)
	if !dt.HasObject() {
		v = r.lowered(v, dt)
	}
	src := r.Read(v, dst.DType())
	shape := src.Shape()
	if _, isArray := r.array(v); isArray {
		for len(shape) > dst.NDim() && shape[0] == 1 {
			shape = shape[1:]
		}
	}
	if !layout.BroadcastsTo(shape, dst.Shape()) {
		fault.Raise(fault.Shape, "could not broadcast input array from shape %s into shape %s",
			layout.Format(src.Shape()), layout.Format(dst.Shape()))
	}
	if dt.HasObject() {
		r.Host.Assign(dst, src)
		return
	}
	size, rest := dst.DType().ItemSize(), Memory(p, dt.ItemSize())
	for offset := range src.View(src.DType(), 0, shape, nil).Broadcast(dst.Shape()).Strided().Offsets {
		rest = rest[copy(rest, Memory(src.At(offset), size)):]
	}
}
