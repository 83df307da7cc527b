package value

import (
	"hash/maphash"
	"math"
	"math/big"
	"math/bits"

	"github.com/numjit/numjit/internal/base/arith"
)

// hashModulus is the prime by which Python reduces numbers.
const hashModulus = 1<<61 - 1

// Hash is hash(x). For numbers, and tuples and frozensets of them, it is CPython's.
func Hash(r *Run, x any) int {
	if n, ok := wordKey(x); ok {
		return hashInt(n)
	}
	switch x := x.(type) {
	case string:
		r.pollIfLong(len(x))
		return hashText(x)
	case Tuple:
		return hashItems(r, x)
	case *Instance:
		if t := x.Map.Type; t.Hash != nil {
			return t.Hash(r, x)
		}
	}
	if t := TypeOf(x); t.Hash != nil {
		return t.Hash(r, x)
	}
	key := keyOf(r, x)
	if items, ok := key.(Tuple); ok {
		return hashItems(r, items)
	}
	return hashKey(key)
}

func hashItems(r *Run, items Tuple) int {
	state := uint64(xxPrime5)
	for _, item := range items {
		if n, ok := item.(int); ok {
			state = mixHash(state, hashInt(n))
		} else if s, ok := item.(string); ok && len(s) < longText {
			state = mixHash(state, hashText(s))
		} else {
			state = mixHash(state, hashNested(r, item))
		}
	}
	return int(state + (uint64(len(items)) ^ TupleEnd))
}

func hashInt(n int) int {
	if uint(n) < hashModulus {
		return n
	}
	return notMinusOne(n % hashModulus)
}

// hashText takes a text a word at a time. It has no seed, so that a set of strings has the same order in every run.
func hashText(s string) int {
	h := uint64(len(s))
	for ; len(s) > MaxShortText; s = s[8:] {
		h = mixHash(h, int(TextHead(s)))
		h ^= h >> 32
	}
	h = mixHash(mixHash(h, int(TextHead(s))), int(textTail(s)))
	return int(h ^ h>>32)
}

// hashFrozen mixes the hashes of the items in a way that ignores their order.
func (s *Set) hashFrozen() int {
	if s.hash == 0 {
		h := uint64(s.Len()+1) * 1927868237
		for slot := range s.table.all() {
			item := uint64(slot.hash)
			h ^= (item ^ 89869747 ^ item<<16) * 3644798167
		}
		s.hash = int((h^h>>11^h>>25)*69069 + 907133923)
	}
	return s.hash
}

func hashKey(key any) int {
	switch k := key.(type) {
	case int:
		return hashInt(k)
	case uint:
		return int(k % hashModulus)
	case bigKey:
		z := new(big.Int).SetBytes([]byte(k.magnitude))
		if k.negative {
			z.Neg(z)
		}
		return notMinusOne(int(z.Rem(z, big.NewInt(hashModulus)).Int64()))
	case float64:
		return hashFloat(k)
	case complex128:
		return notMinusOne(hashFloat(real(k)) + 1000003*hashFloat(imag(k)))
	case string:
		return hashText(k)
	case Bytes:
		return hashText(string(k))
	case *Set:
		return k.hashFrozen()
	case *Instance:
		return int(scramble(k.address()))
	case nil:
		return 0xfca86420
	}
	return int(maphash.Comparable(keySeed, key))
}

// Tuples are hashed with the round of xxHash.
const (
	xxPrime1 = 11400714785074694791
	xxPrime2 = 14029467366897019727
	xxPrime5 = 2870177450012600261
)

func mixHash(state uint64, hash int) uint64 {
	return bits.RotateLeft64(state+uint64(hash)*xxPrime2, 31) * xxPrime1
}

// hashFloat reduces f modulo 2^61-1, where doubling rotates the bits.
func hashFloat(f float64) int {
	h := uint64(314159)
	if arith.IsFinite(f) {
		fraction, exponent := math.Frexp(math.Abs(f))
		mantissa, turn := uint64(fraction*maxExactInt), ((exponent-53)%61+61)%61
		h = mantissa<<turn&hashModulus | mantissa>>(61-turn)
	}
	if f < 0 {
		return notMinusOne(-int(h))
	}
	return int(h)
}

func notMinusOne(h int) int {
	if h == -1 {
		return -2
	}
	return h
}

// hashNested hashes an item of a container, as one more level of nesting.
func hashNested(r *Run, item any) int {
	r.Enter()
	defer r.Leave()
	r.Tick()
	return Hash(r, item)
}
