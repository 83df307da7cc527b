//go:build unix

package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/numjit/numjit/internal/cli/evalcmd"
	"github.com/numjit/numjit/internal/cli/stores"
	"github.com/numjit/numjit/internal/testing/storetest"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/zarr"
)

// newWorker returns a worker's process, for start.
func newWorker(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), must(os.Executable()), append([]string{"worker"}, args...)...)
	cmd.Env, cmd.Stderr = append(os.Environ(), asCommand+"=1"), new(bytes.Buffer)
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, time.Minute
	return cmd
}

// start starts a worker, which must end well when the test stops it, unless the test has killed it.
func start(t *testing.T, cmd *exec.Cmd, isKilled bool) {
	must(0, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Wait() // it says that the context has ended
		if cmd.ProcessState.Success() == isKilled || t.Failed() {
			t.Errorf("a worker ended with %v:\n%s", cmd.ProcessState, cmd.Stderr)
		}
	})
}

// expectLocalBits runs an eval on this machine, as numjit does, and compares its output with the workers'.
func expectLocalBits(t *testing.T, output string, args ...string) {
	local, folder := evalcmd.New(evalcmd.Config{Open: stores.Open}), t.TempDir()+"/local.zarr"
	local.SetArgs(append(args, "-o", folder))
	must(0, local.ExecuteContext(t.Context()))
	got, want := must(zarr.Load(t.Context(), must(stores.Open(output)))), must(zarr.Load(t.Context(), zarr.Dir(folder)))
	if want.Size() < 2 || !bytes.Equal(got.ToBytes(), want.ToBytes()) {
		t.Errorf("the workers gave\n%v\nand this machine\n%v", got, want)
	}
}

// Each worker reaches MinIO through a proxy of its own. The first is killed as it stores the
// second chunk of the output. The others are held at their first until then, so that it gets its share.
func TestAJobOutlivesAWorker(t *testing.T) {
	minio := must(url.Parse(storetest.S3(t)))
	t.Setenv("TEMPORAL_ADDRESS", storetest.Temporal(t))
	t.Setenv("AWS_ENDPOINT_URL", minio.String())
	t.Setenv("AWS_ACCESS_KEY_ID", storetest.AccessKey)
	t.Setenv("AWS_SECRET_ACCESS_KEY", storetest.SecretKey)
	queue := rand.Text()
	top := "s3://" + storetest.Bucket + "/" + queue
	u := np.Sin(np.Arange(24*1024*512).Mul(12.9898)).Reshape(24, 1024, 512)
	must(0, zarr.Save(t.Context(), must(stores.Open(top+"/u.zarr")), u, zarr.WithChunks(1, 256, 512), zarr.WithCompressor("none", 0)))

	forward := httputil.NewSingleHostReverseProxy(minio)
	forward.ErrorLog = log.New(io.Discard, "", 0)
	killed, kill := context.WithCancel(t.Context())
	defer kill()
	var chunks [3]atomic.Int64
	var started sync.WaitGroup
	started.Add(1)
	for i := range chunks {
		worker := newWorker(t, top, "--queue", queue, "--workers", "1")
		proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPut && strings.Contains(r.URL.Path, "/out.zarr/c/") {
				if n := chunks[i].Add(1); i > 0 {
					<-killed.Done()
				} else if started.Wait(); n == 2 {
					must(0, worker.Process.Kill())
					kill()
				}
			}
			forward.ServeHTTP(w, r)
		}))
		t.Cleanup(proxy.Close)
		worker.Env = append(worker.Env, "AWS_ENDPOINT_URL="+proxy.URL)
		start(t, worker, i == 0)
	}
	started.Done()

	job := []string{"((u - u.mean(axis=0))**2).sum(axis=2)", "u=" + top + "/u.zarr", "--memory", "64MB", "--chunks", "1,512"}
	expect(t, 0, "", append([]string{"eval", "-o", top + "/out.zarr", "--queue", queue, "--heartbeat-timeout", "5s"}, job...)...)
	if t.Logf("the workers stored %d, %d and %d chunks", chunks[0].Load(), chunks[1].Load(), chunks[2].Load()); killed.Err() == nil {
		t.Error("no worker was killed")
	}
	expectLocalBits(t, top+"/out.zarr", job...)
}

func TestAJobOnAFolderBehindTLS(t *testing.T) {
	g := newGate(t, forwardTo(t, storetest.Temporal(t)), "sesame")
	t.Setenv("TEMPORAL_API_KEY", "sesame")
	inFolder(t)
	must(0, os.Mkdir("results", 0o755))
	web := httptest.NewServer(http.FileServer(http.Dir(".")))
	defer web.Close()
	flags := g.flags("--queue", rand.Text())
	start(t, newWorker(t, append(flags, "results", "--read-only", "u.zarr", "--read-only", web.URL)...), false)
	eval := func(status int, text string, args ...string) {
		t.Helper()
		expect(t, status, text, append(append([]string{"eval"}, args...), flags...)...)
	}
	for range 2 { // the second replaces the first
		eval(0, "", "u / w.std()", "u=u.zarr", "w="+web.URL+"/u.zarr", "-o", "results/out.zarr")
	}
	expectLocalBits(t, "results/out.zarr", "u / w.std()", "u=u.zarr", "w=u.zarr")
	eval(0, "4950", "u.sum()", "u=u.zarr", "--work", "results/work")
	eval(1, "is not within the stores that the worker was started with", "-u", "u=u.zarr", "-o", "elsewhere.zarr")
	eval(1, "read-only", "w.sum()", "w="+web.URL+"/u.zarr", "--work", "u.zarr/work")
	eval(1, "at least 3s", "u.sum()", "u=u.zarr", "--work", "results/work", "--heartbeat-timeout", "1s")
}
