package script

import (
	"cmp"
	"math/big"
	"reflect"
	"runtime"
	"slices"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/numpy"
	"github.com/numjit/numjit/internal/lang/stdlib/pychunked"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/ma"
	"github.com/numjit/numjit/np"
)

// adopt converts a caller's value for a script. A function gets the name.
func adopt(r *value.Run, name string, v any, writable bool) any {
	r.Enter()
	defer r.Leave()
	switch v := v.(type) {
	case nil, bool, int, uint, float64, complex128, string, np.Bytes:
		return bind.FromGo(r, v)
	case dtype.DType:
		checkLendable(v)
		return bind.FromGo(r, v)
	case *big.Int:
		if v != nil {
			return value.FromBig(new(big.Int).Set(v))
		}
	case []any:
		return value.NewList(adoptAll(r, name, v, writable))
	case np.Tuple:
		return value.Tuple(adoptAll(r, name, v, writable))
	case *np.Array:
		return lend(r, v.Eval(), writable)
	case *ma.Array:
		if v = v.Eval(); v.Mask() == nil {
			return numpy.FromMasked(r, lend(r, v.Data(), writable), nil)
		}
		return numpy.FromMasked(r, lend(r, v.Data(), writable), lend(r, v.Mask(), writable))
	case *chunked.Array:
		return pychunked.Wrap(r, chunked.FromArray(v)) // which refuses nil
	}
	if m := reflect.ValueOf(v); m.Kind() == reflect.Map && m.Type().Key().Kind() == reflect.String {
		keys, d := m.MapKeys(), value.NewDict()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
		for _, key := range keys {
			d.Set(r, key.String(), adopt(r, key.String(), m.MapIndex(key).Interface(), writable))
		}
		return d
	} else if m.Kind() == reflect.Func {
		return adoptFunction(name, m, writable)
	}
	return bind.FromGo(r, lend(r, np.AsArray(v), writable))
}

func adoptAll(r *value.Run, name string, items []any, writable bool) []any {
	adopted := make([]any, len(items))
	for i, item := range items {
		adopted[i] = adopt(r, name, item, writable)
	}
	return adopted
}

// lend returns a view of the caller's array whose base spans only that array's
// elements, since a script could otherwise reach the whole buffer through it.
func lend(r *value.Run, array *np.Array, writable bool) *np.Array {
	a := (*core.Array)(array)
	if checkLendable(a.DType()); a.DType().HasObject() && a.DType().Kind() != dtype.KindString {
		return lendObjects(r, array)
	}
	var flags core.Flags
	if !writable || a.Is(core.ReadOnly) {
		flags = core.ReadOnly | core.Locked
	}
	if a.Is(core.Mapped) {
		flags |= core.Mapped
	}
	low, high := a.Bounds()
	first := int(uintptr(a.Escape().Data())) - low // the script may return a view that outlives a scope
	span := core.Foreign(element.Memory(a.At(-first), high-low), flags)
	if span.ShareObjects(a); a.Is(core.Mapped) {
		runtime.AddCleanup(span, func(*core.Array) {}, a) // a script's map closes once its arrays are gone
	}
	return (*np.Array)(span.View(a.DType(), first, a.Shape(), a.Strides()).In(r.Env))
}

// crosses reports whether dt may pass between a script and its caller. A dtype is shared as it is,
// and with it the value that stands for a missing string, so that must be the same on both sides.
func crosses(dt dtype.DType) bool {
	switch na, _ := dt.NA(); na.(type) {
	case nil, bool, int, float64, string:
		return true
	}
	return false
}

func checkLendable(dt dtype.DType) {
	if !crosses(dt) {
		value.Raise(value.TypeError, "a script cannot take %v: a missing string must be nil, a bool, an int, a float64 or a string", dt)
	}
}

// lendObjects returns a read-only copy of the caller's array, with each object converted.
func lendObjects(r *value.Run, array *np.Array) *np.Array {
	copied := array.Copy(bind.Env(r))
	element.EachObject((*core.Array)(copied), func(slot *any) { *slot = adopt(r, "object", *slot, false) })
	(*core.Array)(copied).Mark(core.ReadOnly | core.Locked)
	return copied
}

