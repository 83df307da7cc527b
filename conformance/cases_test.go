package conformance

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/lang/interp"
	"github.com/numjit/numjit/internal/testing/jittest"
)

var (
	jitFlag  = flag.String("jit", "on", "the tracer's mode: on, off or force")
	showFlag = flag.Int("show", 5, "how many failures of each area to print in full")
)

const caseTimeout = 60 * time.Second

// A testCase is a script, what NumPy printed, and the exception that ended it, if any.
type testCase struct {
	ID, Code, Stdout, Error string
	RTol                    float64
}

func TestCases(t *testing.T) {
	jittest.RequireBackEnd(t)
	paths, err := filepath.Glob("cases/*.jsonl")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases found", err)
	}
	excused := readLists(t, "pending.txt", "differences.txt")
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".jsonl"), func(t *testing.T) {
			t.Parallel()
			runArea(t, readCases(t, path), excused)
		})
	}
}

// TestOtherModes runs the cases again in new processes, as the back end is chosen once.
func TestOtherModes(t *testing.T) {
	if testing.Short() {
		t.Skip("short mode runs the cases once")
	}
	for _, mode := range []struct{ backend, jit string }{{"portable", "force"}, {"", "force"}, {"", "off"}} {
		t.Run(fmt.Sprintf("backend=%s,jit=%s", mode.backend, mode.jit), func(t *testing.T) {
			t.Parallel()
			cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=TestCases", "-jit="+mode.jit)
			cmd.Env = append(os.Environ(), "NUMJIT_BACKEND="+mode.backend)
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}

func runArea(t *testing.T, cases []testCase, excused map[string]string) {
	dir := t.TempDir()
	check(t, os.CopyFS(filepath.Join(dir, "files"), os.DirFS("files")))
	root, err := os.OpenRoot(dir)
	check(t, err)
	defer root.Close()

	ran, failed := 0, 0
	for _, c := range cases {
		_, number, _ := strings.Cut(c.ID, "/")
		t.Run(number, func(t *testing.T) {
			ran++
			reason, got := c.run(t, root)
			removeWrittenFiles(t, dir)
			switch excuse, listed := excused[c.ID]; {
			case listed && reason == "":
				t.Errorf("%s passes: remove it from %s", c.ID, excuse)
			case listed:
				t.Skip(excuse)
			case reason != "":
				if failed++; failed <= *showFlag {
					reason += fmt.Sprintf("\n--- code\n%s--- expected\n%s--- got\n%s", c.Code, c.Stdout, got)
				}
				t.Errorf("%s: %s", c.ID, reason)
			}
		})
	}
	t.Logf("%d of %d cases failed", failed, ran)
}

// run returns why the case fails, or "", and what it printed.
func (c testCase) run(t *testing.T, root *os.Root) (reason, printed string) {
	ctx, cancel := context.WithTimeout(t.Context(), caseTimeout)
	defer cancel()
	var out strings.Builder
	config := interp.Config{Stdout: &out, Root: root, Modules: root.FS(), DropVariables: true, Recycler: &core.Recycler{Scrub: true}}
	check(t, config.JIT.Set(*jitFlag))
	program, err := interp.Compile("case.py", c.Code)
	if err == nil {
		session := interp.NewSession(config)
		defer session.Close()
		_, err = session.Run(ctx, program)
		err = cmp.Or(err, session.Finish(ctx))
	}
	raised, details := "", ""
	if e, ok := errors.AsType[*interp.Error](err); ok {
		raised, details = e.Type, e.Traceback()
	}
	scaled := strings.HasPrefix(c.ID, "linalg/") || strings.HasPrefix(c.ID, "fft/")
	switch {
	case raised != c.Error && c.Error == "":
		reason = firstLine(err)
	case raised != c.Error:
		reason = fmt.Sprintf("expected %s, got %s", c.Error, firstLine(err))
	case !sameOutput(out.String(), c.Stdout, c.RTol, scaled):
		reason = "output differs"
	}
	return reason, out.String() + details
}

func firstLine(err error) string {
	if err == nil {
		return "no error"
	}
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

func removeWrittenFiles(t *testing.T, dir string) {
	entries, err := os.ReadDir(dir)
	check(t, err)
	for _, entry := range entries {
		if entry.Name() != "files" {
			check(t, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
}

func readCases(t *testing.T, path string) (cases []testCase) {
	f, err := os.Open(path)
	check(t, err)
	defer f.Close()
	for decoder := json.NewDecoder(f); decoder.More(); {
		var c testCase
		check(t, decoder.Decode(&c))
		cases = append(cases, c)
	}
	return cases
}

// readLists maps each listed id to its file and reason.
func readLists(t *testing.T, paths ...string) map[string]string {
	excused := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		check(t, err)
		for line := range strings.Lines(string(text)) {
			switch id, reason, _ := strings.Cut(strings.TrimSpace(line), " "); {
			case id == "" || id == "#":
			case reason == "":
				t.Errorf("%s: %s has no reason", path, id)
			default:
				excused[id] = fmt.Sprintf("%s (%s)", path, reason)
			}
		}
	}
	return excused
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
