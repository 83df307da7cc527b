package bitgen

// A Pool is entropy mixed by O'Neill's seed_seq_fe, as in NumPy's SeedSequence.
type Pool []uint32

// A hasher hashes each word with another constant.
type hasher struct{ constant, multiplier uint32 }

func (h *hasher) hash(word uint32) uint32 {
	word ^= h.constant
	h.constant *= h.multiplier
	word *= h.constant
	return word ^ word>>16
}

// Mix fills p from entropy, in time that grows with the square of p's length. It calls poll on the way.
func (p Pool) Mix(entropy []uint32, poll func()) {
	h := hasher{0x43b0d7e5, 0x931e8875}
	stir := func(word uint32, except int) {
		poll()
		for i := range p {
			if i != except {
				mixed := 0xca01f9dd*p[i] - 0x4973f715*h.hash(word)
				p[i] = mixed ^ mixed>>16
			}
		}
	}
	clear(p)
	entropy = entropy[copy(p, entropy):]
	for i := range p {
		p[i] = h.hash(p[i])
	}
	for i := range p {
		stir(p[i], i)
	}
	for _, word := range entropy {
		stir(word, -1)
	}
}

// Generate fills dst with words for seeding. They are the same at every call.
func (p Pool) Generate(dst []uint32) {
	h := hasher{0x8b51f9dd, 0x58f38ded}
	for i := range dst {
		dst[i] = h.hash(p[i%len(p)])
	}
}

func (p Pool) words(n int) []uint64 {
	words := make([]uint64, n)
	p.Generate(Words[uint32](words))
	return words
}
