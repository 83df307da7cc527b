package random_test

import (
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/random"
)

func BenchmarkDraw(b *testing.B) {
	g, r := random.DefaultRNG(1), random.NewRandomState(1)
	million, three := random.WithSize(1_000_000), random.WithSize(3)
	for _, each := range []struct {
		name string
		draw func() *np.Array
	}{
		{"random", func() *np.Array { return g.Random(million) }},
		{"integers", func() *np.Array { return g.Integers(0, 1000, million) }},
		{"normal", func() *np.Array { return g.Normal(0, 1, million) }},
		{"normal32", func() *np.Array { return g.StandardNormal(million, np.WithDType(dtype.Float32)) }},
		{"exponential", func() *np.Array { return g.Exponential(2, million) }},
		{"permutation", func() *np.Array { return g.Permutation(1_000_000) }},
		{"rand", func() *np.Array { return r.Random(million) }},
		{"randn", func() *np.Array { return r.StandardNormal(million) }},
		{"small/random", func() *np.Array { return g.Random(three) }},
		{"small/normal", func() *np.Array { return g.Normal(0, 1, three) }},
		{"small/integers", func() *np.Array { return g.Integers(0, 9, three) }},
		{"small/poisson", func() *np.Array { return g.Poisson(3) }},
	} {
		b.Run(each.name, func(b *testing.B) {
			for b.Loop() {
				each.draw()
			}
		})
	}
}
