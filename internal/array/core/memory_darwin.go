package core

import (
	"math"

	"golang.org/x/sys/unix"
)

func adviseHugePages([]byte) {}

func machineMemory() int {
	total, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return math.MaxInt
	}
	return int(total)
}
