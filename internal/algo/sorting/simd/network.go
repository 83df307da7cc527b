package simd

import (
	"math"
	"slices"
)

// A network is a bitonic sort of the keys in some registers. Each bit of a key's rank is
// held either by the number of its register or by that of its lane. Comparing across a
// register bit needs no shuffle, so a lane bit trades places with a register bit before
// its turn, and stays there until the place is needed.
type network[R any] struct {
	isa               networkISA[R]
	key               int // in bytes
	rows, free        []R
	rowBits, laneBits []int // which bit of the rank each holds
}

// A networkISA is the instructions of a network, on registers of type R.
type networkISA[R any] interface {
	Load(n *network[R], vectors int)
	Store(n *network[R])
	// Order leaves the lesser keys of a and b in low, and the greater in b.
	Order(n *network[R], low, a, b R)
	// Permute fills each lane of the rows from the lane source(lane). It may use indices.
	Permute(indices R, rows []R, source func(lane int) int)
	// Interleave cuts a and b into pieces of so many bytes. It alternates their even pieces
	// in even, and their odd pieces in odd.
	Interleave(even, odd, a, b R, piece int)
}

// sortInRegisters sorts count keys, which fill more than half of the given number of vectors if
// that is above 2. The rest is padded with the largest key.
func sortInRegisters[R any](isa networkISA[R], register func(int) R, vectors, lanes, key int) {
	n := &network[R]{isa: isa, key: key}
	for i := range vectors + 5 {
		n.free = append(n.free, register(i))
	}
	for bit := 0; 1<<bit < vectors*lanes; bit++ {
		if 1<<bit < vectors {
			n.rowBits = append(n.rowBits, bit)
		} else {
			n.laneBits = append(n.laneBits, bit)
		}
	}
	isa.Load(n, vectors)
	n.sortColumns()
	n.mergeLanes()
	n.transpose()
	isa.Store(n)
}

func (n *network[R]) take() R {
	r := n.free[0]
	n.free = n.free[1:]
	return r
}

func (n *network[R]) release(registers ...R) { n.free = append(n.free, registers...) }

// sortedRow returns the register that ends with vector i of the sorted keys.
func (n *network[R]) sortedRow(i int) R { return n.rows[gather(i<<len(n.laneBits), n.rowBits)] }

// gather returns the number whose bit i is the bit held[i] of rank.
func gather(rank int, held []int) (number int) {
	for i, bit := range held {
		number |= rank >> bit & 1 << i
	}
	return number
}

// order leaves the lesser keys of two rows in the first, and the greater in the second.
func (n *network[R]) order(i, j int) {
	a, b, low := n.rows[i], n.rows[j], n.take()
	n.isa.Order(n, low, a, b)
	n.rows[i] = low
	n.release(a)
}

// sortColumns sorts each lane across the rows, by Batcher's odd-even merges.
func (n *network[R]) sortColumns() {
	for half := 1; half < len(n.rows); half *= 2 {
		for gap := half; gap > 0; gap /= 2 {
			for i := range len(n.rows) - gap {
				if i/(2*half) == (i+gap)/(2*half) && i&gap == gap%half {
					n.order(i, i+gap)
				}
			}
		}
	}
}

// mergeLanes doubles the length of the sorted runs until there is one.
func (n *network[R]) mergeLanes() {
	var turns []int
	for _, top := range n.laneBits {
		for bit := top; bit >= 0; bit-- {
			turns = append(turns, bit)
		}
	}
	for t, bit := range turns {
		if lane := slices.Index(n.laneBits, bit); lane >= 0 {
			n.trade(n.neededLast(turns[t:]), lane)
		}
		step := 1 << slices.Index(n.rowBits, bit)
		if t == 0 || turns[t-1] == 0 {
			n.reverseUpperRuns(bit, step)
		}
		for i := range n.rows {
			if i&step == 0 {
				n.order(i, i|step)
			}
		}
	}
}

// neededLast returns the register bit whose next turn is furthest away.
func (n *network[R]) neededLast(turns []int) int {
	wait := func(bit int) int {
		if t := slices.Index(turns, bit); t >= 0 {
			return t
		}
		return math.MaxInt - bit // low bits belong in the lanes at the end
	}
	return slices.Index(n.rowBits, slices.MaxFunc(n.rowBits, func(a, b int) int { return wait(a) - wait(b) }))
}

// reverseUpperRuns makes each pair of runs of 1<<bit keys bitonic. The upper runs are in
// the rows whose number has step set.
func (n *network[R]) reverseUpperRuns(bit, step int) {
	rowFlip, laneFlip := gather(1<<bit-1, n.rowBits), gather(1<<bit-1, n.laneBits)
	var upper []R
	for i, row := range slices.Clone(n.rows) {
		if i&step != 0 {
			n.rows[i^rowFlip] = row
			upper = append(upper, row)
		}
	}
	if laneFlip != 0 {
		n.permute(upper, func(lane int) int { return lane ^ laneFlip })
	}
}

func (n *network[R]) permute(rows []R, source func(lane int) int) {
	indices := n.take()
	n.isa.Permute(indices, rows, source)
	n.release(indices)
}

// transpose puts the low bits of the rank in the lanes, as they are in memory.
func (n *network[R]) transpose() {
	for lane, bit := range n.laneBits {
		if bit >= len(n.laneBits) {
			row := slices.Index(n.rowBits, lane)
			if row < 0 {
				row = slices.Index(n.rowBits, slices.Min(n.rowBits))
			}
			n.trade(row, lane)
		}
	}
	if !slices.IsSorted(n.laneBits) {
		n.permute(n.rows, func(lane int) int { return gather(lane, n.laneBits) })
	}
}

// trade swaps what a register bit and a lane bit hold.
func (n *network[R]) trade(rowBit, laneBit int) {
	n.rowBits[rowBit], n.laneBits[laneBit] = n.laneBits[laneBit], n.rowBits[rowBit]
	for i := range n.rows {
		if j := i | 1<<rowBit; i != j {
			a, b := n.rows[i], n.rows[j]
			n.rows[i], n.rows[j] = n.take(), n.take()
			n.isa.Interleave(n.rows[i], n.rows[j], a, b, n.key<<laneBit)
			n.release(a, b)
		}
	}
}
