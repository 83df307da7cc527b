package x86

import (
	bin "encoding/binary"
	"math/bits"
)

// A Mask limits an EVEX instruction to the lanes that a mask register selects.
type Mask struct {
	Reg  uint8 // 0 is no mask
	Zero bool  // clear the other lanes and do not keep them
}

// fields holds an instruction's operands by where they are encoded.
type fields struct {
	reg, vvvv uint8
	rm        Operand
	rmParam   param
	imm       int32
	immBytes  int
	needsREX  bool // for the low bytes of RSI and RDI
}

// Emit appends an instruction. It uses EVEX only where VEX cannot say the same.
func (a *Assembler) Emit(op Op, size int, operands ...Operand) {
	a.EmitMasked(op, size, Mask{}, operands...)
}

// EmitMasked is Emit under a mask.
func (a *Assembler) EmitMasked(op Op, size int, k Mask, operands ...Operand) {
	f := &table[op]
	switch {
	case f.withImm != 0 && operands[1].kind == immediate:
		f = &table[f.withImm]
	case f.toMem != 0 && operands[0].IsMem():
		f = &table[f.toMem]
	}
	var x fields
	x.assign(f, size, operands)
	high := (x.reg|x.vvvv|x.rm.reg)&16 != 0
	evex := size == 64 || high || k.Reg != 0 || f.flags&both == hasEVEX
	scale := 1
	switch {
	case evex && f.flags&hasEVEX == 0:
		panic("x86: " + f.name + " has no EVEX form")
	case evex:
		a.evex(f, size, k, &x)
		scale = x.rmParam.width(size)
	case f.flags&hasVEX != 0:
		a.vex(f, size, &x)
	default:
		a.legacy(f, size, &x)
	}
	if f.flags&bareModRM != 0 {
		x.rm = RAX
	}
	if x.rm.kind != 0 {
		a.modRM(&x, int32(scale))
	}
	for i := range x.immBytes {
		a.code = append(a.code, byte(x.imm>>(8*i)))
	}
	if a.Listing != nil {
		a.list(f, size, k, evex, operands)
	}
}

// accepts holds, for each field, the set of the kinds of operand that fit it.
var accepts = [...]uint8{
	inReg: 1 << register, inVVVV: 1 << register, inRMReg: 1 << register, inIs4: 1 << register,
	inRM: 1<<register | 1<<memory | 1<<pooled, inRMMem: 1<<memory | 1<<pooled,
	inImm8: 1 << immediate, inImm32: 1 << immediate,
}

func (x *fields) assign(f *form, size int, operands []Operand) {
	if len(operands) < len(f.params) && f.params[len(operands)].field != 0 {
		panic("x86: too few operands for " + f.name)
	}
	x.reg = f.digit
	for i, o := range operands {
		p := f.params[i]
		if accepts[p.field]>>o.kind&1 == 0 {
			panic("x86: wrong kind of operand for " + f.name)
		}
		if p.class >= gpr && o.kind == register && o.reg >= 4 && p.width(size) == 1 {
			x.needsREX = true
		}
		switch p.field {
		case inReg:
			x.reg = o.reg
		case inVVVV:
			x.vvvv = o.reg
		case inImm8:
			x.imm, x.immBytes = o.value, 1
		case inImm32:
			x.imm, x.immBytes = o.value, min(size, 4)
		case inIs4:
			x.imm, x.immBytes = int32(o.reg)<<4, 1
		default:
			x.rm, x.rmParam = o, p
		}
	}
}

// rxb returns the fourth bits of the register, the index and the base.
func (x *fields) rxb() byte { return x.reg>>3&1<<2 | x.rm.index>>3<<1 | x.rm.reg>>3&1 }

func (a *Assembler) legacy(f *form, size int, x *fields) {
	opcode, rex := f.opcode, x.rxb()
	switch {
	case f.flags&sizeW == 0:
	case size == 8:
		rex |= 8
	case size == 2:
		a.code = append(a.code, 0x66)
	case size == 1 && f.flags&byteForm != 0:
		opcode &^= 1
	}
	if opcode == 0x81 && x.imm == int32(int8(x.imm)) {
		opcode, x.immBytes = 0x83, 1
	}
	if prefix := f.flags & 3; prefix != 0 {
		a.code = append(a.code, "\x00\x66\xF3\xF2"[prefix])
	}
	if rex != 0 || x.needsREX {
		a.code = append(a.code, 0x40|rex)
	}
	if f.flags&m0F != 0 {
		a.code = append(a.code, 0x0F)
	}
	a.code = append(a.code, opcode)
}

func (a *Assembler) vex(f *form, size int, x *fields) {
	last := ^x.vvvv&15<<3 | byte(size&32>>3) | byte(f.flags&3)
	if f.flags&vexW != 0 || f.flags&sizeW != 0 && size == 8 {
		last |= 0x80
	}
	rxb, opcodeMap := x.rxb(), byte(f.flags>>2&3)
	if last < 0x80 && rxb&3 == 0 && opcodeMap == 1 {
		a.code = append(a.code, 0xC5, ^rxb&4<<5|last, f.opcode)
	} else {
		a.code = append(a.code, 0xC4, ^rxb<<5|opcodeMap, last, f.opcode)
	}
}

func (a *Assembler) evex(f *form, size int, k Mask, x *fields) {
	rxb := x.rxb() | x.rm.reg>>4<<1
	p0 := ^rxb<<5 | ^x.reg&16 | byte(f.flags>>2&3)
	p1 := ^x.vvvv&15<<3 | 4 | byte(f.flags&3)
	p2 := byte(size&96) | ^x.vvvv&16>>1 | k.Reg
	if f.flags&evexW != 0 {
		p1 |= 0x80
	}
	if k.Zero {
		p2 |= 0x80
	}
	a.code = append(a.code, 0x62, p0, p1, p2, f.opcode)
}

// modRM encodes the register and the r/m operand. A one-byte displacement counts units
// of scale.
func (a *Assembler) modRM(x *fields, scale int32) {
	reg, rm := x.reg&7<<3, x.rm
	switch rm.kind {
	case register:
		a.code = append(a.code, 0xC0|reg|rm.reg&7)
		return
	case pooled:
		a.code = bin.LittleEndian.AppendUint32(append(a.code, reg|5), uint32(rm.value))
		a.fixups = append(a.fixups, fixup{int32(len(a.code) - 4), int32(len(a.code) + x.immBytes), inPool})
		return
	}
	mod, short := byte(0x80), int8(rm.value>>bits.TrailingZeros32(uint32(scale)))
	switch {
	case rm.value == 0 && rm.reg&7 != 5:
		mod = 0
	case int32(short)*scale == rm.value:
		mod = 0x40
	}
	switch {
	case rm.scale != 0:
		a.code = append(a.code, mod|reg|4, byte(bits.TrailingZeros8(rm.scale))<<6|rm.index&7<<3|rm.reg&7)
	case rm.reg&7 == 4:
		a.code = append(a.code, mod|reg|4, 0x24)
	default:
		a.code = append(a.code, mod|reg|rm.reg&7)
	}
	switch mod {
	case 0x40:
		a.code = append(a.code, byte(short))
	case 0x80:
		a.code = bin.LittleEndian.AppendUint32(a.code, uint32(rm.value))
	}
}
