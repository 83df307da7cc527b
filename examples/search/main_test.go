package main

import (
	"io"
	"strings"
	"testing"
)

// fromNumPy is what the same search gives in NumPy.
const fromNumPy = `1.000 nanargmax
0.714 nanargmin
0.697 argmax
0.456 nanmax
0.398 arcsin
`

func TestNeighbours(t *testing.T) {
	var out strings.Builder
	if err := run(&out, "embeddings.npz", "nanargmax", 5); err != nil || out.String() != fromNumPy {
		t.Errorf("%v\n%s", err, out.String())
	}
	if err := run(io.Discard, "embeddings.npz", "sum", 10_000); err != nil {
		t.Errorf("more neighbours than entries: %v", err)
	}
	if err := run(io.Discard, "embeddings.npz", "absent", 5); err == nil {
		t.Error("an unknown name was found")
	}
}
