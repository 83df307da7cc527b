package gemm

import (
	"unsafe"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/engine/parallel"
)

const (
	blockDepth  = 256 // terms summed in registers; it fixes the bits of the result
	blockRows   = 1008
	blockPanels = 16 // panels of B in the cache at once
	stripRows   = 6
	// A matrix that spans at most smallBytes is read where it lies.
	smallBytes = 16 << 10
	// A product that takes less than briefNanos is not cut into blocks.
	briefNanos = 100_000
)

// level is the instruction set of the kernels.
var level = startingLevel()

// startingLevel maps no code for the portable level, as some systems kill a program that tries.
func startingLevel() cpu.Level {
	if cpu.Active != cpu.Portable && loadKernels() {
		return cpu.Active
	}
	return cpu.Portable
}

// panelCols returns the width of a tile of C: two vectors, or four of NEON's.
func panelCols[T scalar]() int {
	if level == cpu.AVX512 {
		return 128 / sizeOf[T]()
	}
	return 64 / sizeOf[T]()
}

// mulMatrices computes a product whose c has contiguous rows.
func mulMatrices[T scalar](p *product[T]) {
	if p.a.Cols <= blockDepth && p.nanos() < briefNanos && readsA(p) && readsB(p) {
		mulPanels(p, p.a, stripRows*p.a.RowStride, p.b, panelCols[T]())
		return
	}
	if p.isSymmetric() {
		mulSymmetric(*p)
		return
	}
	rows, cols := blockRows, blockPanels*panelCols[T]()
	if !readsA(p) {
		rows, cols = rows/2, 4*cols // each block packs its own rows of A
	}
	rows, cols = evenly(p.c.Rows, rows, stripRows), evenly(p.c.Cols, cols, panelCols[T]())
	if threads := parallel.Workers(p.nanos()); threads > 1 {
		for arith.CeilDiv(p.c.Rows, rows)*arith.CeilDiv(p.c.Cols, cols) < 3*threads && max(rows, cols) > max(64, panelCols[T]()) {
			if rows > cols {
				rows = arith.RoundUp(rows/2, stripRows)
			} else {
				cols = arith.RoundUp(arith.CeilDiv(cols, 2), panelCols[T]())
			}
		}
	}
	eachBlock(*p, rows, cols, mulBlock[T])
}

// isSymmetric reports whether p is a matrix times its own transpose, and large enough to gain by that.
func (p *product[T]) isSymmetric() bool {
	a, b := &p.a, &p.b
	return p.mode == Set && p.c.Rows == p.c.Cols && p.c.Rows >= 128 && a.Cols >= 32 &&
		a.RowStride == b.ColStride && a.ColStride == b.RowStride && a.At(0, 0) == b.At(0, 0)
}

// mulSymmetric computes the blocks on and above the diagonal, and mirrors them.
func mulSymmetric[T scalar](p product[T]) {
	n := p.c.Rows
	side := min(arith.RoundUp(n/4, 32), 256)
	count := arith.CeilDiv(n, side)
	share(p.env, count*(count+1)/2, p.nanos()/2, func(t int) {
		i, j := t, 0 // block t, counted down each column of the upper triangle in turn
		for ; i > j; j++ {
			i -= j + 1
		}
		block := p.block(i*side, j*side, side, side)
		mulBlock(block)
		if i != j {
			Copy(p.c.Block(j*side, i*side, block.c.Cols, block.c.Rows), block.c.T())
		}
	})
}

// readsA reports whether the kernel is better off reading A where it lies than from a packed copy.
func readsA[T scalar](p *product[T]) bool {
	return p.c.Cols <= panelCols[T]() || isSmall[T](p.a.Cols, p.a.ColStride) || p.a.ColStride == 1
}

// readsB is readsA for B.
func readsB[T scalar](p *product[T]) bool {
	return p.b.rowMajor() && (p.c.Cols == 1 || p.c.Rows == 1 || p.b.Rows <= 4 || isSmall[T](p.b.Rows, p.b.RowStride) || isMedium(p))
}

// isMedium reports whether all of B stays in the second-level cache, and is used too seldom to pay for packing.
func isMedium[T scalar](p *product[T]) bool {
	const mediumBytes, fewRows = 128 << 10, 128
	return p.c.Rows <= fewRows && p.b.Rows*max(p.b.RowStride, -p.b.RowStride)*sizeOf[T]() <= mediumBytes
}

// isSmall reports whether one run of terms, stride elements apart, stays in the first-level cache.
func isSmall[T scalar](depth, stride int) bool {
	return min(depth, blockDepth)*max(stride, -stride)*sizeOf[T]() <= smallBytes
}

