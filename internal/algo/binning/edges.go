// Package binning finds the intervals in which numbers lie, for histograms and
// interpolation, and adds up what falls into each.
package binning

import (
	"math"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
)

// Edges ranks numbers among ascending edges. If those are about evenly spaced, a number
// need only be compared with the nearest. Otherwise a guide divides the edges' range into
// equal cells and records the first edge of each. The cell of a number never falls as
// the number grows, so only the edges in its own cell need comparing.
type Edges struct {
	edges         []float64
	guide         []int // nil for even edges
	origin, scale float64
	lastCell      float64
}

// newEdges prepares for ranking about n numbers among at least one edge.
// NaNs may end the edges, and never count.
// Edges out of order give ranks that are in range, but mean nothing.
func newEdges(env *core.Env, edges []float64, n int) *Edges {
	for len(edges) > 1 && math.IsNaN(edges[len(edges)-1]) {
		edges = edges[:len(edges)-1]
	}
	e := &Edges{edges: edges, guide: []int{0, len(edges) - 1}}
	if len(edges) < 4 || n < max(len(edges)/16, 32) {
		return e
	}
	low, high := edges[0], edges[len(edges)-1]
	e.origin, e.scale = low, float64(len(edges)-1)/(high-low)
	if e.even() {
		e.guide = nil
		return e
	}
	if math.IsInf(low, 0) {
		low = edges[1]
	}
	if math.IsInf(high, 0) {
		high = edges[len(edges)-2]
	}
	// Spare cells part uneven edges, as long as the guide stays in the cache.
	cells := max(len(edges), min(8*len(edges), 1<<15))
	e.origin, e.scale, e.lastCell = low, float64(cells)/(high-low), float64(cells)
	e.guide = core.Scratch[int](env, cells+2)
	for _, edge := range edges[:len(edges)-1] { // so that every cell starts at an edge
		e.guide[e.cell(edge)+1]++
	}
	for i := range e.guide[1:] {
		e.guide[i+1] += e.guide[i]
	}
	return e
}

// even reports whether each edge is the nearest to itself.
func (e *Edges) even() bool {
	for i, edge := range e.edges {
		if !(math.Abs(float64((edge-e.origin)*e.scale)-float64(i)) < 0.25) {
			return false
		}
	}
	return true
}

func (e *Edges) cell(x float64) int {
	at := (x - e.origin) * e.scale
	if at > 0 && at < e.lastCell {
		return int(at)
	}
	if at > 0 {
		return int(e.lastCell)
	}
	return 0
}

// Rank stores how many edges are at most each number: none, for a NaN.
func (e *Edges) Rank(ranks []int, numbers []float64) {
	if e.guide == nil {
		e.rankEvenly(ranks, numbers)
		return
	}
	edges, guide, last := e.edges, e.guide, e.edges[len(e.edges)-1]
	ranks = ranks[:len(numbers)]
	for i, x := range numbers {
		cell := e.cell(x)
		rank := guide[cell]
		for n := guide[cell+1] - rank; n > 1; {
			half := n / 2
			rank += half & -arith.OneIf(edges[rank+half] <= x)
			n -= half
		}
		rank += arith.OneIf(edges[rank] <= x)
		if last <= x {
			rank = len(edges)
		}
		ranks[i] = rank
	}
}

func (e *Edges) rankEvenly(ranks []int, numbers []float64) {
	edges, origin, scale := e.edges, e.origin, e.scale
	first, last := edges[0], edges[len(edges)-1]
	ranks = ranks[:len(numbers)]
	for i, x := range numbers {
		if x >= first && x < last {
			nearest := int((x-origin)*scale + 0.5)
			ranks[i] = nearest + arith.OneIf(edges[nearest] <= x)
		} else {
			ranks[i] = len(edges) & -arith.OneIf(last <= x)
		}
	}
}
