// Transformer decodes tokens with a small language model, from bfloat16 weights in a mapped
// safetensors file. It is a port of transformer.py, which works in float32.
//
//	go run ./examples/transformer /tmp/model.safetensors
//
// If there is no such file it first writes one, with random weights.
package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"math"
	"os"
	"strconv"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
	"github.com/numjit/numjit/random"
)

type size struct{ vocabulary, width, hidden, heads, layers int }

var small = size{vocabulary: 256, width: 192, hidden: 512, heads: 4, layers: 2}

func writeModel(path string, n size) error {
	rng, weights := random.NewRandomState(1), map[string]*np.Array{}
	draw := func(name string, low, high float64, shape ...int) {
		weights[name] = rng.Uniform(low, high, random.WithSize(shape...)).AsType(dtype.BFloat16)
	}
	matrix := func(name string, rows, cols int) {
		limit := 3 / math.Sqrt(float64(cols))
		draw(name, -limit, limit, rows, cols)
	}
	matrix("embedding", n.vocabulary, n.width)
	draw("norm", 0.5, 1.5, n.width)
	for layer := range n.layers {
		prefix := strconv.Itoa(layer) + "."
		draw(prefix+"attention_norm", 0.5, 1.5, n.width)
		draw(prefix+"forward_norm", 0.5, 1.5, n.width)
		for _, name := range []string{"query", "key", "value", "output"} {
			matrix(prefix+name, n.width, n.width)
		}
		matrix(prefix+"gate", n.hidden, n.width)
		matrix(prefix+"up", n.hidden, n.width)
		matrix(prefix+"down", n.width, n.hidden)
	}
	return npio.SaveSafetensors(path, weights, npio.WithMetadata(map[string]string{"heads": strconv.Itoa(n.heads)}))
}

// decode prints the likeliest token at each step, with its logit and the first three.
func decode(out io.Writer, path string, steps int) (err error) {
	defer np.Catch(&err)
	m, err := openModel(path)
	if err != nil {
		return err
	}
	defer m.file.Close()
	s, token := m.newSession(steps), 1
	for range steps {
		logits := s.next(token)
		token = np.Item[int](logits.ArgMax())
		values := np.Values[float32](logits)
		fmt.Fprintf(out, "%3d %.3f | %.3f %.3f %.3f\n", token, values[token], values[0], values[1], values[2])
	}
	return nil
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: transformer MODEL.safetensors")
	}
	_, err := os.Stat(os.Args[1])
	if errors.Is(err, fs.ErrNotExist) {
		err = writeModel(os.Args[1], small)
	}
	if err == nil {
		err = decode(os.Stdout, os.Args[1], 12)
	}
	if err != nil {
		log.Fatal(err)
	}
}
