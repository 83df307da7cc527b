package main

import (
	"github.com/numjit/numjit/internal/cli/datafile"
	"github.com/numjit/numjit/internal/cli/session"
	"github.com/numjit/numjit/internal/lang/interp"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/spf13/cobra"
)

func compileFile(cmd *cobra.Command, path string) (*interp.Program, error) {
	source, err := session.ReadText(cmd, path)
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
	flags, profile := session.Flags{Once: true}, false
	cmd := &cobra.Command{
		Use:   "run SCRIPT [NAME=FILE...] [ARGUMENT...]",
		Short: "Run a script",
		Long: "Run a NumPy script, or standard input for -. The word run may be left out.\n" +
			"Arguments other than NAME=FILE and the flags below go to sys.argv, as do all that follow --.\n\n" + session.BindingsHelp,
		Example: "  numjit run model.py --steps 10\n  numjit run model.py x=batch.npy w=model.safetensors:dense.weight",
		Args:    session.Needs(1, session.Unlimited, "a script"),
		RunE: func(cmd *cobra.Command, args []string) error {
			program, err := compileFile(cmd, args[0])
			if err != nil {
				return err
			}
			flags.StdinTaken = args[0] == datafile.Standard
			ours := len(args)
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				ours = max(dash, 1)
			}
			flags.Argv = append([]string{args[0]}, args[ours:]...)
			return flags.With(cmd, args[1:ours], cmd.OutOrStdout(), func(s *interp.Session) error {
				if profile {
					defer s.Profile()(cmd.ErrOrStderr())
				}
				if !flags.StdinTaken {
					s.Locate(args[0])
				}
				_, err := s.Run(cmd.Context(), program)
				return err
			})
		},
	}
	cmd.Flags().BoolVar(&profile, "profile", false, "at the end, list on standard error the lines that took the time, and how each hot loop ran")
	flags.AddTo(cmd)
	return cmd
}
