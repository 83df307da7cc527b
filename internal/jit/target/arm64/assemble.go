package arm64

import (
	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
	"github.com/numjit/numjit/internal/jit/vector"
)

// The registers through which spilled operands pass, and the one for addresses that no
// instruction can encode.
var (
	generalTemps = [...]a64.Operand{a64.Reg(16), a64.Reg(17), a64.Reg(27)}
	vectorTemps  = [...]a64.Operand{a64.Reg(0), a64.Reg(1), a64.Reg(2)}
	addressTemp  = a64.Reg(15)
)

var conditions = [...]a64.Cond{
	vector.Equal: a64.Equal, vector.NotEqual: a64.NotEqual, vector.LessEqual: a64.LessEqual, vector.Greater: a64.Greater, vector.Always: a64.Always,
}

var loadVector, storeVector = a64.Vldr.Of(vectorBytes), a64.Vstr.Of(vectorBytes)

// assemble encodes the instructions that are cold, or those that are not.
func (g *generator) assemble(cold bool) {
	for i := 0; i < len(g.Insts); i++ {
		in := &g.Insts[i]
		if in.Cold != cold {
			continue
		}
		switch in.Kind {
		case vector.Plain, vector.WithImm:
			if (in.Op == loadVector || in.Op == storeVector) && g.assemblePair(in, &g.Insts[i+1]) {
				i++
			} else {
				g.assemblePlain(in)
			}
		case vector.Move:
			g.assembleMove(in.Args[0], in.Args[1])
		case selection:
			g.assembleSelection(in)
		case immediate:
			g.asm.MovImm(g.target(in.Args[0]), uint64(in.Imm))
			g.writeBack(in.Args[0], g.target(in.Args[0]))
		case lea:
			g.assembleLea(in)
		case vector.LoopLabel:
			g.asm.Align(16)
			fallthrough
		case vector.Label:
			g.asm.Bind(a64.Label(in.Imm))
			clear(g.loaded[:])
		case vector.Jump:
			g.asm.Jump(conditions[in.Cond], a64.Label(in.Imm))
		}
	}
}

func (g *generator) isSpilled(r reg) bool { return g.Regs[r].Number == vector.Spilled }

// transfer loads or stores a spilled register.
func (g *generator) transfer(general, vec a64.Op, via a64.Operand, r reg) {
	v, op := &g.Regs[r], vec
	if v.Size == wordBytes {
		op = general
	}
	if v.Constant {
		g.asm.Emit(op, via, g.constants[v.At])
		return
	}
	base := a64.Reg(int(g.Regs[vector.Scratch].Number))
	g.asm.Emit(op, via, g.asm.Reach(op, a64.Mem(base, int(v.At)), addressTemp))
}

// temps counts the temporaries that one instruction has used.
type temps struct{ general, vector int }

// source returns r's register, after loading it into a temporary if it has none.
func (g *generator) source(r reg, t *temps) (temp a64.Operand) {
	switch {
	case !g.isSpilled(r):
		return a64.Reg(int(g.Regs[r].Number))
	case g.Regs[r].Size == wordBytes:
		temp = generalTemps[t.general]
		t.general++
	default:
		temp = vectorTemps[t.vector]
		t.vector++
		if g.keeps(t.vector-1, &g.Regs[r]) {
			return temp
		}
	}
	g.transfer(a64.Ldr, loadVector, temp, r)
	return temp
}

// keeps reports whether a temporary holds v already, and notes that it will. The parts of an
// unrolled loop read the same constant one after the other.
func (g *generator) keeps(temp int, v *vector.Virtual) bool {
	before := g.loaded[temp]
	if g.loaded[temp] = (a64.Operand{}); v.Constant {
		g.loaded[temp] = g.constants[v.At]
	}
	return v.Constant && g.loaded[temp] == before
}

// target returns the register in which to compute r.
func (g *generator) target(r reg) a64.Operand {
	switch {
	case !g.isSpilled(r):
		return a64.Reg(int(g.Regs[r].Number))
	case g.Regs[r].Size == wordBytes:
		return generalTemps[0]
	}
	return vectorTemps[0]
}

