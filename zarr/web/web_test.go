package web_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/numjit/numjit/internal/format/zarr/remote"
	"github.com/numjit/numjit/internal/testing/storetest"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/zarr"
	"github.com/numjit/numjit/zarr/web"
)

func TestMain(m *testing.M) {
	remote.Patience.FirstPause, remote.Patience.Silence = time.Millisecond, 2*time.Second
	os.Exit(m.Run())
}

var files = http.FileServerFS(storetest.Values)

// serve returns the store of a server, which is told how many requests came before.
func serve(t *testing.T, handle func(w http.ResponseWriter, r *http.Request, earlier int)) (zarr.Store, *atomic.Int64) {
	requests := new(atomic.Int64)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, int(requests.Add(1)-1)) }))
	t.Cleanup(server.Close)
	store, err := web.New(server.URL, nil)
	if err != nil {
		t.Fatal(err)
	}
	return store, requests
}

// A breaking reply ends its connection after so many bytes.
type breaking struct {
	http.ResponseWriter
	left int
}

func (b *breaking) Write(p []byte) (int, error) {
	if b.left -= len(p); b.left < 0 {
		_, _ = b.ResponseWriter.Write(p[:len(p)+b.left])
		b.ResponseWriter.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	}
	return b.ResponseWriter.Write(p)
}

func TestServersOfEveryKind(t *testing.T) {
	for name, handle := range map[string]func(w http.ResponseWriter, r *http.Request, earlier int){
		"ranges":    func(w http.ResponseWriter, r *http.Request, _ int) { files.ServeHTTP(w, r) },
		"no ranges": func(w http.ResponseWriter, r *http.Request, _ int) { r.Header.Del("Range"); files.ServeHTTP(w, r) },
		"no lengths": func(w http.ResponseWriter, r *http.Request, _ int) {
			if file := storetest.Values[r.URL.Path[1:]]; file == nil {
				http.NotFound(w, r)
			} else {
				w.(http.Flusher).Flush()
				_, _ = w.Write(file.Data)
			}
		},
		"breaks": func(w http.ResponseWriter, r *http.Request, _ int) { files.ServeHTTP(&breaking{w, 300_000}, r) },
		"busy": func(w http.ResponseWriter, r *http.Request, earlier int) {
			if status := []int{503, 429, 0}[earlier%3]; status != 0 {
				w.WriteHeader(status)
			} else {
				files.ServeHTTP(w, r)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			store, _ := serve(t, handle)
			storetest.Read(t, store)
		})
	}
}

func TestFailuresAreNotMissingChunks(t *testing.T) {
	for want, c := range map[string]struct {
		requests int64
		handle   func(w http.ResponseWriter, r *http.Request, earlier int)
	}{
		"503 Service Unavailable, after 6 tries": {6, func(w http.ResponseWriter, _ *http.Request, _ int) { w.WriteHeader(503) }},
		"403 Forbidden":                          {1, func(w http.ResponseWriter, _ *http.Request, _ int) { w.WriteHeader(403) }},
		"the request failed":                     {6, func(http.ResponseWriter, *http.Request, int) { panic(http.ErrAbortHandler) }},
		"the connection broke":                   {6, func(w http.ResponseWriter, r *http.Request, _ int) { files.ServeHTTP(&breaking{w, 0}, r) }},
		"changed on the server": {2, func(w http.ResponseWriter, r *http.Request, earlier int) {
			w.Header().Set("ETag", fmt.Sprintf(`"%d"`, earlier))
			files.ServeHTTP(&breaking{w, 4}, r)
		}},
		"does not exist": {2, func(w http.ResponseWriter, r *http.Request, earlier int) {
			if earlier > 0 {
				w.WriteHeader(404)
			} else {
				files.ServeHTTP(&breaking{w, 4}, r)
			}
		}},
		"gave bytes from 5": {1, func(w http.ResponseWriter, r *http.Request, _ int) {
			r.Header.Set("Range", "bytes=5-")
			files.ServeHTTP(w, r)
		}},
	} {
		store, requests := serve(t, c.handle)
		_, err := storetest.Get(t, store, "digits", 1, -1)
		if err == nil || !strings.Contains(err.Error(), want) || requests.Load() != c.requests ||
			errors.Is(err, fs.ErrNotExist) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("got %v after %d requests, want %q after %d", err, requests.Load(), want, c.requests)
		}
	}
}

func TestASilentServerIsAskedAgain(t *testing.T) {
	store, _ := serve(t, func(w http.ResponseWriter, r *http.Request, earlier int) {
		if earlier > 0 {
			files.ServeHTTP(w, r)
		} else {
			<-r.Context().Done()
		}
	})
	if got, err := storetest.Get(t, store, "digits", 8, -1); string(got) != "89" {
		t.Errorf("%q %v", got, err)
	}
}

func TestCancellingEndsAWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	store, _ := serve(t, func(_ http.ResponseWriter, r *http.Request, _ int) { cancel(); <-r.Context().Done() })
	if _, err := zarr.Open(ctx, store); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestSecretsAreSentAndNotShown(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		_, _ = io.WriteString(w, r.URL.Path+" "+r.URL.RawQuery+" "+password)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	address := strings.Replace(server.URL, "://", "://me:secret1@", 1) + "/a%20b/?token=secret2"
	store, _ := web.New(address, server.Client())
	if got, err := storetest.Get(t, store, "c", 0, -1); !bytes.Equal(got, []byte("/a b/c token=secret2 secret1")) || store.String() != server.URL+"/a b" {
		t.Errorf("%s gave %q (%v)", store, got, err)
	}
	store, _ = web.New(address, nil)
	if _, err := zarr.Open(t.Context(), store); err == nil || strings.Contains(err.Error(), "secret") || !strings.Contains(err.Error(), "certificate") {
		t.Error(err)
	}
	for _, bad := range []string{"ftp://me:secret@127.0.0.1/a", "http:///a", "http://me:secret@[", "a.zarr"} {
		if _, err := web.New(bad, nil); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", bad, err)
		}
	}
}

func Example() {
	ctx := context.Background()
	folder, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(folder)
	if err := zarr.Save(ctx, zarr.Dir(folder+"/u.zarr"), np.Arange(1000), zarr.WithChunks(10), zarr.WithShards(500)); err != nil {
		log.Fatal(err)
	}
	server := httptest.NewServer(http.FileServer(http.Dir(folder)))
	defer server.Close()

	store, err := web.New(server.URL+"/u.zarr", nil)
	if err != nil {
		log.Fatal(err)
	}
	u, err := zarr.Open(ctx, store)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(u.Read(ctx, np.Span(700, 703))) // asks for a shard's index, and for one chunk
	// Output: [700 701 702] <nil>
}
