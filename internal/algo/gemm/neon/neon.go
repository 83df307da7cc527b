// Package neon generates the inner loops of package gemm for arm64. They come from the
// encoder, as Go's assembler lacks most of NEON's arithmetic. Each gives the bits of its twin
// in gemm, which says what it computes. Distances and lengths are in bytes.
package neon

import (
	"github.com/numjit/numjit/internal/jit/exec"
	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
)

// Kernels is the code for floats of one size.
type Kernels struct {
	code                                                     *exec.Code
	tiles                                                    [5]int // by the logarithm of their width, from 4 bytes
	dots, combine, spread, cross, transpose, rotate, reflect int
}

// Load returns the kernels for floats of 4 or 8 bytes, or nil if the system refuses to run them.
func Load(size int) *Kernels {
	g, k := &generator{size: size}, new(Kernels)
	for width := size; width <= panelBytes; width *= 2 {
		k.tiles[tileIndex(width)] = g.function(func() { g.tiles(width) })
	}
	k.dots, k.combine, k.cross, k.transpose = g.function(g.dots), g.function(g.combine), g.function(g.cross), g.function(g.transpose)
	if size == 8 {
		k.spread, k.rotate, k.reflect = g.function(g.spread), g.function(g.rotate), g.function(g.reflect)
	}
	var err error
	if k.code, err = exec.Load("matmul", g.Finish(), 0); err != nil {
		return nil
	}
	return k
}

type generator struct {
	a64.Assembler
	size int // of a float
}

const vectorBytes = 16

func (g *generator) function(body func()) (entry int) {
	g.Align(16)
	entry = g.Len()
	body()
	g.Emit(a64.Ret)
	return entry
}

// arguments loads the first words of the struct that X0 points to.
func (g *generator) arguments(registers ...a64.Operand) {
	for i, r := range registers {
		g.Emit(a64.Ldr, r, a64.Mem(a64.Reg(0), 8*i))
	}
}

// float emits an instruction at the size of the floats.
func (g *generator) float(op a64.Op, operands ...a64.Operand) { g.Emit(op.Of(g.size), operands...) }

func (g *generator) advance(pointer a64.Operand, by int) { g.Lea(pointer, a64.Mem(pointer, by)) }

// repeat runs body as many times as count says, which is positive. It leaves 0 there.
func (g *generator) repeat(count a64.Operand, body func()) {
	top := g.NewLabel()
	g.Bind(top)
	body()
	g.Emit(a64.SubsImm, count, count, a64.Imm(1))
	g.Jump(a64.NotEqual, top)
}

// consume runs body for as long as it can take width from left.
func (g *generator) consume(left a64.Operand, width int, body func()) {
	top, end := g.NewLabel(), g.NewLabel()
	g.Emit(a64.SubsImm, left, left, a64.Imm(int64(width)))
	g.Jump(a64.Less, end)
	g.Bind(top)
	body()
	g.Emit(a64.SubsImm, left, left, a64.Imm(int64(width)))
	g.Jump(a64.GreaterEqual, top)
	g.Bind(end)
	g.advance(left, width)
}

// vectors returns how many registers so many bytes take.
func vectors(bytes int) int { return max(1, bytes/vectorBytes) }

// load fills the vectors from first on with a power of two of bytes, and clears what is left of one.
func (g *generator) load(first int, base a64.Operand, offset, bytes int) {
	g.move(a64.Vldr, a64.Vldp, first, base, offset, bytes)
}

func (g *generator) store(first int, base a64.Operand, offset, bytes int) {
	g.move(a64.Vstr, a64.Vstp, first, base, offset, bytes)
}

func (g *generator) move(one, pair a64.Op, first int, base a64.Operand, offset, bytes int) {
	if bytes <= vectorBytes {
		g.Emit(one.Of(bytes), a64.Reg(first), a64.Mem(base, offset))
		return
	}
	for i := 0; i < vectors(bytes); i += 2 {
		g.Emit(pair.Of(vectorBytes), a64.Reg(first+i), a64.Reg(first+i+1), a64.Mem(base, offset+i*vectorBytes))
	}
}

func (g *generator) clear(first, n int) {
	for i := range n {
		g.Emit(a64.Vclear, a64.Reg(first+i))
	}
}

// addScaled adds x, times the first lane of weight, to sum.
func (g *generator) addScaled(sum, x, weight int) {
	g.float(a64.VfmlaLane, a64.Reg(sum), a64.Reg(x), a64.Reg(weight), a64.Imm(0))
}

// addInto adds n vectors from x on to those from sum on.
func (g *generator) addInto(sum, x, n int) {
	for i := range n {
		g.float(a64.Vfadd, a64.Reg(sum+i), a64.Reg(sum+i), a64.Reg(x+i))
	}
}
