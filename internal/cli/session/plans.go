package session

import (
	"context"
	"fmt"
	"io"
	"runtime/debug"
	"runtime/metrics"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/progress"
	"github.com/numjit/numjit/internal/chunks/job"
	"github.com/numjit/numjit/internal/chunks/plan"
	"github.com/numjit/numjit/internal/cli/datafile"
	"github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/internal/lang/stdlib/pychunked"
	"github.com/spf13/cobra"
)

// Plans says how a session runs the plans of chunked arrays. Any field may be zero.
type Plans struct {
	memory  size
	Workers int
	Work    string
	Open    func(name string) (zarr.Store, error)
	Connect func(ctx context.Context) (chunked.Executor, error)

	// Show, if set, gets the first plan, which then fails and sets Shown.
	Show  io.Writer
	Shown bool
}

// A size is a flag such as 256MB.
type size int

func (s *size) String() string { return "" }
func (s *size) Type() string   { return "SIZE" }

func (s *size) Set(text string) error {
	n, err := progress.ParseBytes(text)
	*s = size(n)
	return err
}

func (f *Plans) host(cmd *cobra.Command, explain bool) pychunked.Host {
	host := pychunked.Host{Memory: int(f.memory), Workers: f.Workers, Open: f.Open}
	if f.Work != "" {
		host.Work = datafile.Store(f.Open, f.Work)
	}
	host.Watch = func(p *plan.Plan, how *job.Settings) (after func()) {
		if f.Show != nil {
			fault.Must(fmt.Fprintln(f.Show, p.Describe(how.Workers)))
			f.Shown = true
			fault.Raise(fault.Canceled, "the plan is only to be shown")
		} else if explain {
			fmt.Fprintln(cmd.ErrOrStderr(), p.Describe(how.Workers))
		}
		if f.Connect != nil && p.Work == nil {
			fault.Raise(fault.Value, "the workers need a store for this result: save it with -o NAME.zarr, name one with --work, or compute it here with --local")
		} else if f.Connect != nil {
			how.Remote = f.remote
		}
		restore, line := limitHeap(p.Memory), progress.NewLine(cmd.ErrOrStderr())
		if canDraw(cmd.ErrOrStderr()) {
			how.Progress = func(stage, done int) {
				line.Draw(fmt.Sprintf("stage %d of %d", stage+1, len(p.Stages)), done, p.Stages[stage].Tasks().Len())
			}
		}
		return func() {
			line.Erase()
			restore()
		}
	}
	return host
}

func (f *Plans) remote(ctx context.Context, id string, plan []byte, tasks []int, done func(stage, tasks int)) error {
	executor, err := f.Connect(ctx)
	if err != nil {
		return err
	}
	return executor.Execute(ctx, &chunked.Job{ID: id, Plan: plan, Tasks: tasks, Done: done})
}

// limitHeap has Go's runtime give back to the system whatever would take it so many bytes past what it has now.
func limitHeap(bytes int) (restore func()) {
	const slack = 32 << 20 // with the command's ballast, which is never touched
	held := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(held)
	before := min(debug.SetMemoryLimit(-1), int64(core.DefaultMemoryLimit()))
	debug.SetMemoryLimit(min(before, int64(held[0].Value.Uint64()-held[1].Value.Uint64())+int64(bytes+slack)))
	return func() { debug.SetMemoryLimit(before) }
}
