// Package rules tells the tracer what the host functions of scripts do.
//
// A rule handles the usual case of an operation, under guards, and declines the rest:
// whatever would raise or leave the usual range stays a call of the host function. So
// errors and corner cases are written once, in the interpreter's runtime.
package rules

import (
	"sync"
	"unsafe"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/arrays"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/rawref"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// The classes of memory that are particular to scripts.
const (
	pendingMemory    = ir.Fields + iota // the run's list of virtual arrays
	listMemory                          // of lists and dicts
	bufferMemory                        // of virtual arrays, which other traces use too
	tupleMemory                         // the items of tuples, which one from a pool gets after it is made
	mapMemory                           // the maps of instances, and where their fields are
	firstFieldMemory                    // this and the rest are shared out among the names of fields
)

// writesElements is what a call may change if it runs no script code and alters no container or header.
const writesElements ir.MemorySet = 1<<ir.Elements | 1<<pendingMemory

// A Runtime is the tracer's view of the scripts that one machine runs.
type Runtime struct {
	run                *value.Run
	machine            *jitcode.Machine
	tuple, list, slice *tracer.VirtualType
	arrayRuntime       *arrays.Runtime
	boundMethods       map[string]*tracer.VirtualType
	lastSearch         cachedSearch
	objects
}

// New returns the Runtime for a machine whose Host is a *host.State.
func New(m *jitcode.Machine) *Runtime {
	rt := &Runtime{machine: m, run: &host.StateOf(m).Run, boundMethods: map[string]*tracer.VirtualType{}}
	rt.arrayRuntime = arrays.NewRuntime(func() *core.Env { return rt.run.Env }, bufferMemory)
	rt.tuple = &tracer.VirtualType{Name: "tuple", Identity: true, Make: func(f []jitcode.Value) any {
		items, tuple := value.BlankTuple(rt.run, len(f))
		copyRefs(items, f)
		return tuple
	}}
	rt.list = &tracer.VirtualType{Name: "list", Identity: true, Make: func(f []jitcode.Value) any {
		l := rt.blankList(len(f))
		copyRefs(l.Items, f)
		return l
	}}
	rt.tuple.Allocate, rt.list.Allocate = rt.allocator(recorder.allocateSequence), rt.allocator(recorder.allocateSequence)
	rt.objects = newObjects()
	rt.slice = &tracer.VirtualType{Name: "slice", Make: func(f []jitcode.Value) any {
		return value.Slice{Start: f[0].Ref, Stop: f[1].Ref, Step: f[2].Ref}
	}}
	return rt
}

func copyRefs(items []any, fields []jitcode.Value) {
	for i := range fields {
		items[i] = fields[i].Ref
	}
}

// A recorder records one call of a host function.
type recorder struct {
	*tracer.Recorder
	*Runtime
	fn   *jitcode.Func
	args []val
	// continues says that a call that is inlined will get a continuation.
	continues bool
	// known, if set, stands for the key. The host function has then begun, and it is too late to call it.
	known *knownKey
}

type (
	val = *tracer.Value
	// A rule returns nil to decline.
	rule = func(r recorder, args []val) val
)

// Rule implements tracer.Runtime.
func (rt *Runtime) Rule(fn *jitcode.Func) tracer.Rule {
	return func(tr *tracer.Recorder, args []val) val {
		r := recorder{Recorder: tr, Runtime: rt, fn: fn, args: args}
		if v := r.useKey(args); v != nil {
			return v
		}
		return r.byRule()
	}
}

func (r recorder) byRule() val {
	for _, body := range [...]rule{objectRules()[r.fn], table()[r.fn]} {
		if body == nil {
			continue
		} else if v := body(r, r.args); v != nil {
			return v
		}
	}
	return nil
}

// call records a residual call of the host function, which changes no memory but writes.
func (r recorder) call(writes ir.MemorySet) val { return r.Call(r.fn, writes, r.args...) }

// orResidual makes a residual call where body declines. The operation itself must alter no container.
func orResidual(body rule) rule {
	return func(r recorder, args []val) val {
		if body != nil {
			if v := body(r, args); v != nil {
				return v
			}
		}
		return r.call(r.unlessHooked(writesElements, r.inspected()...))
	}
}

var table = sync.OnceValue(func() map[*jitcode.Func]rule {
	t := map[*jitcode.Func]rule{
		host.Truth: orResidual(truthRule), host.Not: orResidual(notRule), host.Is: orResidual(isRule), host.In: inRule,
		host.Flush: orResidual(flushRule), host.GetAttr: orResidual(getAttr), host.GetItem: orResidual(subscriptRule), host.SetItem: setItem,
		host.List: orResidual(makeList), host.Slice: orResidual(makeSlice), host.Tuple: orResidual(makeTuple), host.Unpack: unpack, host.Item: orResidual(unpacked),
		host.ForPrepare: forPrepare, host.ForItem: forItem, host.ForStart: orResidual(forStart), host.ForCount: orResidual(forCount),
		host.Call: callRule, host.CallTemp: callRule, host.CallMethod: callMethod, host.CallMethodTemp: callMethod,
		host.CallKeywords: callKeywords, host.CallKeywordsTemp: callKeywords, host.FreeCell: freeCell,
		host.ForReversed: forReversed, host.SumStep: orResidual(sumStep), host.SumEnd: orResidual(sumEnd),
		host.Append: appendRule, host.Dict: func(r recorder, _ []val) val { return tracer.Virtual(r.emptyDict) },
	}
	t[host.Fill], t[host.MatchSequence], t[host.MatchClass] = orResidual(fill), matchSequence, matchClass
	t[host.DictOf], t[host.DelItem] = dictOf, deleteItem
	t[host.UnpackStar], t[host.ToTuple] = unpackStar, toTuple
	t[host.Set], t[host.Add] = orResidual(makeSet), addToSet
	for _, fn := range []*jitcode.Func{host.Format, host.MakeFunction} {
		t[fn] = orResidual(nil)
	}
	for op := range value.NumOps {
		binary := orResidual(func(r recorder, args []val) val {
			if v := r.operate(op, args[0], args[1]); v != nil {
				return v
			} else if v := r.tryDividing(op, args[0], args[1]); v != nil {
				return v
			}
			return r.operateInGo(op, args[0], args[1])
		})
		unary := orResidual(func(r recorder, args []val) val { return r.unary(op, args[0]) })
		t[host.Binary[op]], t[host.BinaryTemp[op]], t[host.Unary[op]], t[host.UnaryTemp[op]] = binary, binary, unary, unary
		t[host.InPlace[op]] = func(r recorder, args []val) val {
			switch {
			case r.isArray(args[0]) && r.update(op, args[0], args[1]):
				return args[0]
			case r.isArray(args[0]) && r.isPlain(args[0]):
				return r.call(r.unlessHooked(writesElements, args[1]))
			case op == value.Add && r.extendList(args[0], args[1]):
				return args[0]
			case r.isPlain(args[0]):
				return binary(r, args)
			}
			return nil
		}
	}
	return t
})

// The offsets within a Go slice.
const (
	lengthOffset   = rawref.LengthOffset
	capacityOffset = rawref.CapacityOffset
)

// nothingPending reports, under a guard, whether no virtual array is waiting to be computed.
func (r recorder) nothingPending() bool {
	run := tracer.Pointer{Base: r.Address(unsafe.Pointer(r.run)), Safe: r.Bool(true)}
	return r.Holds(r.Op(ir.Eq, r.Read(ir.I64, run, value.PendingOffset+lengthOffset, pendingMemory), r.Int(0)))
}

func flushRule(r recorder, _ []val) val {
	if r.nothingPending() {
		return r.Ref(nil)
	}
	return nil
}
