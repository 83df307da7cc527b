//go:build !arm64

package cpu

// The native levels.
const (
	AVX2   Level = iota + 1 // with FMA, F16C, BMI1 and BMI2
	AVX512                  // with F, DQ, BW and VL
	NEON                    // of ARMv8.0
)
