//go:build !amd64

package libm

func vectorLogs(_, _ []float64) int { return 0 }
