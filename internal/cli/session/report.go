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
	StatusInterrupted = 130
)

// ErrReported fails a command that has said why already.
var ErrReported = errors.New("failed")

// Execute runs a command, and reports its failure. It returns the exit status, and the failure
// if that is why the status is StatusFailed.
func Execute(ctx context.Context, root *cobra.Command) (status int, failure error) {
	err := func() (err error) {
		defer fault.Catch(&err)
		return root.ExecuteContext(ctx)
	}()
	if err == nil {
		return 0, nil
	}
	if e, ok := errors.AsType[*interp.Error](err); ok && e.Type == "SystemExit" {
		return exitStatus(root.ErrOrStderr(), e.Message), nil
	}
	if Report(root, err); ctx.Err() != nil {
		return StatusInterrupted, nil
	}
	return StatusFailed, err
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
