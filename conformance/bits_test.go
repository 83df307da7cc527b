package conformance

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/lang/interp"
	"github.com/numjit/numjit/internal/testing/jittest"
)

var (
	writeBits = flag.String("write-bits", "", "a file in which TestSameBits leaves its checksums")
	wantBits  = flag.String("want-bits", "", "such a file from another machine, which they must equal")
)

// checksums runs a script that prints a checksum of the bits of many inexact results.
func checksums(t *testing.T, config interp.Config) (lines []string, nativeTurns int) {
	source, err := os.ReadFile("testdata/bits.txt")
	check(t, err)
	program, err := interp.Compile("bits.py", string(source))
	check(t, err)
	var out strings.Builder
	config.Stdout = &out
	session := interp.NewSession(config)
	defer session.Close()
	_, err = session.Run(t.Context(), program)
	check(t, err)
	return strings.Split(out.String(), "\n"), session.JITStats().NativeTurns
}

// TestSameBits compares this machine with another, or else its tracer with its interpreter.
func TestSameBits(t *testing.T) {
	jittest.RequireBackEnd(t)
	var explained strings.Builder
	got, turns := checksums(t, interp.Config{Explain: &explained})
	if text := explained.String(); cpu.Active != cpu.Portable && (turns < 4000 || !strings.Contains(text, "machine code:")) {
		t.Errorf("%s: %d turns of loops were native, and the kernels are\n%.1000s", cpu.Active, turns, text)
	}
	if *writeBits != "" {
		check(t, os.WriteFile(*writeBits, []byte(strings.Join(got, "\n")), 0o600))
	}
	var want []string
	if *wantBits == "" {
		want, _ = checksums(t, interp.Config{JIT: interp.JITOff})
	} else {
		text, err := os.ReadFile(*wantBits)
		check(t, err)
		want = strings.Split(string(text), "\n")
	}
	if len(got) != len(want) {
		t.Fatalf("%d checksums, want %d", len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i] {
			t.Errorf("got %s, want %s", got[i], want[i])
		}
	}
}
