package amd64

import (
	"encoding/binary"

	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

// A reg is an operand before allocation: a virtual register if it is positive, and
// the complement of an index into the addresses if it is negative.
type reg int32

// The fixed registers. Spilled general registers pass through RCX and RDX, so code that
// names those two must not use virtual general registers at the same time.
const (
	rax reg = iota + 1
	rcx
	rdx
	argsIn
	rowsIn
	colsIn
	backIn
	scratch
	tailMask // holds the lanes of a masked tail
	k1       // these hold comparisons for a few instructions
	k2
	k3
	k4
	firstVirtual
)

const tailNumber = 7

var fixed = [firstVirtual]x86.Operand{
	rax: x86.RAX, rcx: x86.RCX, rdx: x86.RDX, argsIn: x86.RDI, rowsIn: x86.RSI, colsIn: x86.R8, backIn: x86.R9,
	scratch: x86.R15, tailMask: x86.Reg(tailNumber), k1: x86.Reg(1), k2: x86.Reg(2), k3: x86.Reg(3), k4: x86.Reg(4),
}

// A virtual is a virtual register. It may be assigned more than once.
type virtual struct {
	at          x86.Operand // where it lives: a constant starts in the pool
	size        uint8       // of a vector, in bytes; 8 for a general register
	pooled      bool        // it never gets a register
	number      int8        // of its register, or spilled
	first, last int32       // the instructions that it lives through
	weight      float32     // how often it is used
}

const spilled = -1

type address struct {
	base, index reg
	scale       uint8
	disp        int32
}

type instKind uint8

const (
	plain     instKind = iota
	withImm            // imm is the last operand
	move               // a copy of a vector, which vanishes if both sides share a place
	fma                // args[0] = args[1]*args[2] + args[3], with the width plus the signs in imm
	immediate          // args[0] = imm
	declare            // args[0] lives from here, though it is assigned later
	label
	loopLabel // a label that is worth aligning
	jump
)

type inst struct {
	kind instKind
	size uint8
	cold bool // it goes after the rest of the code
	cond x86.Cond
	mask x86.Mask
	op   x86.Op
	args [4]reg
	imm  int64
}

// A machine collects instructions on virtual registers.
type machine struct {
	asm       x86.Assembler
	vl        int // bytes in a vector: 32 or 64
	insts     []inst
	regs      []virtual
	addresses []address
	reserved  int     // bytes of scratch memory
	weight    float32 // how often the code being emitted runs
	cold      bool

	splats   map[uint64]reg
	patterns map[string]reg
	hoisting bool // constants compete for registers
	hoisted  map[reg]reg
	preloads []inst
}

func (m *machine) reset(vl int) {
	m.asm.Reset()
	m.vl, m.reserved, m.weight = vl, 0, 1
	m.insts, m.addresses, m.regs = m.insts[:0], m.addresses[:0], m.regs[:0]
	for _, at := range fixed {
		m.regs = append(m.regs, virtual{at: at, size: 8})
	}
	if m.splats == nil {
		m.splats, m.patterns, m.hoisted = map[uint64]reg{}, map[string]reg{}, map[reg]reg{}
	}
	clear(m.splats)
	clear(m.patterns)
}

func (m *machine) avx512() bool { return m.vl == 64 }

func (m *machine) newReg(size int) reg {
	m.regs = append(m.regs, virtual{size: uint8(size)})
	return reg(len(m.regs) - 1)
}

func (m *machine) indexed(base, index reg, scale, disp int) reg {
	m.addresses = append(m.addresses, address{base, index, uint8(scale), int32(disp)})
	return ^reg(len(m.addresses) - 1)
}

func (m *machine) mem(base reg, disp int) reg { return m.indexed(base, 0, 0, disp) }

// reserve returns the offset of n bytes of scratch memory, aligned for a vector.
func (m *machine) reserve(n int) int {
	at := m.reserved
	m.reserved += (n + m.vl - 1) &^ (m.vl - 1)
	return at
}

func (m *machine) add(kind instKind, op x86.Op, size int, imm int64, args []reg) *inst {
	m.insts = append(m.insts, inst{kind: kind, op: op, size: uint8(size), imm: imm, cold: m.cold})
	in := &m.insts[len(m.insts)-1]
	for i, r := range args {
		in.args[i] = r
		if r < 0 {
			m.regs[m.addresses[^r].index].weight += m.weight
			r = m.addresses[^r].base
		}
		m.regs[r].weight += m.weight
	}
	return in
}

func (m *machine) emit(op x86.Op, size int, args ...reg) *inst {
	return m.add(plain, op, size, 0, args)
}

func (m *machine) emitImm(op x86.Op, size, imm int, args ...reg) {
	m.add(withImm, op, size, int64(imm), args)
}

func (m *machine) pseudo(kind instKind, size int, imm int64, args ...reg) *inst {
	return m.add(kind, 0, size, imm, args)
}

// def emits an instruction whose first operand is a new register, and returns that.
func (m *machine) def(op x86.Op, size int, sources ...reg) reg {
	return m.define(plain, op, size, 0, sources)
}

func (m *machine) defImm(op x86.Op, size, imm int, sources ...reg) reg {
	return m.define(withImm, op, size, imm, sources)
}

func (m *machine) define(kind instKind, op x86.Op, size, imm int, sources []reg) reg {
	args := [4]reg{m.newReg(size)}
	m.add(kind, op, size, int64(imm), args[:1+copy(args[1:], sources)])
	return args[0]
}

func (m *machine) copyOf(x reg, size int) reg { return m.define(move, 0, size, 0, []reg{x}) }

func (m *machine) bind(l x86.Label)             { m.pseudo(label, 0, int64(l)) }
func (m *machine) jump(c x86.Cond, l x86.Label) { m.pseudo(jump, 0, int64(l)).cond = c }

// unless emits code that is skipped if c holds.
func (m *machine) unless(c x86.Cond, code func()) {
	skip := m.asm.NewLabel()
	m.jump(c, skip)
	code()
	m.bind(skip)
}

// rarely emits code that runs if c holds, out of the way, and then goes on at resume.
func (m *machine) rarely(c x86.Cond, resume x86.Label, code func()) {
	const rareness = 1 << 12
	if m.cold {
		m.unless(c.Not(), func() {
			code()
			m.jump(x86.Always, resume)
		})
		return
	}
	start, weight, hoisting := m.asm.NewLabel(), m.weight, m.hoisting
	m.jump(c, start)
	m.cold, m.weight, m.hoisting = true, weight/rareness, false
	m.bind(start)
	code()
	m.jump(x86.Always, resume)
	m.cold, m.weight, m.hoisting = false, weight, hoisting
}

// splat returns a vector that has bits in each lane of the given width.
func (m *machine) splat(bits uint64, width int) reg {
	bits &= ones(width)
	for ; width < 8; width *= 2 {
		bits |= bits << (8 * width)
	}
	r, ok := m.splats[bits]
	if !ok {
		r = m.repeated(binary.LittleEndian.AppendUint64(make([]byte, 0, 8), bits))
		m.splats[bits] = r
	}
	return m.hoist(r)
}

// pattern returns a vector that repeats data.
func (m *machine) pattern(data []byte) reg {
	r, ok := m.patterns[string(data)]
	if !ok {
		r = m.repeated(data)
		m.patterns[string(data)] = r
	}
	return m.hoist(r)
}

// dwords returns a vector that repeats the given 32-bit lanes.
func (m *machine) dwords(lanes ...uint32) reg {
	data := make([]byte, 0, 64)
	for _, lane := range lanes {
		data = binary.LittleEndian.AppendUint32(data, lane)
	}
	return m.pattern(data)
}

func (m *machine) repeated(data []byte) reg {
	var vector [64]byte
	for i := 0; i < m.vl; i += len(data) {
		copy(vector[i:], data)
	}
	return m.pool(vector[:m.vl])
}

// pool returns data as a memory operand.
func (m *machine) pool(data []byte) reg {
	m.regs = append(m.regs, virtual{at: m.asm.Const(data), size: uint8(m.vl), pooled: true})
	return reg(len(m.regs) - 1)
}

// hoist returns a twin of a constant that is loaded before the current loop, if that
// is the main one. Should the twin be spilled, it is read from the pool after all.
func (m *machine) hoist(constant reg) reg {
	if !m.hoisting {
		return constant
	}
	twin, ok := m.hoisted[constant]
	if !ok {
		twin = m.newReg(m.vl)
		m.regs[twin].at, m.hoisted[constant] = m.regs[constant].at, twin
		m.preloads = append(m.preloads, inst{kind: move, size: uint8(m.vl), args: [4]reg{twin, constant}})
	}
	return twin
}

// ones is the lane of the given width with every bit set.
func ones(width int) uint64 { return ^uint64(0) >> (64 - 8*width) }

func signBit(width int) uint64 { return 1 << (8*width - 1) }
