// Package files opens and replaces the files that a call names, anywhere or within
// one folder. Like array maths, it fails by panicking with a *fault.Error.
package files

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/numjit/numjit/internal/base/fault"
)

// RootKey is the keyword whose value, an *os.Root, confines a call's paths.
const RootKey = "(root)"

// A Space is where paths lead: into a root, or anywhere. Its context stops a call that is
// blocked on a pipe or a terminal.
type Space struct {
	system
	ctx context.Context
}

// system is the part of *os.Root that the package needs.
type system interface {
	OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error)
	Stat(name string) (fs.FileInfo, error)
	Readlink(name string) (string, error)
	Rename(from, to string) error
	Remove(name string) error
}

type anywhere struct{}

func (anywhere) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	return openShared(name, flag, perm)
}
func (anywhere) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }
func (anywhere) Readlink(name string) (string, error)  { return os.Readlink(name) }
func (anywhere) Rename(from, to string) error          { return renameOver(from, to) }
func (anywhere) Remove(name string) error              { return os.Remove(name) }

// Anywhere returns the space of paths that no root confines.
func Anywhere(ctx context.Context) Space { return Space{anywhere{}, ctx} }

// A Call has keywords, of which RootKey may be one.
type Call interface {
	Any(key string) any
	Context() context.Context
}

// Of returns the space of a call's paths.
func Of(c Call) Space {
	root, confined := c.Any(RootKey).(*os.Root)
	if !confined {
		return Anywhere(c.Context())
	}
	if root == nil {
		fault.Raise(fault.Value, "the root is nil")
	}
	return Space{root, c.Context()}
}

// Open opens a file with the flags of os.OpenFile. The size is -1 for a pipe or a device.
func (s Space) Open(path string, flag int) (f *os.File, size int) {
	f = fault.Must(s.open(path, flag))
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
	if size < 0 {
		defer s.watch(f)()
	}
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
