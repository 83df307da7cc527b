// Package stdlib is the table of the modules that scripts can import.
//
// A module is written in Go, in the script language (the folder py), or in both. It then
// starts with its Go members, and its text reaches them as the module _name. A few have
// no text of their own: see standins.go.
package stdlib

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/numpy"
	"github.com/numjit/numjit/internal/lang/stdlib/pybase64"
	_ "github.com/numjit/numjit/internal/lang/stdlib/pychunked" // which makes the module numjit
	"github.com/numjit/numjit/internal/lang/stdlib/pycollections"
	"github.com/numjit/numjit/internal/lang/stdlib/pycsv"
	"github.com/numjit/numjit/internal/lang/stdlib/pyhash"
	"github.com/numjit/numjit/internal/lang/stdlib/pyio"
	"github.com/numjit/numjit/internal/lang/stdlib/pyjson"
	"github.com/numjit/numjit/internal/lang/stdlib/pymath"
	"github.com/numjit/numjit/internal/lang/stdlib/pyobjects"
	"github.com/numjit/numjit/internal/lang/stdlib/pyrandom"
	"github.com/numjit/numjit/internal/lang/stdlib/pyre"
	"github.com/numjit/numjit/internal/lang/stdlib/pystruct"
	"github.com/numjit/numjit/internal/lang/stdlib/pytime"
	"github.com/numjit/numjit/internal/lang/value"
)

//go:embed all:py
var sources embed.FS

// added are the modules that only some programs link.
var added = struct {
	sources []embed.FS
	inGo    map[string]func() value.Members
}{inGo: map[string]func() value.Members{}}

// Add makes importable the modules in the folder py of more, and one in Go. No script may be running.
func Add(more embed.FS, name string, members func() value.Members) {
	added.sources, added.inGo[name] = append(added.sources, more), members
}

// inGo returns the function that gives a module's Go members, or nil.
func inGo(name string) func() value.Members {
	return map[string]func() value.Members{
		"collections": pycollections.Collections, "functools": pycollections.Functools,
		"heapq": pycollections.Heapq, "itertools": pycollections.Itertools, "operator": pycollections.Operator,
		"base64": pybase64.Members, "gzip": pyio.Gzip, "zlib": pyio.Zlib, "io": pyio.IO, "os": pyio.OS,
		"copy": pyobjects.Copy, "pickle": func() value.Members { return pyobjects.Pickle(isLibrary) },
		"datetime": pytime.DatetimeMembers, "time": pytime.Members,
		"csv": pycsv.Members, "json": pyjson.Members, "random": pyrandom.Members, "re": pyre.Members, "struct": pystruct.Members,
		"hashlib": pyhash.Members, "inspect": inspectMembers,
		"gc": gcMembers, "sys": sysMembers, "tqdm": tqdmMembers,
	}[name]
}

// modules holds the *value.Module of each name that any run has imported.
var modules sync.Map

// Import returns the module with the given dotted name, or raises ImportError.
func Import(name string) *value.Module {
	if m := find(name); m != nil {
		return m
	}
	top, _, _ := strings.Cut(name, ".")
	switch {
	case top == "numpy":
		return numpy.Import(name)
	case top != name:
		value.Raise(value.ModuleNotFoundError, "No module named '%s': %s", name, leftOut(top))
	}
	panic(value.NewException(value.ModuleNotFoundError,
		"No module named '%s': it is not part of numjit, which has NumPy and the common standard modules, and cannot load Python's packages", name))
}

func isLibrary(name string) bool { return name == "builtins" || find(name) != nil }

func find(name string) *value.Module {
	if name == "math" {
		return pymath.Module
	} else if m := bind.Lookup(name); m != nil {
		return m
	} else if m, ok := modules.Load(name); ok {
		return m.(*value.Module)
	}
	m := assemble(name)
	if m == nil || isStray(name) { // strays are not kept, as a script can name any number of them
		return m
	}
	first, _ := modules.LoadOrStore(name, m)
	return first.(*value.Module)
}

func assemble(name string) *value.Module {
	top, _, _ := strings.Cut(name, ".")
	m := &value.Module{Name: name, Missing: map[string]string{value.AnyName: leftOut(top)}}
	if text := standIn(name); text != "" {
		m.Source, m.Package = func() string { return text }, true
		return m
	}
	for _, ending := range []string{".py", "/__init__.py"} {
		path := "py/" + strings.ReplaceAll(name, ".", "/") + ending
		for _, files := range append([]embed.FS{sources}, added.sources...) {
			if _, err := fs.Stat(files, path); err == nil && !strings.Contains(name, "/") {
				m.Package = ending != ".py"
				m.Source = func() string { return string(fault.Must(files.ReadFile(path))) }
			}
		}
	}
	switch own := inGo(strings.TrimPrefix(name, "_")); {
	case added.inGo[name] != nil:
		m.Extend(added.inGo[name])
	case own == nil && m.Source == nil:
		return nil
	case own != nil && m.Source == nil:
		m.Extend(own)
	case own != nil:
		m.Extend(func() value.Members { return membersOf(find("_" + name)) })
	}
	return m
}

func membersOf(m *value.Module) value.Members {
	members := value.Members{}
	for _, name := range m.Names() {
		members[name], _ = m.Lookup(name)
	}
	return members
}

func leftOut(module string) string {
	if slices.Contains([]string{"numba", "pytest", "tqdm", "multiprocessing", "concurrent", "threading", "weakref", "gc", "signal", "cProfile", "pstats"}, module) {
		return "numjit has only a small stand-in for " + module
	}
	return "numjit has only the commonly used parts of " + module
}
