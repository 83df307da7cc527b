package host

import (
	"strings"

	"github.com/numjit/numjit/internal/base/spelling"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// Variables that are looked up by name: those of a class body, and those that exec and eval are given.
var (
	// LoadName(mapping, name) gives a variable, or jitcode.Unbound.
	LoadName = define("load_name", func(c *jitcode.Call) any {
		if v, ok := value.Variable(run(c), c.R[0], c.R[1].(string)); ok {
			return v
		}
		return jitcode.Unbound
	})
	// DeleteName(mapping, name, #strictly) unbinds a variable, which must be bound if strictly is 1.
	DeleteName = procedure("delete_name", func(c *jitcode.Call) {
		if _, ok := value.Variable(run(c), c.R[0], c.R[1].(string)); ok {
			value.DelItem(run(c), c.R[0], c.R[1])
		} else if c.I[0] != 0 {
			value.Raise(value.NameError, "name '%s' is not defined", c.R[1])
		}
	})
	// Dropped() follows a statement that may have let go of an instance with __del__.
	Dropped = procedure("dropped", func(c *jitcode.Call) { run(c).Dropped() })
	// MissingGlobal(globals, name) gives the built-in behind an unbound global, or raises.
	MissingGlobal = define("missing_global", func(c *jitcode.Call) any {
		s, globals, name := StateOf(c.M), c.R[0], c.R[1].(string)
		if v, ok := s.Builtin(globals, name); ok {
			return v
		}
		e := value.NewException(value.NameError, "name '%s' is not defined", name)
		e.Missing, e.Hint = name, func() string {
			names := s.Library.Builtins()
			if n, ok := globals.(*value.Namespace); ok {
				names = append(n.Names(), names...)
			}
			return spelling.Suggest(name, names)
		}
		panic(e)
	})
	// Locals(names, values...) gives a dict of those that are bound.
	Locals = define("locals", func(c *jitcode.Call) any {
		d := value.NewDict()
		for i, name := range c.R[0].(*KeywordNames).Names {
			if !IsUnbound(c.R[1+i]) {
				d.Set(run(c), name, c.R[1+i])
			}
		}
		return d
	})
	// Display(x) prints the value of a statement, as the interactive interpreter does.
	Display = procedure("display", func(c *jitcode.Call) {
		if s := StateOf(c.M); c.R[0] != nil {
			printer, _ := s.Library.Builtin("print")
			value.CallWith(&s.Run, printer, value.Repr(&s.Run, c.R[0]))
		}
	})
	// Annotate(variables, name, hint) adds to __annotations__.
	Annotate = procedure("annotate", func(c *jitcode.Call) {
		r := run(c)
		all, ok := value.Variable(r, c.R[0], "__annotations__")
		if !ok {
			all = value.NewDict()
			value.SetItem(r, c.R[0], "__annotations__", all)
		}
		value.SetItem(r, all, c.R[1], c.R[2])
	})
)

// Builtin returns a built-in for code with the given globals, whose __builtins__ may replace them all.
func (s *State) Builtin(globals any, name string) (any, bool) {
	if own, ok := value.Variable(&s.Run, globals, "__builtins__"); ok {
		if _, isModule := own.(*value.Module); !isModule {
			return value.Variable(&s.Run, own, name)
		}
	}
	return s.Library.Builtin(name)
}

// BuildClass(body, name, *bases, **keywords) is what a class statement calls.
var BuildClass = &value.Builtin{Name: "__build_class__", Fn: func(r *value.Run, args []any, kw []value.Keyword) any {
	return value.BuildClass(r, args[0], args[1].(string), append(value.Tuple{}, args[2:]...), kw)
}}

// Imports.
var (
	// Import(name, globals) gives a module. A relative name starts with its dots.
	Import = define("import", func(c *jitcode.Call) any { return StateOf(c.M).Library.Import(c.R[0].(string), c.R[1]) })
	// ImportFrom(module, name) gives a member, or a submodule.
	ImportFrom = define("import_from", func(c *jitcode.Call) any { return StateOf(c.M).member(c.R[0], c.R[1].(string)) })
	// ImportAll(module, variables) binds each public member.
	ImportAll = procedure("import_all", func(c *jitcode.Call) {
		s, module := StateOf(c.M), c.R[0]
		names, listed := value.LookupAttr(&s.Run, module, "__all__")
		if !listed {
			names = value.TupleOf(value.Dir(module))
		}
		for item := range value.Each(&s.Run, names) {
			if name := value.String(&s.Run, item); listed || !strings.HasPrefix(name, "_") {
				value.SetItem(&s.Run, c.R[1], name, s.starred(module, name))
			}
		}
	})
)

// starred is member for import *. A submodule in the script language, such as numpy.ma, is slow
// to load and seldom used, so another module stands for it and loads it at the first use.
func (s *State) starred(module any, name string) any {
	parent, ok := module.(*value.Module)
	if !ok || parent.Borrowed[name] != parent.Name+"."+name {
		return s.member(module, name)
	}
	home := parent.Borrowed[name]
	if loaded, ok := s.Modules.Get(&s.Run, home); ok {
		return loaded
	}
	deferred := value.NewModule(home)
	deferred.Globals.Set("__getattr__", value.Def("__getattr__(name)", func(r *value.Run, a []any) any {
		return value.GetAttr(r, r.Import(home), value.String(r, a[0]))
	}))
	return deferred
}

func (s *State) member(module any, name string) (v any) {
	r := &s.Run
	v, ok := value.LookupAttr(r, module, name)
	if ok {
		return v
	}
	parent := value.Str(r, value.GetAttr(r, module, "__name__"))
	failure := r.Catch(value.ModuleNotFoundError, func() { v = s.Library.Import(parent+"."+name, nil) })
	if failure == nil {
		return v
	} else if failure.Missing != parent+"."+name {
		panic(failure)
	}
	e := value.NewException(value.ImportError, "cannot import name '%s' from '%s'", name, parent)
	if m, ok := module.(*value.Module); ok && m.Loading {
		e = value.NewException(value.ImportError,
			"cannot import name '%s' from partially initialized module '%s' (most likely due to a circular import)", name, parent)
	}
	e.Missing, e.Hint = parent, func() string { return spelling.Suggest(name, value.Dir(module)) }
	panic(e)
}
