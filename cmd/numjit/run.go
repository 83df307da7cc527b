package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/numjit/numjit/internal/core"
	"github.com/numjit/numjit/internal/lang/interp"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
)

const jitUsage = "when loops are compiled: once hot, never, or at once"

// scriptFlags are the flags of every command that runs script code.
type scriptFlags struct {
	explain   bool
	jit       interp.JITMode
	promotion string
	once      bool // the session runs one program, and its variables end with it
}

func (f *scriptFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.explain, "explain", false, "describe each kernel and each hot loop on standard error")
	cmd.Flags().Var(&f.jit, "jit", jitUsage)
	cmd.Flags().StringVar(&f.promotion, "promotion", "weak", "how Python scalars promote: weak (NumPy 2) or value (NumPy 1)")
}

// withSession calls use with a session that the flags describe, and the writer that it prints to.
func (f *scriptFlags) withSession(cmd *cobra.Command, use func(s *interp.Session, out io.Writer) error) (err error) {
	if f.promotion != "weak" && f.promotion != "value" {
		return fmt.Errorf("--promotion must be weak or value, not %q", f.promotion)
	}
	config := interp.Config{Stdout: cmd.OutOrStdout(), AnyFile: true, JIT: f.jit, ValueBased: f.promotion == "value"}
	config.Pool = new(core.Pool)
	if config.DropVariables = f.once; f.explain {
		config.Explain = cmd.ErrOrStderr()
	} else if !isTerminal(config.Stdout) {
		buffered := bufio.NewWriter(config.Stdout)
		defer func() { err = cmp.Or(err, buffered.Flush()) }()
		config.Stdout = buffered
	}
	session := interp.NewSession(config)
	defer session.Close()
	return use(session, config.Stdout)
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// readText reads a file of source text, or standard input for "-".
func readText(cmd *cobra.Command, path string) (string, error) {
	in := cmd.InOrStdin()
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return "", err
		}
		defer f.Close()
		in = f
	}
	text, err := io.ReadAll(io.LimitReader(in, syntax.MaxSource+1))
	if len(text) > syntax.MaxSource {
		return "", fmt.Errorf("%s is longer than %d bytes", path, syntax.MaxSource)
	}
	return string(text), err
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
	flags := scriptFlags{once: true}
	cmd := &cobra.Command{
		Use:     "run FILE",
		Short:   "Run a script",
		Example: "  numjit run model.py",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			program, err := compileFile(cmd, args[0])
			if err != nil {
				return err
			}
			return flags.withSession(cmd, func(s *interp.Session, _ io.Writer) error {
				_, err := s.Run(cmd.Context(), program)
				return err
			})
		},
	}
	flags.addTo(cmd)
	return cmd
}

func newEvalCommand() *cobra.Command {
	flags := scriptFlags{once: true}
	cmd := &cobra.Command{
		Use:     "eval EXPR",
		Short:   "Print the value of an expression",
		Example: "  numjit eval 'np.linspace(0, 1, 5) ** 2'",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.withSession(cmd, func(s *interp.Session, out io.Writer) error {
				result, err := evaluate(cmd, s, "<expr>", args[0])
				if err != nil || result == nil {
					return err
				}
				return s.Do(cmd.Context(), func(r *value.Run) { fmt.Fprintln(out, value.Str(r, result)) })
			})
		},
	}
	flags.addTo(cmd)
	return cmd
}
