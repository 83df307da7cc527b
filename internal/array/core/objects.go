package core

import (
	"slices"
	"unsafe"
	"weak"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
)

// An element that refers to a value has its bytes in the buffer like any other, so that views,
// strides and overlaps need no special case. But those bytes mean nothing. The value lies in a
// store beside the buffer, in the slot that the element's address selects. So the collector sees
// every reference, and no code that reads or writes bytes can forge or leak one.

// A store has a slot for every 8 bytes of a buffer, or a string for every 16. Object fields do not
// overlap, so each has a slot of its own, however it is aligned.
type store struct {
	start   unsafe.Pointer
	values  []any
	strings []string
	wrapped bool // the slice is the caller's, and may be another store's too
}

const objectSize, stringSize = 8, 16

// Missing is the string in an element that is missing. It is no valid UTF-8.
const Missing = "\xff\x00missing"

// Objects is what the values in object arrays can do. A script's run has its own. Any method may
// run its code, and so fail, take long or write to arrays.
type Objects interface {
	// Operator returns Python's operator or function of that name, such as "+", "abs" or "floor".
	Operator(name string) func(operands []any) any
	// Method returns the result of x.name(args...), if x has that method.
	Method(x any, name string, args ...any) (result any, ok bool)
	Truth(x any) bool
	Repr(x any) string
	Str(x any) string
	// Open returns the []any, Tuple or array that NumPy sees in x, or else x.
	Open(x any) any
	// Keep returns the object for a Go value, which was read from an element of dtype from unless that is zero.
	Keep(x any, from dtype.DType) any
	// Plain returns the object x as a Go value that an element of dtype to can take.
	Plain(x any, to dtype.DType) any
	// Reserve fails unless a new value of so many bytes fits the memory limit.
	Reserve(bytes int)
}

// newObjects returns a blank header with n zero bytes for elements of dt, and their store.
// Objects are the integer 0 if zero is set, and else nil. Pools never get this memory.
func newObjects(env *Env, dt dtype.DType, n int, zero bool) *Array {
	env.Reserve(n) // first, so that the sum below cannot overflow
	env.Reserve(3 * n)
	s := &store{start: unsafe.Pointer(&Make[uint64](env, n/8+1)[0])}
	if dt.Kind() == dtype.KindString {
		s.strings = Make[string](env, n/stringSize)
	} else {
		s.values = Make[any](env, n/objectSize)
	}
	for i := 0; zero && i < len(s.values); i++ {
		s.values[i] = 0
	}
	a := &Array{data: s.start, buffer: &buffer{store: s}}
	if scope := env.Scope(); scope != nil {
		scope.include(a.buffer, 3*n)
	}
	if env != nil && env.budget != nil {
		env.budget.trackStore(s)
	}
	return a
}

// ReserveValue is Reserve for a new object or string. It counts towards the limit of a scope until that ends.
func (e *Env) ReserveValue(n int) {
	e.Reserve(n)
	if s := e.Scope(); s != nil {
		s.include(new(buffer), n)
	}
}

// WrapObjects returns a vector whose elements are those of values.
func WrapObjects(values []any) *Array { return wrap(&store{values: values}, dtype.Object, len(values)) }

// WrapStrings returns a vector whose elements are those of strings.
func WrapStrings(strings []string) *Array {
	return wrap(&store{strings: strings}, dtype.String, len(strings))
}

func wrap(s *store, dt dtype.DType, n int) *Array {
	s.start, s.wrapped = wordsFor(n*dt.ItemSize()), true
	a := &Array{data: s.start, buffer: &buffer{store: s}}
	a.Describe(nil, dt, []int{n}, nil)
	return a
}

// ShareObjects gives a new header over part of other's memory the values of that memory.
func (a *Array) ShareObjects(other *Array) {
	if other.dtype.HasObject() {
		a.buffer = &buffer{store: other.store()}
	}
}

var (
	errNoObjects = fault.New(fault.Type, "memory of plain bytes cannot be read as objects or strings")
	errNoBytes   = fault.New(fault.Type, "objects and strings of any length have no form as bytes; convert them with astype")
)

func (a *Array) store() *store {
	if a.buffer == nil || a.buffer.store == nil {
		panic(errNoObjects)
	}
	return a.buffer.store
}

