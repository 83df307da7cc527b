// Package profile tells profilers what generated code is. Go's own cannot unwind from it, and
// shows its time as runtime._ExternalCode, but it does keep the goroutine's labels.
package profile

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

var labelling atomic.Bool

func init() { labelling.Store(requested("labels")) }

// requested reports whether NUMJIT_PROFILE lists a word.
func requested(word string) bool {
	return slices.Contains(strings.Split(os.Getenv("NUMJIT_PROFILE"), ","), word)
}

// SetLabelling turns labels on or off, and returns the setting before.
func SetLabelling(on bool) bool { return labelling.Swap(on) }

// Labelling reports whether generated code should run under labels.
func Labelling() bool { return labelling.Load() }

// Label gives the goroutine the labels of ctx, which may be nil, with the name of a kernel and of the
// function outside the library that asked for it. It returns the context that has them all.
func Label(ctx context.Context, kernel string) context.Context {
	if ctx == nil {
		ctx = context.Background()
	}
	labels := []string{"numjit.kernel", kernel}
	if _, nested := pprof.Label(ctx, "numjit.caller"); !nested {
		labels = append(labels, "numjit.caller", caller())
	}
	ctx = pprof.WithLabels(ctx, pprof.Labels(labels...))
	pprof.SetGoroutineLabels(ctx)
	return ctx
}

// Restore gives the goroutine the labels of ctx, which may be nil. Go offers no way to read those that it had.
func Restore(ctx context.Context) {
	if ctx == nil {
		ctx = context.Background()
	}
	pprof.SetGoroutineLabels(ctx)
}

func caller() string {
	const module = "github.com/numjit/numjit/"
	var stack [48]uintptr
	for _, pc := range stack[:runtime.Callers(3, stack[:])] {
		name := runtime.FuncForPC(pc - 1).Name()
		inner, ours := strings.CutPrefix(name, module)
		if folder, _, _ := strings.Cut(inner, "."); !ours || strings.HasSuffix(folder, "_test") || strings.HasPrefix(folder, "examples/") {
			return name
		}
	}
	return "unknown"
}

// perfMap is the file in which Linux's perf looks for the names of generated code, or nil.
var perfMap = sync.OnceValue(func() *os.File {
	if !requested("perfmap") {
		return nil
	}
	// The folder is shared, so never write through a link that someone has left there.
	path := fmt.Sprintf("/tmp/perf-%d.map", os.Getpid())
	_ = os.Remove(path) // of an earlier process with this number, if there is one
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
	if err != nil {
		fmt.Fprintln(os.Stderr, "numjit: NUMJIT_PROFILE asks for a perf map:", err)
	}
	return f
})

// Mapping reports whether code is listed in a perf map. Its addresses must then never be reused.
func Mapping() bool { return perfMap() != nil }

// List adds code to the perf map, if there is one.
func List(address uintptr, size int, name string) {
	if Mapping() {
		_, _ = fmt.Fprintf(perfMap(), "%x %x numjit %s\n", address, size, name) // a gap in a profile is no reason to fail
	}
}
