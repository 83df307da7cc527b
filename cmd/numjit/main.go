// Numjit runs NumPy scripts without Python.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"github.com/numjit/numjit/internal/lang/interp"
)

// Exit statuses.
const (
	statusFailed      = 1
	statusInterrupted = 130
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// execute runs a command line, and returns the exit status.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if e, ok := errors.AsType[*interp.Error](err); ok {
		fmt.Fprint(stderr, e.Traceback())
	} else {
		fmt.Fprintln(stderr, "numjit:", err)
	}
	if ctx.Err() != nil {
		return statusInterrupted
	}
	return statusFailed
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "numjit",
		Short:         "Run NumPy scripts without Python",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(newRunCommand(), newEvalCommand(), newJitcodeCommand())
	return root
}
