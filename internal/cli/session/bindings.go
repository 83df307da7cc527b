package session

import (
	"fmt"
	"os"
	"strings"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/cli/datafile"
	"github.com/numjit/numjit/internal/lang/interp"
	"github.com/numjit/numjit/internal/lang/stdlib/pychunked"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
	"github.com/spf13/cobra"
)

// FilesHelp describes the files of a command.
const FilesHelp = `A file is .npy, .npz, .safetensors, Zarr, CSV, Parquet, Arrow, JSON, JSON Lines, PNG or JPEG, or - for
standard input.
FILE:KEY is one member of an archive or a Zarr group, or one column of a table with a header row.`

// BindingsHelp describes its bindings.
const BindingsHelp = "NAME=FILE loads an array into a variable. A Zarr array is not loaded, but computed with a chunk at a time.\n" + FilesHelp + "\nFILE: with no key is a dict of all an archive's members."

type binding struct{ name, file string }

func parseBindings(args []string) ([]binding, error) {
	bindings, seen := make([]binding, len(args)), map[string]bool{}
	for i, arg := range args {
		name, file, ok := strings.Cut(arg, "=")
		switch {
		case !ok || file == "" || name == "":
			return nil, fmt.Errorf("%q is not NAME=FILE, such as x=data.npy; an expression with spaces needs quotes", arg)
		case !syntax.IsIdentifier(name):
			return nil, fmt.Errorf("%q cannot be the name of a variable", name)
		case seen[name]:
			return nil, fmt.Errorf("%s is bound twice", name)
		}
		if rest, ok := strings.CutPrefix(file, "~/"); ok { // not every shell expands it after =
			if home, err := os.UserHomeDir(); err == nil {
				file = home + "/" + rest
			}
		}
		bindings[i], seen[name] = binding{name, file}, true
	}
	return bindings, nil
}

func (b binding) load(cmd *cobra.Command, l *datafile.Loader, s *interp.Session) error {
	f := l.Open(b.file)
	defer f.Close()
	if !f.IsWholeArchive() {
		if a := f.Chunked(""); a != nil {
			return s.Do(cmd.Context(), func(r *value.Run) { s.Set(b.name, pychunked.Wrap(r, a)) })
		}
		a := f.Array()
		return s.Do(cmd.Context(), func(r *value.Run) { s.Set(b.name, joinRun(r, a)) })
	}
	members := f.Readable()
	return s.Do(cmd.Context(), func(r *value.Run) {
		dict := value.NewDict()
		for _, key := range f.Keys() {
			if a := f.Chunked(key); a != nil {
				dict.Set(r, key, pychunked.Wrap(r, a))
			} else if a := members[key]; a != nil && f.IsArray(key) {
				dict.Set(r, key, joinRun(r, a))
			} else if a != nil {
				dict.Set(r, key, value.Bytes(a.ToBytes()))
			}
		}
		s.Set(b.name, dict)
	})
}

// joinRun returns a as an array of the run, so that Ctrl-C stops any operation on it.
func joinRun(r *value.Run, a *np.Array) *np.Array { return (*np.Array)((*core.Array)(a).In(r.Env)) }
