package element

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
)

// A Host is the package of the public array type, which lies above this one.
type Host interface {
	// Unwrap returns v, evaluated, if it is an array.
	Unwrap(v any) (*core.Array, bool)
	// Assign casts src into dst, which has the same shape.
	Assign(dst, src *core.Array)
	// Wrap is the reverse of Unwrap.
	Wrap(a *core.Array) any
	// Item returns the element of a 0-d array.
	Item(a *core.Array) any
}

// A Reader makes arrays from Go values. Without a Host, they may not hold arrays.
type Reader struct {
	Env  *core.Env
	Host Host

	into *core.Array // whose objects and strings Store writes
}

func (r Reader) array(v any) (*core.Array, bool) {
	if r.Host == nil {
		return nil, false
	}
	return r.Host.Unwrap(v)
}

// Read returns a new C-order array of the values in x: a scalar, an array, or slices of
// them nested to any depth. If dt is zero, has no length or has no unit, the values decide.
func (r Reader) Read(x any, dt dtype.DType) *core.Array {
	if n, own, ok := numberOf(x); ok && (dt.IsZero() || dt.IsNumeric()) {
		if dt.IsZero() {
			dt = own
		}
		a := core.Zeros(r.Env, dt, nil, nil)
		n.checked(dt).store(dt, a.Data())
		return a
	}
	if items, ok := x.([]any); ok && len(items) > 0 {
		if a := cmp.Or(uniform[float64](r.Env, items, dt, dtype.Float64), uniform[int](r.Env, items, dt, dtype.Int64)); a != nil {
			return a
		}
	}
	if dt == dtype.Object {
		return r.ReadObjects(x, layout.MaxAxes)
	}
	s := survey{walk: walk{Reader: r, asked: dt}, ndim: -1}
	s.value(x, 0)
	f := filler{walk: s.walk}
	if dt = s.result(); dt == dtype.Object {
		return r.ReadObjects(x, len(s.shape))
	} else if dt.IsNumeric() {
		f.dst = core.Uninitialised(r.Env, dt, s.shape, nil)
	} else {
		f.dst = core.Zeros(r.Env, dt, s.shape, nil)
	}
	if f.dst.Size() > 0 && dt.ItemSize() > 0 {
		f.into = f.dst
		if f.value(x, 0); f.offset != f.dst.Size()*dt.ItemSize() {
			panic(errChanged)
		}
	}
	return Expand(f.dst)
}

// uniform is the short way to read a list whose items are all of type T, which has the
// dtype own. It returns nil for any other list, or if another dtype is asked for.
func uniform[T any](env *core.Env, items []any, asked, own dtype.DType) *core.Array {
	if cmp.Or(asked, own) != own {
		return nil
	}
	for _, item := range items {
		if _, ok := item.(T); !ok {
			return nil
		}
	}
	a := core.Uninitialised(env, own, []int{len(items)}, nil)
	elements := core.Elements[T](a)
	for i, item := range items {
		elements[i] = item.(T)
	}
	return a
}

// A walk is what the two passes over an operand share.
type walk struct {
	Reader
	asked dtype.DType
	last  goElement // of the last typed slice
	steps int
}

// A goElement describes the element type of a typed slice.
type goElement struct {
	goType reflect.Type
	dtype  dtype.DType // zero unless the type decides it
	dense  bool        // the slice's memory is an array of dtype
}

func (w *walk) describe(t reflect.Type) goElement {
	if t != w.last.goType {
		w.last = goElement{goType: t}
		if k := t.Kind(); k != reflect.Slice && k != reflect.Interface && k != reflect.Pointer {
			dt, err := dtype.ForType(t)
			w.last = goElement{t, dt, err == nil && (dt.IsNumeric() || SameMemory(t, dt))}
		}
	}
	return w.last
}

// items returns the items of a list, or of a tuple unless that is one record.
func (w *walk) items(x any) ([]any, bool) {
	switch x := x.(type) {
	case []any:
		return x, true
	case core.Tuple:
		return x, !w.asked.IsRecord() && !w.asked.IsSubarray()
	}
	return nil, false
}

// opened returns what NumPy sees in x. For a dtype that holds objects, a script's values come as they are.
func (w *walk) opened(x any) any {
	if w.asked.HasObject() {
		return w.objects().Open(x)
	}
	return x
}

