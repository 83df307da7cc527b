package x86

// An Operand is a register, a place in memory or an immediate. Its width comes from
// the instruction that uses it. The zero Operand is none.
type Operand struct {
	kind  kind
	reg   uint8 // or the base
	index uint8
	scale uint8 // 0 without an index
	value int32 // the displacement or the immediate
}

type kind uint8

const (
	register kind = iota + 1
	immediate
	memory
	pooled // memory in the constant pool
)

// The general registers. RSP and RBP are Go's, so they have no names here.
var (
	RAX, RCX, RDX, RBX, RSI, RDI = Reg(0), Reg(1), Reg(2), Reg(3), Reg(6), Reg(7)
	R8, R9, R10, R11             = Reg(8), Reg(9), Reg(10), Reg(11)
	R12, R13, R14, R15           = Reg(12), Reg(13), Reg(14), Reg(15)
)

// Reg is register n: general, vector or mask, as the instruction requires.
func Reg(n int) Operand { return Operand{kind: register, reg: uint8(n)} }

// Imm is an immediate.
func Imm(v int32) Operand { return Operand{kind: immediate, value: v} }

// Mem is the memory at base + disp.
func Mem(base Operand, disp int32) Operand {
	return Operand{kind: memory, reg: base.reg, value: disp}
}

// Indexed is the memory at base + index*scale + disp, for a scale of 1, 2, 4 or 8.
func Indexed(base, index Operand, scale int, disp int32) Operand {
	return Operand{kind: memory, reg: base.reg, index: index.reg, scale: uint8(scale), value: disp}
}

// IsMem reports whether o is in memory.
func (o Operand) IsMem() bool { return o.kind >= memory }

// A Cond is a condition on the flags.
type Cond uint8

// The conditions. Below and Above are unsigned, and Parity marks unordered floats.
const (
	Overflow Cond = iota
	NoOverflow
	Below
	AboveEqual
	Equal
	NotEqual
	BelowEqual
	Above
	Sign
	NoSign
	Parity
	NoParity
	Less
	GreaterEqual
	LessEqual
	Greater
	Always
)

// Not returns the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

var condNames = [...]string{"o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g", "mp"}
