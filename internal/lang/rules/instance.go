package rules

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// An instance is real, with a guard on its map, or virtual. The version of its class is watched,
// so whatever is looked up in the map or the class is a constant.
type instance struct {
	recorder
	self   val
	layout *value.Map
	fields tracer.Pointer // of a real one
}

// mapOf returns the map that v has in this run if it is an instance, or nil. It guards nothing.
func (r recorder) mapOf(v val) *value.Map {
	if o, ok := r.object(v).(*value.Instance); ok {
		return o.Map
	} else if v.Type == nil {
		return nil
	}
	m, _ := v.Type.Data.(*value.Map)
	return m
}

func (r recorder) instance(v val) (o instance, ok bool) {
	o = instance{recorder: r, self: v, layout: r.mapOf(v)}
	if o.layout == nil || !r.Watch(o.class().Version) {
		return o, false
	}
	if !v.IsVirtual() {
		p := r.GuardClass(v)
		r.Ref(o.layout) // keeps that address taken
		o.fields = r.fieldsOf(p, r.GuardValue(r.Read(ir.U64, p, unsafe.Offsetof(value.Instance{}.Map), mapMemory)))
	}
	return o, true
}

func (r recorder) fieldsOf(object tracer.Pointer, hasMap ir.Ref) tracer.Pointer {
	return tracer.Pointer{Base: r.Read(ir.U64, object, unsafe.Offsetof(value.Instance{}.Fields), mapMemory), Safe: hasMap}
}

func (o instance) class() *value.Class { return o.layout.Type.Class }

func (o instance) at(i int) field { return o.field(o.fields, i, o.layout.Name(i)) }

func (o instance) get(i int) val {
	if o.self.IsVirtual() {
		return o.self.Fields[i]
	}
	return o.at(i).load()
}

// set gives field i a value. It is a new field, and the map becomes next, if that is not o's.
func (o instance) set(i int, next *value.Map, v val) val {
	if !o.areComputed([]val{v}) {
		return nil
	}
	if o.self.IsVirtual() {
		fields := append(slices.Clone(o.self.Fields), nil)[:next.Len()]
		fields[i] = v
		if changed := o.newInstance(next, fields...); changed != nil && !v.Holds(o.self) {
			o.Replace(o.self, changed)
			return o.self
		}
		o.Force(o.self)
		o, _ = o.instance(o.self)
	}
	if next == o.layout {
		if store := o.at(i).prepare(v); store != nil {
			store()
			return o.self
		}
	}
	writes := ir.MemorySet(1) << memoryOfField(next.Name(i))
	if next != o.layout {
		o.Because("it adds an attribute to an object that something already keeps")
		writes |= 1 << mapMemory
	}
	return o.Call(&jitcode.Func{Name: "setattr", Call: func(c *jitcode.Call) jitcode.Value {
		if self := c.R[0].(*value.Instance); self.Map == next {
			self.Fields[i].Set(c.R[1])
		} else {
			self.Extend(next, c.R[1])
		}
		return jitcode.Value{}
	}}, writes, o.self, v)
}

// newInstance returns a virtual instance, or nil if it would nest too deeply.
func (r recorder) newInstance(m *value.Map, fields ...val) val {
	t := r.instanceTypes[m]
	if t == nil {
		t = &tracer.VirtualType{Name: m.Type.Name, Identity: true, Data: m, Allocate: r.allocator(recorder.allocateInstance)}
		t.Make = func(fields []jitcode.Value) any {
			o := m.New()
			for i, f := range fields {
				o.Fields[i].Set(f.Ref)
			}
			return o
		}
		r.instanceTypes[m] = t
	}
	return tracer.Virtual(t, fields...)
}

// allocateInstance takes one from a pool whose instances have the right constants and types of number already.
func (r recorder) allocateInstance(v val) val {
	o := instance{recorder: r, layout: r.mapOf(v)}
	fields, blank := slices.Clone(v.Fields), make([]jitcode.Value, len(v.Fields))
	isPreset := func(v val) bool { return isInBits(v) || v.Box == nil && r.IsConstant(v) }
	for i := range fields {
		if fields[i] = r.fieldValue(fields[i]); fields[i] == nil || !v.IsVirtual() {
			return nil
		} else if isPreset(fields[i]) {
			blank[i].Ref = r.Object(fields[i])
		}
	}
	build := v.Type.Make
	self := r.Allocate(func() any { return build(blank) })
	o.fields = r.fieldsOf(tracer.Pointer{Base: self.Word}, 0)
	for i, v := range fields {
		if !isPreset(v) {
			o.at(i).storeRef(v)
		}
		o.at(i).writeBits(v)
	}
	return self
}

// unwrapped returns the built-in value in an instance whose class leaves a special method to it, or nil.
func (o instance) unwrapped(method string) val {
	if !o.layout.Wraps() || !o.class().LeavesToNative(method) {
		return nil
	}
	return o.get(0)
}
