package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/cli/numbers"
	"github.com/numjit/numjit/internal/cli/session"
	"github.com/numjit/numjit/internal/testing/testkit"
)

const (
	anomaly = "((u-u.mean(axis=0))**2).sum(axis=2)"
	cube    = "np.sin(np.arange(480.0)).reshape(12,8,5)"
)

func succeed(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, status := numjit(t.Context(), "", args...)
	if status != 0 {
		t.Fatalf("%q: %s%s", args, stdout, stderr)
	}
	return stdout
}

func withCube(t *testing.T) {
	inFolder(t, map[string]string{"u.npy": cube})
	succeed(t, words("eval u u=u.npy -o u.zarr --chunks 1,-1,-1")...)
	succeed(t, "eval", anomaly, "u=u.npy", "-o", "want.npy")
}

func TestEvalOnZarr(t *testing.T) {
	withCube(t)
	for _, rest := range []string{
		"u=u.zarr -o out.zarr --memory 256MB", "u=u.zarr -o out.zarr --chunks 5,3 --compressor blosc:lz4=5 --work work --workers 1",
		"u=u.npy -o out.zarr --memory 16MB", "u=u.zarr -o out.npy", "u=u.zarr -o out.csv", "u=u.zarr -o u.zarr",
	} {
		succeed(t, words("eval "+anomaly+" "+rest)...)
		succeed(t, "diff", words(rest)[2], "want.npy", "--rtol", "1e-13", "--atol", "0", "--strict")
	}
	if left := fault.Must(filepath.Glob("*.zarr.*")); len(left) > 0 || len(fault.Must(os.ReadDir("out.zarr"))) != 2 {
		t.Error("work is left:", left)
	}
	const large = "np.broadcast_to(u,(10**9,12,8))"
	runCases(t, []commandCase{
		{args: words("eval u.shape,(u>0).sum() u=u.zarr"), stdout: "((12, 8), np.int64(96))\n"},
		{args: words("eval (" + large + ">0)[:,0,0] u=u.zarr"), stdout: "[ True  True  True ...  True  True  True]\n"},
		{args: words("eval u.ndim," + large + ".rechunk(8) u=u.zarr"), stdout: "(2, chunked.Array(shape=(1000000000, 12, 8), dtype=float64, chunks=(8, 8, 8)))\n"},
		{args: words("eval u+1 u=u.zarr -o a.zarr --promotion value"), failure: "not by value"},
		{args: words("eval u+1 u=u.zarr -o a.zarr --work u.zarr/work"), failure: "within the input"},
		{args: words("eval np.sort(u) u=u.zarr"), failure: "np.sort has no chunked form"},
		{args: words("eval " + large + " u=u.zarr -o a.npz --memory 1GB"), failure: "save it to Zarr"},
		{args: words("eval u+1 u=u.zarr -o a.zarr --memory 100kB"), failure: "give at least"},
		{args: words("eval u u=u.zarr --memory lots"), failure: "256MB"},
		{args: words("eval u u=u.zarr --workers -1"), failure: "must be positive"},
		{args: words("eval u u=u.zarr -o a.zarr --chunks 3"), failure: "chunks"},
		{args: words("eval u u=u.zarr -o a.zarr --compressor zip"), failure: "zip"},
		{args: words("eval u u=u.zarr -o a.npy --chunks 3,3"), failure: "only a .zarr"},
		{args: words("eval u u=u.npy --plan"), failure: "no chunked array"},
		{args: words("eval u u=absent.zarr"), failure: "absent.zarr"},
	})
	plan := succeed(t, words("eval "+large+"*2 u=u.zarr -o a.zarr --plan --memory 200MiB")...)
	if !regexp.MustCompile(`(?s)^stage .*multiply → .*a.zarr\n\d+ tasks, peak memory .* of 200.0 MiB, .* read, 715.3 GiB written\n$`).MatchString(plan) {
		t.Error(plan)
	}
	if left := fault.Must(filepath.Glob("a.*")); left != nil {
		t.Error("what was refused or only planned has left", left)
	}
}

