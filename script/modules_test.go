package script_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/numjit/numjit/script"
)

func raisedType(err error) string {
	if e, ok := errors.AsType[*script.Error](err); ok {
		return e.Type
	}
	return ""
}

func TestTheProcessIsHiddenUnlessGranted(t *testing.T) {
	t.Setenv("NUMJIT_SECRET", "1")
	const source = "import os, sys\nprint('e', file=sys.stderr)\nrepr((sys.argv, dict(os.environ), sys.stdin.read(), os.getcwd(), os.path.exists('.')))"
	if got, err := script.Eval(t.Context(), source, nil); got != "([''], {}, '', '.', False)" {
		t.Errorf("without grants: %v, %v", got, err)
	}
	var stderr strings.Builder
	got, err := script.Eval(t.Context(), source, nil,
		script.WithArgs("m.py", "-n"), script.WithEnvironment("A=b=c"), script.WithInput(strings.NewReader("in")), script.WithErrorOutput(&stderr))
	if got != "(['m.py', '-n'], {'A': 'b=c'}, 'in', '.', False)" || stderr.String() != "e\n" {
		t.Errorf("with grants: %v, %q, %v", got, stderr.String(), err)
	}
}

func TestModulesKeepToTheGrantedFolder(t *testing.T) {
	outer := t.TempDir()
	inner := filepath.Join(outer, "inner")
	if err := errors.Join(os.Mkdir(inner, 0o777), os.WriteFile(filepath.Join(outer, "secret"), nil, 0o666)); err != nil {
		t.Fatal(err)
	}
	root, err := os.OpenRoot(inner)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	const imports = "import os, gzip, shutil, pathlib, tempfile, logging\n"
	for _, call := range []string{
		"os.listdir('..')", "os.stat('../secret')", "os.remove('../secret')", "os.mkdir('../d')", "os.chdir('..')", "os.rename('../secret', 'here')",
		"gzip.open('../z', 'w')", "shutil.copy('../secret', '.')", "pathlib.Path('../secret').read_text()", "tempfile.mkdtemp(dir='..')",
		"logging.FileHandler('../log')", "os.listdir(outer)", "tempfile.mkstemp(dir='..')",
		"os.read(3, 1)", "os.close(4)", "open(5, 'w')",
	} {
		for _, grant := range []script.Option{{}, script.WithRoot(root)} {
			if _, err := script.Eval(t.Context(), imports+call, map[string]any{"outer": outer}, grant); raisedType(err) != "OSError" && raisedType(err) != "PermissionError" {
				t.Errorf("%s: %v", call, err)
			}
		}
	}
	const unclosed = "f = open('a', 'w'); f.write('kept'); g = gzip.open('b', 'wb'); g.write(b'too'); d = tempfile.TemporaryDirectory(); 1/0"
	if _, err := script.Eval(t.Context(), imports+unclosed, nil, script.WithRoot(root)); raisedType(err) != "ZeroDivisionError" {
		t.Fatal(err)
	}
	got, err := script.Eval(t.Context(), imports+"f'{os.listdir()} {open(\"a\").read()} {gzip.open(\"b\").read()}'", nil, script.WithRoot(root))
	if got != "['a', 'b'] kept b'too'" {
		t.Errorf("after a run that failed with files open: %v, %v", got, err)
	}
	if _, err := script.Eval(t.Context(), "[open('a') for _ in range(1000)]", nil, script.WithRoot(root)); raisedType(err) != "OSError" {
		t.Errorf("a thousand open files: %v", err)
	}
	if _, err := script.Eval(t.Context(), "sum(len(open('a').read()) for _ in range(1000))", nil, script.WithRoot(root)); err != nil {
		t.Errorf("a thousand dropped files: %v", err)
	}
}

