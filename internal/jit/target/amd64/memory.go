package amd64

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
	"github.com/numjit/numjit/internal/jit/vector"
)

var (
	broadcast   = byWidth{x86.Vpbroadcastb, x86.Vpbroadcastw, x86.Vpbroadcastd, x86.Vpbroadcastq}
	loadFirst   = byWidth{x86.Vpbroadcastb, x86.Vpbroadcastw, x86.Vmovd, x86.Vmovq}
	insertLane  = byWidth{x86.Vpinsrb, x86.Vpinsrw, x86.Vpinsrd, x86.Vpinsrq}
	extractLane = byWidth{x86.Vpextrb, x86.Vpextrw, x86.Vpextrd, x86.Vpextrq}
	maskedMove  = byWidth{x86.Vmovdqu8, x86.Vmovdqu16, x86.Vmovdqu32, x86.Vmovdqu64}
	unpackLow   = byWidth{2: x86.Vpunpckldq, x86.Vpunpcklqdq}
	unpackHigh  = byWidth{2: x86.Vpunpckhdq, x86.Vpunpckhqdq}
)

func (g *generator) strideOf(c *vector.Cursor) reg {
	if c.Step == ir.AnyStep {
		return c.Stride
	}
	return g.DefImm(x86.Mov, 8, c.Step)
}

// walk returns the addresses of a Load or a Store in each lane, asked for in order.
func (g *generator) walk(in *ir.Inst, offsets value) func(lane int) reg {
	c := &g.Cursors[in.Operand]
	pointer, stride := c.Column, reg(0)
	if g.tail == clampedTail {
		pointer, stride = g.Def(x86.Lea, 8, g.Element(in, 0)), g.strideOf(c)
	}
	return func(lane int) reg {
		var at reg
		switch {
		case g.tail == clampedTail:
			at = g.Mem(pointer, 0)
			if lane > 0 {
				g.Emit(x86.Lea, 8, rax, g.Indexed(pointer, stride, 1, 0))
				g.EmitImm(x86.Cmp, 8, lane, g.present)
				g.Emit(x86.Cmov[x86.Greater], 8, pointer, rax)
			}
		case c.Step != ir.AnyStep || lane == 0:
			at = g.Element(in, lane)
		case lane%2 == 1:
			at = g.Indexed(pointer, c.Stride, 1, int(in.Imm))
		default:
			pointer = g.Def(x86.Lea, 8, g.Indexed(pointer, c.Stride, 2, 0))
			at = g.Mem(pointer, int(in.Imm))
		}
		if offsets.Width == 0 {
			return at
		}
		g.laneTo(rax, offsets, lane, 0)
		return g.Indexed(g.Def(x86.Lea, 8, at), rax, 1, 0)
	}
}

// laneTo moves lane i of x, of 4 or 8 bytes, to a fixed general register. Lanes are asked
// for in order, and pass through one of two buffers.
func (g *generator) laneTo(r reg, x value, i, buffer int) {
	x, n := g.Resolve(x), g.Filled(x.Width)/x.Width
	if g.Lanes == 1 {
		g.storeLane(r, x.Part(0), x.Width, 0)
		return
	}
	at := g.Buffer + buffer*g.VectorBytes
	if i%n == 0 {
		g.Emit(x86.Vmovups, g.Size(x.Width), g.Mem(scratch, at), x.Part(i/n))
	}
	g.Emit(x86.Mov, x.Width, r, g.Mem(scratch, at+i%n*x.Width))
}

// fromLanes builds a value from each lane's place: in memory or, for 8 bytes, in a general register.
func (g *generator) fromLanes(width int, lane func(i int) reg) value {
	n, size := min(g.Lanes, 16/width), g.Size(width)
	chunk := func(c int) reg {
		r := g.Def(loadFirst.at(width), 16, lane(c*n))
		for i := 1; i < n; i++ {
			r = g.DefImm(insertLane.at(width), 16, i, r, lane(c*n+i))
		}
		return r
	}
	return g.Build(width, func(i int) reg { return g.join(size, i*size/16, chunk) })
}

