//go:build unix

package sweep

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/numjit/numjit/np"
)

var (
	calls  = flag.Int("calls", 8, "calls of each function")
	seed   = flag.Uint64("seed", 1, "seed of the arguments")
	only   = flag.String("only", "", "call only the functions that match")
	resume = flag.String("resume", "", "for the child process: the first target, and how often it has crashed")
)

// Times are of the processor, so that a busy machine changes nothing.
const (
	memoryLimit = 8 << 20 // of one call
	heapLimit   = 256 << 20
	patience    = 2 * time.Millisecond // until a call is canceled
	hang        = 700 * time.Millisecond
	maxCrashes  = 3 // of one target
	progress    = "../progress"
	finding     = "finding: "
)

// sweep explores the targets in child processes, and reports each kind of finding once.
func sweep(t *testing.T, all []target) {
	match := regexp.MustCompile(*only)
	all = slices.DeleteFunc(all, func(t target) bool { return !match.MatchString(t.name) })
	var first, crashes int
	if _, err := fmt.Sscan(*resume, &first, &crashes); err == nil {
		work(t, all, first, crashes)
		return
	}
	if testing.Short() {
		t.Skip("it starts processes, which an emulator may not")
	}
	self, err := os.Executable()
	must(t, err)
	dir, seen := filepath.Join(t.TempDir(), "files"), map[string]bool{}
	must(t, os.Mkdir(dir, 0o700))
	report := func(call, cause, stack string) {
		if where := ownFrames(stack); !seen[where] || where == "" {
			seen[where] = true
			t.Errorf("%s\n\t%.200s\n\t%s", call, cause, where)
		}
	}
	for first < len(all) {
		child := exec.Command(self, "-test.run=^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$", "-only="+*only,
			fmt.Sprint("-calls=", *calls), fmt.Sprint("-seed=", *seed), fmt.Sprint("-resume=", first, " ", crashes))
		var stderr bytes.Buffer
		child.Dir, child.Stderr = dir, &stderr
		stdout, failed := child.Output()
		for line := range strings.Lines(string(stdout)) {
			var call, cause, stack string
			if _, err := fmt.Sscanf(line, finding+"%q %q %q", &call, &cause, &stack); err == nil {
				report(call, cause, stack)
			}
		}
		if failed == nil {
			return
		}
		last, err := os.ReadFile(filepath.Join(dir, progress))
		must(t, err)
		var at int
		var call string
		if _, err := fmt.Sscanf(string(last), "%d %q", &at, &call); err != nil {
			t.Fatalf("the child failed before its first call: %s%s", stdout, &stderr)
		}
		cause, _, _ := strings.Cut(stderr.String(), "\n")
		report(call, cause, callerStack(stderr.String()))
		if at != first {
			first, crashes = at, 0
		}
		if crashes++; crashes == maxCrashes {
			first, crashes = first+1, 0
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// callerStack picks from a dump the goroutine that makes the calls.
func callerStack(dump string) string {
	for stack := range strings.SplitSeq(dump, "\n\n") {
		if strings.Contains(stack, "sweep.explore") {
			return stack
		}
	}
	return dump
}

var sourceLine = regexp.MustCompile(`(?m)^github\.com/numjit/.*\n\t.*/(\w+/\w+\.go:\d+)`)

// ownFrames lists the innermost places of a stack that lie in this module, below any panic.
func ownFrames(stack string) string {
	if i := strings.LastIndex(stack, "\npanic("); i >= 0 {
		stack = stack[i:]
	}
	var places []string
	for _, match := range sourceLine.FindAllStringSubmatch(stack, -1) {
		if len(places) < 7 && !strings.HasPrefix(match[1], "sweep/") {
			places = append(places, match[1])
		}
	}
	return strings.Join(places, " ")
}

// A worker makes the calls, in the child process.
type worker struct {
	ctx context.Context // of the current call

	mu      sync.Mutex
	cancel  func()
	started time.Duration
	allowed time.Duration
}

func work(t *testing.T, all []target, first, crashes int) {
	debug.SetMaxStack(128 << 20)
	np.SetMemoryLimit(min(np.SetMemoryLimit(0), heapLimit/2))
	log, err := os.Create(progress)
	must(t, err)
	w := &worker{cancel: func() {}, started: processorTime()}
	go w.watch()
	for i := first; i < len(all); i, crashes = i+1, 0 {
		target := all[i]
		d := &dice{Rand: rand.New(rand.NewPCG(*seed+uint64(crashes)<<32, uint64(crc32.ChecksumIEEE([]byte(target.name)))))}
		explore(target, d, *calls, func(args []arg) (err error) {
			call := target.spell(args)
			_, err = log.WriteAt(fmt.Appendf(nil, "%d %q\n", i, call), 0)
			must(t, err)
			defer func() {
				if p := recover(); p != nil {
					err = fmt.Errorf("%v", p)
					stack := string(debug.Stack())
					if b, ok := p.(bug); ok {
						stack = b.stack
					}
					fmt.Printf(finding+"%q %q %q\n", call, err, stack)
				}
			}()
			w.begin(cmp.Or(target.patience, patience<<(d.IntN(16)/15*4))) // at times, see the later stages of a long call
			defer checkHeap()
			return target.call(w, args)
		})
	}
}

// A bug is a finding whose stack is not that of the panic that reports it.
type bug struct{ cause, stack string }

func (b bug) String() string { return b.cause }

func (w *worker) begin(allowed time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.ctx, w.cancel = context.WithCancel(context.Background())
	w.started, w.allowed = processorTime(), allowed
}

// watch cancels a long call, and ends the process if it goes on or takes too much memory.
func (w *worker) watch() {
	for range time.Tick(patience) {
		w.mu.Lock()
		overtime := processorTime() - w.started - w.allowed
		if overtime > 0 {
			w.cancel()
		}
		w.mu.Unlock()
		if overtime > hang {
			abort("it does not stop when canceled")
		}
		checkHeap()
	}
}

func checkHeap() {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	if heap[0].Value.Uint64() > heapLimit {
		abort("it ignores the memory limit")
	}
}

func abort(cause string) {
	stacks := make([]byte, 1<<20)
	fmt.Fprintf(os.Stderr, "%s\n\n%s", cause, stacks[:runtime.Stack(stacks, true)])
	os.Exit(1)
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // the arguments are valid
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
