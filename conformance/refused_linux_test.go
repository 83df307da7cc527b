package conformance

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/jit"
	"github.com/numjit/numjit/internal/lang/interp"
)

// TestRefusedMapping runs in a process that may make no page executable, as under systemd's MemoryDenyWriteExecute.
func TestRefusedMapping(t *testing.T) {
	const inChild = "NUMJIT_TEST_REFUSED"
	denied, err := unix.PrctlRetInt(unix.PR_GET_MDWE, 0, 0, 0, 0)
	switch {
	case err != nil:
		t.Skipf("needs Linux 6.3: %v", err)
	case cpu.Active == cpu.Portable:
		t.Skip("the portable back end maps nothing")
	case os.Getenv(inChild) == "":
		want, _ := checksums(t, interp.Config{})
		file := filepath.Join(t.TempDir(), "bits")
		check(t, os.WriteFile(file, []byte(strings.Join(want, "\n")), 0o600))
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestRefusedMapping$", "-test.v", "-want-bits", file)
		child.Env = append(os.Environ(), inChild+"=1")
		if out, err := child.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS") {
			t.Errorf("%v\n%s", err, out)
		}
		return
	case denied == 0: // start again, so that packages meet the refusal as they initialise too
		check(t, unix.Prctl(unix.PR_SET_MDWE, unix.PR_MDWE_REFUSE_EXEC_GAIN, 0, 0, 0))
		t.Fatal(unix.Exec(os.Args[0], os.Args, os.Environ()))
	}
	var explained strings.Builder
	got, nativeTurns := checksums(t, interp.Config{Explain: &explained})
	compareBits(t, got, readBits(t))
	if jit.Fallbacks.Load() == 0 || nativeTurns != 0 {
		t.Errorf("%d kernels and traces fell back, and %d turns were native", jit.Fallbacks.Load(), nativeTurns)
	}
	if text := explained.String(); !strings.Contains(text, "kernel on portable") || strings.Contains(text, "kernel on "+cpu.Active.String()) {
		t.Errorf("the kernels are\n%.1000s", text)
	}
}
