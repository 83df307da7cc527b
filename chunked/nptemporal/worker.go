package nptemporal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/chunks/job"
	format "github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/zarr"
)

// Serve is a worker. It runs the tasks that come on a queue until ctx ends, when it hands its
// unfinished ones back and returns nil. Nothing else may use the queue.
//
// A plan may use the given stores and what lies within them, by the names that their String gives,
// and fails with fs.ErrPermission for any other. A folder must exist, and no symbolic link may
// lead out of it. Options: chunked.WithMemory, which a plan's tasks must fit, chunked.WithWorkers
// and chunked.WithFunc.
func Serve(ctx context.Context, c client.Client, queue string, stores []zarr.Store, opts ...np.Option) (err error) {
	defer np.Catch(&err)
	checkQueue("Serve", c, queue)
	r := newRunner(connection{c}, stores, opts)
	failed := make(chan error, 1)
	w := worker.New(c, queue, worker.Options{
		MaxConcurrentActivityExecutionSize: 1, // a plan's memory is for the whole process
		MaxConcurrentActivityTaskPollers:   1,
		DeadlockDetectionTimeout:           requestTimeout, // the tasks keep every core busy
		WorkerStopTimeout:                  requestTimeout,
		OnFatalError: func(err error) {
			select {
			case failed <- err:
			default:
			}
		},
	})
	w.RegisterWorkflowWithOptions(runStages, workflow.RegisterOptions{Name: workflowName})
	w.RegisterActivityWithOptions(r.activity, activity.RegisterOptions{Name: activityName})
	if err := w.Start(); err != nil {
		return fmt.Errorf("the worker did not start: %w", err)
	}
	defer w.Stop()
	select {
	case <-ctx.Done():
		return nil
	case err := <-failed:
		return fmt.Errorf("the worker has stopped: %w", err)
	}
}

// A server is what an activity asks of Temporal.
type server interface {
	plan(ctx context.Context, run workflow.Execution) (packed []byte, _ error)
	// beat says that the activity lives, and reports whether it is still wanted.
	beat(ctx context.Context, done position) (wanted bool)
}

type connection struct{ client.Client }

func (c connection) plan(ctx context.Context, run workflow.Execution) (packed []byte, _ error) {
	answer, err := c.QueryWorkflow(ctx, run.ID, run.RunID, planQuery)
	if err == nil {
		err = answer.Get(&packed)
	}
	return packed, err
}

// beat goes around activity.RecordHeartbeat, which either beats seldom, or gives up the activity
// at one slow reply.
func (c connection) beat(ctx context.Context, done position) bool {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	err := c.RecordActivityHeartbeat(ctx, activity.GetInfo(ctx).TaskToken, done)
	_, gone := errors.AsType[*serviceerror.NotFound](err)
	return !gone && !temporal.IsCanceledError(err)
}

// A runner does a worker's activities.
type runner struct {
	stores []zarr.Store
	opts   []np.Option
	server server

	mu   sync.Mutex
	run  workflow.Execution // whose plan was last asked for
	plan []byte
}

func newRunner(server server, stores []zarr.Store, opts []np.Option) *runner {
	c := core.Begin("Serve", opts, "memory", "workers", "func")
	if c.Int("memory", 1) <= 0 || c.Int("workers", 1) <= 0 {
		c.Fail(fault.Value, "memory and workers must be positive")
	} else if len(stores) == 0 || slices.Contains(stores, nil) {
		c.Fail(fault.Value, "a worker needs the stores that it may use, and none may be nil")
	}
	if !c.Has("memory") { // the plan's may be that of a larger machine
		opts = append(slices.Clip(opts), chunked.WithMemory(job.DefaultMemory()))
	}
	r := &runner{opts: slices.Clip(opts), server: server}
	for _, store := range stores {
		r.stores = append(r.stores, fault.Must(format.Confine(store)))
	}
	// The innermost store answers, as it may allow more or less than one around it.
	slices.SortStableFunc(r.stores, func(a, b zarr.Store) int { return len(b.String()) - len(a.String()) })
	return r
}

// open returns the store that a plan names, if it is within one of the worker's.
func (r *runner) open(name string) (zarr.Store, error) {
	var names []string
	for _, store := range r.stores {
		top := strings.TrimSuffix(filepath.ToSlash(store.String()), "/")
		path, within := strings.CutPrefix(filepath.ToSlash(name)+"/", top+"/")
		if path = strings.TrimSuffix(path, "/"); within && format.CheckDir(path) == nil {
			return zarr.Sub(store, path), nil
		}
		names = append(names, store.String())
	}
	return nil, fmt.Errorf("%s is not within the stores that the worker was started with: %s (%w)", name, strings.Join(names, ", "), fs.ErrPermission)
}

func (r *runner) planOf(ctx context.Context, run workflow.Execution) ([]byte, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.run != run {
		packed, err := r.server.plan(ctx, run)
		if err != nil {
			return nil, fault.New(fault.IO, "the plan could not be had from Temporal: %w", err)
		}
		plan, err := unpack(packed)
		if err != nil {
			return nil, err
		}
		r.run, r.plan = run, plan
	}
	return r.plan, nil
}

// errStopped has the tasks tried again, unless their job has been cancelled.
var errStopped = temporal.NewApplicationErrorWithOptions("the worker was stopped", "Stopped",
	temporal.ApplicationErrorOptions{Category: temporal.ApplicationErrorCategoryBenign, NextRetryDelay: time.Second})

func (r *runner) activity(ctx context.Context, tasks span) error {
	ctx, stop := context.WithCancel(ctx)
	var done atomic.Int64
	var watchers sync.WaitGroup
	defer watchers.Wait()
	defer stop()
	watchers.Go(func() { // by the clock, as one task may take longer than the timeout
		defer stop()
		for sleep(ctx, heartbeatInterval) && r.server.beat(ctx, position{tasks.Stage, int(done.Load())}) {
		}
	})
	watchers.Go(func() {
		select {
		case <-activity.GetWorkerStopChannel(ctx):
			stop()
		case <-ctx.Done():
		}
	})
	began := time.Now()
	switch err := r.runTasks(ctx, tasks, func(p chunked.Progress) { done.Store(int64(p.Done)) }); {
	case err == nil:
		activity.GetLogger(ctx).Info("Ran tasks", "Stage", tasks.Stage+1, "From", tasks.From, "To", tasks.To, "Time", time.Since(began).Round(time.Millisecond))
		return nil
	case ctx.Err() != nil:
		return errStopped
	default:
		return asFailure(err)
	}
}

func (r *runner) runTasks(ctx context.Context, tasks span, progress func(chunked.Progress)) (err error) {
	defer func() { // a mapped function that panics will do so on every worker
		if p := recover(); p != nil {
			err = fmt.Errorf("a task panicked: %v", p)
		}
	}()
	if err := checkProtocol(tasks.Protocol); err != nil {
		return err
	}
	plan, err := r.planOf(ctx, activity.GetInfo(ctx).WorkflowExecution)
	if err != nil {
		return err
	}
	return chunked.RunTasks(ctx, plan, tasks.Stage, tasks.From, tasks.To, r.open, append(r.opts, chunked.WithProgress(progress))...)
}
