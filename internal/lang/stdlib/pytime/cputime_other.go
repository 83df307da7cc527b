//go:build !unix

package pytime

import "time"

// processTime is the time that has passed, for want of the processor's.
func processTime() int { return int(time.Since(started())) }
