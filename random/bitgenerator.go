package random

import (
	"math/big"
	"unsafe"

	"github.com/numjit/numjit/internal/algo/random/bitgen"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
)

// A BitGenerator is a source of random bits, for a [Generator] or a [RandomState] to draw on.
// Its constructors take a seed: a [*SeedSequence], or what [NewSeedSequence] takes.
type BitGenerator struct {
	algorithm algorithm
	stream    *bitgen.Stream
	seed      *SeedSequence
}

// An algorithm is a number, so that a generator holds only data, which a script's search for free buffers can see through.
type algorithm uint8

const (
	pcg64 algorithm = iota
	pcg64DXSM
	philox
	mt19937
	sfc64
)

// goldenJump is 2^128 times the fraction of the golden ratio.
var goldenJump = [4]uint64{0xf39cc0605cedc835, 0x9e3779b97f4a7c15}

var algorithms = [...]struct {
	name  string
	start func(bitgen.Pool) bitgen.Engine
	jump  [4]uint64 // the distance of one jump, if it can advance
}{
	pcg64:     {"PCG64", bitgen.NewPCG64, goldenJump},
	pcg64DXSM: {"PCG64DXSM", bitgen.NewPCG64DXSM, goldenJump},
	philox:    {"Philox", bitgen.NewPhilox, [4]uint64{2: 1}},
	mt19937:   {name: "MT19937", start: bitgen.NewMT19937},
	sfc64:     {name: "SFC64", start: bitgen.NewSFC64},
}

func (a algorithm) seeded(seed any, opts ...np.Option) *BitGenerator {
	s, _ := seed.(*SeedSequence)
	if s == nil {
		s = beginUnsized(algorithms[a].name, opts).seedSequence(seed)
	}
	return &BitGenerator{a, bitgen.NewStream(algorithms[a].start(s.mixed())), s}
}

func (b *BitGenerator) source() *bitgen.Stream {
	if b.stream == nil {
		panic(errZero)
	}
	return b.stream
}

// PCG64 returns the bit generator of [DefaultRNG], which is the fastest here for large arrays.
func PCG64(seed any) *BitGenerator { return pcg64.seeded(seed) }

// PCG64DXSM returns the variant of PCG64 whose streams stay independent in the millions.
func PCG64DXSM(seed any) *BitGenerator { return pcg64DXSM.seeded(seed) }

// MT19937 returns a Mersenne Twister. It is not seeded as [NewRandomState] seeds its own.
func MT19937(seed any) *BitGenerator { return mt19937.seeded(seed) }

// SFC64 returns a small fast chaotic generator.
func SFC64(seed any) *BitGenerator { return sfc64.seeded(seed) }

// Philox returns the counter-based generator Philox4x64.
//
// Options: [WithCounter], and with a nil seed [WithKey].
func Philox(seed any, opts ...np.Option) *BitGenerator {
	c := beginUnsized("Philox", opts, "counter", "key")
	b := philox.seeded(seed, c.Pass()...)
	words, pos := b.source().Save()
	c.loadWords("counter", words[:4])
	if c.Has("key") {
		c.refuse(seed != nil, "seed and key cannot be both used")
		c.loadWords("key", words[4:6])
		b.seed = nil
	}
	b.source().Load(words, pos)
	return b
}

// loadWords sets dst from a keyword, if it was given: one long integer, or the words.
func (c *call) loadWords(key string, dst []uint64) {
	if !c.Has(key) {
		return
	}
	all, lone := c.integers(c.Any(key))
	if !lone && len(all) != len(dst) {
		c.Fail(fault.Value, "%s must have %d elements when using array form", key, len(dst))
	}
	for i, z := range all {
		if z.Sign() < 0 || z.BitLen() > 64*len(dst)/len(all) {
			c.Fail(fault.Value, "%s must be positive and less than 2**%d.", key, 64*len(dst)/len(all))
		}
		words := lowWords(z)
		copy(dst[i:], words[:])
	}
}

// lowWords returns z modulo 2^256, the least word first.
func lowWords(z *big.Int) (words [4]uint64) {
	copy(words[:], bitgen.Words[uint64](new(big.Int).Mod(z, new(big.Int).Lsh(big.NewInt(1), 256)).Bits()))
	return words
}

// Name returns the name of the algorithm, such as "PCG64".
func (b *BitGenerator) Name() string { return algorithms[b.algorithm].name }

// SeedSeq returns the sequence that seeded b, or nil if it had a key or RandomState's seeding.
func (b *BitGenerator) SeedSeq() *SeedSequence { return b.seed }

// Uint64 returns the next 64 bits. It makes b a Source for math/rand/v2.
func (b *BitGenerator) Uint64() uint64 { return b.source().Next() }

