package random

import (
	"math/big"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/random/bitgen"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/random"
)

// A stateField is an entry in the dict of a bit generator's state, which holds some of its words or its position.
type stateField struct {
	key   string
	words int         // 0 for the position
	dt    dtype.DType // of its array, or zero for an int
	outer bool        // whether it lies beside the entry "state", and not in it
}

const twisterName = "MT19937"

var (
	pcgFields   = []stateField{{key: "state", words: 2}, {key: "inc", words: 2}}
	stateFields = map[string][]stateField{
		"PCG64": pcgFields, "PCG64DXSM": pcgFields,
		twisterName: {{key: "key", words: 624, dt: dtype.Uint32}, {key: "pos"}},
		"SFC64":     {{key: "state", words: 4, dt: dtype.Uint64}},
		"Philox": {
			{key: "counter", words: 4, dt: dtype.Uint64}, {key: "key", words: 2, dt: dtype.Uint64},
			{key: "buffer", words: 4, dt: dtype.Uint64, outer: true}, {key: "buffer_pos", outer: true},
		},
	}
)

var bitGeneratorState = &value.Property{
	Get: func(r *value.Run, b any) any { return stateDict(r, b.(*random.BitGenerator).State()) },
	Set: func(r *value.Run, b, state any) { fault.Check(b.(*random.BitGenerator).SetState(stateOf(r, state))) },
}

func stateDict(r *value.Run, s random.State) *value.Dict {
	outer, inner := value.NewDict(), value.NewDict()
	outer.Set(r, "bit_generator", s.BitGenerator)
	outer.Set(r, "state", inner)
	for _, f := range stateFields[s.BitGenerator] {
		var entry any = s.Pos
		if words := s.Words[:f.words]; !f.dt.IsZero() {
			entry = np.Wrap(words).AsType(f.dt, bind.Env(r))
		} else if f.words > 0 {
			entry = value.FromBig(new(big.Int).SetBits(bitgen.Words[big.Word](words)))
		}
		s.Words = s.Words[f.words:]
		if f.outer {
			outer.Set(r, f.key, entry)
		} else {
			inner.Set(r, f.key, entry)
		}
	}
	if s.BitGenerator != twisterName {
		outer.Set(r, "has_uint32", arith.OneIf(s.HasUint32))
		outer.Set(r, "uinteger", int(s.Uinteger))
	}
	return outer
}

func stateWords(r *value.Run, x any) []uint64 {
	return np.Values[uint64](np.AsArray(bind.Arrays.Operand(r, x), np.WithDType(dtype.Uint64), bind.Env(r)))
}

// stateOf is the reverse of stateDict, and reads RandomState's entries too.
func stateOf(r *value.Run, x any) (s random.State) {
	outer, ok := x.(*value.Dict)
	if !ok {
		value.Raise(value.TypeError, "state must be a dict")
	}
	name, _ := outer.Get(r, "bit_generator")
	s.BitGenerator, _ = name.(string)
	for _, f := range stateFields[s.BitGenerator] {
		from := x
		if !f.outer {
			from = value.GetItem(r, x, "state")
		}
		switch entry := value.GetItem(r, from, f.key); {
		case f.words == 0:
			s.Pos = value.Int(entry)
		case f.dt.IsZero():
			z, words := value.ToBig(entry), make([]uint64, f.words)
			if z.Sign() < 0 || copy(words, bitgen.Words[uint64](z.Bits())) < len(z.Bits()) {
				value.Raise(value.OverflowError, "the state's '%s' is out of range", f.key)
			}
			s.Words = append(s.Words, words...)
		default:
			s.Words = append(s.Words, stateWords(r, entry)...)
		}
	}
	if has, ok := outer.Get(r, "has_uint32"); ok {
		s.HasUint32, s.Uinteger = value.Truth(r, has), uint32(value.Int(value.GetItem(r, x, "uinteger")))
	}
	if has, ok := outer.Get(r, "has_gauss"); ok {
		s.HasGauss, s.Gauss = value.Truth(r, has), value.Float(r, value.GetItem(r, x, "gauss"))
	}
	return s
}

func getRandomState(r *value.Run, g *random.RandomState, legacy bool) bind.Raw {
	s := g.State()
	if legacy && s.BitGenerator == twisterName {
		return value.Tuple{s.BitGenerator, np.Wrap(s.Words).AsType(dtype.Uint32, bind.Env(r)), s.Pos, arith.OneIf(s.HasGauss), s.Gauss}
	}
	d := stateDict(r, s)
	d.Set(r, "has_gauss", arith.OneIf(s.HasGauss))
	d.Set(r, "gauss", s.Gauss)
	return d
}

func setRandomState(r *value.Run, g *random.RandomState, state bind.Raw) error {
	items, ok := value.Items(state)
	if !ok {
		return g.SetState(stateOf(r, state))
	}
	if len(items) != 3 && len(items) != 5 || !value.Is(twisterName, items[0]) {
		value.Raise(value.ValueError, "set_state can only be used with legacy MT19937 state instances.")
	}
	s := random.State{BitGenerator: twisterName, Words: stateWords(r, items[1]), Pos: value.Int(items[2])}
	if len(items) == 5 {
		s.HasGauss, s.Gauss = value.Truth(r, items[3]), value.Float(r, items[4])
	}
	return g.SetState(s)
}
