// Package zarr reads and writes arrays and groups in the Zarr format, versions 2 and 3. It
// fails by panicking with a *fault.Error.
//
// A Node is a metadata document in a Store (node.go, consolidated.go). An array's document
// describes its chunks (metadata.go, datatype.go, fill.go) and the pipeline of codecs that
// each goes through (pipeline.go, codecs.go). A region is cut along the chunks (region.go),
// and each part is read or written by the pipeline (chunk.go, strings.go). A shard does the same again
// for the chunks within it (shard.go).
package zarr

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
)

// A Store is the public package's, where its contract is given.
type Store interface {
	reader
	Put(ctx context.Context, key string, value []byte) error
	Delete(ctx context.Context, key string) error
}

type reader interface {
	Get(ctx context.Context, key string, offset, length int64) (io.ReadCloser, error)
	List(ctx context.Context, dir string) ([]string, error)
	String() string
}

var errReadOnly = fmt.Errorf("the store is read-only (%w)", fs.ErrPermission)

// NoWrites is the Put and the Delete of a store that only reads.
type NoWrites struct{}

// Put fails.
func (NoWrites) Put(context.Context, string, []byte) error { return errReadOnly }

// Delete fails.
func (NoWrites) Delete(context.Context, string) error { return errReadOnly }

// ReadOnly returns a store that reads as another does.
func ReadOnly(store Store) Store { return readOnly{reader: store} }

type readOnly struct {
	NoWrites
	reader
}

// CheckKey fails for a key that could lead out of a store.
func CheckKey(key string) error {
	if !fs.ValidPath(key) || key == "." || strings.ContainsAny(key, "\\\x00") {
		return fmt.Errorf("%q is not a path within a store (%w)", key, fs.ErrInvalid)
	}
	return nil
}

// CheckDir is CheckKey for the argument of List, where "" is the top.
func CheckDir(dir string) error {
	if dir == "" {
		return nil
	}
	return CheckKey(dir)
}

// Join returns the key or the name of path within dir. Either may be empty.
func Join(dir, path string) string {
	if dir == "" || path == "" {
		return dir + path
	}
	return strings.TrimSuffix(dir, "/") + "/" + path
}

// Sub returns the part of a store that lies under path.
func Sub(store Store, path string) Store {
	if path = strings.Trim(path, "/"); path == "" || store == nil { // whoever uses it reports that
		return store
	}
	return sub{store, path}
}

type sub struct {
	whole Store
	path  string
}

func (s sub) String() string { return Join(s.whole.String(), s.path) }

func (s sub) Get(ctx context.Context, key string, offset, length int64) (io.ReadCloser, error) {
	return s.whole.Get(ctx, Join(s.path, key), offset, length)
}

func (s sub) Put(ctx context.Context, key string, value []byte) error {
	return s.whole.Put(ctx, Join(s.path, key), value)
}

func (s sub) Delete(ctx context.Context, key string) error {
	return s.whole.Delete(ctx, Join(s.path, key))
}

func (s sub) List(ctx context.Context, dir string) ([]string, error) {
	return s.whole.List(ctx, Join(s.path, dir))
}

// open returns part of the value of a key, or nil if there is none.
func open(ctx context.Context, store Store, key string, offset, length int) io.ReadCloser {
	fault.Check(ctx.Err())
	r, err := store.Get(ctx, key, int64(offset), int64(length))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return fault.Must(r, err)
}

// maxDocumentBytes limits a value that is read without knowing its size. Consolidated
// metadata takes about 1 KB an array.
const maxDocumentBytes = 64 << 20

// Get returns a small value, or nil if there is none.
func Get(ctx context.Context, store Store, key string) []byte {
	defer files.Blame(Join(store.String(), key))
	r := open(ctx, store, key, 0, -1)
	if r == nil {
		return nil
	}
	defer files.Release(r)
	value := fault.Must(io.ReadAll(io.LimitReader(r, maxDocumentBytes+1)))
	if len(value) > maxDocumentBytes {
		fault.Raise(fault.Format, "it is larger than the limit of %d MiB", maxDocumentBytes>>20)
	}
	return value
}

// Put sets a small value.
func Put(ctx context.Context, store Store, key string, value []byte) {
	defer files.Blame(Join(store.String(), key))
	if len(value) > maxDocumentBytes { // it could not be read again
		fault.Raise(fault.Value, "it would be larger than the limit of %d MiB", maxDocumentBytes>>20)
	}
	fault.Check(ctx.Err())
	fault.Check(store.Put(ctx, key, value))
}

// Has reports whether a key has a value.
func Has(ctx context.Context, store Store, key string) bool {
	r := open(ctx, store, key, 0, 1)
	if r != nil {
		files.Release(r)
	}
	return r != nil
}

// Section returns the part of a file that Store.Get asks for. Closing that closes f.
func Section(f fs.File, offset, length int64) (r io.ReadCloser, err error) {
	defer func() {
		if err != nil {
			files.Release(f)
		}
	}()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", info.Name())
	}
	if offset < 0 {
		offset = max(info.Size()+offset, 0)
	}
	if offset = min(offset, info.Size()); offset > 0 {
		if seeker, ok := f.(io.Seeker); ok {
			_, err = seeker.Seek(offset, io.SeekStart)
		} else {
			_, err = io.CopyN(io.Discard, f, offset)
		}
	}
	return limited(f, length), err
}

// limited returns the first length bytes of r, or all if that is negative.
func limited(r io.ReadCloser, length int64) io.ReadCloser {
	if length < 0 {
		return r
	}
	return struct {
		io.Reader
		io.Closer
	}{io.LimitReader(r, length), r}
}
