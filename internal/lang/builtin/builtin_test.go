package builtin_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/lang/interp"
	"github.com/numjit/numjit/internal/testing/testkit"
)

func run(ctx context.Context, source string, memoryLimit int) (string, error) {
	program, err := interp.Compile("test", source)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	config := interp.Config{Stdout: &out, MemoryLimit: memoryLimit}
	if memoryLimit == 0 {
		config.Recycler = &core.Recycler{Scrub: true}
	}
	s := interp.NewSession(config)
	defer s.Close()
	_, err = s.Run(ctx, program)
	return out.String(), err
}

func TestScripts(t *testing.T) {
	for _, s := range testkit.Scripts(t) {
		if got, err := run(t.Context(), s.Source, 0); err != nil || got != s.Output {
			t.Errorf("%s: %v\n%s\nwant:\n%s", s.Path, err, got, s.Output)
		}
	}
}

func TestFailures(t *testing.T) {
	const deep = "x = ()\nfor i in range(5000): x = (x,)\n"
	for source, want := range map[string]string{
		"np.arange(2) * 2 ** 64":                "OverflowError",
		"1 << 10 ** 9":                          "MemoryError",
		"3 ** 10 ** 9":                          "MemoryError",
		"import math; math.perm(10 ** 18)":      "OverflowError",
		"[].apend(1)":                           "Did you mean: 'append'?",
		"import math; math.sqtr":                "Did you mean: 'sqrt'?",
		"sorted([], revers=True)":               "Did you mean: 'reverse'?",
		deep + "repr(x)":                        "RecursionError",
		deep + "{x}":                            "RecursionError",
		deep + "x == x[0]":                      "RecursionError",
		"x = 0\nwhile True: x = slice(x)":       "MemoryError",
		"x = 0\nwhile True: x = next(zip([x]))": "MemoryError",
		"s, x = 'a' * 10000, []\nwhile True: x.append(s.upper())": "MemoryError",
		"[0] * 10 ** 6":                                           "MemoryError",
		"'%999999999d' % 1":                                       "MemoryError",
		"{i: i for i in range(10 ** 6)}":                          "MemoryError",
		"s = 'a'\nwhile True: s += s":                             "MemoryError",
		"x = []\nwhile True: x.append(1)":                         "MemoryError",
		"x = []\nwhile True: x.append([0] * 10000)":               "MemoryError",
		"x = []\nwhile True: x.append('a' * 100000)":              "MemoryError",
		"x = [1]\nfor i in range(60): x = [x, x]\nrepr(x)":        "MemoryError",
		"x = [1]\nfor i in range(5000): x = map(abs, x)\nnext(x)": "RecursionError",
	} {
		if _, err := run(t.Context(), source, 1<<20); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", source, err, want)
		}
	}
}

func TestLongLoopsStopWhenCanceled(t *testing.T) {
	for _, source := range []string{
		"sum(range(10 ** 18))", "max(range(10 ** 18))", "0.5 in range(10 ** 18)", "import time; time.sleep(1e9)",
		"3 ** 10 ** 8", "x = (1 << 10 ** 8) - 1; x * x", "((1 << 10 ** 8) - 1) // ((1 << 10 ** 7) - 3)", "pow(3, 1 << 10 ** 6, 10 ** 900 + 1)",
		"import math; math.factorial(10 ** 7)", "import math; math.isqrt(3 << 10 ** 8)", "import math; math.gcd(3 ** 10 ** 6, 5 ** 10 ** 6)",
		"x = ()\nfor i in range(100): x = (x, x)\nhash(x)", "x = ()\nfor i in range(100): x = (x, x)\n{x}",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		if _, err := run(ctx, source, 0); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v", source, err)
		}
		cancel()
	}
}
