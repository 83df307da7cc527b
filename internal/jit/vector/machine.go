package vector

import "github.com/numjit/numjit/internal/jit/target"

// A Reg is an operand before allocation: a virtual register if it is positive, and
// the complement of an index into the Addresses if it is negative.
type Reg int32

// The fixed registers that every target has. Its own follow them.
const (
	Temp Reg = iota + 1 // holds a number for a few instructions
	argsIn
	rowsIn
	colsIn
	backIn
	Scratch
	FirstOwn
)

// A Virtual is a virtual register. It may be assigned more than once.
type Virtual struct {
	Size        uint8   // of a vector, in bytes; 8 for a general register
	Number      int8    // of its register, or Spilled
	Constant    bool    // if it is spilled, it is read from the pool
	At          int32   // its entry in the pool, or its offset in scratch memory
	first, last int32   // the instructions that it lives through
	weight      float32 // how often it is used
}

// Spilled is the Number of a Virtual that lives in memory.
const Spilled = -1

// An Address is Base + Index*Scale + Disp. Index may be absent.
type Address struct {
	Base, Index Reg
	Scale       uint8
	Disp        int32
}

// A Kind says how to read an Inst.
type Kind uint8

// The kinds. Only the first two have an Op.
const (
	Plain   Kind = iota
	WithImm      // Imm is the last operand
	Move         // a copy of a vector, which vanishes if both sides share a place
	Declare      // Args[0] lives from here, though it is assigned later
	Label
	LoopLabel // a label that is worth aligning
	Jump
	FirstOwnKind // the rest are the target's
)

// A Cond is a signed condition on the flags.
type Cond uint8

// The conditions.
const (
	Equal Cond = iota
	NotEqual
	LessEqual
	Greater
	Always
)

// Not returns the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

// An Inst is a machine instruction on virtual registers. It defines at most Args[0].
type Inst[Op any] struct {
	Kind Kind
	Size uint8
	Cold bool // it goes after the rest of the code
	Cond Cond
	Mask uint8 // a predicate, as the target numbers them
	Op   Op
	Args [4]Reg
	Imm  int64
}

// A Machine collects instructions on virtual registers.
type Machine[Op any] struct {
	*Traits
	Insts     []Inst[Op]
	Regs      []Virtual
	Addresses []Address
	Reserved  int // bytes of scratch memory

	isa    ISA
	weight float32 // how often the code being emitted runs
	cold   bool

	splats   map[uint64]Reg
	patterns map[string]Reg
	hoisting bool // constants compete for registers
	hoisted  map[Reg]Reg
	preloads []Inst[Op]
}

func (m *Machine[Op]) reset(isa ISA, traits *Traits) {
	m.isa, m.Traits, m.Reserved, m.weight = isa, traits, 0, 1
	m.Insts, m.Addresses, m.Regs = m.Insts[:0], m.Addresses[:0], m.Regs[:0]
	for _, n := range traits.Fixed {
		m.Regs = append(m.Regs, Virtual{Number: n, Size: 8})
	}
	if m.splats == nil {
		m.splats, m.patterns, m.hoisted = map[uint64]Reg{}, map[string]Reg{}, map[Reg]Reg{}
	}
	clear(m.splats)
	clear(m.patterns)
}

// NewReg returns a virtual register of so many bytes.
func (m *Machine[Op]) NewReg(size int) Reg {
	m.Regs = append(m.Regs, Virtual{Size: uint8(size)})
	return Reg(len(m.Regs) - 1)
}

// Indexed returns the address base + index*scale + disp.
func (m *Machine[Op]) Indexed(base, index Reg, scale, disp int) Reg {
	m.Addresses = append(m.Addresses, Address{base, index, uint8(scale), int32(disp)})
	return ^Reg(len(m.Addresses) - 1)
}

// Mem returns the address base + disp.
func (m *Machine[Op]) Mem(base Reg, disp int) Reg { return m.Indexed(base, 0, 0, disp) }

