package nptemporal

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/internal/testing/storetest"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/zarr"
)

// connect returns a client of the server for tests, and a queue that no other test uses.
func connect(t *testing.T) (c client.Client, queue string) {
	c = must(client.Dial(client.Options{HostPort: storetest.Temporal(t), Logger: silent}))
	t.Cleanup(c.Close)
	t.Parallel()
	return c, rand.Text()
}

// start starts a worker, and returns a function that stops it.
func start(t *testing.T, c client.Client, queue string, store zarr.Store, opts ...np.Option) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := Serve(ctx, c, queue, []zarr.Store{store}, opts...); err != nil {
			t.Error(err)
		}
	})
	stop = func() { cancel(); serving.Wait() }
	t.Cleanup(stop)
	return stop
}

func negate(blocks ...*np.Array) *np.Array { return blocks[0].Neg() }

// byBlocks returns an expression with a task for each of u's 24 chunks, which workers need withNegate for.
func byBlocks(u *chunked.Array) *chunked.Array {
	return chunked.MapBlocks(negate, u, chunked.WithName("negate"))
}

var withNegate = chunked.WithFunc("negate", negate)

func TestAJobContinuesAsNewAndReportsItsProgress(t *testing.T) {
	c, queue := connect(t)
	folder, u := input(t)
	start(t, c, queue, folder, withNegate)
	start(t, c, queue, folder, withNegate)
	e := New(c, queue).(*executor)
	e.limits.PerRun, e.limits.Pending = 1, 1
	var seen []chunked.Progress
	x, out := byBlocks(u.Sub(u.Std())), zarr.Sub(folder, "out")
	must(0, save(t.Context(), x, out, chunked.WithExecutor(e), chunked.WithProgress(func(p chunked.Progress) { seen = append(seen, p) })))
	expectLocalBits(t, x, out)
	last := seen[len(seen)-1]
	if last.Stages < 2 || last.Stage != last.Stages-1 || last.Done != last.Tasks ||
		!slices.IsSortedFunc(seen, func(a, b chunked.Progress) int { return (a.Stage-b.Stage)*1000 + a.Done - b.Done }) {
		t.Error(seen)
	}
}

// A stalling store takes two chunks of the output, and then keeps each Put waiting until that is cancelled.
type stalling struct {
	zarr.Store
	puts, waiting atomic.Int64
}

func (s *stalling) Put(ctx context.Context, key string, value []byte) error {
	if !strings.HasPrefix(key, "out/c/") || s.puts.Add(1) <= 2 {
		return s.Store.Put(ctx, key, value)
	}
	s.waiting.Add(1)
	defer s.waiting.Add(-1)
	<-ctx.Done()
	return ctx.Err()
}

// stall starts a job and its one worker, and returns when a heartbeat has told of the two tasks that the worker finishes.
func stall(ctx context.Context, t *testing.T, c client.Client, queue string, x *chunked.Array, store *stalling) (stopWorker func(), result chan error) {
	stopWorker, result = start(t, c, queue, store, withNegate, chunked.WithWorkers(1)), make(chan error, 1)
	stalled := make(chan struct{})
	progress := chunked.WithProgress(func(p chunked.Progress) {
		if p.Done == 2 {
			close(stalled)
		}
	})
	go func() {
		result <- save(ctx, x, zarr.Sub(store.Store, "out"), chunked.WithExecutor(New(c, queue, WithHeartbeatTimeout(time.Hour))), progress)
	}()
	select {
	case <-stalled:
	case err := <-result:
		t.Fatalf("the job ended with %v", err)
	case <-time.After(time.Minute):
		t.Fatalf("no progress was told, after %d chunks", store.puts.Load())
	}
	return stopWorker, result
}

func TestCancellingStopsTheWorkersAndTheJobResumes(t *testing.T) {
	c, queue := connect(t)
	folder, u := input(t)
	x, out, store := byBlocks(u), zarr.Sub(folder, "out"), &stalling{Store: folder}
	ctx, cancel := context.WithCancel(t.Context())
	_, result := stall(ctx, t, c, queue, x, store)
	cancel()
	if err := <-result; !errors.Is(err, context.Canceled) || store.waiting.Load() != 0 {
		t.Fatalf("got %v, with %d tasks running", err, store.waiting.Load())
	}
	if _, err := zarr.Open(t.Context(), out); !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	counting := &stalling{Store: folder}
	counting.puts.Store(-1000)
	start(t, c, queue+"2", counting, withNegate)
	must(0, save(t.Context(), x, out, chunked.WithExecutor(New(c, queue+"2"))))
	if expectLocalBits(t, x, out); counting.puts.Load() != -1000+24-2 {
		t.Errorf("the second run wrote %d chunks", counting.puts.Load()+1000)
	}
}

func TestAWorkerThatStopsHandsItsTasksBack(t *testing.T) {
	c, queue := connect(t)
	folder, u := input(t)
	stop, result := stall(t.Context(), t, c, queue, byBlocks(u), &stalling{Store: folder})
	start(t, c, queue, folder, withNegate)
	stop()
	must(0, <-result) // and not after the hour that a heartbeat may take
	expectLocalBits(t, byBlocks(u), zarr.Sub(folder, "out"))
}

func TestASecondRunTakesOver(t *testing.T) {
	c, queue := connect(t)
	folder, u := input(t)
	_, result := stall(t.Context(), t, c, queue, byBlocks(u), &stalling{Store: folder})
	start(t, c, queue+"2", folder, withNegate)
	must(0, save(t.Context(), byBlocks(u), zarr.Sub(folder, "out"), chunked.WithExecutor(New(c, queue+"2"))))
	if err := <-result; err == nil || !strings.Contains(err.Error(), "started again") {
		t.Error(err)
	}
	expectLocalBits(t, byBlocks(u), zarr.Sub(folder, "out"))
}

func TestAWorkersFailureReachesTheCaller(t *testing.T) {
	c, queue := connect(t)
	folder, u := input(t)
	start(t, c, queue, folder)
	err := save(t.Context(), byBlocks(u), zarr.Sub(folder, "out"), chunked.WithExecutor(New(c, queue)))
	if !errors.Is(err, chunked.ErrPlan) || !strings.Contains(err.Error(), "on worker ") || !strings.Contains(err.Error(), `"negate"`) {
		t.Error(err)
	}
}

func TestAJobWithoutWorkersCanBeCancelled(t *testing.T) {
	c, queue := connect(t)
	folder, u := input(t)
	ctx, cancel := context.WithCancel(t.Context())
	err := save(ctx, u, zarr.Sub(folder, "out"), chunked.WithExecutor(New(c, queue)), chunked.WithProgress(func(chunked.Progress) { cancel() }))
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
