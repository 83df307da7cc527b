package chunked_test

import (
	"context"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/chunks/job"
	"github.com/numjit/numjit/internal/chunks/plan"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/zarr"
)

func TestMain(m *testing.M) {
	job.Strict = true
	core.SetScrubbing(true)
	os.Exit(m.Run())
}

// tiny makes the planner treat small arrays as it does large ones.
func tiny(t *testing.T) {
	before := plan.Aims
	plan.Aims = plan.Tuning{Block: 64, Piece: 32, Tasks: 4, FanIn: 3, Leanest: 1}
	t.Cleanup(func() { plan.Aims = before })
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// A memory is a store that counts its reads.
type memory struct {
	name  string
	mu    sync.Mutex
	files map[string][]byte
	reads int
}

func newMemory(name string) *memory { return &memory{name: name, files: map[string][]byte{}} }

func (m *memory) String() string { return m.name }

func (m *memory) size() (bytes int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, value := range m.files {
		bytes += len(value)
	}
	return bytes
}

func (m *memory) Get(ctx context.Context, key string, offset, length int64) (io.ReadCloser, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, ok := m.files[key]
	if !ok {
		return nil, fs.ErrNotExist
	} else if strings.HasPrefix(key, "c/") {
		m.reads++
	}
	return zarr.FS(fstest.MapFS{"value": {Data: value}}).Get(ctx, "value", offset, length)
}

func (m *memory) Put(_ context.Context, key string, value []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.files[key] = slices.Clone(value)
	return nil
}

func (m *memory) Delete(_ context.Context, key string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.files, key)
	return nil
}

func (m *memory) List(_ context.Context, dir string) ([]string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	names := map[string]bool{}
	for key := range m.files {
		if rest, ok := strings.CutPrefix(key, strings.TrimPrefix(dir+"/", "/")); ok {
			names[strings.SplitAfter(rest, "/")[0]] = true
		}
	}
	return slices.Sorted(maps.Keys(names)), nil
}

// stored saves a without compression, and opens it.
func stored(t *testing.T, store zarr.Store, a *np.Array, chunks ...int) *chunked.Array {
	check(zarr.Save(t.Context(), store, a, zarr.WithChunks(chunks...), zarr.WithCompressor("none", 0), zarr.WithOverwrite()))
	return must(chunked.Open(t.Context(), store))
}

// A farm is an executor whose workers have only the JSON of the plan. It runs the tasks of each
// stage from last to first, and some twice.
type farm struct {
	stores []zarr.Store
	opts   []np.Option
	job    *chunked.Job
}

func (f *farm) open(name string) (zarr.Store, error) {
	for _, store := range f.stores {
		if rest, ok := strings.CutPrefix(name+"/", store.String()+"/"); ok {
			return zarr.Sub(store, rest), nil
		}
	}
	return nil, fs.ErrPermission
}

func (f *farm) Execute(ctx context.Context, job *chunked.Job) error {
	f.job = job
	for stage, n := range job.Tasks {
		for to := n; to > 0; to -= 7 {
			if err := chunked.RunTasks(ctx, job.Plan, stage, max(to-8, 0), to, f.open, f.opts...); err != nil {
				return err
			}
		}
		job.Done(stage, n)
	}
	return nil
}

func noise(seed uint64, shape ...int) *np.Array {
	size := 1
	for _, n := range shape {
		size *= n
	}
	return np.Sin(np.Arange(size).Add(int(seed)).Mul(12.9898)).Reshape(shape...)
}

func expectClose(t *testing.T, got, want *np.Array, tolerance float64) {
	t.Helper()
	if got.DType() != want.DType() || !slices.Equal(got.Shape(), want.Shape()) {
		t.Fatalf("got %v %v, want %v %v", got.DType(), got.Shape(), want.DType(), want.Shape())
	}
	same := np.ArrayEqual(got, want, np.WithEqualNaN(true))
	if !same && (tolerance == 0 || !np.AllClose(got, want, np.WithRTol(0), np.WithATol(tolerance), np.WithEqualNaN(true))) {
		t.Fatalf("got\n%v\nwant\n%v", got, want)
	}
}
