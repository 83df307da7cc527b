package cpu

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestACPUWithoutF16CGetsPortableCode(t *testing.T) {
	if os.Getenv("NUMJIT_TEST_EMULATED") != "" {
		fmt.Printf("level %v.\n", Supported)
		return
	}
	qemu, err := exec.LookPath("qemu-x86_64")
	if err != nil {
		t.Skip("needs qemu-x86_64")
	}
	for model, want := range map[string]Level{"Haswell": AVX2, "Haswell,-f16c": Portable} {
		cmd := exec.Command(qemu, "-cpu", model, os.Args[0], "-test.run=F16C")
		cmd.Env = append(os.Environ(), "NUMJIT_TEST_EMULATED=1", "GODEBUG=")
		out, err := cmd.Output()
		if err != nil {
			t.Skipf("the test binary does not run on an emulated %s: %v", model, err)
		}
		if !strings.Contains(string(out), "level "+want.String()+".") {
			t.Errorf("%s: got %s, want %v", model, out, want)
		}
	}
}
