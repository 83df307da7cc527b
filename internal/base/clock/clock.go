// Package clock reads the time to a microsecond or better. On Windows, package time moves in
// steps of 0.5 to 16 ms.
package clock

import "time"

// Monotonic returns the time since about the start of the process.
func Monotonic() time.Duration { return monotonic() }

// Wall returns the date and time, without a monotonic reading.
func Wall() time.Time { return wall() }
