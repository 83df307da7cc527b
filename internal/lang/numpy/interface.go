package numpy

import (
	"cmp"
	"maps"
	"weak"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// A script never gets memory by its address. The address in an __array_interface__ only names an array
// whose own interface the same run has read, and the view that it describes must stay within that array's buffer.

// exported holds, weakly, the arrays that span the buffers whose addresses a run has seen.
type exported struct {
	roots   map[weak.Pointer[core.Array]]bool
	pruneAt int
}

func exportedBy(r *value.Run) *exported {
	return value.Local(r, func() *exported { return &exported{roots: map[weak.Pointer[core.Array]]bool{}} })
}

// A capsule is the value of __array_struct__.
type capsule struct{ array *np.Array }

func defineInterface() {
	value.Register[*capsule](&value.Type{Name: "PyCapsule"})
	bind.Properties(ndarray, func() []row {
		return []row{
			{"__array_interface__", arrayInterface},
			{"__array_struct__", func(a *np.Array) *capsule { header(a).Escape(); return &capsule{sameView(a)} }},
		}
	})
}

func arrayInterface(r *value.Run, a *np.Array) *value.Dict {
	i := a.Interface()
	defer i.Release()
	e := exportedBy(r)
	if e.roots[weak.Make(header(cmp.Or(a.Base(), a)))] = true; len(e.roots) > e.pruneAt {
		maps.DeleteFunc(e.roots, func(p weak.Pointer[core.Array], _ bool) bool { return p.Value() == nil })
		e.pruneAt = 2*len(e.roots) + 16
	}
	var strides any
	if i.Strides != nil {
		strides = value.TupleOf(i.Strides)
	}
	return value.KeywordDict(r, []value.Keyword{
		{Name: "data", Value: value.Tuple{int(uintptr(i.Data)), i.ReadOnly}}, {Name: "strides", Value: strides},
		{Name: "descr", Value: bind.FromGo(r, i.Descr)}, {Name: "typestr", Value: i.TypeStr},
		{Name: "shape", Value: value.TupleOf(i.Shape)}, {Name: "version", Value: i.Version},
	})
}

// offeredArray returns the array of an instance, by the first protocol that it has, or nil.
func offeredArray(r *value.Run, x *value.Instance) *np.Array {
	if v, ok := value.LookupAttr(r, x, "__array_struct__"); ok {
		c, ok := v.(*capsule)
		if !ok {
			value.Raise(value.ValueError, "invalid __array_struct__")
		}
		return sameView(c.array)
	}
	if v, ok := value.LookupAttr(r, x, "__array_interface__"); ok {
		return fromInterface(r, x, v)
	}
	method, ok := value.LookupAttr(r, x, "__array__")
	if !ok {
		return nil
	}
	v := value.CallWith(r, method)
	a, ok := plainArray(v).(*np.Array)
	if !ok {
		value.Raise(value.ValueError, "object __array__ method not producing an array")
	} else if value.AsSubarray(v) != nil {
		return sameView(a)
	}
	return a
}

func fromInterface(r *value.Run, x, description any) *np.Array {
	d, ok := description.(*value.Dict)
	if !ok {
		value.Raise(value.ValueError, "Invalid __array_interface__ value, must be a dict")
	}
	get := func(key string) any { v, _ := d.Get(r, key); return v }
	ints := func(key string) []int {
		items, ok := get(key).(value.Tuple)
		if !ok {
			value.Raise(value.TypeError, "__array_interface__ %s must be a tuple", key)
		}
		return bind.Ints(items)
	}
	for _, key := range []string{"typestr", "shape"} {
		if get(key) == nil {
			value.Raise(value.ValueError, "Missing __array_interface__ %s", key)
		}
	}
	dt, shape := toDType(r, get("typestr")), ints("shape")
	if descr, _ := value.Items(get("descr")); dt.Kind() == dtype.KindVoid && len(descr) > 0 &&
		!value.Equal(r, get("descr"), value.NewList([]any{value.Tuple{"", get("typestr")}})) {
		dt = toDType(r, get("descr"))
	}
	layout.Bytes(shape, dt.ItemSize())
	var strides []int
	if get("strides") != nil {
		if strides = ints("strides"); len(strides) != len(shape) {
			value.Raise(value.ValueError, "mismatch in length of strides and shape")
		}
	}
	address, isAddress := get("data").(value.Tuple)
	if !isAddress {
		return newNDArray(r, shape, dt, operand(r, value.Unwrap(cmp.Or(get("data"), x))), bind.IntOr(get("offset"), 0), strides, "C")
	} else if len(address) != 2 {
		value.Raise(value.TypeError, "__array_interface__ data must be a 2-tuple with (data pointer integer, read-only flag)")
	}
	a := viewAtAddress(r, value.Int(address[0]), dt, shape, strides)
	if value.Truth(r, address[1]) {
		a.SetWriteable(false)
	}
	return a
}

func viewAtAddress(r *value.Run, address int, dt dtype.DType, shape, strides []int) *np.Array {
	for p := range exportedBy(r).roots {
		r.Tick()
		root := p.Value()
		if root == nil {
			continue
		}
		if offset := address - int(uintptr(root.Data())); offset == 0 || 0 < offset && offset < root.Size()*root.DType().ItemSize() {
			return (*np.Array)(root.CheckedView(dt, offset, shape, strides))
		}
	}
	panic(value.NewException(value.ValueError, "the address in __array_interface__ is not that of a living array whose interface this script has read"))
}
