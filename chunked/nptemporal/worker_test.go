package nptemporal

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.temporal.io/sdk/workflow"

	"github.com/numjit/numjit/chunked"
	format "github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/zarr"
)

// input saves an array in a new folder, and opens it.
func input(t *testing.T) (folder zarr.Store, u *chunked.Array) {
	folder = zarr.Dir(t.TempDir())
	x := np.Sin(np.Arange(60*40).Mul(12.9898)).Reshape(60, 40)
	must(0, zarr.Save(t.Context(), zarr.Sub(folder, "u"), x, zarr.WithChunks(10, 10)))
	return folder, must(chunked.Open(t.Context(), zarr.Sub(folder, "u")))
}

func save(ctx context.Context, x *chunked.Array, to zarr.Store, opts ...np.Option) error {
	return must(chunked.NewPlan(chunked.Save(x, to, zarr.WithOverwrite()))).Run(ctx, opts...)
}

func expectLocalBits(t *testing.T, x *chunked.Array, got zarr.Store) {
	t.Helper()
	here := zarr.Dir(t.TempDir())
	must(0, save(t.Context(), x, here))
	if !bytes.Equal(must(zarr.Load(t.Context(), got)).ToBytes(), must(zarr.Load(t.Context(), here)).ToBytes()) {
		t.Error("the workers' result is not that of a run here")
	}
}

// A simulated executor has one worker, and no server.
type simulated struct {
	stores []zarr.Store
	opts   []np.Option
	edit   func(plan []byte) []byte
	tries  atomic.Int64 // that failed
}

func (s *simulated) Execute(_ context.Context, job *chunked.Job) error {
	if s.edit != nil {
		job.Plan = s.edit(job.Plan)
	}
	r := newRunner(planned(job.Plan), s.stores, s.opts)
	one := limits{Pending: 1, PerRun: 100, Shortest: 16, Longest: 16}
	_, err := simulate(run{Protocol: protocol, Tasks: job.Tasks, Workers: 1, Heartbeat: time.Minute, Limits: one}, func(ctx context.Context, tasks span) error {
		err := r.activity(ctx, tasks)
		if err != nil {
			s.tries.Add(1)
		}
		return err
	})
	return err
}

type planned []byte

func (p planned) plan(context.Context, workflow.Execution) ([]byte, error) { return pack(p) }
func (planned) beat(context.Context, position) bool                        { return true }

// A failing store fails so many times to give the chunks of u.
type failing struct {
	zarr.Store
	left *atomic.Int64
}

func failsFor(store zarr.Store, times int64) zarr.Store {
	f := failing{store, new(atomic.Int64)}
	f.left.Store(times)
	return f
}

func (f failing) Get(ctx context.Context, key string, offset, length int64) (io.ReadCloser, error) {
	if key == "u/c/1/1" && f.left.Add(-1) >= 0 {
		return nil, errors.New("the line is down")
	}
	return f.Store.Get(ctx, key, offset, length)
}

func TestAStoreThatFailsIsTriedAgain(t *testing.T) {
	folder, u := input(t)
	x, out := u.Sub(u.Mean(np.Axis(0))).Mul(np.Arange(2400).Reshape(60, 40)), zarr.Sub(folder, "out")
	e := &simulated{stores: []zarr.Store{failsFor(folder, 2)}}
	if err := save(t.Context(), x, out, chunked.WithExecutor(e)); err != nil || e.tries.Load() != 2 {
		t.Fatal(err, e.tries.Load())
	}
	expectLocalBits(t, x, out)
	e = &simulated{stores: []zarr.Store{failsFor(folder, 1000)}}
	if err := save(t.Context(), x, out, chunked.WithExecutor(e)); err == nil || !strings.Contains(err.Error(), "c/1/1: the line is down") || e.tries.Load() != 10 {
		t.Error(err, e.tries.Load())
	}
}

// A renamed store is what another machine has at the same path.
type renamed struct {
	zarr.Store
	name string
}

func (r renamed) String() string { return r.name }

func TestRefusalsAreNotTriedAgain(t *testing.T) {
	for name, c := range map[string]struct {
		kind    error
		message string
		spoil   func(t *testing.T, folder string, e *simulated)
	}{
		"version": {chunked.ErrPlan, "it has version 99", func(_ *testing.T, _ string, e *simulated) {
			e.edit = func(plan []byte) []byte {
				return bytes.Replace(plan, []byte(`"version":`), []byte(`"version":99,"was":`), 1)
			}
		}},
		"memory": {chunked.ErrPlan, "the worker has", func(_ *testing.T, _ string, e *simulated) { e.opts = []np.Option{chunked.WithMemory(100)} }},
		"input elsewhere": {fs.ErrPermission, "u is not within", func(_ *testing.T, _ string, e *simulated) {
			e.stores[0] = zarr.Sub(e.stores[0], "out")
		}},
		"input not shared": {chunked.ErrPlan, "must see the same store", func(t *testing.T, folder string, e *simulated) {
			e.stores = append(e.stores, renamed{zarr.Dir(t.TempDir()), folder + "/u"})
		}},
		"read-only output": {fs.ErrPermission, "read-only", func(_ *testing.T, _ string, e *simulated) {
			e.stores = append(e.stores, format.ReadOnly(zarr.Sub(e.stores[0], "out")))
		}},
		"link": {nil, "escapes", func(t *testing.T, folder string, _ *simulated) {
			chunks, outside := filepath.Join(folder, "u", "c"), filepath.Join(t.TempDir(), "c")
			if err := errors.Join(os.Rename(chunks, outside), os.Symlink(outside, chunks)); err != nil {
				t.Skip(err)
			}
		}},
		"corrupt chunk": {zarr.ErrFormat, "c/2/3: the chunk is corrupt", func(t *testing.T, _ string, e *simulated) {
			must(0, e.stores[0].Put(t.Context(), "u/c/2/3", []byte("damaged")))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			folder, u := input(t)
			e, out := &simulated{stores: []zarr.Store{folder}}, zarr.Sub(folder, "out")
			c.spoil(t, folder.String(), e)
			err := save(t.Context(), u.Add(1), out, chunked.WithExecutor(e))
			if err == nil || c.kind != nil && !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.message) || e.tries.Load() != 1 {
				t.Errorf("got %v after %d tries", err, e.tries.Load())
			}
			if _, err := zarr.Open(t.Context(), out); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("the unfinished output gives %v", err)
			}
		})
	}
}

func TestAWorkerOpensOnlyWhatIsWithinItsStores(t *testing.T) {
	folder := t.TempDir()
	r := newRunner(nil, []zarr.Store{zarr.Dir(folder)}, nil)
	for name, allowed := range map[string]bool{
		folder: true, folder + "/": true, folder + "/a/b.zarr": true,
		folder + "2": false, folder + "/../other": false, folder + "/a/../../other": false, folder + "//etc": false,
		filepath.Dir(folder): false, "": false, "a": false, "s3://bucket" + folder: false,
	} {
		if _, err := r.open(name); (err == nil) != allowed {
			t.Errorf("%s: %v", name, err)
		}
	}
}
