// Package quick sorts and partitions signed integer keys in place, by a quicksort whose
// inner loops are those of package simd or their branchless twins in Go. No result depends
// on which, or on the number of threads. A canceled sort leaves the same keys in some order.
package quick

import (
	"sync"
	"unsafe"

	"github.com/numjit/numjit/internal/algo/sorting/simd"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/base/profile"
	"github.com/numjit/numjit/internal/engine/parallel"
)

// A Key is what this package sorts.
type Key interface{ int32 | int64 }

// chunk is the most keys that one call of a kernel gets, so that it returns in time.
const chunk = 1 << 17

// A Team runs loops within a run's environment.
type Team struct {
	Env  *core.Env
	Solo bool // it is one thread of a loop already, and must start no more
}

// For is parallel.For.
func (t Team) For(n int, nanos float64, body func(lo, hi int)) {
	if !t.Solo {
		parallel.For(t.Env, n, nanos, body)
		return
	}
	step := int(max(1, chunk/nanos))
	for lo := 0; lo < n; lo += step {
		t.Env.Poll()
		body(lo, min(lo+step, n))
	}
}

// Share is For over n jobs that may each use threads. It gives the threads to the loop if
// the jobs are many or short, and else to each job in turn.
func (t Team) Share(n int, nanos float64, body func(t Team, lo, hi int)) {
	if profile.Labelling() && !t.Solo {
		defer t.Env.RestoreLabels()
		t.Env = t.Env.Labelled("sort")
	}
	if workers := t.Workers(nanos); n == 1 || n < 4*workers && n%workers != 0 {
		body(t, 0, n)
		return
	}
	t.For(n, nanos, func(lo, hi int) { body(Team{t.Env, true}, lo, hi) })
}

// Workers returns how many threads t has for work of so many nanoseconds.
func (t Team) Workers(nanos float64) int {
	if t.Solo {
		return 1
	}
	return parallel.Workers(nanos)
}

// A Sorter works on keys of one type.
type Sorter[K Key] struct {
	Team
	native *simd.Kernels // nil for the twins
}

var kernels = [...]func() *simd.Kernels{
	sync.OnceValue(func() *simd.Kernels { return simd.New(cpu.Active, 4) }),
	sync.OnceValue(func() *simd.Kernels { return simd.New(cpu.Active, 8) }),
}

// New returns a Sorter that runs on t.
func New[K Key](t Team) Sorter[K] { return Sorter[K]{t, kernels[sizeOf[K]()/8]()} }

func sizeOf[K Key]() int { return int(unsafe.Sizeof(K(0))) }

func address[K Key](keys []K) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(keys)) }
