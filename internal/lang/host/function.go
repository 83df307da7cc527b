package host

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// A Prototype is what the functions made by one def or lambda share. Its code takes
// the function in %r0, then a value for each of Signature.Params, then any **kwargs.
type Prototype struct {
	Name string
	Unit *value.Unit
	// Compile gives the code when that is first needed, as most functions of most modules never run.
	Compile   func() *jitcode.Code
	Signature *value.Signature
	Doc       any  // a string, or None
	Simple    bool // every parameter may be given by position, and there is no *args or **kwargs
	Generator bool // its code only makes a generator
	// Version is fixed until a script changes the defaults of one of the functions.
	Version *jitcode.Cell

	Line         int
	Locals, Free []string
	Annotations  []syntax.Annotation
	body         *jitcode.Code
	code         *Code
}

// A Function is a function written in a script.
type Function struct {
	*Prototype
	Defaults []any // for each of Signature.Params; None where it has none
	Cells    []*jitcode.Cell
	machine  *jitcode.Machine
	attrs    *value.Dict    // its __dict__, or nil
	labels   map[string]any // __name__ and the like, once they are read or set
}

// Type implements value.Object.
func (f *Function) Type() *value.Type { return value.FunctionType }

// Body implements value.Callee.
func (p *Prototype) Body() *jitcode.Code {
	if p.body == nil {
		p.body, p.Compile = p.Compile(), nil
	}
	return p.body
}

// Call implements value.Callable. The tracer inlines it, so nothing follows the call.
func (f *Function) Call(r *value.Run, args []any, kw []value.Keyword) any {
	return orPanic(f.Try(r, args, kw))
}

// Try implements value.Callable.
func (f *Function) Try(_ *value.Run, args []any, kw []value.Keyword) (any, *value.Exception) {
	s := StateOf(f.machine)
	s.reuser.endCall(false) // a built-in that calls back may keep anything
	return s.start(f.push(s, args, kw))
}

// CallPair implements value.Callable.
func (f *Function) CallPair(first, second any) any {
	s, n := StateOf(f.machine), 2-arith.OneIf(value.IsAbsent(second))
	if s.Flush(); !f.Simple || len(f.Defaults) != n {
		return f.Call(&s.Run, []any{first, second}[:n], nil)
	}
	s.reuser.endCall(false)
	frame := s.Machine.Push(f.Body())
	if frame.Regs[0].Ref, frame.Regs[1].Ref = f, first; n == 2 {
		frame.Regs[2].Ref = second
	}
	return orPanic(s.start(frame))
}

// New returns a function of p. Its parts are its defaults, and then its cells.
func (p *Prototype) New(m *jitcode.Machine, part func(i int) any) *Function {
	var f *Function
	if defaults, cells := len(p.Signature.Params), len(p.Free); defaults <= 2 && cells <= 4 { // in one allocation
		small := new(struct {
			Function
			defaults [2]any
			cells    [4]*jitcode.Cell
		})
		f, small.Defaults, small.Cells = &small.Function, small.defaults[:defaults], small.cells[:cells]
	} else {
		f = &Function{Defaults: make([]any, defaults), Cells: make([]*jitcode.Cell, cells)}
	}
	f.Prototype, f.machine = p, m
	for i := range f.Defaults {
		f.Defaults[i] = part(i)
	}
	for i := range f.Cells {
		f.Cells[i] = part(len(f.Defaults) + i).(*jitcode.Cell)
	}
	return f
}

// CellSize allocates the cell of a variable that closures share.
var CellSize = &jitcode.Size{Name: "Cell", New: func() any { return new(jitcode.Cell) }}

// Closures.
var (
	// MakeFunction(prototype, defaults..., cells...) gives a function.
	MakeFunction = define("make_function", func(c *jitcode.Call) any {
		return c.R[0].(*Prototype).New(c.M, func(i int) any { return c.R[1+i] })
	})
	// FreeCell(function, #k) gives one of a function's cells.
	FreeCell = define("free_cell", func(c *jitcode.Call) any { return c.R[0].(*Function).Cells[c.I[0]] })
)

// KeywordNames names the last arguments of CallKeywords.
type KeywordNames struct{ Names []string }