func TestModulesObeyTheLimits(t *testing.T) {
	const imports = "import collections, copy, csv, functools, gzip, io, itertools, json, pickle, random, re, struct, sys, zlib, base64\n"
	for source, want := range map[string]string{
		"re.match('(a+)+b', 'a' * 99)":                                                                             "KeyboardInterrupt",
		"collections.deque(itertools.count(), 1)":                                                                  "KeyboardInterrupt",
		"next(itertools.filterfalse(None, itertools.repeat(1)))":                                                   "KeyboardInterrupt",
		"random.gammavariate(float('nan'), 1)":                                                                     "KeyboardInterrupt",
		"re.match('(?:a|b)*c', 'ab' * 2000000)":                                                                    "MemoryError",
		"re.sub('a', 'b' * 10**6, 'a' * 10**6)":                                                                    "MemoryError",
		"struct.pack('99999999999x')":                                                                              "MemoryError",
		"f = io.BytesIO(); f.seek(10**12); f.write(b'a')":                                                          "MemoryError",
		"gzip.decompress(gzip.compress(bytes(10**6), 1) * 1000)":                                                   "MemoryError",
		"json.dumps(functools.reduce(lambda x, _: [x, x], range(99), 'a' * 999))":                                  "MemoryError",
		"zlib.decompress(b'\\xed\\xc1\\x01\\x01\\0\\0\\0\\x80\\x90\\xfe\\xaf\\xee\\x08\\x0a' + bytes(10**5), -15)": "MemoryError",
		"base64.b64encode(bytes(2 * 10**7))":                                                                       "MemoryError",
		"random.getrandbits(10**12)":                                                                               "MemoryError",
		"next(itertools.product('ab', repeat=10**12))":                                                             "MemoryError",
		"pickle.loads(b'N' * 10**7)":                                                                               "MemoryError",
		"json.loads('[' * 10**6)":                                                                                  "RecursionError",
		"copy.deepcopy(functools.reduce(lambda x, _: [x], range(9999), 0))":                                        "RecursionError",
		"pickle.dumps(functools.reduce(lambda x, _: [x], range(9999), 0))":                                         "RecursionError",
		"next(functools.reduce(lambda x, _: itertools.chain(x), range(9999), 'a'))":                                "RecursionError",
		"sys.setrecursionlimit(10**6); f = lambda n: n and f(n - 1); f(2000)":                                      "RecursionError",
	} {
		patience := time.Minute
		if want == "KeyboardInterrupt" {
			patience = 100 * time.Millisecond
		}
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		if _, err := script.Eval(ctx, imports+source, nil, script.WithMemoryLimit(32<<20)); raisedType(err) != want {
			t.Errorf("%s: got %v, not %s", source, err, want)
		}
		cancel()
	}
}

