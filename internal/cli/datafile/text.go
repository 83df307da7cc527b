package datafile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

func readText(l *Loader, in input) *np.Array {
	a, err := npio.ReadCSV(in, append([]np.Option{option(l.Env)}, l.Text...)...)
	if _, ok := errors.AsType[*npio.TextError](err); ok {
		if in.guessed {
			err = fmt.Errorf("read as CSV, since it is in no other known format: %w", err)
		}
		fault.Raise(fault.Format, "%s", nameFlags(err.Error()))
	}
	return fault.Must(a, err)
}

// nameFlags rewrites a message of npio's for the command, which has a flag for each option.
func nameFlags(message string) string {
	message = regexp.MustCompile(`set the option (\w+) to true or false`).ReplaceAllString(message, "give --$1 or --$1=false")
	return strings.NewReplacer("the option skip_footer", "--skip-footer", "the option ", "--").Replace(message)
}

func writeText(t *Target, w io.Writer, a *np.Array) {
	delimiter := map[string]string{".tsv": "\t", ".txt": " "}[strings.ToLower(filepath.Ext(t.Path))]
	fault.Check(npio.WriteCSV(w, a, option(t.Env), npio.WithDelimiter(cmp.Or(delimiter, ","))))
}
