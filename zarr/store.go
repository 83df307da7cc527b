package zarr

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"path"

	format "github.com/numjit/numjit/internal/format/zarr"
)

// A Store holds values by key. A key is a path with slashes, as [fs.ValidPath] has them. Any
// number of goroutines may use a store at once.
type Store interface {
	// Get returns length bytes of a value from offset, or fewer where it ends. A negative offset
	// counts from the end, and a negative length is all the rest. If there is no such key, the
	// error matches fs.ErrNotExist.
	Get(ctx context.Context, key string, offset, length int64) (io.ReadCloser, error)
	// Put sets a value, all at once or not at all. It does not keep the slice.
	Put(ctx context.Context, key string, value []byte) error
	// Delete removes a key, if there is one.
	Delete(ctx context.Context, key string) error
	// List returns the names directly under dir, which is "" for the top, in any order. Those
	// with more keys under them end in a slash.
	List(ctx context.Context, dir string) ([]string, error)
	// String returns the store's name: an absolute path or a URL, where it has one.
	String() string
}

// Dir returns the store in a folder, which is made when it is first written to.
func Dir(path string) Store { return format.Dir(path) }

// Sub returns the part of a store under a path, such as one array of a group.
func Sub(store Store, path string) Store { return format.Sub(store, path) }

// FS returns a read-only store, such as a zip archive or embedded files.
func FS(fsys fs.FS) Store { return fsStore{fsys: fsys} }

type fsStore struct {
	format.NoWrites
	fsys fs.FS
}

func (s fsStore) String() string { return fmt.Sprintf("FS(%T)", s.fsys) }

func (s fsStore) Get(_ context.Context, key string, offset, length int64) (io.ReadCloser, error) {
	if err := format.CheckKey(key); err != nil {
		return nil, err
	}
	f, err := s.fsys.Open(key)
	if err != nil {
		return nil, err
	}
	return format.Section(f, offset, length)
}

func (s fsStore) List(_ context.Context, dir string) ([]string, error) {
	if err := format.CheckDir(dir); err != nil {
		return nil, err
	}
	return format.Names(fs.ReadDir(s.fsys, path.Clean(dir)))
}
