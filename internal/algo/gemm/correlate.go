package gemm

import (
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/engine/parallel"
)

const (
	slideOutputs = 1024 // that stay in the first-level cache
	slideTerms   = 256  // added in order, before their sum joins the rest
)

// Correlate sets y[i] to the sum of weights[k] * x[first+i+k], over the k for which x has that element.
func Correlate[T scalar](env *core.Env, y, x, weights []T, first int) {
	blocks := arith.CeilDiv(len(y), slideOutputs)
	parallel.For(env, blocks, Nanos[T](1, min(len(y), slideOutputs), len(weights)), func(lo, hi int) {
		partial, buf := borrow[T](slideOutputs)
		for i := lo * slideOutputs; i < min(hi*slideOutputs, len(y)); i += slideOutputs {
			sums := y[i:min(i+slideOutputs, len(y))]
			slide(sums, x, weights[:min(slideTerms, len(weights))], first+i)
			for k := slideTerms; k < len(weights); k += slideTerms {
				env.Poll()
				if slide(partial[:len(sums)], x, weights[k:min(k+slideTerms, len(weights))], first+i+k) {
					AddRows(sums, []T{1}, partial, 0, 0)
				}
			}
		}
		buf.release()
	})
}

// slide is Correlate for one block. It reports whether any term lay within x.
func slide[T scalar](y, x, weights []T, first int) bool {
	clear(y)
	start, end := max(0, 1-len(y)-first), min(len(weights), len(x)-first)
	for k := start; k < end; {
		lo, hi, terms := max(0, -first-k), min(len(y), len(x)-first-k), 1
		if hi-lo == len(y) {
			terms = min(end, len(x)-len(y)-first+1) - k
		}
		AddRows(y[lo:hi], weights[k:k+terms], x, first+k+lo, 1)
		k += terms
	}
	return start < end
}
