package main

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/spf13/cobra"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/chunked/nptemporal"
	"github.com/numjit/numjit/internal/cli/evalcmd"
	"github.com/numjit/numjit/internal/cli/stores"
)

func newEvalCommand() (cmd *cobra.Command) {
	var (
		server    connection
		timeout   time.Duration
		connected client.Client // once there is a plan to run, so that --plan needs no server
	)
	cmd = evalcmd.New(evalcmd.Config{Open: stores.Open, Executor: func(ctx context.Context) (_ chunked.Executor, err error) {
		if connected == nil {
			if connected, err = server.dial(cmd, slog.DiscardHandler); err != nil {
				return nil, err
			}
			queue, err := connected.DescribeTaskQueue(ctx, server.queue, enums.TASK_QUEUE_TYPE_WORKFLOW)
			if err == nil && len(queue.GetPollers()) == 0 {
				fmt.Fprintf(cmd.ErrOrStderr(), "numjit-cluster: note: waiting for a worker on the queue %q\n", server.queue)
			}
		}
		return nptemporal.New(connected, server.queue, nptemporal.WithHeartbeatTimeout(timeout)), nil
	}})
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		defer func() {
			if connected != nil {
				connected.Close()
			}
		}()
		return run(cmd, args)
	}
	cmd.Short = "Have the workers compute an expression"
	cmd.Long += "\n\nThe workers must reach every Zarr array and .npy file, and -o or --work, by the same path or URL.\n--memory is that of one worker."
	cmd.Example = `  numjit-cluster eval 'u - u.mean(axis=0)' u=s3://lab/u.zarr -o s3://lab/anomaly.zarr --memory 4GB
  numjit-cluster eval 'u.std()' u=/shared/u.zarr --work /shared/work
  numjit-cluster eval --local 'u[0].mean()' u=https://example.org/u.zarr`
	cmd.Flags().DurationVar(&timeout, "heartbeat-timeout", 30*time.Second, "how long a worker may be silent before its tasks go to another")
	cmd.Flags().Lookup("workers").Usage = "with --local, " + cmd.Flags().Lookup("workers").Usage
	server.addTo(cmd)
	return cmd
}
