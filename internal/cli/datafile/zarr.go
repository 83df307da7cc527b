package datafile

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/base/progress"
	"github.com/numjit/numjit/internal/chunks/dataset"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/chunks/job"
	"github.com/numjit/numjit/internal/chunks/plan"
	"github.com/numjit/numjit/internal/cli/numbers"
	"github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/np"
)

const zarrExtension = ".zarr"

// zarrFormat is a folder, and so has none of the functions of a file's.
var zarrFormat = &format{name: "zarr"}

func isNamedZarr(path string) bool {
	return strings.EqualFold(filepath.Ext(strings.TrimRight(path, "/")), zarrExtension)
}

func holds(folder string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(folder, name))
		return folder != "" && err == nil
	})
}

func isLocalOrNamedZarr(path string) bool {
	return isNamedZarr(path) || holds(path, "zarr.json", ".zarray", ".zgroup", plan.WorkFolder)
}

func isZarr(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() && isLocalOrNamedZarr(path) || err != nil && strings.Contains(path, "://")
}

// Store returns the store that open gives for a name, or if that is nil a folder.
func Store(open func(name string) (zarr.Store, error), name string) zarr.Store {
	if open != nil {
		return fault.Must(open(name))
	} else if strings.Contains(name, "://") {
		fault.Raise(fault.Unsupported, "%s is a URL, and numjit reads folders; for S3 and HTTP, use numjit-cluster's info, diff or eval --local", Printable(name))
	}
	return zarr.Dir(name)
}

// openRemoteNPY finds an .npy file at a URL, which is read by ranges.
func (f *File) openRemoteNPY(address string) {
	defer files.Blame(f.Name)
	i := strings.LastIndexByte(address, '/')
	key := address[i+1:]
	if strings.HasPrefix(address, "http") { // the keys of S3 are written as they are
		key = fault.Must(url.PathUnescape(key))
	}
	node := graph.OfNPY(f.loader.Env.Context, Store(f.loader.OpenStore, address[:i]), key)
	f.Format, f.lazy = npyFormat.name, (*chunked.Array)(node.Handle())
}

// openZarr finds an array, or the one under key, or all those of a group, by their paths.
func (f *File) openZarr(path, key string) {
	ctx := f.loader.Env.Context
	top := job.Open(ctx, Store(f.loader.OpenStore, path))
	if f.Format = zarrFormat.name; !top.IsGroup() {
		f.stored = top.Array()
		return
	}
	f.group = map[string]*zarr.Node{}
	if key != "" {
		if member := top.Find(ctx, key); member != nil && !member.IsGroup() {
			f.group[key] = member
			return
		}
	}
	var walk func(path string, group *zarr.Node)
	walk = func(path string, group *zarr.Node) {
		for name, member := range group.Members(ctx) {
			if name = zarr.Join(path, name); member.IsGroup() {
				walk(name, member)
			} else {
				f.group[name] = member
			}
		}
	}
	walk("", top)
}

// Stored returns the Zarr array of a member, or of the file for an empty key. It is nil for other
// formats, and for a member that cannot be read, which Member reports.
func (f *File) Stored(key string) (stored *zarr.Array) {
	if key == "" && f.group != nil {
		key = f.onlyKey()
	}
	if key == "" {
		return f.stored
	} else if member := f.group[key]; member != nil {
		_ = np.Try(func() { stored = member.Array() })
	}
	return stored
}

// Chunked is Stored as a chunked array, or nil if it cannot be one.
func (f *File) Chunked(key string) (a *chunked.Array) {
	if stored := f.Stored(key); stored != nil {
		_ = np.Try(func() { a = (*chunked.Array)(graph.OfData(dataset.OfZarr(stored.Store, stored)).Handle()) }) // records are loaded whole
		return a
	}
	return f.lazy
}

// Values returns a member, or the file's array for an empty key. It leaves a large Zarr array unread.
func (f *File) Values(key string) numbers.Array {
	switch a := f.Chunked(key); {
	case a != nil && a.NBytes() > numbers.PieceBytes:
		return numbers.InPieces(a, f.loader.Terminal)
	case key == "" && (!f.IsArchive() || !slices.Contains(f.Keys(), "")):
		return numbers.Array{Array: f.Array()}
	}
	return numbers.Array{Array: f.Member(key)}
}

// load reads all of an array: a small one, or one whose dtype has no chunked form.
func (f *File) load(stored *zarr.Array) *np.Array {
	if bytes := layout.Bytes(stored.Shape, stored.DType.ItemSize()); bytes > numbers.PieceBytes {
		problem := fmt.Sprintf("the dtype %v has no chunked form, so all %s must be loaded", stored.DType, progress.Bytes(int64(bytes)))
		if memory := f.loader.Memory; memory > 0 && bytes > memory {
			fault.Raise(fault.Memory, "%s: %s; give more --memory", f.Name, problem)
		}
		f.note(problem)
		f.tell()
	}
	a := core.Zeros(f.loader.Env, stored.DType, stored.Shape, nil)
	stored.Workers = zarr.Workers(stored.Store)
	stored.Read(f.loader.Env, a, nil, nil)
	stored.Workers = 0
	return (*np.Array)(a)
}
