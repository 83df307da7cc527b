package regalloc

// A span is a set of positions in the code: those after which a value is still needed.
type span struct {
	words    []uint64
	from, to int // the words that may be nonzero
}

func (s *span) has(p int32) bool { return s.words[p>>6]>>(p&63)&1 != 0 }

// cover adds the positions from first to last.
func (s *span) cover(first, last int32) {
	s.from, s.to = min(s.from, int(first>>6)), max(s.to, int(last>>6)+1)
	for w := first >> 6; w <= last>>6; w++ {
		mask := ^uint64(0)
		if w == first>>6 {
			mask <<= first & 63
		}
		if w == last>>6 {
			mask &= ^uint64(0) >> (63 - last&63)
		}
		s.words[w] |= mask
	}
}

func (s *span) meets(t *span) bool {
	for w := max(s.from, t.from); w < min(s.to, t.to); w++ {
		if s.words[w]&t.words[w] != 0 {
			return true
		}
	}
	return false
}

func (s *span) absorb(t *span) {
	s.from, s.to = min(s.from, t.from), max(s.to, t.to)
	for w := t.from; w < t.to; w++ {
		s.words[w] |= t.words[w]
	}
}
