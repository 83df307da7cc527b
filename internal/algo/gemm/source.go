package gemm

import (
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/profile"
	"github.com/numjit/numjit/internal/engine/parallel"
)

// A Source is an operand that is not in memory in the product's dtype, such as a matrix of narrow
// weights. Its elements are made a tile at a time, in the cache, just before they are used.
// The sums take the order that they would for a dense copy, so the bits are the same.
type Source struct {
	Rows, Cols int
	Transposed bool // the dense copy would lie column after column, and Fill works on its transpose
	Left       bool // it is the first factor

	// Fill stores at dst, row after row, the block of rows × cols elements that starts at (i, j).
	Fill func(dst unsafe.Pointer, i, j, rows, cols int)

	narrow narrowWeights
}

// tileBytes is the size of a tile that is used once, from the first-level cache.
const tileBytes = 8 << 10

// MinSourceSide is the least number of rows, and of columns, of a Source.
const MinSourceSide = maxDepth + 1

// MulSource is MulArrays for a source and a vector or a matrix, of float32 or float64.
func MulSource(env *core.Env, c *core.Array, s *Source, other *core.Array) {
	if profile.Labelling() {
		defer env.RestoreLabels()
		env = env.Labelled("matmul")
	}
	if c.DType() == dtype.Float32 {
		mulSource[float32](env, c, s, other)
	} else {
		mulSource[float64](env, c, s, other)
	}
}

// A sourced product has a Source for a or for b. That Matrix has no Data, but the offset
// and the strides of the dense copy.
type sourced[T scalar] struct {
	*Source
	inA bool
}

func mulSource[T scalar](env *core.Env, c *core.Array, s *Source, other *core.Array) {
	p, virtual := product[T]{env: env}, Dense[T](nil, s.Rows, s.Cols)
	if s.Transposed {
		virtual = Dense[T](nil, s.Cols, s.Rows).T()
	}
	// A vector is a column on the right, and a row on the left.
	if n := other.NDim(); s.Left {
		p.a = virtual
		p.b.view(other, 0, 2*n-3)
		p.c.view(c, 0, 2*n-3)
	} else {
		p.b = virtual
		p.a.view(other, n-2, n-1)
		p.c.view(c, n-2, n-1)
	}
	if c.Size() == 0 {
		return
	}
	run := sourced[T]{s, s.Left != p.orient()}.run
	if p.isDeep() {
		mulInParts(p, run)
	} else {
		run(&p)
	}
}

// tile computes the block m of the source into buffer, and returns it with the same orientation.
func (s sourced[T]) tile(buffer []T, m Matrix[T]) Matrix[T] {
	if m.ColStride != 1 {
		return s.tile(buffer, m.T()).T()
	}
	buffer = buffer[:m.Rows*m.Cols]
	s.Fill(unsafe.Pointer(&buffer[0]), m.Offset/m.RowStride, m.Offset%m.RowStride, m.Rows, m.Cols)
	return Dense(buffer, m.Rows, m.Cols)
}

func (s sourced[T]) run(p *product[T]) {
	size, threads := sizeOf[T](), parallel.Workers(p.nanos())
	switch {
	case p.c.Rows == 1 && p.b.RowStride == 1:
		// Short tasks let the threads finish together, which counts when a model runs many such products in a row.
		eachBlock(*p, 1, min(max(dotsBytes/4/size/p.a.Cols, 1), 1024), s.mulDots)
	case p.c.Rows == 1:
		eachBlock(*p, 1, evenly(p.c.Cols, min(combineBytes/size, arith.CeilDiv(p.c.Cols, threads)), groupBytes/size), s.mulRows)
	case s.inA:
		eachBlock(*p, evenly(p.c.Rows, min(blockRows/4, arith.CeilDiv(p.c.Rows, threads)), stripRows), blockRows, s.mulBlock)
	default:
		width := panelCols[T]()
		eachBlock(*p, blockRows, evenly(p.c.Cols, min(blockPanels*width/2, arith.CeilDiv(p.c.Cols, threads)), width), s.mulBlock)
	}
}

// mulDots is the function of that name, for a source in b.
func (s sourced[T]) mulDots(p product[T]) {
	buffer, buf := borrow[T](max(tileBytes/sizeOf[T](), min(p.a.Cols, longDepth)))
	defer buf.release()
	for k := 0; k < p.a.Cols; k += longDepth {
		p.env.Poll()
		run := p.terms(k, longDepth)
		x, copied := contiguous(run.a)
		viaRow(&run, func(y []T) {
			if s.narrow.dots != nil && len(x) >= narrowGroup {
				s.narrowDots(y, x, buffer, run.b.T())
				return
			}
			for j, step := 0, len(buffer)/len(x); j < len(y); j += step {
				tile := s.tile(buffer, run.b.Block(0, j, len(x), min(step, len(y)-j)))
				dots(y[j:j+tile.Cols], x, &tile)
			}
		})
		copied.release()
	}
}

// mulRows is the function of that name, for a source in b.
func (s sourced[T]) mulRows(p product[T]) {
	buffer, buf := borrow[T](max(tileBytes/sizeOf[T](), combineRows/2*p.c.Cols))
	defer buf.release()
	for k := 0; k < p.a.Cols; k += blockDepth {
		p.env.Poll()
		run := p.terms(k, blockDepth)
		x, copied := contiguous(run.a)
		viaRow(&run, func(y []T) {
			clear(y)
			done := s.narrowAdd(y, x, run.b)
			if y = y[done:]; len(y) == 0 {
				return
			}
			for i, step := 0, len(buffer)/len(y); i < len(x); i += step {
				tile := s.tile(buffer, run.b.Block(i, done, min(step, len(x)-i), len(y)))
				AddRows(y, x[i:i+tile.Rows], tile.Data, 0, len(y))
			}
		})
		copied.release()
	}
}

// mulBlock computes one thread's block of a product of matrices.
func (s sourced[T]) mulBlock(p product[T]) {
	side := p.c.Cols
	if s.inA {
		side = p.c.Rows
	}
	buffer, buf := borrow[T](side * min(p.a.Cols, blockDepth))
	defer buf.release()
	for k := 0; k < p.a.Cols; k += blockDepth {
		run := p.terms(k, blockDepth)
		if s.inA {
			run.a = s.tile(buffer, run.a)
		} else {
			run.b = s.tile(buffer, run.b)
		}
		mulBlock(run)
	}
}
