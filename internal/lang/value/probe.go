package value

import (
	"hash/maphash"
	"unsafe"
)

// Most keys of dicts fit in a word: ints, pairs of small ints, short strings and addresses.
// Those are compared as words, by Go and by compiled loops.

// The kinds of key that fit in a word. A string's is TextKey plus its length.
const (
	IntKey      = 1 + iota // the word is the int
	PairKey                // its upper half is the first of two int32s
	IdentityKey            // it is the address of an instance that IsKeyedByIdentity
	TextKey                // it holds the bytes, the last one lowest
)

// MaxKeyText is the length of the longest string that fits in a word.
const MaxKeyText = 8

// Scrambler returns the constants by which a word is hashed: see scramble.
func Scrambler() (seed, multiplier uint64) { return wordSeed, xxPrime1 }

// IsKeyedByIdentity reports whether instances of a script's class have no __eq__ or __hash__ but object's.
func (t *Type) IsKeyedByIdentity() bool {
	return t.Hash == nil && t.Key == nil && !t.Class.comparesKeys
}

func (o *Instance) address() uint64 { return uint64(uintptr(unsafe.Pointer(o))) }

// A probe is what a search needs of a key. Its kind is 0 if the key does not fit in a word.
type probe struct {
	hash, word uint64
	kind       uint8
}

func wordProbe(word uint64, kind int) probe { return probe{scramble(word), word, uint8(kind)} }

func textWord(s string) (word uint64) {
	for i := range len(s) {
		word = word<<8 | uint64(s[i])
	}
	return word
}

func textProbe(s string) probe {
	if len(s) <= MaxKeyText {
		return wordProbe(textWord(s), TextKey+len(s))
	}
	return probe{hash: maphash.String(keySeed, s)}
}

// probe may first make d place its keys by Hash.
func (d *Dict) probe(r *Run, key any) probe {
	if !d.byHash {
		if n, ok := key.(int); ok {
			return wordProbe(uint64(n), IntKey)
		} else if s, ok := key.(string); ok {
			return textProbe(s)
		} else if p, ok := probeOf(r, key); ok {
			return p
		}
		d.rehash(r)
	}
	return probe{hash: scramble(uint64(Hash(r, key)))}
}

// probeOf reports false as scatter does.
func probeOf(r *Run, key any) (p probe, ok bool) {
	if n, ok := wordKey(key); ok {
		return wordProbe(uint64(n), IntKey), true
	}
	switch key := keyOf(r, key).(type) {
	case int:
		return wordProbe(uint64(key), IntKey), true
	case string:
		return textProbe(key), true
	case *Instance:
		if key.Map.Type.IsKeyedByIdentity() {
			return wordProbe(key.address(), IdentityKey), true
		}
	case Tuple:
		if len(key) == 2 {
			x, okX := keyOf(r, key[0]).(int)
			y, okY := keyOf(r, key[1]).(int)
			if okX && okY && x == int(int32(x)) && y == int(int32(y)) {
				return wordProbe(uint64(x)<<32|uint64(uint32(y)), PairKey), true
			}
		}
		p.hash, ok = scatterItems(r, key)
		return p, ok
	}
	p.hash, ok = scatter(r, key)
	return p, ok
}
