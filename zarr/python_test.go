package zarr_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
	"github.com/numjit/numjit/zarr"
)

// python holds what zarr-python 3.4 and xarray wrote for testdata/interop.py.
var python = sync.OnceValue(func() fs.FS { return must(zip.OpenReader("testdata/python.zip")) })

// eachPythonArray calls f with the path of each array there, and the elements that it has.
func eachPythonArray(t *testing.T, f func(t *testing.T, path string, want *np.Array)) {
	files := must(fs.Glob(python(), "arrays/*.npy"))
	if len(files) < 140 {
		t.Fatalf("only %d arrays", len(files))
	}
	for _, file := range files {
		path := strings.TrimSuffix(file, ".npy")
		t.Run(filepath.Base(path), func(t *testing.T) {
			want := must(npio.Read(bytes.NewReader(must(fs.ReadFile(python(), file)))))
			if strings.Contains(path, "-string") {
				f(t, path, want.AsType(dtype.String))
			} else {
				f(t, path, want.AsType(want.DType().Native()))
			}
		})
	}
}

func TestReadsWhatPythonWrote(t *testing.T) {
	eachPythonArray(t, func(t *testing.T, path string, want *np.Array) {
		a := must(zarr.Open(t.Context(), zarr.Sub(zarr.FS(python()), path)))
		same(t, "all", must(a.Read(t.Context())), want)
		r := rand.New(rand.NewPCG(1, 2))
		for range 8 {
			at := randomIndices(r, a.Shape())
			same(t, fmt.Sprint(at), must(a.Read(t.Context(), at...)), want.Index(append(at, np.Ellipsis)...))
		}
	})
}

// inMemory copies part of Python's stores.
func inMemory(path string) *memory {
	m := newMemory()
	_ = fs.WalkDir(python(), path, func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			m.values[strings.TrimPrefix(name, path+"/")] = must(fs.ReadFile(python(), name))
		}
		return nil
	})
	return m
}

// change writes some of an array's elements over others, through the codecs that Python chose.
func change(t *testing.T, store zarr.Store, want *np.Array) {
	if want.NDim() > 0 && want.Size() > 0 {
		moved := want.Index(np.Whole.Step(-1)).Index(np.From(1).Step(2)).Copy()
		want.Set(moved, np.From(1).Step(2))
		check(t, must(zarr.Open(t.Context(), store)).Write(t.Context(), moved, np.From(1).Step(2)))
	}
}

func TestChangesWhatPythonWrote(t *testing.T) {
	eachPythonArray(t, func(t *testing.T, path string, want *np.Array) {
		store := inMemory(path)
		change(t, store, want)
		same(t, "all", must(zarr.Load(t.Context(), store)), want)
	})
}

func heat() *np.Array {
	a := np.Arange(24.0).Reshape(4, 3, 2)
	a.Set(math.Float64frombits(0x7ff8<<48), 1, 1) // the bits of NumPy's NaN
	return a
}

var cities = []string{"Oslo", "Łódź", "Rio"}

func TestReadsXarraysDatasets(t *testing.T) {
	for _, version := range []int{2, 3} {
		store := inMemory(fmt.Sprint("xarray-v", version))
		g := must(zarr.OpenGroup(t.Context(), store))
		store.gets = nil
		arrays, groups, err := g.Members(t.Context())
		check(t, err)
		a := must(g.Open(t.Context(), "heat"))
		if got := fmt.Sprint(g.Format(), arrays, groups, g.Attrs(), a.DimensionNames(), a.Chunks(), a.Shards(), a.FillValue(), store.gets); got !=
			fmt.Sprint(version, " [city heat time] [] map[title:Heat <&> version:2] [time city level] [3 2 2] [] nan []") {
			t.Error(got)
		}
		if attrs := a.Attrs(); !reflect.DeepEqual(attrs["range"], []any{0, 1.5}) || attrs["_ARRAY_DIMENSIONS"] != nil {
			t.Error(attrs)
		}
		same(t, "heat", must(a.Read(t.Context())), heat())
		same(t, "city", must(must(g.Open(t.Context(), "city")).Read(t.Context())), np.NewArray(cities, np.WithDType(dtype.String)))
	}
}

// changeTree alters Python's consolidated hierarchy as interop.py expects.
func changeTree(t *testing.T, store zarr.Store) {
	b := must(must(zarr.OpenGroup(t.Context(), store)).OpenGroup(t.Context(), "a/b"))
	check(t, b.SetAttrs(t.Context(), map[string]any{"depth": b.Attrs()["depth"].(int) + 1}))
	check(t, b.Save(t.Context(), "z", []int{1, 2, 3}))
}

