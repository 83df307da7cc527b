package host

import (
	"unsafe"

	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// A Generator is a call that can be suspended.
//
// Its code takes the generator in %r0. It gives each item by ref_yield, and ends by calling Finish
// and returning jitcode.Unbound, or by calling Abort. So the frame needs no help from whoever
// resumed it, and a trace may inline it and leave the rest to the interpreter at any point.
type Generator struct {
	Code *jitcode.Code
	// PC is the instruction to go on with: 0, or the one after a ref_yield. Otherwise it is Running or Finished.
	PC int
	// Saved holds the registers in Code.Kept(PC), at their Code.Places. An integer register is the Bits of its field.
	Saved []value.Field

	machine *jitcode.Machine
	result  any
}

// The states of a Generator that is not suspended.
const (
	Running  = -1
	Finished = -2
)

// GeneratorType is the type of a Generator.
var GeneratorType = &value.Type{Name: "generator"}

// Generators.
var (
	// MakeGenerator(code, args...) gives a generator, whose code takes args from %r1 on.
	MakeGenerator = define("make_generator", func(c *jitcode.Call) any {
		g := NewGenerator(c.M, c.R[0].(*jitcode.Code))
		for _, k := range g.at(0).kept {
			if k.slot < len(c.R) {
				g.Saved[k.place].Set(c.R[k.slot])
			}
		}
		return g
	})
	// Finish(generator, result) notes that its code is about to return.
	Finish = procedure("finish", func(c *jitcode.Call) { c.R[0].(*Generator).finish(c.R[1]) })
	// Abort(generator, exception) notes that its code has failed, and gives the exception to raise.
	Abort = define("abort", func(c *jitcode.Call) any {
		c.R[0].(*Generator).finish(nil)
		e := c.R[1].(*value.Exception)
		if !e.Class.IsSubclass(value.StopIteration) {
			return e
		}
		failure := value.NewException(value.RuntimeError, "generator raised StopIteration")
		run(c).Raising(failure)
		failure.From, failure.Context, failure.HidesContext = e, e, true
		return failure
	})
)

// The parts of "yield from". The first two give the next item, or jitcode.Unbound at the end.
var (
	// Iterate(x) gives a value.Iterator.
	Iterate = define("iterate", func(c *jitcode.Call) any { return value.Iter(run(c), c.R[0]) })
	// Send(iterator, sent) passes on what the generator was sent.
	Send = define("send", func(c *jitcode.Call) any {
		if g, ok := c.R[0].(*Generator); ok {
			return g.send(c.R[1])
		} else if c.R[1] != nil {
			return delegate(run(c), c.R[0], value.GetAttr(run(c), scriptForm(c.R[0]), "send"), c.R[1])
		} else if v, ok := c.R[0].(value.Iterator).Next(run(c)); ok {
			return v
		}
		return jitcode.Unbound
	})
	// Throw(iterator, exception) passes on what was thrown into the generator.
	Throw = define("throw", func(c *jitcode.Call) any {
		r, it, e := run(c), c.R[0], c.R[1].(*value.Exception)
		if e.Class.IsSubclass(value.GeneratorExit) {
			if method, ok := value.LookupAttr(r, scriptForm(it), "close"); ok {
				value.CallWith(r, method)
			}
		} else if g, ok := it.(*Generator); ok {
			return g.throw(r, e)
		} else if method, ok := value.LookupAttr(r, scriptForm(it), "throw"); ok {
			return delegate(r, it, method, e)
		}
		panic(e)
	})
	// Result(iterator) gives what the iterator returned.
	Result = define("result", func(c *jitcode.Call) any { return value.ResultOf(c.R[0].(value.Iterator)) })
)

// NewGenerator returns one that has not started, and whose arguments are None. A few registers lie in its own allocation.
func NewGenerator(m *jitcode.Machine, code *jitcode.Code) (g *Generator) {
	switch _, n := code.Places(); {
	case n <= 3:
		g = withSaved[[3]value.Field](n)
	case n <= 5:
		g = withSaved[[5]value.Field](n)
	case n <= 8:
		g = withSaved[[8]value.Field](n)
	case n <= 13:
		g = withSaved[[13]value.Field](n)
	default:
		g = &Generator{Saved: make([]value.Field, n)}
	}
	g.Code, g.machine = code, m
	return g
}

func withSaved[Array any](n int) *Generator {
	p := new(struct {
		Generator
		saved Array
	})
	p.Saved = unsafe.Slice((*value.Field)(unsafe.Pointer(&p.saved)), n)
	return &p.Generator
}

func scriptForm(it any) any {
	if scripted, ok := it.(*value.ScriptIterator); ok {
		return scripted.Object
	}
	return it
}

func delegate(r *value.Run, it, method, arg any) (item any) {
	stop := r.Catch(value.StopIteration, func() { item = value.CallWith(r, method, arg) })
	if stop == nil {
		return item
	} else if scripted, ok := it.(*value.ScriptIterator); ok {
		scripted.Result = value.GetAttr(r, stop, "value")
	}
	return jitcode.Unbound
}

// Type implements value.Object.
func (g *Generator) Type() *value.Type { return GeneratorType }

// TypeName names the type in the errors of packages that know nothing of scripts.
func (g *Generator) TypeName() string { return GeneratorType.Name }

// Body implements value.Callee.
func (g *Generator) Body() *jitcode.Code { return g.Code }

// Next implements value.Iterator.
func (g *Generator) Next(*value.Run) (any, bool) {
	if v := g.send(nil); !IsUnbound(v) {
		return v, true
	}
	return nil, false
}

// TakeResult returns what the generator returned, once.
func (g *Generator) TakeResult() (result any) {
	result, g.result = g.result, nil
	return result
}

// throw raises e where the generator is suspended, and is otherwise like send.
func (g *Generator) throw(r *value.Run, e *value.Exception) any {
	if g.PC == 0 || g.PC == Finished {
		g.finish(nil)
		panic(e)
	}
	defer func(handled *value.Exception) { r.Handling = handled }(r.Handling)
	f := g.enter()
	f.PC--
	return g.machine.Resume(f, func() { panic(e) }).Ref
}

func (g *Generator) finish(result any) {
	for i := range g.Saved {
		if g.Saved[i].Ref != nil {
			g.Saved[i].Set(nil)
		}
	}
	g.PC, g.result = Finished, result
}

func (g *Generator) close(r *value.Run) any {
	if g.PC == 0 || g.PC == Finished {
		g.finish(nil)
		return nil
	}
	var item any
	if r.Catch(value.GeneratorExit, func() { item = g.throw(r, &value.Exception{Class: value.GeneratorExit}) }) != nil {
		return nil
	} else if !IsUnbound(item) {
		value.Raise(value.RuntimeError, "generator ignored GeneratorExit")
	}
	return g.TakeResult()
}

// orStop returns an item, or raises StopIteration at the end.
func (g *Generator) orStop(item any) any {
	if IsUnbound(item) {
		panic(value.Stop(g))
	}
	return item
}

func init() {
	GeneratorType.Repr = func(_ *value.Run, x any) string {
		return "<generator object " + x.(*Generator).Code.QualName + " at " + value.Address(x) + ">"
	}
	GeneratorType.Iter = func(_ *value.Run, x any) value.Iterator { return x.(*Generator) }
	GeneratorType.Extend(generatorMembers)
}

func generatorMembers() value.Members {
	method := func(signature string, body func(r *value.Run, g *Generator, a []any) any) *value.Builtin {
		return value.Def(signature, func(r *value.Run, a []any) any { return body(r, a[0].(*Generator), a[1:]) })
	}
	m := value.Functions(
		method("__next__(self, /)", func(_ *value.Run, g *Generator, _ []any) any { return g.orStop(g.send(nil)) }),
		method("send(self, value, /)", func(_ *value.Run, g *Generator, a []any) any { return g.orStop(g.send(a[0])) }),
		method("close(self, /)", func(r *value.Run, g *Generator, _ []any) any { return g.close(r) }),
		method("throw(self, type, value=None, traceback=None, /)", func(r *value.Run, g *Generator, a []any) any {
			if _, isException := a[1].(*value.Exception); isException {
				a[0] = a[1]
			} else if value.Given(a[1]) {
				a[0] = value.CallWith(r, a[0], a[1])
			}
			return g.orStop(g.throw(r, value.ToException(r, a[0])))
		}),
	)
	m["__name__"] = value.Getter(func(g *Generator) any { return g.Code.Name })
	m["__qualname__"] = value.Getter(func(g *Generator) any { return g.Code.QualName })
	m["gi_code"] = value.Getter(func(g *Generator) any { return codeOf(g.Code) })
	m["gi_yieldfrom"] = value.Getter(func(g *Generator) any { return scriptForm(g.source()) })
	m["gi_running"] = value.Getter(func(g *Generator) any { return g.PC == Running })
	m["gi_suspended"] = value.Getter(func(g *Generator) any { return g.PC > 0 })
	m["gi_frame"] = value.Getter(func(g *Generator) any {
		if g.PC == Finished {
			return nil
		}
		return &frame{[]jitcode.Site{{Code: g.Code, Pos: g.Code.Instrs[max(g.PC-1, 0)].Pos}}}
	})
	return m
}