func (g *generator) LoadBytes(at reg, n int) reg {
	if n < 16 {
		return g.Def(loadFirst.at(n), 16, at)
	}
	return g.Def(x86.Vmovups, n, at)
}

func (g *generator) storeLane(at, chunk reg, width, lane int) {
	switch {
	case width == 4 && lane == 0:
		g.Emit(x86.VmovdOut, 16, at, chunk)
	case width == 8 && lane == 0:
		g.Emit(x86.VmovqOut, 16, at, chunk)
	case width == 8:
		g.Emit(x86.VmovhpsOut, 16, at, chunk)
	default:
		g.EmitImm(extractLane.at(width), 16, lane, at, chunk)
	}
}

// storeChunk stores the 16-byte chunk c of x.
func (g *generator) storeChunk(at reg, x value, c int) {
	size := g.Size(x.Width)
	if part, within := x.Part(16*c/size), c%(size/16); within == 0 {
		g.Emit(x86.Vmovups, 16, at, part)
	} else {
		g.EmitImm(x86.Vextracti128, size, within, at, part)
	}
}

func (g *generator) Load(in *ir.Inst, offsets value) value {
	w, step := in.Type.Size(), g.Cursors[in.Operand].Step
	switch span := max(step, -step); {
	case g.tail == clampedTail:
	case g.tail == maskedTail:
		return g.Build(w, func(int) reg {
			r := g.NewReg(g.Size(w))
			g.Emit(maskedMove.at(w), g.Size(w), r, g.Element(in, 0)).Mask = tailNumber | zeroing
			return r
		})
	case g.Contiguous(in, w):
		return g.Build(w, func(i int) reg { return g.LoadBytes(g.Element(in, i*g.VectorBytes/w), g.Filled(w)) })
	case in.A == 0 && g.permutes(in):
		return g.loadPermuted(in)
	case in.A == 0 && g.Lanes*w >= 16 && w >= 4 && step == 2*w:
		return g.loadAlternate(in, w)
	case in.A == 0 && g.Lanes*w >= 16 && span >= w && span <= 8:
		return g.loadShuffled(in, w, step)
	}
	return g.fromLanes(w, g.walk(in, offsets))
}

func (g *generator) Store(in *ir.Inst, x, offsets value) {
	w := x.Width
	switch n := min(g.Lanes, 16/w); {
	case g.tail == clampedTail:
		g.storeLanes(x, g.walk(in, offsets))
	case g.tail == maskedTail:
		g.Emit(maskedMove.at(w), g.Size(w), g.Element(in, 0), x.Part(0)).Mask = tailNumber
	case g.Contiguous(in, w):
		g.storeContiguous(in, x)
	case g.Cursors[in.Operand].Step == -w && g.Lanes*w >= 16:
		x = g.shuffle(x, func(i int) int { return i ^ (16 - w) })
		for c := range g.Lanes / n {
			g.storeChunk(g.Element(in, c*n+n-1), x, c)
		}
	default:
		g.storeLanes(x, g.walk(in, offsets))
	}
}

func (g *generator) storeLanes(x value, at func(lane int) reg) {
	n := min(g.Lanes, 16/x.Width)
	for first := 0; first < g.Lanes; first += n {
		chunk := g.Slice(x, first, n)
		for i := range n {
			g.storeLane(at(first+i), chunk, x.Width, i)
		}
	}
}

func (g *generator) storeContiguous(in *ir.Inst, x value) {
	filled, op := g.Filled(x.Width), x86.Vmovups
	if filled < 16 {
		g.storeLane(g.Element(in, 0), x.Part(0), filled, 0)
		return
	}
	if in == g.streaming {
		op = x86.Vmovntps
	}
	for i := range g.Lanes * x.Width / filled {
		g.Emit(op, filled, g.Element(in, i*filled/x.Width), x.Part(i))
	}
}