func TestKeepsConsolidatedMetadataUpToDate(t *testing.T) {
	for _, path := range []string{"tree-v2", "tree-v3"} {
		store := inMemory(path)
		changeTree(t, store)
		top := must(zarr.OpenGroup(t.Context(), store))
		store.gets = nil
		b := must(top.OpenGroup(t.Context(), "a/b"))
		arrays, _, err := b.Members(t.Context())
		if err != nil || !slices.Equal(arrays, []string{"x", "z"}) || b.Attrs()["depth"] != 3 || store.gets != nil {
			t.Error(path, arrays, err, b.Attrs(), store.gets)
		}
		if attrs := top.Attrs(); !math.IsNaN(attrs["nan"].(float64)) || attrs["big"] != uint(1<<63) || attrs["NaN"] != "NaN" {
			t.Error(path, attrs)
		}
	}
}

// writeForPython writes the folder that interop.py checks.
func writeForPython(t *testing.T, top string) {
	ctx := t.Context()
	check(t, os.CopyFS(top, python()))
	expect := func(path string, want *np.Array) {
		if want.DType() == dtype.String {
			want = np.NewArray(want.ToList())
		}
		check(t, npio.Save(filepath.Join(top, path+".npy"), want))
	}
	save := func(name string, want *np.Array, opts ...np.Option) {
		store := zarr.Dir(filepath.Join(top, "arrays", name))
		check(t, zarr.Save(ctx, store, want, opts...))
		same(t, name, must(zarr.Load(ctx, store)), want)
		expect("arrays/"+name, want)
	}
	eachPythonArray(t, func(t *testing.T, path string, want *np.Array) {
		store := zarr.Dir(filepath.Join(top, path))
		like := must(zarr.Open(ctx, store))
		opts := []np.Option{zarr.WithFormat(like.Format()), zarr.WithChunks(like.Chunks()...), zarr.WithFillValue(like.FillValue())}
		if like.Shards() != nil {
			opts = append(opts, zarr.WithShards(like.Shards()...))
		}
		save("new-"+filepath.Base(path), want, opts...)
		change(t, store, want)
		expect(path, want)
	})
	wave := np.Sin(np.Arange(201*403)).Mul(20).AsType(dtype.Int32).Reshape(201, 403)
	for _, version := range []int{2, 3} {
		for _, name := range strings.Fields("none zstd gzip zlib blosc:lz4 blosc:lz4hc blosc:zstd blosc:zlib blosc:blosclz") {
			for i, shuffle := range []string{"noshuffle", "shuffle", "bitshuffle"} {
				opts := []np.Option{zarr.WithFormat(version), zarr.WithCompressor(name, 1+4*i), zarr.WithChunks(200, 400-i), np.WithOrder("CFC"[i : i+1])}
				if strings.HasPrefix(name, "blosc") {
					opts = append(opts, zarr.WithShuffle(shuffle))
				} else if version == 3 && i > 0 {
					opts = append(opts, zarr.WithChecksum(), zarr.WithChunks(50, 64), zarr.WithShards(100, 64*i))
				}
				save(fmt.Sprint("go-v", version, "-", strings.ReplaceAll(name, ":", "-"), "-", i), wave, opts...)
			}
		}
		changeTree(t, zarr.Dir(filepath.Join(top, fmt.Sprint("tree-v", version))))
		g := must(zarr.CreateGroup(ctx, zarr.Dir(filepath.Join(top, fmt.Sprint("xarray-v", version))),
			zarr.WithOverwrite(), zarr.WithFormat(version), zarr.WithAttrs(map[string]any{"title": "Heat <&>", "version": 2})))
		check(t, g.Save(ctx, "heat", heat(), zarr.WithDimensionNames("time", "city", "level"), zarr.WithAttrs(map[string]any{"units": "K", "range": []float64{0, 1.5}})))
		check(t, g.Save(ctx, "time", np.Arange(4), zarr.WithDimensionNames("time"), zarr.WithAttrs(map[string]any{"units": "days since 2024-02-27"})))
		check(t, g.Save(ctx, "city", np.NewArray(cities, np.WithDType(dtype.String)), zarr.WithDimensionNames("city")))
		check(t, g.Consolidate(ctx))
	}
}

func TestPythonReadsWhatGoWrote(t *testing.T) {
	interpreter := os.Getenv("NUMJIT_TEST_PYTHON")
	if interpreter == "" {
		t.Skip("set NUMJIT_TEST_PYTHON to a Python that has zarr and xarray, as .ci/cluster does")
	}
	top := t.TempDir()
	writeForPython(t, top)
	out, err := exec.Command(interpreter, "testdata/interop.py", "check", top).CombinedOutput()
	if t.Logf("%s", out); err != nil {
		t.Error(err)
	}
}
