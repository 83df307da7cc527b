package npio_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func tempFile(t testing.TB, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// shown is an array's dtype and elements on one line.
func shown(a *np.Array) string {
	return a.DType().String() + " " + strings.Join(strings.Fields(a.String()), " ")
}

func checkSame(t testing.TB, got, want *np.Array) {
	t.Helper()
	if got.DType() != want.DType() || shown(got) != shown(want) || string(got.ToBytes()) != string(want.ToBytes()) {
		t.Errorf("got %s, want %s", shown(got), shown(want))
	}
}

func checkPlace(t testing.TB, text string, err error, line, column int, option string) {
	t.Helper()
	e, ok := errors.AsType[*npio.TextError](err)
	if !ok || e.Line != line || e.Column != column || e.Option != option || option != "" && !strings.Contains(err.Error(), "the option "+option) {
		t.Errorf("%.80q: got %v, want line %d, column %d and the option %q", text, err, line, column, option)
	}
}
