package interp

import (
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/compile"
	"github.com/numjit/numjit/internal/lang/stdlib"
	"github.com/numjit/numjit/internal/lang/stdlib/pyio"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
)

// Import implements host.Library. Modules written in Go come first, then files on the path,
// and then the library's modules in the script language, unless one of those is importing.
func (l *library) Import(name string, globals any) any {
	if strings.HasPrefix(name, ".") {
		name = l.absolute(name, globals)
	}
	n, _ := globals.(*value.Namespace)
	return l.module(name, l.own[n])
}

// absolute resolves a relative name against the package of the importer.
func (l *library) absolute(name string, globals any) string {
	within, _ := value.Variable(l.run, globals, "__package__")
	base, _ := within.(string)
	if base == "" {
		value.Raise(value.ImportError, "attempted relative import with no known parent package")
	}
	for name = name[1:]; strings.HasPrefix(name, "."); name = name[1:] {
		if base, _ = splitName(base); base == "" {
			value.Raise(value.ImportError, "attempted relative import beyond top-level package")
		}
	}
	return strings.TrimSuffix(base+"."+name, ".")
}

func splitName(name string) (parent, last string) {
	dot := strings.LastIndexByte(name, '.')
	return name[:max(dot, 0)], name[dot+1:]
}

func (l *library) module(name string, forLibrary bool) any {
	r := l.run
	if m, ok := l.imported(name); ok {
		return m
	}
	r.Enter()
	defer r.Leave()
	parentName, last := splitName(name)
	var parent any
	if parentName != "" {
		parent = l.module(parentName, forLibrary)
		if m, ok := l.imported(name); ok {
			return m
		}
	}
	m := l.find(name, parent, forLibrary)
	if p, ok := parent.(*value.Module); ok && p.Globals != nil {
		p.Globals.Set(last, m)
	}
	return m
}

func (l *library) imported(name string) (any, bool) {
	m, ok := l.run.Modules.Get(l.run, name)
	if ok && m == nil {
		notFound(name, "import of "+name+" halted; None in sys.modules")
	}
	return m, ok
}

func notFound(name, message string) {
	e := value.NewException(value.ModuleNotFoundError, "%s", message)
	e.Missing = name
	panic(e)
}

func (l *library) find(name string, parent any, forLibrary bool) any {
	r := l.run
	folders, isUsers := l.searchPath(parent)
	var shared *value.Module
	message := "No module named '" + name + "'"
	if name == "builtins" {
		shared = builtins
	} else if !isUsers {
		if e := r.Catch(value.ImportError, func() { shared = stdlib.Import(name) }); e != nil {
			message = e.Message(r)
		}
	}
	if shared != nil && (shared.Source == nil || forLibrary) {
		return l.instantiate(shared)
	}
	_, last := splitName(name)
	var portions []any // of a package that has no __init__.py
	for _, folder := range folders {
		base := path.Join(filepath.ToSlash(value.Str(r, folder)), last)
		if file := base + "/__init__.py"; l.isA(file, 0) {
			return l.load(name, file, []any{base})
		} else if l.isA(base+".py", 0) {
			return l.load(name, base+".py", nil)
		} else if l.isA(base, fs.ModeDir) {
			portions = append(portions, base)
		}
	}
	if shared != nil {
		return l.instantiate(shared)
	} else if portions == nil {
		notFound(name, message)
	}
	return l.execute(newModule(name, portions), nil)
}

// searchPath returns the folders that may hold a module, and whether its parent is a package of the user's.
func (l *library) searchPath(parent any) (folders []any, isUsers bool) {
	r := l.run
	if parent != nil {
		if own, ok := value.LookupAttr(r, parent, "__path__"); ok {
			folders = value.Collect(r, own)
		}
		return folders, len(folders) > 0
	}
	if sys, ok := r.Modules.Get(r, "sys"); ok {
		if own, ok := value.LookupAttr(r, sys, "path"); ok {
			return value.Collect(r, own), false
		}
	}
	return r.Path.Items, false
}

// anyFile is the whole file system, by any path.
type anyFile struct{}

func (anyFile) Open(name string) (fs.File, error)     { return os.Open(name) }
func (anyFile) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// isA reports whether a file exists, and has the given type.
func (l *library) isA(name string, kind fs.FileMode) bool {
	if l.files == nil {
		return false
	}
	info, err := fs.Stat(l.files, name)
	return err == nil && info.Mode().Type() == kind
}

// newModule returns a module that is a package if it has folders, even none.
func newModule(name string, folders []any) *value.Module {
	m := value.NewModule(name)
	if folders != nil {
		m.Globals.Set("__path__", value.NewList(folders))
	} else {
		name, _ = splitName(name)
	}
	m.Globals.Set("__package__", name)
	return m
}

func (l *library) load(name, file string, folders []any) any {
	pyio.Flush(l.run) // the script may have just written it, and not closed it
	f := fault.Must(l.files.Open(file))
	defer func() { _ = f.Close() }()
	source := fault.Must(io.ReadAll(io.LimitReader(f, syntax.MaxSource+1)))
	m := newModule(name, folders)
	m.Globals.Set("__file__", file)
	return l.execute(m, l.parse(file, string(source), compile.Statements))
}

// parsed holds the *compile.Script of each template that any run has imported.
var parsed sync.Map

// instantiate returns the run's module for one of the library.
func (l *library) instantiate(shared *value.Module) any {
	if shared.Source == nil {
		l.run.Modules.Set(l.run, shared.Name, shared)
		return shared
	}
	script, ok := parsed.Load(shared)
	if !ok {
		script, _ = parsed.LoadOrStore(shared, l.parseTrusted("<frozen "+shared.Name+">", shared.Source(), compile.Statements))
	}
	var folders []any
	if shared.Package {
		folders = []any{}
	}
	m := newModule(shared.Name, folders)
	m.Missing, l.own[m.Globals] = shared.Missing, true
	for _, name := range shared.Names() {
		v, _ := shared.Lookup(name)
		if p, ok := v.(*value.Property); ok {
			v = p.Get(l.run, m)
		}
		m.Globals.Set(name, v)
	}
	return l.execute(m, script.(*compile.Script))
}

// execute runs the code of a new module, if it has any, and returns what sys.modules then holds.
func (l *library) execute(m *value.Module, script *compile.Script) any {
	r := l.run
	r.Modules.Set(r, m.Name, m)
	if script != nil {
		succeeded := false
		defer func() {
			if m.Loading = false; !succeeded {
				r.Modules.Delete(r, m.Name)
			}
		}()
		m.Loading = true
		r.Flush()
		r.Machine.Call(script.Code(l.state, m.Globals))
		succeeded = true
	}
	if replaced, ok := r.Modules.Get(r, m.Name); ok {
		return replaced
	}
	return m
}
