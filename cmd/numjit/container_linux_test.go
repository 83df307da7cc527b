package main

import (
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// The command runs in a mount namespace of its own, where it finds the limit of a container.
func TestResidentMemoryStaysWithinAContainersLimit(t *testing.T) {
	const limit, sourceKey = 160 << 20, "NUMJIT_TEST_SOURCE"
	if source := os.Getenv(sourceKey); source != "" {
		os.Args = []string{"numjit", "eval", source}
		main()
	}
	contained := func(command string) *exec.Cmd {
		return exec.Command("unshare", "-m", "sh", "-c",
			"mount -t tmpfs none /sys/fs/cgroup && echo "+strconv.Itoa(limit)+" >/sys/fs/cgroup/memory.max && exec "+command, os.Args[0])
	}
	if out, err := contained("true").CombinedOutput(); err != nil || hasRaceDetector() {
		t.Skipf("needs a mount namespace, and no race detector: %v %s", err, out)
	}
	const peak = "\nprint([line for line in open('/proc/self/status') if line.startswith('VmHWM')][0].split()[1])"
	for source, want := range map[string]string{
		"for n in range(2, 12):\n  a = np.ones(n * 10**6)\n  del a\nprint('done')":                                                   "done",
		"a = []\ntry:\n  for i in range(40): a.append(np.ones(10**6))\nexcept MemoryError:\n  a = None\n  print('stopped')":          "stopped",
		"a = None\ntry:\n  for i in range(10**7): a = (lambda a: lambda: a)(a)\nexcept MemoryError:\n  a = None\n  print('stopped')": "stopped",
	} {
		cmd := contained(`"$0" -test.run=ResidentMemory`)
		cmd.Env = append(os.Environ(), sourceKey+"="+source+peak)
		out, err := cmd.CombinedOutput()
		got, kilobytes, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
		if n, _ := strconv.Atoi(kilobytes); err != nil || got != want || n == 0 || n<<10 > limit {
			t.Errorf("%s\ngave %v, %s", source, err, out)
		}
	}
}

func hasRaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
