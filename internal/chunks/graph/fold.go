package graph

import (
	"cmp"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/chunks/dataset"
	"github.com/numjit/numjit/internal/chunks/grid"
)

// The reducers of Fold, beside the ufuncs that have their own name and one state.
const (
	Moments    = "moments"    // the count, a pivot near the mean, the mean less that, and the sum of squared deviations
	NaNMoments = "nanmoments" // the same of the elements that are not NaN
	ArgMax     = "argmax"     // the extreme and its position
	ArgMin     = "argmin"
	Product    = "matmul"    // of two arguments whose last axes are (i, k, 1) and (1, k, j)
	Histogram  = "histogram" // of the first argument, weighed by a second if there are three, between the edges in the last
)

// A Loop says how a fold goes through its arguments. The reduced axes are cut into blocks, in
// C order, and so many blocks are a group. A reducer makes states of each block, and merges
// those of a group from first to last. The fold's first axis numbers the groups, and the others
// are the domain's, with 1 for those that are reduced.
type Loop struct {
	Domain []int          `json:"domain"` // the shape to which the arguments broadcast
	Axes   layout.AxisSet `json:"axes"`
	Block  []int          `json:"block"` // 1 along the axes that are kept
	Piece  []int          `json:"piece"` // Block, or the parts in which it is taken if memory is short
	Group  int            `json:"group"`

	// Merges says that the arguments are the states of another fold, whose groups are the blocks.
	// Their first axis is the reduced one, and gives way to the new groups.
	Merges bool `json:"merges,omitempty"`
}

// Blocks returns the grid of blocks.
func (l *Loop) Blocks() grid.Grid {
	shape := slices.Clone(l.Domain)
	for axis := range shape {
		if !l.Axes.Has(axis) {
			shape[axis] = 1
		}
	}
	return grid.Grid{Shape: shape, Cell: l.Block}
}

// Groups returns the number of groups.
func (l *Loop) Groups() int { return arith.CeilDiv(l.Blocks().Len(), l.Group) }

// Reduce returns the states of a reducer over some axes of a domain, which keep length 1. No
// reduced axis may be empty.
func Reduce(op string, domain []int, axes layout.AxisSet, states []dtype.DType, args ...*Node) []*Node {
	broadcast := args
	if op == Histogram {
		broadcast = args[:len(args)-1]
	}
	chunks := leadingChunks(domain, broadcast)
	if op == Product {
		square(chunks, domain)
	}
	block := grid.Complete(chunks, domain, chunkSize)
	shape := slices.Clone(domain)
	for axis := range domain {
		if axes.Has(axis) {
			shape[axis], chunks[axis] = 1, 1
		} else {
			block[axis] = 1
		}
	}
	if op == Histogram {
		chunks[len(chunks)-1] = domain[len(domain)-1]
	}
	loop := &Loop{Domain: domain, Axes: axes, Block: block, Piece: block}
	loop.Group = loop.Blocks().Len()
	types := make([]dataset.DType, len(states))
	results := make([]*Node, len(states))
	for i, dt := range states {
		n := newNode(Fold, dt, append([]int{1}, shape...), args...)
		types[i], n.Op, n.Result, n.States, n.Loop, n.Chunks = n.DType, op, i, types, loop, append([]int{1}, chunks...)
		results[i] = n.boundChunks().Index(0)
	}
	return results
}

// square evens out the thin blocks of a product, whose last axes are (i, k, j). Each matrix is gone
// through once for every block along the axis that it lacks, so a copy to square chunks soon pays.
func square(chunks, domain []int) {
	const side = 1 << 10
	stack := len(domain) - 3
	lengths, old, even := domain[stack:], chunks[stack:], make([]int, 3)
	if slices.Contains(domain, 0) {
		return
	}
	for axis, n := range old {
		aim := side
		if axis == 1 {
			aim = chunkSize / min(max(lengths[0], lengths[2]), side)
		}
		if 0 < n && n < aim && aim < lengths[axis] {
			aim = grid.Floor(aim, n)
		}
		even[axis] = min(aim, lengths[axis])
	}
	traffic := func(block []int, copies int) (total float64) { // as a share of the domain
		for axis, n := range lengths {
			total += float64(arith.CeilDiv(n, cmp.Or(block[axis], even[axis]))+copies) / float64(n)
		}
		return total
	}
	if 2*traffic(even, 2) < traffic(old, 0) {
		copy(old, even)
		copy(chunks, grid.Slab(grid.Complete(chunks[:stack], domain[:stack], 1), chunkSize*slices.Min(even)/layout.Size(even)))
	}
}

// IsSibling reports whether two folds are states of the same reducer.
func (n *Node) IsSibling(m *Node) bool {
	return n.Op == m.Op && n.Loop == m.Loop && slices.Equal(n.Args, m.Args) && slices.Equal(n.States, m.States)
}
