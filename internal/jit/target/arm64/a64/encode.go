package a64

import (
	"fmt"
	"math/bits"
)

// Emit adds an instruction. It panics if an operand does not fit: see Reach, IsAddend and IsMask.
func (a *Assembler) Emit(op Op, operands ...Operand) {
	f, log := op.form(), op.log()
	word := f.bits | f.sizing.bits(log)
	if len(operands) != len(f.params) {
		panic("a64: wrong number of operands for " + f.text)
	}
	for i, p := range f.params {
		switch o := operands[i]; {
		case p.class == '#' && o.kind == immediate:
			word |= immediateBits(p.field, o.value, log)
		case o.kind == pooled && op == Vldr.Of(16):
			word = 0x9C000000 | word&31
			a.refer(inPool, int32(o.value))
		case o.kind == register && p.field != '>' && p.class != '#':
			word |= uint32(o.reg) << fieldAt[p.field]
		case p.field == '>' && p.reaches(o, log):
			word |= addressBits(p.class, o, log)
		default:
			panic(fmt.Sprintf("a64: operand %d does not fit %s", i, f.text))
		}
	}
	a.put(word)
	if a.Listing != nil {
		a.list(op, operands)
	}
}

var fieldAt = [...]uint8{'d': 0, 'n': 5, 'a': 10, 'm': 16}

// immediateBits encodes an immediate of the given kind, for a width of 1<<log.
func immediateBits(kind byte, value int64, log uint32) uint32 {
	n, width := uint32(value), uint32(8)<<log
	switch kind {
	case 'a': // an addend
		if !IsAddend(value) {
			panic("a64: the addend is too large")
		} else if n >= 1<<12 {
			return 1<<22 | n>>12<<10
		}
		return n << 10
	case 'm': // a mask
		field, ok := maskBits(uint64(value))
		if !ok {
			panic("a64: the immediate is no mask")
		}
		return field << 10
	case 's', 'f': // a shift of the last source, or a Field
		return n << 10
	case 'u': // a shift up
		return -n&63<<16 | (63-n)<<10
	case 'd': // a shift down
		return n << 16
	case 'c': // a Cond
		return n << 12
	case 'l': // a shift of each lane to the left
		return (width + n) << 16
	case 'r': // or to the right, by 1 or more
		return (2*width - n) << 16
	case 'b': // a byte of a vector
		return n << 11
	case 'i': // a lane that is copied
		return n << (log + 17)
	case 'e': // a lane that is a factor
		n <<= log - 2
		return n>>1<<11 | n&1<<21
	}
	at := n<<log | log/3 // a lane that is loaded or stored
	return at>>3<<30 | at&7<<10 | min(log, 2)<<14
}

// IsAddend reports whether AddImm and its kin take n.
func IsAddend(n int64) bool { return n >= 0 && (n < 1<<12 || n < 1<<24 && n&(1<<12-1) == 0) }

// IsMask reports whether AndImm and its kin take v.
func IsMask(v uint64) bool {
	_, ok := maskBits(v)
	return ok
}

// maskBits encodes a value that repeats a rotated run of ones.
func maskBits(v uint64) (field uint32, ok bool) {
	if v == 0 || ^v == 0 {
		return 0, false
	}
	rotation := bits.TrailingZeros64(v&(v+1)) & 63 // to the start of a run, past one that wraps round
	run := bits.RotateLeft64(v, -rotation)
	ones := bits.TrailingZeros64(^run)
	period := ones + bits.LeadingZeros64(run)
	if period&(period-1) != 0 || bits.RotateLeft64(v, period) != v {
		return 0, false
	}
	return uint32(period>>6<<12 | -rotation&(period-1)<<6 | (-2*period|(ones-1))&63), true
}

// reaches reports whether o is an address that p can encode, for an access of 1<<log bytes.
func (p param) reaches(o Operand, log uint32) bool {
	scaled, aligned := o.value>>log, o.value&(1<<log-1) == 0
	switch {
	case o.kind == indexed:
		return p.class == 'M' && o.value == 0 && (o.shift == 0 || uint32(o.shift) == log)
	case o.kind != offset && o.kind != advancing:
		return false
	case p.class == 'A':
		return o.kind == offset && o.value == 0
	case p.class == 'P':
		return aligned && scaled >= -64 && scaled < 64
	}
	return o.value >= -256 && o.value < 256 || o.kind == offset && aligned && scaled >= 0 && scaled < 1<<12
}

