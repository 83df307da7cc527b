package interp

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/vm/tracer"
)

var (
	loopCount = flag.Uint64("loops", 60, "how many random loops to compare")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first one")
)

// firstDifference shows where two outputs part.
func firstDifference(got, want string) (string, string) {
	i := 0
	for i < min(len(got), len(want)) && got[i] == want[i] {
		i++
	}
	from := max(i-60, 0)
	return got[from:min(i+60, len(got))], want[from:min(i+60, len(want))]
}

// traced is like output, and also returns what the tracer has done.
func traced(t *testing.T, source string, config Config) (string, tracer.Stats) {
	program, err := Compile("t.py", source)
	if err != nil {
		t.Fatal(err, "\n", source)
	}
	var out strings.Builder
	config.Stdout = &out
	s := NewSession(config)
	defer s.Close()
	_, err = s.Run(t.Context(), program)
	if e, ok := errors.AsType[*Error](err); ok {
		out.WriteString(e.Traceback())
	}
	return out.String(), s.JITStats()
}

// compiledTurns returns the turns that ran on the active back end.
func compiledTurns(stats tracer.Stats) int {
	if cpu.Active == cpu.Portable {
		return stats.PortableTurns
	}
	return stats.NativeTurns
}

func TestRandomLoops(t *testing.T) {
	native, failures, runs, interpreted := cpu.Active, 0, 0, 0
	defer func() { cpu.Active = native }()
	for seed := *firstSeed; seed < *firstSeed+*loopCount && failures < 8; seed++ {
		mode, turns := JITForce, 64
		if seed%8 == 1 {
			mode, turns = JITOn, 3*tracer.DefaultThreshold
		}
		source := randomLoop(seed, turns)
		cpu.Active = native
		want := output(t, source, Config{JIT: JITOff, ValueBased: seed%7 == 0})
		for _, level := range []cpu.Level{native, cpu.Portable} {
			cpu.Active = level
			config := Config{JIT: mode, ValueBased: seed%7 == 0, DropVariables: seed%2 == 0, Recycler: &core.Recycler{Scrub: true}}
			got, stats := traced(t, source, config)
			if runs++; compiledTurns(stats) < turns/2 {
				interpreted++
			}
			if got != want {
				got, want := firstDifference(got, want)
				t.Errorf("seed %d on %v:\n%s got: %q\nwant: %q", seed, level, strings.TrimPrefix(source, loopPrelude), got, want)
				failures++
				break
			}
		}
	}
	// A few programs raise in most of their turns.
	if interpreted > runs/4 {
		t.Errorf("%d of %d runs were mostly interpreted", interpreted, runs)
	}
}

