package ir

import (
	"math"
	"slices"
	"unsafe"
)

// MaxOperands is the most operands that a kernel may have.
const MaxOperands = 32

// AnyStep marks an operand whose step is known only at run time.
const AnyStep = math.MinInt32

// An Operand is an array that a kernel reads or writes, at any alignment. A kernel
// writes only the bytes that it stores, and reads only from the first byte of a
// row's lowest element to the last byte of its highest.
type Operand struct {
	Size   int  // bytes in an element
	Step   int  // bytes between the columns of a row: Size if contiguous, 0 if broadcast, another constant, or AnyStep
	Stream bool // stores should bypass the cache
}

// An Arg locates an operand for one run.
type Arg struct {
	Ptr       unsafe.Pointer // row 0, column 0
	Row, Step int            // bytes between rows, and between columns
}

// A Mode says how a kernel goes along a row. Rows always run in order, and each
// sees the stores of those before it.
type Mode uint8

// The modes.
const (
	// Map runs each column exactly once, many at a time. A stored operand may be the
	// very same memory as a loaded one; Body's loads come before its stores.
	Map Mode = iota
	// Serial runs one column at a time, in order. An operand with Step 0 that is loaded
	// and stored without a run-time offset aliases no other, and may stay in a register.
	Serial
	// Fold combines the Yields of the columns in any order and grouping.
	Fold
	// Pairwise combines them as NumPy sums, with Lanes accumulators. Fewer than Lanes
	// columns are combined in order. Up to 16*Lanes, column i goes to accumulator
	// i%Lanes, these combine as ((0+1)+(2+3))+((4+5)+(6+7)), and the last cols%Lanes
	// columns follow in order. More split at cols/2, rounded down to a multiple of Lanes.
	Pairwise
)

// A Kernel is a loop over rows × columns elements, both at least 1.
type Kernel struct {
	Name     string // for profilers; it may be empty
	Mode     Mode
	Operands []Operand
	Body     *Trace // one element

	// Fold and Pairwise only. Body yields n values and stores nothing.
	Combine *Trace // Params 0…n-1 are the left side and n…2n-1 the right; it yields n values
	Finish  *Trace // runs once a row on the result, Params 0…n-1; it loads and stores operands with Step 0
	Lanes   int    // 8, or 4 for complex numbers
}

// PairwiseLeaf combines from 1 to 16*lanes columns as Pairwise does.
func PairwiseLeaf[T any](columns []T, lanes int, combine func(x, y T) T) T {
	if len(columns) < lanes {
		lanes = 1
	}
	whole := len(columns) - len(columns)%lanes
	totals := slices.Clone(columns[:lanes])
	for i := lanes; i < whole; i++ {
		totals[i%lanes] = combine(totals[i%lanes], columns[i])
	}
	for len(totals) > 1 {
		totals = append(totals[2:], combine(totals[0], totals[1]))
	}
	for _, x := range columns[whole:] {
		totals[0] = combine(totals[0], x)
	}
	return totals[0]
}
