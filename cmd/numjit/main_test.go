package main

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/cli/session"
)

// numjit runs a command line in this process.
func numjit(ctx context.Context, stdin string, args ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	status = execute(ctx, args, strings.NewReader(stdin), &out, &errs)
	return out.String(), errs.String(), status
}

// A commandCase expects all of standard output or, if it has a failure, that text on standard error.
// Only one with a note may give notes.
type commandCase struct {
	args                  []string
	stdin                 string
	stdout, failure, note string
}

func runCases(t *testing.T, cases []commandCase) {
	t.Helper()
	for _, c := range cases {
		stdout, stderr, status := numjit(t.Context(), c.stdin, c.args...)
		if stdout != c.stdout || !strings.Contains(stderr, c.failure+c.note) || c.note == "" && c.failure == "" && strings.Contains(stderr, "note:") || (status == session.StatusFailed) != (c.failure != "") {
			t.Errorf("%q with %q: status %d\n%s%s", c.args, c.stdin, status, stdout, stderr)
		}
	}
}

func TestRunAndEval(t *testing.T) {
	runCases(t, []commandCase{
		{args: []string{"eval", " np.arange(3) * 2"}, stdout: "[0 2 4]\n"},
		{args: []string{"eval", "--promotion", "value", "(np.int8([1]) + 300).dtype"}, stdout: "int16\n"},
		{args: []string{"eval", "--promotion", "old", "1"}, failure: "weak or value"},
		{args: []string{"run", "--jit", "off", "-"}, stdin: "print(1)\nint('x')", stdout: "1\n", failure: "line 2, in <module>\n    int('x')\n       ^\nValueError: "},
		{args: []string{"run", "-"}, stdin: "async def f(): pass", failure: "SyntaxError: 'async'"},
		{args: []string{"run", "absent.py"}, failure: "absent.py"},
	})
}

func TestInterrupt(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	stdout, stderr, status := numjit(ctx, "print('started')\nwhile True: pass", "run", "-")
	if status != session.StatusInterrupted || !strings.Contains(stderr, "KeyboardInterrupt") {
		t.Errorf("status %d\n%s%s", status, stdout, stderr)
	}
}

func TestExitSetsTheStatus(t *testing.T) {
	for source, want := range map[string]int{"exit()": 0, "raise SystemExit": 0, "quit(3)": 3, "raise SystemExit('no data')": 1} {
		stdout, stderr, status := numjit(t.Context(), "print(1)\n"+source+"\nprint(2)", "run", "-")
		if status != want || stdout != "1\n" || (stderr == "no data\n") != (want == 1) {
			t.Errorf("%s: status %d\n%s%s", source, status, stdout, stderr)
		}
	}
}

func TestInterruptStopsABlockedReadOrWrite(t *testing.T) {
	for _, line := range []string{"run -", "info -", "", "eval list(range(10**6))", "eval np.zeros(10**6) -o -"} {
		idle, feed, err := os.Pipe()
		drain, full, otherErr := os.Pipe()
		if err != nil || otherErr != nil {
			t.Fatal(err, otherErr)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		var stderr strings.Builder
		if status := execute(ctx, words(line), session.Interruptible(ctx, idle), session.Interruptible(ctx, full), &stderr); status != session.StatusInterrupted {
			t.Errorf("%q: status %d, %s", line, status, &stderr)
		}
		cancel()
		for _, f := range []*os.File{feed, drain, idle, full} {
			files.Release(f)
		}
	}
}
