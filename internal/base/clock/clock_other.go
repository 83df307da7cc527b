//go:build !windows

package clock

import "time"

var start = time.Now()

func monotonic() time.Duration { return time.Since(start) }

func wall() time.Time { return time.Now().Round(0) }
