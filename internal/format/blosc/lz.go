package blosc

import (
	"errors"
	"slices"

	"github.com/numjit/numjit/internal/format/compression"
)

// BloscLZ is a series of items, of which the first and the last are literal. An item's first
// byte is lllddddd. If l is 0, d+1 literal bytes follow. Otherwise it copies l+2 earlier bytes;
// where l is 7, the next bytes add to that, up to the first that is not 255. One more byte is
// the low part of the distance less 1, and d its high part. If all 13 bits are set, a further
// two bytes add to the distance.
const (
	maxLiterals = 32
	nearLimit   = 1<<13 - 1
	farLimit    = nearLimit + 1<<16 - 2
)

var errLZ = errors.New("a BloscLZ stream is corrupt")

func decodeLZ(dst, src []byte) (int, error) {
	out := 0
	for in := 0; in < len(src); {
		control := int(src[in])
		if in++; in == 1 {
			control %= maxLiterals
		}
		if control < maxLiterals {
			n := control + 1
			if in+n > len(src) {
				return 0, errLZ
			} else if out+n > len(dst) {
				return 0, compression.ErrTooLarge
			}
			copy(dst[out:], src[in:in+n])
			in, out = in+n, out+n
			continue
		}
		n := control>>5 + 2
		for more := n == 9; more && in < len(src); in++ {
			n += int(src[in])
			more = src[in] == 255
		}
		if in >= len(src) {
			return 0, errLZ
		}
		distance := control&31<<8 | int(src[in])
		if in++; distance == nearLimit {
			if in+2 > len(src) {
				return 0, errLZ
			}
			distance += int(src[in])<<8 | int(src[in+1])
			in += 2
		}
		from, end := out-distance-1, out+n
		if from < 0 {
			return 0, errLZ
		} else if end > len(dst) {
			return 0, compression.ErrTooLarge
		}
		for out < end { // a copy that overlaps itself doubles at each turn
			out += copy(dst[out:end], dst[from:out])
		}
	}
	return out, nil
}

// encodeLZ takes the first match that a table of recent positions offers.
func encodeLZ(dst, src []byte, _ int) []byte {
	const tableBits, minMatch, tail = 13, 6, 12
	var recent [1 << tableBits]int32
	pending := 0
	for at := 1; at < len(src)-tail; {
		word := le.Uint32(src[at:])
		slot := &recent[word*2654435761>>(32-tableBits)]
		from := int(*slot)
		*slot = int32(at)
		n := 0
		if at-from <= farLimit && le.Uint32(src[from:]) == word {
			for n = 4; at+n < len(src)-1 && src[from+n] == src[at+n]; {
				n++
			}
		}
		if n < minMatch {
			at += 1 + (at-pending)>>6 // hurry over what does not compress
			continue
		}
		dst = appendMatch(appendLiterals(dst, src[pending:at]), n, at-from-1)
		at += n
		pending = at
	}
	return appendLiterals(dst, src[pending:])
}

func appendLiterals(dst, literals []byte) []byte {
	for run := range slices.Chunk(literals, maxLiterals) {
		dst = append(append(dst, byte(len(run)-1)), run...)
	}
	return dst
}

func appendMatch(dst []byte, n, distance int) []byte {
	near := min(distance, nearLimit)
	dst = append(dst, byte(min(n-2, 7)<<5|near>>8))
	for n -= 9; n >= 0; n -= 255 {
		dst = append(dst, byte(min(n, 255)))
	}
	dst = append(dst, byte(near))
	if far := distance - nearLimit; far >= 0 {
		dst = append(dst, byte(far>>8), byte(far))
	}
	return dst
}
