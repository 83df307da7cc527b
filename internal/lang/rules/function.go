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

// makeFunction gives a virtual closure, whose fields are its defaults and then its cells.
func makeFunction(r recorder, args []val) val {
	prototype := r.Object(args[0]).(*host.Prototype)
	if r.functionTypes[prototype] == nil {
		m := r.machine
		r.functionTypes[prototype] = &tracer.VirtualType{Name: "function", Identity: true, Data: prototype, Make: func(fields []jitcode.Value) any {
			return prototype.New(m, func(i int) any { return fields[i].Ref })
		}}
	}
	return tracer.Virtual(r.functionTypes[prototype], args[1:]...)
}

// prototypeOf returns that of v in this run if it is a script's function, or nil. It guards nothing.
func (r recorder) prototypeOf(v val) *host.Prototype {
	if f, ok := r.object(v).(*host.Function); ok {
		return f.Prototype
	} else if v.Type == nil {
		return nil
	}
	prototype, _ := v.Type.Data.(*host.Prototype)
	return prototype
}

// defaults guards the prototype of a function, and returns what reads its defaults.
func (r recorder) defaults(callee val, f *host.Prototype) func(i int) val {
	if callee.IsVirtual() {
		return func(i int) val { return callee.Fields[i] }
	}
	p, offset := r.GuardClass(callee), unsafe.Offsetof(host.Function{}.Defaults)
	same, fixed := r.GuardValue(r.Read(ir.U64, p, unsafe.Offsetof(host.Function{}.Prototype), ir.Immutable)), r.Watch(f.Version)
	r.Ref(f) // keeps that address taken
	return func(i int) val {
		if !fixed {
			return nil
		}
		return r.goSlice(p, offset).item(r.Int(i), same)
	}
}

// inline enters a script function. The last arguments are keywords with the given names.
func (r recorder) inline(callee val, args []val, names []string) val {
	f := r.prototypeOf(callee)
	bound, extra := bindWithExtra(f.Signature, args, names)
	if bound == nil || !r.nothingPending() || !r.areComputed(args) {
		return nil
	}
	regs, defaultOf := []val{callee}, r.defaults(callee, f)
	for i, x := range bound {
		switch x := x.(type) {
		case val:
			regs = append(regs, x)
		case value.Tuple:
			var rest []val
			for _, item := range x {
				rest = append(rest, item.(val))
			}
			regs = append(regs, makeTuple(r, rest))
		default:
			regs = append(regs, defaultOf(i))
		}
	}
	if extra != nil {
		regs = append(regs, r.keywordDict(extra))
	} else if f.Signature.Extra {
		regs = append(regs, tracer.Virtual(r.emptyDict))
	}
	// Each inlined level of a recursion multiplies its paths, so one is enough where calls are cheap.
	switch inlines := r.CanInline(f.Body()); {
	case slices.Contains(regs, nil):
	case (!inlines || r.IsInlining()) && !r.continues && r.CanRecurse(f.Body(), regs):
		return r.Recurse(regs, r.fn, r.args...)
	case inlines:
		return r.Inline(f.Body(), regs...)
	default:
		r.Because("calls nest too deeply")
	}
	return nil
}

// bindArguments is bindWithExtra for a function without **kwargs.
func bindArguments(s *value.Signature, args []val, names []string) []any {
	if bound, extra := bindWithExtra(s, args, names); extra == nil {
		return bound
	}
	return nil
}

// bindWithExtra returns a value, a tuple of values or Absent for each parameter, or nil if the call would
// raise, and the keywords for **kwargs.
func bindWithExtra(s *value.Signature, args []val, names []string) (bound []any, extra []value.Keyword) {
	defer func() {
		if p := recover(); p != nil && value.Caught(p) == nil {
			panic(p)
		}
	}()
	split := len(args) - len(names)
	positional, keywords := make([]any, split), make([]value.Keyword, len(names))
	for i := range positional {
		positional[i] = args[i]
	}
	for i, name := range names {
		keywords[i] = value.Keyword{Name: name, Value: args[split+i]}
	}
	bound, extra = s.Bind(positional, keywords)
	return append([]any{}, bound...), extra
}

func freeCell(r recorder, args []val) val {
	if args[0].IsVirtual() {
		return args[0].Fields[len(r.prototypeOf(args[0]).Signature.Params)+int(r.Bits(args[1].Word))]
	}
	p := r.GuardClass(args[0])
	const offset = unsafe.Offsetof(host.Function{}.Cells)
	inside := r.Below(args[1].Word, r.Read(ir.I64, p, offset+lengthOffset, ir.Immutable))
	r.Holds(inside)
	cells := tracer.Pointer{Base: r.Read(ir.U64, p, offset, ir.Immutable), Safe: inside}
	return r.RefTo(r.Read(ir.U64, cells, uintptr(8*r.Bits(args[1].Word)), ir.Immutable), (*jitcode.Cell)(nil))
}
