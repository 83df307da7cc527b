// Package parallel spreads long loops over threads, and stops them when their run
// is canceled. No goroutine outlives its loop.
package parallel

import (
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/numjit/numjit/internal/core"
	"github.com/numjit/numjit/internal/fault"
)

// Work in nanoseconds.
const (
	perThread = 60_000 // the least that pays for waking a thread
	perChunk  = 40_000 // between looks at the context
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
	if nanos < 2*perThread {
		return 1
	}
	return int(min(float64(Threads()), nanos/perThread))
}

// For calls body on ranges that together cover 0 to n once, where an item takes about
// nanos nanoseconds. The ranges may run at once and in any order, so results must not
// depend on where they are cut. A panic in body, or cancellation, stops the loop and
// reaches the caller.
func For(env *core.Env, n int, nanos float64, body func(lo, hi int)) {
	chunk := int(max(1, min(float64(n), perChunk/nanos)))
	workers := min(Workers(float64(n)*nanos), (n+chunk-1)/chunk)
	if workers > 1 {
		(&loop{env: env, body: body, chunk: chunk}).run(n, workers)
		return
	}
	for lo := 0; lo < n; lo += chunk {
		env.Poll()
		body(lo, min(lo+chunk, n))
	}
}

// A loop gives each worker one stretch, which suits prefetching and page faults. A
// worker that finishes early helps with the others' stretches.
type loop struct {
	env       *core.Env
	body      func(lo, hi int)
	chunk     int
	stretches []stretch
	failure   atomic.Pointer[any]
}

type stretch struct {
	next atomic.Int64
	end  int
	_    [48]byte // a cache line each
}

func (l *loop) run(n, workers int) {
	l.stretches = make([]stretch, workers)
	for i := range l.stretches {
		l.stretches[i].next.Store(int64(n * i / workers))
		l.stretches[i].end = n * (i + 1) / workers
	}
	// The caller only waits: a goroutine started by a busy thread is slow to be stolen.
	var group sync.WaitGroup
	for i := range workers {
		group.Go(func() { l.work(i) })
	}
	group.Wait()
	if r := l.failure.Load(); r != nil {
		panic(fault.Recovered(*r))
	}
}

func (l *loop) work(first int) {
	debug.SetPanicOnFault(true)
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
