package interp

import (
	"strings"
	"testing"
)

func TestCompiledLoopsReportFloatingPointErrors(t *testing.T) {
	const source = `
seen = 0
def count(kind, flags):
    global seen
    seen += 1
def work(x):
    total = 0
    for i in range(len(x)):
        y = np.log(x[i]) + x[i] ** 2
        z = x[i:i + 3] / x[i]
        total += seen
    return total
x = np.arange(400.0) % 100
np.seterrcall(count)
for mode in "ignore", "call", "ignore", "call":
    np.seterr(all=mode)
    print(work(x), seen)
np.seterr(all="raise")
n = np.int16(0)
for i in range(1000):
    n += np.int16(50)
`
	want := output(t, source, Config{JIT: JITOff})
	got, stats := traced(t, source, Config{JIT: JITForce})
	if got != want || !strings.Contains(got, " 24\n") || !strings.Contains(got, "overflow encountered in scalar add") {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if turns := compiledTurns(stats); turns < 2000 {
		t.Errorf("only %d turns ran compiled", turns)
	}
}

func TestTheDefaultIsSilentUntilAWarningIsAskedFor(t *testing.T) {
	const source = `
import warnings
warnings.showwarning = lambda message, *rest: print(message)
np.log(0)
old = np.seterr(divide="warn")
np.log2(0)
np.seterr(**old)
np.log10(0)
`
	if got := output(t, source, Config{}); got != "divide by zero encountered in log2\n" {
		t.Errorf("got %q", got)
	}
}
