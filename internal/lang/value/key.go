package value

import (
	"hash/maphash"
	"math"
	"math/big"
	"math/bits"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/arith"
)

type (
	bigKey struct {
		magnitude string
		negative  bool
	}
	nanKey    struct{}
	frozenKey struct{ n, hash int }
)

// keyOf returns a Tuple, or else a comparable Go value that is the same for values that are
// equal in Python, such as 1, 1.0 and True.
func keyOf(r *Run, x any) any {
	switch v := x.(type) {
	case int, uint, string, Bytes, nil, Tuple:
		return x
	case bool:
		return arith.OneIf(v)
	case Scalar:
		if v.DType == dtype.Int64 {
			return int(v.Bits)
		}
	case *big.Int:
		if f, accuracy := v.Float64(); accuracy == big.Exact {
			return f
		}
		return bigKey{string(v.Bytes()), v.Sign() < 0}
	case float64:
		return floatKey(v)
	case complex128:
		if imag(v) == 0 {
			return floatKey(real(v))
		}
		return x
	case *NamedTuple:
		return v.Items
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

// wordKey is keyOf for the usual integers, without boxing its result.
func wordKey(x any) (int, bool) {
	switch x := x.(type) {
	case int:
		return x, true
	case Scalar:
		return int(x.Bits), x.DType == dtype.Int64
	}
	return 0, false
}

// The seeds are random, so that a script cannot choose keys that collide.
var (
	keySeed  = maphash.MakeSeed()
	wordSeed = maphash.String(keySeed, "word")
)

func scramble(word uint64) uint64 {
	high, low := bits.Mul64(word^wordSeed, xxPrime1)
	return high ^ low
}

// scatter is the hash by which dicts place a key.
func scatter(r *Run, x any) uint64 {
	if n, ok := wordKey(x); ok {
		return scramble(uint64(n))
	}
	switch key := keyOf(r, x).(type) {
	case int:
		return scramble(uint64(key))
	case string:
		return maphash.String(keySeed, key)
	case Tuple:
		r.Enter()
		defer r.Leave()
		r.Tick()
		h := uint64(len(key))
		for _, item := range key {
			h = scramble(h) + scatter(r, item)
		}
		return h
	default:
		if ComparesKeys(key) {
			return scramble(uint64(Hash(r, key)))
		}
		return maphash.Comparable(keySeed, key)
	}
}

// sameKey compares values that are hashable.
func sameKey(r *Run, x, y any) bool {
	if a, ok := wordKey(x); ok {
		if b, ok := wordKey(y); ok {
			return a == b
		}
	}
	x, y = keyOf(r, x), keyOf(r, y)
	if ComparesKeys(x) || ComparesKeys(y) {
		return Equal(r, x, y)
	}
	a, ok := x.(Tuple)
	if !ok {
		return x == y
	}
	b, ok := y.(Tuple)
	r.Tick()
	ok = ok && len(a) == len(b)
	for i := 0; ok && i < len(a); i++ {
		ok = sameKey(r, a[i], b[i])
	}
	return ok
}
