package gemm

import (
	"slices"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/engine/parallel"
)

// FewWeights is the most weights whose products are rounded and then added in order, as NumPy's are.
const FewWeights = 11

const (
	fewLags      = 32   // are so many dot products
	slideOutputs = 1024 // that stay in the first-level cache
	slideTerms   = 256  // added in order, before their sum joins the rest
)

// Correlate sets y[i] to the sum of weights[k] * x[first+i+k], over the k for which x has that element.
func Correlate[T scalar](env *core.Env, y, x, weights []T, first int) {
	switch taps := len(weights); {
	case taps <= FewWeights:
		slideUnfused(y, x, weights, first)
	case len(y) < fewLags && first == 0 && len(y) == len(x)-taps+1:
		for i := range y {
			Mul(env, Dense(y[i:], 1, 1), Dense(weights, 1, taps), Dense(x[i:], taps, 1), Set)
		}
	case len(y) <= slideOutputs:
		slideBlock(env, y, x, weights, first)
	default:
		slideBlocks(env, y, x, weights, first)
	}
}

func slideUnfused[T scalar](y, x, weights []T, first int) {
	clear(y)
	for k, weight := range weights {
		if lo, hi := max(0, -first-k), min(len(y), len(x)-first-k); lo < hi {
			sums := y[lo:hi]
			for i, v := range x[first+k+lo:][:len(sums)] {
				sums[i] += T(v * weight) //nolint:unconvert // stops contraction
			}
		}
	}
}

func slideBlocks[T scalar](env *core.Env, y, x, weights []T, first int) {
	parallel.For(env, arith.CeilDiv(len(y), slideOutputs), Nanos[T](1, slideOutputs, len(weights)), func(lo, hi int) {
		for i := lo * slideOutputs; i < min(hi*slideOutputs, len(y)); i += slideOutputs {
			slideBlock(env, y[i:min(i+slideOutputs, len(y))], x, weights, first+i)
		}
	})
}

// slideBlock is Correlate for at most slideOutputs sums.
func slideBlock[T scalar](env *core.Env, y, x, weights []T, first int) {
	room, buf := borrow[T](2*slideOutputs + slideTerms)
	partial, padded := room[:len(y)], room[slideOutputs:]
	slide(y, x, weights[:min(slideTerms, len(weights))], first, padded)
	for k := slideTerms; k < len(weights); k += slideTerms {
		env.Poll()
		if slide(partial, x, weights[k:min(k+slideTerms, len(weights))], first+k, padded) {
			AddRows(y, []T{1}, partial, 0, 0)
		}
	}
	buf.release()
}

// slide is slideBlock for at most slideTerms weights, given room for a copy of x. It reports whether any term lay within x.
func slide[T scalar](y, x, weights []T, first int, padded []T) bool {
	clear(y)
	span := len(y) + len(weights) - 1
	from, to := max(0, -first), min(span, len(x)-first)
	switch {
	case from >= to:
		return false
	case to-from == span:
		AddRows(y, weights, x, first, 1)
	case slices.ContainsFunc(weights, func(w T) bool { return w*0 != 0 }): // zeros would not leave its sums alone
		for k := range weights {
			if lo, hi := max(0, from-k), min(len(y), to-k); lo < hi {
				AddRows(y[lo:hi], weights[k:k+1], x, first+k+lo, 1)
			}
		}
	default:
		clear(padded[:span])
		copy(padded[from:to], x[first+from:])
		const band = 64 // sums that skip the same terms
		for i := 0; i < len(y); i += band {
			if lo, hi := max(0, from-i-band+1), min(len(weights), to-i); lo < hi {
				AddRows(y[i:min(i+band, len(y))], weights[lo:hi], padded, i+lo, 1)
			}
		}
	}
	return true
}
