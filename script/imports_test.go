package script_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/script"
)

func modulesOf(namesAndTexts ...string) script.Option {
	folder := fstest.MapFS{}
	for i := 0; i < len(namesAndTexts); i += 2 {
		folder[namesAndTexts[i]] = &fstest.MapFile{Data: []byte(namesAndTexts[i+1])}
	}
	return script.WithModules(folder)
}

func TestPackages(t *testing.T) {
	modules := modulesOf(
		"pkg/__init__.py", "from .core import value\n__all__ = ['value', 'extra']",
		"pkg/core.py", "from . import util\nfrom .sub.deep import depth\nvalue = util.double(depth)",
		"pkg/util.py", "def double(x): return 2 * x",
		"pkg/extra.py", "name = __name__, __package__",
		"pkg/sub/deep.py", "from ..util import double\ndepth = double(5)",
		"pkg/far.py", "from ... import x",
	)
	for source, want := range map[string]string{
		"import pkg\npkg.value":                                       "20",
		"import pkg.sub.deep\npkg.sub.deep.depth":                     "10",
		"import pkg.sub.deep as d\nd.__name__, d.__file__":            "[pkg.sub.deep pkg/sub/deep.py]",
		"from pkg import *\nvalue, extra.name":                        "[20 [pkg.extra pkg]]",
		"from pkg import extra, util\nimport pkg\npkg.util is util":   "true",
		"import pkg\nhasattr(pkg, 'extra'), pkg.__path__":             "[false [pkg]]",
		"import pkg.far\n0":                                           "ImportError: attempted relative import beyond top-level package",
		"from pkg import nothing\n0":                                  "ImportError: cannot import name 'nothing' from 'pkg'",
		"import pkg.nothing\n0":                                       "ModuleNotFoundError: No module named 'pkg.nothing'",
		"import pkg\npkg.__path__[0] = '../pkg'\nimport pkg.extra\n0": "ModuleNotFoundError",
	} {
		result, err := script.Eval(t.Context(), source, nil, modules)
		if err != nil {
			result = err
		}
		if got := fmt.Sprint(result); got != want && (err == nil || !strings.Contains(got, want)) {
			t.Errorf("%q gives %s, not %s", source, got, want)
		}
	}
}

func TestTracebacksCrossFiles(t *testing.T) {
	_, err := script.Eval(t.Context(), "import lib\ntry:\n    lib.f()\nexcept KeyError as e:\n    raise lib.Oops('outer') from e\n0", nil,
		modulesOf("lib.py", "class Oops(Exception): pass\ndef f():\n    return {}['k']"))
	e, _ := errors.AsType[*script.Error](err)
	if e == nil || e.Type != "Oops" || e.Line != 5 {
		t.Fatal(err)
	}
	text := e.Traceback()
	for _, part := range []string{`"<expr>", line 3`, `"lib.py", line 3, in f`, "return {}['k']", "KeyError: 'k'", "direct cause", "line 5", "\nlib.Oops: outer\n"} {
		var found bool
		if _, text, found = strings.Cut(text, part); !found {
			t.Fatalf("no %q at its place in\n%s", part, e.Traceback())
		}
	}
	_, err = script.Eval(t.Context(), "import bad\n0", nil, modulesOf("bad.py", "\nx = = 1"))
	if e, _ := errors.AsType[*script.Error](err); e == nil || e.Type != "SyntaxError" || e.File != "bad.py" || e.Line != 2 {
		t.Errorf("a mistake in a module gives %v", err)
	}
}

func TestImportsNeedAGrant(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "secret.py"), []byte("x = 1"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	for _, options := range [][]script.Option{nil, {modulesOf("pkg/__init__.py", "")}} {
		for _, source := range []string{
			"import secret", "__import__(folder + '/secret')", "exec('import secret', {})",
			"import pkg\npkg.__path__.append(folder)\nimport pkg.secret",
		} {
			_, err := script.Eval(t.Context(), source+"\n0", map[string]any{"folder": dir}, options...)
			if err == nil || !strings.Contains(err.Error(), "ModuleNotFoundError") {
				t.Errorf("%q gives %v", source, err)
			}
		}
	}
}

func TestRunsShareNothing(t *testing.T) {
	program, err := script.Compile("state", `
import builtins, counter
class Mine(ValueError): pass
for target in (int, type, ValueError, np.ndarray, len, list.append, object.__init_subclass__, type(lambda: 0), NotImplemented):
    for store in (setattr, object.__setattr__, type.__setattr__, lambda t, k, v: t.__dict__.__setitem__(k, v)):
        try: store(target, "mark", 1)
        except (TypeError, AttributeError): pass
    assert not hasattr(target, "mark"), target
assert not any(hasattr(x, "mark") for x in (builtins, np, np.sin)) and Mine not in ValueError.__subclasses__()
builtins.mark = np.mark = np.sin.mark = 1
counter.Box.n += 1
counter.n += 1
counter.n + counter.Box.n`)
	if err != nil {
		t.Fatal(err)
	}
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			if got, err := program.Eval(t.Context(), nil, modulesOf("counter.py", "n = 0\nclass Box: n = 0")); got != 2 {
				t.Errorf("got %v, %v", got, err)
			}
		})
	}
	runs.Wait()
}

