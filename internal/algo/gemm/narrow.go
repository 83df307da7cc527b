package gemm

import (
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/jit/ir"
)

// A vector uses each weight once, so writing tiles costs it as much as the product. For the
// usual forms of weights, kernels convert them in registers instead.

// narrowGroup is the number of weights that those kernels take in one step.
const narrowGroup = groupBytes / 4

// The ways in which scales apply to lines of weights, which are the rows that Fill would give.
const (
	unscaled = iota
	scaledAlong
	scaledByLine
)

// narrowLines describes lines of weights to a kernel. Distances are in bytes.
type narrowLines struct {
	y, x            unsafe.Pointer
	weights, scales unsafe.Pointer
	lines, length   int // a multiple of narrowGroup
	line, scaleLine int // to the next line of weights, and of scales
	scaling         int

	// A dot product goes on with these float32s, line after line.
	tail      unsafe.Pointer
	tailBytes int
}

// narrowKernels are DotRows and AddRows for one dtype of weights.
type narrowKernels struct{ dots, add func(*narrowLines) }

type narrowWeights struct {
	narrowKernels
	first narrowLines
	size  int
}

// SetWeights says that the elements that Fill gives are weights of dtype dt as float32, times
// float32 scales unless their Ptr is nil.
func (s *Source) SetWeights(dt dtype.DType, weights, scales ir.Arg) {
	n := narrowWeights{narrowKernelsFor(dt), narrowLines{weights: weights.Ptr, line: weights.Row, scales: scales.Ptr, scaleLine: scales.Row}, dt.ItemSize()}
	switch {
	case n.dots == nil || weights.Step != n.size:
		return
	case scales.Ptr == nil:
	case scales.Step == 0:
		n.first.scaling = scaledByLine
	case scales.Step == 4 && scales.Row == 0:
		n.first.scaling = scaledAlong
	default:
		return
	}
	s.narrow = n
}

// at returns the lines that start at element j of line i.
func (n *narrowWeights) at(i, j int) narrowLines {
	l := n.first
	l.weights = unsafe.Add(l.weights, i*l.line+j*n.size)
	if l.scaling == scaledAlong {
		l.scales = unsafe.Add(l.scales, 4*j)
	}
	if l.scaling != unscaled {
		l.scales = unsafe.Add(l.scales, i*l.scaleLine)
	}
	return l
}

// narrowDots sets y to the dot products of x with the rows of the block m of the source.
func (s sourced[T]) narrowDots(y, x, buffer []T, m Matrix[T]) {
	whole := len(x) &^ (narrowGroup - 1)
	tail := len(x) - whole
	for i, step := 0, len(buffer)/max(tail, 1); i < len(y); i += step {
		l := s.narrow.at(m.Offset/m.RowStride+i, m.Offset%m.RowStride)
		l.y, l.x, l.lines, l.length = unsafe.Pointer(&y[i]), unsafe.Pointer(&x[0]), min(step, len(y)-i), whole
		if l.tail, l.tailBytes = unsafe.Pointer(&buffer[0]), 4*tail; tail > 0 {
			s.tile(buffer, m.Block(i, whole, l.lines, tail))
		}
		s.narrow.dots(&l)
	}
}

// narrowAdd adds to y the rows of the block m of the source, each times its element of x.
// It returns how many elements of y it has done.
func (s sourced[T]) narrowAdd(y, x []T, m Matrix[T]) int {
	whole := len(y) &^ (narrowGroup - 1)
	if s.narrow.add == nil || whole == 0 {
		return 0
	}
	l := new(narrowLines)
	for i := 0; i < len(x); i += combineRows {
		*l = s.narrow.at(m.Offset/m.RowStride+i, m.Offset%m.RowStride)
		l.y, l.x, l.lines, l.length = unsafe.Pointer(&y[0]), unsafe.Pointer(&x[i]), min(combineRows, len(x)-i), whole
		s.narrow.add(l)
	}
	return whole
}
