package script_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/numjit/numjit/ma"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/script"
)

func run(ctx context.Context, src string, vars map[string]any, options ...script.Option) (map[string]any, error) {
	p, err := script.Compile("t.py", src)
	if err != nil {
		return nil, err
	}
	return p.Run(ctx, vars, options...)
}

func raised(err error) string {
	if e, ok := errors.AsType[*script.Error](err); ok {
		return e.Type
	}
	return fmt.Sprint(err)
}

func TestVariables(t *testing.T) {
	in := map[string]any{"config": map[string]any{"sizes": []any{1, np.Tuple{2.5, "a", nil}}}, "small": int8(3)}
	out, err := run(t.Context(), `
import math
def f(): pass
config["sizes"].append(np.dtype("i1") == small.dtype)
cycle = []; cycle.append(cycle)
shared = ()
for i in range(200): shared = (shared, shared)
del small, i
`, in)
	want := map[string]any{"sizes": []any{1, np.Tuple{2.5, "a", nil}, true}}
	if err != nil || len(out) != 2 || out["shared"] == nil || !reflect.DeepEqual(out["config"], want) {
		t.Errorf("got %d variables, config = %v, %v", len(out), out["config"], err)
	}
	if n := len(in["config"].(map[string]any)["sizes"].([]any)); n != 2 {
		t.Errorf("the caller's list has %d items", n)
	}
	for _, bad := range []map[string]any{{"a b": 1}, {"a": make(chan int)}, {"a": (*np.Array)(nil)}} {
		if _, err := run(t.Context(), "", bad); raised(err) != "ValueError" && raised(err) != "TypeError" {
			t.Errorf("%v: got %v", bad, err)
		}
	}
}

func TestAnyMapWithStringKeysIsADict(t *testing.T) {
	vars := map[string]any{"rate": map[string]float64{"a": 2}, "data": map[string]*np.Array{"x": np.Arange(4)}}
	if got, err := script.Eval(t.Context(), "float(data['x'].sum() * rate['a'])", vars); got != 12.0 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestErrors(t *testing.T) {
	_, err := run(t.Context(), "def f(a):\n  return a + np.ones(3)\nf(np.ones(2))", nil)
	e, _ := errors.AsType[*script.Error](err)
	if !errors.Is(err, np.ErrShape) || !strings.HasPrefix(err.Error(), "t.py:2: ValueError: ") || !strings.Contains(e.Traceback(), "f(np.ones(2))") {
		t.Errorf("got %v", err)
	}
	for expr, want := range map[string]string{"x = 1": "SyntaxError", "1 +": "SyntaxError", "len": "TypeError"} {
		if _, err := script.Eval(t.Context(), expr, nil); raised(err) != want {
			t.Errorf("%s: got %v", expr, err)
		}
	}
	if _, err := script.Eval(t.Context(), "1", nil, script.WithMemoryLimit(0)); err == nil {
		t.Error("a memory limit of 0 was accepted")
	}
}

func TestInputsAreReadOnly(t *testing.T) {
	data := []float64{1, 2, 3, 4}
	vars := map[string]any{"x": np.Wrap(data, 4).Index(np.To(2)), "s": data, "nested": []any{np.Wrap(data, 4)}}
	for _, src := range []string{
		"x[0] = 0", "x += 1", "s[::-1][0] = 0", "nested[0].fill(0)", "np.negative(x, out=x)", "x.base[:] = 0",
		"x.flags.writeable = True", "x.base.setflags(write=True)", "x.flat[0] = 0", "x.view('u1')[7] = 0",
		"y = np.zeros(2)\nfor a in [y] * 5000 + [x]: a[0] = 0.0",
	} {
		if _, err := run(t.Context(), src, vars); raised(err) != "ValueError" || !slices.Equal(data, []float64{1, 2, 3, 4}) {
			t.Fatalf("%s: got %v, and the data is %v", src, err, data)
		}
	}
	if _, err := run(t.Context(), "x.base[:] = 0; s[3] = 9; x.shape = (2, 1)", vars, script.WithWriteableInputs()); err != nil || !slices.Equal(data, []float64{0, 0, 3, 4}) {
		t.Errorf("got %v, and the data is %v", err, data)
	}
}

func TestLimits(t *testing.T) {
	for src, want := range map[string]string{
		"np.zeros(10**7)":                                                 "MemoryError",
		"[np.ones(1000) for i in range(10**6)]":                           "MemoryError",
		strings.Repeat("x = big + 1\n", 9999):                             "MemoryError",
		"[0] * 10**9":                                                     "MemoryError",
		"s = 'x'\nwhile True: s += s":                                     "MemoryError",
		"x = None\nwhile True: x = (x,)":                                  "MemoryError",
		"f = None\nwhile True: f = lambda f=f: 0":                         "MemoryError",
		"{i: i for i in range(10**9)}":                                    "MemoryError",
		"(big[:, None] * big).copy()":                                     "MemoryError",
		"def f(n): return f(n + 1)\nf(0)":                                 "RecursionError",
		"x = []\nfor i in range(999): x = [x]\nrepr(x)":                   "RecursionError",
		"g = iter([1])\nfor i in range(999): g = (v for v in g)\nnext(g)": "RecursionError",
		"while True: print('spam')":                                       "OSError",
		"for i in range(100): np.ones(10**5) + big[0]":                    "<nil>",
	} {
		var out strings.Builder
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		_, err := run(ctx, src, map[string]any{"big": make([]float64, 1<<20)},
			script.WithMemoryLimit(4<<20), script.WithRecursionLimit(200), script.WithOutput(&out), script.WithOutputLimit(12))
		cancel()
		if raised(err) != want || out.Len() > 12 {
			t.Errorf("%.80s: got %v after %d bytes of output, want %s", src, err, out.Len(), want)
		}
	}
}

func TestCancellation(t *testing.T) {
	for _, src := range []string{
		"while True: pass",
		"while True:\n try:\n  while True: pass\n except BaseException: pass",
		"def f():\n try: f()\n finally: f()\nf()",
		"any(x < 0 for x in range(10**18))",
		"np.sin(np.broadcast_to(1.0, (10**6, 10**6))).sum()",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		_, err := run(ctx, src, nil)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v", src, err)
		}
	}
}

