package main

import (
	"fmt"
	"math"
	"strconv"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
	"github.com/numjit/numjit/special"
)

// A model is a decoder in the style of Llama. Its weights are views of a mapped file, and
// stay bfloat16: products convert them as they read them.
type model struct {
	file    *npio.Archive
	weights map[string]*np.Array
	layers  int
	heads   int
}

func openModel(path string) (*model, error) {
	file, err := npio.MapSafetensors(path)
	if err != nil {
		return nil, err
	}
	m := &model{file: file, weights: map[string]*np.Array{}}
	m.heads, err = strconv.Atoi(file.Metadata()["heads"])
	for _, name := range file.Names() {
		if err == nil {
			m.weights[name], err = file.Load(name)
		}
	}
	if err != nil {
		_ = file.Close() // it was only read
		return nil, fmt.Errorf("%s is no model: %w", path, err)
	}
	for file.Has(fmt.Sprint(m.layers, ".query")) {
		m.layers++
	}
	return m, nil
}

// A session holds the keys and values of the tokens so far, by layer, head, position and channel.
type session struct {
	*model
	keys, values *np.Array
	frequencies  *np.Array
	position     int
}

func (m *model) newSession(length int) *session {
	width := m.weights["embedding"].Shape()[1] / m.heads
	cache := func() *np.Array { return np.Zeros(dtype.Float32, m.layers, m.heads, length, width) }
	return &session{m, cache(), cache(), np.Power(10000.0, np.Arange(0, width, 2).Div(-width)), 0}
}

// next takes a token and returns the logits of the one after it. All else that it computes goes
// back to the scope's pool, so the next call finds that memory in the cache.
func (s *session) next(token int) *np.Array {
	scope := np.NewScope()
	defer scope.Release()
	x := scope.Use(s.weights["embedding"]).Index(token).AsType(dtype.Float32)
	angles := scope.Use(s.frequencies).Mul(s.position)
	cos, sin := np.Cos(angles).AsType(dtype.Float32), np.Sin(angles).AsType(dtype.Float32)
	for layer := range s.layers {
		w := func(name string) *np.Array { return s.weights[strconv.Itoa(layer)+"."+name] }
		h := normalise(x, w("attention_norm"))
		heads := func(name string) *np.Array { return w(name).MatMul(h).Reshape(s.heads, -1) }
		s.keys.Set(rotate(heads("key"), cos, sin), layer, np.Whole, s.position)
		s.values.Set(heads("value"), layer, np.Whole, s.position)
		x = x.Add(w("output").MatMul(s.attend(layer, rotate(heads("query"), cos, sin))))

		h = normalise(x, w("forward_norm"))
		gate := w("gate").MatMul(h).Lazy()
		x = x.Add(w("down").MatMul(gate.Mul(special.Expit(gate)).Mul(w("up").MatMul(h))))
	}
	s.position++
	return scope.Keep(s.weights["embedding"].MatMul(normalise(x, s.weights["norm"])))
}

func (s *session) attend(layer int, query *np.Array) *np.Array {
	seen := []any{layer, np.Whole, np.To(s.position + 1)}
	scores := np.MatVec(s.keys.Index(seen...), query).Div(math.Sqrt(float64(query.Shape()[1])))
	return np.VecMat(special.Softmax(scores, np.Axis(-1)), s.values.Index(seen...)).Reshape(-1)
}

func normalise(x, gain *np.Array) *np.Array {
	x = x.Lazy()
	return x.Div(np.Sqrt(np.Square(x).Mean().Add(1e-5))).Mul(gain).Eval()
}

// rotate turns pairs of channels, one from each half of a head.
func rotate(x, cos, sin *np.Array) *np.Array {
	half := x.Shape()[1] / 2
	a, b := x.Index(np.Whole, np.To(half)).Lazy(), x.Index(np.Whole, np.From(half)).Lazy()
	return np.Concatenate([]*np.Array{a.Mul(cos).Sub(b.Mul(sin)), a.Mul(sin).Add(b.Mul(cos))}, np.Axis(1))
}
