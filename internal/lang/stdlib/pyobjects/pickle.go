package pyobjects

import (
	"errors"
	"io"
	"math/big"
	"reflect"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/pickle"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/stdlib/pyio"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

var (
	pickleError     = &value.Type{Name: "PickleError", Module: "_pickle", Bases: []*value.Type{value.AnyException}}
	picklingError   = &value.Type{Name: "PicklingError", Module: "_pickle", Bases: []*value.Type{pickleError}}
	unpicklingError = &value.Type{Name: "UnpicklingError", Module: "_pickle", Bases: []*value.Type{pickleError}}
)

// Pickle returns the members of pickle that are written in Go. isLibrary tells our modules from a script's own.
func Pickle(isLibrary func(module string) bool) value.Members {
	return bind.With(value.Members{pickleError.Name: pickleError, picklingError.Name: picklingError, unpicklingError.Name: unpicklingError},
		value.Def("_is_library(module)", func(r *value.Run, a []any) any { return isLibrary(value.String(r, a[0])) }),
		value.Def("_dump(x, file, protocol, take_apart)", func(r *value.Run, a []any) any {
			d := dumper{r, pickle.NewWriter(r.Env, pyio.BinaryOf(r, a[1]), value.Int(a[2])), a[3], map[any]int{}}
			d.dump(a[0])
			d.Close()
			return nil
		}),
		value.Def("_load(file, encoding, unpickler)", func(r *value.Run, a []any) any {
			return load(r, pyio.Reader(r, a[0]), value.String(r, a[1]), a[2])
		}),
	)
}

// Unpickle is pickle.load for a stream of Go's.
func Unpickle(r *value.Run, in io.Reader, encoding string) any {
	return load(r, in, encoding, bind.Send(r, r.Import("pickle"), "Unpickler", nil))
}

func load(r *value.Run, in io.Reader, encoding string, unpickler any) (result any) {
	b := &builder{r: r, unpickler: unpickler}
	e := r.Catch(value.ValueError, func() { result = pickle.Load(r.Env, in, b, pickle.Options{Encoding: encoding}) })
	if e != nil && errors.Is(e, fault.Format) {
		value.Raise(unpicklingError, "%s", e.Message(r))
	} else if e != nil {
		panic(e)
	}
	bind.Send(r, unpickler, "_finish")
	return result
}

// A builder makes a script's values, and leaves what may be named or called to an Unpickler.
type builder struct {
	r         *value.Run
	unpickler any
}

func (b *builder) Int(n *big.Int) any        { return value.NewInt(b.r, n) }
func (b *builder) ByteArray(data []byte) any { return &value.ByteArray{Data: data} }
func (b *builder) Scalar(a *np.Array) any    { return bind.FromGo(b.r, a) }

func (b *builder) Bytes(x any) []byte { return value.BytesLike(b.r, x) }

func (b *builder) Items(x any) []any {
	items, _ := value.Items(x)
	return slices.Clone(items)
}

func (b *builder) Container(kind pickle.Kind, items []any) any {
	class := [...]*value.Type{pickle.List: value.ListType, pickle.Dict: value.DictType, pickle.Set: value.SetType, pickle.FrozenSet: value.FrozenSetType}[kind]
	return value.CallWith(b.r, class, value.Tuple(items))
}

func (b *builder) Add(kind pickle.Kind, to any, items []any) {
	r := b.r
	if _, isClass := to.(*value.Type); isClass {
		value.Raise(unpicklingError, "refused to add items to a class")
	}
	switch list, isList := to.(*value.List); {
	case kind == pickle.Dict:
		for i := 0; i < len(items); i += 2 {
			value.SetItem(r, to, items[i], items[i+1])
		}
	case kind == pickle.List && isList:
		list.Extend(r, value.Tuple(items))
	default:
		// The method is looked up in the class, as the file controls the object's own attributes.
		method := value.GetAttr(r, value.TypeOf(to), map[pickle.Kind]string{pickle.List: "append", pickle.Set: "add"}[kind])
		for _, item := range items {
			value.CallWith(r, method, to, item)
		}
	}
}

func (b *builder) Global(module, name string) any {
	return bind.Send(b.r, b.unpickler, "find_class", module, name)
}
func (b *builder) Call(f any, args value.Tuple) any {
	return bind.Send(b.r, b.unpickler, "_call", f, args)
}
func (b *builder) SetState(object, state any) {
	bind.Send(b.r, b.unpickler, "_set_state", object, state)
}

func (b *builder) NewSubarray(class any) any {
	if class == value.ArrayType {
		return nil
	}
	return bind.Send(b.r, b.unpickler, "_new_subarray", class)
}

func (b *builder) New(class any, args value.Tuple, keywords any) any {
	return bind.Send(b.r, b.unpickler, "_new", class, args, keywords)
}

type dumper struct {
	r *value.Run
	*pickle.Writer
	takeApart any
	memo      map[any]int
}

// identity returns what stands for x in the memo, or nil if x is written afresh each time.
func identity(x any) any {
	type items struct {
		first *any
		count int
	}
	switch x := x.(type) {
	case value.Tuple:
		if len(x) > 0 {
			return items{&x[0], len(x)}
		}
	case string, value.Bytes, dtype.DType:
		return x
	case nil, *big.Int:
	default:
		if reflect.TypeOf(x).Kind() == reflect.Pointer {
			return x
		}
	}
	return nil
}

// remember notes that the last value is x. If a cycle has made x already, that one takes its place.
func (d dumper) remember(x any) (isFirst bool) {
	id := identity(x)
	if key, ok := d.memo[id]; ok {
		d.Pop()
		d.Recall(key)
		return false
	} else if id != nil {
		d.memo[id] = d.Remember()
	}
	return true
}

func (d dumper) each(iterable any) func() {
	return func() {
		for item := range value.Each(d.r, iterable) {
			d.dump(item)
		}
	}
}

func (d dumper) pairs(iterable any) func() {
	return func() {
		for pair := range value.Each(d.r, iterable) {
			d.each(value.Tuple(value.Unpack(d.r, pair, 2)))()
		}
	}
}

func (d dumper) dump(x any) {
	if key, ok := d.memo[identity(x)]; ok {
		d.Recall(key)
		return
	}
	d.r.Enter()
	defer d.r.Leave()
	switch v := x.(type) {
	case nil, bool, int, *big.Int, float64, string, value.Bytes, dtype.DType:
		d.Value(x)
	case *value.DType:
		d.dump(v.DType)
		return
	case uint:
		d.Value(value.ToBig(x))
	case *np.Array:
		d.Array(v, d.element(v))
	case value.Tuple:
		d.Tuple(len(v), d.each(v))
	case *value.NamedTuple:
		d.Tuple(len(v.Items), d.each(v.Items))
	case *value.List:
		d.container(x, pickle.List, d.each(x))
		return
	case *value.Dict:
		d.container(x, pickle.Dict, d.pairs(bind.Send(d.r, x, "items")))
		return
	default:
		if t := value.TypeOf(x); t.Class != nil || !t.IsSubclass(bind.Arrays.Generic) {
			d.object(x)
			return
		}
		a := bind.ToArray(d.r, x)
		d.Scalar(a, d.element(a))
	}
	d.remember(x)
}

// element returns what writes an element of a, as package np gives it.
func (d dumper) element(a *np.Array) func(x any) {
	if !a.DType().IsRecord() {
		return d.dump
	}
	return func(x any) { d.dump(d.r.Env.Objects.Keep(x, a.DType())) }
}

func (d dumper) container(x any, kind pickle.Kind, items func()) {
	d.Container(kind)
	if d.remember(x); value.Len(d.r, x) > 0 {
		d.Add(kind, items)
	}
}

func (d dumper) object(x any) {
	parts := value.Collect(d.r, value.CallWith(d.r, d.takeApart, x, d.Protocol()))
	if len(parts) == 2 {
		d.Global(value.String(d.r, parts[0]), value.String(d.r, parts[1]))
		d.remember(x)
		return
	}
	parts = value.Unpack(d.r, value.Tuple(parts), 6)
	isNew, state, items, pairs := parts[0], parts[3], parts[4], parts[5]
	if d.each(value.Tuple(parts[1:3]))(); value.Truth(d.r, isNew) {
		d.New()
	} else {
		d.Reduce()
	}
	if !d.remember(x) {
		return
	}
	if items != nil {
		d.Add(pickle.List, d.each(items))
	}
	if pairs != nil {
		d.Add(pickle.Dict, d.pairs(pairs))
	}
	if state != nil {
		d.dump(state)
		d.SetState()
	}
}
