package sample

import (
	"math"

	"github.com/numjit/numjit/internal/algo/random/bitgen"
	"github.com/numjit/numjit/internal/algo/random/libm"
	"github.com/numjit/numjit/internal/base/arith"
)

// A ziggurat covers a density with 256 layers of equal area (Marsaglia and Tsang). A word
// picks a layer and a point in it. Nearly all points lie in the inner part, under the density
// for certain. The others take more words: in layer 0 for the tail, and else for the wedge.
type ziggurat[F Float, W uint32 | uint64] struct {
	inner  [256]W
	width  [256]F
	height [256]F
}

// Where the tails start.
const (
	normalTail        = 3.6541528853610087963519472518
	inverseNormalTail = 0.27366123732975827203338247596
	exponentialTail   = 7.6971174701310497140446280481
)

// under reports whether the point at the fraction u of a layer's height lies below e^exponent.
func (z *ziggurat[F, W]) under(layer uint8, u F, exponent float64) bool {
	return times(z.height[layer-1]-z.height[layer], u)+z.height[layer] < F(libm.Exp(exponent))
}

// A reader gives the floats of the words that a bulk fill drew ahead, and then those of the stream.
// A fill draws one word for each sample that it still needs, which is never too many.
type reader[W uint32 | uint64] struct {
	stream *bitgen.Stream
	ahead  []W
}

func next[F Float, W uint32 | uint64](r *reader[W]) F {
	var word W
	wide := ^word>>16>>16 != 0
	switch {
	case len(r.ahead) > 0:
		word, r.ahead = r.ahead[0], r.ahead[1:]
	case wide:
		word = W(r.stream.Next())
	default:
		word = W(r.stream.Uint32())
	}
	if wide {
		return F(r.stream.Unit(uint64(word)))
	}
	return F(bitgen.Unit32(uint32(word)))
}

func inversion[F Float](u F) F { return F(-libm.Log1p(-float64(u))) }

// outerNormal decides on a point x that is not in the inner part.
func outerNormal[F Float, W uint32 | uint64](z *ziggurat[F, W], r *reader[W], word W, x F) (F, bool) {
	if layer := uint8(word); layer != 0 {
		return x, z.under(layer, next[F](r), -0.5*float64(x)*float64(x))
	}
	for {
		beyond := times(inverseNormalTail, inversion(next[F](r)))
		if y := inversion(next[F](r)); y+y > beyond*beyond {
			return (normalTail + beyond) * F(1-2*int(word>>17&1)), true
		}
	}
}

func outerExponential[F Float, W uint32 | uint64](z *ziggurat[F, W], r *reader[W], layer uint8, x F) (F, bool) {
	if layer == 0 {
		return exponentialTail + inversion(next[F](r)), true
	}
	return x, z.under(layer, next[F](r), -float64(x))
}

func normalPoint64(word uint64) (x float64, inner bool) {
	size := word << 3 >> 12
	x = float64(int64(size)) * normal64.width[uint8(word)]
	return math.Float64frombits(math.Float64bits(x) | word>>8<<63), size < normal64.inner[uint8(word)]
}

func normalPoint32(word uint32) (x float32, inner bool) {
	x = float32(int32(word>>9)) * normal32.width[uint8(word)]
	return math.Float32frombits(math.Float32bits(x) | word>>8<<31), word>>9 < normal32.inner[uint8(word)]
}

func exponentialPoint64(word uint64) (x float64, inner bool) {
	return float64(float64(int64(word>>11)) * exponential64.width[uint8(word>>3)]), word>>11 < exponential64.inner[uint8(word>>3)]
}

func exponentialPoint32(word uint32) (x float32, inner bool) {
	return float32(float32(int32(word>>9)) * exponential32.width[uint8(word>>1)]), word>>9 < exponential32.inner[uint8(word>>1)]
}

// Each of the four inner loops writes points until one is not inner, and returns how many were.
// They are apart so that they compile to a few instructions in registers. dst may start at or before words.

func innerNormals64(dst []float64, words []uint64) int {
	dst = dst[:len(words)]
	for i, word := range words {
		x, inner := normalPoint64(word)
		if !inner {
			return i
		}
		dst[i] = x
	}
	return len(words)
}

func innerNormals32(dst []float32, words []uint32) int {
	dst = dst[:len(words)]
	for i, word := range words {
		x, inner := normalPoint32(word)
		if !inner {
			return i
		}
		dst[i] = x
	}
	return len(words)
}

func innerExponentials64(dst []float64, words []uint64) int {
	dst = dst[:len(words)]
	for i, word := range words {
		x, inner := exponentialPoint64(word)
		if !inner {
			return i
		}
		dst[i] = x
	}
	return len(words)
}

func innerExponentials32(dst []float32, words []uint32) int {
	dst = dst[:len(words)]
	for i, word := range words {
		x, inner := exponentialPoint32(word)
		if !inner {
			return i
		}
		dst[i] = x
	}
	return len(words)
}

// climb fills dst in place: it draws words into it, and turns them into samples.
func climb[F Float, W uint32 | uint64](s *Sampler, dst []F, fill func([]W), inner func([]F, []W) int, outer func(*reader[W], W) (F, bool)) {
	r := reader[W]{stream: s.Stream}
	for len(dst) > 0 {
		r.ahead = bitgen.Words[W](dst)
		for fill(r.ahead); ; {
			n := inner(dst, r.ahead)
			dst = dst[n:]
			if n == len(r.ahead) {
				break
			}
			word := r.ahead[n]
			r.ahead = r.ahead[n+1:]
			x, ok := outer(&r, word)
			dst[0], dst = x, dst[arith.OneIf(ok):] // a toss of a coin, so no branch
		}
	}
}

func anyNormal64(r *reader[uint64], word uint64) (float64, bool) {
	x, inner := normalPoint64(word)
	if inner {
		return x, true
	}
	return outerNormal(&normal64, r, word, x)
}

func anyNormal32(r *reader[uint32], word uint32) (float32, bool) {
	x, inner := normalPoint32(word)
	if inner {
		return x, true
	}
	return outerNormal(&normal32, r, word, x)
}

func anyExponential64(r *reader[uint64], word uint64) (float64, bool) {
	x, inner := exponentialPoint64(word)
	if inner {
		return x, true
	}
	z, layer := &exponential64, uint8(word>>3)
	if layer == 0 {
		return outerExponential(z, r, layer, x)
	}
	// One word in fifty comes here. From the layer's edge, d away, three terms of e^d nearly always
	// decide, with a margin that makes their rounding irrelevant.
	u, d, edge := next[float64](r), z.width[layer]*0x1p53-x, z.height[layer]
	if gap := edge*(1+d+d*d/2) - ((z.height[layer-1]-edge)*u + edge); math.Abs(gap) > edge*(d*d*d+1e-9) {
		return x, gap > 0
	}
	return x, z.under(layer, u, -x)
}

func anyExponential32(r *reader[uint32], word uint32) (float32, bool) {
	x, inner := exponentialPoint32(word)
	if inner {
		return x, true
	}
	return outerExponential(&exponential32, r, uint8(word>>1), x)
}
