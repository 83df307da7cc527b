package element

import (
	"math"
	"math/big"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/govalue"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
)

// failObjects is for code that has only the address of an element, which says nothing of its objects.
func failObjects(dt dtype.DType) {
	fault.Raise(fault.Type, "not supported for elements of dtype %v; convert them with astype", dt)
}

// Loader returns Load for the elements of a and their parts, which may be objects or strings.
func Loader(a *core.Array) func(dt dtype.DType, p unsafe.Pointer) any {
	if !a.DType().HasObject() {
		return Load
	}
	return func(dt dtype.DType, p unsafe.Pointer) any {
		switch {
		case !dt.HasObject():
			return Load(dt, p)
		case dt.Kind() == dtype.KindObject:
			return *a.Object(p)
		case dt.IsSubarray():
			return List(Within(a, dt, p), Loader(a))
		case dt.IsRecord():
			return Fields(dt, p, Loader(a))
		}
		if na, ok := dt.NA(); ok && *a.Text(p) == core.Missing {
			return na
		}
		return *a.Text(p)
	}
}

// Within returns the view of the part of a, of dtype dt, that lies at p.
func Within(a *core.Array, dt dtype.DType, p unsafe.Pointer) *core.Array {
	return Expand(a.View(dt, int(uintptr(p)-uintptr(a.Data())), nil, nil))
}

// CopyObjects copies the objects or strings of src, broadcast, to dst. They have one dtype and share no values.
func CopyObjects(env *core.Env, dst, src *core.Array) {
	size := dst.DType().ItemSize()
	ZipRuns(env, dst.Shape(), []*core.Array{dst, src}, func(first []unsafe.Pointer, steps []int, n int) {
		if steps[0] == size && steps[1] == size {
			core.CopyObjects(dst, first[0], src, first[1], n*size)
			return
		}
		for i := range n {
			core.CopyObjects(dst, unsafe.Add(first[0], i*steps[0]), src, unsafe.Add(first[1], i*steps[1]), size)
		}
	})
}

// EachObject visits the objects in an array, or in the fields of its records.
func EachObject(a *core.Array, visit func(slot *any)) {
	for _, f := range a.DType().Fields() {
		EachObject(Field(a, f), visit)
	}
	if a.DType() == dtype.Object {
		for offset := range a.Strided().Offsets {
			visit(a.Object(a.At(offset)))
		}
	}
}

// Into returns a reader whose Store can write the objects and strings of a.
func (r Reader) Into(a *core.Array) Reader {
	r.into = a
	return r
}

func (r Reader) objects() core.Objects { return govalue.Of(r.Env) }

func (r Reader) inScript() bool { return r.Env != nil && r.Env.Objects != nil }

// checkNesting fails if an array holds itself. A script's run counts that depth on its own.
func (r Reader) checkNesting() {
	if !r.inScript() {
		govalue.CheckNesting()
	}
}

// over returns the array of the element at p.
func (r Reader) over(dt dtype.DType, p unsafe.Pointer) *core.Array {
	if dt.HasObject() {
		return Within(r.into, dt, p)
	}
	return over(dt, p)
}

// keep returns the object for x. An array leaves its scope.
func (r Reader) keep(x any, from dtype.DType) any {
	x = r.objects().Keep(x, from)
	if a, ok := r.array(x); ok {
		return r.Host.Wrap(a.Escape())
	}
	return x
}

// lowered returns v, which may be any object, as a value that an element of dt can take.
func (r Reader) lowered(v any, dt dtype.DType) any {
	switch v.(type) {
	case nil, bool, int, uint, float64, complex128, string, core.Bytes, *big.Int, time.Time, time.Duration:
		return v
	}
	return r.objects().Plain(v, dt)
}

// Cast casts src into dst. They have one shape and do not overlap, and one is of dtype Object or a String type.
func (r Reader) Cast(dst, src *core.Array) {
	dst, src = dst.Alias(), src.Alias()
	to, from, load := dst.DType(), src.DType(), Loader(src)
	r.into = dst
	convert := func(at []unsafe.Pointer) { r.Store(to, at[0], load(from, at[1])) }
	switch {
	case to == dtype.Object && from.IsRecord():
		convert = func(at []unsafe.Pointer) { *dst.Object(at[0]) = r.keep(r.Host.Item(Within(src, from, at[1])), from) }
	case to == dtype.Object:
		convert = func(at []unsafe.Pointer) { *dst.Object(at[0]) = r.objects().Keep(load(from, at[1]), from) }
	case from == dtype.Object && to == dtype.Bool:
		convert = func(at []unsafe.Pointer) { *(*bool)(at[0]) = r.objects().Truth(*src.Object(at[1])) }
	case from.Kind() == dtype.KindString:
		convert = func(at []unsafe.Pointer) { r.fromString(to, at[0], from, *src.Text(at[1])) }
	case from != dtype.Object:
		convert = func(at []unsafe.Pointer) { *dst.Text(at[0]) = r.toString(to, from, at[1]) }
	}
	Zip(r.Env, dst.Shape(), []*core.Array{dst, src}, convert)
}