func addressBits(class byte, o Operand, log uint32) uint32 {
	base, scaled, unscaled := uint32(o.reg)<<5, uint32(o.value>>log), uint32(o.value)&511<<12
	switch {
	case class == 'A':
		return base
	case class == 'P' && o.kind == advancing:
		return base | 1<<23 | scaled&127<<15
	case class == 'P':
		return base | 1<<24 | scaled&127<<15
	case o.kind == advancing:
		return base | 1<<10 | unscaled
	case o.kind == indexed:
		return base | 0x206800 | uint32(o.index)<<16 | uint32(min(o.shift, 1))<<12
	case o.value >= 0 && o.value&(1<<log-1) == 0:
		return base | 1<<24 | scaled<<10
	}
	return base | unscaled
}

// Reaches reports whether a load or a store can encode an address.
func (op Op) Reaches(at Operand) bool {
	for _, p := range op.form().params {
		if p.field == '>' {
			return p.reaches(at, op.log())
		}
	}
	return false
}

// Reach returns an address that op can encode and that stands for at. It may compute that
// in temp, which must not be a part of at.
func (a *Assembler) Reach(op Op, at, temp Operand) Operand {
	if op.Reaches(at) {
		return at
	}
	if near := Mem(temp, int(at.value)); at.kind == indexed && op.Reaches(near) {
		at.value = 0
		a.Lea(temp, at)
		return near
	}
	a.Lea(temp, at)
	return Mem(temp, 0)
}

// Lea sets d to an address, and leaves the flags alone. If the displacement is 2^24 or
// more, d must not be a part of the address.
func (a *Assembler) Lea(d, at Operand) {
	base, n, add := Reg(int(at.reg)), at.value, AddImm
	if n < 0 {
		n, add = -n, SubImm
	}
	switch {
	case at.kind == pooled:
		a.refer(inPool, int32(at.value))
		a.raw(0x10000000|uint32(d.reg), "adr x%d, pool+%d", int64(d.reg), at.value)
		return
	case uint64(n) >= 1<<24:
		a.MovImm(d, uint64(at.value))
		a.Emit(Add, d, base, d)
		base, n = d, 0
	}
	if at.kind == indexed {
		a.Emit(AddShifted, d, base, Reg(int(at.index)), Imm(int64(at.shift)))
		base = d
	}
	for _, part := range [...]int64{n &^ (1<<12 - 1), n & (1<<12 - 1)} {
		if part != 0 {
			a.Emit(add, d, base, Imm(part))
			base = d
		}
	}
	if base != d {
		a.Emit(Mov, d, base)
	}
}

// MovImm sets a general register to any value, and leaves the flags alone.
func (a *Assembler) MovImm(d Operand, v uint64) {
	var zeros, ones int
	for shift := 0; shift < 64; shift += 16 {
		switch uint16(v >> shift) {
		case 0:
			zeros++
		case 0xFFFF:
			ones++
		}
	}
	if max(zeros, ones) < 3 && IsMask(v) {
		a.Emit(OrrImm, d, Zero, Imm(int64(v)))
		return
	}
	word, text, background := uint32(0xD2800000), "movz x%d, #%#x, lsl #%d", uint16(0)
	if ones > zeros {
		word, text, background = 0x92800000, "movn x%d, #%#x, lsl #%d", 0xFFFF
	}
	flip := background
	for shift := 0; shift < 64; shift += 16 {
		if piece := uint16(v >> shift); piece != background || shift == 0 && max(zeros, ones) == 4 {
			a.raw(word|uint32(shift)<<17|uint32(piece^flip)<<5|uint32(d.reg), text, int64(d.reg), int64(piece^flip), int64(shift))
			word, text, flip = 0xF2800000, "movk x%d, #%#x, lsl #%d", 0
		}
	}
}

// Vmov copies a vector, unless it is in place.
func (a *Assembler) Vmov(to, from Operand) {
	if to != from {
		a.Emit(Vorr, to, from, from)
	}
}
