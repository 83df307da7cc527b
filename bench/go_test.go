package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

func uniform(n int) []float64 {
	r, values := rand.New(rand.NewPCG(1, uint64(n))), make([]float64, n)
	for i := range values {
		values[i] = r.Float64()
	}
	return values
}

// A rival is one way of doing a benchmark's job.
type rival struct {
	name string
	run  func()
}

func compare(b *testing.B, rivals ...rival) {
	for _, r := range rivals {
		b.Run("by="+r.name, func(b *testing.B) {
			b.ReportAllocs()
			r.run()
			for b.Loop() {
				r.run()
			}
		})
	}
}

// eachSize runs a benchmark on two inputs and an output of several lengths.
func eachSize(b *testing.B, run func(b *testing.B, x, y, z []float64)) {
	for _, n := range []int{8, 1000, 100_000, 10_000_000} {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) { run(b, uniform(n), uniform(n), make([]float64, n)) })
	}
}

func BenchmarkAdd(b *testing.B) {
	eachSize(b, func(b *testing.B, x, y, z []float64) {
		p, q, out := np.Wrap(x), np.Wrap(y), np.Wrap(z)
		compare(b,
			rival{"loop", func() {
				for i := range z {
					z[i] = x[i] + y[i]
				}
			}},
			rival{"gonum", func() { floats.AddTo(z, x, y) }},
			rival{"numjit", func() { np.Add(p, q, np.Out(out)) }},
			rival{"numjit-fresh", func() { np.Add(p, q) }},
		)
	})
}

// BenchmarkAxpby computes 2*x + 3*y, three operators.
func BenchmarkAxpby(b *testing.B) {
	eachSize(b, func(b *testing.B, x, y, z []float64) {
		p, q, out := np.Wrap(x), np.Wrap(y), np.Wrap(z)
		compare(b,
			rival{"loop", func() {
				for i := range z {
					z[i] = 2*x[i] + 3*y[i]
				}
			}},
			rival{"gonum", func() { floats.AddScaled(floats.ScaleTo(z, 2, x), 3, y) }},
			rival{"numjit", func() { p.Lazy().Mul(2).Add(q.Lazy().Mul(3)).Eval(np.Out(out)) }},
		)
	})
}

func BenchmarkSumOfExp(b *testing.B) {
	eachSize(b, func(b *testing.B, x, _, z []float64) {
		p := np.Wrap(x)
		compare(b,
			rival{"loop", func() {
				z[0] = 0
				for _, v := range x {
					z[0] += math.Exp(v)
				}
			}},
			rival{"numjit", func() { np.Exp(p.Lazy()).Sum().Eval() }},
		)
	})
}

// BenchmarkPreprocess turns a BGR frame into a model's normalised RGB planes.
func BenchmarkPreprocess(b *testing.B) {
	const h, w = 640, 640
	bgr, dst := np.Values[uint8](np.Wrap(uniform(h*w*3)).Mul(255).AsType(dtype.Uint8)), make([]float32, 3*h*w)
	means, stds := []float32{.485, .456, .406}, []float32{.229, .224, .225}
	mean, std := np.Wrap(means), np.Wrap(stds)
	compare(b,
		rival{"loop", func() {
			for pixel := range h * w {
				for channel := range 3 {
					dst[channel*h*w+pixel] = (float32(bgr[3*pixel+2-channel])/255 - means[channel]) / stds[channel]
				}
			}
		}},
		rival{"numjit", func() {
			rgb := np.Wrap(bgr, h, w, 3).Index(np.Ellipsis, np.Whole.Step(-1))
			rgb.Lazy().AsType(dtype.Float32).Div(255).Sub(mean).Div(std).Transpose(2, 0, 1).Eval(np.Out(np.Wrap(dst, 3, h, w)))
		}},
	)
}

// BenchmarkGoroutines runs small kernels from every goroutine at once. Compare -cpu values.
func BenchmarkGoroutines(b *testing.B) {
	b.RunParallel(func(pb *testing.PB) {
		x, out := np.Wrap(uniform(128)), np.Zeros(dtype.Float64, 64)
		evens, odds := x.Index(np.Whole.Step(2)), x.Index(np.From(1).Step(2))
		for pb.Next() {
			np.Add(evens, odds, np.Out(out))
			np.Multiply(out, out, np.Out(out))
		}
	})
}

// distinct returns expression number i of 4^10, each of which needs a kernel of its own.
func distinct(x *np.Array, i int) *np.Array {
	operators := []func(x, y any, opts ...np.Option) *np.Array{np.Add, np.Subtract, np.Multiply, np.Divide}
	e := x.Lazy()
	for digit := range 10 {
		e = operators[i>>(2*digit)&3](e, x)
	}
	return e
}

// BenchmarkFirstCall compiles and runs a new ten-operator expression each time. With
// -benchtime 1000000x, its resident-MB shows that memory stays flat.
func BenchmarkFirstCall(b *testing.B) {
	x := np.Wrap(uniform(8))
	for i := 0; b.Loop(); i++ {
		distinct(x, i).Eval()
	}
	if status, err := os.ReadFile("/proc/self/statm"); err == nil {
		var size, resident int
		_, _ = fmt.Sscan(string(status), &size, &resident) // on failure it reports 0
		b.ReportMetric(float64(resident*os.Getpagesize())/1e6, "resident-MB")
	}
}
