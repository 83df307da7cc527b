package sample

import (
	"math"
	"math/bits"

	"github.com/numjit/numjit/internal/algo/random/bitgen"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
)

// An integer up to a limit comes from the first candidate that passes a test. Generator scales
// candidates (Lemire's method), and RandomState masks them. A limit of 0 takes no candidate.

// Unsigned holds the bits of an integer sample.
type Unsigned interface {
	uint8 | uint16 | uint32 | uint64
}

func maskFor(limit uint64) uint64 { return math.MaxUint64 >> bits.LeadingZeros64(limit) }

// Integers draws integers of one type. Those below 32 bits share a word, whose rest is dropped with the Integers.
type Integers struct {
	s      *Sampler
	masked bool
	width  uint // of the type in bits, 1 for bool
	word   uint32
	left   uint // bits in word
}

// Integers starts drawing integers of a width in bits.
func (s *Sampler) Integers(width int) Integers {
	return Integers{s: s, masked: s.Legacy, width: uint(width)}
}

// candidate returns the next one, in the top bits of a word.
func (g *Integers) candidate(width uint) uint64 {
	switch {
	case width == 64:
		return g.s.Next()
	case g.left == 0:
		g.word, g.left = g.s.Uint32(), 32
	}
	c := uint64(g.word) << (64 - width)
	g.word, g.left = g.word>>width, g.left-width
	return c
}

// UpTo returns an integer from 0 to limit.
func (g *Integers) UpTo(limit uint64) uint64 {
	width := g.width
	switch {
	case limit == 0:
		return 0
	case limit == math.MaxUint64:
		return g.s.Next()
	case limit <= math.MaxUint32:
		width = min(width, 32)
	}
	for n := limit + 1; ; {
		c := g.candidate(width)
		if g.masked {
			if x := c >> (64 - width) & maskFor(limit); x <= limit {
				return x
			}
			continue
		}
		x, fraction := bits.Mul64(c, n)
		if fraction >>= 64 - width; fraction >= n || fraction >= (1<<width-n)%n {
			return x
		}
	}
}

// UpTo returns an integer from 0 to limit, as one draw of 64-bit integers does.
func (s *Sampler) UpTo(limit uint64) uint64 {
	g := s.Integers(64)
	return g.UpTo(limit)
}

// interval returns an integer from 0 to limit by masking, as shuffles do.
func (s *Sampler) interval(limit int) int {
	g := Integers{s: s, masked: true, width: 64}
	return int(g.UpTo(uint64(limit)))
}

// FillIntegers fills dst, of any length, with low plus what g.UpTo(limit) would give.
func FillIntegers[T Unsigned](env *core.Env, g *Integers, dst []T, low T, limit uint64) {
	Blocks(env, len(dst), func(lo, hi int) {
		part := dst[lo:hi]
		if len(part) >= 32 && limit != 0 {
			for len(part) > 0 && g.left > 0 {
				part[0], part = low+T(g.UpTo(limit)), part[1:]
			}
			part = fillWholeWords(g, part, low, limit)
		}
		for i := range part {
			part[i] = low + T(g.UpTo(limit))
		}
	})
}

// fillWholeWords draws words while all their candidates may be needed, and returns the rest of dst.
func fillWholeWords[T Unsigned](g *Integers, dst []T, low T, limit uint64) []T {
	words := g.s.scratch()
	for len(dst) >= 32 {
		if limit > math.MaxUint32 {
			wide := bitgen.Words[uint64](dst)
			g.s.Fill(wide)
			dst = dst[keepWide(wide, uint64(low), limit, g.masked):]
			continue
		}
		words := words[:len(dst)*int(min(g.width, 32))/32]
		g.s.Fill32(words)
		switch g.width {
		case 1:
			dst = dst[spreadBits(dst, words):]
		case 8:
			dst = dst[keep(dst, bitgen.Words[uint8](words), low, limit, g.masked):]
		case 16:
			dst = dst[keep(dst, bitgen.Words[uint16](words), low, limit, g.masked):]
		default:
			used, kept := vectorKeep(dst, words, uint64(low), limit, g.masked)
			dst = dst[kept+keep(dst[kept:], words[used:], low, limit, g.masked):]
		}
	}
	return dst
}

// scratch returns room for a block of words.
func (s *Sampler) scratch() []uint32 {
	if s.words == nil {
		s.words = make([]uint32, block)
	}
	return s.words
}

func spreadBits[T Unsigned](dst []T, words []uint32) int {
	for i := range dst[:32*len(words)] {
		dst[i] = T(words[i>>5] >> (i & 31) & 1)
	}
	return 32 * len(words)
}

// keep writes the integers of the candidates that pass, and returns how many did.
func keep[T Unsigned, C uint8 | uint16 | uint32](dst []T, candidates []C, low T, limit uint64, masked bool) (kept int) {
	if masked {
		mask := maskFor(limit)
		for _, c := range candidates {
			x := uint64(c) & mask
			dst[kept] = low + T(x)
			kept += arith.OneIf(x <= limit)
		}
		return kept
	}
	span := uint64(^C(0)) + 1
	threshold := C(span % (limit + 1))
	for _, c := range candidates {
		scaled := uint64(c) * (limit + 1)
		dst[kept] = low + T(scaled/span)
		kept += arith.OneIf(C(scaled) >= threshold)
	}
	return kept
}

// keepWide is keep for candidates of 64 bits, in place.
func keepWide(x []uint64, low, limit uint64, masked bool) (kept int) {
	if mask := maskFor(limit); masked || limit == math.MaxUint64 {
		for _, c := range x {
			x[kept] = low + c&mask
			kept += arith.OneIf(c&mask <= limit)
		}
		return kept
	}
	threshold := ^limit % (limit + 1)
	for _, c := range x {
		scaled, fraction := bits.Mul64(c, limit+1)
		x[kept] = low + scaled
		kept += arith.OneIf(fraction >= threshold)
	}
	return kept
}
