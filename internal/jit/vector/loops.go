package vector

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
)

// function emits the whole kernel: the loop over rows.
func (g *Generator[Op]) function() {
	const rowWeight = 1.0 / 64
	g.status, g.Buffer = g.Reserve(8), g.Reserve(g.BufferBytes)
	back := g.Mem(Scratch, g.Reserve(8))
	g.weight = rowWeight
	g.isa.Scalar(Mov, back, backIn)
	g.isa.ScalarImm(Mov, g.Mem(Scratch, g.status), 0)
	// The allocator starts from the highest register, so no copy overwrites an argument.
	args, rows := g.general(Mov, argsIn), g.general(Mov, rowsIn)
	g.Cols = g.general(Mov, colsIn)
	field := func(operand int, offset uintptr) Reg {
		return g.Mem(args, operand*int(unsafe.Sizeof(ir.Arg{}))+int(offset))
	}
	for i, operand := range g.Kernel.Operands {
		c := Cursor{Step: operand.Step, Scales: g.isa.Scales(operand.Step), Row: g.general(Mov, field(i, unsafe.Offsetof(ir.Arg{}.Ptr)))}
		if c.Step == ir.AnyStep {
			c.Stride = g.general(Mov, field(i, unsafe.Offsetof(ir.Arg{}.Step)))
		}
		g.Cursors = append(g.Cursors, c)
	}

	top := g.isa.NewLabel()
	g.Bind(top)
	g.row()
	for i, c := range g.Cursors {
		g.isa.Scalar(Add, c.Row, field(i, unsafe.Offsetof(ir.Arg{}.Row)))
	}
	g.isa.ScalarImm(Sub, rows, 1)
	g.Jump(Greater, top)
	g.isa.Return(g.Mem(Scratch, g.status), back)
}

func (g *Generator[Op]) row() {
	g.Col = g.zero()
	for i := range g.Cursors {
		if c := &g.Cursors[i]; !c.Scales {
			c.Column = g.general(Mov, c.Row)
		}
	}
	g.hoistInvariants(g.Body)
	switch g.Kernel.Mode {
	case ir.Map:
		g.mapRow()
	case ir.Serial:
		g.holdAccumulators()
		g.Stage(1, g.Cols, true, g.RunBody)
	case ir.Fold:
		g.finishRow(g.foldRow())
	case ir.Pairwise:
		g.finishRow(g.pairwiseRow())
	}
}

// RunBody lowers the body over the current lanes.
func (g *Generator[Op]) RunBody() { g.run(g.Body, nil) }

// Stage emits a loop that runs body on so many lanes for as long as they fit before end.
func (g *Generator[Op]) Stage(lanes int, end Reg, main bool, body func()) {
	weight := g.weight
	g.fits(lanes, end)
	g.Unless(Greater, func() {
		start, top, kind := len(g.Insts), g.isa.NewLabel(), Label
		g.weight, g.hoisting = 4*weight, main
		if main {
			g.weight, kind = 1, LoopLabel
		}
		g.Pseudo(kind, 0, int64(top))
		g.Lanes = lanes
		body()
		g.advance(lanes)
		g.fits(lanes, end)
		g.Jump(LessEqual, top)
		g.Insts = slices.Insert(g.Insts, start, g.preloads...)
		g.preloads, g.hoisting, g.weight = g.preloads[:0], false, weight
		clear(g.hoisted)
	})
}

// fits compares the column after so many lanes with end.
func (g *Generator[Op]) fits(lanes int, end Reg) {
	g.isa.Scalar(Lea, Temp, g.Mem(g.Col, lanes))
	g.isa.Scalar(Cmp, Temp, end)
}

func (g *Generator[Op]) advance(lanes int) {
	g.isa.ScalarImm(Add, g.Col, lanes)
	for _, c := range g.Cursors {
		switch {
		case c.Scales:
		case c.Step != ir.AnyStep:
			g.isa.ScalarImm(Add, c.Column, lanes*c.Step)
		case lanes == 1:
			g.isa.Scalar(Add, c.Column, c.Stride)
		default:
			g.isa.Multiply(Temp, c.Stride, lanes)
			g.isa.Scalar(Add, c.Column, Temp)
		}
	}
}

// general returns a new general register, set by op.
func (g *Generator[Op]) general(op ScalarOp, src Reg) Reg {
	r := g.NewReg(8)
	g.isa.Scalar(op, r, src)
	return r
}

func (g *Generator[Op]) zero() Reg {
	r := g.NewReg(8)
	g.isa.ScalarImm(Mov, r, 0)
	return r
}
