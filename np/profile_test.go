package np_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/pprof"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/np"
)

// A spy is a context that notes the labels of all goroutines whenever a loop polls it.
type spy struct {
	context.Context
	seen *strings.Builder
}

func (s spy) Err() error {
	_ = pprof.Lookup("goroutine").WriteTo(s.seen, 1)
	return nil
}

func (s spy) Done() <-chan struct{} {
	_ = s.Err()
	return nil
}

func TestProfileLabels(t *testing.T) {
	defer np.SetProfileLabels(np.SetProfileLabels(true))
	defer np.SetThreads(np.SetThreads(1))
	var during, after strings.Builder
	x := np.Linspace(0, 1, 100_000)
	pprof.Do(spy{t.Context(), &during}, pprof.Labels("request", "mine"), func(ctx context.Context) {
		np.Exp(x.Lazy()).Mul(x).Eval(np.WithContext(ctx))
		_ = spy{ctx, &after}.Err()
	})
	const want = `TestProfileLabels.func1", "numjit.kernel":"multiply(exp(x0), x0) float64", "request":"mine"}`
	if !strings.Contains(during.String(), want) {
		t.Errorf("no goroutine had the labels %s", want)
	}
	if !strings.Contains(after.String(), `labels: {"request":"mine"}`) {
		t.Error("the caller's labels were not restored")
	}
}

func TestPerfMap(t *testing.T) {
	if os.Getenv("NUMJIT_PROFILE") == "perfmap" {
		np.Cbrt(np.Linspace(0, 1, 100))
		return
	}
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" || cpu.Active == cpu.Portable {
		t.Skip("needs Linux and native code, in a test that can start itself")
	}
	child := exec.Command(os.Args[0], "-test.run=^TestPerfMap$")
	child.Env = append(os.Environ(), "NUMJIT_PROFILE=perfmap")
	if out, err := child.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	path := fmt.Sprintf("/tmp/perf-%d.map", child.Process.Pid)
	t.Cleanup(func() { _ = os.Remove(path) })
	if text, err := os.ReadFile(path); !strings.Contains(string(text), " numjit cbrt(x0) float64\n") {
		t.Errorf("the map holds %q: %v", text, err)
	}
}
