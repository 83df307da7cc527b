package host

import (
	"slices"

	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// What scripts can learn of functions, their code, frames and tracebacks.

// The types of a Code and of a running call.
var (
	CodeType  = &value.Type{Name: "code"}
	FrameType = &value.Type{Name: "frame"}
)

// A Code is the code of a function, or what the built-in compile gives.
type Code struct {
	Name, File string
	Line       int
	Prototype  *Prototype // of a function
	Text       any        // the Library's, for compile
}

// Type implements value.Object.
func (*Code) Type() *value.Type { return CodeType }

// A frame is the last of some calls.
type frame struct{ sites []jitcode.Site }

func (*frame) Type() *value.Type { return FrameType }

func (f *frame) site() jitcode.Site { return f.sites[len(f.sites)-1] }

// Frame is sys._getframe(depth).
func Frame(r *value.Run, depth int) any {
	sites := r.Machine.Stack()
	if depth < 0 || depth >= len(sites) {
		value.Raise(value.ValueError, "call stack is not deep enough")
	}
	return &frame{sites[:len(sites)-depth]}
}

func codeOf(code *jitcode.Code) *Code {
	return &Code{Name: code.Name, File: code.File, Line: int(code.Instrs[0].Pos.Line)}
}

func globalsOf(code *jitcode.Code) any { return code.Owner.(*value.Unit).Globals }

func init() {
	t := value.FunctionType
	t.Repr = func(r *value.Run, x any) string {
		return "<function " + value.Str(r, value.GetAttr(r, x, "__qualname__")) + " at " + value.Address(x) + ">"
	}
	t.Attr = func(r *value.Run, x any, name string) (any, bool) { return x.(*Function).dict().Get(r, name) }
	t.SetAttr = func(r *value.Run, x any, name string, v any) bool { x.(*Function).dict().Set(r, name, v); return true }
	t.DelAttr = func(r *value.Run, x any, name string) bool { _, ok := x.(*Function).dict().Delete(r, name); return ok }
	t.Extend(functionMembers)
	CodeType.Extend(codeMembers)
	FrameType.Extend(frameMembers)
	value.TracebackType.Extend(func() value.Members {
		return value.Members{
			"tb_lineno": value.Getter(func(t *value.Traceback) any { return int(t.Sites[0].Pos.Line) }),
			"tb_next":   value.Getter(func(t *value.Traceback) any { return value.NewTraceback(t.Sites[1:]) }),
			"tb_frame":  value.Getter(func(t *value.Traceback) any { return &frame{t.Sites[:1]} }),
		}
	})
}

func (f *Function) dict() *value.Dict {
	if f.attrs == nil {
		f.attrs = value.NewDict()
	}
	return f.attrs
}

// label returns a property of functions that is computed until it has been read or set.
func label(name string, initial func(r *value.Run, f *Function) any) *value.Property {
	set := func(_ *value.Run, x, v any) {
		f := x.(*Function)
		if f.labels == nil {
			f.labels = map[string]any{}
		}
		f.labels[name] = v
	}
	return &value.Property{Set: set, Get: func(r *value.Run, x any) any {
		v, ok := x.(*Function).labels[name]
		if !ok {
			v = initial(r, x.(*Function))
			set(r, x, v)
		}
		return v
	}}
}

func functionMembers() value.Members {
	m := value.Members{
		"__dict__": &value.Property{
			Get: func(_ *value.Run, x any) any { return x.(*Function).dict() },
			Set: func(_ *value.Run, x, v any) { x.(*Function).attrs = asDict("__dict__", v) },
		},
		"__globals__":    value.Getter(func(f *Function) any { return f.Unit.Globals }),
		"__closure__":    value.Getter((*Function).closure),
		"__kwdefaults__": &value.Property{Get: keywordDefaults, Set: setKeywordDefaults},
		"__defaults__":   &value.Property{Get: defaults, Set: setDefaults},
	}
	for name, initial := range map[string]func(*value.Run, *Function) any{
		"__name__":        func(_ *value.Run, f *Function) any { return f.Name },
		"__qualname__":    func(_ *value.Run, f *Function) any { return f.Signature.Name },
		"__doc__":         func(_ *value.Run, f *Function) any { return f.Doc },
		"__module__":      func(r *value.Run, f *Function) any { return value.ModuleName(r, f.Unit.Globals) },
		"__type_params__": func(*value.Run, *Function) any { return value.Tuple{} },
		"__annotations__": annotations,
	} {
		m[name] = label(name, initial)
	}
	m["__code__"] = value.Getter(func(f *Function) any {
		if f.code == nil {
			f.code = codeOf(f.Body())
			f.code.Line, f.code.Prototype = f.Line, f.Prototype
		}
		return f.code
	})
	return m
}

func (f *Function) closure() any {
	if len(f.Cells) == 0 {
		return nil
	}
	var cells value.Tuple
	for _, cell := range f.Cells {
		cells = append(cells, &value.CellObject{Cell: cell})
	}
	return cells
}

// annotations evaluates those of f among its globals. One that fails there stays text.
func annotations(r *value.Run, f *Function) any {
	d := value.NewDict()
	eval, _ := StateOf(f.machine).Library.Builtin("eval")
	for _, a := range f.Annotations {
		var v any = a.Text
		if !a.Postponed {
			_ = r.Catch(value.AnyException, func() { v = value.CallWith(r, eval, "("+a.Text+"\n)", f.Unit.Globals) })
		}
		d.Set(r, a.Name, v)
	}
	return d
}

func defaults(_ *value.Run, x any) any {
	f := x.(*Function)
	params := f.Signature.Params[:f.Signature.Positional]
	if first := slices.IndexFunc(params, func(p value.Param) bool { return p.Default != "" }); first >= 0 {
		return value.Tuple(slices.Clone(f.Defaults[first:len(params)]))
	}
	return nil
}

func keywordDefaults(r *value.Run, x any) any {
	f, d := x.(*Function), value.NewDict()
	for i, p := range f.Signature.Params {
		if i >= f.Signature.Positional && p.Default != "" {
			d.Set(r, p.Name, f.Defaults[i])
		}
	}
	if d.Len() == 0 {
		return nil
	}
	return d
}

func setDefaults(_ *value.Run, x, v any) {
	items, ok := v.(value.Tuple)
	if !ok && v != nil {
		value.Raise(value.TypeError, "__defaults__ must be set to a tuple object")
	}
	f := x.(*Function)
	f.changeDefaults(0, f.Signature.Positional, func(i int) (any, bool) {
		if k := i - f.Signature.Positional + len(items); k >= 0 {
			return items[k], true
		}
		return nil, false
	})
}

func setKeywordDefaults(r *value.Run, x, v any) {
	f, given := x.(*Function), value.NewDict()
	if v != nil {
		given = asDict("__kwdefaults__", v)
	}
	f.changeDefaults(max(f.Signature.Positional, f.Signature.Rest+1), len(f.Defaults), func(i int) (any, bool) { return given.Get(r, f.Signature.Params[i].Name) })
}

func asDict(attribute string, v any) *value.Dict {
	d, ok := v.(*value.Dict)
	if !ok {
		value.Raise(value.TypeError, "%s must be set to a dict object", attribute)
	}
	return d
}

// changeDefaults gives the function a prototype of its own, and drops the traces that know the old one.
func (f *Function) changeDefaults(from, to int, defaultOf func(i int) (any, bool)) {
	f.Body() // which the copy must share
	prototype, sig, all := *f.Prototype, *f.Signature, slices.Clone(f.Defaults)
	sig.Params, prototype.Signature = slices.Clone(sig.Params), &sig
	for i := from; i < to; i++ {
		v, ok := defaultOf(i)
		if sig.Params[i].Default, all[i] = "", v; ok {
			sig.Params[i].Default = "..."
		}
	}
	f.Version.Release()
	*f.Version = *jitcode.NewGlobal(f.Version.Name, nil)
	f.Prototype, f.Defaults = &prototype, all
}

// The flags of code that inspect knows.
const (
	hasLocals, hasRest, hasExtra, isGenerator = 0x03, 0x04, 0x08, 0x20
)

func codeMembers() value.Members {
	ofFunction := func(get func(p *Prototype) any) *value.Property {
		return value.Getter(func(c *Code) any {
			if c.Prototype == nil {
				return get(&Prototype{Signature: &value.Signature{Rest: -1}})
			}
			return get(c.Prototype)
		})
	}
	count := func(test func(i int, s *value.Signature) bool) *value.Property {
		return ofFunction(func(p *Prototype) any {
			n := 0
			for i := range p.Signature.Params {
				if i != p.Signature.Rest && test(i, p.Signature) {
					n++
				}
			}
			return n
		})
	}
	return value.Members{
		"co_name":            value.Getter(func(c *Code) any { return c.Name }),
		"co_filename":        value.Getter(func(c *Code) any { return c.File }),
		"co_firstlineno":     value.Getter(func(c *Code) any { return c.Line }),
		"co_argcount":        count(func(i int, s *value.Signature) bool { return i < s.Positional }),
		"co_posonlyargcount": count(func(i int, s *value.Signature) bool { return s.Params[i].Unnamed }),
		"co_kwonlyargcount":  count(func(i int, s *value.Signature) bool { return i >= s.Positional }),
		"co_varnames":        ofFunction(func(p *Prototype) any { return value.TupleOf(p.Locals) }),
		"co_freevars":        ofFunction(func(p *Prototype) any { return value.TupleOf(p.Free) }),
		"co_flags": ofFunction(func(p *Prototype) any {
			flags := hasLocals
			for flag, set := range map[int]bool{hasRest: p.Signature.Rest >= 0, hasExtra: p.Signature.Extra, isGenerator: p.Generator} {
				if set {
					flags |= flag
				}
			}
			return flags
		}),
	}
}

func frameMembers() value.Members {
	return value.Members{
		"f_code":    value.Getter(func(f *frame) any { return codeOf(f.site().Code) }),
		"f_lineno":  value.Getter(func(f *frame) any { return int(f.site().Pos.Line) }),
		"f_globals": value.Getter(func(f *frame) any { return globalsOf(f.site().Code) }),
		"f_line":    value.Getter(func(f *frame) any { return SourceLine(f.site()) }),
		"f_back": value.Getter(func(f *frame) any {
			if len(f.sites) == 1 {
				return nil
			}
			return &frame{f.sites[:len(f.sites)-1]}
		}),
	}
}

// SourceLine returns the line of text at a site.
func SourceLine(site jitcode.Site) string {
	unit, ok := site.Code.Owner.(*value.Unit)
	if !ok {
		return ""
	}
	return syntax.Line(unit.Source, int(site.Pos.Line))
}