// mulBlock computes one thread's block of a product.
func mulBlock[T scalar](p product[T]) {
	width, depth := panelCols[T](), min(p.a.Cols, blockDepth)
	cols := evenly(p.c.Cols, blockPanels*width, width)
	var packedA, packedB []T
	var buf *buffer
	if !readsA(&p) {
		packedA, buf = borrow[T](arith.RoundUp(p.c.Rows, stripRows) * depth)
		defer buf.release()
	}
	if !readsB(&p) {
		packedB, buf = borrow[T](cols * depth)
		defer buf.release()
	}
	for k := 0; k < p.a.Cols; k += blockDepth {
		p.env.Poll()
		run := p.terms(k, blockDepth)
		a, aStrip := run.a, stripRows*run.a.RowStride
		if packedA != nil {
			a, aStrip = pack(packedA, a.T(), stripRows).T(), stripRows*a.Cols
		}
		for j := 0; j < p.c.Cols; j += cols {
			block := run.block(0, j, p.c.Rows, cols)
			b, bPanel := block.b, width
			if packedB != nil {
				b, bPanel = pack(packedB, b, width), width*b.Rows
			}
			mulPanels(&block, a, aStrip, b, bPanel)
		}
	}
}

// pack copies m into dst as panels of the given width, one after another, and returns the first.
func pack[T scalar](dst []T, m Matrix[T], width int) Matrix[T] {
	j := 0
	if m.ColStride == 1 {
		j = m.Cols - m.Cols%width
		packRows(dst, m.Block(0, 0, m.Rows, j), width)
	}
	for ; j < m.Cols; j += width {
		cols := min(width, m.Cols-j)
		Copy(Matrix[T]{dst, j * m.Rows, m.Rows, cols, width, 1}, m.Block(0, j, m.Rows, cols))
	}
	return Dense(dst, m.Rows, width)
}

// packRows is pack for contiguous rows that fill whole panels.
func packRows[T scalar](dst []T, m Matrix[T], width int) {
	switch width * sizeOf[T]() {
	case 6:
		packPieces[[6]byte](dst, m, width)
	case 12:
		packPieces[[12]byte](dst, m, width)
	case 24:
		packPieces[[24]byte](dst, m, width)
	case 48:
		packPieces[[48]byte](dst, m, width)
	case 64:
		packPieces[[64]byte](dst, m, width)
	default:
		packPieces[[128]byte](dst, m, width)
	}
}

// packPieces moves pieces whose size the compiler knows. It takes a few rows at a time, as
// the panels lie a multiple of the page apart and so compete for one set of the cache.
func packPieces[Piece any, T scalar](dst []T, m Matrix[T], width int) {
	const group = 8
	stride := m.RowStride * sizeOf[T]()
	for k := 0; k < m.Rows; k += group {
		rows := min(group, m.Rows-k)
		for j := 0; j < m.Cols; j += width {
			from, to := unsafe.Pointer(m.At(k, j)), unsafe.Pointer(&dst[j*m.Rows+k*width])
			pieces := unsafe.Slice((*Piece)(to), rows)
			for i := range pieces {
				pieces[i] = *(*Piece)(unsafe.Add(from, i*stride))
			}
		}
	}
}

// A strip describes up to six rows of a product to a kernel. Distances are in bytes.
type strip struct {
	a, b, c       unsafe.Pointer
	rows, depth   int
	panels        int
	aRow, aStep   int // to the next row of A, and to the next term
	bPanel, bStep int // to the next panel of B, and to the next term
	cRow          int
	sign          uint64 // holds the element that scales an update: 1 or -1
	mode          Mode
}

// mulPanels computes at most blockDepth terms of p, taking them from a, whose strips
// are aStrip elements apart, and from b, whose panels are bPanel apart.
func mulPanels[T scalar](p *product[T], a Matrix[T], aStrip int, b Matrix[T], bPanel int) {
	size, width := sizeOf[T](), panelCols[T]()
	s := strip{
		depth: p.a.Cols, mode: p.mode,
		aRow: a.RowStride * size, aStep: a.ColStride * size,
		bPanel: bPanel * size, bStep: b.RowStride * size,
		cRow: p.c.RowStride * size,
	}
	store((*T)(unsafe.Pointer(&s.sign)), 1, p.mode)
	native := isNative[T]()
	for i := 0; i < p.c.Rows; i += stripRows {
		s.rows = min(stripRows, p.c.Rows-i)
		s.a = unsafe.Pointer(&a.Data[a.Offset])
		s.b, s.c = unsafe.Pointer(&b.Data[b.Offset]), unsafe.Pointer(p.c.At(i, 0))
		if native {
			stripNative(&s, p.c.Cols*size, width*size, size)
		} else {
			stripGo[T](&s, p.c.Cols, width)
		}
		a.Offset += aStrip
	}
}

// isNative reports whether native kernels multiply elements of type T.
func isNative[T scalar]() bool {
	return T(1)/2 != 0 && level != cpu.Portable
}
