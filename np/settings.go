package np

import (
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/profile"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/internal/engine/parallel"
)

// SetThreads sets the most threads that one operation uses, and returns the number
// before. Zero restores the default: NUMJIT_THREADS, or else GOMAXPROCS.
func SetThreads(n int) int {
	defer kernel.ForgetPlans() // their tiles suit the number before
	return parallel.SetThreads(n)
}

// SetMemoryLimit sets the size in bytes beyond which arrays may not grow the heap, and
// returns the limit before. Zero restores the default, a little under the memory of the
// machine or the container. Past the limit an allocation fails with ErrMemory, where Go itself would end the process.
func SetMemoryLimit(bytes int) int { return core.SetMemoryLimit(bytes) }

// SetProfileLabels sets whether generated code runs under pprof labels, and returns the setting
// before. A CPU profile cannot see into such code, and the labels "numjit.kernel" and "numjit.caller"
// say what it was and who called it. They cost about a microsecond a kernel.
//
// Labels of the caller's own are kept if their context is given to the call or its scope, by
// WithContext. Otherwise the call clears them, as Go has no way to read them.
func SetProfileLabels(on bool) bool { return profile.SetLabelling(on) }
