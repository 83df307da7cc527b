package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/testing/testkit"
)

// The command runs in a mount namespace of its own, where it finds the limit of a container.
func TestResidentMemoryStaysWithinAContainersLimit(t *testing.T) {
	const limit, sourceKey = 128 << 20, "NUMJIT_TEST_SOURCE"
	if source := os.Getenv(sourceKey); source != "" {
		tuneCollector(100)
		stdout, stderr, _ := numjit(t.Context(), "", "eval", source)
		fmt.Print(stdout, stderr, readFile(t, "/proc/self/status"))
		return
	}
	contained := func(command string) *exec.Cmd {
		return exec.Command("unshare", "-m", "sh", "-c",
			"mount -t tmpfs none /sys/fs/cgroup && echo "+strconv.Itoa(limit)+" >/sys/fs/cgroup/memory.max && exec "+command, os.Args[0])
	}
	if out, err := contained("true").CombinedOutput(); err != nil || testkit.Race || testing.Short() {
		t.Skipf("needs a mount namespace, and neither -race nor -short: %v %s", err, out)
	}
	for source, want := range map[string]string{
		"keep = np.ones(7 * 10**6)\nfor i in range(30000): s = [str(i) * 300 for _ in range(4)]\nprint('done')": "done",
		"a = [np.ones(10**6) for i in range(40)]":                                "MemoryError",
		"keep = np.ones(9 * 10**6)\na = None\nfor i in range(10**7): a = (a, i)": "MemoryError",
	} {
		cmd := contained(`"$0" -test.run=ResidentMemory`)
		cmd.Env = append(os.Environ(), sourceKey+"="+source)
		out, err := cmd.CombinedOutput()
		peak := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindStringSubmatch(string(out))
		if err != nil || peak == nil || !strings.Contains(string(out), want) {
			t.Fatalf("%s\ngave %v, %.500s", source, err, out)
		}
		if kilobytes, _ := strconv.Atoi(peak[1]); kilobytes<<10 > limit {
			t.Errorf("%s\ntook %d MiB", source, kilobytes>>10)
		}
	}
}
