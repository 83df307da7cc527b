package interp

import (
	"errors"
	"strings"

	"github.com/numjit/numjit/internal/lang/compile"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// The built-ins that compile text, or that see their caller's variables.

func libraryOf(r *value.Run) *library { return host.StateOf(r.Machine).Library.(*library) }

func reflectiveFunctions() value.Members {
	globals := func(r *value.Run, _ []any) any { return r.CallerGlobals(0) }
	return value.Functions(
		value.Def("globals()", globals), value.Def("locals()", globals),
		value.Def("eval(source, /, globals=None, locals=None)", func(r *value.Run, a []any) any { return evaluate(r, compile.Expression, a) }),
		value.Def("exec(source, /, globals=None, locals=None)", func(r *value.Run, a []any) any {
			evaluate(r, compile.Statements, a)
			return nil
		}),
		value.Def("compile(source, filename, mode, flags=0, dont_inherit=False, optimize=-1)", compileText),
		value.Def("__import__(name, globals=None, locals=None, fromlist=(), level=0)", func(r *value.Run, a []any) any {
			name := value.RepeatText(r, ".", value.Int(value.OrElse(a[4], 0))) + value.String(r, a[0])
			m := libraryOf(r).Import(name, value.OrElse(a[1], nil))
			if top, _, dotted := strings.Cut(name, "."); dotted && top != "" && !value.Truth(r, value.OrElse(a[3], nil)) {
				return r.Import(top)
			}
			return m
		}),
	)
}

// A text is source code that exec or eval may run many times.
type text struct {
	file, source string
	mode         compile.Mode
	scripts      [2]*compile.Script // without and with a mapping for its local variables

	script  *compile.Script // with globals, what code was last compiled for
	globals any
	code    *jitcode.Code
}

func sourceText(r *value.Run, x any) string {
	if b, ok := x.(value.Bytes); ok {
		return string(b)
	}
	source, ok := value.AsString(r, x)
	if !ok {
		value.Raise(value.TypeError, "the source must be a string, bytes or code object, not '%s'", value.TypeName(x))
	}
	return source
}

func compileText(r *value.Run, a []any) any {
	t := &text{file: value.Str(r, a[1]), source: sourceText(r, a[0])}
	switch value.String(r, a[2]) {
	case "exec":
	case "eval":
		t.mode = compile.Expression
	case "single":
		t.mode = compile.Interactive
	default:
		value.Raise(value.ValueError, "compile() mode must be 'exec', 'eval' or 'single'")
	}
	t.scripts[0] = libraryOf(r).parse(t.file, t.source, t.mode)
	return &host.Code{Name: "<module>", File: t.file, Line: 1, Text: t}
}

// evaluate runs a[0] with the globals a[1] and the locals a[2].
func evaluate(r *value.Run, mode compile.Mode, a []any) any {
	l, globals, locals := libraryOf(r), value.OrElse(a[1], nil), value.OrElse(a[2], nil)
	if globals == nil {
		globals = r.CallerGlobals(0)
	} else if !value.TypeOf(globals).IsSubclass(value.DictType) {
		value.Raise(value.TypeError, "globals must be a dict, not '%s'", value.TypeName(globals))
	}
	var t *text
	if code, ok := a[0].(*host.Code); !ok {
		t = &text{file: "<string>", source: sourceText(r, a[0]), mode: mode}
	} else if t, ok = code.Text.(*text); !ok {
		value.Raise(value.TypeError, "the code of a function cannot be run on its own")
	}
	variant, mode := 0, t.mode
	if locals != nil && !value.Is(locals, globals) {
		variant, mode = 1, mode|compile.WithLocals
	}
	if t.scripts[variant] == nil {
		t.scripts[variant] = l.parse(t.file, t.source, mode)
	}
	if _, isModule := globals.(*value.Namespace); !isModule || t.script != t.scripts[variant] || !value.Is(t.globals, globals) {
		t.script, t.globals, t.code = t.scripts[variant], globals, t.scripts[variant].Code(l.state, globals)
	}
	r.Flush()
	if variant == 0 {
		return r.Machine.Call(t.code).Ref
	}
	return r.Machine.Call(t.code, locals).Ref
}

// parse checks text that a script supplies, within the run's memory limit.
func (l *library) parse(file, source string, mode compile.Mode) *compile.Script {
	l.run.Reserve(min(len(source), syntax.MaxSource), bytesToCompile)
	if mode&compile.Expression != 0 {
		source = syntax.TrimIndent(source)
	}
	return l.parseTrusted(file, source, mode)
}

// parseTrusted raises a mistake in the text as a SyntaxError.
func (l *library) parseTrusted(file, source string, mode compile.Mode) *compile.Script {
	source = syntax.Normalize(source)
	script, err := compile.Parse(file, source, mode)
	mistake, ok := errors.AsType[*syntax.Error](err)
	if !ok {
		return script
	}
	class, _ := l.Builtin(mistake.Exception)
	e := value.NewException(class.(*value.Type), "%s (%s, line %d)", mistake.Message, file, mistake.Line)
	e.Cause = syntaxFailure(file, source, mistake)
	for name, v := range map[string]any{
		"msg": mistake.Message, "filename": file, "lineno": int(mistake.Line), "offset": int(mistake.Col), "text": syntax.Line(source, int(mistake.Line)),
	} {
		value.SetAttr(l.run, e, name, v)
	}
	panic(e)
}
