package random

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/random"
)

var (
	seedSequenceClass = randomClass[*random.SeedSequence]("bit_generator", "SeedSequence")
	bitGeneratorClass = &value.Type{Name: "BitGenerator", Module: seedSequenceClass.Module}
)

// seedOf converts what may be a seed.
func seedOf(r *value.Run, x any) any {
	checkInstantiated(x)
	switch x.(type) {
	case drawer, *random.BitGenerator, *random.SeedSequence:
		return x
	case *value.List, value.Tuple:
		items := value.Collect(r, x)
		seed := make([]any, len(items))
		for i := range items {
			seed[i] = bind.Arrays.Operand(r, items[i])
		}
		return seed
	}
	return bind.Arrays.Operand(r, x)
}

func checkInstantiated(x any) {
	if t, isClass := x.(*value.Type); isClass && t.IsSubclass(bitGeneratorClass) {
		value.Raise(value.ValueError, "Invalid bit generator. The bit generator must be instantiated.")
	}
}

// fromSeed is the reverse of seedOf.
func fromSeed(r *value.Run, seed any) any {
	switch seed := seed.(type) {
	case *big.Int:
		return value.FromBig(seed)
	case []any:
		list := value.NewList(nil)
		for _, item := range seed {
			list.Append(r, fromSeed(r, item))
		}
		return list
	}
	return bind.FromGo(r, seed)
}

func bindSeedSequence() {
	type sequence = *random.SeedSequence
	bind.Constructor(seedSequenceClass, bind.Row{"SeedSequence(entropy=None, *, spawn_key=(), pool_size=4, n_children_spawned=0)",
		func(r *value.Run, entropy bind.Raw, opts ...np.Option) sequence {
			return random.NewSeedSequence(seedOf(r, entropy), opts...)
		}})
	bind.Methods(seedSequenceClass, func() []bind.Row {
		return []bind.Row{
			{"generate_state(self, n_words, dtype=None)", sequence.GenerateState},
			{"spawn(self, n_children) -> list", sequence.Spawn},
		}
	})
	bind.Properties(seedSequenceClass, func() []bind.Row {
		return []bind.Row{
			{"entropy", func(r *value.Run, s sequence) bind.Raw { return fromSeed(r, s.Entropy()) }},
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
		return func(r *value.Run, seed bind.Raw) bits { return heldGenerator(r, start(seedOf(r, seed))) }
	}
	philox := func(r *value.Run, seed, counter, key bind.Raw) bits {
		return heldGenerator(r, random.Philox(seedOf(r, seed), random.WithCounter(seedOf(r, counter)), random.WithKey(seedOf(r, key))))
	}
	advance := bind.Row{"advance(self, delta)", func(b bits, delta bind.Raw) bits { return b.Advance(value.ToBig(delta)) }}
	jumped := bind.Row{"jumped(self, jumps=1)", func(r *value.Run, b bits, jumps int) bits { return heldGenerator(r, b.Jumped(jumps)) }}
	classes := value.Members{bitGeneratorClass.Name: bitGeneratorClass}
	for _, each := range []struct {
		home    string
		new     bind.Row
		methods []bind.Row
	}{
		{"_pcg64", bind.Row{"PCG64(seed=None)", seeded(random.PCG64)}, []bind.Row{advance, jumped}},
		{"_pcg64", bind.Row{"PCG64DXSM(seed=None)", seeded(random.PCG64DXSM)}, []bind.Row{advance, jumped}},
		{"_philox", bind.Row{"Philox(seed=None, counter=None, key=None)", philox}, []bind.Row{advance, jumped}},
		{"_mt19937", bind.Row{"MT19937(seed=None)", seeded(random.MT19937)}, []bind.Row{jumped}},
		{"_sfc64", bind.Row{"SFC64(seed=None)", seeded(random.SFC64)}, nil},
	} {
		name, _, _ := strings.Cut(each.new.Signature, "(")
		t := &value.Type{Name: name, Module: randomModule.Name + "." + each.home, Bases: []*value.Type{bitGeneratorClass}}
		bind.Constructor(t, each.new)
		bind.Methods(t, func() []bind.Row { return each.methods })
		classes[name] = t
		publish(t)
	}
	publish(bitGeneratorClass)
	value.RegisterFunc(func(b bits) *value.Type { return classes[b.Name()].(*value.Type) })
	randomModule.Extend(func() value.Members { return classes })
	bind.Methods(bitGeneratorClass, func() []bind.Row {
		return []bind.Row{
			{"random_raw(self, size=None, output=True) -> python", randomRaw},
			{"spawn(self, n_children) -> list", bits.Spawn},
		}
	})
	bind.Properties(bitGeneratorClass, func() []bind.Row {
		return []bind.Row{{"seed_seq|_seed_seq", func(b bits) bind.Raw {
			if b.SeedSeq() == nil {
				return nil
			}
			return b.SeedSeq()
		}}}
	})
	bitGeneratorClass.Extend(func() value.Members { return value.Members{"state": bitGeneratorState} })
}

func randomRaw(r *value.Run, b *random.BitGenerator, size bind.Raw, output bool) *np.Array {
	if words := b.RandomRaw(bind.Option(r, "size", size), bind.Env(r)); output {
		return words
	}
	return nil
}
