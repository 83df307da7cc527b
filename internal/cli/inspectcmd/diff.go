package inspectcmd

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/numjit/numjit/internal/cli/diff"
	"github.com/numjit/numjit/internal/cli/session"
	"github.com/numjit/numjit/internal/format/zarr"
)

// Diff returns the command, which finds stores by open, or if that is nil in folders.
func Diff(open func(name string) (zarr.Store, error)) *cobra.Command {
	var flags session.LoadFlags
	var c diff.Comparison
	var quiet bool
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Compare two files within a tolerance",
		Long: "Compare the arrays in A with the reference B, and show where they differ most.\n" +
			"An element matches if |a - b| <= atol + rtol * |b|. Integers must be equal unless a tolerance\n" +
			"is given. Archives and records are compared by name.\n" +
			"The exit status is 0 if the files match, 1 if they differ, and 2 if there was trouble.\n\n" + session.FilesHelp,
		Example: "  numjit diff port.npy reference.npy\n  numjit diff ours.safetensors theirs.npz --rtol 1e-3 --atol 1e-5",
		Args:    session.Needs(2, 2, "two files"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !(c.Floats.Rtol >= 0 && c.Floats.Atol >= 0) || c.Top < 0 || c.Top > diff.MaxTop {
				return fmt.Errorf("--rtol and --atol must be at least 0, and --top from 0 to %d", diff.MaxTop)
			}
			c.Env, c.Out = session.EnvOf(cmd), cmd.OutOrStdout()
			if cmd.Flags().Changed("rtol") {
				c.Integers.Rtol = c.Floats.Rtol
			}
			if cmd.Flags().Changed("atol") {
				c.Integers.Atol = c.Floats.Atol
			}
			if quiet {
				c.Out = io.Discard
			}
			loader := flags.Loader(cmd)
			loader.OpenStore = open
			a := loader.Open(args[0])
			defer a.Close()
			b := loader.Open(args[1])
			defer b.Close()
			if !c.Files(a, b) {
				return cmp.Or(errors.Join(c.Unreadable...), session.ErrReported)
			}
			return nil
		},
	}
	cmd.Flags().Float64Var(&c.Floats.Rtol, "rtol", 1e-5, "the relative tolerance")
	cmd.Flags().Float64Var(&c.Floats.Atol, "atol", 1e-8, "the absolute tolerance")
	cmd.Flags().BoolVar(&c.EqualNaN, "equal-nan", true, "let NaN match NaN")
	cmd.Flags().BoolVar(&c.Strict, "strict", false, "count different dtypes as a difference")
	cmd.Flags().IntVar(&c.Top, "top", 5, "list the `N` elements that differ most")
	cmd.Flags().BoolVarP(&quiet, "quiet", "q", false, "give only the exit status")
	flags.AddTo(cmd)
	return cmd
}
