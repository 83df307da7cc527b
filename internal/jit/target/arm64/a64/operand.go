package a64

// An Operand is a register, a place in memory or an immediate. Its class and width come
// from the instruction that uses it. The zero Operand is none.
type Operand struct {
	kind  kind
	reg   uint8 // or the base
	index uint8
	shift uint8
	value int64 // the displacement or the immediate
}

type kind uint8

const (
	register kind = iota + 1
	immediate
	offset    // memory at a base plus a displacement
	indexed   // at a base plus a shifted index. With a displacement too, it needs Reach
	advancing // at a base, which then moves on
	pooled    // in the constant pool
)

// Zero is the general register that reads as 0 and ignores writes. It is no base, and no
// operand of an addition of an immediate.
var Zero = Reg(31)

// Reg is register n: general or vector, as the instruction requires.
func Reg(n int) Operand { return Operand{kind: register, reg: uint8(n)} }

// Imm is an immediate.
func Imm(v int64) Operand { return Operand{kind: immediate, value: v} }

// Field is the immediate of Ubfx and Sbfx that takes n bits, from bit low up.
func Field(low, n int) int64 { return int64(low<<6 | (low + n - 1)) }

// Mem is the memory at base + disp.
func Mem(base Operand, disp int) Operand {
	return Operand{kind: offset, reg: base.reg, value: int64(disp)}
}

// Indexed is the memory at base + index<<shift + disp.
func Indexed(base, index Operand, shift, disp int) Operand {
	return Operand{kind: indexed, reg: base.reg, index: index.reg, shift: uint8(shift), value: int64(disp)}
}

// Advancing is the memory at base, to which the instruction then adds by.
func Advancing(base Operand, by int) Operand {
	return Operand{kind: advancing, reg: base.reg, value: int64(by)}
}

// A Cond is a condition on the flags.
type Cond uint8

// The conditions. Lower and Higher are unsigned. After a comparison of floats, Minus is
// "less" and LowerSame is "less or equal": like Greater, neither holds for a NaN.
const (
	Equal Cond = iota
	NotEqual
	HigherSame
	Lower
	Minus
	Plus
	Overflow
	NoOverflow
	Higher
	LowerSame
	GreaterEqual
	Less
	Greater
	LessEqual
	Always
)

// Not returns the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

// Imm returns c as the last operand of a conditional instruction.
func (c Cond) Imm() Operand { return Imm(int64(c)) }

var condNames = [...]string{"eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"}
