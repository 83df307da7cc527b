package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/interp"
	"github.com/spf13/cobra"
)

// Exit statuses.
const (
	StatusFailed      = 1
	StatusTrouble     = 2 // of diff, whose 1 means that the files differ
	StatusInterrupted = 130
)

// ErrReported fails a command that has said why already.
var ErrReported = errors.New("failed")

// Execute runs a command line, reports its failure, and returns the exit status.
func Execute(ctx context.Context, root *cobra.Command, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := func() (err error) {
		defer fault.Catch(&err)
		return root.ExecuteContext(ctx)
	}()
	if err == nil {
		return 0
	}
	if e, ok := errors.AsType[*interp.Error](err); ok && e.Type == "SystemExit" {
		return exitStatus(stderr, e.Message)
	}
	if Report(root, err); ctx.Err() != nil {
		return StatusInterrupted
	}
	if cmd, _, _ := root.Find(args); cmd.Name() == "diff" && !errors.Is(err, ErrReported) {
		return StatusTrouble
	}
	return StatusFailed
}

// exitStatus is the status that a script asks for with exit(code), which may be a message instead.
func exitStatus(stderr io.Writer, code string) int {
	if status, err := strconv.Atoi(code); err == nil || code == "" || code == "None" {
		return status
	}
	fmt.Fprintln(stderr, code)
	return StatusFailed
}

// Report writes a failure to the command's standard error.
func Report(cmd *cobra.Command, err error) {
	e, inScript := errors.AsType[*interp.Error](err)
	stderr, name := cmd.ErrOrStderr(), cmd.Root().Name()+":"
	switch interrupted := errors.Is(err, fault.Canceled) || errors.Is(err, context.Canceled); {
	case inScript:
		if interrupted {
			e.Message = "stopped by Ctrl-C"
		}
		fmt.Fprint(stderr, e.Traceback())
	case interrupted:
		fmt.Fprintln(stderr, name, "stopped by Ctrl-C")
	case !errors.Is(err, ErrReported):
		fmt.Fprintln(stderr, name, err)
	}
}
