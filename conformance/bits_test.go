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

// listed is a piece of the code that each back end explains.
var listed = map[cpu.Level]string{cpu.AVX2: " ymm", cpu.AVX512: " zmm", cpu.NEON: ".2d, v"}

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
	text := explained.String()
	if !strings.Contains(text, "kernel on "+cpu.Active.String()) || !strings.Contains(text, listed[cpu.Active]) || cpu.Active != cpu.Portable && turns < 4000 {
		t.Errorf("%s: %d turns of loops were native, and the kernels are\n%.1000s", cpu.Active, turns, text)
	}
	if *writeBits != "" {
		check(t, os.WriteFile(*writeBits, []byte(strings.Join(got, "\n")), 0o600))
	}
	if *wantBits == "" {
		want, _ := checksums(t, interp.Config{JIT: interp.JITOff})
		compareBits(t, got, want)
	} else {
		compareBits(t, got, readBits(t))
	}
}

func readBits(t *testing.T) []string {
	text, err := os.ReadFile(*wantBits)
	check(t, err)
	return strings.Split(string(text), "\n")
}

func compareBits(t *testing.T, got, want []string) {
	if len(got) != len(want) {
		t.Fatalf("%d checksums, want %d", len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i] {
			t.Errorf("got %s, want %s", got[i], want[i])
		}
	}
}
