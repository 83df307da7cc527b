package value

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"unsafe"

	"github.com/numjit/numjit/internal/vm/rawref"
)

// Most keys of dicts fit in a word: ints, pairs of small ints, short strings and addresses.
// Those are compared as words, by Go and by compiled loops.

// The kinds of key that fit in a word. A string's is TextKey plus its length.
const (
	IntKey      = 1 + iota // the word is the int
	PairKey                // its upper half is the first of two int32s
	IdentityKey            // it is the address of an object whose class IsKeyedByIdentity
	FloatKey               // it has the bits of a float that equals no int of 64 bits
	TextKey                // it is the TextHead
)

// MaxKeyText is the length of the longest string that fits in a word, and MaxShortText that of
// the longest which its TextHead and its tail cover.
const MaxKeyText, MaxShortText = 8, 16

// Scrambler returns the constants by which a word is hashed: see scramble.
func Scrambler() (seed, multiplier uint64) { return wordSeed, xxPrime1 }

// IsKeyedByIdentity reports whether t is type, or a script's class whose instances have no __eq__ or __hash__ but object's.
func (t *Type) IsKeyedByIdentity() bool {
	return t == TypeType || t.Class != nil && t.Hash == nil && t.Key == nil && !t.Class.comparesKeys
}

func (o *Instance) address() uint64 { return uint64(uintptr(unsafe.Pointer(o))) }

// A probe is what a search needs of a key. If the key does not fit in a word, its kind is 0 and the word is its hash.
type probe struct {
	word uint64
	kind uint8
}

func (p probe) hash() uint64 {
	if p.kind == 0 {
		return p.word
	}
	return scramble(p.word)
}

func wordProbe(word uint64, kind int) probe { return probe{word, uint8(kind)} }

// TextHead returns up to 8 bytes from the start of s, the first one lowest.
func TextHead(s string) uint64 {
	switch b, n := ViewBytes(s), uint(len(s)); {
	case n >= 8:
		return binary.LittleEndian.Uint64(b)
	case n >= 4:
		return uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(b[n-4:]))<<(8*(n-4)%64)
	case n > 0:
		return uint64(b[0]) | uint64(b[n/2])<<(8*(n/2)%64) | uint64(b[n-1])<<(8*(n-1)%64)
	}
	return 0
}

// textTail returns the last 8 bytes of s, or 0 if its head has them all.
func textTail(s string) uint64 {
	if len(s) <= MaxKeyText {
		return 0
	}
	return binary.LittleEndian.Uint64(ViewBytes(s[len(s)-8:]))
}

func scatterText(s string) uint64 {
	if len(s) > MaxShortText {
		return maphash.String(keySeed, s)
	}
	return scramble(scramble(TextHead(s))+textTail(s)) + uint64(len(s))
}

// pairProbe reports false unless both ints fit half a word.
func pairProbe(first, second any) (probe, bool) {
	x, okX := first.(int)
	y, okY := second.(int)
	return probe{uint64(x)<<32 | uint64(uint32(y)), PairKey}, okX && okY && x == int(int32(x)) && y == int(int32(y))
}

func textProbe(s string) probe {
	if len(s) <= MaxKeyText {
		return wordProbe(TextHead(s), TextKey+len(s))
	}
	return probe{word: scatterText(s)}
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
	return probe{word: scramble(uint64(Hash(r, key)))}
}

// probeOf reports false as scatter does.
func probeOf(r *Run, key any) (p probe, ok bool) {
	if n, ok := wordKey(key); ok {
		return wordProbe(uint64(n), IntKey), true
	} else if pair, _ := key.(Tuple); len(pair) == 2 {
		if p, ok := pairProbe(pair[0], pair[1]); ok {
			return p, true
		}
	}
	switch key := keyOf(r, key).(type) {
	case int:
		return wordProbe(uint64(key), IntKey), true
	case string:
		return textProbe(key), true
	case float64:
		return wordProbe(math.Float64bits(key), FloatKey), true
	case *Type:
		if TypeOf(key).IsKeyedByIdentity() {
			return wordProbe(rawref.Address(unsafe.Pointer(key)), IdentityKey), true
		}
	case *Instance:
		if key.Map.Type.IsKeyedByIdentity() {
			return wordProbe(key.address(), IdentityKey), true
		}
	case Tuple:
		if len(key) == 2 {
			if p, ok := pairProbe(keyOf(r, key[0]), keyOf(r, key[1])); ok {
				return p, true
			}
		}
		p.word, ok = scatterItems(r, key)
		return p, ok
	}
	p.word, ok = scatter(r, key)
	return p, ok
}
