package amd64

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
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

// A cursor follows an operand through the loops.
type cursor struct {
	step   int // in bytes, or AnyStep
	row    reg // points at column 0
	column reg // points at the current column, unless an address can scale to it
	stride reg // holds AnyStep
}

func (c *cursor) scales() bool {
	return c.step == 0 || c.step == 1 || c.step == 2 || c.step == 4 || c.step == 8
}

func (g *generator) strideOf(c *cursor) reg {
	if c.step == ir.AnyStep {
		return c.stride
	}
	return g.defImm(x86.Mov, 8, c.step)
}

// element returns the address of a Load or a Store in a lane. The step is constant, or the lane is 0.
func (g *generator) element(in *ir.Inst, lane int) reg { return g.byteAt(in, lane, 0) }

func (g *generator) byteAt(in *ir.Inst, lane, offset int) reg {
	c := &g.cursors[in.Operand]
	disp := int(in.Imm) + lane*c.step + offset
	switch {
	case c.step == 0:
		return g.mem(c.row, disp)
	case c.scales():
		return g.indexed(c.row, g.col, c.step, disp)
	}
	return g.mem(c.column, disp)
}

// walk returns the addresses of a Load or a Store in each lane, asked for in order.
func (g *generator) walk(in *ir.Inst, offsets value) func(lane int) reg {
	c := &g.cursors[in.Operand]
	pointer, stride := c.column, reg(0)
	if g.tail == clampedTail {
		pointer, stride = g.def(x86.Lea, 8, g.element(in, 0)), g.strideOf(c)
	}
	return func(lane int) reg {
		var at reg
		switch {
		case g.tail == clampedTail:
			at = g.mem(pointer, 0)
			if lane > 0 {
				g.emit(x86.Lea, 8, rax, g.indexed(pointer, stride, 1, 0))
				g.emitImm(x86.Cmp, 8, lane, g.present)
				g.emit(x86.Cmov[x86.Greater], 8, pointer, rax)
			}
		case c.step != ir.AnyStep || lane == 0:
			at = g.element(in, lane)
		case lane%2 == 1:
			at = g.indexed(pointer, c.stride, 1, int(in.Imm))
		default:
			pointer = g.def(x86.Lea, 8, g.indexed(pointer, c.stride, 2, 0))
			at = g.mem(pointer, int(in.Imm))
		}
		if offsets.width == 0 {
			return at
		}
		g.laneTo(rax, offsets, lane, 0)
		return g.indexed(g.def(x86.Lea, 8, at), rax, 1, 0)
	}
}

// laneTo moves lane i of x, of 4 or 8 bytes, to a fixed general register. Lanes are asked
// for in order, and pass through one of two buffers.
func (g *generator) laneTo(r reg, x value, i, buffer int) {
	x, n := g.resolve(x), g.filled(x.width)/x.width
	if g.lanes == 1 {
		g.storeLane(r, x.part(0), x.width, 0)
		return
	}
	at := g.laneBuffers + buffer*g.vl
	if i%n == 0 {
		g.emit(x86.Vmovups, g.size(x.width), g.mem(scratch, at), x.part(i/n))
	}
	g.emit(x86.Mov, x.width, r, g.mem(scratch, at+i%n*x.width))
}

// fromLanes builds a value from each lane's place: in memory or, for 8 bytes, in a general register.
func (g *generator) fromLanes(width int, lane func(i int) reg) value {
	n, size := min(g.lanes, 16/width), g.size(width)
	chunk := func(c int) reg {
		r := g.def(loadFirst.at(width), 16, lane(c*n))
		for i := 1; i < n; i++ {
			r = g.defImm(insertLane.at(width), 16, i, r, lane(c*n+i))
		}
		return r
	}
	return g.build(width, func(i int) reg { return g.join(size, i*size/16, chunk) })
}

func (g *generator) loadBytes(at reg, n int) reg {
	if n < 16 {
		return g.def(loadFirst.at(n), 16, at)
	}
	return g.def(x86.Vmovups, n, at)
}

func (g *generator) storeLane(at, chunk reg, width, lane int) {
	switch {
	case width == 4 && lane == 0:
		g.emit(x86.VmovdOut, 16, at, chunk)
	case width == 8 && lane == 0:
		g.emit(x86.VmovqOut, 16, at, chunk)
	case width == 8:
		g.emit(x86.VmovhpsOut, 16, at, chunk)
	default:
		g.emitImm(extractLane.at(width), 16, lane, at, chunk)
	}
}