func explanation(t *testing.T, source string) string {
	var text strings.Builder
	if out := output(t, "import math\nimport numpy as np\n"+source, Config{Explain: &text}); strings.Contains(out, "Traceback") {
		t.Fatal(out)
	}
	var lines []string
	for line := range strings.Lines(text.String()) {
		if strings.HasPrefix(line, "loop at") {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "")
}

// staysCompiled checks that a loop gives the interpreter's total, and that native code seldom leaves it for Go.
func staysCompiled(t *testing.T, setup, body string) {
	t.Helper()
	const turns = 20_000
	source := fmt.Sprintf("import math\nimport numpy as np\n%s\nfor i in range(%d):\n    %s\nprint(total)", setup, turns, body)
	got, stats := traced(t, source, Config{})
	if want := output(t, source, Config{JIT: JITOff}); got != want || strings.Contains(got, "Traceback") {
		t.Errorf("%s:\n got %s\nwant %s", body, got, want)
	}
	if compiledTurns(stats) < turns*9/10 || stats.Entries+stats.Calls > turns/5 && cpu.Active != cpu.Portable {
		t.Errorf("%s: %+v\n%s", body, stats, explanation(t, source))
	}
}

func TestLoopsNeedNoCalls(t *testing.T) {
	const arrays = "d, l, a, m, s, total = {0: 0, 1: 0}, [0.5] * 3, np.arange(12.0), np.ones((12, 12)), 'gattaca', 0\n"
	for _, body := range []string{
		"total += a[i % 12] * math.sin(i)",
		"total += s[i % 7] == 'a' and i in [1, 2]",
		"for k in reversed(range(i % 9)): total += math.gcd(i, k)",
		"total = (total ^ 0x9E3779B97F4A7C15 ^ i) ^ (total & 0xFFFFFFFF) << 32",
		"total += sum(x * i for x in a) + max(ord(c) for c in s)",
		"m[i % 12][3] = min(total, abs(a[-1]))",
		"total += (m[1, :i % 12] * a[:i % 12]).sum() + a[:5] @ a[1:6]",
		"l[i % 3] += 0.5; l.append(i); total += l.pop()",
		"d[i % 2] = d.get(s, 0) + ((i, 1) in d) + d[0]",
		"m[2, i % 12:] -= 0.5 * a[i % 12:]",
		"total += np.linalg.norm(np.array([i, 1.5]) - m[0, :2]) + m[:3, :3].mean()",
	} {
		staysCompiled(t, arrays, body)
	}
}

func TestRangesNearTheEndsOfAWord(t *testing.T) {
	const source = `
ends = [0, 7, -50, 2**62, -2**62, 2**63 - 1, 2**63 - 9, -2**63, 8 - 2**63]
for step in [2, -3, 8, -8, 9, -9, 2**59 + 1, -2**59, 2**63 - 1, -2**63]:
    for stop in ends:
        for start in ends + [stop - 20 * step + 1]:
            if abs(stop - start) > 40 * abs(step): continue
            n = last = 0
            for k in range(start, stop, step): n, last = n + 1, k
            print(n, last)`
	got, stats := traced(t, source, Config{JIT: JITForce})
	if want := output(t, source, Config{JIT: JITOff}); got != want || strings.Contains(got, "Traceback") || stats.Turns() < 1000 {
		a, b := firstDifference(got, want)
		t.Errorf("got %s, want %s: %+v", a, b, stats)
	}
	operations := func(stop string) (n int) {
		_, size, _ := strings.Cut(explanation(t, "for k in range(0, "+stop+", 2**52): pass"), "compiled: ")
		fault.Must(fmt.Sscan(size, &n))
		return n
	}
	if once, always := operations("2**62"), operations("2**63 - 1"); once >= always {
		t.Errorf("%d operations if no item can overflow, and %d if one can", once, always)
	}
}

func TestLongIntegersByWords(t *testing.T) {
	const source = `
for a in [sign * (2**bits + odd) for sign in (1, -1) for bits in (0, 62, 63, 64, 128, 700, 40000) for odd in (0, -1, 12345)]:
    for sizes in ((1, 7, 2**32, 2**63 - 1), (3, -3, 2**63)):
        exec("""for n in sizes * 3:
            q, rest = divmod(a, n)
            assert a // n == q and a % n == rest and (a - rest) == n * q and divmod(a * n, n) == (a, 0)
            assert a.bit_length() == len(bin(abs(a)).lstrip("0b")) and (a * n // n == a) and type(a // n) is int
            assert {q: 1}[a // n]""")`
	s := NewSession(Config{JIT: JITForce})
	defer s.Close()
	if _, err := s.Run(t.Context(), fault.Must(Compile("t.py", source))); err != nil {
		t.Error(err)
	}
	staysCompiled(t, "long, total = 3**500, 0\n", "total += (i - 500).bit_length() + long.bit_length()")
}

func TestExplainSaysWhyNot(t *testing.T) {
	text := explanation(t, "for i in range(3000):\n    try: 'a'.index('b')\n    except ValueError: pass")
	if want := "loop at t.py:3 in <module> not compiled: it raises an exception\n"; text != want {
		t.Errorf("got %q, want %q", text, want)
	}
}

type onWrite func(text string)

func (f onWrite) Write(text []byte) (int, error) {
	f(string(text))
	return len(text), nil
}

// The collections must finish while the loop runs, or the context is never cancelled.
func TestEndlessLoopsYield(t *testing.T) {
	for _, source := range []string{
		"while True: pass",
		"def f(n): return n if n < 2 else f(n - 1) + f(n - 2)\nf(80)",
		"import numpy as np\na = np.ones(400)\nwhile True: x = (a * a).sum()",
	} {
		program, _ := Compile("t.py", source)
		ctx, cancel := context.WithCancel(t.Context())
		s := NewSession(Config{Explain: onWrite(func(text string) {
			if strings.Contains(text, " compiled: ") {
				time.AfterFunc(20*time.Millisecond, func() {
					runtime.GC()
					runtime.GC()
					cancel()
				})
			}
		})})
		if _, err := s.Run(ctx, program); !errors.Is(err, context.Canceled) {
			t.Errorf("%q: %v", source, err)
		}
		if stats := s.JITStats(); stats.Entries == 0 {
			t.Errorf("%q was not compiled: %+v", source, stats)
		}
		s.Close()
	}
}

// BenchmarkCancel reports how long a compiled endless loop holds up a collection, and outlives its context.
func BenchmarkCancel(b *testing.B) {
	program, _ := Compile("t.py", "while True: pass")
	var collection, stop time.Duration
	for b.Loop() {
		ctx, cancel := context.WithCancel(b.Context())
		done := make(chan error)
		go func() {
			s := NewSession(Config{})
			defer s.Close()
			_, err := s.Run(ctx, program)
			done <- err
		}()
		time.Sleep(5 * time.Millisecond)
		start := time.Now()
		runtime.GC()
		collection, start = max(collection, time.Since(start)), time.Now()
		cancel()
		<-done
		stop = max(stop, time.Since(start))
	}
	b.ReportMetric(float64(collection.Microseconds()), "worst-gc-µs")
	b.ReportMetric(float64(stop.Microseconds()), "worst-stop-µs")
}

func TestOneProgramTracedByMany(t *testing.T) {
	program, _ := Compile("t.py", `import numpy as np
a, total, kept = np.arange(300.0), 0, []
for i in range(3000):
    total += int((a[:i % 300] * 2).sum()) if i % 3 else i
    kept.append((i, a[i % 7:]))
total + sum(k[0] + len(k[1]) for k in kept)`)
	run := func(mode JITMode) any {
		s := NewSession(Config{JIT: mode})
		defer s.Close()
		result, err := s.Run(t.Context(), program)
		if err != nil {
			t.Error(err)
		}
		if stats := s.JITStats(); (stats.Turns() > 2000) != (mode == JITOn) {
			t.Errorf("with --jit %v: %+v", mode, stats)
		}
		return result
	}
	want := run(JITOff)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			runtime.GC()
			if got := run(JITOn); got != want {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
	group.Wait()
}

func TestMemoryLimitHoldsInTraces(t *testing.T) {
	for _, body := range []string{"l.append(i)", "l = (l, i)", "l = [l, i]", "l.append(a[:3] + i)", "l.append(a * i)", "l.append(a[1:])", "d[i] = i"} {
		source := "import numpy as np\ndef f(l, d, a):\n try:\n  for i in range(10**7): " + body +
			"\n except MemoryError: return 'refused'\nprint(f([], {}, np.ones(100)))"
		if got, stats := traced(t, source, Config{MemoryLimit: 1 << 20}); got != "refused\n" || stats.Turns() == 0 {
			t.Errorf("%s: %s%+v", body, got, stats)
		}
	}
}
