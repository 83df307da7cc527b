package bitgen

import (
	"math"
	"slices"
)

const (
	twisterSize  = 624
	twisterReach = 397
)

// MT19937 is Matsumoto and Nishimura's Mersenne Twister.
type MT19937 struct {
	key [twisterSize]uint32
	pos int
}

// NewMT19937 returns the twister as NumPy's MT19937 seeds it.
func NewMT19937(seed Pool) Engine {
	m := &MT19937{pos: twisterSize - 1}
	seed.Generate(m.key[:])
	m.key[0] = 1 << 31
	return m
}

// Seed is the authors' seeding by one word, as in RandomState.
func (m *MT19937) Seed(word uint32) {
	for i := range m.key {
		m.key[i] = word
		word = 1812433253*(word^word>>30) + uint32(i+1)
	}
	m.pos = twisterSize
}

// SeedByArray is the authors' seeding by one word or more.
func (m *MT19937) SeedByArray(words []uint32) {
	m.Seed(19650218)
	i := 1
	stir := func(multiplier, offset uint32) {
		before := m.key[i-1]
		m.key[i] = m.key[i] ^ (before^before>>30)*multiplier + offset
		if i++; i == twisterSize {
			m.key[0], i = m.key[i-1], 1
		}
	}
	for k := range max(twisterSize, len(words)) {
		j := k % len(words)
		stir(1664525, words[j]+uint32(j))
	}
	for range twisterSize - 1 {
		stir(1566083941, -uint32(i))
	}
	m.key[0] = 1 << 31
}

func twisted(word, next, far uint32) uint32 {
	y := word&(1<<31) | next&(1<<31-1)
	return far ^ y>>1 ^ -(y&1)&0x9908b0df
}

// twistRun renews all but the last of key.
func twistRun(key, far []uint32) {
	for i := vectorTwist(key, far); i < len(key)-1; i++ {
		key[i] = twisted(key[i], key[i+1], far[i])
	}
}

func (m *MT19937) twist() {
	const split, last = twisterSize - twisterReach, twisterSize - 1
	twistRun(m.key[:split+1], m.key[twisterReach:])
	twistRun(m.key[split:], m.key[:])
	m.key[last] = twisted(m.key[last], m.key[0], m.key[twisterReach-1])
	m.pos = 0
}

func tempered(y uint32) uint32 {
	y ^= y >> 11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}

func twisterUnit(first, second uint32) float64 {
	return float64(float64(int64(first>>5)<<26|int64(second>>6)) * 0x1p-53)
}

func (m *MT19937) next32() uint32 {
	if m.pos >= twisterSize {
		m.twist()
	}
	m.pos++
	return tempered(m.key[m.pos-1])
}

func (m *MT19937) fill32(dst []uint32) {
	for len(dst) > 0 {
		if m.pos >= twisterSize {
			m.twist()
		}
		key := m.key[m.pos:min(twisterSize, m.pos+len(dst))]
		for i := vectorTemper(dst, key); i < len(key); i++ {
			dst[i] = tempered(key[i])
		}
		dst, m.pos = dst[len(key):], m.pos+len(key)
	}
}

// Next joins two words, the first above the second.
func (m *MT19937) Next() uint64 {
	if i := m.pos; 0 <= i && i < twisterSize-1 {
		m.pos += 2
		return uint64(tempered(m.key[i]))<<32 | uint64(tempered(m.key[i+1]))
	}
	return uint64(m.next32())<<32 | uint64(m.next32())
}

// Fill implements Engine.
func (m *MT19937) Fill(dst []uint64) {
	m.fill32(Words[uint32](dst))
	for i, pair := range Words[[2]uint32](dst) {
		dst[i] = uint64(pair[0])<<32 | uint64(pair[1])
	}
}

// Save gives the 624 words of the key.
func (m *MT19937) Save() ([]uint64, int) {
	words := make([]uint64, twisterSize)
	for i, word := range m.key {
		words[i] = uint64(word)
	}
	return words, m.pos
}

// Load refuses the key that gives zeros for ever.
func (m *MT19937) Load(words []uint64, pos int) bool {
	if len(words) != twisterSize || pos < 0 || pos > twisterSize || slices.Max(words) > math.MaxUint32 ||
		words[0]>>31|slices.Max(words[1:]) == 0 {
		return false
	}
	for i, word := range words {
		m.key[i] = uint32(word)
	}
	m.pos = pos
	return true
}

// Uint32 returns one word, as Python's own generator takes them.
func (m *MT19937) Uint32() uint32 { return m.next32() }
