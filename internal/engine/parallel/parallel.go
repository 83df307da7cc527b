// Package parallel spreads long loops over threads, and stops them when their run
// is canceled.
package parallel

import (
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
)

// Work in nanoseconds.
const (
	perThread = 10_000 // the least worth handing to a thread that is awake
	perWake   = 60_000 // the least that pays for waking one
	PerChunk  = 40_000 // between looks at the context

	leastPerItem = 0.001 // so that a loop over empty items looks at it too
)

var (
	threads        atomic.Int64 // 0 stands for the default
	defaultThreads = sync.OnceValue(func() int {
		n, _ := strconv.Atoi(os.Getenv("NUMJIT_THREADS")) // anything but a number means the default
		return n
	})
)

// Threads returns the most threads that a loop uses.
func Threads() int {
	if n := threads.Load(); n > 0 {
		return int(n)
	}
	if n := defaultThreads(); n > 0 {
		return n
	}
	return runtime.GOMAXPROCS(0)
}

// SetThreads sets that number, or with 0 restores the default, and returns the one before.
func SetThreads(n int) int {
	before := Threads()
	threads.Store(int64(max(n, 0)))
	return before
}

// Workers returns how many threads a loop of about nanos nanoseconds deserves.
func Workers(nanos float64) int {
	workers, _ := workersOf(nanos)
	return workers
}

// workersOf also returns Threads if it had to ask, since that takes the scheduler's lock.
func workersOf(nanos float64) (workers, threads int) {
	if nanos < 2*perThread {
		return 1, 1
	}
	threads = Threads()
	return int(min(float64(threads), nanos/perThread)), threads
}

// Grain returns how many nanoseconds one piece should take, of a loop that takes total:
// little enough that the threads finish together.
func Grain(total float64) float64 { return grainOf(total, Workers(total)) }

func grainOf(total float64, workers int) float64 {
	if workers > 1 {
		return min(PerChunk, max(perThread/4, total/float64(8*workers)))
	}
	return PerChunk
}

// For calls body on ranges that together cover 0 to n once, where an item takes about
// nanos nanoseconds. The ranges may run at once and in any order, so results must not
// depend on where they are cut. A panic in body, or cancellation, stops the loop and
// reaches the caller.
func For(env *core.Env, n int, nanos float64, body func(lo, hi int)) {
	if !(nanos > leastPerItem) { // an estimate for no items may be NaN
		nanos = leastPerItem
	}
	total := float64(n) * nanos
	workers, threads := workersOf(total)
	chunk := int(max(1, min(float64(n), grainOf(total, workers)/nanos)))
	if workers = min(workers, arith.CeilDiv(n, chunk)); workers > 1 {
		l := &loop{env: env, body: body, chunk: chunk}
		l.run(n, workers, int(total/perWake), threads)
		return
	}
	for lo := 0; lo < n; lo += chunk {
		env.Poll()
		body(lo, min(lo+chunk, n))
	}
}

// A loop gives each worker one stretch, which suits caches, prefetching and page faults.
// A worker that finishes early steals from the others' stretches, so the caller, who takes
// the first, never waits for a worker to arrive.
type loop struct {
	env       *core.Env
	body      func(lo, hi int)
	chunk     int
	stretches []stretch
	failure   atomic.Pointer[any]

	taken      atomic.Int64 // stretches
	unfinished atomic.Int64 // stretches whose worker may yet be at work
	// The worker that finishes last unlocks it. A WaitGroup or a channel would fail under
	// testing/synctest, where a worker may belong to another bubble.
	finished sync.Mutex
}

type stretch struct {
	next atomic.Int64
	end  int
	_    [48]byte // a cache line each
}

// run runs n items on at most the given number of workers, of which so many are worth waking.
func (l *loop) run(n, workers, worthWaking, threads int) {
	l.stretches = make([]stretch, workers)
	l.taken.Store(1)
	l.unfinished.Store(int64(workers))
	l.finished.Lock()
	start := func(i int) int { return n/workers*i + n%workers*i/workers } // n*i may overflow
	for i := range l.stretches {
		l.stretches[i].next.Store(int64(start(i)))
		l.stretches[i].end = start(i + 1)
	}
	slot := pool.submit(l, worthWaking, threads)
	l.work(0)
	pool.finish(l, slot)
	if r := l.failure.Load(); r != nil {
		panic(fault.Recovered(*r))
	}
}

func (l *loop) work(first int) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			l.failure.CompareAndSwap(nil, new(r))
		}
	}()
	for i := range l.stretches {
		s := &l.stretches[(first+i)%len(l.stretches)]
		for l.failure.Load() == nil {
			lo := int(s.next.Add(int64(l.chunk))) - l.chunk
			if lo >= s.end {
				break
			}
			l.env.Poll()
			l.body(lo, min(lo+l.chunk, s.end))
		}
	}
}