// Reserve returns the offset of n bytes of scratch memory, aligned for a vector.
func (m *Machine[Op]) Reserve(n int) int {
	at := m.Reserved
	m.Reserved += (n + m.VectorBytes - 1) &^ (m.VectorBytes - 1)
	return at
}

func (m *Machine[Op]) add(kind Kind, op Op, size int, imm int64, args []Reg) *Inst[Op] {
	m.Insts = append(m.Insts, Inst[Op]{Kind: kind, Op: op, Size: uint8(size), Imm: imm, Cold: m.cold})
	in := &m.Insts[len(m.Insts)-1]
	for i, r := range args {
		in.Args[i] = r
		if r < 0 {
			m.Regs[m.Addresses[^r].Index].weight += m.weight
			r = m.Addresses[^r].Base
		}
		m.Regs[r].weight += m.weight
	}
	return in
}

// Emit adds an instruction.
func (m *Machine[Op]) Emit(op Op, size int, args ...Reg) *Inst[Op] {
	return m.add(Plain, op, size, 0, args)
}

// EmitImm adds one whose last operand is imm.
func (m *Machine[Op]) EmitImm(op Op, size, imm int, args ...Reg) {
	m.add(WithImm, op, size, int64(imm), args)
}

// Pseudo adds one that has no Op.
func (m *Machine[Op]) Pseudo(kind Kind, size int, imm int64, args ...Reg) *Inst[Op] {
	var none Op
	return m.add(kind, none, size, imm, args)
}

// Def emits an instruction whose first operand is a new register, and returns that.
func (m *Machine[Op]) Def(op Op, size int, sources ...Reg) Reg {
	return m.define(Plain, op, size, 0, sources)
}

// DefImm is Def with a last operand imm.
func (m *Machine[Op]) DefImm(op Op, size, imm int, sources ...Reg) Reg {
	return m.define(WithImm, op, size, imm, sources)
}

func (m *Machine[Op]) define(kind Kind, op Op, size, imm int, sources []Reg) Reg {
	args := [4]Reg{m.NewReg(size)}
	m.add(kind, op, size, int64(imm), args[:1+copy(args[1:], sources)])
	return args[0]
}

// CopyOf returns a new register that holds x.
func (m *Machine[Op]) CopyOf(x Reg, size int) Reg { return m.DefPseudo(Move, size, 0, x) }

// DefPseudo is Def for an instruction that has no Op.
func (m *Machine[Op]) DefPseudo(kind Kind, size, imm int, sources ...Reg) Reg {
	var none Op
	return m.define(kind, none, size, imm, sources)
}

// Bind places a label.
func (m *Machine[Op]) Bind(l target.Label) { m.Pseudo(Label, 0, int64(l)) }

// Jump jumps if c holds.
func (m *Machine[Op]) Jump(c Cond, l target.Label) { m.Pseudo(Jump, 0, int64(l)).Cond = c }

// Unless emits code that is skipped if c holds.
func (m *Machine[Op]) Unless(c Cond, code func()) {
	skip := m.isa.NewLabel()
	m.Jump(c, skip)
	code()
	m.Bind(skip)
}

// Rarely emits code that runs if c holds, out of the way, and then goes on at resume.
func (m *Machine[Op]) Rarely(c Cond, resume target.Label, code func()) {
	const rareness = 1 << 12
	if m.cold {
		m.Unless(c.Not(), func() {
			code()
			m.Jump(Always, resume)
		})
		return
	}
	start, weight, hoisting := m.isa.NewLabel(), m.weight, m.hoisting
	m.Jump(c, start)
	m.cold, m.weight, m.hoisting = true, weight/rareness, false
	m.Bind(start)
	code()
	m.Jump(Always, resume)
	m.cold, m.weight, m.hoisting = false, weight, hoisting
}