func TestHooksCannotOutlastTheContext(t *testing.T) {
	for _, source := range []string{
		"class A:\n def __getattr__(s, n):\n  while True: pass\nwhile True: hasattr(A(), 'x')",
		"class A:\n def __enter__(s): pass\n def __exit__(s, *a):\n  while True: pass\nwhile True:\n try:\n  with A(): 1 / 0\n except BaseException: pass",
		"def g():\n while True:\n  try: yield\n  except BaseException: pass\nall(not x for x in g())",
		"class A:\n def __getitem__(s, i): return 0\n1 in A()",
		"class E(Exception):\n def __str__(s):\n  while True: pass\nraise E",
		"while True: eval('1')",
		"g = ValueError()\nfor _ in range(60): g = ExceptionGroup('', [g, g])\ng.split(KeyError)",
		"class A:\n def __del__(s):\n  while True: pass\na = A()",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		if _, err := script.Eval(ctx, source+"\n0", nil); err == nil || ctx.Err() == nil {
			t.Errorf("%q gives %v", source, err)
		}
		cancel()
	}
}

func TestObjectsCountAsMemory(t *testing.T) {
	for _, source := range []string{
		"class N: pass\nhead = None\nwhile True:\n n = N(); n.next = head; head = n",
		"def g(x): yield x\nx = None\nwhile True: x = g(x)",
		"x = None\nwhile True: x = type('A', (), {'x': x})",
		"class A: pass\nfor i in range(10**9): setattr(A, f'a{i}', i)",
		"for i in range(10**9): globals()[f'a{i}'] = i",
		"fs = []\nwhile True: fs.append(eval('lambda x: x + x * x - x'))",
		"e = None\nwhile True:\n try: raise ValueError from e\n except ValueError as new: e = new",
		"exec('x = 1\\n' * 500000)",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		if _, err := script.Eval(ctx, source+"\n0", nil, script.WithMemoryLimit(4<<20)); err == nil || !strings.Contains(err.Error(), "MemoryError") {
			t.Errorf("%q gives %v", source, err)
		}
		cancel()
	}
}

func TestGoFunctions(t *testing.T) {
	type key struct{}
	errBusy := errors.New("busy")
	vars := map[string]any{
		"erf":    math.Erf,
		"modf":   math.Modf,
		"join":   strings.Join,
		"small":  func(n int8, more ...uint) int8 { return n + int8(len(more)) },
		"user":   func(ctx context.Context) any { return ctx.Value(key{}) },
		"double": func(a *np.Array) *np.Array { return np.Add(a, a) },
		"shape":  func(a *np.Array) *np.Array { return a.Reshape(7) },
		"total":  func(m map[string][]float64) float64 { return m["a"][0] + m["a"][1] },
		"echo":   func(x any) (any, error) { return x, nil },
		"fail":   func() error { return errBusy },
		"crash":  func() { panic("bug") },
		"tools":  map[string]any{"nothing": func() {}},
	}
	ctx := context.WithValue(t.Context(), key{}, "ada")
	for source, want := range map[string]any{
		"erf(0), erf(np.float32(0)), modf(2.5)":                np.Tuple{0.0, 0.0, np.Tuple{2.0, 0.5}},
		"join(('a', 'b'), '-'), user(), erf.__name__":          np.Tuple{"a-b", "ada", "erf"},
		"small(1), small(1, 2, 3), tools['nothing']()":         np.Tuple{1, 3, nil},
		"double([1, 2]).tolist()":                              []any{2, 4},
		"total({'a': np.arange(2.0) + 1})":                     3.0,
		"echo([None, {'k': (1, 's')}]), echo(None)":            np.Tuple{[]any{nil, map[string]any{"k": np.Tuple{1, "s"}}}, nil},
		"sum(small(i % 9) for i in range(900))":                3600,
		"try: fail()\nexcept RuntimeError as e: m = str(e)\nm": "busy",
	} {
		if got, err := script.Eval(ctx, source, vars); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %#v, %v", source, got, err)
		}
	}
	for source, want := range map[string]string{
		"erf()": "TypeError", "erf(1, 2)": "TypeError", "erf(x=1)": "TypeError", "erf('1')": "TypeError", "echo(len)": "TypeError",
		"small(200)": "OverflowError", "small(1, -1)": "OverflowError", "small(1.5)": "TypeError", "shape([1])": "ValueError",
		"try: crash()\nexcept BaseException: pass\n0": "the Go function crash panicked: bug",
	} {
		if _, err := script.Eval(ctx, source, vars); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, not %s", source, err, want)
		}
	}
	if _, err := script.Eval(ctx, "fail()", vars); !errors.Is(err, errBusy) {
		t.Errorf("the cause is lost: %v", err)
	}
}

func ExampleWithModules() {
	modules := fstest.MapFS{"stats.py": {Data: []byte("def spread(x):\n    return float(x.max() - x.min())")}}
	vars := map[string]any{"x": []float64{3, 1, 8}, "log2": math.Log2}
	fmt.Println(script.Eval(context.Background(), "import stats\nlog2(stats.spread(x) + 1)", vars, script.WithModules(modules)))
	// Output: 3 <nil>
}
