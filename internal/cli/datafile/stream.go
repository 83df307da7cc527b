package datafile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/chunks/dataset"
	"github.com/numjit/numjit/internal/chunks/job"
	"github.com/numjit/numjit/internal/chunks/plan"
	"github.com/numjit/numjit/internal/format/npy"
	"github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/np"
)

// Stream saves a chunked array a block at a time, by run, and reports whether the target can take it so.
func (t *Target) Stream(a *chunked.Array, run func(*chunked.Array, plan.Output)) bool {
	info, err := os.Stat(t.Path)
	switch f := t.format(); {
	case f == zarrFormat:
		t.replaceZarr(func(store zarr.Store) { run(a, plan.Output{Store: store, Spec: t.spec(), Overwrite: true}) })
	case f == npyFormat && t.Path != Standard && !t.Remote && (err != nil || info.Mode().IsRegular()):
		header := npy.Header{DType: a.DType(), Shape: a.Shape()}.Encode()
		files.Anywhere(t.Env.Context).Replace(t.Path, func(f *os.File) {
			fault.Must(f.Write(header))
			run(a.Rechunk(dataset.Slab(a.DType(), a.Shape())...), plan.Output{File: io.NewOffsetWriter(f, int64(len(header)))})
		})
	default:
		return false
	}
	return true
}

func (t *Target) spec() zarr.Spec {
	spec := zarr.Spec{Chunks: t.Chunks}
	if name, level, given := strings.Cut(t.Compressor, "="); given {
		n, err := strconv.Atoi(level)
		if err != nil {
			fault.Raise(fault.Value, "the level of a compressor is a whole number, not %q", level)
		}
		spec.Compressor = zarr.Compressor{Name: name, Level: n}
	} else if name != "" {
		spec.Compressor = zarr.Compressor{Name: name, Level: 1}
	}
	return spec
}

func (t *Target) checkZarr() {
	store := Store(t.OpenStore, t.Path)
	zarr.New(store, zarr.Spec{DType: dtype.Float64, Compressor: t.spec().Compressor})
	if t.holdsNode(store) && zarr.OpenNode(t.Env.Context, store).IsGroup() {
		fault.Raise(fault.IO, "%s is a Zarr group, which -o does not replace; choose another name, or delete it", Printable(t.Path))
	}
}

func (t *Target) holdsNode(store zarr.Store) bool {
	return slices.ContainsFunc([]string{"zarr.json", ".zarray", ".zgroup"}, func(key string) bool { return zarr.Has(t.Env.Context, store, key) })
}

// replaceZarr has an array written. An older one in a folder stays until the new one is whole,
// and so may be among its inputs.
func (t *Target) replaceZarr(write func(zarr.Store)) {
	store := Store(t.OpenStore, t.Path)
	if _, isFolder := store.(*zarr.Folder); !isFolder || !t.holdsNode(store) {
		write(store)
		return
	}
	path := fault.Must(filepath.EvalSymlinks(store.String()))
	fresh, old := path+".partial", path+"."+rand.Text()[:8]+".old"
	write(Store(t.OpenStore, fresh))
	fault.Check(os.Rename(path, old))
	if err := os.Rename(fresh, path); err != nil {
		fault.Check(errors.Join(err, os.Rename(old, path)))
	}
	if err := os.RemoveAll(old); !errors.Is(err, fs.ErrNotExist) {
		fault.Check(err)
	}
}

// saveWhole saves an array that is in memory.
func (t *Target) saveWhole(store zarr.Store, a *np.Array) {
	spec := t.spec()
	spec.DType, spec.Shape = a.DType(), a.Shape()
	stored := zarr.New(store, spec)
	stored.Workers = zarr.Workers(store)
	job.Clear(t.Env.Context, store)
	stored.Write(t.Env, (*core.Array)(a.Eval()), nil, nil)
	stored.Commit(t.Env.Context)
}
