// Numjit runs NumPy scripts without Python, and inspects, compares and plots array files.
package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/cli/evalcmd"
	"github.com/numjit/numjit/internal/cli/session"
)

// The ballast is never touched. It spaces out collections, which on Go's least heap of
// 4 MB take a third of the time of a loop over small arrays.
var ballast atomic.Pointer[[16 << 20]byte]

// putOffCollection makes the first collection wait for as much garbage as the ballast allows later
// ones, and then tunes the collector. So a short run has no collection at all.
func putOffCollection() {
	const usual = 100
	percent := debug.SetGCPercent(4 * usual)
	if percent != usual { // GOGC is set
		debug.SetGCPercent(percent)
	}
	runtime.AddCleanup(new(any), tuneCollector, percent)
}

// tuneCollector runs after the first collection. The soft limit keeps garbage within a container's
// memory, where Go would otherwise let the heap grow to twice what is live.
func tuneCollector(percent int) {
	debug.SetGCPercent(percent)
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
	putOffCollection()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(execute(ctx, os.Args[1:], session.Interruptible(ctx, os.Stdin), session.Interruptible(ctx, os.Stdout), os.Stderr))
}

// execute runs a command line, and returns the exit status.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	return session.Execute(ctx, root, evalcmd.ShieldNegation(separateScriptArguments(root, args)), stdin, stdout, stderr)
}
