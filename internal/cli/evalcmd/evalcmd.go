// Package evalcmd is the command eval, of numjit and of numjit-cluster.
package evalcmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/internal/chunks/plan"
	"github.com/numjit/numjit/internal/cli/datafile"
	"github.com/numjit/numjit/internal/cli/session"
	"github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/internal/lang/interp"
	"github.com/numjit/numjit/internal/lang/numpy"
	"github.com/numjit/numjit/internal/lang/stdlib/pychunked"
	"github.com/numjit/numjit/internal/lang/stdlib/pyio"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/spf13/cobra"
)

// A Config says where the command finds its stores and runs its plans. The zero Config is folders, and this machine.
type Config struct {
	Open     func(name string) (zarr.Store, error) // for a path or a URL
	Executor func(ctx context.Context) (chunked.Executor, error)
}

type command struct {
	session.Flags
	planOnly, local bool
}

var errNoPlan = errors.New("--plan has nothing to show, as the expression uses no chunked array: bind a Zarr array, or an .npy file with --memory")

// New returns the command.
func New(config Config) *cobra.Command {
	flags := &command{Flags: session.Flags{Once: true}}
	flags.Open, flags.Connect = config.Open, config.Executor
	var target datafile.Target
	cmd := &cobra.Command{
		Use:   "eval EXPR [NAME=FILE...]",
		Short: "Print or save the value of an expression",
		Long:  "Print the value of a NumPy expression, or save it with -o. Statements may come before it.\n\n" + session.BindingsHelp,
		Example: `  numjit eval 'np.sqrt(p[:, 0]**2 + p[:, 1]**2).mean()' p=points.npy
  numjit eval 't["price"].max()' t=trades.csv
  numjit eval '255 - img[::-1]' img=photo.jpg -o negative.png
  numjit eval w w=model.safetensors: -o model.npz
  numjit eval 'x - x.mean()' x=a.npy -o - | numjit info -
  numjit eval '((u - u.mean(axis=0))**2).sum(axis=2)' u=u.zarr -o out.zarr --memory 256MB`,
		Args: session.Needs(1, session.Unlimited, "an expression"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.local {
				flags.Connect = nil
			}
			if flags.planOnly {
				flags.Show = cmd.OutOrStdout()
			}
			if cmd.Flags().Changed("output") {
				return flags.save(cmd, args, &target)
			}
			if target.Compress {
				return errors.New("--compress needs -o FILE.npz")
			}
			if target.Chunks != nil || target.Compressor != "" {
				return errors.New("--chunks and --compressor need -o FILE.zarr")
			}
			return flags.eval(cmd, args, cmd.OutOrStdout(), func(r *value.Run, result any) {
				if result = pychunked.Printable(r, result); result != nil {
					fmt.Fprintln(r.Stdout, value.Str(r, result))
				}
			})
		},
	}
	cmd.Flags().StringVarP(&target.Path, "output", "o", "", "save the value to `FILE`, in the format of its extension; - is .npy on standard output")
	cmd.Flags().BoolVar(&target.Compress, "compress", false, "deflate the members of an .npz")
	cmd.Flags().IntSliceVar(&target.Chunks, "chunks", nil, "the `SHAPE` of the chunks of a .zarr, such as 100,-1 (default: the value's own)")
	cmd.Flags().StringVar(&target.Compressor, "compressor", "", "the `NAME` of a .zarr's compressor: zstd, none, gzip, blosc:lz4, ..., and perhaps =LEVEL")
	cmd.Flags().BoolVar(&flags.planOnly, "plan", false, "print the stages, tasks and memory of the first chunked plan, and stop")
	cmd.Flags().IntVar(&flags.Workers, "workers", 0, "run at most `N` chunked tasks at once (default: one for each core)")
	cmd.Flags().StringVar(&flags.Work, "work", "", "the `FOLDER` for what passes between chunked stages (default: in the output, or a temporary one)")
	if config.Executor != nil {
		cmd.Flags().BoolVar(&flags.local, "local", false, "run the tasks here, with no workers and no server")
	}
	flags.AddTo(cmd)
	return cmd
}

// eval hands use the value of the expression in args, which bindings follow.
func (f *command) eval(cmd *cobra.Command, args []string, out io.Writer, use func(r *value.Run, result any)) error {
	program, err := interp.Compile("<expr>", syntax.TrimIndent(args[0]))
	if err != nil {
		return err
	}
	err = f.With(cmd, args[1:], out, func(s *interp.Session) error {
		result, err := s.Run(cmd.Context(), program)
		if err != nil {
			return err
		}
		return s.Do(cmd.Context(), func(r *value.Run) {
			if !f.planOnly || pychunked.Holds(r, result) {
				use(r, result)
			}
		})
	})
	switch {
	case f.Shown:
		return nil
	case err == nil && f.planOnly:
		return errNoPlan
	}
	return err
}

func (f *command) save(cmd *cobra.Command, args []string, target *datafile.Target) error {
	target.Env, target.Stdout, target.OpenStore = session.EnvOf(cmd), cmd.OutOrStdout(), f.Open
	target.Remote = f.Connect != nil
	target.Check()
	printed := cmd.OutOrStdout()
	if target.Path == datafile.Standard {
		if pyio.IsTerminal(target.Stdout) {
			return errors.New("-o - writes binary .npy, so it needs a pipe or a redirection")
		}
		printed = cmd.ErrOrStderr()
	}
	var result any
	saved := false
	err := f.eval(cmd, args, printed, func(r *value.Run, v any) {
		run := func(a *chunked.Array, to plan.Output) { pychunked.Save(r, a, to) }
		if a := pychunked.Unwrap(r, v); a != nil {
			saved = target.Stream(a, run)
		}
		if !saved {
			result = numpy.ToSaved(r, pychunked.Computed(r, v))
		}
	})
	if err == nil && !saved && !f.planOnly {
		target.Save(result)
	}
	return err
}

// ShieldNegation keeps the expression in eval '-x' from being read as flags.
func ShieldNegation(args []string) []string {
	args = append([]string{}, args...) // cobra takes nil for os.Args
	if len(args) > 1 && args[0] == "eval" && strings.HasPrefix(args[1], "-") {
		isFlag := slices.ContainsFunc([]string{"--", "-o"}, func(flag string) bool { return strings.HasPrefix(args[1], flag) })
		if !isFlag && args[1] != "-h" {
			args[1] = " " + args[1]
		}
	}
	return args
}
