package nptemporal

import (
	"cmp"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/numjit/numjit/internal/base/arith"
)

// The names by which Temporal knows a job's parts. A change to what the workflow does, or to
// the types below, needs a new protocol.
const (
	workflowName  = "numjit.Run"
	activityName  = "numjit.Tasks"
	planQuery     = "plan"
	progressQuery = "progress"

	protocol = 1
)

// A run is the input of the workflow.
type run struct {
	Protocol  int
	Plan      []byte // packed. Workers ask for it once, as a copy in each activity would fill the history
	Tasks     []int  // of each stage
	Workers   int    // how many there seem to be
	Heartbeat time.Duration
	Limits    limits
	From      position
}

// A position is a number of tasks within a stage.
type position struct{ Stage, Tasks int }

// A span is the input of an activity: the tasks From up to To of a stage.
type span struct{ Protocol, Stage, From, To int }

type limits struct {
	Pending  int // activities at once
	PerRun   int // activities before the workflow continues as new
	Shortest int // tasks in a span, where there are enough for every worker
	Longest  int
}

// Temporal allows 2,000 pending activities and 51,200 events. An activity takes three events,
// however often it is tried, and at worst three more for the workflow task that it wakes.
// A worker runs one span at a time, on all its cores, so a span should not be shorter than those.
var usualLimits = limits{Pending: 1000, PerRun: 4000, Shortest: 16, Longest: 512}

// retries cover workers that die, and stores that are down for four minutes.
var retries = temporal.RetryPolicy{InitialInterval: time.Second, MaximumInterval: time.Minute, MaximumAttempts: 10}

// length returns that of the span that starts at a task. Spans shrink towards the end of a
// stage, so that the workers finish it together.
func (r *run) length(stage, from int) int {
	all, left := r.Tasks[stage], r.Tasks[stage]-from
	shortest := min(r.Limits.Shortest, arith.CeilDiv(all, r.Workers))
	return min(max(left/(4*r.Workers), shortest), r.Limits.Longest, left)
}

// A scheduler is the state of the workflow.
type scheduler struct {
	run
	done             position
	started, pending int
	ends             workflow.Selector
	failure          error // the first
}

// runStages is the workflow. It has the stages run in turn, a span to an activity.
func runStages(ctx workflow.Context, r run) error {
	if err := checkProtocol(r.Protocol); err != nil {
		return asFailure(err)
	}
	s := &scheduler{run: r, done: r.From, ends: workflow.NewSelector(ctx)}
	if err := workflow.SetQueryHandler(ctx, planQuery, func() ([]byte, error) { return s.Plan, nil }); err != nil {
		return err
	}
	if err := workflow.SetQueryHandler(ctx, progressQuery, func() (position, error) { return s.done, nil }); err != nil {
		return err
	}
	for ; s.done.Stage < len(s.Tasks); s.done = (position{Stage: s.done.Stage + 1}) {
		if s.runStage(ctx); s.failure != nil {
			return s.failure
		} else if s.done.Tasks < s.Tasks[s.done.Stage] {
			r.From = s.done
			return workflow.NewContinueAsNewError(ctx, workflowName, r)
		}
	}
	return nil
}

// runStage runs the rest of a stage, or as much as this run of the workflow has room for. After
// a failure it waits for the other activities to stop, so that none writes when the job is over.
func (s *scheduler) runStage(ctx workflow.Context) {
	ctx, cancel := workflow.WithCancel(workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout:   365 * 24 * time.Hour, // required; it is heartbeats that show life
		HeartbeatTimeout:      s.Heartbeat,
		RetryPolicy:           &retries,
		WaitForCancellation:   true,
		DisableEagerExecution: true,
	}))
	defer cancel()
	for stage, next := s.done.Stage, s.done.Tasks; ; s.ends.Select(ctx) {
		if s.failure == nil {
			s.failure = ctx.Err()
		}
		if s.failure != nil {
			cancel()
		}
		for s.failure == nil && next < s.Tasks[stage] && s.pending < s.Limits.Pending && s.started < s.Limits.PerRun {
			to := next + s.length(stage, next)
			s.start(ctx, span{protocol, stage, next, to})
			next = to
		}
		if s.pending == 0 {
			return
		}
	}
}

func (s *scheduler) start(ctx workflow.Context, tasks span) {
	s.started++
	s.pending++
	s.ends.AddFuture(workflow.ExecuteActivity(ctx, activityName, tasks), func(f workflow.Future) {
		s.pending--
		if err := f.Get(ctx, nil); err == nil {
			s.done.Tasks += tasks.To - tasks.From
		} else if s.failure == nil {
			s.failure = cmp.Or(ctx.Err(), err)
		}
	})
}