// SizedFor returns dt, with the length or the unit that it lacks chosen for the objects or strings in a.
func (r Reader) SizedFor(dt dtype.DType, a *core.Array) dtype.DType {
	s := survey{walk: walk{Reader: r, asked: dt}}
	s.addArray(a)
	return s.result()
}

// ReadObjects returns a new array of objects from x. Its axes, of which there are at most
// maxAxes, go as deep as the sequences in x agree in length.
func (r Reader) ReadObjects(x any, maxAxes int) *core.Array {
	n := nesting{walk: walk{Reader: r}, limit: maxAxes}
	n.measure(x, 0)
	dst := core.Uninitialised(r.Env, dtype.Object, n.shape[:min(len(n.shape), n.limit)], nil)
	if dst.Size() > 0 {
		n.fill(dst, x, 0, 0)
	}
	return dst
}

// A nesting finds the shape of sequences that may be ragged.
type nesting struct {
	walk
	shape []int
	limit int // of the axes that may yet agree
}

// sequence returns the items of x, or the array with axes that it is. Both are nil for a single object.
func (n *nesting) sequence(x any) (items []any, a *core.Array) {
	switch x.(type) {
	case nil, int, float64, string:
		return nil, nil
	}
	x = n.objects().Open(x)
	if items, ok := n.items(x); ok {
		return append(make([]any, 0, len(items)), items...), nil // script code may change a list
	}
	if a, ok := n.array(x); ok && a.NDim() > 0 {
		return nil, a.Alias()
	}
	if v, ok := typed(x); ok {
		items = core.Make[any](n.Env, v.Len())
		for i := range items {
			items[i] = v.Index(i).Interface()
		}
	}
	return items, nil
}

func (n *nesting) measure(x any, depth int) {
	if n.poll(); depth >= n.limit {
		return
	}
	items, a := n.sequence(x)
	switch {
	case a != nil:
		for i, length := range a.Shape() {
			n.extent(length, depth+i)
		}
		n.leaf(depth + a.NDim())
	case items == nil:
		n.leaf(depth)
	default:
		if n.extent(len(items), depth); len(items) == 0 {
			n.leaf(depth + 1)
		}
		for i := 0; i < len(items) && depth+1 < n.limit; i++ {
			n.measure(items[i], depth+1)
		}
	}
}

func (n *nesting) extent(length, depth int) {
	if depth == len(n.shape) && depth < n.limit {
		n.shape = append(n.shape, length)
		// Lists that share their items can describe far more than memory holds.
		n.Env.Reserve(visits(n.shape))
	} else if depth < n.limit && n.shape[depth] != length {
		n.limit = depth
	}
}

func (n *nesting) leaf(depth int) { n.limit = min(n.limit, depth) }

// fill writes x, which lies depth axes down, from an offset in dst.
func (n *nesting) fill(dst *core.Array, x any, depth, offset int) {
	if n.poll(); depth == dst.NDim() {
		*dst.Object(dst.At(offset)) = n.keep(x, dtype.DType{})
		return
	}
	shape := dst.Shape()[depth:]
	switch items, a := n.sequence(x); {
	case a != nil && slices.Equal(a.Shape(), shape):
		n.Host.Assign(dst.View(dtype.Object, offset, shape, nil), a)
	case a != nil:
		fault.Raise(fault.Shape, "could not broadcast input array from shape %s into shape %s", layout.Format(a.Shape()), layout.Format(shape))
	case len(items) != shape[0]:
		panic(errChanged)
	default:
		for i, item := range items {
			n.fill(dst, item, depth+1, offset+i*dst.Strides()[depth])
		}
	}
}

var errChanged = fault.New(fault.Runtime, "Inconsistent object during array creation? Content of sequences changed (length inconsistent).")

// isNA reports whether v is the value that stands for a missing string in dt.
func isNA(dt dtype.DType, v any) bool {
	na, ok := dt.NA()
	x, isFloat := v.(float64)
	if y, _ := na.(float64); !ok || isFloat && math.IsNaN(x) {
		return math.IsNaN(y)
	}
	return (v == nil || reflect.ValueOf(v).Comparable()) && v == na
}
