package value

import (
	"hash/fnv"
	"hash/maphash"
	"math"
	"math/big"
	"math/bits"

	"github.com/numjit/numjit/internal/base/arith"
)

// hashModulus is the prime by which Python reduces numbers.
const hashModulus = 1<<61 - 1

// Hash is hash(x). For numbers and tuples of them it is CPython's.
func Hash(r *Run, x any) int {
	if n, ok := wordKey(x); ok {
		return notMinusOne(n % hashModulus)
	}
	if s, ok := x.(*Set); ok && s.Frozen {
		sum := uint64(0)
		for slot := range s.table.all() {
			sum += mixHash(uint64(s.Len()), slot.hash)
		}
		return int(sum)
	}
	if t := TypeOf(x); t.Hash != nil {
		return t.Hash(r, x)
	}
	key := keyOf(r, x)
	items, ok := key.(Tuple)
	if !ok {
		return hashKey(key)
	}
	r.Enter()
	defer r.Leave()
	r.Tick()
	state := uint64(xxPrime5)
	for _, item := range items {
		state = mixHash(state, Hash(r, item))
	}
	return int(state + (uint64(len(items)) ^ TupleEnd))
}

func hashKey(key any) int {
	switch k := key.(type) {
	case int:
		return notMinusOne(k % hashModulus)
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
		h := fnv.New64a()
		h.Write([]byte(k))
		return int(h.Sum64())
	case Bytes:
		return hashKey(string(k))
	case frozenKey:
		return k.hash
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
