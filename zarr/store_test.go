package zarr_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/testing/storetest"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/zarr"
)

func TestStoresKeepTheContract(t *testing.T) {
	storetest.Write(t, zarr.Dir(filepath.Join(t.TempDir(), "new", "folder")))
	storetest.Write(t, zarr.Sub(zarr.Dir(t.TempDir()), "part/of"))
	store := zarr.FS(storetest.Values)
	storetest.Read(t, store)
	storetest.List(t, store)
	fails(t, store.Put(t.Context(), "x", nil), fs.ErrPermission, "read-only")
}

func TestAnUnfinishedArrayDoesNotOpen(t *testing.T) {
	for version, last := range map[int]string{2: "2", 3: "c/2"} {
		store, opts := newMemory(), []np.Option{zarr.WithChunks(2), zarr.WithFormat(version)}
		store.refuse = last
		fails(t, zarr.Save(t.Context(), store, np.Arange(6), opts...), nil, last, "the disk is full")
		_, err := zarr.Open(t.Context(), store)
		fails(t, err, fs.ErrNotExist)
		store.refuse = ""
		fails(t, zarr.Save(t.Context(), store, np.Arange(2), opts...), fs.ErrExist, "unfinished")
		must(zarr.Create(t.Context(), store, dtype.Int64, []int{6}, append(opts, zarr.WithOverwrite())...))
		same(t, "no old chunk shows", must(zarr.Load(t.Context(), store)), np.Zeros(dtype.Int64, 6))
	}
}

func TestOverwritingSparesOtherFiles(t *testing.T) {
	folder, elsewhere := t.TempDir(), t.TempDir()
	notes := filepath.Join(elsewhere, "notes.txt")
	check(t, os.WriteFile(notes, []byte("keep"), 0o644))
	fails(t, zarr.Save(t.Context(), zarr.Dir(elsewhere), 1, zarr.WithOverwrite()), fs.ErrExist, "notes.txt")
	check(t, zarr.Save(t.Context(), zarr.Dir(folder), 1))
	fails(t, zarr.Save(t.Context(), zarr.Dir(folder), 2), fs.ErrExist)
	if err := os.Symlink(elsewhere, filepath.Join(folder, "link")); err != nil {
		t.Skip(err)
	}
	check(t, zarr.Save(t.Context(), zarr.Dir(folder), 2, zarr.WithOverwrite()))
	must(os.Stat(notes))
}

func TestGroups(t *testing.T) {
	ctx := t.Context()
	for _, version := range []int{2, 3} {
		for _, consolidated := range []bool{false, true} {
			store := newMemory()
			g := must(zarr.CreateGroup(ctx, store, zarr.WithFormat(version)))
			check(t, g.Save(ctx, "a/b/x", np.Arange(3), zarr.WithDimensionNames("n")))
			must(g.CreateGroup(ctx, "c"))
			if consolidated {
				check(t, g.Consolidate(ctx))
			}
			check(t, must(g.Open(ctx, "a/b/x")).SetAttrs(ctx, map[string]any{"scale": 2.0, "list": np.Arange(2)}))
			check(t, g.SetAttrs(ctx, map[string]any{"name": "top"}))
			must(g.Create(ctx, "c", dtype.Bool, []int{1}, zarr.WithOverwrite()))

			g = must(zarr.OpenGroup(ctx, store))
			store.gets = nil
			arrays, groups, err := g.Members(ctx)
			x := must(g.Open(ctx, "/a/b/x"))
			got := fmt.Sprintf("%v %v %v %v %v %#v %v", arrays, groups, err, g.Attrs(), x.DimensionNames(), x.Attrs()["scale"] == 2.0, x.Attrs()["list"])
			if got != "[c] [a] <nil> map[name:top] [n] true [0 1]" || x.Format() != version || consolidated != (store.gets == nil) {
				t.Error(version, consolidated, got, store.gets)
			}
			_, err = g.Open(ctx, "a/y")
			fails(t, err, fs.ErrNotExist, "a/y")
			_, err = g.Open(ctx, "a")
			fails(t, err, nil, "is a group")
			_, err = g.OpenGroup(ctx, "c")
			fails(t, err, nil, "is an array")
			fails(t, g.Save(ctx, "c/d", 1), nil, "cannot hold")
			fails(t, g.Save(ctx, "a", 1), fs.ErrExist)
			fails(t, g.Save(ctx, "../up", 1), fs.ErrInvalid)
			fails(t, g.Save(ctx, "zarr.json", 1), nil, "name of metadata")
			fails(t, g.Save(ctx, "d", 1, zarr.WithFormat(5-version)), nil, "cannot hold a member of version")
		}
	}
}
