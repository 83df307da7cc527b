package cpu

// featureBits returns ECX of CPUID's leaf 1.
func featureBits() uint32

// hasF16C asks for the one feature that golang.org/x/sys/cpu does not report.
func hasF16C() bool { return featureBits()&(1<<29) != 0 }
