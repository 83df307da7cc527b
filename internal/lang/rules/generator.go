package rules

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// A generator's frame is inlined where it is resumed. Its registers are read from its fields
// there, and those that have changed are written back where it yields.

const generatorPC = unsafe.Offsetof(host.Generator{}.PC)

var pcMemory = memoryOfField("pc of a generator")

// register returns the field in which a generator keeps a slot.
func (r recorder) register(generator tracer.Pointer, code *jitcode.Code, slot jitcode.Slot) (f field, isRef bool) {
	saved := tracer.Pointer{Base: r.Read(ir.U64, generator, unsafe.Offsetof(host.Generator{}.Saved), ir.Immutable), Safe: generator.Safe}
	operand, _ := code.RegisterAt(slot)
	places, _ := code.Places()
	return r.field(saved, places[slot], code.Name+string(rune(slot))), operand.Kind == jitcode.Ref
}

// generator returns the address of a generator, which is safe to read wherever it has the same code.
func (r recorder) generator(v val) (*host.Generator, tracer.Pointer) {
	g, p := r.Object(v).(*host.Generator), r.GuardClass(v)
	r.Ref(g.Code) // keeps that address taken
	p.Safe = r.GuardValue(r.Read(ir.U64, p, unsafe.Offsetof(g.Code), ir.Immutable))
	return g, p
}

// makeGenerator takes a generator from a pool, and gives it its arguments.
func makeGenerator(r recorder, args []val) val {
	code, m := r.Object(args[0]).(*jitcode.Code), r.machine
	kept := slices.DeleteFunc(slices.Clone(code.Kept(0)), func(slot jitcode.Slot) bool { return int(slot) >= len(args) })
	values := make([]val, len(kept))
	for i, slot := range kept {
		if values[i] = args[slot]; !r.Native() || r.mayBeLazy(values[i]) || values[i].Type != nil && values[i].Type.Allocate == nil {
			return r.within(jitcode.Containers)
		} else if values[i] = r.fieldValue(values[i]); values[i] == nil {
			return r.within(jitcode.Containers)
		}
	}
	places, _ := code.Places()
	self := r.Allocate(func() any { return host.NewGenerator(m, code) })
	saved := tracer.Pointer{Base: r.Read(ir.U64, tracer.Pointer{Base: self.Word}, unsafe.Offsetof(host.Generator{}.Saved), ir.Immutable)}
	for i, slot := range kept {
		f := r.field(saved, places[slot], code.Name+string(rune(slot)))
		f.storeRef(values[i])
		f.writeBits(values[i])
	}
	return self
}

// finishGenerator is host.Finish for one that returns None.
func finishGenerator(r recorder, args []val) val {
	if !r.Native() || !r.Identical(args[1], r.Ref(nil)) {
		return r.call(fieldMemories)
	}
	g, p := r.generator(args[0])
	places, _ := g.Code.Places()
	for slot, place := range places[:g.Code.NumSlots()] {
		if place < 0 {
			continue
		} else if f, isRef := r.register(p, g.Code, jitcode.Slot(slot)); isRef {
			f.storeRef(r.Ref(nil))
		}
	}
	r.Write(p, generatorPC, r.Int(host.Finished), pcMemory)
	return args[1]
}

func (r recorder) isGenerator(v val) bool {
	_, ok := r.object(v).(*host.Generator)
	return ok
}

// resume inlines a generator up to its next item. If it has finished, ended gives the result.
func (r recorder) resume(v, sent val, ended val) val {
	if !r.isGenerator(v) || !r.Native() {
		return nil
	}
	g, p := r.generator(v)
	r.GuardValue(r.Read(ir.I64, p, generatorPC, pcMemory))
	switch {
	case g.PC == host.Finished:
		return ended
	case !r.CanInline(g.Code):
		r.Because("generators nest too deeply")
		return nil
	case g.PC == host.Running || g.PC == 0 && !r.Identical(sent, r.Ref(nil)) || !r.nothingPending():
		return nil
	}
	pc, regs := g.PC, make([]val, g.Code.NumSlots())
	for _, slot := range g.Code.Kept(pc) {
		if f, isRef := r.register(p, g.Code, slot); isRef {
			regs[slot] = f.load()
		} else {
			regs[slot] = tracer.Scalar(r.Read(ir.I64, f.fields, f.offset, f.memory))
		}
	}
	if regs[0] = v; pc > 0 {
		regs[g.Code.Instrs[pc-1].Dest] = sent
	}
	r.Write(p, generatorPC, r.Int(host.Running), pcMemory)
	return r.InlineAt(g.Code, pc, regs)
}

