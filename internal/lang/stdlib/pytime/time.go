// Package pytime holds the modules time and datetime.
package pytime

import (
	"context"
	"math"
	"time"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/clock"
	"github.com/numjit/numjit/internal/lang/value"
)

// Members returns those of the module time.
func Members() value.Members {
	m := value.Functions(append(calendarFunctions(), value.Def("sleep(seconds, /)", sleep))...)
	elapsed := func() int { return int(clock.Monotonic()) }
	for name, read := range map[string]func() int{
		"time":      func() int { return int(clock.Wall().UnixNano()) },
		"monotonic": elapsed, "perf_counter": elapsed, "process_time": processTime, "thread_time": processTime,
	} {
		m[name] = value.Def(name+"()", func(*value.Run, []any) any { return float64(read()) / 1e9 })
		m[name+"_ns"] = value.Def(name+"_ns()", func(*value.Run, []any) any { return read() })
	}
	year := time.Now().Year()
	name, offset := time.Date(year, time.January, 1, 0, 0, 0, 0, time.Local).Zone()
	summerName, summerOffset := time.Date(year, time.July, 1, 0, 0, 0, 0, time.Local).Zone()
	if summerOffset < offset {
		name, offset, summerName, summerOffset = summerName, summerOffset, name, offset
	}
	m["timezone"], m["altzone"], m["tzname"], m["daylight"] = -offset, -summerOffset, value.Tuple{name, summerName}, arith.OneIf(offset != summerOffset)
	return m
}

func sleep(r *value.Run, a []any) any {
	seconds := value.Float(r, a[0])
	if seconds < 0 || math.IsNaN(seconds) {
		value.Raise(value.ValueError, "sleep length must be non-negative")
	}
	ctx := context.Background()
	if r.Env != nil && r.Env.Context != nil {
		ctx = r.Env.Context
	}
	const longest = 1e9 // seconds, within a Duration's range
	select {
	case <-time.After(time.Duration(min(seconds, longest) * float64(time.Second))):
	case <-ctx.Done():
		r.Poll()
	}
	return nil
}
