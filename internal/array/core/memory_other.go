//go:build !linux && !darwin && !windows

package core

func adviseHugePages([]byte) {}

// machineMemory is a guess here; programs can set their own limit.
func machineMemory() int { return 64 << 30 }
