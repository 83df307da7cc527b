package job

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/chunks/dataset"
	"github.com/numjit/numjit/internal/chunks/task"
)

// runTasks runs some tasks of a stage on so many goroutines. The first panic stops them all, and reaches the caller.
// Each task deletes its part of the consumed datasets, so that a rechunk needs room for little more than one copy.
func (j *job) runTasks(stage, from, to, workers int, consumed []*dataset.Dataset) {
	s := j.Stages[stage]
	ctx, stop := context.WithCancel(j.ctx)
	defer stop()
	j.heap.makeRoom(workers * s.Peak)
	var (
		next    atomic.Int64
		running sync.WaitGroup
		mu      sync.Mutex
		done    int
		failure any
	)
	report := func(more int) {
		mu.Lock()
		defer mu.Unlock()
		if done += more; j.Progress != nil {
			j.Progress(stage, done)
		}
	}
	report(0)
	for range workers {
		running.Go(func() {
			defer func() {
				mu.Lock()
				defer mu.Unlock()
				if r := recover(); r != nil && failure == nil {
					failure = r
					stop()
				}
			}()
			w := &task.Worker{Stage: &s.Stage, Storage: &j.storage, Limit: j.Memory - s.Arena, Tidy: j.heap.tidy}
			if Strict {
				w.Limit = s.Peak - s.Arena
			}
			for i := from + int(next.Add(1)) - 1; i < to; i = from + int(next.Add(1)) - 1 {
				j.runTask(ctx, w, stage, i)
				for _, d := range consumed {
					j.storage.Discard(ctx, d, s.Tasks().At(i))
				}
				report(1)
			}
		})
	}
	if running.Wait(); failure != nil {
		panic(failure)
	}
}

func (j *job) runTask(ctx context.Context, w *task.Worker, stage, i int) {
	if j.journal != nil {
		if j.journal.isDone(ctx, stage, i) {
			return
		}
		j.journal.checkClaims(ctx)
	}
	if w.Arena == nil {
		w.Arena = core.Elements[byte](core.Uninitialised(nil, dtype.Uint8, []int{j.Stages[stage].Arena}, nil))
	}
	if w.Run(ctx, i); j.journal != nil {
		j.journal.markDone(ctx, stage, i)
	}
}

// A heap keeps garbage within a run's memory. Left alone, Go's heap grows to twice what is live.
type heap struct {
	mu      sync.Mutex
	ceiling int
}

func heapInUse() int {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
}

// slack keeps collections apart where the memory is all in use.
const slack = 16 << 20

func (h *heap) start(memory int) { h.ceiling = heapInUse() + min(memory, 1<<60) + slack }

// makeRoom gives the last stage's memory back to the system, if the next needs it.
func (h *heap) makeRoom(bytes int) {
	if heapInUse()+bytes > h.ceiling {
		runtime.GC() // pools of blocks take two collections to empty
		debug.FreeOSMemory()
	}
}

func (h *heap) tidy() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if heapInUse() > h.ceiling {
		runtime.GC()
		h.ceiling = max(h.ceiling, heapInUse()+max(slack, h.ceiling/16)) // the rest of the program may have grown
	}
}
