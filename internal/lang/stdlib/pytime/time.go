// Package pytime holds the module time, and the values of the module datetime.
package pytime

import (
	"context"
	"math"
	"sync"
	"time"

	"github.com/numjit/numjit/internal/lang/value"
)

// Time is the module time.
var Time = &value.Module{Name: "time"}

// started is where the monotonic clocks count from.
var started = sync.OnceValue(time.Now)

func init() {
	Time.Extend(func() value.Members {
		m := value.Functions(append(calendarFunctions(), value.Def("sleep(seconds, /)", sleep))...)
		elapsed := func() int { return int(time.Since(started())) }
		for name, read := range map[string]func() int{
			"time":      func() int { return int(time.Now().UnixNano()) },
			"monotonic": elapsed, "perf_counter": elapsed, "process_time": processTime,
		} {
			m[name] = value.Def(name+"()", func(*value.Run, []any) any { return float64(read()) / 1e9 })
			m[name+"_ns"] = value.Def(name+"_ns()", func(*value.Run, []any) any { return read() })
		}
		return m
	})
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
