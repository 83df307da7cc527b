package vector

import (
	"math/bits"
	"slices"
)

// Registers are allocated by linear scan. A virtual register has one place for its whole
// life, so there is nothing to resolve where control flow joins. When none is free, the
// one with the fewest uses for its length is spilled: it lives in memory, and the
// target's assembler loads it where it cannot be an operand. So constants give way first,
// and a rare region gets only the registers that the loop around it leaves.

// A bank is the registers of one class.
type bank struct {
	usable, free uint32
	holder       [32]Reg
}

func (m *Machine[Op]) firstVirtual() Reg { return Reg(len(m.Fixed)) }

func (m *Machine[Op]) allocate() {
	m.findLifetimes()
	general, vector := bank{usable: m.Generals, free: m.Generals}, bank{usable: m.Vectors, free: m.Vectors}
	for i := range m.Insts {
		in := &m.Insts[i]
		r := in.Args[0]
		if r < m.firstVirtual() || m.Regs[r].first != int32(i) {
			continue
		}
		if m.Regs[r].Size == 8 {
			m.settle(&general, r, in)
		} else {
			m.settle(&vector, r, in)
		}
	}
	m.placeSpills()
}

// findLifetimes sets first and last. What is alive on entering a loop lasts to its end.
func (m *Machine[Op]) findLifetimes() {
	touch := func(r Reg, i int32) {
		v := &m.Regs[r]
		v.last = i
		if v.first == 0 {
			v.first = i
		}
	}
	bound := map[int64]int32{}
	for i := range int32(len(m.Insts)) {
		in := &m.Insts[i]
		switch in.Kind {
		case Label, LoopLabel:
			bound[in.Imm] = i
		case Jump:
			if start, backwards := bound[in.Imm]; backwards {
				m.extendOverLoop(start, i)
			}
		}
		for _, r := range in.Args {
			if r > 0 {
				touch(r, i)
			} else if r < 0 {
				touch(m.Addresses[^r].Base, i)
				touch(m.Addresses[^r].Index, i)
			}
		}
	}
}

func (m *Machine[Op]) extendOverLoop(start, end int32) {
	for r := range m.Regs {
		if v := &m.Regs[r]; v.first < start && v.last > start {
			v.last = end
		}
	}
}

// density is the worth of a register to v. A constant needs no store, and delays nothing.
func (v *Virtual) density() float32 {
	if v.Constant {
		return v.weight / float32(v.last-v.first+1) / 16
	}
	return v.weight / float32(v.last-v.first+1)
}

// settle finds a register for r, which in defines.
func (m *Machine[Op]) settle(b *bank, r Reg, in *Inst[Op]) {
	v := &m.Regs[r]
	if n, ok := m.dyingSource(b, v, in); ok {
		b.take(n, r, v)
		return
	}
	if b.free == 0 {
		for used := b.usable; used != 0; used &= used - 1 {
			if n := bits.TrailingZeros32(used); m.Regs[b.holder[n]].last <= v.first {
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
		if other := &m.Regs[b.holder[bits.TrailingZeros32(used)]]; other.density() < victim.density() {
			victim = other
		}
	}
	if victim != v {
		b.take(int(victim.Number), r, v)
	}
	victim.Number = Spilled
}

// dyingSource finds a register that in reads for the last time. Reusing it saves a copy.
func (m *Machine[Op]) dyingSource(b *bank, v *Virtual, in *Inst[Op]) (int, bool) {
	for _, r := range in.Args[1:] {
		if r >= m.firstVirtual() {
			if source := &m.Regs[r]; source.last == v.first && source.Number != Spilled && b.holder[source.Number] == r {
				return int(source.Number), true
			}
		}
	}
	return 0, false
}

func (b *bank) take(n int, r Reg, v *Virtual) {
	b.free &^= 1 << n
	b.holder[n], v.Number = r, int8(n)
}

// placeSpills settles every place, and shares scratch memory among the spilled.
func (m *Machine[Op]) placeSpills() {
	var busyUntil []int32
	for r := m.firstVirtual(); int(r) < len(m.Regs); r++ {
		if v := &m.Regs[r]; v.Number == Spilled && !v.Constant {
			slot := slices.IndexFunc(busyUntil, func(end int32) bool { return end < v.first })
			if slot < 0 {
				slot, busyUntil = len(busyUntil), append(busyUntil, 0)
			}
			busyUntil[slot], v.At = v.last, int32(m.Reserved+slot*m.VectorBytes)
		}
	}
	m.Reserve(len(busyUntil) * m.VectorBytes)
}
