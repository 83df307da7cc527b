package bitgen

import "math/bits"

// SFC64 is Doty-Humphrey's small fast chaotic generator.
type SFC64 struct{ a, b, c, count uint64 }

// NewSFC64 returns the generator after its twelve steps of warming up.
func NewSFC64(seed Pool) Engine {
	w := seed.words(3)
	s := &SFC64{w[0], w[1], w[2], 1}
	s.Fill(make([]uint64, 12))
	return s
}

func (s SFC64) step() (SFC64, uint64) {
	word := s.a + s.b + s.count
	return SFC64{s.b ^ s.b>>11, s.c * 9, bits.RotateLeft64(s.c, 24) + word, s.count + 1}, word
}

// Next implements Engine.
func (s *SFC64) Next() (word uint64) {
	*s, word = s.step()
	return word
}

// Fill implements Engine.
func (s *SFC64) Fill(dst []uint64) {
	state := *s
	for i := range dst {
		state, dst[i] = state.step()
	}
	*s = state
}

// Save implements Engine.
func (s *SFC64) Save() ([]uint64, int) { return []uint64{s.a, s.b, s.c, s.count}, 0 }

// Load implements Engine.
func (s *SFC64) Load(w []uint64, _ int) bool {
	if len(w) != 4 {
		return false
	}
	*s = SFC64{w[0], w[1], w[2], w[3]}
	return true
}
