// Numjit-cluster computes on chunked arrays with many machines, by way of Temporal. It is apart
// from numjit, which Temporal's client would make larger and slower to start.
package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/numjit/numjit/internal/cli/evalcmd"
	"github.com/numjit/numjit/internal/cli/inspectcmd"
	"github.com/numjit/numjit/internal/cli/session"
	"github.com/numjit/numjit/internal/cli/stores"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(execute(ctx, os.Args[1:], session.Interruptible(ctx, os.Stdin), session.Interruptible(ctx, os.Stdout), os.Stderr))
}

// execute runs a command line, and returns the exit status.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return session.Execute(ctx, newRootCommand(), evalcmd.ShieldNegation(args), stdin, stdout, stderr)
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "numjit-cluster",
		Short: "Compute on chunked arrays with many machines",
		Long: `numjit-cluster computes on chunked arrays with many machines. Start a worker on each, and then
run eval as you would numjit's. All need a Temporal server, and a shared folder or an S3 bucket.

It is also the command for Zarr at a URL: info, diff and eval --local need no Temporal.
The keys and the server for s3:// are those of the usual AWS_ variables.`,
		Example: `  numjit-cluster worker s3://lab/data
  numjit-cluster eval 'u - u.mean(axis=0)' u=s3://lab/data/u.zarr -o s3://lab/data/anomaly.zarr`,
		Version:       session.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	info, diff := inspectcmd.Info(stores.Open), inspectcmd.Diff(stores.Open)
	info.Example = "  numjit-cluster info s3://lab/data/anomaly.zarr"
	diff.Example = "  numjit-cluster diff s3://lab/data/anomaly.zarr reference.npy"
	root.AddCommand(newWorkerCommand(), newEvalCommand(), info, diff)
	return root
}
