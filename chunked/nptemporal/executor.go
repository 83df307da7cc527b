// Package nptemporal runs the plans of chunked arrays on many machines, by way of Temporal.
//
// A job is one workflow, and each activity a range of the tasks of a stage. The arrays never
// pass through Temporal: the caller and the workers share a folder or a bucket. The result has
// the bits of a run on one machine, whatever the number of workers and whichever of them die.
package nptemporal

import (
	"context"
	"fmt"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// WithHeartbeatTimeout sets how long a worker may be silent before its tasks go to another. The
// default is 30 seconds, and the least is 3.
func WithHeartbeatTimeout(d time.Duration) np.Option { return npcall.Keyword(heartbeatKey, d) }

const (
	heartbeatKey      = "heartbeat_timeout"
	heartbeatInterval = time.Second
	requestTimeout    = 10 * time.Second
)

// New returns an executor whose jobs go to the workers of a task queue, and wait if it has none.
// TLS, API keys and the namespace are those of the client. Options: WithHeartbeatTimeout.
//
// A job that is cancelled returns once its workers have stopped. One whose caller dies runs
// on, and a run of the same plan takes over from it. A worker's failure keeps its kind, such as
// chunked.ErrPlan, zarr.ErrFormat or fs.ErrPermission.
func New(c client.Client, queue string, opts ...np.Option) chunked.Executor {
	return &executor{c, queue, opts, usualLimits}
}

type executor struct {
	client client.Client
	queue  string
	opts   []np.Option
	limits limits
}

func checkQueue(name string, c client.Client, queue string) {
	if c == nil || queue == "" {
		fault.Raise(fault.Value, "%s needs a Temporal client and the name of a task queue", name)
	}
}

func (e *executor) input(ctx context.Context, job *chunked.Job) (_ run, err error) {
	defer np.Catch(&err)
	c := core.Begin("nptemporal.New", e.opts, heartbeatKey)
	checkQueue(c.Name, e.client, e.queue)
	timeout, given := c.Any(heartbeatKey).(time.Duration)
	if !given {
		timeout = 30 * time.Second
	} else if timeout < 3*heartbeatInterval {
		c.Fail(fault.Value, "the heartbeat timeout must be at least %s, and is %s", 3*heartbeatInterval, timeout)
	}
	r := run{Protocol: protocol, Plan: fault.Must(pack(job.Plan)), Tasks: job.Tasks, Heartbeat: timeout, Limits: e.limits}
	r.Workers = max(e.workers(ctx), 4) // others may be about to start
	// Every pending activity slows each step of the server, so there are only enough for those that join later.
	r.Limits.Pending = min(r.Limits.Pending, max(4*r.Workers, 128))
	return r, nil
}

// workers returns how many have lately been seen on the queue, or -1 if Temporal does not say.
// A busy one asks for no activities, but still for workflow tasks.
func (e *executor) workers(ctx context.Context) int {
	queue, err := e.client.DescribeTaskQueue(ctx, e.queue, enums.TASK_QUEUE_TYPE_WORKFLOW)
	if err != nil {
		return -1
	}
	return len(queue.GetPollers())
}

func (e *executor) Execute(ctx context.Context, job *chunked.Job) error {
	input, err := e.input(ctx, job)
	if err != nil {
		return err
	}
	// A start that is cancelled half way could leave a workflow that nobody stops.
	starting, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	started, err := e.client.ExecuteWorkflow(starting, client.StartWorkflowOptions{
		ID: "numjit-" + job.ID, TaskQueue: e.queue,
		// The workflow of a caller that died cannot be joined, as the stores may have been cleared since.
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_TERMINATE_EXISTING,
	}, workflowName, input)
	if err != nil {
		return fmt.Errorf("Temporal did not start the job: %w", err) //nolint:staticcheck // it is a name
	}
	report := &reporter{job: job}
	watching, stop := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { e.watch(watching, started.GetID(), report) })
	err = started.Get(ctx, nil)
	stop()
	watcher.Wait()
	switch {
	case ctx.Err() != nil:
		e.cancel(context.WithoutCancel(ctx), started)
		return ctx.Err()
	case err != nil:
		return fromFailure(err)
	}
	report.advance(position{Stage: len(job.Tasks)})
	return nil
}

// cancel stops a workflow, and waits a while for its workers to hear of it.
func (e *executor) cancel(ctx context.Context, started client.WorkflowRun) {
	waiting, stop := context.WithTimeout(ctx, requestTimeout)
	defer stop()
	if e.workers(waiting) != 0 && e.client.CancelWorkflow(waiting, started.GetID(), "") == nil { // it takes a worker to cancel
		if _ = started.Get(waiting, nil); waiting.Err() == nil {
			return
		}
	}
	ending, stop := context.WithTimeout(ctx, requestTimeout)
	defer stop()
	_ = e.client.TerminateWorkflow(ending, started.GetID(), "", "cancelled by its caller") // nothing more can be done
}

// sleep reports whether the time has passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// watch reports progress until ctx ends. A request that fails costs only a report.
func (e *executor) watch(ctx context.Context, id string, report *reporter) {
	report.advance(position{})
	for pause := 100 * time.Millisecond; sleep(ctx, pause); pause = min(2*pause, heartbeatInterval) {
		var done position
		if answer, err := e.client.QueryWorkflow(ctx, id, "", progressQuery); err != nil || answer.Get(&done) != nil {
			continue
		}
		// A span that ends between the two requests is missed, and never counted twice.
		state, err := e.client.DescribeWorkflow(ctx, id, "")
		if err != nil {
			continue
		}
		for _, activity := range state.RawResponse.GetPendingActivities() {
			var beat position
			if converter.GetDefaultDataConverter().FromPayloads(activity.GetHeartbeatDetails(), &beat) == nil && beat.Stage == done.Stage {
				done.Tasks += beat.Tasks
			}
		}
		report.advance(done)
	}
}

// A reporter tells a job of each stage's start and end, and never goes back.
type reporter struct {
	job   *chunked.Job
	at    position
	begun bool // the stage has been reported
}

func (r *reporter) advance(to position) {
	for r.at.Stage < len(r.job.Tasks) && r.at.Stage <= to.Stage && r.job.Done != nil {
		done := r.job.Tasks[r.at.Stage]
		if r.at.Stage == to.Stage {
			done = min(done, to.Tasks)
		}
		if !r.begun {
			r.job.Done(r.at.Stage, 0)
		}
		if r.begun = true; done > r.at.Tasks {
			r.at.Tasks = done
			r.job.Done(r.at.Stage, done)
		}
		if r.at.Stage == to.Stage {
			return
		}
		r.at, r.begun = position{Stage: r.at.Stage + 1}, false
	}
}
