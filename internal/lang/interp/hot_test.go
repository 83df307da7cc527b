package interp

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/base/fault"
)

func TestHeavyTurnsAreHotSooner(t *testing.T) {
	const loop = "import time\nn = 0\nfor i in range(40):\n    time.sleep(0.001)\n    n += i"
	if _, stats := traced(t, loop, Config{}); stats.Turns() < 20 {
		t.Errorf("%+v", stats)
	}
}

func TestIndependentTurnsAreVectorised(t *testing.T) {
	const setup = "import math\nimport numpy as np\na = np.sin(np.arange(3000.0)); b = a[::-1].copy(); k = (a * 100).astype('i4')\n"
	for body, vectorised := range map[string]bool{
		"b[i] = 2 * a[i] + b[i] * i":                     true,
		"t = a[i - 1] - a[i + 1]; b[i] = t * t":          true,
		"b[2999 - i] = a[i] if a[i] > 0 else 0.5 * a[i]": true,
		"k[i] = k[i] ^ (k[i] >> 3); b[i] = k[i]":         true,
		"b[i] = math.exp(a[i]) + math.sqrt(i)":           true,
		"b[i] = math.sqrt(2000 - i)":                     true,
		"c[i] = b[i] + 1":                                true, // but the overlap is seen before the loop
		"b[i] = b[i - 1] + a[i]":                         false,
		"t += a[i]; b[i] = t":                            false,
	} {
		source := fmt.Sprintf("%st, c = 0.0, b[1:]\ntry:\n    for i in range(1, 2998): %s\nexcept ValueError: pass\nprint(i, t, b.tolist(), k.tolist())", setup, body)
		got, stats := traced(t, source, Config{})
		if want := output(t, source, Config{JIT: JITOff}); got != want {
			got, want = firstDifference(got, want)
			t.Errorf("%s:\n got %s\nwant %s", body, got, want)
		}
		if vectorised != (stats.Kernels > 0) {
			t.Errorf("%s: %+v", body, stats)
		}
	}
}

func TestVectorisedLoopsKeepTheirOrderAndBounds(t *testing.T) {
	for _, body := range []string{
		"for i in range(100): a[2 * i] = i + turn; b[i] = a[i + i]",
		"for i, j in zip(range(100), range(100)): a[i] = i + turn; b[i] = a[j]",
		"for i in range(10**9):\n            if a[i] < 0: break\n            a[i] *= 0.5",
	} {
		source := "import numpy as np\ndef f():\n    for turn in range(30):\n        a, b = np.ones(201), np.zeros(100); a[-1] = -1\n        " + body + "\n    print(a.sum(), b.sum())\nf()"
		got, stats := traced(t, source, Config{JIT: JITForce})
		if want := output(t, source, Config{JIT: JITOff}); got != want || stats.Turns() == 0 {
			t.Errorf("%s: got %s, want %s, %+v", body, got, want, stats)
		}
	}
}

func TestCancelledLoopLeavesItsVariables(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := NewSession(Config{Stdout: onWrite(func(string) { cancel() })})
	defer s.Close()
	program := fault.Must(Compile("t.py", "n = twice = 0\nwhile True:\n    n += 1\n    twice = 2 * n\n    if n == 100_000: print()"))
	if _, err := s.Run(ctx, program); err == nil || s.JITStats().Turns() == 0 {
		t.Fatal(err, s.JITStats())
	}
	if v := s.Variables(); v["n"].(int) < 100_000 || v["twice"] != 2*v["n"].(int) {
		t.Error(v)
	}
}

func TestProfile(t *testing.T) {
	s := NewSession(Config{})
	defer s.Close()
	if s.Set("turns", 30_000_000); cpu.Active == cpu.Portable {
		s.Set("turns", 1_000_000)
	}
	report := s.Profile()
	fault.Must(s.Run(t.Context(), fault.Must(Compile("t.py", `import time
x = 1

for i in range(turns): x = x * 3 % 1001
for i in range(1000):
    s = "%d" % i
    try: i % 2 and s.index("ab")
    except ValueError: pass
time.sleep(0.1)`))))
	var text strings.Builder
	report(&text)
	for _, want := range []string{
		`% +(100|[1-9]\d)%  t.py:4  for i in range`,
		`% +0%  t.py:9  time.sleep`,
		`loop at t.py:4 in <module>: \w+ code, \d+ turns`,
		`line 6 calls \w+ \d+ times: it has no compiled form for \(str, int\)`,
		`line 7 returns to the interpreter \d+ times: it raises an exception`,
	} {
		if !regexp.MustCompile(want).MatchString(text.String()) {
			t.Errorf("no %s in\n%s", want, &text)
		}
	}
}

// An array that the next turn's call needs is allocated as the turn ends, and not copied at the call.
func TestAnArrayThatACallWillNeedIsComputedInPlace(t *testing.T) {
	s := NewSession(Config{JIT: JITForce})
	defer s.Close()
	report := s.Profile()
	fault.Must(s.Run(t.Context(), fault.Must(Compile("t.py", `import time
import numpy as np
x = y = np.ones(5000)
for i in range(100):
    time.perf_counter()
    kept, y = y, y + x
assert (y == 101).all() and (kept == 100).all()`))))
	var text strings.Builder
	if report(&text); !strings.Contains(text.String(), "line 4 calls build") || strings.Contains(text.String(), "line 5 calls build") {
		t.Error(&text)
	}
}

func TestProfileGivesAKernelToItsLine(t *testing.T) {
	s := NewSession(Config{JIT: JITForce})
	defer s.Close()
	report := s.Profile()
	fault.Must(s.Run(t.Context(), fault.Must(Compile("t.py", `import time
import numpy as np
a, b, m, end = np.ones(500), np.ones(500), np.eye(5), time.process_time() + 0.3
while time.process_time() < end:
    for i in range(1000):
        b[:] = np.sin(np.cos(np.sin(a + i)))
        m[:] = m @ m`))))
	var text strings.Builder
	report(&text)
	kernel, product := strings.Index(text.String(), "t.py:6 "), strings.Index(text.String(), "t.py:7 ")
	if kernel < 0 || product >= 0 && product < kernel {
		t.Errorf("line 6 does not lead line 7 in\n%s", &text)
	}
}

func TestLoopOfLittleButCallsIsDropped(t *testing.T) {
	if cpu.Active == cpu.Portable {
		t.Skip("only native code keeps an account")
	}
	const turns, dropped = 30_000, "dropped: it does too little"
	for body, loses := range map[string]bool{
		"out.append((sum(map(abs, iter(p))), sum(map(abs, iter(map(abs, p))))))":    true,
		"for k in range(40): i += k * k\n        out.append((i, sum(map(abs, p))))": false,
		"a[i % 3] += 1; out.append((sum(map(abs, p)), sum(map(abs, map(abs, p)))))": false,
	} {
		source := fmt.Sprintf("import numpy as np\ndef f(p, a, out):\n    for i in range(%d):\n        %s\n    return out\n"+
			"out = f([-1, 2], np.zeros(3), [])\nprint(len(out), hash(tuple(out)))", turns, body)
		got, stats := traced(t, source, Config{})
		if want := output(t, source, Config{JIT: JITOff}); got != want || strings.Contains(got, "Traceback") {
			t.Errorf("%s:\n got %s\nwant %s", body, got, want)
		}
		if text := explanation(t, source); strings.Contains(text, dropped) != loses || (compiledTurns(stats) < turns/2) != loses {
			t.Errorf("%s: %+v\n%s", body, stats, text)
		}
	}
}
