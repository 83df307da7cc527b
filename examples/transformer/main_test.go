package main

import (
	"io"
	"path/filepath"
	"testing"

	"github.com/numjit/numjit/examples/internal/porttest"
	"github.com/numjit/numjit/np"
)

func TestLogitsAreNumPys(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.safetensors")
	if err := writeModel(path, small); err != nil {
		t.Fatal(err)
	}
	porttest.Compare(t, "transformer.py", func(out io.Writer) {
		if err := decode(out, path, 12); err != nil {
			t.Error(err)
		}
	})
}

// BenchmarkDecode times a token of a model with 111 million weights, which no cache holds.
// The function benchmark of transformer.py does the same for NumPy.
func BenchmarkDecode(b *testing.B) {
	const length = 32
	path := filepath.Join(b.TempDir(), "model.safetensors")
	if err := writeModel(path, size{vocabulary: 8192, width: 1024, hidden: 2816, heads: 16, layers: 8}); err != nil {
		b.Fatal(err)
	}
	m, err := openModel(path)
	if err != nil {
		b.Fatal(err)
	}
	defer m.file.Close()
	s, token := m.newSession(length), 1
	s.next(token) // so that the pages are mapped
	for b.Loop() {
		s.position %= length
		token = np.Item[int](s.next(token).ArgMax())
	}
}
