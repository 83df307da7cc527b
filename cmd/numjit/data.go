package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/cli/datafile"
	"github.com/numjit/numjit/internal/lang/interp"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

const filesHelp = `A file is .npy, .npz, .safetensors, CSV, Parquet, Arrow, JSON, JSON Lines, PNG or JPEG, or - for
standard input.
FILE:KEY is one member of an archive, or one column of a table with a header row.`

const bindingsHelp = "NAME=FILE loads an array into a variable.\n" + filesHelp + "\nFILE: with no key is a dict of all an archive's members."

// envOf returns an environment that Ctrl-C cancels.
func envOf(cmd *cobra.Command) *core.Env { return &core.Env{Context: cmd.Context()} }

func isTerminal(stream any) bool {
	if s, ok := stream.(*files.Stream); ok {
		stream = s.Unwrap()
	}
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// interruptible returns a file whose reads and writes the first Ctrl-C stops, should they block.
func interruptible(ctx context.Context, f *os.File) io.ReadWriter {
	if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
		return f
	}
	return files.NewStream(ctx, f)
}

// readText reads a file of source text, or standard input for "-".
func readText(cmd *cobra.Command, path string) (string, error) {
	in := cmd.InOrStdin()
	if path != datafile.Standard {
		f, _ := files.Anywhere(cmd.Context()).Open(path, os.O_RDONLY)
		defer files.Release(f)
		in = interruptible(cmd.Context(), f)
	}
	text, err := io.ReadAll(io.LimitReader(in, syntax.MaxSource+1))
	if len(text) > syntax.MaxSource {
		return "", fmt.Errorf("%s is longer than %d bytes", path, syntax.MaxSource)
	}
	return string(text), err
}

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
		a := f.Array()
		return s.Do(cmd.Context(), func(r *value.Run) { s.Set(b.name, joinRun(r, a)) })
	}
	members := f.Readable()
	return s.Do(cmd.Context(), func(r *value.Run) {
		dict := value.NewDict()
		for _, key := range f.Keys() {
			if a := members[key]; a != nil && f.IsArray(key) {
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
