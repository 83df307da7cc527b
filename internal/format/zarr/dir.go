package zarr

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/numjit/numjit/internal/base/files"
)

// partialSuffix ends the name of a file that is being written, or whose writer was killed.
const partialSuffix = ".partial"

// A tree is where the paths of a folder lead: an *os.Root, or anywhere.
type tree interface {
	OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error)
	MkdirAll(name string, perm fs.FileMode) error
	Rename(from, to string) error
	Remove(name string) error
	Lstat(name string) (fs.FileInfo, error)
	Stat(name string) (fs.FileInfo, error)
}

type anywhere struct{}

func (anywhere) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(name, flag, perm)
}
func (anywhere) MkdirAll(name string, perm fs.FileMode) error { return os.MkdirAll(name, perm) }
func (anywhere) Rename(from, to string) error                 { return os.Rename(from, to) }
func (anywhere) Remove(name string) error                     { return os.Remove(name) }
func (anywhere) Lstat(name string) (fs.FileInfo, error)       { return os.Lstat(name) }
func (anywhere) Stat(name string) (fs.FileInfo, error)        { return os.Stat(name) }

// A Folder is a store with a file for each key.
type Folder struct {
	tree       tree
	path, name string
}

// Dir returns the store in a folder, which need not exist yet.
func Dir(path string) *Folder {
	path = absolute(path)
	return &Folder{anywhere{}, path, path}
}

// RootDir is Dir for a path within root, which no symbolic link may leave.
func RootDir(root *os.Root, path string) *Folder {
	return &Folder{root, filepath.Clean(path), absolute(filepath.Join(root.Name(), path))}
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path // the working folder is gone, which its first use reports
}

func (d *Folder) String() string { return d.name }

// Confine returns a folder, which must exist, as one that no symbolic link may leave. It returns
// any other store as it is.
func Confine(store Store) (_ Store, err error) {
	switch s := store.(type) {
	case sub:
		s.whole, err = Confine(s.whole)
		return s, err
	case *Folder:
		if s.tree == (anywhere{}) {
			root, err := os.OpenRoot(s.path) // which closes when it is collected
			if err != nil {
				return nil, err
			}
			return RootDir(root, "."), nil
		}
	}
	return store, nil
}

func (d *Folder) file(key string) string { return filepath.Join(d.path, filepath.FromSlash(key)) }

// open does not wait for a writer, if it meets a named pipe.
func (d *Folder) open(key string) (*os.File, error) {
	return d.tree.OpenFile(d.file(key), os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// Get opens the key's file.
func (d *Folder) Get(_ context.Context, key string, offset, length int64) (io.ReadCloser, error) {
	if err := CheckKey(key); err != nil {
		return nil, err
	}
	f, err := d.open(key)
	if err != nil {
		return nil, err
	}
	return Section(f, offset, length)
}

// Put writes a new file and renames it.
func (d *Folder) Put(_ context.Context, key string, value []byte) error {
	if err := CheckKey(key); err != nil {
		return err
	}
	path := d.file(key)
	partial := path + "." + rand.Text()[:12] + partialSuffix
	f, err := d.create(partial)
	if err != nil {
		return err
	}
	_, err = f.Write(value)
	if err = errors.Join(err, f.Close()); err == nil {
		err = d.tree.Rename(partial, path)
	}
	if err != nil {
		_ = d.tree.Remove(partial) // the first failure is the one to report
	}
	return err
}

// create makes a file and its folders, which a Delete of another key may remove meanwhile.
func (d *Folder) create(path string) (*os.File, error) {
	for try := 0; ; try++ {
		f, err := d.tree.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrNotExist) || try == 8 {
			return f, err
		}
		err = d.tree.MkdirAll(filepath.Dir(path), 0o777)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	}
}

// Delete removes the key's file, and the folders below d's own that this leaves empty.
func (d *Folder) Delete(_ context.Context, key string) error {
	if err := CheckKey(key); err != nil {
		return err
	}
	path := d.file(key)
	if err := d.tree.Remove(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	for path = filepath.Dir(path); path != d.path && d.isFolder(path) && d.tree.Remove(path) == nil; {
		path = filepath.Dir(path)
	}
	return nil
}

// isFolder is false for a link to a folder, which Remove would remove however full that is.
func (d *Folder) isFolder(path string) bool {
	info, err := d.tree.Lstat(path)
	return err == nil && info.IsDir()
}

// List reads a folder. It gives a symbolic link as a key, so that nothing walks through one.
func (d *Folder) List(_ context.Context, dir string) ([]string, error) {
	if err := CheckDir(dir); err != nil {
		return nil, err
	}
	f, err := d.open(dir)
	if err != nil {
		return Names(nil, err)
	}
	defer files.Release(f)
	return Names(f.ReadDir(-1))
}

// Names returns what Store.List does, from the reading of a folder.
func Names(entries []fs.DirEntry, err error) ([]string, error) {
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		if names[i] = entry.Name(); entry.IsDir() {
			names[i] += "/"
		}
	}
	return names, err
}
