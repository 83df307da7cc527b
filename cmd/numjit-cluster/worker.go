package main

import (
	"errors"
	"log/slog"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/chunked/nptemporal"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/progress"
	"github.com/numjit/numjit/internal/cli/stores"
	format "github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/zarr"
)

func newWorkerCommand() *cobra.Command {
	var (
		server   connection
		readOnly []string
		memory   string
		workers  int
	)
	cmd := &cobra.Command{
		Use:   "worker STORE...",
		Short: "Run the tasks of jobs, until it is stopped",
		Long: `Run the tasks of jobs, until Ctrl-C or SIGTERM. Start one worker on each machine.

A STORE is a folder, or a URL with s3://, https:// or http://. Jobs may use what lies within the
stores, and nothing else.`,
		Example: `  numjit-cluster worker /shared/data
  numjit-cluster worker s3://lab/results --read-only s3://lab/raw --memory 16GB`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("worker takes the folders or URLs that jobs may write to\nusage: " + cmd.UseLine())
			}
			var opts []np.Option
			if cmd.Flags().Changed("memory") {
				opts = append(opts, chunked.WithMemory(fault.Must(progress.ParseBytes(memory))))
			}
			if cmd.Flags().Changed("workers") {
				opts = append(opts, chunked.WithWorkers(workers))
			}
			var granted []zarr.Store
			for _, store := range open(readOnly) { // first, so that they win over the same store
				granted = append(granted, format.ReadOnly(store))
			}
			granted = append(granted, open(args)...)
			connected, err := server.dial(cmd, slog.NewTextHandler(cmd.ErrOrStderr(), nil))
			if err != nil {
				return err
			}
			defer connected.Close()
			return nptemporal.Serve(cmd.Context(), connected, server.queue, granted, opts...)
		},
	}
	cmd.Flags().StringArrayVar(&readOnly, "read-only", nil, "a `STORE` that jobs may read, and not change; it may be given several times")
	cmd.Flags().StringVar(&memory, "memory", "", "the most that tasks may take, a `SIZE` such as 16GB (default: half of the machine's)")
	cmd.Flags().IntVar(&workers, "workers", 0, "run at most `N` tasks at once (default: one for each core)")
	server.addTo(cmd)
	return cmd
}

// open returns the stores of some names. A folder behind a symbolic link is known by both its paths.
func open(names []string) (opened []zarr.Store) {
	for _, name := range names {
		store := fault.Must(stores.Open(name))
		spellings := []zarr.Store{store}
		if _, isFolder := store.(*format.Folder); isFolder {
			spellings = append(spellings, zarr.Dir(fault.Must(filepath.EvalSymlinks(store.String()))))
		}
		for _, store := range slices.CompactFunc(spellings, func(a, b zarr.Store) bool { return a.String() == b.String() }) {
			opened = append(opened, fault.Must(format.Confine(store)))
		}
	}
	return opened
}
