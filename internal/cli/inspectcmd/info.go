// Package inspectcmd is the commands info and diff, of numjit and of numjit-cluster.
package inspectcmd

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/cli/session"
	"github.com/numjit/numjit/internal/cli/summary"
	"github.com/numjit/numjit/internal/format/zarr"
)

// Info returns the command, which finds stores by open, or if that is nil in folders.
func Info(open func(name string) (zarr.Store, error)) *cobra.Command {
	var flags session.LoadFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "info FILE...",
		Short: "Show the shape, dtype, range and histogram of each array",
		Long: "Show the shape, dtype, size, range, mean, NaN count and histogram of each array in the files.\n" +
			"The statistics leave out NaN and infinities.\n\n" + session.FilesHelp,
		Example: "  numjit info points.npy weights.safetensors\n  numjit info --json batch.npz:images",
		Args:    session.Needs(1, session.Unlimited, "one or more files"),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			loader := flags.Loader(cmd)
			loader.OpenStore = open
			var entries []summary.Entry
			for _, spec := range args {
				summary.Describe(loader, spec, func(e summary.Entry) {
					entries = append(entries, e)
					if e.Error != "" {
						session.Report(cmd, errors.New(e.Error))
						err = session.ErrReported
					} else if !asJSON {
						fault.Must(fmt.Fprint(cmd.OutOrStdout(), e))
					}
				})
			}
			if asJSON {
				encoder := json.NewEncoder(cmd.OutOrStdout())
				encoder.SetIndent("", "  ")
				encoder.SetEscapeHTML(false)
				fault.Check(encoder.Encode(entries))
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "write a JSON list, with an object for each array")
	flags.AddTo(cmd)
	return cmd
}
