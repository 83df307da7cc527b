package stress

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"runtime"
	"runtime/pprof"
	"sync"
	"testing"
	"time"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/fft"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/internal/testing/jittest"
	"github.com/numjit/numjit/linalg"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/random"
	"github.com/numjit/numjit/script"
)

const goroutines = 16

var rounds = flag.Int("rounds", 3, "how often each goroutine does each job")

// A job returns the same text every time.
type job struct {
	name string
	run  func() string
}

// storm runs the jobs from all goroutines at once, each starting at another.
func storm(t *testing.T, jobs []job, want []string) {
	defer np.SetThreads(np.SetThreads(4))
	if pprof.StartCPUProfile(io.Discard) == nil { // or else -cpuprofile has started it
		defer pprof.StopCPUProfile()
	}
	ctx, calm := context.WithCancel(t.Context())
	var weather, workers sync.WaitGroup
	weather.Go(func() {
		for ctx.Err() == nil {
			kernel.Forget()
			runtime.GC()
			runtime.Stack(make([]byte, 1<<16), true) // stops the world, and walks every stack
		}
	})
	turns := len(jobs) * *rounds
	if testing.Short() {
		turns = len(jobs)
	}
	for g := range goroutines {
		workers.Go(func() {
			for turn := range turns {
				i := (g + turn) % len(jobs)
				if got := atDepth(g*turn%200, jobs[i].run); got != want[i] {
					t.Errorf("%s: got %.200q, want %.200q", jobs[i].name, got, want[i])
					return
				}
			}
		})
	}
	workers.Wait()
	calm()
	weather.Wait()
}

// atDepth calls f on a new stack that is partly used, so that it grows at varying points.
func atDepth(depth int, f func() string) string {
	var descend func(int) string
	descend = func(n int) string {
		if n == 0 {
			return f()
		}
		return descend(n - 1)
	}
	result := make(chan string)
	go func() { result <- descend(depth) }()
	return <-result
}

func TestKernels(t *testing.T) {
	jittest.RequireBackEnd(t)
	rng := random.DefaultRNG(1)
	a, b := rng.Random(random.WithSize(160, 160)), rng.Random(random.WithSize(160, 160))
	bits := func(name string, f func() *np.Array) job {
		return job{name, func() string { return string(f().ToBytes()) }}
	}
	jobs := []job{
		bits("eager", func() *np.Array { return a.Mul(2).Add(b.T()) }),
		bits("fused", func() *np.Array { return np.Sin(a.Lazy()).Pow(2).Add(np.Exp(b.Lazy())).Eval() }),
		bits("reduction", func() *np.Array { return a.Lazy().Sub(b).Var(np.Axis(0)).Eval() }),
		bits("casts", func() *np.Array { return a.Mul(255).AsType(dtype.Uint8).AsType(dtype.Float16).CumSum(np.Axis(1)) }),
		bits("small buffers", func() *np.Array {
			var in, out [24]float32
			in[5] = 3
			return np.Sqrt(np.Wrap(in[:]), np.Out(np.Wrap(out[:])))
		}),
		bits("mask", func() *np.Array { return a.Index(b.Greater(0.5)) }),
		bits("sort", func() *np.Array { return np.Sort(a.Ravel()).Add(a.ArgMax()) }),
		bits("product", func() *np.Array { return a.MatMul(b) }),
		bits("solve", func() *np.Array { x, _ := linalg.Solve(a, b.Index(0)); return x }),
		bits("fft", func() *np.Array { return fft.FFT(a) }),
		bits("random", func() *np.Array { return random.DefaultRNG(2).StandardNormal(random.WithSize(5000)) }),
		{"failure", func() string { return fmt.Sprint(np.Try(func() { np.Power(2, np.Arange(50_000, -5, -1)) })) }},
	}
	want := make([]string, len(jobs))
	for i, j := range jobs {
		want[i] = j.run()
	}
	storm(t, jobs, want)
}

var loops = map[string]string{
	"branches": `
steps = 0
for n in range(1, 120):
    while n != 1:
        n = 3 * n + 1 if n % 2 else n // 2
        steps += 1
steps`,
	"elements": `
y = np.zeros(len(x))
for i in range(1, len(x)):
    y[i] = 0.9 * y[i - 1] + np.sin(x[i])
y.tobytes()`,
	"allocation": `
rows, seen = [], {}
for i in range(1500):
    rows.append((i, str(i), x[i:i + 3] * 2))
    seen[i % 7] = rows[i // 2]
sum(row[2].sum() for row in rows), seen[3][1]`,
	"calls": `
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
fib(15)`,
	"exceptions": `
caught = 0
for i in range(1500):
    try:
        caught += 1000 // (i % 50)
    except ZeroDivisionError:
        caught += 0.5
caught`,
	"small arrays": `
p, v = x[:3].copy(), np.ones(3)
for _ in range(800):
    v -= 0.01 * p / np.sqrt(p @ p + 1)
    p += 0.01 * v
p.tobytes()`,
}

func TestTraces(t *testing.T) {
	jittest.RequireBackEnd(t)
	vars := map[string]any{"x": np.Linspace(0, 9, 2000)}
	var jobs []job
	var want []string
	for name, src := range loops {
		program, err := script.Compile(name, src)
		if err != nil {
			t.Fatal(err)
		}
		interpreted, err := program.Eval(t.Context(), vars, script.WithJIT(false))
		if err != nil {
			t.Fatal(err)
		}
		want = append(want, fmt.Sprint(interpreted, nil))
		jobs = append(jobs, job{name, func() string { return fmt.Sprint(program.Eval(t.Context(), vars, script.WithMemoryLimit(64<<20))) }})
	}
	jobs, want = append(jobs, job{"endless", func() string {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		defer cancel()
		_, err := script.Eval(ctx, "n = 0\nwhile True: n += 1\nn", nil)
		return fmt.Sprint(errors.Is(err, context.DeadlineExceeded))
	}}), append(want, "true")
	storm(t, jobs, want)
}