// typed returns x if it is a slice or a Go array other than a list or a tuple.
func typed(x any) (reflect.Value, bool) {
	v := reflect.ValueOf(x)
	return v, isTyped(v)
}

func isTyped(v reflect.Value) bool {
	return v.Kind() == reflect.Array || v.Kind() == reflect.Slice && v.Type() != reflect.TypeFor[core.Tuple]()
}

func (w *walk) poll() {
	if w.steps++; w.steps&7 == 0 {
		w.Env.Poll()
	}
}

// A filler is the second pass: it writes the values in order.
type filler struct {
	walk
	dst    *core.Array
	offset int
}

// next returns the address of the next n elements.
func (f *filler) next(n int) unsafe.Pointer {
	start, size := f.offset, f.dst.DType().ItemSize()
	if f.offset += n * size; f.offset > f.dst.Size()*size { // converting an object may run code that changes a list
		panic(errChanged)
	}
	return f.dst.At(start)
}

func (f *filler) value(x any, depth int) {
	if depth < f.dst.NDim() {
		x = f.opened(x)
	}
	if items, ok := f.items(x); ok {
		f.poll()
		f.list(items, depth+1)
	} else if depth == f.dst.NDim() {
		f.poll()
		f.Store(f.dst.DType(), f.next(1), x)
	} else if a, ok := f.array(x); ok {
		f.block(a)
	} else if v, ok := typed(x); ok {
		f.sequence(v, depth)
	} else {
		panic(errChanged)
	}
}

func (f *filler) list(items []any, depth int) {
	dt := f.dst.DType()
	for _, item := range items {
		if x, ok := item.(float64); ok && dt == dtype.Float64 {
			*(*float64)(f.next(1)) = x
		} else if n, ok := item.(int); ok && dt == dtype.Int64 {
			*(*int)(f.next(1)) = n
		} else {
			f.value(item, depth)
		}
	}
}

func (f *filler) block(a *core.Array) {
	dt := f.dst.DType()
	if a.Size() == 0 {
		return
	}
	if a.DType() == dt && a.Is(core.CContiguous) && !dt.HasObject() {
		size := a.Size() * dt.ItemSize()
		core.Guard(func() { copy(Memory(f.next(a.Size()), size), Memory(a.Data(), size)) }, a)
		return
	}
	offset := f.offset
	f.next(a.Size())
	dst := Expand(f.dst.View(dt, offset, a.Shape(), nil))
	// Each element fills a whole subarray.
	strides := append(slices.Clone(a.Strides()), make([]int, dst.NDim()-a.NDim())...)
	f.Host.Assign(dst, a.View(a.DType(), 0, dst.Shape(), strides))
}

func (f *filler) sequence(v reflect.Value, depth int) {
	f.poll()
	if e := f.describe(v.Type().Elem()); e.dense && v.Kind() == reflect.Slice && f.dense(e.dtype, v) {
		return
	}
	for i := range v.Len() {
		if item := v.Index(i); isTyped(item) {
			f.sequence(item, depth+1)
		} else {
			f.value(item.Interface(), depth+1)
		}
	}
}

// dense copies a slice whose memory is an array of from, if it can do so directly.
func (f *filler) dense(from dtype.DType, v reflect.Value) bool {
	dt, size := f.dst.DType(), v.Len()*from.ItemSize()
	switch from = from.Base(); {
	case from == dt:
		copy(Memory(f.next(size/dt.ItemSize()), size), Memory(v.UnsafePointer(), size))
	case from.IsNumeric() && dt.IsNumeric():
		for offset := 0; offset < size; offset += from.ItemSize() {
			loadNumber(from, unsafe.Add(v.UnsafePointer(), offset)).checked(dt).store(dt, f.next(1))
		}
	default:
		return false
	}
	return true
}

// visits returns how many items the innermost non-empty lists of a shape hold in all.
func visits(shape []int) int {
	if i := slices.Index(shape, 0); i >= 0 {
		shape = shape[:i]
	}
	const tooMany = 1 << 56
	n := 1
	for _, d := range shape {
		if n > tooMany/d {
			fault.Raise(fault.Memory, "unable to hold a nested list of more than 2^56 items")
		}
		n *= d
	}
	return n
}
