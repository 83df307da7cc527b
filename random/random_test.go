package random_test

import (
	"context"
	"errors"
	"math"
	"math/big"
	"reflect"
	"slices"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/random"
)

type draw = func(opts ...np.Option) *np.Array

// bulkDraws returns the draws that have a bulk path, all on bits.
func bulkDraws(bits *random.BitGenerator) []draw {
	g, r := random.NewGenerator(bits), random.NewRandomState(bits)
	typed := func(f draw, dt dtype.DType) draw {
		return func(opts ...np.Option) *np.Array { return f(append(opts, np.WithDType(dt))...) }
	}
	with := func(f func(a, b any, opts ...np.Option) *np.Array, a, b any) draw {
		return func(opts ...np.Option) *np.Array { return f(a, b, opts...) }
	}
	return []draw{
		typed(g.Random, dtype.Float32), typed(g.StandardNormal, dtype.Float32), typed(g.StandardExponential, dtype.Float32),
		g.Random, g.StandardNormal, g.StandardExponential, r.StandardNormal, r.StandardExponential,
		with(g.Uniform, -2, 7), with(g.Normal, 3, 0.1), with(r.Normal, 3, 0.1),
		with(g.Integers, -5, 3<<30), with(g.Integers, 0, 1<<32), with(g.Integers, -1<<62, 1<<63-1),
		with(r.RandInt, -5, 600), with(r.RandInt, 0, 5<<40), typed(with(g.Integers, 1, 3<<29), dtype.Int32),
		func(opts ...np.Option) *np.Array {
			return g.Choice(4, append(opts, random.WithP([]float64{0.25, 0, 0.7, 0.05}))...)
		},
	}
}

var algorithms = []func(any) *random.BitGenerator{
	random.PCG64, random.PCG64DXSM, random.MT19937, random.SFC64, func(seed any) *random.BitGenerator { return random.Philox(seed) },
}

func TestAnArrayHoldsWhatSingleDrawsGive(t *testing.T) {
	for _, algorithm := range algorithms {
		a, b := algorithm(7), algorithm(7)
		bulk, single := bulkDraws(a), bulkDraws(b)
		for _, n := range []int{1, 33, 1100, 4099} {
			for i := range bulk {
				var want []byte
				for range n {
					want = append(want, single[i]().ToBytes()...)
				}
				if !slices.Equal(bulk[i](random.WithSize(n)).ToBytes(), want) || !reflect.DeepEqual(a.State(), b.State()) {
					t.Fatalf("%s: draw %d of %d samples differs from single ones", a.Name(), i, n)
				}
			}
		}
	}
}

func TestThreadsAndBackEndsGiveTheSameBits(t *testing.T) {
	defer np.SetThreads(np.SetThreads(0))
	defer func(level cpu.Level) { cpu.Active = level }(cpu.Active)
	for _, algorithm := range []func(any) *random.BitGenerator{random.PCG64, random.MT19937} {
		var first []byte
		for level := cpu.Portable; level <= cpu.Supported; level++ {
			cpu.Active = level
			np.SetThreads(1 + int(level))
			var all []byte
			for _, f := range bulkDraws(algorithm(3)) {
				all = append(all, f(random.WithSize(230_001)).Index(np.Whole.Step(7)).ToBytes()...)
			}
			if first == nil {
				first = all
			} else if !slices.Equal(all, first) {
				t.Errorf("%v differs from the portable back end", level)
			}
		}
	}
}

func TestAdvanceSkipsWords(t *testing.T) {
	bits := random.PCG64(1)
	start := bits.State()
	words := np.Values[uint64](bits.RandomRaw(random.WithSize(1001)))
	if got := random.PCG64(1).Advance(1000).Uint64(); got != words[1000] {
		t.Errorf("word 1000 is %d, want %d", got, words[1000])
	}
	if !reflect.DeepEqual(bits.Advance(big.NewInt(-1001)).State(), start) {
		t.Error("going back did not restore the state")
	}
}

