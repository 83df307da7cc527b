package main

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/testing/storetest"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/zarr"
)

// asCommand is the variable that makes the test binary the command, so that a worker is a process to kill.
const asCommand = "NUMJIT_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	storetest.ForgetCloud()
	os.Exit(m.Run())
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// expect runs a command line in this process, and checks its status and that it prints some text.
func expect(t *testing.T, status int, text string, args ...string) {
	t.Helper()
	var out bytes.Buffer
	if got := execute(t.Context(), args, strings.NewReader(""), &out, &out); got != status || !strings.Contains(out.String(), text) {
		t.Errorf("%q ended with %d, want %d and %q:\n%s", args, got, status, text, &out)
	}
}

// inFolder moves to a new folder that holds u.zarr.
func inFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	must(0, zarr.Save(t.Context(), zarr.Dir("u.zarr"), np.Arange(100), zarr.WithChunks(10)))
}

func TestWhatNeedsNoServer(t *testing.T) {
	inFolder(t)
	t.Setenv("TEMPORAL_ADDRESS", newGate(t, nil, "").address)
	expect(t, 0, "tasks", "eval", "u + 1", "u=u.zarr", "-o", "out.zarr", "--plan")
	expect(t, 1, "--work", "eval", "u.sum()", "u=u.zarr")
	expect(t, 1, "numjit-cluster: worker takes the folders or URLs", "worker")
	expect(t, 1, "absent", "worker", "absent")
	expect(t, 1, "not with ftp://", "worker", "ftp://127.0.0.1/data")
	expect(t, 1, "plenty", "worker", ".", "--memory", "plenty")
	expect(t, 1, "holds no certificate", "worker", ".", "--tls-ca", "u.zarr/zarr.json")
	expect(t, 1, "--tls-key needs --tls-cert", "worker", ".", "--tls-key", "key.pem")
	expect(t, 1, "one API key", "worker", ".", "--api-key-file", "u.zarr/zarr.json")
	t.Setenv("TEMPORAL_TLS", "perhaps")
	expect(t, 1, "TEMPORAL_TLS", "worker", ".")
}

func TestURLsOnOneMachine(t *testing.T) {
	inFolder(t)
	t.Setenv("TEMPORAL_ADDRESS", newGate(t, nil, "").address)
	g := must(zarr.CreateGroup(t.Context(), zarr.Dir("g.zarr")))
	must(0, g.Save(t.Context(), "deep/x", np.Arange(4)))
	web := httptest.NewServer(http.FileServer(http.Dir(".")))
	defer web.Close()
	expect(t, 0, "", "eval", "--local", "u * 1", "u="+web.URL+"/u.zarr", "-o", "u.npy")
	expect(t, 0, "9900", "eval", "--local", "(u + n).sum()", "u="+web.URL+"/u.zarr", "n="+web.URL+"/u.npy")
	expect(t, 0, "(100,)", "info", web.URL+"/u.zarr")
	expect(t, 0, "all 100", "diff", web.URL+"/u.zarr", web.URL+"/u.npy")
	expect(t, 2, "absent.zarr", "diff", web.URL+"/absent.zarr", "u.npy")
	expect(t, 1, "absent.npy", "info", web.URL+"/absent.npy")
	expect(t, 1, "read-only", "eval", "--local", "u + 1", "u=u.zarr", "-o", web.URL+"/out.zarr")
	expect(t, 1, "only Zarr can be saved to a URL", "eval", "--local", "u + 1", "u=u.zarr", "-o", web.URL+"/out.npy")
	must(0, os.Rename("u.npy", "a b.npy"))
	expect(t, 0, "(100,)", "info", web.URL+"/a%20b.npy")
	expect(t, 0, "(4,)", "info", web.URL+"/g.zarr:deep/x")
	expect(t, 1, "consolidate", "info", web.URL+"/g.zarr")
	must(0, g.Consolidate(t.Context()))
	expect(t, 0, "deep/x", "info", web.URL+"/g.zarr")
}