func TestPicklesCallNothingButConstructors(t *testing.T) {
	const source = `import pickle, os, functools
def own(): raise SystemExit
class Own:
    def method(self): raise SystemExit
pickle.loads(text.encode())`
	for text, named := range map[string]string{
		"cos\nremove\n(Vx\ntR.":                       "os.remove",
		"cbuiltins\neval\n(V1\ntR.":                   "builtins.eval",
		"cbuiltins\ntype\n.":                          "builtins.type",
		"cnumpy\nload\n.":                             "numpy.load",
		"cfunctools\npartial\n.":                      "functools.partial",
		"cabsent\nThing\n.":                           "absent.Thing",
		"c__main__\nos.remove\n.":                     "os.remove",
		"c__main__\nown\n)R.":                         "own",
		"c__main__\nOwn.method\n(NtR.":                "method",
		"cnumpy\nsin\n(I1\ntR.":                       "sin",
		"ccopyreg\n__newobj__\n(cnumpy\nndarray\ntR.": "ndarray",
		"c__main__\nOwn\n(dVmethod\nNsb.":             "only data",
	} {
		_, err := script.Eval(t.Context(), source, map[string]any{"text": text})
		if raisedType(err) != "UnpicklingError" || !strings.Contains(err.Error(), named) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestPicklesLendNoFunctionToAConstructor(t *testing.T) {
	const source = `import pickle
called = []
def own(*args): called.append(1)
try: pickle.loads(text.encode())
except Exception: pass
len(called)`
	for _, text := range []string{
		"cbuiltins\ndict\n(ccollections\nChainMap\n(ccollections\ndefaultdict\n(c__main__\nown\ntR(dVa\nI1\nstRtR.",
		"cbuiltins\ndict\n(ctypes\nSimpleNamespace\n)R(dVkeys\nc__main__\nown\nsbtR.",
		"cbuiltins\ndict\n(ctypes\nSimpleNamespace\n((dVkeys\nc__main__\nown\nstRtR.",
		"cnumpy.random._pickle\n__generator_ctor\n(VPCG64\nc__main__\nown\ntR.",
	} {
		if calls, err := script.Eval(t.Context(), source, map[string]any{"text": text}); calls != 0 {
			t.Errorf("%q: %v calls, %v", text, calls, err)
		}
	}
}

func TestReloadReadsTheFileAgain(t *testing.T) {
	root, err := os.OpenRoot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	const source = `import importlib, pathlib
pathlib.Path('own.py').write_text('x = 1')
import own
pathlib.Path('own.py').write_text('x = 2')
importlib.reload(own).x`
	if got, err := script.Eval(t.Context(), source, nil, script.WithRoot(root), script.WithModules(root.FS())); got != 2 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestStandInsAndAbsentParts(t *testing.T) {
	const source = `from numba import njit, jit, vectorize, prange, float64
from tqdm.auto import tqdm, trange
@njit(float64(float64[:]), parallel=True)
def total(x):
    s = 0.0
    for i in prange(len(x)): s += x[i]
    return s
halve = vectorize(['float32(float32)'])(lambda x: x / 2)
f"{total(np.ones(3))} {jit(lambda: 1)()} {halve(np.arange(2))!r} {sum(tqdm([1, 2], desc='d', ncols=9))} {list(trange(2))}"`
	if got, err := script.Eval(t.Context(), source, nil); got != "3.0 1 array([0. , 0.5], dtype=float32) 3 [0, 1]" {
		t.Errorf("got %v, %v", got, err)
	}
	for source, want := range map[string]string{
		"import pandas; 0": "'pandas': it is not part of numjit", "import numba.cuda; 0": "stand-in for numba",
		"import urllib.request; urllib.request.urlopen()": "cannot open connections", "import subprocess; subprocess.run()": "cannot run other programs",
		"from tkinter import *\n0": "opens no window", "import tarfile\nclass A(tarfile.TarFile): pass\nA()": "tarfile.TarFile: numjit leaves this module out",
		"from xml.dom.minidom import parse\nparse('a')": "xml.dom.minidom.parse: numjit leaves this module out", "import msvcrt; 0": "No module named 'msvcrt'",
		"import lzma; 0": "No module named 'lzma'", // Python may be built without it, so programs test for it
		"import zipfile; zipfile.ZipFile('a.zip', 'w')": "PermissionError",
		"import queue; queue.Queue().get()":             "would wait for ever", "import zlib; zlib.compressobj": "'compressobj'",
		"import os; os.getloadavg": "'getloadavg'; numjit has only the commonly used parts of os",
	} {
		if _, err := script.Eval(t.Context(), source, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", source, err)
		}
	}
}

// FuzzModules gives text to each parser, which may raise only the exceptions that it has in Python.
func FuzzModules(f *testing.F) {
	program, err := script.Compile("fuzz", `import csv, datetime, json, pickle, re, struct
def repacked():
    values = struct.unpack_from(a, b.encode())
    assert repr(struct.unpack(a, struct.pack(a, *values))) == repr(values)
def reloaded():
    x = json.loads(a)
    assert repr(json.loads(json.dumps(x))) == repr(x)
for parse, errors in [
    (repacked, struct.error), (reloaded, ValueError), (lambda: re.sub(a, b, a + b), (re.error, IndexError)),
    (lambda: list(csv.reader([a, b], escapechar='\\')), csv.Error), (lambda: pickle.loads(data), Exception),
    (lambda: datetime.datetime.strptime(a, b), (ValueError, OverflowError)), (lambda: datetime.datetime.fromisoformat(a), ValueError),
]:
    try: parse()
    except errors: pass
    except (MemoryError, RecursionError): pass
`)
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range [][2]string{
		{"<2h3sxe?4p", "0123456789abcdefgh"}, {`{"a": [1.5e3, "\u00e9", null]}`, ""}, {`(?P<n>a+)|\b`, `\g<n>\1\n`}, {`"a""b",\,c`, `"`},
		{"2024-02-29T01:02+03:00", "%Y-%m-%dT%H:%M%z"}, {"ccollections\ndeque\n((lI1\natR.", ""},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		vars := map[string]any{"a": strings.ToValidUTF8(a, "?"), "b": strings.ToValidUTF8(b, "?"), "data": []byte(a)}
		if _, err := program.Run(ctx, vars, script.WithMemoryLimit(32<<20)); err != nil && ctx.Err() == nil {
			t.Error(err)
		}
	})
}

func TestAdditionsToAModuleBelongToOneRun(t *testing.T) {
	for range 2 {
		if got, err := script.Eval(t.Context(), "had = hasattr(np, 'mine')\nnp.mine = 1\nf'{had} {np.mine}'", nil); got != "False 1" {
			t.Errorf("got %v, %v", got, err)
		}
	}
	for source, want := range map[string]string{
		"np.pi = 3\n0": "read-only", "np.sum = max\n0": "read-only", "np.ma = 1\n0": "read-only",
		"for i in range(300): setattr(np, f'a{i}', [i] * 100_000)\n0": "memory limit",
	} {
		if _, err := script.Eval(t.Context(), source, nil, script.WithMemoryLimit(16<<20)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestImportingAllOfNumPyLeavesItsSlowPartsForLater(t *testing.T) {
	const source = `from numpy import *
import sys
loaded = lambda: [name for name in ("numpy.ma", "numpy.testing", "numpy._subclasses") if name in sys.modules]
f"{loaded()} {ma.masked} {loaded()}"`
	if got, err := script.Eval(t.Context(), source, nil); got != "[] -- ['numpy.ma', 'numpy._subclasses']" {
		t.Errorf("got %v, %v", got, err)
	}
}
