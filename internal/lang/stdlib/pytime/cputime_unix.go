//go:build unix

package pytime

import (
	"syscall"

	"github.com/numjit/numjit/internal/base/fault"
)

// processTime is the nanoseconds for which all the threads of the process have run.
func processTime() int {
	var usage syscall.Rusage
	fault.Check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return int(usage.Utime.Nano() + usage.Stime.Nano())
}
