// Numjit runs NumPy scripts without Python, and inspects, compares and plots array files.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strconv"
	"sync/atomic"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/cli/evalcmd"
	"github.com/numjit/numjit/internal/cli/session"
	"github.com/numjit/numjit/internal/lang/interp"
	"github.com/numjit/numjit/np"
)

// Exit statuses.
const (
	statusFailed      = 1
	statusTrouble     = 2 // of diff, whose 1 means that the files differ
	statusInterrupted = 130
)

// errReported fails a command that has said why already.
var errReported = errors.New("failed")

// The ballast is never touched. It spaces out collections, which on Go's least heap of
// 4 MB take a third of the time of a loop over small arrays.
var ballast atomic.Pointer[[16 << 20]byte]

// tuneCollector runs after the first collection. The soft limit keeps garbage within a container's
// memory, where Go would otherwise let the heap grow to twice what is live.
func tuneCollector() {
	limit := core.DefaultMemoryLimit()
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), int64(limit)))
	if limit > 256<<20 {
		ballast.Store(new([16 << 20]byte))
	}
	go core.WatchMemory(func() {
		if s := session.Running.Load(); s != nil {
			s.PollSoon()
		}
	})
}

func main() {
	runtime.AddCleanup(new(any), func(struct{}) { tuneCollector() }, struct{}{}) // a short run never gets there
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(execute(ctx, os.Args[1:], session.Interruptible(ctx, os.Stdin), session.Interruptible(ctx, os.Stdout), os.Stderr))
}

// execute runs a command line, and returns the exit status.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	args = separateScriptArguments(root, args)
	root.SetArgs(evalcmd.ShieldNegation(args))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := func() (err error) {
		defer np.Catch(&err)
		return root.ExecuteContext(ctx)
	}()
	if err == nil {
		return 0
	}
	if e, ok := errors.AsType[*interp.Error](err); ok && e.Type == "SystemExit" {
		return exitStatus(stderr, e.Message)
	}
	report(stderr, err)
	if ctx.Err() != nil {
		return statusInterrupted
	}
	if cmd, _, _ := root.Find(args); cmd.Name() == "diff" && !errors.Is(err, errReported) {
		return statusTrouble
	}
	return statusFailed
}

// exitStatus is the status that a script asks for with exit(code), which may be a message instead.
func exitStatus(stderr io.Writer, code string) int {
	if status, err := strconv.Atoi(code); err == nil || code == "" || code == "None" {
		return status
	}
	fmt.Fprintln(stderr, code)
	return statusFailed
}

func report(stderr io.Writer, err error) {
	e, inScript := errors.AsType[*interp.Error](err)
	switch interrupted := errors.Is(err, fault.Canceled); {
	case inScript:
		if interrupted {
			e.Message = "stopped by Ctrl-C"
		}
		fmt.Fprint(stderr, e.Traceback())
	case interrupted:
		fmt.Fprintln(stderr, "numjit: stopped by Ctrl-C")
	case !errors.Is(err, errReported):
		fmt.Fprintln(stderr, "numjit:", err)
	}
}
