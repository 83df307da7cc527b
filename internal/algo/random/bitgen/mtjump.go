package bitgen

import (
	"math/big"
	"math/bits"
	"sync"
)

// The twister is linear over GF(2), so n steps are the polynomial x^n, reduced by the
// characteristic one, of a single step (Haramoto and others, 2008). A polynomial is a big.Int.

const twisterDegree = 19937

// characteristic finds the twister's polynomial from its output, by Berlekamp and Massey's algorithm.
var characteristic = sync.OnceValue(func() *big.Int {
	var m MT19937
	m.Seed(1)
	var recent, scratch big.Int // bit i of recent is the output of i steps ago
	current, before, length, gap := big.NewInt(1), big.NewInt(1), 0, uint(1)
	for n := range 2 * twisterDegree {
		recent.Lsh(&recent, 1).SetBit(&recent, 0, uint(m.next32()&1))
		var sum big.Word
		for _, word := range scratch.And(&recent, current).Bits() {
			sum ^= word
		}
		if bits.OnesCount(uint(sum))%2 == 1 {
			scratch.Lsh(before, gap)
			if 2*length <= n {
				before.Set(current)
				length, gap = n+1-length, 0
			}
			current.Xor(current, &scratch)
		}
		gap++
	}
	reversed := new(big.Int)
	for i := range twisterDegree + 1 {
		reversed.SetBit(reversed, twisterDegree-i, current.Bit(i))
	}
	return reversed
})

// squareTimes returns p² · x^shift, reduced.
func squareTimes(p *big.Int, shift int) *big.Int {
	words := make([]big.Word, 2*len(p.Bits())+1)
	for i := range p.BitLen() {
		words[(2*i+shift)/64] |= big.Word(p.Bit(i)) << ((2*i + shift) % 64)
	}
	// The polynomial has few terms, and none within a word of its highest.
	var terms []int
	for i, c := 0, characteristic(); i <= twisterDegree; i++ {
		if c.Bit(i) == 1 {
			terms = append(terms, i)
		}
	}
	for i := len(words) - 1; i >= twisterDegree/64; i-- {
		skip := max(0, twisterDegree-64*i)
		high := words[i] >> skip
		for _, term := range terms {
			at := 64*i + skip - twisterDegree + term
			words[at/64] ^= high << (at % 64)
			if spill := high >> (64 - at%64); spill != 0 {
				words[at/64+1] ^= spill
			}
		}
	}
	return new(big.Int).SetBits(words)
}

// jumpPolynomial is that of 2^128 steps.
var jumpPolynomial = sync.OnceValue(func() *big.Int { return powerOfX(new(big.Int).Lsh(big.NewInt(1), 128)) })

func powerOfX(n *big.Int) *big.Int {
	p := big.NewInt(1)
	for i := n.BitLen() - 1; i >= 0; i-- {
		p = squareTimes(p, int(n.Bit(i)))
	}
	return p
}

// Jump moves on by 2^128 words, so many times. Like NumPy, it takes the key for a ring that
// starts at the position, and leaves it turned by the degree of the polynomial.
func (m *MT19937) Jump(times int) {
	if times == 0 {
		return
	}
	one := jumpPolynomial()
	p := one
	if times > 1 {
		p = powerOfX(new(big.Int).Lsh(big.NewInt(int64(times)), 128))
	}
	if p.Bit(0) != one.Bit(0) { // the constant term alone decides the first word's low bits, which are not state
		p.Xor(p, characteristic())
	}
	words := make([]uint32, twisterSize+p.BitLen())
	var sum [twisterSize]uint32
	for i := range sum {
		words[i] = m.key[(m.pos+i)%twisterSize]
	}
	for i := range p.BitLen() {
		words[i+twisterSize] = twisted(words[i], words[i+1], words[i+twisterReach])
		if p.Bit(i) == 1 {
			for j, word := range words[i : i+twisterSize] {
				sum[j] ^= word
			}
		}
	}
	m.pos = (m.pos + times%twisterSize*(one.BitLen()-1)) % twisterSize
	for i, word := range sum {
		m.key[(m.pos+i)%twisterSize] = word
	}
}
