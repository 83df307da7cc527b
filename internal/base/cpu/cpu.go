// Package cpu chooses the instruction set that the whole process uses.
package cpu

import (
	"os"
	"runtime"
	"slices"

	"golang.org/x/sys/cpu"
)

// A Level is an instruction set. Those of the architecture at hand come first, each
// including those before it, so the machine has every level up to Supported.
type Level uint8

// Portable is plain Go.
const Portable Level = 0

// String returns the name that NUMJIT_BACKEND takes.
func (l Level) String() string {
	return [...]string{Portable: "portable", AVX2: "avx2", AVX512: "avx512", NEON: "neon"}[l]
}

// Supported is the highest level of this machine.
var Supported = detect()

// Active is the level in use: Supported, unless NUMJIT_BACKEND names a lower one.
var Active = choose(os.Getenv("NUMJIT_BACKEND"))

func detect() Level {
	x := &cpu.X86
	switch {
	case runtime.GOARCH == "arm64" && slices.Contains([]string{"linux", "darwin", "windows"}, runtime.GOOS):
		return NEON // other systems may sign code, or check the targets of jumps
	case runtime.GOARCH != "amd64" || !x.HasAVX2 || !x.HasFMA || !x.HasBMI1 || !x.HasBMI2 || !hasF16C():
		return Portable
	case x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512BW && x.HasAVX512VL:
		return AVX512
	}
	return AVX2
}

func choose(name string) Level {
	for l := range Supported {
		if l.String() == name {
			return l
		}
	}
	return Supported
}
