package fourier

import (
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/base/lru"
	"github.com/numjit/numjit/internal/jit"
	"github.com/numjit/numjit/internal/jit/ir"
)

// A passKernel is the butterfly of one pass. Its distances are compiled in, which leaves
// it three addresses to keep: of the inputs, the outputs and the twiddles.
type passKernel struct {
	radix, width      int
	in, out, twiddles legs
	level             cpu.Level
}

// Legs are the numbers that one butterfly has in an operand, by their distances in bytes.
type legs struct{ next, imag, step int }

var passKernels lru.Cache[passKernel, *jit.Program]

// pass appends a Stockham pass. Before it, x holds done interleaved lines of radix × m
// points that are yet to be transformed; after it, z holds done × radix lines of m points.
func (p *planner) pass(z, x grid, radix, m, done int) {
	w := p.width
	run := done * p.lanes * w // the bytes that share a twiddle
	k := passKernel{radix: radix, width: w, level: p.level, in: legs{m * run, x.imag, w}, out: legs{run, z.imag, w}}
	s := step{rows: m, cols: run / w, args: []argument{{x.address, run, w}, {z.address, radix * run, w}}}
	if m > 1 {
		table := p.table(passTable, radix*m, radix)
		k.twiddles = legs{m * w, table.imag, 0}
		s.args = append(s.args, argument{table.address, w, 0})
	}
	if m > 1 && s.cols == 1 { // vectors run along the twiddles instead
		s.rows, s.cols = 1, m
		k.out.step, k.twiddles.step = radix*w, w
		s.args[1].step, s.args[2].step = radix*w, w
	}
	s.kernel = passKernels.Get(k, k.compile)
	p.addInVectors(s, radix*max(2, radix/6))
}

func (k passKernel) compile() (*jit.Program, int) {
	const inputs, outputs, twiddles = 0, 1, 2
	e := newEmitter(k.width)
	load := func(operand int, l legs, j int) number {
		return number{e.load(operand, j*l.next), e.load(operand, j*l.next+l.imag)}
	}
	twiddled := k.twiddles != legs{}
	e.butterfly(k.radix, func(j int) number { return load(inputs, k.in, j) }, func(j int, y number) {
		if twiddled && j > 0 {
			y = e.mul(y, load(twiddles, k.twiddles, j-1))
		}
		e.store(outputs, j*k.out.next, y.re)
		e.store(outputs, j*k.out.next+k.out.imag, y.im)
	})
	operand := func(l legs) ir.Operand { return ir.Operand{Size: (k.radix-1)*l.next + l.imag + k.width, Step: l.step} }
	operands := []ir.Operand{operand(k.in), operand(k.out)}
	if twiddled {
		operands = append(operands, operand(k.twiddles))
	}
	return jit.Compile(&ir.Kernel{Operands: operands, Body: e.Trace()}, k.level), 0
}
