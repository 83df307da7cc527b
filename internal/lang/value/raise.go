package value

import (
	"errors"
	"slices"
	"syscall"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// Raising notes that e is raised here: where, and while which other exception was being handled.
func (r *Run) Raising(e *Exception) {
	if handled := r.Handling; handled != nil && handled != e {
		for link, n := handled, 0; link.Context != nil && n < DefaultMaxDepth; link, n = link.Context, n+1 {
			if link.Context == e {
				link.Context = nil // or the chain would be a cycle
				break
			}
		}
		e.Context = handled
	}
	if r.Machine == nil {
		return
	}
	earlier := e.Trace[min(e.CaughtAt, len(e.Trace)):]
	e.Trace, e.CaughtAt = append(r.Machine.Stack(), earlier[:min(len(earlier), DefaultMaxDepth)]...), 0
}

// Catch calls f, and returns the exception of one of the classes that ends it, or nil.
func (r *Run) Catch(classes any, f func()) (e *Exception) {
	depth, done := 0, false
	if r.Machine != nil {
		depth = r.Machine.Depth()
	}
	defer func() {
		if done {
			return
		}
		p := recover()
		if e = Caught(p); e == nil || !Matches(e, classes) || errors.Is(e.Cause, fault.Canceled) {
			panic(p)
		}
		if r.Machine != nil {
			if e.Trace == nil {
				r.Raising(e)
			}
			e.CaughtAt = depth
			r.Machine.Unwind(depth)
		}
	}()
	f()
	done = true
	return nil
}

// A Unit is what the code compiled from one text has in common. It is the Owner of that code.
type Unit struct {
	Source  string
	Globals any // a *Namespace or, for exec and eval, a dict
}

// CallerGlobals returns the global variables of a running call, where 0 is the innermost, or nil.
func (r *Run) CallerGlobals(depth int) any {
	if r.Machine != nil {
		if code := r.Machine.CodeAt(depth); code != nil {
			if unit, ok := code.Owner.(*Unit); ok {
				return unit.Globals
			}
		}
	}
	return nil
}

// CallerModule returns the __name__ among CallerGlobals.
func (r *Run) CallerModule(depth int) any { return ModuleName(r, r.CallerGlobals(depth)) }

// ModuleName returns the __name__ among global variables.
func ModuleName(r *Run, globals any) any {
	if name, ok := Variable(r, globals, "__name__"); ok {
		return name
	}
	return "builtins"
}

// Variable looks a name up in a mapping, or in None.
func Variable(r *Run, mapping any, name string) (v any, ok bool) {
	switch m := mapping.(type) {
	case nil:
		return nil, false
	case *Namespace:
		return m.Get(name)
	case *Dict:
		return m.Get(r, name)
	}
	ok = r.Catch(KeyError, func() { v = GetItem(r, mapping, name) }) == nil
	return v, ok
}

func (e *Exception) dict() *Dict {
	if e.attrs == nil {
		e.attrs = NewDict()
	}
	return e.attrs
}

func (e *Exception) arg(i int) any {
	if i < len(e.Args) {
		return e.Args[i]
	}
	return nil
}

// place returns a part of where a SyntaxError that a script made says it is, or None.
func (e *Exception) place(i int) any {
	if parts, _ := Items(e.arg(1)); i < len(parts) {
		return parts[i]
	}
	return nil
}

// initialise is the __init__ of the built-in exceptions.
func (e *Exception) initialise(r *Run, args []any, kw []Keyword) {
	e.Args = append(Tuple{}, args...)
	if e.Class.IsSubclass(OSError) && len(args) >= 3 && len(args) <= 5 {
		e.dict().Set(r, "filename", args[2])
		e.Args = e.Args[:2]
	}
	for _, k := range kw {
		if !slices.Contains([]string{"name", "path", "obj"}, k.Name) || !Matches(e, Tuple{ImportError, AttributeError, NameError}) {
			NoKeywords(e.Class.Name, kw)
		}
		e.dict().Set(r, k.Name, k.Value)
	}
}

// newException is what calling a built-in exception class does.
func newException(r *Run, t *Type, args []any, kw []Keyword) *Exception {
	e := &Exception{Class: t}
	if errno, ok := firstOf(args).(int); ok && t == OSError && len(args) >= 2 {
		e.Class = osErrorClass(syscall.Errno(errno))
	}
	if t == BaseExceptionGroup || t == ExceptionGroup {
		e.gather(r, args)
	}
	e.initialise(r, args, kw)
	return e
}

func firstOf(args []any) any {
	if len(args) == 0 {
		return nil
	}
	return args[0]
}

// detail returns an attribute that comes from an exception's arguments until a script sets it.
func detail(name string, initial func(e *Exception) any) *Property {
	return &Property{
		Get: func(r *Run, x any) any {
			if v, ok := ownAttr(r, x, name); ok {
				return v
			}
			return initial(x.(*Exception))
		},
		Set: func(r *Run, x, v any) { setOwnAttr(r, x, name, v) },
	}
}

// details gives a class attributes, each the argument at its position if there are at least so many.
func details(t *Type, least int, names ...string) {
	t.Extend(func() Members {
		m := Members{}
		for i, name := range names {
			m[name] = detail(name, func(e *Exception) any {
				if errno, ok := errors.AsType[syscall.Errno](e.Cause); ok && name == "errno" {
					return int(errno)
				} else if ok && name == "strerror" {
					return errno.Error()
				} else if name == "name" && e.Missing != "" {
					return e.Missing
				} else if len(e.Args) < least {
					return nil
				}
				return e.arg(i)
			})
		}
		return m
	})
}

func init() {
	const never = 1 << 30
	BaseException.Extend(exceptionMembers)
	details(StopIteration, 1, "value")
	SystemExit.Extend(func() Members {
		return Members{"code": detail("code", func(e *Exception) any {
			if len(e.Args) > 1 {
				return e.Args
			}
			return e.arg(0)
		})}
	})
	details(OSError, 2, "errno", "strerror", "filename", "filename2")
	details(ImportError, 1, "msg")
	details(ImportError, never, "name", "path")
	details(AttributeError, never, "name", "obj")
	details(NameError, never, "name")
	details(SyntaxError, 1, "msg")
	for i, name := range []string{"filename", "lineno", "offset", "text"} {
		SyntaxError.Extend(func() Members { return Members{name: detail(name, func(e *Exception) any { return e.place(i) })} })
	}
	details(UnicodeError, 5, "encoding", "object", "start", "end", "reason")
}

// link returns the property for an exception that another refers to.
func link(name string, field func(*Exception) **Exception) *Property {
	return &Property{
		Get: func(_ *Run, x any) any { return orNone(*field(x.(*Exception))) },
		Set: func(_ *Run, x, v any) {
			e := x.(*Exception)
			other, ok := v.(*Exception)
			if !ok && v != nil {
				Raise(TypeError, "exception %s must be None or derive from BaseException", name)
			}
			*field(e), e.HidesContext = other, e.HidesContext || name == "cause"
		},
	}
}

func exceptionMembers() Members {
	m := Functions(
		&Builtin{Name: "__init__", Fn: func(r *Run, args []any, kw []Keyword) any {
			args[0].(*Exception).initialise(r, args[1:], kw)
			return nil
		}},
		Def("__str__(self, /)", func(r *Run, a []any) any {
			r.Enter()
			defer r.Leave()
			return a[0].(*Exception).Message(r)
		}),
		Def("__repr__(self, /)", func(r *Run, a []any) any { return containerRepr(r, a[0]) }),
		Def("with_traceback(self, traceback, /)", func(_ *Run, a []any) any {
			a[0].(*Exception).setTraceback(a[1])
			return a[0]
		}),
		Def("add_note(self, note, /)", func(r *Run, a []any) any {
			if _, ok := ownAttr(r, a[0], "__notes__"); !ok {
				setOwnAttr(r, a[0], "__notes__", NewList(nil))
			}
			return CallWith(r, GetAttr(r, GetAttr(r, a[0], "__notes__"), "append"), String(r, a[1]))
		}),
	)
	m["args"] = &Property{
		Get: func(_ *Run, x any) any { return x.(*Exception).Args },
		Set: func(r *Run, x, v any) { x.(*Exception).Args = Collect(r, v) },
	}
	m["__cause__"] = link("cause", func(e *Exception) **Exception { return &e.From })
	m["__context__"] = link("context", func(e *Exception) **Exception { return &e.Context })
	m["__suppress_context__"] = &Property{
		Get: func(_ *Run, x any) any { return x.(*Exception).HidesContext },
		Set: func(r *Run, x, v any) { x.(*Exception).HidesContext = Truth(r, v) },
	}
	m["__traceback__"] = &Property{
		Get: func(_ *Run, x any) any { return x.(*Exception).Traceback() },
		Set: func(_ *Run, x, v any) { x.(*Exception).setTraceback(v) },
	}
	return m
}

// A Traceback is the calls through which an exception passed, outermost first. It has at least one.
type Traceback struct{ Sites []jitcode.Site }

// TracebackType is the type of a Traceback.
var TracebackType = &Type{Name: "traceback"}

// Type implements Object.
func (*Traceback) Type() *Type { return TracebackType }

// NewTraceback returns a *Traceback, or None if there are no calls.
func NewTraceback(sites []jitcode.Site) any {
	if len(sites) == 0 {
		return nil
	}
	return &Traceback{sites}
}

// Sites returns the calls from the one that caught e to the one that raised it.
func (e *Exception) Sites() []jitcode.Site {
	return WithoutDrivers(e.Trace[min(max(e.CaughtAt-1, 0), len(e.Trace)):])
}

// Traceback is e.__traceback__.
func (e *Exception) Traceback() any { return NewTraceback(e.Sites()) }

func (e *Exception) setTraceback(v any) {
	e.Trace, e.CaughtAt = nil, 0
	if t, ok := v.(*Traceback); ok {
		e.Trace = t.Sites
	} else if v != nil {
		Raise(TypeError, "__traceback__ must be a traceback or None")
	}
}
