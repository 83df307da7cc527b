package core

import (
	"runtime"
	"testing"

	"github.com/numjit/numjit/dtype"
)

func TestValuesCountForAsLongAsTheyAreKept(t *testing.T) {
	env := StartRun(t.Context(), 1<<20)
	defer env.EndRun()
	kept := Zeros(env, dtype.Object, []int{3}, nil).Objects() // without its array
	kept[2] = "kept"
	Zeros(env, dtype.Object, []int{5}, nil)
	runtime.GC()
	if objects, _ := env.Stored(); len(objects) != 1 || len(objects[0]) != 3 || objects[0][2] != "kept" {
		t.Errorf("stored %v, want %v alone", objects, kept)
	}
	runtime.KeepAlive(kept)
}
