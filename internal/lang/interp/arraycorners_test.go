package interp

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/base/fault"
)

const cornerPrelude = arrayPrelude + `
def operand(shape, dtype, first, extreme):
    x = ramp(int(np.prod(shape)) + first, dtype)[first:]
    if extreme and dtype[0] in "fc":
        for k, special in enumerate([np.nan, np.inf, -0.0, 0.0, -np.inf, np.finfo(dtype).max, 1e-320][first:]): x[k*3 + first::29] = special
    elif extreme and dtype != "?": x[::5], x[1::7] = np.iinfo(dtype).max, np.iinfo(dtype).min
    return x.reshape(shape).copy()
def assigned(x, index, v): x = x.copy(); x[index] = v; return x
def applied(u, x, index, v): x = x.copy(); u.at(x, index, v); return x
def raised(x, v): x = x.copy(); x **= v; return x
def into(u, x, y, v): x = x.copy(); u(y, v, out=x); return x
def filled(x, v): x = x.copy(); x.fill(v); return x
def sorted_in_place(x): x.sort(); return x
def records(x):
    all = np.zeros(np.shape(x), [("a", x.dtype), ("b", "u1"), ("c", "f4", 2)])
    all["a"], all["c"] = x, 1.5
    return all
def shuffled(source, x): source.shuffle(x); return x
`

// Each line of the file is an expression of two arrays x and y and of the turn i, near the edge of what a rule
// takes. Random programs seldom get there, as they keep only statements that work.
func TestArrayCorners(t *testing.T) {
	shapes := []string{"3", "1", "0", "40", "(3, 3)", "(7, 7)", "(30, 2)", "(1, 20)", "9000"}
	dtypes := []string{"f8", "f8", "f4", "i8", "u1", "i1", "u8", "?", "c16"}
	r := rand.New(rand.NewPCG(*firstSeed, 2))
	source, cases := []string{cornerPrelude}, []string(nil)
	for _, corner := range strings.Split(strings.TrimSpace(string(fault.Must(os.ReadFile("testdata/array_corners.txt")))), "\n") {
		for range 1 + *arrayLoopCount/20 {
			operand := fmt.Sprintf("operand(%s, %q, %%d, %d)", shapes[r.IntN(len(shapes))], dtypes[r.IntN(len(dtypes))], r.IntN(2))
			call := fmt.Sprintf("f("+operand+", "+operand+")", 0, 3)
			source = append(source, "def f(x, y):\n    for i in range(6):\n        try: z = "+corner+"\n        except Exception as e: z = str(e)\n    return z", "print(digest("+call+"))")
			cases = append(cases, corner+" in "+call)
		}
	}
	text := strings.Join(source, "\n")
	got, stats := traced(t, text, Config{JIT: JITForce})
	lines, want := strings.Split(got, "\n"), strings.Split(output(t, text, Config{JIT: JITOff}), "\n")
	if len(lines) != len(cases)+1 || len(want) != len(lines) || stats.Traces < len(cases)/2 {
		t.Fatalf("%d and %d lines for %d cases, ending in %q: %+v", len(lines), len(want), len(cases), lines[max(len(lines)-2, 0):], stats)
	}
	for i, name := range cases {
		if lines[i] != want[i] {
			t.Errorf("%s:\n got %s\nwant %s", name, lines[i], want[i])
		}
	}
}
