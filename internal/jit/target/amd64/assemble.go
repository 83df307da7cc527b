package amd64

import (
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
	"github.com/numjit/numjit/internal/jit/vector"
)

// The registers that are kept for spilled operands that an instruction cannot take.
var (
	generalTemps = [2]x86.Operand{x86.RCX, x86.RDX}
	vectorTemps  = [2]x86.Operand{x86.Reg(0), x86.Reg(1)}
)

var conditions = [...]x86.Cond{
	vector.Equal: x86.Equal, vector.NotEqual: x86.NotEqual, vector.LessEqual: x86.LessEqual, vector.Greater: x86.Greater, vector.Always: x86.Always,
}

// at returns where v lives.
func (g *generator) at(v *vector.Virtual) x86.Operand {
	switch {
	case v.Number != vector.Spilled:
		return x86.Reg(int(v.Number))
	case v.Constant:
		return g.constants[v.At]
	}
	return x86.Mem(x86.R15, v.At)
}

// assemble encodes the instructions that are cold, or those that are not.
func (g *generator) assemble(cold bool) {
	for i := range g.Insts {
		in := &g.Insts[i]
		if in.Cold != cold {
			continue
		}
		switch in.Kind {
		case vector.Plain, vector.WithImm:
			g.assemblePlain(in)
		case vector.Move:
			g.assembleMove(g.at(&g.Regs[in.Args[0]]), g.at(&g.Regs[in.Args[1]]), int(in.Size))
		case fma:
			g.assembleFMA(in)
		case immediate:
			g.asm.MovImm(g.at(&g.Regs[in.Args[0]]), uint64(in.Imm))
		case vector.LoopLabel:
			g.asm.Align(32)
			fallthrough
		case vector.Label:
			g.asm.Bind(x86.Label(in.Imm))
		case vector.Jump:
			g.asm.Jump(conditions[in.Cond], x86.Label(in.Imm))
		}
	}
}

func (g *generator) transfer(to, from x86.Operand, size int) {
	if size == 8 {
		g.asm.Emit(x86.Mov, 8, to, from)
	} else {
		g.asm.Emit(x86.Vmovups, size, to, from)
	}
}

func (g *generator) assembleMove(to, from x86.Operand, size int) {
	if to == from {
		return
	}
	if to.IsMem() && from.IsMem() {
		g.transfer(vectorTemps[0], from, size)
		from = vectorTemps[0]
	}
	g.transfer(to, from, size)
}

// temps counts the temporaries that one instruction has used.
type temps struct{ general, vector int }

// inRegister returns r's register, after loading it into a temporary if it has none.
func (g *generator) inRegister(r reg, t *temps) x86.Operand {
	v := &g.Regs[r]
	if !g.at(v).IsMem() {
		return g.at(v)
	}
	var temp x86.Operand
	if v.Size == 8 {
		temp = generalTemps[t.general]
		t.general++
	} else {
		temp = vectorTemps[t.vector]
		t.vector++
	}
	g.transfer(temp, g.at(v), int(v.Size))
	return temp
}

func (g *generator) assemblePlain(in *inst) {
	var (
		operands [5]x86.Operand
		t        temps
		n        int
		result   *vector.Virtual // if it is spilled
	)
	for ; n < len(in.Args) && in.Args[n] != 0; n++ {
		r := in.Args[n]
		if r < 0 {
			operands[n] = g.locate(g.Addresses[^r], &t)
			continue
		}
		v := &g.Regs[r]
		operands[n] = g.at(v)
		switch {
		case !g.at(v).IsMem():
		case n == 0 && in.Op.WritesFirst():
			result = v
			switch {
			case in.Op.ReadsFirst():
				operands[0] = g.inRegister(r, &t)
			case v.Size == 8:
				operands[0] = generalTemps[0]
			default:
				operands[0] = vectorTemps[0]
			}
		case !in.Op.TakesMemory(n) || in.Args[0] < 0:
			operands[n] = g.inRegister(r, &t)
		}
	}
	if in.Kind == vector.WithImm {
		operands[n] = x86.Imm(int32(in.Imm))
		n++
	}
	g.asm.EmitMasked(in.Op, int(in.Size), x86.Mask{Reg: in.Mask &^ zeroing, Zero: in.Mask&zeroing != 0}, operands[:n]...)
	if result != nil {
		g.transfer(g.at(result), operands[0], int(result.Size))
	}
}

func (g *generator) locate(a vector.Address, t *temps) x86.Operand {
	base := g.inRegister(a.Base, t)
	if a.Index == 0 {
		return x86.Mem(base, a.Disp)
	}
	return x86.Indexed(base, g.inRegister(a.Index, t), int(a.Scale), a.Disp)
}

// assembleFMA picks the form that overwrites whichever source shares the result's register.
func (g *generator) assembleFMA(in *inst) {
	forms := x86.FusedPD[in.Imm&3]
	if in.Imm&^3 == 4 {
		forms = x86.FusedPS[in.Imm&3]
	}
	size, result := int(in.Size), g.at(&g.Regs[in.Args[0]])
	d, a, b, c := result, g.at(&g.Regs[in.Args[1]]), g.at(&g.Regs[in.Args[2]]), g.at(&g.Regs[in.Args[3]])
	if d.IsMem() {
		d = vectorTemps[0]
	}
	if b == d || a != d && b.IsMem() {
		a, b = b, a
	}
	switch {
	case a == d || c == d:
	case a.IsMem():
		g.transfer(d, a, size)
		a = d
	default:
		g.transfer(d, c, size)
		c = d
	}
	if b.IsMem() && (a.IsMem() || c.IsMem()) {
		g.transfer(vectorTemps[1], b, size)
		b = vectorTemps[1]
	}
	switch {
	case a != d:
		g.asm.Emit(forms.F231, size, d, b, a)
	case b.IsMem():
		g.asm.Emit(forms.F132, size, d, c, b)
	default:
		g.asm.Emit(forms.F213, size, d, b, c)
	}
	g.assembleMove(result, d, size)
}