// writeBack stores r if it is spilled.
func (g *generator) writeBack(r reg, from a64.Operand) {
	if g.isSpilled(r) {
		g.transfer(a64.Str, storeVector, from, r)
		g.loaded[0] = a64.Operand{}
	}
}

func (g *generator) locate(r reg, t *temps) a64.Operand {
	if r > 0 {
		return g.constants[g.Regs[r].At]
	}
	a := g.Addresses[^r]
	base := g.source(a.Base, t)
	if a.Index == 0 {
		return a64.Mem(base, int(a.Disp))
	}
	return a64.Indexed(base, g.source(a.Index, t), vector.Log2(int(a.Scale)), int(a.Disp))
}

// assemblePlain relies on an address being the last operand but for an immediate, as
// loading the others may need addressTemp.
func (g *generator) assemblePlain(in *inst) {
	var (
		operands [5]a64.Operand
		t        temps
		n        int
	)
	for ; n < len(in.Args) && in.Args[n] != 0; n++ {
		switch r := in.Args[n]; {
		case r < 0:
			operands[n] = g.asm.Reach(in.Op, g.locate(r, &t), addressTemp)
		case n == 0 && !in.Op.ReadsFirst():
			operands[n] = g.target(r)
		default:
			operands[n] = g.source(r, &t)
		}
	}
	if in.Kind == vector.WithImm {
		operands[n] = a64.Imm(in.Imm)
		n++
	}
	g.asm.Emit(in.Op, operands[:n]...)
	if in.Op.WritesFirst() {
		g.writeBack(in.Args[0], operands[0])
	}
}

// assemblePair joins two loads, or two stores, of vectors that lie side by side, if it can.
func (g *generator) assemblePair(first, second *inst) bool {
	if second.Kind != vector.Plain || second.Op != first.Op {
		return false
	}
	x, y, at, next := first.Args[0], second.Args[0], g.Addresses[^first.Args[1]], g.Addresses[^second.Args[1]]
	next.Disp -= vectorBytes
	op := a64.Vstp.Of(vectorBytes)
	if first.Op == loadVector {
		op = a64.Vldp.Of(vectorBytes)
	}
	if at != next || at.Index != 0 || g.isSpilled(x) || g.isSpilled(y) || first.Op == loadVector && g.target(x) == g.target(y) ||
		!op.Reaches(a64.Mem(addressTemp, int(at.Disp))) {
		return false
	}
	g.asm.Emit(op, g.target(x), g.target(y), g.locate(first.Args[1], new(temps)))
	return true
}

func (g *generator) assembleMove(to, from reg) {
	switch x, y := &g.Regs[to], &g.Regs[from]; {
	case x.Number == y.Number && (x.Number != vector.Spilled || x.Constant == y.Constant && x.At == y.At):
	case g.isSpilled(to):
		g.writeBack(to, g.source(from, new(temps)))
	case g.isSpilled(from):
		g.transfer(a64.Ldr, loadVector, g.target(to), from)
	default:
		g.asm.Vmov(g.target(to), g.target(from))
	}
}

func (g *generator) assembleLea(in *inst) {
	d, at := g.target(in.Args[0]), g.locate(in.Args[1], new(temps))
	if r := in.Args[1]; r < 0 && max(g.Addresses[^r].Disp, -g.Addresses[^r].Disp) >= 1<<24 { // d may be the base
		g.asm.Lea(addressTemp, at)
		at = a64.Mem(addressTemp, 0)
	}
	g.asm.Lea(d, at)
	g.writeBack(in.Args[0], d)
}

// assembleSelection picks the form that overwrites whichever source shares the result's register.
func (g *generator) assembleSelection(in *inst) {
	var t temps
	d, mask, yes, no := g.target(in.Args[0]), g.source(in.Args[1], &t), g.source(in.Args[2], &t), g.source(in.Args[3], &t)
	switch d {
	case no:
		g.asm.Emit(a64.Vbit, d, yes, mask)
	case yes:
		g.asm.Emit(a64.Vbif, d, no, mask)
	default:
		g.asm.Vmov(d, mask)
		g.asm.Emit(a64.Vbsl, d, yes, no)
	}
	g.writeBack(in.Args[0], d)
}
