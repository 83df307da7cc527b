package amd64

import "github.com/numjit/numjit/internal/jit/target/amd64/x86"

var generalTemps = [2]x86.Operand{x86.RCX, x86.RDX}

// assemble encodes the instructions that are cold, or those that are not.
func (m *machine) assemble(cold bool) {
	for i := range m.insts {
		in := &m.insts[i]
		if in.cold != cold {
			continue
		}
		switch in.kind {
		case plain, withImm:
			m.assemblePlain(in)
		case move:
			m.assembleMove(m.regs[in.args[0]].at, m.regs[in.args[1]].at, int(in.size))
		case fma:
			m.assembleFMA(in)
		case immediate:
			m.asm.MovImm(m.regs[in.args[0]].at, uint64(in.imm))
		case loopLabel:
			m.asm.Align(32)
			fallthrough
		case label:
			m.asm.Bind(x86.Label(in.imm))
		case jump:
			m.asm.Jump(in.cond, x86.Label(in.imm))
		}
	}
}

func (m *machine) transfer(to, from x86.Operand, size int) {
	if size == 8 {
		m.asm.Emit(x86.Mov, 8, to, from)
	} else {
		m.asm.Emit(x86.Vmovups, size, to, from)
	}
}

func (m *machine) assembleMove(to, from x86.Operand, size int) {
	if to == from {
		return
	}
	if to.IsMem() && from.IsMem() {
		m.transfer(vectorTemps[0], from, size)
		from = vectorTemps[0]
	}
	m.transfer(to, from, size)
}

// temps counts the temporaries that one instruction has used.
type temps struct{ general, vector int }

// inRegister returns r's register, after loading it into a temporary if it has none.
func (m *machine) inRegister(r reg, t *temps) x86.Operand {
	v := &m.regs[r]
	if !v.at.IsMem() {
		return v.at
	}
	var temp x86.Operand
	if v.size == 8 {
		temp = generalTemps[t.general]
		t.general++
	} else {
		temp = vectorTemps[t.vector]
		t.vector++
	}
	m.transfer(temp, v.at, int(v.size))
	return temp
}

func (m *machine) assemblePlain(in *inst) {
	var (
		operands [5]x86.Operand
		t        temps
		n        int
		result   *virtual // if it is spilled
	)
	for ; n < len(in.args) && in.args[n] != 0; n++ {
		r := in.args[n]
		if r < 0 {
			operands[n] = m.locate(m.addresses[^r], &t)
			continue
		}
		v := &m.regs[r]
		operands[n] = v.at
		switch {
		case !v.at.IsMem():
		case n == 0 && in.op.WritesFirst():
			result = v
			switch {
			case in.op.ReadsFirst():
				operands[0] = m.inRegister(r, &t)
			case v.size == 8:
				operands[0] = generalTemps[0]
			default:
				operands[0] = vectorTemps[0]
			}
		case !in.op.TakesMemory(n) || in.args[0] < 0:
			operands[n] = m.inRegister(r, &t)
		}
	}
	if in.kind == withImm {
		operands[n] = x86.Imm(int32(in.imm))
		n++
	}
	m.asm.EmitMasked(in.op, int(in.size), in.mask, operands[:n]...)
	if result != nil {
		m.transfer(result.at, operands[0], int(result.size))
	}
}

func (m *machine) locate(a address, t *temps) x86.Operand {
	base := m.inRegister(a.base, t)
	if a.index == 0 {
		return x86.Mem(base, a.disp)
	}
	return x86.Indexed(base, m.inRegister(a.index, t), int(a.scale), a.disp)
}

// assembleFMA picks the form that overwrites whichever source shares the result's register.
func (m *machine) assembleFMA(in *inst) {
	forms := x86.FusedPD[in.imm&3]
	if in.imm&^3 == 4 {
		forms = x86.FusedPS[in.imm&3]
	}
	size, result := int(in.size), m.regs[in.args[0]].at
	d, a, b, c := result, m.regs[in.args[1]].at, m.regs[in.args[2]].at, m.regs[in.args[3]].at
	if d.IsMem() {
		d = vectorTemps[0]
	}
	if b == d || a != d && b.IsMem() {
		a, b = b, a
	}
	switch {
	case a == d || c == d:
	case a.IsMem():
		m.transfer(d, a, size)
		a = d
	default:
		m.transfer(d, c, size)
		c = d
	}
	if b.IsMem() && (a.IsMem() || c.IsMem()) {
		m.transfer(vectorTemps[1], b, size)
		b = vectorTemps[1]
	}
	switch {
	case a != d:
		m.asm.Emit(forms.F231, size, d, b, a)
	case b.IsMem():
		m.asm.Emit(forms.F132, size, d, c, b)
	default:
		m.asm.Emit(forms.F213, size, d, b, c)
	}
	m.assembleMove(result, d, size)
}
