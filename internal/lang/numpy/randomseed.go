package numpy

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/random"
)

var (
	seedSequenceClass = randomClass[*random.SeedSequence]("bit_generator", "SeedSequence")
	bitGeneratorClass = &value.Type{Name: "BitGenerator", Module: seedSequenceClass.Module}
)

func init() {
	bindSeedSequence()
	bindBitGenerators()
}

// seedOf converts what may be a seed.
func seedOf(r *value.Run, x any) any {
	item := func(x any) any {
		if _, ok := x.(value.Long); ok {
			return value.ToLong(x)
		}
		return operand(r, x)
	}
	switch x.(type) {
	case drawer, *random.BitGenerator, *random.SeedSequence:
		return x
	case *value.List, value.Tuple:
		items := value.Collect(r, x)
		seed := make([]any, len(items))
		for i := range items {
			seed[i] = item(items[i])
		}
		return seed
	}
	return item(x)
}

// fromSeed is the reverse of seedOf.
func fromSeed(r *value.Run, seed any) any {
	switch seed := seed.(type) {
	case *big.Int:
		return value.FromLong(seed)
	case []any:
		list := value.NewList(nil)
		for _, item := range seed {
			list.Append(r, fromSeed(r, item))
		}
		return list
	}
	return FromGo(r, seed)
}

func bindSeedSequence() {
	type sequence = *random.SeedSequence
	constructor(seedSequenceClass, row{"SeedSequence(entropy=None, *, spawn_key=(), pool_size=4, n_children_spawned=0)",
		func(r *value.Run, entropy raw, opts ...np.Option) sequence {
			return random.NewSeedSequence(seedOf(r, entropy), opts...)
		}})
	methods(seedSequenceClass, func() []row {
		return []row{
			{"generate_state(self, n_words, dtype=None)", sequence.GenerateState},
			{"spawn(self, n_children) -> list", sequence.Spawn},
		}
	})
	properties(seedSequenceClass, func() []row {
		return []row{
			{"entropy", func(r *value.Run, s sequence) raw { return fromSeed(r, s.Entropy()) }},
			{"spawn_key", sequence.SpawnKey},
			{"pool", func(s sequence) *np.Array { return np.Wrap(s.Pool()) }},
			{"pool_size", func(s sequence) int { return len(s.Pool()) }},
			{"n_children_spawned", sequence.NChildrenSpawned},
			{"state", seedSequenceState},
		}
	})
	seedSequenceClass.Repr = func(r *value.Run, x any) string {
		var text strings.Builder
		defaults := seedSequenceState(r, random.NewSeedSequence(0))
		for key, v := range seedSequenceState(r, x.(sequence)).All() {
			if usual, _ := defaults.Get(r, key); key == "entropy" || !value.Equal(r, v, usual) {
				fmt.Fprintf(&text, "    %s=%s,\n", key, value.Repr(r, v))
			}
		}
		return "SeedSequence(\n" + text.String() + ")"
	}
}

func seedSequenceState(r *value.Run, s *random.SeedSequence) *value.Dict {
	return value.KeywordDict(r, []value.Keyword{
		{Name: "entropy", Value: fromSeed(r, s.Entropy())}, {Name: "spawn_key", Value: value.TupleOf(s.SpawnKey())},
		{Name: "pool_size", Value: len(s.Pool())}, {Name: "n_children_spawned", Value: s.NChildrenSpawned()},
	})
}

func bindBitGenerators() {
	type bits = *random.BitGenerator
	seeded := func(start func(any) bits) any {
		return func(r *value.Run, seed raw) bits { return heldGenerator(r, start(seedOf(r, seed))) }
	}
	philox := func(r *value.Run, seed, counter, key raw) bits {
		return heldGenerator(r, random.Philox(seedOf(r, seed), random.WithCounter(seedOf(r, counter)), random.WithKey(seedOf(r, key))))
	}
	advance := row{"advance(self, delta)", func(b bits, delta raw) bits { return b.Advance(value.ToLong(delta)) }}
	jumped := row{"jumped(self, jumps=1)", func(r *value.Run, b bits, jumps int) bits { return heldGenerator(r, b.Jumped(jumps)) }}
	classes := value.Members{bitGeneratorClass.Name: bitGeneratorClass}
	for _, each := range []struct {
		home    string
		new     row
		methods []row
	}{
		{"_pcg64", row{"PCG64(seed=None)", seeded(random.PCG64)}, []row{advance, jumped}},
		{"_pcg64", row{"PCG64DXSM(seed=None)", seeded(random.PCG64DXSM)}, []row{advance, jumped}},
		{"_philox", row{"Philox(seed=None, counter=None, key=None)", philox}, []row{advance, jumped}},
		{"_mt19937", row{"MT19937(seed=None)", seeded(random.MT19937)}, []row{jumped}},
		{"_sfc64", row{"SFC64(seed=None)", seeded(random.SFC64)}, nil},
	} {
		name, _, _ := strings.Cut(each.new.signature, "(")
		t := &value.Type{Name: name, Module: randomModule.Name + "." + each.home, Bases: []*value.Type{bitGeneratorClass}}
		constructor(t, each.new)
		methods(t, func() []row { return each.methods })
		classes[name] = t
	}
	value.RegisterFunc(func(b bits) *value.Type { return classes[b.Name()].(*value.Type) })
	constants(randomModule, func() value.Members { return classes })
	methods(bitGeneratorClass, func() []row {
		return []row{
			{"random_raw(self, size=None, output=True) -> python", randomRaw},
			{"spawn(self, n_children) -> list", bits.Spawn},
		}
	})
	properties(bitGeneratorClass, func() []row {
		return []row{{"seed_seq|_seed_seq", func(b bits) raw {
			if b.SeedSeq() == nil {
				return nil
			}
			return b.SeedSeq()
		}}}
	})
	bitGeneratorClass.Extend(func() value.Members { return value.Members{"state": bitGeneratorState} })
}

func randomRaw(r *value.Run, b *random.BitGenerator, size raw, output bool) *np.Array {
	if words := b.RandomRaw(option(r, "size", size), env(r)); output {
		return words
	}
	return nil
}
