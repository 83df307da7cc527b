package random

import (
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/random"
)

// bindPickling gives the generators what pickle and copy need. They write calls of the classes,
// which NumPy reads too, and read the functions that NumPy writes.
func bindPickling() {
	type bits = *random.BitGenerator
	bind.Methods(randomGenerator, func() []bind.Row {
		return []bind.Row{{"__reduce__(self)", func(g *random.Generator) bind.Raw { return value.Tuple{randomGenerator, value.Tuple{g.BitGenerator()}} }}}
	})
	bind.Methods(randomStateClass, func() []bind.Row {
		state := func(r *value.Run, s *random.RandomState) bind.Raw { return getRandomState(r, s, false) }
		return []bind.Row{
			{"__getstate__(self)", state},
			{"__setstate__(self, state)", setRandomState},
			{"__reduce__(self)", func(r *value.Run, s *random.RandomState) bind.Raw {
				return value.Tuple{randomStateClass, value.Tuple{s.BitGenerator()}, state(r, s)}
			}},
		}
	})
	bind.Methods(bitGeneratorClass, func() []bind.Row {
		state := func(r *value.Run, b bits) bind.Raw {
			return value.Tuple{stateDict(r, b.State()), value.GetAttr(r, b, "seed_seq")}
		}
		return []bind.Row{
			{"__getstate__(self)", state},
			{"__reduce__(self)", func(r *value.Run, b bits) bind.Raw { return value.Tuple{value.TypeOf(b), value.Tuple{}, state(r, b)} }},
			{"__setstate__(self, state)", func(r *value.Run, b bits, state bind.Raw) error {
				if pair, ok := state.(value.Tuple); ok && len(pair) == 2 {
					sequence, _ := pair[1].(*random.SeedSequence)
					state = pair[0]
					b.SetSeedSeq(sequence)
				}
				return b.SetState(stateOf(r, state))
			}},
		}
	})
	bind.Methods(seedSequenceClass, func() []bind.Row {
		return []bind.Row{
			{"__reduce__(self)", func(r *value.Run, s *random.SeedSequence) bind.Raw {
				state := value.Tuple{fromSeed(r, s.Entropy()), s.NChildrenSpawned(), np.Wrap(s.Pool()), len(s.Pool()), value.TupleOf(s.SpawnKey())}
				return value.Tuple{seedSequenceClass, value.Tuple{0}, state}
			}},
			{"__setstate__(self, state)", func(r *value.Run, s *random.SeedSequence, state bind.Raw) {
				parts := value.Unpack(r, state, 5)
				*s = *random.NewSeedSequence(seedOf(r, parts[0]), bind.Env(r), bind.Option(r, "n_children_spawned", parts[1]),
					bind.Option(r, "pool_size", parts[3]), bind.Option(r, "spawn_key", parts[4]))
			}},
		}
	})
	bind.Scripted(bind.Module("numpy.random.bit_generator"), "numpy.random._pickle", "__pyx_unpickle_SeedSequence")
}
