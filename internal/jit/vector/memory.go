package vector

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/opt"
)

// A Cursor follows an operand through the loops.
type Cursor struct {
	Step   int // in bytes, or AnyStep
	Row    Reg // points at column 0
	Column Reg // points at the current column, unless an address can scale to it
	Stride Reg // holds AnyStep
	Scales bool
}

// Element returns the address of a Load or a Store in a lane. The step is constant, or the lane is 0.
func (g *Generator[Op]) Element(in *ir.Inst, lane int) Reg { return g.ByteAt(in, lane, 0) }

// ByteAt returns the address so many bytes past Element.
func (g *Generator[Op]) ByteAt(in *ir.Inst, lane, offset int) Reg {
	c := &g.Cursors[in.Operand]
	disp := int(in.Imm) + lane*c.Step + offset
	switch {
	case c.Step == 0:
		return g.Mem(c.Row, disp)
	case c.Scales:
		return g.Indexed(c.Row, g.Col, c.Step, disp)
	}
	return g.Mem(c.Column, disp)
}

// Contiguous reports whether the lanes of a Load or a Store lie side by side.
func (g *Generator[Op]) Contiguous(in *ir.Inst, width int) bool {
	return g.Cursors[in.Operand].Step == width && OffsetOf(in) == 0
}

// decode turns loaded bytes into a value of type t.
func (g *Generator[Op]) decode(x Value, t ir.Type) Value {
	if t == ir.Bool {
		return g.isa.Compute(ir.Ne, ir.Bool, ir.U8, x, Constant(0, 1), Value{})
	}
	return x
}

// encode turns a value of type t into the bytes to store.
func (g *Generator[Op]) encode(x Value, t ir.Type) Value {
	if t == ir.Bool {
		return g.isa.Compute(ir.Convert, ir.U8, ir.Bool, x, Value{}, Value{})
	}
	return g.Resolve(x)
}

func (g *Generator[Op]) load(in *ir.Inst, offsets Value) Value {
	if held, ok := g.held[place{in.Operand, in.Imm}]; ok {
		return g.Variable(held)
	}
	return g.isa.Load(in, offsets)
}

// storeOrPair leaves the lower half of a complex number to the Store of its upper half.
func (g *Generator[Op]) storeOrPair(r *Routine, in *ir.Inst) {
	t := r.Insts[in.A].Type
	if w := t.Size(); w >= 4 && g.Lanes*w >= 16 && !g.Partial && g.Cursors[in.Operand].Step == 2*w {
		switch low, high := r.pairOf(in.Operand); in {
		case low:
			return
		case high:
			g.isa.StorePair(low, r.Values[low.A], r.Values[high.A])
			return
		}
	}
	x := g.encode(r.Values[in.A], t)
	if held, ok := g.held[place{in.Operand, in.Imm}]; ok {
		g.Assign(held, x)
	}
	g.isa.Store(in, x, r.Values[in.B])
}

// A place is where a Load or a Store points within an operand.
type place struct {
	operand uint8
	offset  uint64
}

// holdAccumulators keeps a copy in a register of what a Serial kernel loads and stores
// again in every column, so that the next column need not wait for the store.
func (g *Generator[Op]) holdAccumulators() {
	var widths [ir.MaxOperands]int // of all an operand's accesses, or -1 if they may overlap
	for i := range g.Body.Insts {
		in := &g.Body.Insts[i]
		if w := g.Body.AccessWidth(in); w != 0 {
			if seen := widths[in.Operand]; seen != 0 && seen != w || in.Imm%uint64(w) != 0 || OffsetOf(in) != 0 {
				w = -1
			}
			widths[in.Operand] = w
		}
	}
	for i := range g.Body.Insts {
		in := &g.Body.Insts[i]
		if in.Op == ir.Load && g.Body.Scopes[i] == opt.PerElement && widths[in.Operand] > 0 && g.Cursors[in.Operand].Step == 0 {
			g.held[place{in.Operand, in.Imm}] = g.load(in, Value{})
		}
	}
}
