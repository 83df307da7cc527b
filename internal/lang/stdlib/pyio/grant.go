// Package pyio holds the files of scripts.
package pyio

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

// Granted returns opts, confined to the files that the run may use. Every call that takes
// a path gets its options from here.
func Granted(r *value.Run, opts ...np.Option) []np.Option {
	opts = append(slices.Clip(opts), bind.Env(r))
	if r.AnyFile {
		return opts
	}
	if r.Root == nil {
		fault.Raise(fault.IO, "%w: this script has not been granted a folder", fs.ErrPermission)
	}
	return append(opts, npio.WithRoot(r.Root))
}

// GrantedCall is granted for the packages below npio.
func GrantedCall(r *value.Run, name string) *core.Call {
	return new(core.Begin(name, Granted(r), files.RootKey))
}

// Text returns a str or bytes.
func Text(r *value.Run, x any) string {
	if b, ok := x.(value.Bytes); ok {
		return string(b)
	}
	return value.String(r, x)
}

// Path returns the name of a file.
func Path(r *value.Run, x any) string {
	path := Text(r, x)
	if strings.ContainsRune(path, 0) {
		value.Raise(value.ValueError, "embedded null byte in the path")
	}
	return path
}
