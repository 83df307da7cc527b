package amd64

import (
	"math/bits"
	"slices"

	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

// Registers are allocated by linear scan. A virtual register has one place for its whole
// life, so there is nothing to resolve where control flow joins. When none is free, the
// one with the fewest uses for its length is spilled: it becomes a memory operand, which
// x86 mostly takes at no cost. So constants give way first, and a rare region gets only
// the registers that the loop around it leaves.

// Two vector registers are kept for spilled operands that an instruction cannot take.
var vectorTemps = [2]x86.Operand{x86.Reg(0), x86.Reg(1)}

// A bank is the registers of one class.
type bank struct {
	usable, free uint32
	holder       [32]reg
}

func (m *machine) allocate() {
	const generals = 1<<3 | 1<<6 | 1<<7 | 0x7F<<8 // RBX, RSI, RDI and R8 to R14
	m.findLifetimes()
	general := bank{usable: generals, free: generals}
	vector := bank{usable: uint32(1<<(m.vl/2) - 1<<len(vectorTemps))}
	vector.free = vector.usable
	for i := range m.insts {
		in := &m.insts[i]
		r := in.args[0]
		if r < firstVirtual || m.regs[r].first != int32(i) {
			continue
		}
		if m.regs[r].size == 8 {
			m.place(&general, r, in)
		} else {
			m.place(&vector, r, in)
		}
	}
	m.placeSpills()
}

// findLifetimes sets first and last. What is alive on entering a loop lasts to its end.
func (m *machine) findLifetimes() {
	touch := func(r reg, i int32) {
		v := &m.regs[r]
		v.last = i
		if v.first == 0 {
			v.first = i
		}
	}
	bound := map[int64]int32{}
	for i := range int32(len(m.insts)) {
		in := &m.insts[i]
		switch in.kind {
		case label, loopLabel:
			bound[in.imm] = i
		case jump:
			if start, backwards := bound[in.imm]; backwards {
				m.extendOverLoop(start, i)
			}
		}
		for _, r := range in.args {
			if r > 0 {
				touch(r, i)
			} else if r < 0 {
				touch(m.addresses[^r].base, i)
				touch(m.addresses[^r].index, i)
			}
		}
	}
}

func (m *machine) extendOverLoop(start, end int32) {
	for r := range m.regs {
		if v := &m.regs[r]; v.first < start && v.last > start {
			v.last = end
		}
	}
}

// density is the worth of a register to v. A constant needs no store, and delays nothing.
func (v *virtual) density() float32 {
	if v.at.IsMem() {
		return v.weight / float32(v.last-v.first+1) / 16
	}
	return v.weight / float32(v.last-v.first+1)
}

// place finds a register for r, which in defines.
func (m *machine) place(b *bank, r reg, in *inst) {
	v := &m.regs[r]
	if n, ok := m.dyingSource(b, v, in); ok {
		b.take(n, r, v)
		return
	}
	if b.free == 0 {
		for used := b.usable; used != 0; used &= used - 1 {
			if n := bits.TrailingZeros32(used); m.regs[b.holder[n]].last <= v.first {
				b.free |= 1 << n
			}
		}
	}
	if b.free != 0 {
		b.take(bits.Len32(b.free)-1, r, v)
		return
	}
	victim := v
	for used := b.usable; used != 0; used &= used - 1 {
		if other := &m.regs[b.holder[bits.TrailingZeros32(used)]]; other.density() < victim.density() {
			victim = other
		}
	}
	if victim != v {
		b.take(int(victim.number), r, v)
	}
	victim.number = spilled
}

// dyingSource finds a register that in reads for the last time. Reusing it saves a copy.
func (m *machine) dyingSource(b *bank, v *virtual, in *inst) (int, bool) {
	for _, r := range in.args[1:] {
		if r >= firstVirtual {
			if source := &m.regs[r]; source.last == v.first && source.number != spilled && b.holder[source.number] == r {
				return int(source.number), true
			}
		}
	}
	return 0, false
}

func (b *bank) take(n int, r reg, v *virtual) {
	b.free &^= 1 << n
	b.holder[n], v.number = r, int8(n)
}

// placeSpills settles every place, and shares scratch memory among the spilled.
func (m *machine) placeSpills() {
	var busyUntil []int32
	for r := range m.regs[firstVirtual:] {
		switch v := &m.regs[firstVirtual+reg(r)]; {
		case v.pooled:
		case v.number != spilled:
			v.at = x86.Reg(int(v.number))
		case !v.at.IsMem():
			slot := slices.IndexFunc(busyUntil, func(end int32) bool { return end < v.first })
			if slot < 0 {
				slot, busyUntil = len(busyUntil), append(busyUntil, 0)
			}
			busyUntil[slot], v.at = v.last, x86.Mem(x86.R15, int32(m.reserved+slot*m.vl))
		}
	}
	m.reserve(len(busyUntil) * m.vl)
}
