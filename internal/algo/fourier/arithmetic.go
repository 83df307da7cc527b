package fourier

import (
	"math"

	"github.com/numjit/numjit/internal/jit/ir"
)

// A number is a complex value in the IR.
type number struct{ re, im ir.Ref }

// An emitter writes complex arithmetic in the IR.
type emitter struct {
	*ir.Builder
	float ir.Type
}

func newEmitter(width int) emitter {
	if width == 4 {
		return emitter{ir.NewBuilder(), ir.F32}
	}
	return emitter{ir.NewBuilder(), ir.F64}
}

func (e emitter) load(operand, offset int) ir.Ref {
	return e.Emit(ir.Inst{Op: ir.Load, Type: e.float, Operand: uint8(operand), Imm: uint64(offset)})
}

func (e emitter) store(operand, offset int, x ir.Ref) {
	e.Emit(ir.Inst{Op: ir.Store, A: x, Operand: uint8(operand), Imm: uint64(offset)})
}

func (e emitter) constant(v float64) ir.Ref { return e.Float(e.float, v) }

func (e emitter) add(x, y number) number {
	return number{e.Op(ir.Add, x.re, y.re), e.Op(ir.Add, x.im, y.im)}
}

func (e emitter) sub(x, y number) number {
	return number{e.Op(ir.Sub, x.re, y.re), e.Op(ir.Sub, x.im, y.im)}
}

// turn returns x − iy and x + iy.
func (e emitter) turn(x, y number) (minus, plus number) {
	return number{e.Op(ir.Add, x.re, y.im), e.Op(ir.Sub, x.im, y.re)}, number{e.Op(ir.Sub, x.re, y.im), e.Op(ir.Add, x.im, y.re)}
}

func (e emitter) scale(x number, by ir.Ref) number {
	return number{e.Op(ir.Mul, x.re, by), e.Op(ir.Mul, x.im, by)}
}

// addScaled returns x + y·by.
func (e emitter) addScaled(x, y number, by float64) number {
	c := e.constant(by)
	return number{e.Op(ir.FMA, y.re, c, x.re), e.Op(ir.FMA, y.im, c, x.im)}
}

func (e emitter) mul(x, w number) number {
	return number{
		e.Op(ir.FMA, x.re, w.re, e.Op(ir.Neg, e.Op(ir.Mul, x.im, w.im))),
		e.Op(ir.FMA, x.im, w.re, e.Op(ir.Mul, x.re, w.im)),
	}
}

// rotate returns x times root(k, n).
func (e emitter) rotate(x number, k, n int) number {
	if k == 0 {
		return x
	}
	re, im := root(k, n)
	return number{
		e.Op(ir.FMA, x.re, e.constant(re), e.Op(ir.Mul, x.im, e.constant(-im))),
		e.Op(ir.FMA, x.im, e.constant(re), e.Op(ir.Mul, x.re, e.constant(im))),
	}
}

// butterfly emits a transform of n points. It asks for each input and hands over each
// output as late and as early as it can, so that few registers are needed.
func (e emitter) butterfly(n int, in func(int) number, out func(int, number)) {
	if n == 1 {
		out(0, in(0))
		return
	}
	primes, _ := smoothFactors(n)
	p := primes[0]
	m := n / p
	parts := make([]number, n)
	for j := range p {
		e.butterfly(m, func(i int) number { return in(i*p + j) }, func(k int, x number) { parts[k*p+j] = x })
	}
	for k := range m {
		x := parts[k*p:][:p]
		if p == 2 {
			low, high := e.pair(x[0], x[1], k, n)
			out(k, low)
			out(k+m, high)
			continue
		}
		for j := range x {
			x[j] = e.rotate(x[j], j*k, n)
		}
		e.oddButterfly(x, func(j int, y number) { out(k+j*m, y) })
	}
}

// pair returns x ± y·root(k, n).
func (e emitter) pair(x, y number, k, n int) (plus, minus number) {
	switch {
	case 4*k == n:
		return e.turn(x, y)
	case 8*k == n:
		y, _ = e.turn(y, y)
		return e.addScaled(x, y, math.Sqrt2/2), e.addScaled(x, y, -math.Sqrt2/2)
	case 8*k == 3*n:
		_, y = e.turn(y, y)
		return e.addScaled(x, y, -math.Sqrt2/2), e.addScaled(x, y, math.Sqrt2/2)
	}
	y = e.rotate(y, k, n)
	return e.add(x, y), e.sub(x, y)
}

// oddButterfly transforms an odd number of points, sharing the products of outputs k and n−k.
func (e emitter) oddButterfly(x []number, out func(int, number)) {
	n, total := len(x), x[0]
	for j := 1; 2*j < n; j++ {
		x[j], x[n-j] = e.add(x[j], x[n-j]), e.sub(x[j], x[n-j])
		total = e.add(total, x[j])
	}
	out(0, total)
	for k := 1; 2*k < n; k++ {
		even, odd := x[0], number{}
		for j := 1; 2*j < n; j++ {
			re, im := root(j*k%n, n)
			even = e.addScaled(even, x[j], re)
			if j == 1 {
				odd = e.scale(x[n-j], e.constant(-im))
			} else {
				odd = e.addScaled(odd, x[n-j], -im)
			}
		}
		low, high := e.turn(even, odd)
		out(k, low)
		out(n-k, high)
	}
}
