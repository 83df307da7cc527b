package sweep

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/numjit/numjit/script"
)

// limitAddresses does what ulimit -v does, leaving so much room.
func limitAddresses(t *testing.T, room uint64) {
	status, err := os.ReadFile("/proc/self/statm")
	must(t, err)
	var pages uint64
	_, err = fmt.Sscan(string(status), &pages)
	must(t, err)
	limit := pages*uint64(os.Getpagesize()) + room
	must(t, syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: limit}))
}

func numbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

// Each limit of docs/reference/limits.md that a script can meet, in a process with few addresses.
func TestLimits(t *testing.T) {
	if *resume != "" {
		limitAddresses(t, 200<<20)
	}
	repeat := strings.Repeat
	var all []target
	for _, c := range []struct{ within, beyond, exception, cause string }{
		{"np.ones((1,) * 64)", "np.ones((1,) * 65)", "ValueError", "is 64"},
		{"np.array(nest(1, 64))", "np.array(nest(1, 65))", "ValueError", "of 64"},
		{"wide(True, 2**63 - 1)", "wide(1., 2**60)", "ValueError", "too big"},
		{"np.dtype('S2147483647')", "np.dtype('S2147483648')", "TypeError", "S2147483648"},
		{"d = 'i1'\nfor _ in range(64): d = np.dtype([('a', d)])", "d = 'i1'\nfor _ in range(65): d = np.dtype([('a', d)])", "RecursionError", "64"},
		{"d = 'i1'\nfor _ in range(18): d = np.dtype([('a', d), ('b', d)])", "d = 'i1'\nfor _ in range(21): d = np.dtype([('a', d), ('b', d)])", "RecursionError", "fields"},
		{"np.einsum(',' * 62, *[1] * 63)", "np.einsum(',' * 63, *[1] * 64)", "ValueError", "63"},
		{"np.array2string(np.ones(1), precision=16000)", "np.array2string(np.ones(1), precision=16001)", "ValueError", "16000"},
		{"np.lib.stride_tricks.as_strided(np.ones(3), (3,), (8,))", "np.lib.stride_tricks.as_strided(np.ones(3), (4,), (8,))", "ValueError", "outside"},
		{"str(10 ** 4299)", "str(10 ** 4300)", "ValueError", "4300"},
		{"#" + repeat(" ", 4<<20-99), "#" + repeat(" ", 4<<20), "SyntaxError", "4"},
		{repeat("(", 190) + "1" + repeat(")", 190), repeat("(", 201) + "1" + repeat(")", 201), "SyntaxError", "200"},
		{repeat("-", 190) + "1", repeat("-", 1<<16) + "1", "SyntaxError", "200"},
		{"a = np.ones(3); a" + repeat("+a", 2900), "a = np.ones(3); a" + repeat("+a", 1<<16), "SyntaxError", "3000"},
		{"if 0: 0\n" + repeat("elif 0: 0\n", 2900), "if 0: 0\n" + repeat("elif 0: 0\n", 3001), "SyntaxError", "3000"},
		{"lambda " + numbered("a%d,", 1000) + ": 0", "lambda " + numbered("a%d,", 1001) + ": 0", "SyntaxError", "1000"},
		{"def f():\n" + numbered(" a%d = 0\n", 4000), "def f():\n" + numbered(" a%d = 0\n", 4001), "SyntaxError", "4000"},
		{"def f(n): n and f(n - 1)\nf(990)", "def f(n): n and f(n - 1)\nf(1000)", "RecursionError", "depth"},
		{"repr(nest(1, 990))", "repr(nest(1, 10**5))", "RecursionError", "depth"},
		{"", "s = nest(1, 10**5, 1, lambda v: slice(*v)); s is s; repr(s)", "RecursionError", "depth"},
		{"", "next(nest([1], 10**4, 1, lambda v: map(abs, *v)))", "RecursionError", "depth"},
	} {
		all = append(all, expect(c.within, "", ""), expect(c.beyond, c.exception, c.cause))
	}
	sweep(t, all)
}

// Each script has a process of its own, with no gaps in its heap from the one before.
func TestRunningOutOfAddresses(t *testing.T) {
	for name, src := range map[string]string{
		"array":         "np.ones(10**10)",
		"large arrays":  "a = []\nwhile True: a.append(np.zeros(10**6))",
		"small arrays":  "a = []\nwhile True: a.append(np.zeros(300))",
		"small objects": "a = 0\nwhile True: a = [a] * 30",
		"doubling":      "s = 'a'\nwhile True: s += s",
		"pieces":        "('a ' * 10**7).split()",
		"source":        strings.Repeat("1,", 1<<20),
	} {
		t.Run(name, func(t *testing.T) {
			if *resume != "" {
				limitAddresses(t, 200<<20)
			}
			sweep(t, []target{expect(src, "MemoryError", "memory limit")})
		})
	}
}

func expect(src, exception, cause string) target {
	e := once(src, 2*time.Second, script.Option{}, func(err error) {
		got, failed := errors.AsType[*script.Error](err)
		if failed != (exception != "") || failed && (got.Type != exception || !strings.Contains(got.Message, cause)) {
			panic(bug{cause: fmt.Sprintf("got %v, want %s %s", err, exception, cause)})
		}
	})
	e.spell = func([]arg) string { return fmt.Sprintf("%.80s", src) }
	return e
}
