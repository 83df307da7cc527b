package neon

import (
	"unsafe"

	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
)

// Rows is a matrix A, and two vectors.
type Rows struct {
	Y, A, X              unsafe.Pointer
	Count, Stride, Bytes int
}

// The registers of the fields of Rows, and others that its kernels use.
var (
	y, matrix, x, count, stride, bytes = a64.Reg(1), a64.Reg(2), a64.Reg(3), a64.Reg(4), a64.Reg(5), a64.Reg(6)
	inRow, inVector, left              = a64.Reg(7), a64.Reg(8), a64.Reg(9)
)

// Dots sets each element of Y to the dot product of X with a row.
func (k *Kernels) Dots(r *Rows) { k.code.Call(k.dots, unsafe.Pointer(r), 0, 0, 0) }

func (g *generator) dots() {
	g.arguments(y, matrix, x, count, stride, bytes)
	g.repeat(count, func() {
		g.clear(0, 8)
		g.startRow(bytes)
		g.addProducts(128)
		g.finishDot()
	})
}

// addProducts sums, in the vectors from 0 on, so many bytes at a time of those that are left.
func (g *generator) addProducts(width int) {
	const fromRow, fromVector = 8, 16
	g.consume(left, width, func() {
		g.load(fromRow, inRow, 0, width)
		g.load(fromVector, inVector, 0, width)
		for i := range vectors(width) {
			g.float(a64.Vfmla, a64.Reg(i), a64.Reg(fromRow+i), a64.Reg(fromVector+i))
		}
		g.advance(inRow, width)
		g.advance(inVector, width)
	})
}

// finishDot folds eight vectors of sums, takes in the last elements, and moves on to the next row.
func (g *generator) finishDot() {
	g.addInto(0, 4, 4)
	g.addInto(0, 2, 2)
	g.addProducts(32)
	g.addInto(0, 1, 1)
	for lanes := vectorBytes / g.size; lanes > 1; lanes /= 2 {
		g.float(a64.Vfaddp, a64.Reg(0), a64.Reg(0), a64.Reg(0))
	}
	g.addProducts(g.size)
	g.float(a64.Vstr, a64.Reg(0), a64.Advancing(y, g.size))
	g.Emit(a64.Add, matrix, matrix, stride)
}

// Combine adds each row to Y in turn, times its weight in X.
func (k *Kernels) Combine(r *Rows) { k.code.Call(k.combine, unsafe.Pointer(r), 0, 0, 0) }

func (g *generator) combine() {
	const fromRow, weight = 8, 16
	g.arguments(y, matrix, x, count, stride, bytes)
	for _, width := range [...]int{128, 32, g.size} {
		g.consume(bytes, width, func() {
			g.load(0, y, 0, width)
			g.startRow(count)
			g.repeat(left, func() {
				g.float(a64.Vldr, a64.Reg(weight), a64.Advancing(inVector, g.size))
				g.load(fromRow, inRow, 0, width)
				for i := range vectors(width) {
					g.addScaled(i, fromRow+i, weight)
				}
				g.Emit(a64.Add, inRow, inRow, stride)
			})
			g.store(0, y, 0, width)
			g.advance(y, width)
			g.advance(matrix, width)
		})
	}
}

// Spread adds Y to each row, times its weight in X. It is for float64.
func (k *Kernels) Spread(r *Rows) { k.code.Call(k.spread, unsafe.Pointer(r), 0, 0, 0) }

func (g *generator) spread() {
	const fromVector, weight = 8, 16
	g.arguments(y, matrix, x, count, stride, bytes)
	g.repeat(count, func() {
		g.float(a64.Vldr, a64.Reg(weight), a64.Advancing(x, g.size))
		g.Emit(a64.Mov, inRow, matrix)
		g.Emit(a64.Mov, inVector, y)
		g.Emit(a64.Mov, left, bytes)
		for _, width := range [...]int{64, vectorBytes, g.size} {
			g.consume(left, width, func() {
				g.load(0, inRow, 0, width)
				g.load(fromVector, inVector, 0, width)
				for i := range vectors(width) {
					g.addScaled(i, fromVector+i, weight)
				}
				g.store(0, inRow, 0, width)
				g.advance(inRow, width)
				g.advance(inVector, width)
			})
		}
		g.Emit(a64.Add, matrix, matrix, stride)
	})
}

// Cross stores 64 bytes at Y: the sums of the products of A with X, and with X swapped in
// pairs. Bytes is a multiple of 64.
func (k *Kernels) Cross(r *Rows) { k.code.Call(k.cross, unsafe.Pointer(r), 0, 0, 0) }

func (g *generator) cross() {
	const width, straight, swapped, fromRow, fromVector = 64, 0, 4, 8, 12
	g.arguments(y, matrix, x, count, stride, bytes)
	g.clear(0, 8)
	g.consume(bytes, width, func() {
		g.load(fromRow, matrix, 0, width)
		g.load(fromVector, x, 0, width)
		for i := range vectors(width) {
			a, b := a64.Reg(fromRow+i), a64.Reg(fromVector+i)
			g.float(a64.Vfmla, a64.Reg(straight+i), a, b)
			if g.size == 8 {
				g.Emit(a64.Vext, b, b, b, a64.Imm(8))
			} else {
				g.float(a64.Vrev64, b, b)
			}
			g.float(a64.Vfmla, a64.Reg(swapped+i), a, b)
		}
		g.advance(matrix, width)
		g.advance(x, width)
	})
	for i, sums := range [...]int{straight, swapped} {
		g.addInto(sums, sums+2, 2)
		g.store(sums, y, i*width/2, width/2)
	}
}
