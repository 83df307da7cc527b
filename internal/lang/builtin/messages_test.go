package builtin_test

import (
	"regexp"
	"strings"
	"testing"
)

// goTrace matches what only Go would write: a type with its package, a composite, or an address.
var goTrace = regexp.MustCompile(`\b(value|core|np|host|bind|numpy|random|big|builtin|dtype|jitcode)\.(\w*[a-z][A-Z]|Array|List|Dict|Set|Tuple|Bytes|Int|Slice|Range|Type|Module|Function|Instance|Exception|Scalar|Builtin|None)|` +
	`\*\w+\.\w|interface ?\{|\[\]\w|map\[|\bfunc\(|&\{|0x[0-9a-f]{6}|%!|<nil>|Go type|runtime error|internal error`)

// identity matches the end of an object's repr, whose number is value.Identity: a seeded hash, and no address.
var identity = regexp.MustCompile(` at 0x[0-9a-f]+>`)

func TestNoMessageShowsAGoTypeOrAddress(t *testing.T) {
	const source = `import builtins, math
class Point: pass
odd = [{'a': len}, {1}, slice(2), ..., len, lambda: 0, Point(), ValueError(), math, iter(()), np.random.default_rng(0), 10**30, [Point()], None]
a = np.ones((2, 2))
seen = set()
for owner in np, np.linalg, np.fft, np.random, np.random.default_rng(0), np.strings, a, builtins, math, 'a', b'a', [1], 1:
    for name in dir(owner):
        f = getattr(owner, name, None) if name[0] != '_' and name not in ('exit', 'quit', 'input', 'print', 'round') else None
        for x in odd if callable(f) else ():
            for args in (x,), (a.copy(), x), (a.copy(), 1, x):
                try: f(*args)
                except Exception as e:
                    if str(e) not in seen: print(name, ascii(str(e)))
                    seen.add(str(e))`
	out, err := run(t.Context(), source, 64<<20)
	if err != nil || strings.Count(out, "\n") < 500 {
		t.Fatalf("%d messages, and then %v", strings.Count(out, "\n"), err)
	}
	for line := range strings.Lines(out) {
		if goTrace.MatchString(identity.ReplaceAllString(line, "")) {
			t.Error(line)
		}
	}
}