func TestWorkersDoNotChangeTheBits(t *testing.T) {
	inFolder(t, nil)
	succeed(t, words("eval np.sin(np.arange(4e6,dtype='f4')).reshape(400,100,100) -o u.zarr --chunks 7,60,-1 --compressor none")...)
	for _, n := range []string{"1", "5"} {
		succeed(t, "eval", anomaly+"/u.var()", "u=u.zarr", "-o", n+".npy", "--workers", n)
	}
	if readFile(t, "1.npy") != readFile(t, "5.npy") {
		t.Error("the results differ")
	}
}

func TestInfoDiffAndPlotReadZarrInPieces(t *testing.T) {
	defer func(before int) { numbers.PieceBytes = before }(numbers.PieceBytes)
	numbers.PieceBytes = 1000
	inFolder(t, map[string]string{
		"a.npy": "np.where(np.arange(6000) % 997, np.arange(6000) % 101, np.nan).reshape(100, 60)", "b.npy": "(np.arange(6000.0) % 101).reshape(100, 60) + np.eye(100, 60)",
		"line.npy": "np.arange(5000) ** 2 % 1009", "records.zarr": "np.ones(200, 'i4,f8')",
	})
	for name, chunks := range map[string]string{"a": "1,60", "b": "100,1", "line": "70"} {
		succeed(t, "eval", "x", "x="+name+".npy", "-o", name+".zarr", "--chunks", chunks)
	}
	for _, line := range []string{
		"info a.@ line.@", "diff a.@ b.@", "diff a.npy b.@", "diff line.@ line.npy",
		"plot a.@ --title t -o p.svg", "plot line.@ --title t -o p.svg", "plot a.@ --kind hist --title t -o p.svg",
	} {
		var results [2]string
		for i, format := range []string{"npy", "zarr"} {
			writeFile(t, "p.svg", "")
			stdout, stderr, status := numjit(t.Context(), "", words(strings.ReplaceAll(line, "@", format))...)
			results[i] = fmt.Sprint(regexp.MustCompile(`\.npy|\.zarr|  chunks .*`).ReplaceAllString(stdout, ""), stderr, status, readFile(t, "p.svg"))
		}
		if results[0] != results[1] {
			t.Errorf("%s gives\n%.1000s\nand of Zarr\n%.1000s", line, results[0], results[1])
		}
	}
	runCases(t, []commandCase{
		{args: words("eval r['f0'].sum() r=records.zarr"), stdout: "200\n", note: "no chunked form, so all 2.3 KiB must be loaded"},
		{args: words("eval r r=records.zarr --memory 2kB"), failure: "give more --memory"},
	})
}

func TestZarrGroups(t *testing.T) {
	inFolder(t, map[string]string{"g.zarr/inner/a.zarr": "np.arange(4)", "g.zarr/odd.zarr": "1.0"})
	for _, group := range []string{"g.zarr", "g.zarr/inner"} {
		writeFile(t, group+"/zarr.json", `{"zarr_format": 3, "node_type": "group"}`)
	}
	writeFile(t, "g.zarr/odd.zarr/zarr.json", strings.Replace(readFile(t, "g.zarr/odd.zarr/zarr.json"), "float64", "float63", 1))
	runCases(t, []commandCase{
		{args: words("eval a.sum() a=g.zarr:inner/a.zarr"), stdout: "6\n"},
		{args: words("eval g g=g.zarr:"), stdout: "{'inner/a.zarr': array([0, 1, 2, 3])}\n", note: "float63"},
		{args: words("eval a a=g.zarr:odd.zarr"), failure: "float63"},
		{args: words("eval a a=g.zarr"), failure: "choose one"},
		{args: words("eval 1 -o g.zarr"), failure: "is a Zarr group"},
	})
	if stdout, _, status := numjit(t.Context(), "", words("diff g.zarr g.zarr")...); status != session.StatusTrouble || !strings.Contains(stdout, "all 4 elements") {
		t.Errorf("diff with a member that cannot be read: status %d\n%s", status, stdout)
	}
}

const childKey = "NUMJIT_TEST_COMMAND"

// child returns a process that runs the command, and then prints its status on Linux.
func child(t *testing.T, self string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), self, "-test.run=^TestChild$")
	cmd.Env = append(os.Environ(), childKey+"="+strings.Join(args, "\t"))
	return cmd
}

