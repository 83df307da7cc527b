package core

import (
	"math"
	"os"
	"runtime/metrics"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func adviseHugePages(memory []byte) {
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // only a hint
}

// machineMemory returns the machine's memory, or that of the container if it is less.
func machineMemory() int {
	total := math.MaxInt
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) == nil {
		total = int(info.Totalram) * int(info.Unit)
	}
	return min(total, cgroupMemory(os.DirFS("/")), addressSpace())
}

// addressSpace returns how large the heap may grow under `ulimit -v`. It leaves
// half of the room for the runtime's own needs and for gaps between buffers.
func addressSpace() int {
	var limit unix.Rlimit
	pages, ok := leadingNumber("/proc/self/statm")
	if !ok || unix.Getrlimit(unix.RLIMIT_AS, &limit) != nil || limit.Cur > math.MaxInt {
		return math.MaxInt
	}
	mapped := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	metrics.Read(mapped)
	return (int(limit.Cur) - pages*os.Getpagesize() + int(mapped[0].Value.Uint64())) / 2
}

func leadingNumber(path string) (int, bool) {
	text, _ := os.ReadFile(path) // a missing file has no number
	first, _, _ := strings.Cut(strings.TrimSpace(string(text)), " ")
	n, err := strconv.Atoi(first)
	return n, err == nil
}
