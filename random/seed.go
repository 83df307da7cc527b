package random

import (
	"crypto/rand"
	"math"
	"math/big"
	"reflect"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/random/bitgen"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
)

const defaultPoolSize = 4

// A SeedSequence turns entropy of any size and quality into good states for bit generators,
// and spawns further sequences that are independent of it.
type SeedSequence struct {
	entropy  any
	words    []uint32 // of entropy
	spawnKey []int
	pool     bitgen.Pool
	children int
}

// NewSeedSequence returns the sequence for entropy: an integer that is not negative, a *big.Int,
// a slice or array of such, or nil for 128 bits from the operating system.
//
// Options: [WithSpawnKey], [WithPoolSize], [WithNChildrenSpawned].
func NewSeedSequence(entropy any, opts ...np.Option) *SeedSequence {
	return beginUnsized("SeedSequence", opts, "spawn_key", "pool_size", "n_children_spawned").seedSequence(entropy)
}

func (c *call) seedSequence(entropy any) *SeedSequence {
	size := c.Int("pool_size", defaultPoolSize)
	c.refuse(size < defaultPoolSize, "The size of the entropy pool should be at least 4")
	s := &SeedSequence{entropy: entropy, spawnKey: c.Ints("spawn_key"), children: c.Int("n_children_spawned", 0)}
	c.refuse(s.children < 0 || s.children > math.MaxUint32, "n_children_spawned must be between 0 and 2**32 - 1")
	if entropy == nil {
		fresh := core.Make[byte](c.Env, 4*min(size, 1<<16))
		rand.Read(fresh)
		s.entropy = new(big.Int).SetBytes(fresh)
	}
	s.words = c.seedWords(s.entropy)
	s.mix(c, size)
	return s
}

func (s *SeedSequence) mix(c *call, size int) {
	s.pool = core.Make[uint32](c.Env, size)
	words := s.words
	if len(s.spawnKey) > 0 { // padded, so that a key cannot pass for entropy
		words = slices.Concat(words, s.pool[min(len(words), size):], c.seedWords(s.spawnKey))
	}
	s.pool.Mix(words, c.Env.Poll)
}

// asInteger converts any Go integer, a *big.Int or a 0-d integer array.
func asInteger(x any) (*big.Int, bool) {
	if a, ok := x.(*np.Array); ok && a != nil && a.NDim() == 0 {
		x = a.ToList()
	}
	if z, ok := x.(*big.Int); ok {
		return z, z != nil
	}
	if v := reflect.ValueOf(x); v.CanUint() {
		return new(big.Int).SetUint64(v.Uint()), true
	} else if v.Kind() == reflect.Pointer {
		return nil, false
	}
	n, ok := core.AsInt(x)
	return big.NewInt(int64(n)), ok
}

// integers returns an integer, or the items of a flat sequence of them.
func (c *call) integers(x any) (all []*big.Int, lone bool) {
	if z, ok := asInteger(x); ok {
		return []*big.Int{z}, true
	}
	if a, ok := x.(*np.Array); ok {
		x = c.array(a).ToList()
	}
	v := reflect.ValueOf(x)
	if v.Kind() != reflect.Slice && v.Kind() != reflect.Array {
		c.Fail(fault.Type, "expected an integer or a sequence of integers, not '%s'", fault.TypeName(x))
	}
	for i := range v.Len() {
		z, ok := asInteger(v.Index(i).Interface())
		if !ok {
			c.Fail(fault.Type, "expected a flat sequence of integers, but item %d is '%s'", i, fault.TypeName(v.Index(i).Interface()))
		}
		all = append(all, z)
	}
	return all, false
}

// seedWords cuts each integer of x into as few words as it needs, the least first.
func (c *call) seedWords(x any) (words []uint32) {
	all, _ := c.integers(x)
	for _, z := range all {
		c.refuse(z.Sign() < 0, "expected non-negative integer")
		if z.Sign() == 0 {
			words = append(words, 0)
		}
		words = append(words, bitgen.Words[uint32](z.Bits())[:(z.BitLen()+31)/32]...)
	}
	return words
}

func (s *SeedSequence) mixed() bitgen.Pool {
	if s.pool == nil {
		panic(errZero)
	}
	return s.pool
}

// Entropy returns the entropy as it was given, or as a *big.Int if it came from the operating system.
func (s *SeedSequence) Entropy() any { return s.entropy }

// SpawnKey returns the positions among siblings that lead to s from the sequence at the root.
func (s *SeedSequence) SpawnKey() []int { return slices.Clone(s.spawnKey) }

// Pool returns a copy of the mixed entropy, whose length is the pool size.
func (s *SeedSequence) Pool() []uint32 { return slices.Clone(s.pool) }

// NChildrenSpawned returns how many sequences s has spawned.
func (s *SeedSequence) NChildrenSpawned() int { return s.children }

// GenerateState returns n words for seeding, the same at every call.
//
// Options: np.WithDType, uint32 (the default) or uint64.
func (s *SeedSequence) GenerateState(n int, opts ...np.Option) *np.Array {
	c := beginUnsized("generate_state", opts, "dtype")
	dt := c.DType()
	if dt.IsZero() {
		dt = dtype.Uint32
	}
	c.refuse(dt != dtype.Uint32 && dt != dtype.Uint64, "only support uint32 or uint64")
	words := c.Alloc(dt, n)
	s.mixed().Generate(elements[uint32](words))
	return words
}

// Spawn returns n new sequences, independent of s, of each other and of those that s spawned before.
func (s *SeedSequence) Spawn(n int, opts ...np.Option) []*SeedSequence {
	c := beginUnsized("spawn", opts)
	c.refuse(n < 0, "n_children must be non-negative")
	if n > math.MaxUint32-s.children {
		c.Fail(fault.Overflow, "a SeedSequence has fewer than 2**32 children")
	}
	all, children := core.Make[SeedSequence](c.Env, n), core.Make[*SeedSequence](c.Env, n)
	for i := range all {
		key := core.Make[int](c.Env, len(s.spawnKey)+1)
		key[copy(key, s.spawnKey)] = s.children + i
		all[i] = SeedSequence{entropy: s.entropy, words: s.words, spawnKey: key}
		all[i].mix(c, len(s.mixed()))
		children[i] = &all[i]
	}
	s.children += n
	return children
}
