package quick

import "github.com/numjit/numjit/internal/algo/sorting/simd"

// A Recoding maps the bits of elements one to one to keys that sort as they should.
type Recoding = simd.Recoding

// Inverse returns the recoding that undoes r, whose Fold must not have the sign bit.
func Inverse(r Recoding) Recoding {
	return Recoding{Before: -r.After, Fold: r.Fold, Flip: r.Flip ^ r.Flip>>63&r.Fold, After: -r.Before}
}

// Recoded returns the image of one key.
func Recoded[K Key](x K, r Recoding) K {
	x += K(r.Before)
	return x ^ x>>(8*sizeOf[K]()-1)&K(r.Fold) ^ K(r.Flip) + K(r.After)
}

// Recode maps src to dst, which is the same memory or does not overlap it.
func (s Sorter[K]) Recode(dst, src []K, r Recoding) {
	switch {
	case r == Recoding{} && address(dst) == address(src):
	case len(src) <= chunk:
		s.recodeChunk(dst, src, r)
	default:
		s.For(len(src), 0.4, func(lo, hi int) { s.recodeChunk(dst[lo:hi], src[lo:hi], r) })
	}
}

func (s Sorter[K]) recodeChunk(dst, src []K, r Recoding) {
	done := 0
	if s.native != nil && len(src) >= s.native.Lanes {
		done = len(src) &^ (s.native.Lanes - 1)
		s.native.Recode(address(dst), address(src), done, r)
	}
	for i := done; i < len(src); i++ {
		dst[i] = Recoded(src[i], r)
	}
}
