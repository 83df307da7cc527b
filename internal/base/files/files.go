// Package files opens and replaces the files that a call names, anywhere or within
// one folder. Like array maths, it fails by panicking with a *fault.Error.
package files

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/numjit/numjit/internal/base/fault"
)

// RootKey is the keyword whose value, an *os.Root, confines a call's paths.
const RootKey = "(root)"

const maxLinks = 40

// A Space is where paths lead: into a root, or anywhere.
type Space struct{ system }

// system is the part of *os.Root that the package needs.
type system interface {
	OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error)
	Readlink(name string) (string, error)
	Rename(from, to string) error
	Remove(name string) error
}

type anywhere struct{}

func (anywhere) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(name, flag, perm)
}
func (anywhere) Readlink(name string) (string, error) { return os.Readlink(name) }
func (anywhere) Rename(from, to string) error         { return os.Rename(from, to) }
func (anywhere) Remove(name string) error             { return os.Remove(name) }

// Anywhere is the space of paths that no root confines.
var Anywhere = Space{anywhere{}}

// A Call has keywords, of which RootKey may be one.
type Call interface{ Any(key string) any }

// Of returns the space of a call's paths.
func Of(c Call) Space {
	root, confined := c.Any(RootKey).(*os.Root)
	if !confined {
		return Anywhere
	}
	if root == nil {
		fault.Raise(fault.Value, "the root is nil")
	}
	return Space{root}
}

// Open opens a file with the flags of os.OpenFile. The size is -1 for a pipe or a device.
func (s Space) Open(path string, flag int) (f *os.File, size int) {
	f = fault.Must(s.OpenFile(path, flag, 0o666))
	if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
		return f, int(info.Size())
	}
	return f, -1
}

// Read calls read with the open file and its size, and names the file in any failure.
func (s Space) Read(path string, read func(f *os.File, size int)) {
	f, size := s.Open(path, os.O_RDONLY)
	defer Release(f)
	defer Blame(path)
	read(f, size)
}

// Release closes what was only read, or has failed already, so that nothing can be lost.
func Release(c io.Closer) { _ = c.Close() }

// Blame, when deferred, puts a name before the message of a failure, unless that names
// a file already.
func Blame(name string) {
	r := recover()
	if r == nil {
		return
	}
	err := fault.Recovered(r)
	if _, named := errors.AsType[*fs.PathError](err); named || name == "" {
		panic(err)
	}
	fault.Check(fmt.Errorf("%s: %w", name, err))
}

// Buffered calls write with a buffer in front of w, and flushes it.
func Buffered(w io.Writer, write func(io.Writer)) {
	buffer := bufio.NewWriterSize(w, 64<<10)
	write(buffer)
	fault.Check(buffer.Flush())
}

// Replace gives a file the content that write writes, or else leaves it as it was. The
// file keeps its permissions and the links that lead to it. A pipe or a device is
// written directly.
func (s Space) Replace(path string, write func(f *os.File)) {
	old, err := s.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		s.swapIn(s.followLinks(path), nil, write)
		return
	}
	fault.Check(err)
	defer Release(old)
	info := fault.Must(old.Stat())
	if !info.Mode().IsRegular() {
		write(old)
		return
	}
	Release(old) // Windows does not replace an open file
	s.swapIn(s.followLinks(path), info, write)
}

// swapIn writes a new file beside path, and renames it. old describes what it replaces, or is nil.
func (s Space) swapIn(path string, old fs.FileInfo, write func(f *os.File)) {
	dir, _ := filepath.Split(path)
	temporary, perm := dir+".numjit-"+rand.Text()[:12], fs.FileMode(0o666)
	if old != nil {
		perm = old.Mode().Perm()
	}
	f, err := s.OpenFile(temporary, os.O_RDWR|os.O_CREATE|os.O_EXCL, perm)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		cause.Op, cause.Path = "create", path
	}
	fault.Check(err)
	defer func() {
		Release(f)
		_ = s.Remove(temporary) // it is gone after a success
	}()
	write(f)
	if old != nil {
		_ = f.Chmod(perm) // undoes the umask, where the file system has permissions
		fault.Check(f.Sync())
	}
	fault.Check(f.Close())
	fault.Check(s.Rename(temporary, path))
}

// followLinks returns the name that path leads to, which need not exist. It does not
// clean the name, as ".." after a linked folder is not lexical.
func (s Space) followLinks(path string) string {
	for range maxLinks {
		target, err := s.Readlink(path)
		if err != nil {
			return path
		}
		if dir, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = dir + target
		}
		path = target
	}
	panic(fault.New(fault.IO, "%s: too many levels of symbolic links", path))
}
