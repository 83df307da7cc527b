package builtin_test

import (
	"errors"
	"runtime"
	"runtime/metrics"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/lang/interp"
	"github.com/numjit/numjit/np"
)

func liveHeap() int {
	runtime.GC()
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
}

const hoardLimit = 4 << 20

// hoard runs a loop that never lets go, and returns the bytes that were live when it was stopped.
func hoard(t *testing.T, body string) int {
	const setup = `z, text, kept, x = [1] * 10**4, 'x' * 10**4, [], None
def spread(*a): return a
def closure(i): return lambda: i
def steps(i): yield i
def failure():
    try: getattr(np, text)
    except AttributeError as e: return e
class Point:
    def __init__(self, x): self.x = x
`
	s := interp.NewSession(interp.Config{MemoryLimit: hoardLimit})
	defer s.Close()
	runIn(t, s, setup)
	before := liveHeap()
	if _, err := s.Run(t.Context(), compile(t, "for i in range(10**6): "+body)); !errors.Is(err, np.ErrMemory) {
		t.Errorf("%s: got %v", body, err)
	}
	return liveHeap() - before
}

func compile(t *testing.T, source string) *interp.Program {
	t.Helper()
	program, err := interp.Compile("test", source)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func runIn(t *testing.T, s *interp.Session, source string) {
	t.Helper()
	if _, err := s.Run(t.Context(), compile(t, source)); err != nil {
		t.Fatal(err)
	}
}

func TestARunStaysWithinTwiceItsMemoryLimit(t *testing.T) {
	bodies := []string{
		"x = (x,)", "x = [x]", "x = {0: x}", "x = Point(x)", "x = closure(x)", "x = slice(x)", "x = ValueError(x)", "x = steps(x)",
		"x = filter(None, x or z)", "x = enumerate(x or z)", "x = kept.append; kept = [x]", "x = x or {}; x[i] = i / 3",
		"x = x or set(); x.add(str(i))", "x = x or bytearray(); x += b'a' * 100",
	}
	for item := range strings.SplitSeq(`i / 3; np.float64(i); str(i); 1j * i; range(i); 3**200 + i; (i, i); []; {}; {i}; frozenset(z[:9]); spread(*z);
		ValueError(*z); failure(); zip(*[()] * 1000); text + 'a'; [(text + 'a')[:2]] * 99; (text + ' a').split()[1:] * 99; text.upper(); text.encode('utf-16');
		bytearray(100); memoryview(b'a'); map(abs, z[:500]); reversed(z[:500]); (v for v in z); Point(i); type('T', (), {}); z.append;
		np.zeros(3); np.arange(300.).tolist(); np.random.default_rng(1); eval('lambda: 0')`, ";") {
		bodies = append(bodies, "kept.append("+strings.TrimSpace(item)+")")
	}
	for _, body := range bodies {
		t.Run(body, func(t *testing.T) {
			if held := hoard(t, body); held > 2*hoardLimit || held < hoardLimit/8 {
				t.Errorf("stopped at %d%% of the limit", 100*held/hoardLimit)
			}
		})
	}
}

func TestTheMemoryLimitSeesWhatIsBeingBuilt(t *testing.T) {
	const tree = "def tree(i): return [[v] for v in range(500)]\n"
	for _, source := range []string{
		"list(map(tree, range(500)))", "dict(enumerate(map(tree, range(500))))", "sorted(range(500), key=tree)", "[tree(i) for i in range(500)]",
	} {
		if _, err := run(t.Context(), tree+source, hoardLimit); !errors.Is(err, np.ErrMemory) {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

func TestAShortLoopOverLargeObjectsMeetsTheMemoryLimit(t *testing.T) {
	for _, item := range []string{"io.StringIO(text)", "io.BytesIO(data)", "ValueError(*z)", "(lambda *a: a)(*z)"} {
		source := "import io\ntext, data, z = 'x' * 10**6, b'x' * 10**6, [1] * 60000\nkept = [" + item + " for i in range(8)]"
		if _, err := run(t.Context(), source, hoardLimit); !errors.Is(err, np.ErrMemory) {
			t.Errorf("%s: got %v", item, err)
		}
	}
}

func TestGarbageAndSharingDoNotCountTowardsTheMemoryLimit(t *testing.T) {
	const source = `row = [str(i) for i in range(20000)]
table = [row] * 20000
for i in range(100):
    words = [(w + 'a',) for w in row[:5000]]
    text = 'x' * 10**6`
	if _, err := run(t.Context(), source, hoardLimit); err != nil {
		t.Error(err)
	}
}

func TestAScriptCanCatchItsMemoryError(t *testing.T) {
	const source = `kept = []
try:
    while True: kept.append(str(len(kept)) * 20)
except MemoryError:
    kept = None
print(len([str(i) for i in range(50000)]))`
	if out, err := run(t.Context(), source, hoardLimit); out != "50000\n" {
		t.Errorf("got %q, %v", out, err)
	}
}
