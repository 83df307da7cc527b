// Package cpu chooses the instruction set that the whole process uses.
package cpu

import (
	"os"
	"runtime"

	"golang.org/x/sys/cpu"
)

// A Level is an instruction set. Each includes those before it.
type Level uint8

// The levels, by the names that NUMJIT_BACKEND takes.
const (
	Portable Level = iota
	AVX2           // with FMA, F16C, BMI1 and BMI2
	AVX512         // with F, DQ, BW and VL
)

func (l Level) String() string { return [...]string{"portable", "avx2", "avx512"}[l] }

// Supported is the highest level of this machine.
var Supported = detect()

// Active is the level in use: Supported, unless NUMJIT_BACKEND names a lower one.
var Active = choose(os.Getenv("NUMJIT_BACKEND"))

func detect() Level {
	x := &cpu.X86
	switch {
	case runtime.GOARCH != "amd64" || !x.HasAVX2 || !x.HasFMA || !x.HasBMI1 || !x.HasBMI2:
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
