package interp

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/np"
)

var holdersFlag = flag.Int("holders", 150, "how many random programs to run while dead buffers are overwritten")

// Whatever else a script holds, and wherever its array lies, each turn takes the buffer of the last but one.
func TestBuffersAreReused(t *testing.T) {
	const turns = 300
	const setup = `
import numpy as np
unrelated = (i for i in range(3))
history = [[i] for i in range(20000)]
history.append(history)
rng = np.random.default_rng(1)
class Field:
    def __init__(self): self.u = np.ones(70000)
    def moved(self, u): return np.roll(u, 1) + 1
    def step(self): self.u = self.moved(self.u)
def swap(a, b): return b, a + b
def closure():
    u = np.ones(70000)
    def step():
        nonlocal u
        u = u * 0.5
    return step
def counter():
    u = np.ones(70000)
    while True:
        u = u + 1
        yield float(u[0])
field, step, counts, u, v = Field(), closure(), counter(), np.ones(70000), np.ones(70000)
`
	for _, body := range []string{
		"u = np.sqrt(u + len(u))", "u, v = swap(u, v)", "field.step()", "step()", "next(counts)", "history.append((u + i).reshape(7, -1).sum(axis=1).max())",
		"u = rng.normal(size=u.shape) + np.random.rand(70000)", "u = np.maximum.accumulate(u[::-1].copy())",
		"field.small = v[:5000] * i", "field.small = v[:900].reshape(30, 30) @ v[:900].reshape(30, 30)",
	} {
		for _, mode := range []JITMode{JITOff, JITForce} {
			for _, loop := range []string{"for i in range(%d): %s", "def f(u, v):\n for i in range(%d): %s\nf(u, v)"} {
				recycler := new(core.Recycler)
				source := setup + fmt.Sprintf(loop, turns, body)
				if out := output(t, source, Config{JIT: mode, Recycler: recycler}); out != "" || recycler.Reused() < turns*9/10 {
					t.Errorf("%s, with the JIT %v: reused %d buffers in %d turns\n%s", fmt.Sprintf(loop, turns, body), mode, recycler.Reused(), turns, out)
				}
			}
		}
	}
}

// Neither a recording nor an expression that waits for operands holds many huge arrays.
func TestFewHugeBuffersAreInUse(t *testing.T) {
	const source = `
u = np.ones(1 << 20)
for i in range(6): u = (np.roll(u, 1) + np.roll(u, 2) + np.roll(u, 3) + np.roll(u, 4) + np.roll(u, 5)) / 5
del u
for n in range(3, 6):
    u = np.ones(n << 20)
    del u
print("done")`
	if out := output(t, source, Config{JIT: JITForce, MemoryLimit: 44 << 20}); out != "done\n" {
		t.Error(out)
	}
}

// holders are ways to keep the array X in H, each with the way to read it back.
var holders = [][2]string{
	{"H = X", "H"}, {"H = X[1:]", "H"}, {"H = X.reshape(2, -1).T", "H"}, {"H = (X, 1)", "H[0]"}, {"H = ((X, 1), 2)", "H[0][0]"},
	{"H = (((X,),),)", "H[0][0][0]"}, {"H = (X,) * 20", "H[11]"}, {"H = (0, 1, 2, 3, 4, 5, 6, 7, 8, X)", "H[9]"}, {"H = (X, [])", "H[0]"},
	{"H = [X]", "H[0]"}, {"H = [0]; H[0] = X", "H[0]"}, {"H = []; H.append(X)", "H[0]"}, {"H = []; H.extend(X.reshape(2, -1))", "H[1]"},
	{"H = {1: X}", "H[1]"}, {"H = {}; H[1] = X", "H[1]"}, {"H = dict(k=X)", "H['k']"}, {"H = [y for y in (X, X)]", "H[1]"},
	{"*H, = (X, 2)", "H[0]"}, {"H = list(X.reshape(2, -1))", "H[1]"}, {"H = np.split(X, 2)", "H[1]"}, {"H = np.meshgrid(X, X)", "H[0]"},
	{"H = divmod(X, 3)", "H[1]"}, {"H = X.flat", "H[:]"}, {"H = X.copy", "H()"}, {"H = np.nditer(X)", "H.operands[0]"},
	{"H = X.view('S8')", "H.view(float)"}, {"H = np.frombuffer(X)", "H"}, {"H = X + 1; H.resize(9, refcheck=False)", "H"}, {"H = ValueError(X)", "H.args[0]"},
	{"H = Box(X)", "H.item"}, {"H = Box(0); H.item = X", "H.item"}, {"H = Box(0); H.put(X)", "H.get()"}, {"H = Box(0); H.other = X", "H.other"},
	{"H = Box(0); H.item = X; H = [H]", "H[0].item"}, {"H = Box(0); H.watched = X", "H.log[0]"}, {"H = Box(0); H.item = (X, X)", "H.item[1]"},
	{"H = Box(0); H.item = X; H = dict(vars(H))", "H['item']"}, {"box.item = X; H = list(map(getattr, [box], ['item'])); box.item = 0", "H[0]"},
	{"publish(X); H = list(map(globals().get, ['published'])); publish(0)", "H[0]"}, {"H = type('T', (), {}); H.item = X", "H.item"},
	{"H = capture(X)", "H()"}, {"H = lambda y=X: y", "H()"}, {"H = rest(X)", "H[0]"}, {"H = named(k=X)", "H['k']"},
	{"H = repeat(X)", "next(H)"}, {"H = repeat(X); next(H)", "next(H)"}, {"H = list(doubles(X))", "H[0]"}, {"H = list(map(twice, (X, X)))", "H[0]"},
	{"H = sorted([1, 2], key=lambda k: twice(X)[0]), X", "H[1]"}, {"H = []; np.apply_along_axis(lambda r: H.append(r) or 0, 0, X)", "H[0]"},
	{"H = iter(X.reshape(2, -1))", "peek(H)"}, {"H = caught(X)", "H"}, {"H = slice(X, None)", "H.start"}, {"H = max((X[:1], X[1:2]))", "H"},
	{"H = {}; H[X.copy] = 1", "list(H)[0]()"}, {"H = missing(X)", "H()"},
	{"H = []; H.extend(map(np.ones, map(sum, [Rows()], [6])))", "H[0]"},
}