// Calls. Positional arguments and receivers may be virtual arrays, as may the result
// of a Temp function.
var (
	// Call(f, args...) gives f(args).
	Call, CallTemp = calls("call", func(c *jitcode.Call, call caller) any { return call.from(c, c.R[1:], nil) })
	// CallMethod(x, site, args...) gives x.name(args).
	CallMethod, CallMethodTemp = calls("call_method", func(c *jitcode.Call, call caller) any {
		fn, unbound := c.R[1].(*value.Site).Method(run(c), c.R[0])
		if c.R[0], c.R[1] = fn, c.R[0]; unbound {
			return call.from(c, c.R[1:], nil)
		}
		return call.from(c, c.R[2:], nil)
	})
	// CallSuper(class, site, self, args...) gives super(class, self).name(args).
	CallSuper = define("call_super", func(c *jitcode.Call) any {
		super := value.NewSuper(c.R[0], c.R[2])
		fn, unbound := super.Method(run(c), c.R[1].(*value.Site).Name)
		if c.R[0] = fn; unbound {
			return caller(value.Call).from(c, c.R[2:], nil)
		}
		return caller(value.Call).from(c, c.R[3:], nil)
	})
	// CallKeywords(f, names, args..., keyword values...) gives f(args, keywords).
	CallKeywords, CallKeywordsTemp = calls("call_keywords", func(c *jitcode.Call, call caller) any {
		names := c.R[1].(*KeywordNames).Names
		split, kw := len(c.R)-len(names), make([]value.Keyword, len(names))
		for i, name := range names {
			kw[i] = value.Keyword{Name: name, Value: c.R[split+i]}
		}
		return call.from(c, c.R[2:split], kw)
	})
	// CallSpread(f, iterable, dicts...) gives f(*iterable, **dicts[0], …).
	CallSpread = define("call_spread", func(c *jitcode.Call) any {
		r := run(c)
		args, ok := value.Items(c.R[1])
		if !ok {
			args = value.Collect(r, c.R[1])
		}
		r.Reserve(len(args), int(unsafe.Sizeof(args[0]))) // the callee may keep a copy
		kw := spreadKeywords(r, c.R[2:])
		if _, scripted := c.R[0].(*Function); ok && !scripted {
			args = slices.Clone(args) // Go code may change them
		}
		return caller(value.Call).from(c, args, kw)
	})
)

type caller func(r *value.Run, fn any, args []any, kw []value.Keyword) any

// from calls c's first argument.
func (call caller) from(c *jitcode.Call, args []any, kw []value.Keyword) any {
	s := StateOf(c.M)
	f, scripted := c.R[0].(*Function)
	if !scripted {
		if s.reuser.inCall {
			s.reuser.borrowForCall(c.R[0], args, kw)
		}
		return call(&s.Run, c.R[0], args, kw)
	}
	s.Settle(args)
	s.reuser.endCall(true) // the arguments go to registers
	frame := f.push(s, args, kw)
	frame.Direct = true
	return orPanic(s.start(frame))
}

func calls(name string, body func(*jitcode.Call, caller) any) (plain, temp *jitcode.Func) {
	return define(name, func(c *jitcode.Call) any { return body(c, value.Call) }),
		define(name+"_temp", func(c *jitcode.Call) any { return body(c, value.CallTemp) })
}

func spreadKeywords(r *value.Run, mappings []any) (kw []value.Keyword) {
	if len(mappings) == 1 {
		if d, ok := mappings[0].(*value.Dict); ok && d.Len() == 0 {
			return nil
		}
	}
	seen := map[string]bool{}
	for _, mapping := range mappings {
		d, ok := mapping.(*value.Dict)
		if !ok {
			if _, ok := value.LookupAttr(r, mapping, "keys"); !ok {
				value.Raise(value.TypeError, "argument after ** must be a mapping, not %s", value.TypeName(mapping))
			}
			d = value.NewDict()
			d.Update(r, mapping)
		}
		kw = slices.Grow(kw, d.Len())
		for key, v := range d.All() {
			name, ok := value.AsString(r, key)
			if !ok {
				value.Raise(value.TypeError, "keywords must be strings")
			}
			if seen[name] {
				value.Raise(value.TypeError, "got multiple values for keyword argument '%s'", name)
			}
			if len(mappings) > 1 {
				seen[name] = true
			}
			kw = append(kw, value.Keyword{Name: name, Value: v})
		}
	}
	return kw
}