// Suspend implements tracer.Runtime.
func (rt *Runtime) Suspend(tr *tracer.Recorder, generator val, pc int, regs []val) bool {
	r := recorder{Recorder: tr, Runtime: rt}
	if !r.nothingPending() {
		return false
	}
	g, p := r.generator(generator)
	var stores []func()
	for _, slot := range g.Code.Kept(pc) {
		switch f, isRef := r.register(p, g.Code, slot); {
		case !isRef:
			stores = append(stores, func() { r.Write(f.fields, f.offset, regs[slot].Word, f.memory) })
		case !f.stillHolds(regs[slot]):
			if stores = append(stores, f.prepare(regs[slot])); stores[len(stores)-1] == nil {
				return false
			}
		}
	}
	for _, store := range stores {
		store()
	}
	r.Write(p, generatorPC, r.Int(pc), pcMemory)
	return true
}

func prepareIterator(r recorder, args []val) val {
	o, ok := r.instance(args[0])
	if !ok && r.fn == host.ForPrepare && r.isListOrTuple(args[0]) {
		return nil // the loop counts its turns
	} else if !ok {
		return r.iterate(args[0])
	} else if inner := o.unwrapped("__iter__"); inner != nil {
		return r.iterate(inner)
	}
	return o.convert("__iter__", "__iter__", nil,
		func(result any) jitcode.Value { return jitcode.RefValue(value.CheckIterator(result)) },
		func(r recorder, result val) val {
			if o, ok := r.instance(result); ok && o.class().Special("__next__") != nil {
				return tracer.Virtual(r.scriptIterator, result)
			}
			if _, ok := r.iterator(result); ok || r.isGenerator(result) {
				return r.sameClass(result)
			}
			return nil
		})
}

func send(r recorder, args []val) val {
	if it, ok := r.iterator(args[0]); ok && r.Identical(args[1], r.Ref(nil)) {
		return it.kind.next(it)
	}
	return r.resume(args[0], args[1], r.Ref(jitcode.Unbound))
}

func nextItem(r recorder, args []val) val {
	var object val
	if _, ok := r.object(args[0]).(*value.ScriptIterator); ok {
		object = r.ReadRef(r.GuardClass(args[0]), unsafe.Offsetof(value.ScriptIterator{}.Object), ir.Immutable)
	} else if args[0].Type == r.scriptIterator {
		object = args[0].Fields[0]
	} else {
		return send(r, []val{args[0], r.Ref(nil)})
	}
	run := r.run
	return r.then("__next__", tracer.Continuation{
		Run: func(_ []any, call func() any) jitcode.Value {
			item := jitcode.Unbound
			_ = run.Catch(value.StopIteration, func() { item = call() }) // which ends the loop
			return jitcode.RefValue(item)
		},
		Record: func(_ *tracer.Recorder, _ []val, item val) val { return item },
		Catch: func(tr *tracer.Recorder, exception val) val {
			if r := (recorder{Recorder: tr}); r.classOfException(exception).IsSubclass(value.StopIteration) {
				return r.Ref(jitcode.Unbound)
			}
			return nil
		},
	}, func(r recorder) val {
		if o, ok := r.instance(object); ok {
			return o.callSpecial("__next__")
		}
		return nil
	})
}

// nextRule is next(iterator), and next(generator, default).
func nextRule(r recorder, args []val) val {
	if len(args) == 0 || len(args) > 2 {
		return nil
	} else if o, ok := r.instance(args[0]); ok && len(args) == 1 {
		return o.callSpecial("__next__")
	} else if it, ok := r.iterator(args[0]); ok {
		// An iterator that has ended says so again, to the runtime.
		if item := it.kind.next(it); item == nil || item.IsVirtual() || !value.IsUnbound(r.Object(item)) {
			return item
		} else if len(args) == 2 && r.areComputed(args[1:]) {
			return args[1]
		} else if len(args) == 1 && r.IsCaught() {
			return r.throw(func(*jitcode.Call) *value.Exception { return &value.Exception{Class: value.StopIteration} })
		}
		return nil
	}
	return r.then(len(args), tracer.Continuation{
		Run: func(saved []any, call func() any) jitcode.Value {
			if item := call(); !value.IsUnbound(item) {
				return jitcode.RefValue(item)
			} else if len(saved) == 1 {
				panic(value.Stop(saved[0].(value.Iterator)))
			}
			return jitcode.RefValue(saved[1])
		},
		Record: r.recording(func(r recorder, saved []val, item val) val {
			if !r.Identical(item, r.Ref(jitcode.Unbound)) {
				return item
			} else if len(saved) == 2 {
				return saved[1]
			}
			return nil
		}),
	}, func(r recorder) val { return r.resume(args[0], r.Ref(nil), nil) }, args...)
}
