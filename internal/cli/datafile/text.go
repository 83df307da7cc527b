package datafile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/format/arrayjson"
	"github.com/numjit/numjit/internal/format/sheet"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

func readText(f *File, in input) *np.Array {
	opts := append(f.textOptions(), f.loader.Text...)
	if in.key != "" {
		opts = append(opts, npcall.Keyword(sheet.FieldKey, in.key))
	}
	a, err := npio.ReadCSV(in.rereadable(), opts...)
	if _, ok := errors.AsType[*npio.TextError](err); ok {
		if in.guessed {
			err = fmt.Errorf("read as CSV, since it is in no other known format: %w", err)
		}
		fault.Raise(fault.Format, "%s", nameFlags(err.Error()))
	}
	return fault.Must(a, err)
}

func readJSON(f *File, in input) *np.Array {
	return fault.Must(npio.ReadJSON(in.rereadable(), append(f.textOptions(), npio.WithLines(isJSONLines(in.path)))...))
}

func isJSONLines(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".jsonl" || extension == ".ndjson"
}

func (f *File) textOptions() []np.Option {
	opts := []np.Option{option(f.loader.Env), npio.WithNotes(func(n npio.Note) { f.note(nameFlags(n.String())) })}
	if f.loader.Encoding != "" {
		opts = append(opts, npio.WithEncoding(f.loader.Encoding))
	}
	return opts
}

// nameFlags rewrites a message of npio's for the command, which has a flag for each option.
func nameFlags(message string) string {
	message = regexp.MustCompile(`set the option (\w+) to true or false`).ReplaceAllString(message, "give --$1 or --$1=false")
	return strings.NewReplacer(
		"set the option names to true", "give --names", "set the option names to false", "give --names=false",
		"set the option empty_rows to true", "give --empty-rows",
		"the option skip_footer", "--skip-footer", "the option ", "--",
	).Replace(message)
}

func writeText(t *Target, w io.Writer, a *np.Array) {
	delimiter := map[string]string{".tsv": "\t", ".txt": " "}[strings.ToLower(filepath.Ext(t.Path))]
	fault.Check(npio.WriteCSV(w, a, option(t.Env), npio.WithDelimiter(cmp.Or(delimiter, ","))))
}

func writeJSON(t *Target, w io.Writer, a *np.Array) {
	if !isJSONLines(t.Path) {
		fault.Must(w.Write(append(fault.Must(a.MarshalJSON()), '\n')))
		return
	}
	if a.NDim() == 0 {
		fault.Raise(fault.Shape, "JSON Lines holds a line for each row, and this has no axes: save it as .json")
	}
	arrayjson.WriteLines(t.Env, w, (*core.Array)(np.Copy(a, np.WithOrder("C"), option(t.Env))))
}
