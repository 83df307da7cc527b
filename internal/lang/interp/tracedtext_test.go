package interp

import (
	"strings"
	"testing"
)

func TestShortStringsNeedNoCalls(t *testing.T) {
	const setup = "s, long, seen, total = 'gattaca-tagcat', 'ab' * 100, {'ga!tt', 'at'}, 0\n"
	for _, body := range []string{
		"total += s[:i % 5] + '!' + s[i % 5:4] in seen",
		"total += long[i % 190:i % 190 + 10] == 'ababababab'",
		"total += s[i % 9:] < s[i % 4:-1]",
	} {
		staysCompiled(t, setup, body)
	}
}

func TestTracedStringsOfEveryLength(t *testing.T) {
	const source = `texts = ["abcdefghijklmnopqrstuvwxyz"[k:k + n] for n in range(19) for k in (0, 3)]
texts += ["é", "aé€", "€" * 5, "\0", "a\0", "abcdefgh\0", "z" * 70, "é" * 40 + "abc"]
out = []
for a in texts:
    for b in texts:
        c = a + b
        out.append((c, len(c), a < b, a <= b, a > b, a >= b, c[1:] + "", c in texts))
for a in texts:
    for i in range(-19, 20):
        for j in range(-19, 20, 3):
            out.append(a[i:j])
        out.append(a[i:] + a[:i] + a[-2**63:i][i:2**63 - 1])
print(out)`
	want := output(t, source, Config{JIT: JITOff})
	for _, mode := range []JITMode{JITOn, JITForce} {
		got, stats := traced(t, source, Config{JIT: mode})
		if got != want || strings.Contains(got, "Traceback") {
			got, want := firstDifference(got, want)
			t.Errorf("%v:\n got %q\nwant %q", mode, got, want)
		}
		if compiledTurns(stats) < 20_000 {
			t.Errorf("%v: %+v", mode, stats)
		}
	}
}
