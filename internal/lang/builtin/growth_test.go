package builtin_test

import (
	"runtime"
	"testing"

	"github.com/numjit/numjit/internal/lang/interp"
	"github.com/numjit/numjit/internal/lang/value"
)

// work runs body for one n, and returns the bytes that it allocates, or reads to index strings.
func work(t *testing.T, body string, n int) int {
	s := interp.NewSession(interp.Config{JIT: interp.JITOff})
	defer s.Close()
	s.Set("n", n)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	runIn(t, s, body)
	runtime.ReadMemStats(&after)
	total := int(after.TotalAlloc - before.TotalAlloc)
	if err := s.Do(t.Context(), func(r *value.Run) { total += r.TextWork() }); err != nil {
		t.Fatal(err)
	}
	return total
}

func TestLoopsOverTextAndViewsAreLinear(t *testing.T) {
	const loop, dict = "\nfor i in range(n): ", "d = dict.fromkeys(range(n))"
	for _, body := range []string{
		"s = ''" + loop + "s += f'{i},'",
		"s = b''" + loop + "s = s + b'abc'",
		"s = ''" + loop + "s += 'é'; len(s); s[-1]",
		"all = [''] * 20" + loop + "all[i % 20] += 'x' * 100",
		"s = 'e,ab' * n" + loop + "s.find(',', 4 * i); s.startswith('ab', i); s.count('a', i, i + 9); s[i:i + 3]",
		"s = 'é,ab' * n" + loop + "s.index(',', 4 * i); s.rfind(',', 0, i); s.endswith('ab', 0, i); s[i:i + 3]",
		"s = b'\\xff,ab' * n" + loop + "s.find(b',', 4 * i); s.startswith(b'ab', i)",
		"rows = [c * n for c in 'acgtxyzéèà€0123456789']" + loop + "[s[i] for s in rows]",
		"b = bytearray()" + loop + "b += b'abc'; b.find(b'c', i); del b[0]",
		"x = []" + loop + "x += [i]; x.insert(i, i); x[i:i] = [i]",
		dict + loop + "next(reversed(d)); next(reversed(d.items())); d.popitem()",
		dict + loop + "d.keys() & {i}; {i} - d.keys(); d.keys() >= {i}; d.keys().isdisjoint([i]); d.items() == {}.items()",
		dict + loop + "assert (i, None) in d.items()",
		"s = 'ab' * n" + loop + "next(reversed(s))",
		"s = frozenset(range(n))" + loop + "s.isdisjoint([i]); s.intersection([i]); {s: 0}",
	} {
		const n = 4500
		if small, large := work(t, body, n), work(t, body, 4*n); large > 7*small {
			t.Errorf("%s\nfour times the size takes %d times the work", body, large/small)
		}
	}
}
