package value

import (
	"hash/maphash"
	"math"
	"math/big"
	"math/bits"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/bigint"
)

type (
	nanKey struct{}
	bigKey struct {
		magnitude string
		negative  bool
	}
)

// keyOf returns a Tuple, a frozen *Set, or else a comparable Go value that is the same for
// values that are equal in Python, such as 1, 1.0 and True.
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
		if f := bigint.Float(v); !math.IsInf(f, 0) && v.BitLen()-int(v.TrailingZeroBits()) <= 53 {
			return f
		}
		return bigKey{string(v.Bytes()), v.Sign() < 0}
	case float64:
		if v == math.Floor(v) || v != v {
			return floatKey(v)
		}
		return x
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
			return x
		}
		RaiseUnhashable(x)
	case Slice:
		return Tuple{SliceType, v.Start, v.Stop, v.Step}
	case dtype.DType, *DType: // whose key is of its own class
		return TypeOf(x).Key(r, x)
	case *List, *Dict, *DictView:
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

// scatter is the hash by which dicts place a key. It reports false for one that holds an instance with its own __eq__.
func scatter(r *Run, x any) (uint64, bool) {
	switch key := keyOf(r, x).(type) {
	case int:
		return scramble(uint64(key)), true
	case float64:
		return scramble(math.Float64bits(key)), true
	case string:
		return scatterText(key), true
	case *Set:
		return scramble(uint64(key.hashFrozen())), true
	case Tuple:
		r.Enter()
		defer r.Leave()
		r.Tick()
		return scatterItems(r, key)
	default:
		if o, ok := key.(*Instance); ok && o.Map.Type.IsKeyedByIdentity() {
			return scramble(o.address()), true
		}
		return maphash.Comparable(keySeed, key), !ComparesKeys(key)
	}
}

func scatterItems(r *Run, items Tuple) (uint64, bool) {
	h := uint64(len(items))
	for _, item := range items {
		if n, ok := item.(int); ok {
			h = scramble(h) + scramble(uint64(n))
		} else if s, ok := item.(string); ok {
			h = scramble(h) + scatterText(s)
		} else if own, ok := scatter(r, item); ok {
			h = scramble(h) + own
		} else {
			return 0, false
		}
	}
	return h, true
}

// sameKey compares values that are hashable.
func sameKey(r *Run, x, y any) bool {
	if a, ok := wordKey(x); ok {
		if b, ok := wordKey(y); ok {
			return a == b
		}
	}
	if a, ok := x.(string); ok {
		if b, ok := y.(string); ok {
			return a == b
		}
	} else if a, ok := x.(*Instance); ok && a.Map.Type.Class.comparesKeys && areAlike(x, y) {
		if known := &r.KnownKey; known.Other == x {
			if known.Other = nil; IsNotImplemented(known.Equal) {
				return Truth(r, Reflected(r, Eq, x, y))
			}
			return Truth(r, known.Equal)
		}
		return x == y || Holds(r, Eq, x, y)
	}
	x, y = keyOf(r, x), keyOf(r, y)
	switch a := x.(type) {
	case string:
		if b, ok := y.(string); ok {
			return a == b
		}
	case *Set:
		if b, ok := y.(*Set); ok {
			return a == b || compareSets(r, Eq, a, b)
		}
	case Tuple:
		if b, ok := y.(Tuple); ok {
			return sameItems(r, a, b)
		}
	default:
		if x == y {
			return true
		}
	}
	return (ComparesKeys(x) || ComparesKeys(y)) && Equal(r, x, y)
}

func sameItems(r *Run, a, b Tuple) bool {
	if len(a) != len(b) {
		return false
	}
	for i, x := range a {
		if order, ok := quickOrder(x, b[i]); ok && order != 0 {
			return false
		} else if !ok {
			if r.Tick(); !sameKey(r, x, b[i]) {
				return false
			}
		}
	}
	return true
}
