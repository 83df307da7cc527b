package fourier

import (
	"unsafe"

	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/base/lru"
	"github.com/numjit/numjit/internal/jit"
	"github.com/numjit/numjit/internal/jit/ir"
)

// A pointOp gives each point of a grid from the same point of up to three others.
type pointOp uint8

const (
	identity         pointOp = iota
	product                  // of two
	twiddle                  // the first, times the product of the others
	sum                      // of the two parts of a number
	difference               // likewise
	sumAndDifference         // as the two parts of the result
	separate                 // twice a term of a real signal's spectrum, from terms k and m−k of its pairs' and a halfTable
	merge                    // the reverse
)

func (f pointOp) emit(e emitter, x []number) number {
	switch f {
	case product:
		return e.mul(x[0], x[1])
	case twiddle:
		return e.mul(x[0], e.mul(x[1], x[2]))
	case sum:
		return number{e.Op(ir.Add, x[0].re, x[0].im), e.constant(0)}
	case difference:
		return number{e.Op(ir.Sub, x[0].re, x[0].im), e.constant(0)}
	case sumAndDifference:
		return number{sum.emit(e, x).re, difference.emit(e, x).re}
	case separate, merge:
		plus, minus, w := e.add(x[0], x[1]), e.sub(x[0], x[1]), x[2]
		if f == merge {
			w.im = e.Op(ir.Neg, w.im)
		}
		return e.add(number{plus.re, minus.im}, e.mul(number{minus.re, plus.im}, w))
	}
	return x[0]
}

// A pointKernel applies a pointOp. It serves grids of any size.
type pointKernel struct {
	pointOp      pointOp
	width, count int
	grids        [4]access // the result, then the inputs
	scaled       bool
	level        cpu.Level
}

// An access is how a kernel walks a grid. Interleaved parts are one operand, and
// otherwise each part that is present is one.
type access struct {
	step                 int
	interleaved, swapped bool
	noReal, noImag       bool
}

var pointKernels lru.Cache[pointKernel, *jit.Program]

// apply appends a step that stores scale × f(inputs) in the first n points of dst.
func (p *planner) apply(f pointOp, n int, scale float64, dst grid, inputs ...grid) {
	if n == 0 {
		return
	}
	w := p.width
	k := pointKernel{pointOp: f, width: w, count: 1 + len(inputs), scaled: scale != 1, level: p.level}
	s, alongLine := step{rows: n, cols: p.lanes}, p.runsAlongLines(n, dst, inputs[0])
	if alongLine {
		s.rows, s.cols = p.lanes, n
	}
	for i, g := range append([]grid{dst}, inputs...) {
		row, step := g.point, g.lane
		if alongLine {
			row, step = step, row
		}
		a := access{step: step, noReal: g.noReal, noImag: g.noImag}
		if step < -w || step > 2*w {
			a.step = ir.AnyStep
		}
		if layout.Abs(g.imag) == w && !g.noReal && !g.noImag {
			a.interleaved, a.swapped = true, g.imag < 0
			s.args = append(s.args, argument{g.plus(min(0, g.imag)), row, step})
		}
		if !a.interleaved && !g.noReal {
			s.args = append(s.args, argument{g.address, row, step})
		}
		if !a.interleaved && !g.noImag {
			s.args = append(s.args, argument{g.plus(g.imag), row, step})
		}
		k.grids[i] = a
	}
	if k.scaled {
		factor := unsafe.Pointer(&scale)
		if w == 4 {
			factor = unsafe.Pointer(new(float32(scale)))
		}
		s.args = append(s.args, argument{address: address{table: factor}})
	}
	s.kernel = pointKernels.Get(k, k.compile)
	switch {
	case dst == inputs[0].swapped(): // in place
		p.add(s, k.count)
	case alongLine && p.lanes > 1: // a transposition, in blocks that stay in the first-level cache
		block := max(1024/w/p.lanes, 1) * 8
		for lo := 0; lo < n; lo += block {
			p.addInVectors(s.columns(lo, min(lo+block, n)), k.count)
		}
	default:
		p.addInVectors(s, k.count)
	}
}

// runsAlongLines decides whether vectors run along the lines or across them. They follow
// the caller's memory, as a tile is in the cache.
func (p *planner) runsAlongLines(n int, dst, src grid) bool {
	const vector = 8
	outer := dst
	if dst.memory == scratch {
		outer = src
	}
	if n < vector || p.lanes < vector {
		return n > p.lanes
	}
	return outer.memory != scratch && outer.isRows()
}

// A part is where a kernel finds half of a number. The operand of an absent one is negative.
type part struct{ operand, offset int }

func (k pointKernel) compile() (*jit.Program, int) {
	var operands []ir.Operand
	declare := func(absent bool, size, step int) part {
		if absent {
			return part{operand: -1}
		}
		operands = append(operands, ir.Operand{Size: size, Step: step})
		return part{operand: len(operands) - 1}
	}
	parts := make([][2]part, k.count) // in the order of memory
	for i, a := range k.grids[:k.count] {
		if a.interleaved {
			first := declare(false, 2*k.width, a.step)
			parts[i] = [2]part{first, {first.operand, k.width}}
		} else {
			parts[i] = [2]part{declare(a.noReal, k.width, a.step), declare(a.noImag, k.width, a.step)}
		}
	}
	e := newEmitter(k.width)
	load := func(p part) ir.Ref {
		if p.operand < 0 {
			return e.constant(0)
		}
		return e.load(p.operand, p.offset)
	}
	var inputs []number
	for i := 1; i < k.count; i++ {
		inputs = append(inputs, k.grids[i].order(number{load(parts[i][0]), load(parts[i][1])}))
	}
	y := k.pointOp.emit(e, inputs)
	if k.scaled {
		y = e.scale(y, load(declare(false, k.width, 0)))
	}
	y = k.grids[0].order(y)
	for i, half := range [...]ir.Ref{y.re, y.im} {
		if p := parts[0][i]; p.operand >= 0 {
			e.store(p.operand, p.offset, half)
		}
	}
	return jit.Compile(&ir.Kernel{Operands: operands, Body: e.Trace()}, k.level), 0
}

// order converts between a number and its halves in the order of memory.
func (a access) order(x number) number {
	if a.swapped {
		return number{x.im, x.re}
	}
	return x
}
