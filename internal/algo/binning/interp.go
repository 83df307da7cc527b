package binning

import (
	"math"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/parallel"
)

// A Polyline is a function that is linear between its points, and constant beyond them.
type Polyline struct {
	X, Y        []float64 // at least one point, with X ascending
	Left, Right float64
}

// Sample stores the function's value at each element of vector.
func (p *Polyline) Sample(env *core.Env, values []float64, vector *core.Array) {
	edges := newEdges(env, p.X, len(values))
	parallel.For(env, len(values), 4, func(lo, hi int) {
		r := newReader[float64](vector)
		var ranks [256]int
		for ; lo < hi; lo += block {
			numbers := r.read(lo, min(block, hi-lo))
			for i := 0; i < len(numbers); i += len(ranks) {
				some := numbers[i:min(i+len(ranks), len(numbers))]
				edges.Rank(ranks[:], some)
				p.sample(values[lo+i:], some, ranks[:])
			}
		}
	})
}

func (p *Polyline) sample(values, numbers []float64, ranks []int) {
	xs, ys := p.X, p.Y[:len(p.X)]
	values, ranks = values[:len(numbers)], ranks[:len(numbers)]
	for i, x := range numbers {
		if j := ranks[i]; j > 0 && j < len(xs) && x != xs[j-1] {
			slope := (ys[j] - ys[j-1]) / (xs[j] - xs[j-1])
			if values[i] = float64(slope*(x-xs[j-1])) + ys[j-1]; !math.IsNaN(values[i]) {
				continue
			}
		}
		values[i] = p.special(x, ranks[i])
	}
}

// special serves the numbers that are outside, on a point, or next to an infinite one.
func (p *Polyline) special(x float64, j int) float64 {
	switch {
	case math.IsNaN(x) && len(p.X) == 1:
		return p.Y[0]
	case math.IsNaN(x):
		return x
	case j == 0:
		return p.Left
	case x == p.X[j-1]:
		return p.Y[j-1]
	case j == len(p.X):
		return p.Right
	}
	slope := (p.Y[j] - p.Y[j-1]) / (p.X[j] - p.X[j-1])
	y := float64(slope*(x-p.X[j])) + p.Y[j]
	if math.IsNaN(y) && p.Y[j] == p.Y[j-1] {
		return p.Y[j]
	}
	return y
}