// A parameter either fails cleanly or gives samples. Some of these make NumPy loop for ever.
func TestNoParameterHangs(t *testing.T) {
	extremes := []any{
		0, 1, 12, 5e-324, 5.6e-17, 1 - 1e-16, 1 + 3e-16, 1e15, 500_000_000_000_000_000, math.MaxInt, 1e308, math.Inf(1), math.NaN(),
	}
	for _, g := range []any{random.DefaultRNG(1), random.NewRandomState(1)} {
		for method, f := range reflect.ValueOf(g).Methods() {
			arity := f.Type().NumIn() - 1
			if arity < 1 || !f.Type().IsVariadic() || f.Type().In(arity-1) != reflect.TypeFor[any]() {
				continue
			}
			for i := range int(math.Pow(float64(len(extremes)), float64(arity))) {
				var args []reflect.Value
				for ; len(args) < arity; i /= len(extremes) {
					args = append(args, reflect.ValueOf(extremes[i%len(extremes)]))
				}
				var samples *np.Array
				err := np.Try(func() {
					samples = f.Call(append(args, reflect.ValueOf(random.WithSize(20))))[0].Interface().(*np.Array)
				})
				if err == nil && samples.Size() != 20 {
					t.Errorf("%s%v gives shape %v", method.Name, args, samples.Shape())
				}
			}
		}
	}
}

func TestFailuresDrawNothing(t *testing.T) {
	g := random.DefaultRNG(1)
	r := random.NewRandomState(g.BitGenerator())
	before := r.State()
	for i, each := range []struct {
		want error
		call func()
	}{
		{np.ErrValue, func() { g.Normal(0, []float64{1, -1}) }},
		{np.ErrShape, func() { g.Normal([]int{1, 2}, 1, random.WithSize(2, 1)) }},
		{np.ErrValue, func() { g.Integers([]int{0, 5}, 5) }},
		{np.ErrValue, func() { g.Integers(0, 257, np.WithDType(dtype.Uint8)) }},
		{np.ErrValue, func() { g.Hypergeometric([]int{5, 1}, 1, 3) }},
		{np.ErrValue, func() { g.Choice(2, random.WithP([]float64{0.5, 0.6})) }},
		{np.ErrValue, func() { g.Choice(3, random.WithSize(4), random.WithReplace(false)) }},
		{np.ErrValue, func() { g.IntN(0) }},
		{np.ErrValue, func() { random.DefaultRNG(-1) }},
		{np.ErrValue, func() { random.NewRandomState(1 << 32) }},
		{np.ErrType, func() { random.DefaultRNG(1.5) }},
		{np.ErrType, func() { g.Random(np.Out(np.Zeros(dtype.Float32, 2))) }},
		{np.ErrType, func() { g.Shuffle(nil) }},
		{np.ErrOption, func() { r.Random(np.WithDType(dtype.Float32)) }},
		{np.ErrMemory, func() { g.Random(random.WithSize(1 << 50)) }},
		{np.ErrMemory, func() { g.Permutation(1 << 50) }},
		{np.ErrMemory, func() { r.Choice(1<<50, random.WithReplace(false)) }},
	} {
		if err := np.Try(each.call); !errors.Is(err, each.want) || !reflect.DeepEqual(r.State(), before) {
			t.Errorf("call %d: got %v, want %v and the same state", i, err, each.want)
		}
	}
}

func TestStatesThatStandStillAreRefused(t *testing.T) {
	for _, bits := range []*random.BitGenerator{random.PCG64(1), random.MT19937(1)} {
		before, zeros := bits.State(), bits.State()
		clear(zeros.Words)
		if bits.SetState(zeros) == nil || bits.SetState(random.SFC64(1).State()) == nil || !reflect.DeepEqual(bits.State(), before) {
			t.Errorf("%s took a state that it cannot be in", bits.Name())
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	g := random.DefaultRNG(1)
	for i, f := range append(bulkDraws(random.PCG64(1)),
		func(opts ...np.Option) *np.Array { return g.Poisson(3, opts...) },
		func(opts ...np.Option) *np.Array { return g.Dirichlet([]int{1, 2}, opts...) },
		func(opts ...np.Option) *np.Array { return g.Permutation(100_000, opts[0]) },
	) {
		if err := np.Try(func() { f(np.WithContext(ctx), random.WithSize(100_000)) }); !errors.Is(err, context.Canceled) {
			t.Errorf("draw %d: got %v", i, err)
		}
	}
}

func TestIntegersReachTheEndOfUint64(t *testing.T) {
	got := random.DefaultRNG(1).Integers(new(big.Int).Lsh(big.NewInt(1), 64), nil, np.WithDType(dtype.Uint64))
	if want := random.PCG64(1).Uint64(); np.Item[uint64](got) != want {
		t.Errorf("got %v, want %d", got, want)
	}
}
