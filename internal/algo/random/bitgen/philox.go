package bitgen

import (
	"math/bits"
	"slices"
)

// Philox is the counter-based Philox4x64-10 of Salmon, Moraes, Dror and Shaw.
type Philox struct {
	counter [4]uint64
	key     [2]uint64
	buffer  [4]uint64
	pos     int
}

// NewPhilox returns the generator with a key from seed, and a counter of zero.
func NewPhilox(seed Pool) Engine { return &Philox{key: [2]uint64(seed.words(2)), pos: 4} }

// Next implements Engine.
func (p *Philox) Next() uint64 {
	if p.pos >= len(p.buffer) {
		p.Advance([4]uint64{1})
		a, b, c, d := p.counter[0], p.counter[1], p.counter[2], p.counter[3]
		k0, k1 := p.key[0], p.key[1]
		for range 10 {
			hi0, lo0 := bits.Mul64(0xd2e7470ee14c6c93, a)
			hi1, lo1 := bits.Mul64(0xca5a826395121157, c)
			a, b, c, d = hi1^b^k0, lo1, hi0^d^k1, lo0
			k0, k1 = k0+0x9e3779b97f4a7c15, k1+0xbb67ae8584caa73b
		}
		p.buffer, p.pos = [4]uint64{a, b, c, d}, 0
	}
	p.pos++
	return p.buffer[p.pos-1]
}

// Fill implements Engine.
func (p *Philox) Fill(dst []uint64) { fillEach(p, dst) }

// Advance adds delta to the counter, and drops the words that were waiting.
func (p *Philox) Advance(delta [4]uint64) {
	var carry uint64
	for i := range p.counter {
		p.counter[i], carry = bits.Add64(p.counter[i], delta[i], carry)
	}
	p.buffer, p.pos = [4]uint64{}, len(p.buffer)
}

// Save gives the counter, the key and the buffer.
func (p *Philox) Save() ([]uint64, int) {
	return slices.Concat(p.counter[:], p.key[:], p.buffer[:]), p.pos
}

// Load implements Engine.
func (p *Philox) Load(w []uint64, pos int) bool {
	if len(w) != 10 || pos < 0 || pos > len(p.buffer) {
		return false
	}
	*p = Philox{[4]uint64(w), [2]uint64(w[4:]), [4]uint64(w[6:]), pos}
	return true
}
