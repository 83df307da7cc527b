package interp

import (
	"runtime"
	"testing"
	"weak"

	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// crawl collects whatever a script could change, among all that two attributes lead to from the modules.
const crawl = `import sys
for name in """builtins collections csv datetime functools hashlib heapq io itertools json math numpy numpy.char numpy.fft numpy.linalg
        numpy.polynomial numpy.random numpy.strings operator os random re scipy.special struct time types typing""".split():
    __import__(name)
found, seen = [], {}
def is_mutable(x):
    if isinstance(x, np.ndarray): return x.flags.writeable
    if isinstance(x, (list, dict, set, bytearray, BaseException)) or hasattr(type(x), "__next__"): return True
    if isinstance(x, (np.ufunc, type(sys))):  # each run has its own attributes for those
        assert getattr(x, "_mark", found) is found
        x._mark = found
        return False
    try: object.__setattr__(x, "_mark", 1)
    except (AttributeError, TypeError): return False
    return True
def visit(path, x, depth):
    if isinstance(x, (str, int, float, complex, bytes, np.generic)) or seen.get(id(x), (-1,))[0] >= depth: return
    seen[id(x)] = depth, x
    if is_mutable(x): found.append((path, x))
    if isinstance(x, (tuple, list)):
        for item in x: visit(path + "[]", item, depth)
    elif type(x) is dict:
        for item in list(x.values()): visit(path + "[]", item, depth - 1) if depth else None
    elif depth:
        for name in dir(x):
            try: member = getattr(x, name)
            except Exception: continue
            visit(path + "." + name, member, depth - 1)
for name, module in list(sys.modules.items()):
    if name != "__main__": visit(name, module, 2)
found`

func TestRunsReachNoCommonMutableObject(t *testing.T) {
	program, err := Compile("crawl.py", crawl)
	if err != nil {
		t.Fatal(err)
	}
	owners := map[jitcode.Words]int{}
	for run := range 2 {
		s := NewSession(Config{JIT: JITOff})
		defer s.Close()
		found, err := s.Run(t.Context(), program)
		if err != nil {
			t.Fatal(err.(*Error).Traceback()) //nolint:errorlint // Run returns no other
		}
		for _, item := range found.(*value.List).Items {
			path, object := item.(value.Tuple)[0], jitcode.WordsOf(item.(value.Tuple)[1])
			if owner, known := owners[object]; known && owner != run {
				t.Errorf("runs share %v", path)
			}
			owners[object] = run
		}
	}
	if len(owners) < 100 {
		t.Errorf("only %d objects were found", len(owners))
	}
}

func TestClosedRunsLetGoOfInstancesWithFinalisers(t *testing.T) {
	program, err := Compile("del.py", "class A:\n    def __del__(self): pass\nkept = A()\nkept")
	if err != nil {
		t.Fatal(err)
	}
	s := NewSession(Config{})
	kept, err := s.Run(t.Context(), program)
	if s.Close(); err != nil {
		t.Fatal(err)
	}
	class := weak.Make(value.TypeOf(kept))
	for range 100 {
		if runtime.GC(); class.Value() == nil {
			return
		}
	}
	t.Error("the run is still alive")
}

func TestFunctionsAreCompiledWhenFirstCalled(t *testing.T) {
	program, err := Compile("lazy.py", "def f(): return 1\nf")
	if err != nil {
		t.Fatal(err)
	}
	s := NewSession(Config{})
	defer s.Close()
	result, err := s.Run(t.Context(), program)
	if err != nil {
		t.Fatal(err)
	}
	f, compilations := result.(*host.Function), 0
	compile := f.Compile
	f.Compile = func() *jitcode.Code { compilations++; return compile() }
	if err := s.Do(t.Context(), func(r *value.Run) { value.CallWith(r, f); value.CallWith(r, f) }); err != nil || compilations != 1 {
		t.Errorf("%d compilations, %v", compilations, err)
	}
}