// An exporter converts a script's values for the caller. Containers that the script
// shares stay shared, so the result is no larger than the original.
type exporter struct {
	r     *value.Run
	done  map[container]any // nil while a container is being converted, or if it cannot be
	depth int
	// detach gives arrays no link to the run, which goes on while the caller may use them elsewhere.
	detach bool
}

// A container is the identity of a list, a dict or a tuple.
type container struct {
	pointer any
	length  int
}

func newExporter(r *value.Run) *exporter { return &exporter{r: r, done: map[container]any{}} }

// export reports false for a value that has no form in Go, or that contains itself.
func (e *exporter) export(v any) (any, bool) {
	e.r.Tick()
	if _, isInstance := value.Unwrap(v).(*value.Instance); isInstance {
		return nil, false // converting it would run the script's code
	} else if m := numpy.ToMasked(e.r, v); m != nil {
		return e.masked(m)
	}
	switch v := value.Unwrap(v).(type) {
	case *value.List:
		return e.once(container{pointer: v}, func() (any, bool) { return e.items(v.Items) })
	case *value.Dict:
		return e.once(container{pointer: v}, func() (any, bool) { return e.entries(v) })
	case *value.NamedTuple:
		return e.export(v.Items)
	case value.Tuple:
		if len(v) == 0 {
			return np.Tuple{}, true
		}
		return e.once(container{&v[0], len(v)}, func() (any, bool) {
			items, ok := e.items(v)
			return np.Tuple(items), ok
		})
	case *big.Int:
		return new(big.Int).Set(v), true // the script's own may be a constant of the program
	case value.Range, *value.Type:
		return nil, false
	}
	switch x := numpy.ToGo(e.r, value.Unwrap(v)); x.(type) {
	case nil, bool, int, uint, float64, complex128, string, np.Bytes:
		return x, true
	case dtype.DType:
		return x, crosses(x.(dtype.DType))
	case *np.Array:
		if a := x.(*np.Array); !crosses(a.DType()) {
			return nil, false
		} else if a.DType().HasObject() && a.DType().Kind() != dtype.KindString {
			return e.once(container{pointer: a}, func() (any, bool) { return e.objects(a) })
		}
		if e.detach {
			return (*np.Array)((*core.Array)(x.(*np.Array)).Escape().In(nil)), true
		}
		return x, true
	}
	return nil, false
}

func (e *exporter) masked(m *ma.Array) (any, bool) {
	data, ok := e.export(m.Data())
	if !ok {
		return nil, false
	}
	var mask any
	if m.Mask() != nil {
		mask, _ = e.export(m.Mask())
	}
	return ma.NewArray(data, mask), true
}

// objects returns a copy of an array, with each object converted.
func (e *exporter) objects(a *np.Array) (any, bool) {
	copied, all := a.Copy(bind.Env(e.r)), true
	element.EachObject((*core.Array)(copied), func(slot *any) {
		if all {
			*slot, all = e.export(*slot)
		}
	})
	return (*np.Array)((*core.Array)(copied).In(nil)), all
}

func (e *exporter) once(id container, convert func() (any, bool)) (any, bool) {
	if _, seen := e.done[id]; !seen && e.depth < value.DefaultMaxDepth {
		e.done[id] = nil
		e.depth++
		if x, ok := convert(); ok {
			e.done[id] = x
		}
		e.depth--
	}
	return e.done[id], e.done[id] != nil
}

func (e *exporter) items(items []any) ([]any, bool) {
	converted, ok := make([]any, len(items)), true
	for i := 0; ok && i < len(items); i++ {
		converted[i], ok = e.export(items[i])
	}
	return converted, ok
}

func (e *exporter) entries(d *value.Dict) (any, bool) {
	converted := make(map[string]any, d.Len())
	for key, v := range d.All() {
		name, ok := value.AsString(e.r, key)
		if ok {
			converted[name], ok = e.export(v)
		}
		if !ok {
			return nil, false
		}
	}
	return converted, true
}