func TestConcurrentRunsShareNothing(t *testing.T) {
	p, err := script.Compile("t.py", "total = 0\nfor i in range(3000): total += n\nf'{total} {(np.int8([1]) + 300.0 * np.float32(1)).size} {(np.float32([1]) + np.float64(1)).dtype}'")
	if err != nil {
		t.Fatal(err)
	}
	var runs sync.WaitGroup
	for n := range 8 {
		runs.Go(func() {
			promotion, dt := "weak", "float64"
			if n%2 == 1 {
				promotion, dt = "value", "float32"
			}
			got, err := p.Eval(t.Context(), map[string]any{"n": n}, script.WithPromotion(promotion), script.WithJIT(n < 6))
			if want := fmt.Sprint(3000*n, " 1 ", dt); got != want {
				t.Errorf("got %v, %v; want %s", got, err, want)
			}
		})
	}
	runs.Wait()
}

func TestFusionAcrossStatements(t *testing.T) {
	const formula = "def f(a, b):\n d = a - b\n e = d * 2\n e = e + 1\n %s\n return np.sqrt(e)\nstr(f(a, a * 0))"
	kernels := func(statement string) int {
		var explained writeCounter
		got, err := script.Eval(t.Context(), fmt.Sprintf(formula, statement), map[string]any{"a": np.Wrap([]float64{4, 12}, 2)},
			script.WithExplain(&explained), script.WithWriteableInputs())
		if got != "[3. 5.]" {
			t.Errorf("with %s: got %v, %v", statement, got, err)
		}
		return int(explained)
	}
	if n := kernels("pass"); n != 2 {
		t.Errorf("%d kernels ran, want one for the argument and one for the function", n)
	}
	kernels("_ = a.fill(0)")
	kernels("_ = np.negative(a, out=a)")
}

