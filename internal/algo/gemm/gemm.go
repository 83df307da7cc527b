// Package gemm multiplies matrices of any strides.
//
// The product is cut into blocks. A block of B is packed into panels that stay in the
// second-level cache, and strips of six rows of A run along it, mostly from where they lie.
//
// Each element is summed in an order that depends only on the shapes and strides: fused
// multiply-adds along k, from zero, in runs of blockDepth that are then added in turn.
// So every instruction set and every number of threads gives the same bits.
package gemm

import (
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/engine/parallel"
)

// A Mode says what becomes of the old contents of a product's destination.
type Mode uint8

// The modes: c = ab, c += ab and c -= ab.
const (
	Set Mode = iota
	Add
	Subtract
)

// from returns the mode for the part of a sum that starts at depth k.
func (m Mode) from(k int) Mode {
	if m == Set && k > 0 {
		return Add
	}
	return m
}

const (
	// A product of at most fewResults elements and a depth of several longDepth
	// is cut along k, as nothing else gives the threads enough to share.
	fewResults = 64 * 64
	longDepth  = 1 << 14
	maxParts   = 64
)

// Nanos estimates the time of an m×k by k×n product on one thread.
func Nanos[T Number](m, n, k int) float64 {
	x, y, z := float64(m), float64(n), float64(k)
	perTerm := float64(sizeOf[T]()) / 200
	if level == cpu.Portable || T(1)/2 == 0 {
		perTerm = 0.5
	}
	return (x*y*z+4*(x*z+z*y+x*y))*perTerm + 30
}

// Mul combines the product ab into c, which must not overlap a or b and must be
// contiguous along one axis, unless it is a vector.
func Mul[T Number](env *core.Env, c, a, b Matrix[T], mode Mode) {
	if c.Rows == 0 || c.Cols == 0 {
		return
	}
	p := product[T]{env, c, a, b, mode}
	p.orient()
	p.start()
}

// orient transposes the product if that makes c a row or its rows contiguous, and reports whether it did.
func (p *product[T]) orient() bool {
	if p.c.Rows == 1 || p.c.Cols > 1 && p.c.ColStride == 1 {
		return false
	}
	p.c, p.a, p.b = p.c.T(), p.b.T(), p.a.T()
	return true
}

func (p *product[T]) start() {
	if p.a.Cols > 0 && !p.isTiny() {
		p.c.checkBounds()
		p.a.checkBounds()
		p.b.checkBounds()
	}
	if p.isDeep() {
		mulInParts(*p, (*product[T]).run)
		return
	}
	p.run()
}

// isDeep reports whether p is cut along k.
func (p *product[T]) isDeep() bool { return p.a.Cols >= 2*longDepth && p.c.Rows*p.c.Cols <= fewResults }

// isTiny reports whether plain loops finish before a kernel would start.
func (p *product[T]) isTiny() bool { return isTiny(p.c.Rows, p.c.Cols, p.a.Cols) }

func isTiny(rows, cols, depth int) bool { return rows*cols*min(depth, 16) < 16 }

// AddsInOrder reports whether each element of a real product of this shape is one chain
// of fused multiply-adds along k, from zero, whatever the strides. So is each part of a complex
// product of half the depth that has several rows and columns.
func AddsInOrder(rows, cols, depth int) bool {
	const fewestLanes = 4
	return depth < fewestLanes || isTiny(rows, cols, depth) || rows > 1 && cols > 1 && depth <= blockDepth
}

// A product is one call of Mul, or a part of it. Its c is a row or has contiguous rows.
type product[T Number] struct {
	env     *core.Env
	c, a, b Matrix[T]
	mode    Mode
}

func (p *product[T]) run() {
	switch p := any(p).(type) {
	case *product[float64]:
		mulScalars(p)
	case *product[float32]:
		mulScalars(p)
	case *product[uint64]:
		mulScalars(p)
	case *product[uint32]:
		mulScalars(p)
	case *product[uint16]:
		mulScalars(p)
	case *product[uint8]:
		mulScalars(p)
	case *product[complex128]:
		mulComplex[float64](p)
	case *product[complex64]:
		mulComplex[float32](p)
	}
}

func (p *product[T]) nanos() float64 { return Nanos[T](p.c.Rows, p.c.Cols, p.a.Cols) }

// block returns the product that gives a block of c, cut short at its edges.
func (p *product[T]) block(i, j, rows, cols int) product[T] {
	rows, cols, depth := min(rows, p.c.Rows-i), min(cols, p.c.Cols-j), p.a.Cols
	return product[T]{p.env, p.c.Block(i, j, rows, cols), p.a.Block(i, 0, rows, depth), p.b.Block(0, j, depth, cols), p.mode}
}

// terms returns the product of at most depth terms of each sum, from term k on.
func (p *product[T]) terms(k, depth int) product[T] {
	depth = min(depth, p.a.Cols-k)
	return product[T]{p.env, p.c, p.a.Block(0, k, p.c.Rows, depth), p.b.Block(k, 0, depth, p.c.Cols), p.mode.from(k)}
}

// eachBlock runs do on the blocks of p, on several threads if that pays.
func eachBlock[T Number](p product[T], rows, cols int, do func(product[T])) {
	down := arith.CeilDiv(p.c.Rows, rows)
	share(p.env, down*arith.CeilDiv(p.c.Cols, cols), p.nanos(), func(t int) {
		do(p.block(t%down*rows, t/down*cols, rows, cols))
	})
}

// share runs tasks that take about nanos together.
func share(env *core.Env, tasks int, nanos float64, do func(task int)) {
	parallel.For(env, tasks, nanos/float64(tasks), func(lo, hi int) {
		for t := lo; t < hi; t++ {
			do(t)
		}
	})
}

// mulInParts cuts p along k and adds the partial results in order.
func mulInParts[T Number](p product[T], run func(*product[T])) {
	depth := max(longDepth, arith.RoundUp(arith.CeilDiv(p.a.Cols, maxParts), blockDepth))
	parts, size := arith.CeilDiv(p.a.Cols, depth), p.c.Rows*p.c.Cols
	sums, buf := borrow[T](parts * size)
	sum := func(t int) Matrix[T] { return Dense(sums[t*size:], p.c.Rows, p.c.Cols) }
	share(p.env, parts, p.nanos(), func(t int) {
		part := p.terms(t*depth, depth)
		part.c, part.mode = sum(t), Set
		run(&part)
	})
	for t := range parts {
		if size == 1 {
			store(p.c.At(0, 0), sums[t], p.mode.from(t))
		} else {
			update(p.c, sum(t), p.mode.from(t))
		}
	}
	buf.release()
}

func mulScalars[T scalar](p *product[T]) {
	switch {
	case p.isTiny():
		mulTiny(p)
	case p.c.Cols >= manyProducts && p.c.Rows == 1 && p.b.ColStride != 1 && p.eachColumnInALane():
	case p.c.Rows == 1:
		mulVector(p)
	default:
		mulMatrices(p)
	}
}

// evenly returns the size, a multiple of unit, that cuts n into the fewest equal pieces of about limit or less.
func evenly(n, limit, unit int) int {
	return arith.RoundUp(arith.CeilDiv(n, arith.CeilDiv(n, limit)), unit)
}
