package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/cli/datafile"
	"github.com/numjit/numjit/internal/lang/interp"
	"github.com/numjit/numjit/internal/lang/numpy"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/spf13/cobra"
)

const jitUsage = "when loops are compiled: once hot, never, or at once"

// scriptFlags are the flags of every command that runs script code.
type scriptFlags struct {
	loadFlags
	explain   bool
	jit       interp.JITMode
	promotion string

	once       bool // the session runs one program, and its variables end with it
	argv       []string
	stdinTaken bool // by the code, so that no binding can read it
}

func (f *scriptFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.explain, "explain", false, "describe each kernel and each hot loop on standard error")
	cmd.Flags().Var(&f.jit, "jit", jitUsage)
	cmd.Flags().StringVar(&f.promotion, "promotion", "weak", "how Python scalars promote: weak (NumPy 2) or value (NumPy 1)")
	f.loadFlags.addTo(cmd)
}

// withSession calls use with a session that the flags describe, which holds the bindings
// in args and prints to out.
func (f *scriptFlags) withSession(cmd *cobra.Command, args []string, out io.Writer, use func(*interp.Session) error) (err error) {
	if f.promotion != "weak" && f.promotion != "value" {
		return fmt.Errorf("--promotion must be weak or value, not %q", f.promotion)
	}
	bindings, err := parseBindings(args)
	if err != nil {
		return err
	}
	config := interp.Config{Stdout: out, AnyFile: true, JIT: f.jit, ValueBased: f.promotion == "value"}
	config.Recycler = &core.Recycler{Collects: true}
	config.DropVariables = f.once
	config.Process = value.Process{Stdin: cmd.InOrStdin(), Stderr: cmd.ErrOrStderr(), Args: f.argv, Environ: os.Environ()}
	config.AnyDepth = true
	if f.explain {
		config.Explain = cmd.ErrOrStderr()
	} else if f.once && !isTerminal(out) {
		buffered := bufio.NewWriter(out)
		defer func() { err = cmp.Or(err, buffered.Flush()) }()
		config.Stdout = buffered
	}
	session := interp.NewSession(config)
	defer session.Close()
	running.Store(session)
	loader := f.loader(cmd)
	if f.stdinTaken {
		loader.Stdin = nil
	}
	for _, b := range bindings {
		if err := b.load(cmd, loader, session); err != nil {
			return err
		}
	}
	return cmp.Or(use(session), session.Finish(cmd.Context()))
}

func compileFile(cmd *cobra.Command, path string) (*interp.Program, error) {
	source, err := readText(cmd, path)
	if err != nil {
		return nil, err
	}
	return interp.Compile(path, source)
}

// evaluate returns the script value of an expression from the command line.
func evaluate(cmd *cobra.Command, s *interp.Session, name, expr string) (any, error) {
	program, err := interp.Compile(name, syntax.TrimIndent(expr))
	if err != nil {
		return nil, err
	}
	return s.Run(cmd.Context(), program)
}

func newRunCommand() *cobra.Command {
	flags, profile := scriptFlags{once: true}, false
	cmd := &cobra.Command{
		Use:   "run SCRIPT [NAME=FILE...] [ARGUMENT...]",
		Short: "Run a script",
		Long: "Run a NumPy script, or standard input for -. The word run may be left out.\n" +
			"Arguments other than NAME=FILE and the flags below go to sys.argv, as do all that follow --.\n\n" + bindingsHelp,
		Example: "  numjit run model.py --steps 10\n  numjit run model.py x=batch.npy w=model.safetensors:dense.weight",
		Args:    needs(1, unlimited, "a script"),
		RunE: func(cmd *cobra.Command, args []string) error {
			program, err := compileFile(cmd, args[0])
			if err != nil {
				return err
			}
			flags.stdinTaken = args[0] == datafile.Standard
			ours := len(args)
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				ours = max(dash, 1)
			}
			flags.argv = append([]string{args[0]}, args[ours:]...)
			return flags.withSession(cmd, args[1:ours], cmd.OutOrStdout(), func(s *interp.Session) error {
				if profile {
					defer s.Profile()(cmd.ErrOrStderr())
				}
				if !flags.stdinTaken {
					s.Locate(args[0])
				}
				_, err := s.Run(cmd.Context(), program)
				return err
			})
		},
	}
	cmd.Flags().BoolVar(&profile, "profile", false, "at the end, list on standard error the lines that took the time, and how each hot loop ran")
	flags.addTo(cmd)
	return cmd
}

func newEvalCommand() *cobra.Command {
	flags := scriptFlags{once: true}
	var target datafile.Target
	cmd := &cobra.Command{
		Use:   "eval EXPR [NAME=FILE...]",
		Short: "Print or save the value of an expression",
		Long:  "Print the value of a NumPy expression, or save it with -o. Statements may come before it.\n\n" + bindingsHelp,
		Example: `  numjit eval 'np.sqrt(p[:, 0]**2 + p[:, 1]**2).mean()' p=points.npy
  numjit eval 't["price"].max()' t=trades.csv
  numjit eval '255 - img[::-1]' img=photo.jpg -o negative.png
  numjit eval w w=model.safetensors: -o model.npz
  numjit eval 'x - x.mean()' x=a.npy -o - | numjit info -`,
		Args: needs(1, unlimited, "an expression"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("output") {
				return flags.save(cmd, args, &target)
			}
			if target.Compress {
				return errors.New("--compress needs -o FILE.npz")
			}
			return flags.eval(cmd, args, cmd.OutOrStdout(), func(r *value.Run, result any) {
				if result != nil {
					fmt.Fprintln(r.Stdout, value.Str(r, result))
				}
			})
		},
	}
	cmd.Flags().StringVarP(&target.Path, "output", "o", "", "save the value to `FILE`, in the format of its extension; - is .npy on standard output")
	cmd.Flags().BoolVar(&target.Compress, "compress", false, "deflate the members of an .npz")
	flags.addTo(cmd)
	return cmd
}

// eval hands use the value of the expression in args, which bindings follow.
func (f *scriptFlags) eval(cmd *cobra.Command, args []string, out io.Writer, use func(r *value.Run, result any)) error {
	program, err := interp.Compile("<expr>", syntax.TrimIndent(args[0]))
	if err != nil {
		return err
	}
	return f.withSession(cmd, args[1:], out, func(s *interp.Session) error {
		result, err := s.Run(cmd.Context(), program)
		if err != nil {
			return err
		}
		return s.Do(cmd.Context(), func(r *value.Run) { use(r, result) })
	})
}

func (f *scriptFlags) save(cmd *cobra.Command, args []string, target *datafile.Target) error {
	target.Env, target.Stdout = envOf(cmd), cmd.OutOrStdout()
	target.Check()
	printed := cmd.OutOrStdout()
	if target.Path == datafile.Standard {
		if isTerminal(target.Stdout) {
			return errors.New("-o - writes binary .npy, so it needs a pipe or a redirection")
		}
		printed = cmd.ErrOrStderr()
	}
	var result any
	if err := f.eval(cmd, args, printed, func(r *value.Run, v any) { result = numpy.ToGo(r, v) }); err != nil {
		return err
	}
	target.Save(result)
	return nil
}
