package value

import (
	"hash/fnv"
	"math"
	"math/bits"
	"reflect"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/arith"
)

type (
	nanKey   struct{}
	pairKey  struct{ left, right any }
	tupleKey struct {
		n    int
		tree any
	}
	frozenKey struct{ n, hash int }
)

// keyOf returns a comparable Go value that is the same for values that are equal
// in Python, such as 1, 1.0 and True.
func keyOf(r *Run, x any) any {
	k := keyBuilder{r: r}
	return k.key(x)
}

// A keyBuilder counts the items that it meets, since tuples that share their items can
// describe far more than memory holds.
type keyBuilder struct {
	r     *Run
	items int
}

func (k *keyBuilder) key(x any) any {
	r := k.r
	switch v := x.(type) {
	case int, uint, string, Bytes, nil:
		return x
	case bool:
		return arith.OneIf(v)
	case Scalar:
		if v.DType == dtype.Int64 {
			return int(v.Bits)
		}
	case float64:
		return floatKey(v)
	case complex128:
		if imag(v) == 0 {
			return floatKey(real(v))
		}
		return x
	case Tuple:
		r.Enter()
		defer r.Leave()
		return tupleKey{len(v), k.tree(v)}
	case *NamedTuple:
		return k.key(v.Items)
	case Range:
		return v.canonical()
	case *Set:
		if v.Frozen {
			return frozenKey{v.Len(), Hash(r, v)}
		}
		RaiseUnhashable(x)
	case *List, *Dict, *DictView, Slice:
		RaiseUnhashable(x)
	}
	if t := TypeOf(x); t.Key != nil {
		if plain := t.Key(r, x); TypeOf(plain) != t {
			return keyOf(r, plain)
		}
	}
	return x
}

// RaiseUnhashable raises the error for using x as a key.
func RaiseUnhashable(x any) { Raise(TypeError, "unhashable type: '%s'", TypeName(x)) }

func floatKey(f float64) any {
	switch {
	case f != f:
		return nanKey{}
	case f == math.Floor(f) && f >= -(1<<63) && f < 1<<64:
		return Truncate(f)
	}
	return f
}

// tree pairs the items up in a balanced tree, since Go hashes it recursively.
func (k *keyBuilder) tree(items []any) any {
	switch len(items) {
	case 0:
		return nil
	case 1:
		if k.items++; k.items%pollInterval == 0 {
			k.r.Poll()
			k.r.Reserve(k.items, 4*ItemSize)
		}
		return k.key(items[0])
	}
	half := len(items) / 2
	return pairKey{k.tree(items[:half]), k.tree(items[half:])}
}

// hashModulus is the prime by which Python reduces numbers.
const hashModulus = 1<<61 - 1

// Hash is hash(x). For numbers and tuples of them it is CPython's.
func Hash(r *Run, x any) int {
	if s, ok := x.(*Set); ok && s.Frozen {
		sum := uint64(0)
		for item := range s.items.All() {
			sum += mixHash(uint64(s.Len()), Hash(r, item))
		}
		return int(sum)
	}
	return hashKey(keyOf(r, x))
}

func hashKey(key any) int {
	switch k := key.(type) {
	case int:
		return notMinusOne(k % hashModulus)
	case uint:
		return int(k % hashModulus)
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
	case tupleKey:
		return int(hashTree(xxPrime5, k.tree, k.n) + (uint64(k.n) ^ xxPrime5 ^ 3527539))
	case frozenKey:
		return k.hash
	case nil:
		return 0xfca86420
	}
	return hashKey(reflect.TypeOf(key).String())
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

func hashTree(state uint64, tree any, n int) uint64 {
	switch n {
	case 0:
		return state
	case 1:
		return mixHash(state, hashKey(tree))
	}
	pair := tree.(pairKey)
	return hashTree(hashTree(state, pair.left, n/2), pair.right, n-n/2)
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
