// Package pyio holds the files of scripts: open, and the parts of io, os, gzip and zlib that are
// written in Go. Every path goes through the grant of the run.
package pyio

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

// admit raises unless the run may use files. It flushes the open ones, as a script that
// writes to a file and drops it counts on Python to close it at once.
func admit(r *value.Run) {
	if !r.AnyFile && r.Root == nil {
		fault.Raise(fault.IO, "%w: this script has not been granted a folder", fs.ErrPermission)
	}
	Flush(r)
}

// Granted returns opts, confined to the files that the run may use. Every call that takes
// a path gets its options from here.
func Granted(r *value.Run, opts ...np.Option) []np.Option {
	admit(r)
	if opts = append(slices.Clip(opts), bind.Env(r)); r.AnyFile {
		return opts
	}
	return append(opts, npio.WithRoot(r.Root))
}

// GrantedCall is Granted for the packages below npio.
func GrantedCall(r *value.Run, name string) *core.Call {
	return new(core.Begin(name, Granted(r), files.RootKey))
}

// A system is *os.Root, or the same calls on every file.
type system interface {
	OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error)
	Stat(name string) (fs.FileInfo, error)
	Lstat(name string) (fs.FileInfo, error)
	Readlink(name string) (string, error)
	Mkdir(name string, perm fs.FileMode) error
	Rename(from, to string) error
	Remove(name string) error
}

type anywhere struct{}

func (anywhere) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(name, flag, perm)
}
func (anywhere) Stat(name string) (fs.FileInfo, error)     { return os.Stat(name) }
func (anywhere) Lstat(name string) (fs.FileInfo, error)    { return os.Lstat(name) }
func (anywhere) Readlink(name string) (string, error)      { return os.Readlink(name) }
func (anywhere) Mkdir(name string, perm fs.FileMode) error { return os.Mkdir(name, perm) }
func (anywhere) Rename(from, to string) error              { return os.Rename(from, to) }
func (anywhere) Remove(name string) error                  { return os.Remove(name) }

func systemOf(r *value.Run) system {
	if admit(r); r.AnyFile {
		return anywhere{}
	}
	return r.Root
}

// Text returns the content of a str or of bytes.
func Text(r *value.Run, x any) string {
	if b, ok := x.(value.Bytes); ok {
		return string(b)
	}
	return value.String(r, x)
}

// IsPath reports whether x is a str, bytes or an object with __fspath__.
func IsPath(r *value.Run, x any) bool {
	_, ok := asPath(r, x)
	return ok
}

func asPath(r *value.Run, x any) (any, bool) {
	if t := value.TypeOf(x); t.IsSubclass(value.StrType) || t == value.BytesType {
		return x, true
	}
	if method, ok := value.LookupAttr(r, x, "__fspath__"); ok {
		return value.CallWith(r, method), true
	}
	return nil, false
}

// fspath is os.fspath.
func fspath(r *value.Run, x any) any {
	path, ok := asPath(r, x)
	if !ok {
		value.Raise(value.TypeError, "expected str, bytes or os.PathLike object, not %s", value.TypeOf(x).Name)
	}
	return path
}

// Path returns the name by which to open the file that x names.
func Path(r *value.Run, x any) string {
	path := Text(r, fspath(r, x))
	if strings.ContainsRune(path, 0) {
		value.Raise(value.ValueError, "embedded null byte in the path")
	}
	if strings.HasPrefix(path, "/dev/") { // which may be the standard output
		check(r, standard{r, 1}.Flush())
	}
	if folder := stateOf(r).folder; folder != "" && path != "" && !filepath.IsAbs(path) {
		return folder + "/" + path
	}
	return path
}

// check raises the OSError for a failure, which names the paths as the script gave them.
func check(r *value.Run, err error, paths ...any) {
	errno, ok := errors.AsType[syscall.Errno](err)
	if !ok {
		fault.Check(err)
		return
	}
	reason := errno.Error()
	args := []any{int(errno), string(unicode.ToUpper(rune(reason[0]))) + reason[1:]}
	for i, path := range paths {
		if i > 0 {
			args = append(args, nil) // Windows's code comes between
		}
		args = append(args, fspath(r, path))
	}
	e := value.ToException(r, value.Call(r, value.OSError, args, nil))
	e.Cause = err
	panic(e)
}