// slots returns n of all the slots, from that of the element at p.
func slots[T any](s *store, all []T, p unsafe.Pointer, size uintptr, n int) []T {
	i := (uintptr(p) - uintptr(s.start)) / size
	if i >= uintptr(len(all)) || uintptr(n) > uintptr(len(all))-i {
		panic(errNoObjects)
	}
	return all[i:][:n:n]
}

// Object returns the slot of the object at the address p in a's buffer.
func (a *Array) Object(p unsafe.Pointer) *any {
	s := a.store()
	return &slots(s, s.values, p, objectSize, 1)[0]
}

// Text returns the slot of the string at the address p in a's buffer.
func (a *Array) Text(p unsafe.Pointer) *string {
	s := a.store()
	return &slots(s, s.strings, p, stringSize, 1)[0]
}

// Objects returns the elements of a contiguous array of objects, in the order of memory.
func (a *Array) Objects() []any {
	if a.size == 0 {
		return nil
	}
	return slots(a.store(), a.store().values, a.data, objectSize, a.size)
}

// Texts returns the elements of a contiguous array of strings, in the order of memory.
func (a *Array) Texts() []string {
	if a.size == 0 {
		return nil
	}
	return slots(a.store(), a.store().strings, a.data, stringSize, a.size)
}

// Emptied sets the objects of a new array, if it has any, to nil, and returns it.
func (a *Array) Emptied() *Array {
	if a.dtype.HasObject() {
		clear(a.store().values)
	}
	return a
}

// MayShareObjects reports whether a write to the values of a could change those of b.
func MayShareObjects(a, b *Array) bool {
	s, t := a.store(), b.store()
	return s == t && MayOverlap(a, b) || s != t && s.wrapped && t.wrapped
}

// CopyObjects copies the values in n bytes of whole elements from an address in src to one in dst.
// The two have one dtype.
func CopyObjects(dst *Array, to unsafe.Pointer, src *Array, from unsafe.Pointer, n int) {
	copyObjects(dst.dtype, dst.store(), to, src.store(), from, n)
}

func copyObjects(dt dtype.DType, d *store, to unsafe.Pointer, s *store, from unsafe.Pointer, n int) {
	switch {
	case n == 0 || !dt.HasObject():
	case dt.Kind() == dtype.KindObject:
		copy(slots(d, d.values, to, objectSize, n/objectSize), slots(s, s.values, from, objectSize, n/objectSize))
	case dt.Kind() == dtype.KindString:
		copy(slots(d, d.strings, to, stringSize, n/stringSize), slots(s, s.strings, from, stringSize, n/stringSize))
	case dt.IsSubarray():
		copyObjects(dt.Base(), d, to, s, from, n)
	default:
		for at := 0; at < n; at += dt.ItemSize() {
			for i := range dt.NumFields() {
				if f := dt.FieldAt(i); f.Type.ItemSize() > 0 {
					copyObjects(f.Type, d, unsafe.Add(to, at+f.Offset), s, unsafe.Add(from, at+f.Offset), f.Type.ItemSize())
				}
			}
		}
	}
}

// weakSlices lists slices without keeping them alive. It follows their elements, and not
// the store, as code may keep what Objects or Texts returns and drop the array.
type weakSlices[T any] []weakSlice[T]

type weakSlice[T any] struct {
	first weak.Pointer[T]
	n     int
}

func (w *weakSlices[T]) add(s []T) {
	if len(s) == 0 {
		return
	}
	if len(*w) == cap(*w) {
		*w = slices.DeleteFunc(*w, func(s weakSlice[T]) bool { return s.first.Value() == nil })
		*w = slices.Grow(*w, len(*w))
	}
	*w = append(*w, weakSlice[T]{weak.Make(&s[0]), len(s)})
}

func (w weakSlices[T]) alive() (all [][]T) {
	for _, s := range w {
		if first := s.first.Value(); first != nil {
			all = append(all, unsafe.Slice(first, s.n))
		}
	}
	return all
}

func (b *budget) trackStore(s *store) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.objects.add(s.values)
	b.texts.add(s.strings)
}

// Stored returns the values of every array that a run with a budget has made, and the
// collector has not yet taken. Those that Go code is still filling are among them.
func (e *Env) Stored() (objects [][]any, texts [][]string) {
	e.budget.mu.Lock()
	defer e.budget.mu.Unlock()
	return e.budget.objects.alive(), e.budget.texts.alive()
}
