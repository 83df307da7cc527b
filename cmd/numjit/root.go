package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/numjit/numjit/internal/base/spelling"
	"github.com/numjit/numjit/internal/cli/evalcmd"
	"github.com/numjit/numjit/internal/cli/inspectcmd"
	"github.com/numjit/numjit/internal/cli/session"
)

func newRootCommand() *cobra.Command {
	var flags session.Flags
	root := &cobra.Command{
		Use:   "numjit [NAME=FILE...]",
		Short: "Run NumPy scripts without Python",
		Long: "numjit runs NumPy scripts without Python, and inspects, compares and plots array files.\n" +
			"With no command it opens a prompt.\n\n" + session.BindingsHelp,
		Example: `  numjit eval 'np.sqrt(p[:, 0]**2 + p[:, 1]**2).mean()' p=points.npy
  numjit run model.py x=batch.npz:images
  numjit info weights.safetensors
  numjit diff port.npy reference.npy --rtol 1e-4
  numjit plot prices.csv -o prices.png
  numjit x=points.npy`,
		Version:       session.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          noUnknownCommand,
		RunE:          func(cmd *cobra.Command, args []string) error { return openPrompt(cmd, &flags, args) },
	}
	flags.AddTo(root)
	root.SetFlagErrorFunc(explainFlagError)
	root.AddCommand(newRunCommand(), evalcmd.New(evalcmd.Config{}), inspectcmd.Info(nil), inspectcmd.Diff(nil), newPlotCommand(), newJitcodeCommand())
	addCompletions(root)
	return root
}

// noUnknownCommand takes a first argument that is no binding for a mistyped command.
func noUnknownCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 || !cmd.HasParent() && strings.Contains(args[0], "=") {
		return nil
	}
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	hint := spelling.Suggest(args[0], names)
	if info, err := os.Stat(args[0]); err == nil && !info.IsDir() && !cmd.HasParent() {
		hint = fmt.Sprintf(". Did you mean: 'numjit info %s'?", args[0])
	}
	if hint == "" {
		hint = fmt.Sprintf(". '%s --help' lists them", cmd.CommandPath())
	}
	return fmt.Errorf("unknown command %q%s", args[0], hint)
}

func explainFlagError(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	if cmd.Name() == "eval" && unknown.GetSpecifiedShortnames() != "" {
		return fmt.Errorf("%w. Put -- before an expression that starts with a minus sign", err)
	}
	if misnamed := noUnknownCommand(cmd, cmd.Flags().Args()); cmd.HasSubCommands() && misnamed != nil {
		return misnamed
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	return fmt.Errorf("%w%s", err, spelling.Suggest("--"+unknown.GetSpecifiedName(), names))
}
