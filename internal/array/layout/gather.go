package layout

// An index with arrays in it gathers one block for each element of those arrays, which broadcast
// together. This file says how NumPy lays out the result, for calls and for traces alike.

// A GatherAxis finds where the axes of the index arrays stand among the block's: where those
// arrays stand in the index, or first if anything but integers parts them.
type GatherAxis struct {
	At   int
	next int // the number after that of the last index noted
}

// Note takes index number i, which is an array or an integer and follows so many axes of the block.
func (g *GatherAxis) Note(i, blockAxes int) {
	if g.next == 0 {
		g.At = blockAxes
	} else if g.next != i {
		g.At = 0
	}
	g.next = i + 1
}

// GatherOrder returns the order of a result in which ndim axes of index arrays stand from axis at on:
// block after block, each in the order of its own memory.
func GatherOrder(at, ndim int, blockStrides []int) Order {
	order := make(Order, 0, ndim+len(blockStrides))
	for i := range ndim {
		order = append(order, at+i)
	}
	for _, axis := range ByStride(blockStrides) {
		if axis >= at {
			axis += ndim
		}
		order = append(order, axis)
	}
	return order
}

// GatherFollowsIndex reports whether reading an array of ndim axes with so many indices is the
// exception to GatherOrder, whose result is laid out as its index array is.
func GatherFollowsIndex(ndim, indices int) bool { return ndim == 1 && indices == 1 }
