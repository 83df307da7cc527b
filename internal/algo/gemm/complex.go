package gemm

import (
	"unsafe"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/engine/parallel"
)

type float interface{ float32 | float64 }

// complexBlock bounds the elements of each copy that a complex product makes.
const complexBlock = 1 << 16

// mulComplex multiplies complex matrices by the real kernels. A row of A or of C is a real
// row of twice the length as it lies, and each element x+iy of B becomes [x y; -y x].
func mulComplex[F float, T Number](p *product[T]) {
	if p.isTiny() {
		mulTinyComplex[F](p)
		return
	}
	if p.c.Rows == 1 {
		mulComplexVector[F](*p)
		return
	}
	mulComplexMatrices[F](p)
}

func mulTinyComplex[F float, T Number](p *product[T]) {
	for i := range p.c.Rows {
		for j := range p.c.Cols {
			var sum T
			z := pair[F](&sum)
			for k := range p.a.Cols {
				x, y := pair[F](p.a.At(i, k)), pair[F](p.b.At(k, j))
				z[0] = mulAdd(x[1], -y[1], mulAdd(x[0], y[0], z[0]))
				z[1] = mulAdd(x[1], y[0], mulAdd(x[0], y[1], z[1]))
			}
			store(p.c.At(i, j), sum, p.mode)
		}
	}
}

// pair views a complex number as its two parts.
func pair[F float, T Number](z *T) *[2]F { return (*[2]F)(unsafe.Pointer(z)) }

// mulComplexVector computes a row without expanding or copying the matrix B.
func mulComplexVector[F float, T Number](p product[T]) {
	if p.b.RowStride == 1 && p.a.Cols >= 8 {
		eachBlock(p, 1, max(1, dotsBytes/4/sizeOf[T]()/p.a.Cols), mulComplexDots[F, T])
		return
	}
	if p.b.ColStride != 1 || p.c.Cols == 1 {
		p.c, p.a, p.b = p.c.T(), p.b.T(), p.a.T()
		mulComplexMatrices[F](&p)
		return
	}
	// The real and the imaginary parts of the weights each give a complex row.
	weights := Matrix[F]{parts[F](p.a).Data, 2 * p.a.Offset, 2, p.a.Cols, 1, 2 * p.a.ColStride}
	data, buf := borrow[F](4 * p.c.Cols)
	sums := Dense(data, 2, 2*p.c.Cols)
	if both := (product[F]{p.env, sums, weights, parts[F](p.b), Set}); readsB(&both) {
		both.start()
	} else { // reading B twice is quicker than packing it
		for i := range 2 {
			row := both.block(i, 0, 1, sums.Cols)
			row.start()
		}
	}
	re, im := sums.Row(0), sums.Row(1)
	for j := range p.c.Cols {
		var sum T
		*pair[F](&sum) = [2]F{re[2*j] - im[2*j+1], re[2*j+1] + im[2*j]}
		store(p.c.At(0, j), sum, p.mode)
	}
	buf.release()
}

func mulComplexMatrices[F float, T Number](p *product[T]) {
	if room := 4 * p.a.Cols * p.c.Cols; p.a.rowMajor() && p.a.Cols <= blockDepth/2 && room*sizeOf[F]() <= smallBytes && p.nanos() < briefNanos {
		expanded, buf := borrow[F](room)
		var whole product[F]
		whole.c, whole.a, whole.b, whole.mode = parts[F](p.c), parts[F](p.a), expand(expanded, p.b), p.mode
		mulPanels(&whole, whole.a, stripRows*whole.a.RowStride, whole.b, panelCols[F]())
		buf.release()
		return
	}
	rows := evenly(p.c.Rows, complexBlock/(blockDepth/2), stripRows)
	cols := evenly(p.c.Cols, blockPanels*panelCols[F]()/2, panelCols[F]()/2)
	if threads := parallel.Workers(p.nanos() / 4); threads > 1 { // as many blocks for each
		across := arith.RoundUp(arith.CeilDiv(p.c.Cols, cols), threads)
		cols = min(cols, arith.RoundUp(arith.CeilDiv(p.c.Cols, across), panelCols[F]()/2))
	}
	if p.c.Rows <= rows && p.c.Cols <= cols {
		mulComplexBlock[F](*p)
		return
	}
	eachBlock(*p, rows, cols, mulComplexBlock[F, T])
}

func mulComplexBlock[F float, T Number](p product[T]) {
	depth := min(p.a.Cols, blockDepth/2)
	expanded, buf := borrow[F](4 * depth * p.c.Cols)
	defer buf.release()
	var copyOfA []T
	if !p.a.rowMajor() {
		copyOfA, buf = borrow[T](p.c.Rows * depth)
		defer buf.release()
	}
	for k := 0; k < p.a.Cols; k += depth {
		p.env.Poll()
		run := p.terms(k, depth)
		a := run.a
		if copyOfA != nil {
			a = Dense(copyOfA, a.Rows, a.Cols)
			Copy(a, run.a)
		}
		mulBlock(product[F]{p.env, parts[F](p.c), parts[F](a), expand(expanded, run.b), run.mode})
	}
}

// parts views a complex matrix with contiguous rows as a real one of twice the width.
func parts[F float, T Number](m Matrix[T]) Matrix[F] {
	data := unsafe.Slice((*F)(unsafe.Pointer(&m.Data[0])), 2*len(m.Data))
	return Matrix[F]{data, 2 * m.Offset, m.Rows, 2 * m.Cols, 2 * m.RowStride, 1}
}

// expand writes the real form of the complex b to dst.
func expand[F float, T Number](dst []F, b Matrix[T]) Matrix[F] {
	out := Dense(dst, 2*b.Rows, 2*b.Cols)
	for k := range b.Rows {
		upper, lower := out.Row(2*k), out.Row(2*k+1)
		from, step := unsafe.Pointer(b.At(k, 0)), b.ColStride*sizeOf[T]()
		same, turned := pairs(upper), pairs(lower)[:len(upper)/2]
		for j := range same {
			z := (*[2]F)(unsafe.Add(from, j*step))
			re, im := z[0], z[1]
			same[j][0], same[j][1], turned[j][0], turned[j][1] = re, im, -im, re
		}
	}
	return out
}

func pairs[F float](v []F) [][2]F { return unsafe.Slice((*[2]F)(unsafe.Pointer(&v[0])), len(v)/2) }