// storeChunk stores the 16-byte chunk c of x.
func (g *generator) storeChunk(at reg, x value, c int) {
	size := g.size(x.width)
	if part, within := x.part(16*c/size), c%(size/16); within == 0 {
		g.emit(x86.Vmovups, 16, at, part)
	} else {
		g.emitImm(x86.Vextracti128, size, within, at, part)
	}
}

// decode turns loaded bytes into a value of type t.
func (g *generator) decode(x value, t ir.Type) value {
	if t == ir.Bool {
		return g.compare(ir.Ne, ir.U8, x, constant(0, 1))
	}
	return x
}

// encode turns a value of type t into the bytes to store.
func (g *generator) encode(x value, t ir.Type) value {
	if t == ir.Bool {
		return g.convert(x, ir.Bool, ir.U8)
	}
	return g.resolve(x)
}

func (g *generator) contiguous(in *ir.Inst, width int) bool {
	return g.cursors[in.Operand].step == width && offsetOf(in) == 0
}

// offsetOf returns the run-time offset of a Load or a Store.
func offsetOf(in *ir.Inst) ir.Ref {
	if in.Op == ir.Load {
		return in.A
	}
	return in.B
}

func (g *generator) load(in *ir.Inst, offsets value) value {
	w, step := in.Type.Size(), g.cursors[in.Operand].step
	if held, ok := g.held[place{in.Operand, in.Imm}]; ok {
		return g.variable(held)
	}
	switch span := max(step, -step); {
	case g.tail == clampedTail:
	case g.tail == maskedTail:
		return g.build(w, func(int) reg {
			r := g.newReg(g.size(w))
			g.emit(maskedMove.at(w), g.size(w), r, g.element(in, 0)).mask = x86.Mask{Reg: tailNumber, Zero: true}
			return r
		})
	case g.contiguous(in, w):
		return g.build(w, func(i int) reg { return g.loadBytes(g.element(in, i*g.vl/w), g.filled(w)) })
	case in.A == 0 && g.permutes(in):
		return g.loadPermuted(in)
	case in.A == 0 && g.lanes*w >= 16 && w >= 4 && step == 2*w:
		return g.loadAlternate(in, w)
	case in.A == 0 && g.lanes*w >= 16 && span >= w && span <= 8:
		return g.loadShuffled(in, w, step)
	}
	return g.fromLanes(w, g.walk(in, offsets))
}

func (g *generator) store(in *ir.Inst, x, offsets value) {
	w := x.width
	if held, ok := g.held[place{in.Operand, in.Imm}]; ok {
		g.assign(held, x)
	}
	switch n := min(g.lanes, 16/w); {
	case g.tail == clampedTail:
		g.storeLanes(x, g.walk(in, offsets))
	case g.tail == maskedTail:
		g.emit(maskedMove.at(w), g.size(w), g.element(in, 0), x.part(0)).mask = x86.Mask{Reg: tailNumber}
	case g.contiguous(in, w):
		g.storeContiguous(in, x)
	case g.cursors[in.Operand].step == -w && g.lanes*w >= 16:
		x = g.shuffle(x, func(i int) int { return i ^ (16 - w) })
		for c := range g.lanes / n {
			g.storeChunk(g.element(in, c*n+n-1), x, c)
		}
	default:
		g.storeLanes(x, g.walk(in, offsets))
	}
}

func (g *generator) storeLanes(x value, at func(lane int) reg) {
	n := min(g.lanes, 16/x.width)
	for first := 0; first < g.lanes; first += n {
		chunk := g.slice(x, first, n)
		for i := range n {
			g.storeLane(at(first+i), chunk, x.width, i)
		}
	}
}

func (g *generator) storeContiguous(in *ir.Inst, x value) {
	filled, op := g.filled(x.width), x86.Vmovups
	if filled < 16 {
		g.storeLane(g.element(in, 0), x.part(0), filled, 0)
		return
	}
	if in == g.streaming {
		op = x86.Vmovntps
	}
	for i := range g.lanes * x.width / filled {
		g.emit(op, filled, g.element(in, i*filled/x.width), x.part(i))
	}
}
