package cpu

// The native levels.
const (
	NEON Level = iota + 1 // of ARMv8.0
	AVX2
	AVX512
)