type writeCounter int

func (w *writeCounter) Write(p []byte) (int, error) {
	*w++
	return len(p), nil
}

// No script may crash the host, outlast its context or reach a fault of ours.
func FuzzRun(f *testing.F) {
	for _, src := range []string{
		"x[1:] += x[:-1] * 2; print(x.reshape(2, -1).T.sum(axis=0), f'{x[0]:>{5}.2f}')",
		"def f(a, *b, c=1, **d):\n  try: return [a ** i for i in b if i]\n  finally: del c\nf(x, 1, -2, e=3)",
		"for i, (a, b) in enumerate(zip(x, 'abc')):\n  while i < 3: i += 1; {b: a}[b] // i",
		"with np.errstate(all='ignore'): np.where(x > 1, x.astype('u1') << 9, np.float16(2) / 0)[::-1, None]",
		"sorted((lambda v: -v)(k) for k in {1, 2.5, True})[0:2], '%5d' % 3, 2 ** 63 - 1 | 7",
		"class A(dict, metaclass=type):\n  __slots__ = 'a',\n  @property\n  def p(s): return super().get(1, 3 ** 99)\n  def __del__(s): s.a\nA().p",
		"def g[T](n):\n  try: k = yield from g(n - 1) if n else x\n  except* (KeyError, OSError) as e: raise e from None\nh = g(2); next(h); h.throw(KeyError)",
		"match {'k': [1, x]}:\n  case {'k': [1 | 2 as a, *_], **r} if a: exec('b = a')\n  case int(n) | str(n): eval(n)",
	} {
		f.Add(src)
	}
	f.Fuzz(func(t *testing.T, src string) {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		_, err := run(ctx, src, map[string]any{"x": []float64{1, 2, 3, 4}}, script.WithMemoryLimit(16<<20), script.WithWriteableInputs())
		if e, ok := errors.AsType[*script.Error](err); err != nil && !ok {
			t.Errorf("got %T: %v", err, err)
		} else if ok && e.Type == "SystemError" {
			t.Error(e.Traceback())
		}
	})
}

// These have no conformance case, as NumPy goes by the data under the mask.
func TestMasksThatNumPyDrops(t *testing.T) {
	x := ma.NewArray([]int{4, 700, 0, -5}, []bool{false, true, false, false})
	const join = `from numpy.lib.recfunctions import join_by, merge_arrays
left = merge_arrays([x[:2], np.array([1, 2])], usemask=True)
str(join_by("f0", left, np.array([(700, 3)], [("f0", int), ("z", int)]), "outer"))`
	for code, want := range map[string]string{
		"str(np.diff(x, prepend=0))": "[4 -- -- -5]",
		join:                         "[(4, 1, --) (700, --, 3) (--, 2, --)]",
	} {
		if got, err := script.Eval(t.Context(), code, map[string]any{"x": x}); err != nil || got != want {
			t.Errorf("%s: got %v, %v, want %s", code, got, err, want)
		}
	}
}

func TestMaskedArraysCrossBothWays(t *testing.T) {
	x := ma.NewArray([]float64{4, 9, -1}, []bool{false, true, false})
	got, err := script.Eval(t.Context(), "np.ma.sqrt(x)", map[string]any{"x": x})
	if root, ok := got.(*ma.Array); err != nil || !ok || root.String() != "[2.0 -- --]" {
		t.Errorf("got %v, %v", got, err)
	}
	got, err = script.Eval(t.Context(), "np.ma.array([(1, 2), (3, 4)], mask=[(0, 1), (0, 0)], dtype='i4,i4')", nil)
	if records, ok := got.(*ma.Array); err != nil || !ok || records.Mask().String() != "[ True False]" {
		t.Errorf("a record with a masked field must be masked: got %v, %v", got, err)
	}
	if _, err := script.Eval(t.Context(), "x[0] = np.ma.masked", map[string]any{"x": x}); err == nil || x.String() != "[4.0 -- -1.0]" {
		t.Errorf("the script wrote to the caller's mask: %v, %v", x, err)
	}
}
