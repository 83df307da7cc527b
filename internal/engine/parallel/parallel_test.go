package parallel

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
)

func TestEachItemRunsOnceInNestedAndConcurrentLoops(t *testing.T) {
	defer SetThreads(SetThreads(5))
	var callers sync.WaitGroup
	for caller := range 4 {
		callers.Go(func() {
			for round := range 100 {
				rows, cols := 1+round%7, 1+(round*37+caller)%200
				counts := make([]int, rows*cols)
				For(nil, rows, 1e6, func(lo, hi int) {
					for i := lo; i < hi; i++ {
						For(nil, cols, 1000, func(lo, hi int) {
							for j := lo; j < hi; j++ {
								counts[i*cols+j]++
							}
						})
					}
				})
				if slices.Min(counts) != 1 || slices.Max(counts) != 1 {
					t.Errorf("%d by %d items ran %v times", rows, cols, counts)
				}
			}
		})
	}
	callers.Wait()
}

func TestWorkersShareTheWorkAndThenEnd(t *testing.T) {
	defer SetThreads(SetThreads(3))
	var arrived sync.WaitGroup
	arrived.Add(3)
	For(nil, 3, 1e9, func(int, int) {
		arrived.Done()
		arrived.Wait()
	})
	for patience := 5000; ; patience-- {
		if pool.workers.Load() == 0 && pool.callers.Load() == 0 && pool.open.Load() == 0 {
			return
		}
		if patience == 0 {
			t.Fatal("workers outlive their work")
		}
		time.Sleep(time.Millisecond)
	}
}

func TestFailuresReachTheCaller(t *testing.T) {
	defer SetThreads(SetThreads(4))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for want, fail := range map[error]func(){
		fault.Value:      func() { fault.Raise(fault.Value, "bad item") },
		context.Canceled: cancel,
	} {
		env := &core.Env{}
		if errors.Is(want, context.Canceled) {
			env.Context = ctx
		}
		func() {
			defer func() {
				if err, _ := recover().(error); !errors.Is(err, want) {
					t.Errorf("got %v, want %v", err, want)
				}
			}()
			For(env, 1000, 1e6, func(int, int) { fail() })
		}()
	}
}

func TestMoreLoopsThanSlotsAllFinish(t *testing.T) {
	defer SetThreads(SetThreads(64))
	const loops = 2 * len(pool.slots)
	var started, callers sync.WaitGroup
	started.Add(loops)
	for range loops {
		callers.Go(func() {
			var items atomic.Int64
			For(nil, 8, 1e6, func(lo, hi int) {
				if items.Add(int64(hi - lo)); lo == 0 {
					started.Done()
					started.Wait()
				}
			})
			if items.Load() != 8 {
				t.Errorf("%d items ran", items.Load())
			}
		})
	}
	callers.Wait()
}

func BenchmarkShortLoops(b *testing.B) {
	for b.Loop() {
		For(nil, 1<<10, 64, func(int, int) {})
	}
}
