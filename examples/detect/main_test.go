package main

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

// fromNumPy is what the same steps give in NumPy.
const fromNumPy = `channel means [0.2232 0.8145 0.9244]
score 0.96 at [224  42 277  93]
score 0.90 at [ 29 106 109 187]
score 0.82 at [ 97 125 161 188]
`

func TestScene(t *testing.T) {
	var out strings.Builder
	if err := run(&out, "scene.png", "predictions.npy"); err != nil || out.String() != fromNumPy {
		t.Errorf("%v\n%s", err, out.String())
	}
}

func TestNothingFound(t *testing.T) {
	if boxes := suppress(np.Zeros(dtype.Float32, 3, 5)); boxes.Len() != 0 {
		t.Error(boxes)
	}
}

func TestWrongShape(t *testing.T) {
	if err := run(io.Discard, "scene.png", "../points.npy"); !errors.Is(err, np.ErrIndex) {
		t.Error(err)
	}
}
