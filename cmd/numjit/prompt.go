package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/numjit/numjit/internal/cli/prompt"
	"github.com/numjit/numjit/internal/cli/session"
	"github.com/numjit/numjit/internal/lang/interp"
	"github.com/numjit/numjit/internal/lang/stdlib/pyio"
)

// openPrompt is the command without a name.
func openPrompt(cmd *cobra.Command, f *session.Flags, args []string) error {
	f.StdinTaken = true
	interactive := pyio.IsTerminal(cmd.InOrStdin()) && pyio.IsTerminal(cmd.OutOrStdout())
	if interactive { // here Ctrl-C ends a statement, and not the streams
		cmd.SetIn(os.Stdin)
		cmd.SetOut(os.Stdout)
	}
	return f.With(cmd, args, cmd.OutOrStdout(), func(s *interp.Session) error {
		p := prompt.Prompt{Session: s, Report: func(err error) { session.Report(cmd, err) }}
		if interactive {
			fmt.Fprintf(cmd.OutOrStdout(), "numjit %s\n%s\n", session.Version(), prompt.Help)
			return p.Interact(historyPath())
		}
		err := p.Follow(cmd.Context(), cmd.InOrStdin())
		if err == nil && p.Failed {
			return session.ErrReported
		}
		return err
	})
}

// historyPath is empty if no history is to be kept.
func historyPath() string {
	if path, set := os.LookupEnv("NUMJIT_HISTORY"); set {
		return path
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".numjit_history")
}
