//go:build !unix

package pytime

import "github.com/numjit/numjit/internal/base/clock"

// processTime is the time that has passed, for want of the processor's.
func processTime() int { return int(clock.Monotonic()) }