func TestChild(t *testing.T) {
	line := os.Getenv(childKey)
	if line == "" {
		t.Skip("other tests run this as a process")
	}
	putOffCollection()
	if status := execute(t.Context(), strings.Split(line, "\t"), os.Stdin, os.Stdout, os.Stderr); status != 0 {
		t.Fatal(status)
	}
	status, _ := os.ReadFile("/proc/self/status")
	fmt.Printf("%s", status)
}

// A stopper ends a run when the run writes to it.
type stopper struct{ stop context.CancelFunc }

func (s stopper) Write(p []byte) (int, error) {
	s.stop()
	return len(p), nil
}

func TestARunResumesAfterAKillOrCtrlC(t *testing.T) {
	// Each of 8 blocks is a task, and prints a dot. The one numbered stop waits for a line first.
	const source = `import sys
done = 0
def f(block):
    global done
    if done == %d:
        print("waiting", file=sys.stderr)
        input()
    done += 1
    print(end=".")
    return block * 2
(u - u.mean(axis=0)).map_blocks(f, name="double")`
	command := func(stop int, flags string) []string {
		return append([]string{"eval", fmt.Sprintf(source, stop)}, words("u=u.zarr -o out.zarr --workers 1 "+flags)...)
	}
	self := fault.Must(os.Executable())
	inFolder(t, nil)
	succeed(t, words("eval np.arange(8.0*2**18).reshape(8,-1)%1000 -o u.zarr --chunks 1,-1")...)
	succeed(t, words("eval (u-u.mean(axis=0))*2 u=u.zarr -o want.npy")...)
	unfinished := []commandCase{{args: words("info out.zarr"), failure: "out.zarr is unfinished"}, {args: words("eval x x=out.zarr"), failure: "unfinished"}}

	cmd := child(t, self, command(3, "")...)
	silent, told := fault.Must(cmd.StdinPipe()), fault.Must(cmd.StderrPipe())
	defer files.Release(silent)
	fault.Check(cmd.Start())
	if line, _ := bufio.NewReader(told).ReadString('\n'); line != "waiting\n" {
		t.Fatal(line)
	}
	fault.Check(cmd.Process.Kill())
	_ = cmd.Wait() // which says that it was killed
	runCases(t, unfinished)
	writeFile(t, "out.zarr/c/0/0.HALF.partial", "as a kill may leave")

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var dots strings.Builder
	if status := execute(ctx, command(2, ""), strings.NewReader("\n"), &dots, stopper{stop}); status != session.StatusInterrupted {
		t.Errorf("status %d after Ctrl-C", status)
	}
	runCases(t, unfinished)

	if dots := succeed(t, command(-1, "--memory 2GB")...); dots != "..." {
		t.Errorf("the last run computed %q", dots)
	}
	succeed(t, words("diff out.zarr want.npy --rtol 0 --atol 0")...)
	if left := fault.Must(filepath.Glob("out.zarr/*/*/*")); len(left) != 8 {
		t.Error(left)
	}
}

func TestResidentMemoryKeepsToTheFlag(t *testing.T) {
	if runtime.GOOS != "linux" || testkit.Race || testing.Short() {
		t.Skip("needs Linux, and neither -race nor -short")
	}
	self := fault.Must(os.Executable())
	peak := func(line string) int {
		out, err := child(t, self, words(line)...).CombinedOutput()
		found := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(out)
		if err != nil || found == nil {
			t.Fatalf("%s: %v\n%s", line, err, out)
		}
		return fault.Must(strconv.Atoi(string(found[1]))) << 10
	}
	inFolder(t, map[string]string{"row.zarr": "np.arange(500.0)"})
	succeed(t, words("eval row[:,None,None]%7+np.zeros((400,250)) row=row.zarr -o u.zarr --chunks 4,-1,-1")...) // 400 MB
	idle := peak("eval row.sum() row=row.zarr")
	for _, expression := range []string{anomaly, "u.rechunk((-1,40,25))"} {
		if got := peak("eval " + expression + " u=u.zarr -o out.zarr --memory 64MB --workers 8"); got-idle > 64e6+32e6 {
			t.Errorf("%s took %d MB more than an idle command", expression, (got-idle)/1e6)
		}
	}
}
