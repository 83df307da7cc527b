package zarr

import (
	"strings"
	"sync"
	"sync/atomic"

	"github.com/numjit/numjit/internal/engine/parallel"
)

// Workers returns how many chunks of a store are worth reading or writing at once.
func Workers(store Store) int {
	if strings.Contains(store.String(), "://") {
		return max(parallel.Threads(), 16) // most of the time goes in waiting
	}
	return parallel.Threads()
}

// each calls f for 0 to n-1, on so many goroutines. The first panic stops it, and reaches the
// caller. Unlike parallel.For, it suits work that blocks.
func each(workers, n int, f func(i int)) {
	if workers <= 1 || n <= 1 {
		for i := range n {
			f(i)
		}
		return
	}
	var (
		next    atomic.Int64
		failure atomic.Pointer[any]
		running sync.WaitGroup
	)
	for range min(workers, n) {
		running.Go(func() {
			defer func() {
				if r := recover(); r != nil {
					failure.CompareAndSwap(nil, &r)
				}
			}()
			for i := next.Add(1); i <= int64(n) && failure.Load() == nil; i = next.Add(1) {
				f(int(i - 1))
			}
		})
	}
	running.Wait()
	if r := failure.Load(); r != nil {
		panic(*r)
	}
}
