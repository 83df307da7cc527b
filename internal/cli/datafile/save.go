package datafile

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/base/spelling"
	"github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/np"
)

// A Target is where a result goes: a file in the format of its extension, or standard
// output as .npy.
type Target struct {
	Env      *core.Env
	Path     string
	Stdout   io.Writer
	Compress bool // deflate the members of an .npz

	Chunks     []int // of a Zarr array, or nil
	Compressor string
	OpenStore  func(name string) (zarr.Store, error) // or nil for folders only
	Remote     bool                                  // other processes run the tasks, and can write only Zarr
}

// Check fails if the path names no format, so that no work is done in vain.
func (t *Target) Check() {
	if f := t.format(); t.Compress && f.name != "npz" {
		fault.Raise(fault.Value, "only an .npz file can be compressed")
	} else if f == zarrFormat {
		t.checkZarr()
	} else if t.Chunks != nil || t.Compressor != "" {
		fault.Raise(fault.Value, "only a .zarr has chunks and a compressor")
	}
}

func (t *Target) format() *format {
	f, isURL := byExtension(t.Path), strings.Contains(t.Path, "://")
	switch {
	case t.Path == Standard:
		return npyFormat
	case isNamedZarr(t.Path) || isURL && f == nil:
		return zarrFormat
	case isURL:
		fault.Raise(fault.Unsupported, "only Zarr can be saved to a URL, and not %s", filepath.Ext(t.Path))
	case f == nil:
		fault.Raise(fault.Value, "cannot tell the format of %s: its extension must be one of %s%s",
			Printable(t.Path), strings.Join(allExtensions(), " "), spelling.Suggest(filepath.Ext(t.Path), allExtensions()))
	}
	return f
}

// Save writes a script's result, in the form that numpy.ToSaved gives. An archive takes the
// entries of a dict by their keys, and the items of a tuple or anything else under the names
// that np.savez would give.
func (t *Target) Save(result any) {
	defer files.Blame(Printable(t.Path))
	f := t.format()
	_, isDict := result.(map[string]any)
	switch {
	case result == nil:
		fault.Raise(fault.Type, "the result is None, so there is nothing to save")
	case f.writeAll != nil:
		members := t.members(result)
		Write(t.Env.Context, t.Path, t.Stdout, func(w io.Writer) { fault.Check(f.writeAll(t, w, members)) })
	case isDict:
		fault.Raise(fault.Type, "a dict can be saved only as .npz or .safetensors")
	case f == zarrFormat:
		a := np.AsArray(result, option(t.Env))
		t.replaceZarr(func(store zarr.Store) { t.saveWhole(store, a) })
	default:
		a := np.AsArray(result, option(t.Env))
		Write(t.Env.Context, t.Path, t.Stdout, func(w io.Writer) { f.write(t, w, a) })
	}
}

func (t *Target) members(result any) map[string]*np.Array {
	members := map[string]*np.Array{}
	switch result := result.(type) {
	case map[string]any:
		for name, v := range result {
			members[name] = np.AsArray(v, option(t.Env))
		}
	case np.Tuple:
		for i, v := range result {
			members[fmt.Sprint("arr_", i)] = np.AsArray(v, option(t.Env))
		}
	default:
		return t.members(np.Tuple{result})
	}
	return members
}

// Write replaces a file with what write writes, or sends that to stdout if the
// path is Standard.
func Write(ctx context.Context, path string, stdout io.Writer, write func(io.Writer)) {
	if path == Standard {
		files.Buffered(stdout, write)
		return
	}
	files.Anywhere(ctx).Replace(path, func(f *os.File) { files.Buffered(f, write) })
}
