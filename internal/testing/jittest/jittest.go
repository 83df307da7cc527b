// Package jittest lets a test of the whole assert which back end it has tested.
package jittest

import (
	"os"
	"testing"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/jit"
)

// RequireBackEnd fails t unless the back end that NUMJIT_BACKEND names is in use, and by the
// end of t nothing has fallen back to the portable one.
func RequireBackEnd(t *testing.T) {
	if name := os.Getenv("NUMJIT_BACKEND"); name != "" && name != cpu.Active.String() {
		t.Fatalf("asked for the back end %s, but got %s", name, cpu.Active)
	}
	before := jit.Fallbacks.Load()
	t.Cleanup(func() {
		if n := jit.Fallbacks.Load() - before; n != 0 {
			t.Errorf("%d kernels or traces fell back from %s to the portable back end", n, cpu.Active)
		}
	})
}
