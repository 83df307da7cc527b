package random

import (
	"math"

	"github.com/numjit/numjit/internal/algo/random/bitgen"
	"github.com/numjit/numjit/internal/algo/random/sample"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
)

// distributions has the methods that Generator and RandomState share.
type distributions struct {
	bits *BitGenerator
	s    sample.Sampler
}

var errZero = fault.New(fault.Type, "the zero value has no state: use a function such as DefaultRNG, PCG64 or NewSeedSequence")

func (d *distributions) sampler() *sample.Sampler {
	if d.bits == nil {
		panic(errZero)
	}
	return &d.s
}

func init() {
	sample.Of = func(generator any) *sample.Sampler {
		if g, ok := generator.(*Generator); ok {
			return g.sampler()
		}
		return generator.(*RandomState).sampler()
	}
}

func distributionsOf(bits *BitGenerator, legacy bool) distributions {
	if bits == nil || bits.stream == nil {
		fault.Raise(fault.Type, "a generator needs a BitGenerator, such as that of PCG64")
	}
	return distributions{bits, sample.Sampler{Stream: bits.stream, Legacy: legacy}}
}

// A Generator draws samples with NumPy's current algorithms. [DefaultRNG] and [NewGenerator] make one.
type Generator struct{ distributions }

// NewGenerator returns a generator that draws on bits.
func NewGenerator(bits *BitGenerator) *Generator { return &Generator{distributionsOf(bits, false)} }

// DefaultRNG returns a generator on [PCG64] with the given seed, or with nil an unpredictable one.
// It returns a *Generator as it is, and shares the bits of a *BitGenerator or a *RandomState.
func DefaultRNG(seed any) *Generator {
	switch seed := seed.(type) {
	case *Generator:
		if seed != nil {
			return seed
		}
	case *BitGenerator:
		return NewGenerator(seed)
	case *RandomState:
		if seed != nil {
			return NewGenerator(seed.bits)
		}
	}
	return NewGenerator(PCG64(seed))
}

// Spawn returns n generators that are independent of g and of each other, as for one goroutine each.
func (g *Generator) Spawn(n int, opts ...np.Option) []*Generator {
	var children []*Generator
	for _, bits := range g.BitGenerator().Spawn(n, opts...) {
		children = append(children, NewGenerator(bits))
	}
	return children
}

// BitGenerator returns the source of the bits, which holds the state.
func (d *distributions) BitGenerator() *BitGenerator {
	if d.bits == nil {
		panic(errZero)
	}
	return d.bits
}

// Float64 returns what Random would for one sample.
func (d *distributions) Float64() float64 { return d.sampler().Float64() }

// NormFloat64 returns what StandardNormal would for one sample.
func (d *distributions) NormFloat64() float64 { return d.sampler().Normal() }

// ExpFloat64 returns what StandardExponential would for one sample.
func (d *distributions) ExpFloat64() float64 { return d.sampler().Exponential() }

// IntN returns what Integers or RandInt would for one sample in [0, n). It fails unless n is positive.
func (d *distributions) IntN(n int) int {
	if n <= 0 {
		fault.Raise(fault.Value, "integers: high <= 0")
	}
	return int(d.sampler().UpTo(uint64(n - 1)))
}

// Bytes returns n random bytes.
func (d *distributions) Bytes(n int, opts ...np.Option) []byte {
	c := beginUnsized("bytes", opts)
	c.refuse(n < 0, "negative dimensions are not allowed")
	words := core.Make[uint32](c.Env, (n-1)/4+1) // NumPy draws a word for no bytes too
	sample.Blocks(c.Env, len(words), func(lo, hi int) { d.sampler().Fill32(words[lo:hi]) })
	return bitgen.Words[byte](words)[:n]
}

// A RandomState draws samples with the algorithms that NumPy keeps unchanged, those of
// np.random.seed and np.random.rand. [NewRandomState] makes one. Its methods take no dtype or out
// but for RandInt's dtype, and no axis, shuffle or method.
type RandomState struct{ distributions }

// NewRandomState returns a generator on a Mersenne Twister with a seed as for [RandomState.Seed],
// or on the seed itself if that is a *BitGenerator.
func NewRandomState(seed any) *RandomState {
	if bits, ok := seed.(*BitGenerator); ok {
		return &RandomState{distributionsOf(bits, true)}
	}
	r := NewRandomState(&BitGenerator{algorithm: mt19937, stream: bitgen.NewStream(new(bitgen.MT19937))})
	r.Seed(seed)
	return r
}

// Seed starts again, as np.random.seed does, from an integer in [0, 2^32), a slice or array of such,
// or nil for entropy from the operating system. It fails unless the bit generator is MT19937.
func (r *RandomState) Seed(seed any) {
	c := beginUnsized("seed", nil)
	twister, ok := r.sampler().Engine.(*bitgen.MT19937)
	if !ok {
		c.Fail(fault.Type, "can only re-seed a MT19937 BitGenerator")
	}
	if seed == nil {
		fresh := MT19937(nil)
		twister.Load(fresh.stream.Save())
		r.bits.seed = fresh.seed
	} else {
		c.seedTwister(twister, seed)
		r.bits.seed = nil
	}
	r.sampler().Gauss, r.sampler().HasGauss = 0, false
}

func (c *call) seedTwister(twister *bitgen.MT19937, seed any) {
	if a, ok := seed.(*np.Array); ok {
		seed = np.Squeeze(a)
	}
	if _, whole := asInteger(seed); !whole {
		start := seed
		if items, ok := seed.([]any); ok && len(items) > 1 { // nothing could cancel the reading of all
			start = items[:1]
		}
		c.refuse(c.array(start).NDim() > 1, "Seed array must be 1-d")
	}
	all, lone := c.integers(seed)
	c.refuse(len(all) == 0, "Seed must be non-empty")
	words := make([]uint32, len(all))
	for i, z := range all {
		c.refuse(!z.IsUint64() || z.Uint64() > math.MaxUint32, "Seed must be between 0 and 2**32 - 1")
		words[i] = uint32(z.Uint64())
	}
	if lone {
		twister.Seed(words[0])
	} else {
		twister.SeedByArray(words)
	}
}

// State returns a copy of the state: that of the bit generator, and the normal that may be waiting.
func (r *RandomState) State() State {
	s := r.BitGenerator().State()
	s.HasGauss, s.Gauss = r.sampler().HasGauss, r.sampler().Gauss
	return s
}

// SetState restores a state, or returns an error as [BitGenerator.SetState] does.
func (r *RandomState) SetState(s State) (err error) {
	defer np.Catch(&err)
	if err := r.BitGenerator().SetState(s); err != nil {
		return err
	}
	r.sampler().HasGauss, r.sampler().Gauss = s.HasGauss, s.Gauss
	return nil
}

// Rand is Random with a size.
func (r *RandomState) Rand(shape ...int) *np.Array { return r.Random(WithSize(shape...)) }

// RandN is StandardNormal with a size.
func (r *RandomState) RandN(shape ...int) *np.Array { return r.StandardNormal(WithSize(shape...)) }

// begin starts a call that takes size, and for a Generator the keywords newer.
func (d *distributions) begin(name string, opts []np.Option, newer ...string) *call {
	return begin(name, opts, d.newer(newer...)...)
}

// newer returns keywords that a RandomState lacks.
func (d *distributions) newer(keys ...string) []string {
	if d.sampler().Legacy {
		return nil
	}
	return keys
}
