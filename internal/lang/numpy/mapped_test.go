package numpy

import (
	"errors"
	"flag"
	"math/rand/v2"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

var sweepRounds = flag.Int("sweep", 3, "how often to call each function with each kind of closed array")

// closedArrays returns a function that gives new views of a map that has been closed.
func closedArrays(t *testing.T) func(dt string, shape ...int) *np.Array {
	m, err := npio.Map(filepath.Join(t.TempDir(), "closed"), np.WithMode("w+"), np.WithShape(1<<16))
	if err != nil {
		t.Fatal(err)
	}
	if err := m.Close(); err != nil {
		t.Fatal(err)
	}
	return func(dt string, shape ...int) *np.Array {
		return (*np.Array)(header(m.Array()).CheckedView(dtype.MustParse(dt), 0, shape, nil))
	}
}

// A Go program does not ask to survive memory faults, so each function must do so itself
// before it touches a mapped array. The bindings are the list of all functions.
func TestEveryFunctionGuardsMappedMemory(t *testing.T) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true)) // so that a lapse is reported, and no crash
	closed, r, random := closedArrays(t), newRun(t), rand.New(rand.NewPCG(1, 2))
	kinds := []func() *np.Array{
		func() *np.Array { return closed("f8", 3) }, func() *np.Array { return closed("i8", 3) }, func() *np.Array { return closed("f8", 3, 3) },
		func() *np.Array { return closed("?", 3) }, func() *np.Array { return closed("i8") }, func() *np.Array { return closed("f8") },
		func() *np.Array { return closed("u1", 3) }, func() *np.Array { return closed("c16", 3, 3) }, func() *np.Array { return closed("U2", 3) },
		func() *np.Array { return closed("M8[D]", 3) }, func() *np.Array { return closed("i4,f4", 3) }, func() *np.Array { return closed(">f4", 3) },
		func() *np.Array { return closed("f8", 1) }, func() *np.Array { return closed("f4", 40, 40) }, func() *np.Array { return closed("M8[D]") },
	}
	others := []any{0, 1, 2, 0.5, np.Arange(3), np.Arange(3.0), np.Eye(3), np.Ones(dtype.Bool, 3), "a", dtype.Float32}
	seen, refusals := map[string]bool{}, 0
	try := func(name string, f func()) {
		defer func() {
			raised := recover()
			if err, ok := raised.(error); ok && errors.Is(err, fault.IO) {
				refusals++
			}
			if _, unguarded := raised.(interface{ Addr() uintptr }); unguarded {
				_, stack, _ := strings.Cut(string(debug.Stack()), "\npanic(")
				if lines := strings.Split(stack, "\n"); !seen[lines[3]+lines[5]] {
					seen[lines[3]+lines[5]] = true
					t.Errorf("%s touches mapped memory without core.Guard:\n%s", name, strings.Join(lines[2:min(16, len(lines))], "\n"))
				}
			}
		}()
		f()
	}
	sweep := func(name string, lookup func(a *np.Array) any, own bool) {
		for _, kind := range kinds {
			for round := range *sweepRounds {
				args := make([]any, round%3+1)
				for i := range args {
					args[i] = others[random.IntN(len(others))]
					if random.IntN(3) == 0 {
						args[i] = kind()
					}
				}
				args[random.IntN(len(args))] = kind()
				if !own {
					args = args[1:]
				}
				try(name, func() { value.Repr(r, value.Call(r, lookup(kind()), args, nil)) })
			}
		}
	}
	for _, module := range bind.Modules() {
		for _, name := range bind.Lookup(module).Names() {
			if fn := value.GetAttr(r, bind.Lookup(module), name); strings.HasPrefix(module, "numpy") && value.IsCallable(fn) {
				sweep(module+"."+name, func(*np.Array) any { return fn }, true)
			}
		}
	}
	for _, name := range value.Dir(ndarray) {
		sweep("ndarray."+name, func(a *np.Array) any { return value.GetAttr(r, a, name) }, false)
	}
	for _, name := range value.Dir(value.GetAttr(r, numpy, "add")) {
		sweep("add."+name, func(*np.Array) any { return value.GetAttr(r, value.GetAttr(r, numpy, "add"), name) }, true)
	}
	for _, kind := range kinds {
		for _, x := range append(slices.Clip(others), kind(), value.Ellipsis) {
			try("indexing", func() { value.Repr(r, value.GetItem(r, kind(), x)) })
			try("indexing", func() { value.GetItem(r, x, kind()) })
			try("assignment", func() { value.SetItem(r, kind(), x, 1) })
			try("assignment", func() { value.SetItem(r, x, kind(), 1) })
			try("assignment", func() { value.SetItem(r, x, 0, kind()) })
			try("assignment", func() { value.SetItem(r, np.Arange(3), x, kind()) })
			for op := range value.Neg {
				try(op.String(), func() { value.Binary(r, op, kind(), x) })
			}
		}
	}
	if refusals < 1000 {
		t.Errorf("only %d calls reached the closed memory", refusals)
	}
}
