//go:build !amd64

package sample

func vectorKeep[T Unsigned](_ []T, _ []uint32, _, _ uint64, _ bool) (used, kept int) { return 0, 0 }

func vectorPlace(_ []float64, _, _ float64) int { return 0 }

func vectorPolarFactors(_, _ []float64) int { return 0 }