const holderPrelude = `
import numpy as np
class Box:
    def __init__(self, item): self.item = item
    def put(self, item): self.item = item
    def get(self): return self.item
    watched = property(None, lambda self, x: setattr(self, 'log', [x]))
box = Box(0)
def publish(x):
    global published
    published = x
def capture(x): return lambda: x
def rest(*args): return args
def named(**kwargs): return kwargs
def twice(x): return x * 2
def repeat(x):
    x = x + 0
    while True: yield x
def doubles(x):
    for _ in range(3):
        x = x * 2
        yield x
def peek(rows): return next(rows, np.zeros(1))
class Rows:
    def __getitem__(self, i): return np.ones(0)[i]
def missing(x):
    try: {}[x.copy]
    except KeyError as e: return e.args[0]
def caught(x):
    try: raise KeyError(x + 1)
    except KeyError as e: return e.args[0]
`

// holderProgram keeps arrays in random ways over the turns of a loop, while it makes and drops others.
func holderProgram(r *rand.Rand) string {
	var keep, read []string
	for i := range 1 + r.IntN(3) {
		h := holders[r.IntN(len(holders))]
		x := []string{"x", "(x * 2)", "twice(x)", "x[::-1].copy()"}[r.IntN(4)]
		fill := strings.NewReplacer("H", fmt.Sprint("h", i), "X", x)
		keep = append(keep, fmt.Sprintf("if i %% %d == 0: %s", 1+r.IntN(3), fill.Replace(h[0])))
		read = append(read, "total += float(np.sum("+fill.Replace(h[1])+"))")
	}
	churn := "x = np.sort(x + i) % 11; y = np.sort(x) - 1; y = np.sort(y)"
	body := "x, total = np.arange(6.0), 0.0\nfor i in range(14):\n " +
		strings.Join(append(append(append([]string{churn}, keep...), churn, churn), read...), "\n ") + "\nprint(total)\n"
	if r.IntN(2) == 0 {
		body = "def main():\n " + strings.ReplaceAll(body, "\n", "\n ") + "\nmain()\n"
	}
	return holderPrelude + body
}

func TestHeldArraysKeepTheirElements(t *testing.T) {
	reused := 0
	for seed := range *holdersFlag {
		source := holderProgram(rand.New(rand.NewPCG(uint64(seed), 5)))
		want := output(t, source, Config{JIT: JITOff}) // these arrays are too small to be reused by default
		if strings.Contains(want, "Traceback") {
			t.Fatal(source[len(holderPrelude):], want)
		}
		for _, mode := range []JITMode{JITOff, JITForce} {
			recycler := &core.Recycler{Scrub: true}
			if got := output(t, source, Config{JIT: mode, Recycler: recycler, DropVariables: seed%2 == 0}); got != want {
				t.Fatalf("with the JIT %v:\n%s\ngives %s, not %s", mode, source[len(holderPrelude):], got, want)
			}
			reused += recycler.Reused()
		}
	}
	if reused < 10**holdersFlag {
		t.Errorf("only %d buffers were reused", reused)
	}
}

func TestWhatASessionHandsOutIsNeverReused(t *testing.T) {
	s := NewSession(Config{Recycler: &core.Recycler{Scrub: true}})
	defer s.Close()
	run := func(source string) any {
		program, err := Compile("t.py", source)
		if err != nil {
			t.Fatal(err)
		}
		result, err := s.Run(t.Context(), program)
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	result := run("np.ones(3)\nx = np.arange(3) * 2\nx + 1").(*np.Array)
	variable := s.Variables()["x"].(*np.Array)
	run("for i in range(5): x = np.sort(np.arange(3) - i)")
	if result.String() != "[1 3 5]" || variable.String() != "[0 2 4]" {
		t.Error(result, variable)
	}
}