// RandomRaw returns the algorithm's own words as uint64. Those of MT19937 have 32 bits.
func (b *BitGenerator) RandomRaw(opts ...np.Option) *np.Array {
	return blocks(begin("random_raw", opts), each(b.source().Raw))
}

// Spawn returns n independent bit generators of the same algorithm. It fails if b has no [BitGenerator.SeedSeq].
func (b *BitGenerator) Spawn(n int, opts ...np.Option) []*BitGenerator {
	c := beginUnsized("spawn", opts)
	if b.seed == nil {
		c.Fail(fault.Type, "The underlying SeedSequence does not implement spawning.")
	}
	words, _ := b.source().Save()
	size := 8*len(words) + int(unsafe.Sizeof(Generator{}))
	seeds := b.seed.Spawn(n, opts...)
	children := core.Make[*BitGenerator](c.Env, n)
	for i, seed := range seeds {
		c.Env.Poll()
		c.Env.Reserve(size)
		children[i] = b.algorithm.seeded(seed)
		c.Env.Track(unsafe.Pointer(children[i]), size)
	}
	return children
}

func (c *call) integer(x any) *big.Int {
	z, ok := asInteger(x)
	if !ok {
		c.Fail(fault.Type, "expected an integer, not '%s'", fault.TypeName(x))
	}
	return z
}

// Advance moves b on by delta, an integer or a *big.Int, and returns b. A step is one word for
// PCG64 and PCG64DXSM, and four for Philox. The other algorithms fail.
func (b *BitGenerator) Advance(delta any) *BitGenerator {
	c := beginUnsized("advance", nil)
	engine, ok := b.source().Engine.(interface{ Advance(delta [4]uint64) })
	if !ok {
		c.Fail(fault.Unsupported, "%s cannot advance", b.Name())
	}
	engine.Advance(lowWords(c.integer(delta)))
	b.source().Half, b.source().HasHalf = 0, false
	return b
}

// Jumped returns a copy of b that is so many jumps ahead, each of about 2^128 steps. SFC64 fails.
func (b *BitGenerator) Jumped(jumps int) *BitGenerator {
	c := beginUnsized("jumped", nil)
	ahead := b.algorithm.seeded(nil)
	ahead.stream.Load(b.source().Save())
	if twister, ok := ahead.stream.Engine.(*bitgen.MT19937); ok {
		c.refuse(jumps < 0, "MT19937 cannot jump back")
		twister.Jump(jumps)
		return ahead
	}
	jump := algorithms[b.algorithm].jump
	if jump == [4]uint64{} {
		c.Fail(fault.Unsupported, "%s cannot jump", b.Name())
	}
	distance := new(big.Int).SetBits(bitgen.Words[big.Word](jump[:]))
	return ahead.Advance(new(big.Int).Mul(distance, big.NewInt(int64(jumps))))
}

// A State is all that decides a generator's next samples. It holds what NumPy's state dict does.
type State struct {
	BitGenerator string // the name of the algorithm
	// Words are, for PCG64 and PCG64DXSM, the state and the increment, each as its low and its
	// high word; for MT19937, the 624 words of the key; for Philox, 4 of the counter, 2 of the key
	// and 4 of the buffer; and for SFC64, its 4 words.
	Words []uint64
	Pos   int // in MT19937's key, or Philox's buffer

	HasUint32 bool // whether Uinteger is half of a word that is yet to be used
	Uinteger  uint32

	HasGauss bool // whether Gauss is a normal that a RandomState has yet to use
	Gauss    float64
}

// State returns a copy of b's state.
func (b *BitGenerator) State() State {
	words, pos := b.source().Save()
	return State{BitGenerator: b.Name(), Words: words, Pos: pos, HasUint32: b.source().HasHalf, Uinteger: b.source().Half}
}

// SetState restores a state. It returns an error, and changes nothing, for that of another
// algorithm or one that the algorithm cannot be in.
func (b *BitGenerator) SetState(s State) (err error) {
	defer np.Catch(&err)
	if s.BitGenerator != b.Name() {
		return fault.New(fault.Value, "state must be for a %s PRNG", b.Name())
	}
	if !b.source().Load(s.Words, s.Pos) {
		return fault.New(fault.Value, "the words or the position are not a state that %s can be in", b.Name())
	}
	b.source().HasHalf, b.source().Half = s.HasUint32, s.Uinteger
	return nil
}

// SetSeedSeq sets the sequence that Spawn draws on, as when restoring a saved generator, and leaves the stream alone.
func (b *BitGenerator) SetSeedSeq(sequence *SeedSequence) { b.seed = sequence }
