package nptemporal

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/internal/chunks/plan"
)

func TestMain(m *testing.M) {
	plan.Aims.Block = 64 // so that small arrays have a task for each chunk
	os.Exit(m.Run())
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var silent = log.NewStructuredLogger(slog.New(slog.DiscardHandler))

// simulate runs the workflow to its end without a server, and returns how many runs that took.
func simulate(r run, tasks func(context.Context, span) error) (runs int, err error) {
	for runs = 1; ; runs++ {
		var suite testsuite.WorkflowTestSuite
		suite.SetLogger(silent)
		env := suite.NewTestWorkflowEnvironment().SetTestTimeout(time.Minute)
		env.RegisterWorkflowWithOptions(runStages, workflow.RegisterOptions{Name: workflowName})
		env.RegisterActivityWithOptions(tasks, activity.RegisterOptions{Name: activityName})
		env.SetWorkerOptions(worker.Options{DeadlockDetectionTimeout: time.Minute})
		env.ExecuteWorkflow(workflowName, r)
		next, more := errors.AsType[*workflow.ContinueAsNewError](env.GetWorkflowError())
		if !more {
			return runs, fromFailure(env.GetWorkflowError())
		} else if err := converter.GetDefaultDataConverter().FromPayloads(next.Input, &r); err != nil {
			return runs, err
		}
	}
}

func TestEveryTaskRunsOnceWithinTheLimits(t *testing.T) {
	r := run{Protocol: protocol, Tasks: []int{0, 1, 700, 0, 35}, Workers: 4, Heartbeat: time.Minute, Limits: limits{Pending: 5, PerRun: 20, Shortest: 3, Longest: 10}}
	var (
		mu                   sync.Mutex
		ran                  = make([][]int, len(r.Tasks))
		running, most, spans int
	)
	runs, err := simulate(r, func(_ context.Context, s span) error {
		mu.Lock()
		defer mu.Unlock()
		for stage, n := range r.Tasks[:s.Stage] {
			if len(ran[stage]) != n {
				t.Errorf("%+v began before stage %d had ended", s, stage)
			}
		}
		running, most, spans = running+1, max(most, running+1), spans+1
		mu.Unlock()
		time.Sleep(2 * time.Millisecond)
		mu.Lock()
		for running--; s.From < s.To; s.From++ {
			ran[s.Stage] = append(ran[s.Stage], s.From)
		}
		return nil
	})
	if err != nil || most < 2 || most > r.Limits.Pending || spans < 74 || runs != (spans+r.Limits.PerRun-1)/r.Limits.PerRun {
		t.Errorf("%d spans, %d at once, in %d runs: %v", spans, most, runs, err)
	}
	for stage, n := range r.Tasks {
		if slices.Sort(ran[stage]); len(ran[stage]) != n || len(slices.Compact(ran[stage])) != n || n > 0 && ran[stage][n-1] != n-1 {
			t.Errorf("stage %d ran %v", stage, ran[stage])
		}
	}
}

func TestTheUsualLimitsAreWithinTemporals(t *testing.T) {
	if l := usualLimits; l.Pending > 2000 || 6*l.PerRun > 51_200/2 {
		t.Error(l)
	}
	noise := make([]byte, maxPackedBytes-1000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	r := run{Plan: must(pack(noise)), Tasks: slices.Repeat([]int{1 << 40}, 1000)}
	if size := len(must(converter.GetDefaultDataConverter().ToPayload(r)).GetData()); size > 2e6 || !slices.Equal(must(unpack(r.Plan)), noise) {
		t.Errorf("the largest plan makes a payload of %d bytes", size)
	}
	if _, err := pack(slices.Concat(noise, noise)); err == nil || !strings.Contains(err.Error(), "2 MB") {
		t.Error(err)
	}
	if _, err := unpack(r.Plan[:100]); !errors.Is(err, chunked.ErrPlan) {
		t.Error(err)
	}
}

func TestAnotherProtocolIsRefused(t *testing.T) {
	_, err := simulate(run{Protocol: protocol + 1, Tasks: []int{1}}, func(context.Context, span) error { return nil })
	if !errors.Is(err, chunked.ErrPlan) || !strings.Contains(err.Error(), "same release") {
		t.Error(err)
	}
}

func TestProgressNeverGoesBack(t *testing.T) {
	var got []string
	r := reporter{job: &chunked.Job{Tasks: []int{5, 0, 3}, Done: func(stage, n int) { got = append(got, fmt.Sprint(stage, ":", n)) }}}
	for _, p := range []position{{0, 0}, {0, 3}, {0, 2}, {0, 3}, {2, 1}, {0, 4}, {2, 9}, {3, 0}, {3, 0}} {
		r.advance(p)
	}
	if strings.Join(got, " ") != "0:0 0:3 0:5 1:0 2:0 2:1 2:3" {
		t.Error(got)
	}
}
