package libm

import "github.com/numjit/numjit/internal/base/cpu"

// logConstants are those of logParts and Log, in the order that the assembly reads them.
var logConstants = [...]float64{-1, ln2Hi, ln2Lo, 1.0 / 9, -1.0 / 8, 1.0 / 7, -1.0 / 6, 1.0 / 5, -1.0 / 4, 1.0 / 3, -0.5}

// vectorLogs does the start of Logs, with the same roundings, and returns how many elements that was.
func vectorLogs(dst, x []float64) int {
	n := len(dst) &^ 7
	if cpu.Active < cpu.AVX512 || n == 0 {
		return 0
	}
	logsAVX512(&dst[0], &x[0], n, logStart, &logConstants[0])
	return n
}

//go:noescape
func logsAVX512(dst, x *float64, n int, start uint64, constants *float64)
