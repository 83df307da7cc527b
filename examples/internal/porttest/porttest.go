// Package porttest compares a port with its NumPy original.
package porttest

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/numjit/numjit/script"
)

// Compare fails t unless the port, and the original when it is run as a script, both print
// numpy.out, which is what CPython with NumPy 2.5 printed for the original.
func Compare(t *testing.T, original string, port func(io.Writer)) {
	t.Helper()
	source, err := os.ReadFile(original)
	want, err2 := os.ReadFile("numpy.out")
	if err := errors.Join(err, err2); err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	port(&got)
	if got.String() != string(want) {
		t.Errorf("the port printed\n%s\nand NumPy\n%s", &got, want)
	}
	program, err := script.Compile(original, string(source))
	if err != nil {
		t.Fatal(err)
	}
	got.Reset()
	if _, err := program.Run(t.Context(), nil, script.WithOutput(&got)); err != nil || got.String() != string(want) {
		t.Errorf("the script printed\n%s\nwith the error %v, and NumPy\n%s", &got, err, want)
	}
}
