package arm64

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
	"github.com/numjit/numjit/internal/jit/vector"
)

// addresses returns the address of a Load or a Store in the first lane, plus any bytes.
// An instruction takes an index or a displacement but not both, so they share one addition.
func (g *generator) addresses(in *ir.Inst) func(bytes int) reg {
	c := &g.Cursors[in.Operand]
	if !c.Scales || c.Step == 0 || in.Imm == 0 && c.Step == g.Body.AccessWidth(in) && g.Lanes == 1 {
		return func(bytes int) reg { return g.ByteAt(in, 0, bytes) }
	}
	base := g.DefImm(a64.AddShifted, wordBytes, vector.Log2(c.Step), c.Row, g.Col)
	return func(bytes int) reg { return g.Mem(base, int(in.Imm)+bytes) }
}

// walk returns the addresses of a Load or a Store in each lane, asked for in order.
func (g *generator) walk(in *ir.Inst, offsets value) func(lane int) reg {
	c, at := &g.Cursors[in.Operand], g.addresses(in)
	if offsets.Width != 0 {
		offsets = g.Resolve(offsets)
	}
	pointer := c.Column
	return func(lane int) (address reg) {
		if c.Step != ir.AnyStep {
			address = at(lane * c.Step)
		} else {
			if lane > 0 {
				pointer = g.word(a64.Add, pointer, c.Stride)
			}
			address = g.Mem(pointer, int(in.Imm))
		}
		if offsets.Width == 0 {
			return address
		}
		a := g.Addresses[^address]
		if a.Index != 0 {
			a.Base, a.Disp = g.DefPseudo(lea, wordBytes, 0, address), 0
		}
		return g.Indexed(a.Base, g.lane(offsets, lane), 1, int(a.Disp))
	}
}

func (g *generator) LoadBytes(at reg, n int) reg { return g.vec(a64.Vldr.Of(n), at) }

func (g *generator) StoreWord(at, x reg) { g.do(a64.Vstr, x, at) }

func (g *generator) Load(in *ir.Inst, offsets value) value {
	w, step := in.Type.Size(), g.Cursors[in.Operand].Step
	whole, span := in.A == 0 && g.Lanes*w >= vectorBytes, max(step, -step)
	switch {
	case g.Contiguous(in, w):
		at := g.addresses(in)
		return g.Build(w, func(i int) reg { return g.LoadBytes(at(i*vectorBytes), g.Filled(w)) })
	case whole && step == -w:
		at := g.addresses(in)
		return g.reversed(g.Build(w, func(i int) reg { return g.LoadBytes(at(w-(i+1)*vectorBytes), vectorBytes) }))
	case whole && step == 2*w && g.Kernel.Operands[in.Operand].Size == step && int(in.Imm)%w == 0:
		return g.loadHalves(in)
	case whole && span >= w && span <= 8 && w < 8:
		return g.loadShuffled(in)
	}
	return g.fromLanes(w, a64.Vldr, a64.VldrLane, g.walk(in, offsets))
}

// reversed turns each register of x round.
func (g *generator) reversed(x value) value {
	if x = g.Resolve(x); x.Width < 8 {
		x = g.unary(a64.Vrev64, x)
	}
	return g.Build(x.Width, func(i int) reg { return g.DefImm(a64.Vext, vectorBytes, 8, x.Part(i), x.Part(i)) })
}

// loadHalves reads one half of each contiguous element. The other half shares its loads.
func (g *generator) loadHalves(in *ir.Inst) value {
	w, windows := in.Type.Size(), g.Windows[in.Operand]
	if windows == nil {
		at := g.addresses(in)
		windows = []value{g.Build(2*w, func(i int) reg { return g.LoadBytes(at(i*vectorBytes-int(in.Imm)), vectorBytes) })}
	}
	if g.Active.Width == 0 {
		g.Windows[in.Operand] = windows
	}
	return g.unzip([...]a64.Op{a64.Vuzp1, a64.Vuzp2}[int(in.Imm)/w], windows[0], w)
}

// loadShuffled reads elements that lie close together. Each register of the result is
// picked from a few windows of 16 bytes, which stay between its first and last elements.
func (g *generator) loadShuffled(in *ir.Inst) value {
	w, step, at := in.Type.Size(), g.Cursors[in.Operand].Step, g.addresses(in)
	n := vectorBytes / w
	lowest, extent := min(0, (n-1)*step), (n-1)*max(step, -step)+w
	return g.Build(w, func(part int) (r reg) {
		for window := 0; window < extent; window += vectorBytes {
			start := min(window, extent-vectorBytes)
			order := g.ByteOrder(func(i int) int {
				if from := i/w*step + i%w - lowest; from&-vectorBytes == window {
					return from - start
				}
				return -1
			})
			if data := g.LoadBytes(at(part*n*step+lowest+start), vectorBytes); window == 0 {
				r = g.vec(a64.Vtbl, data, order)
			} else {
				g.do(a64.Vtbx, r, data, order)
			}
		}
		return r
	})
}

func (g *generator) Store(in *ir.Inst, x, offsets value) {
	w, n := x.Width, g.perVector(x.Width)
	switch parts := g.Lanes / n; {
	case g.Contiguous(in, w):
		at := g.addresses(in)
		for i := range parts {
			g.do(a64.Vstr.Of(n*w), x.Part(i), at(i*vectorBytes))
		}
	case g.Cursors[in.Operand].Step == -w && n*w == vectorBytes:
		at, x := g.addresses(in), g.reversed(x)
		for i := parts - 1; i >= 0; i-- {
			g.do(storeVector, x.Part(i), at(w-(i+1)*vectorBytes))
		}
	default:
		at := g.walk(in, offsets)
		for lane := range g.Lanes {
			if lane%n == 0 {
				g.do(a64.Vstr.Of(w), x.Part(lane/n), at(lane))
			} else {
				g.doImm(a64.VstrLane.Of(w), lane%n, x.Part(lane/n), at(lane))
			}
		}
	}
}

func (g *generator) StorePair(in *ir.Inst, x, y value) {
	x, y, at := g.Resolve(x), g.Resolve(y), g.addresses(in)
	for i := range g.Lanes * x.Width / vectorBytes {
		low, high := g.vec(a64.Vzip1.Of(x.Width), x.Part(i), y.Part(i)), g.vec(a64.Vzip2.Of(x.Width), x.Part(i), y.Part(i))
		g.do(storeVector, low, at(2*i*vectorBytes))
		g.do(storeVector, high, at((2*i+1)*vectorBytes))
	}
}
