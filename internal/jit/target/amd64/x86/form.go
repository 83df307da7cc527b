package x86

// An Op is an instruction form: a row of the table.
type Op uint16

type form struct {
	name, evexName string
	flags          flags
	opcode         byte
	digit          byte // extends the opcode in the ModRM register field
	params         params
	// The forms that take over when the last operand is an immediate, or the first is memory.
	withImm, toMem Op
}

type flags uint32

const (
	p66 flags = 1 // the mandatory prefix, numbered as VEX does
	pF3 flags = 2
	pF2 flags = 3

	m0F flags = 1 << 2 // the opcode map, likewise
	m38 flags = 2 << 2
	m3A flags = 3 << 2
)

const (
	hasVEX flags = 16 << iota
	hasEVEX
	vexW
	evexW
	sizeW     // the size is that of a general register: it sets W and not the vector length
	byteForm  // size 1 clears the opcode's low bit
	updates   // the first operand is read as well as written
	compares  // the first operand is only read
	bareModRM // it has a ModRM byte and no operands

	both = hasVEX | hasEVEX
	w1   = vexW | evexW
)

// A param says where an operand is encoded and how wide it is.
type param struct {
	field  field
	class  class
	memory uint8 // its bytes in memory, if that is not the class's width
}

type params [4]param

type field uint8

const (
	inReg field = iota + 1
	inVVVV
	inRM
	inRMReg // ModRM.rm, registers only
	inRMMem // ModRM.rm, memory only
	inImm8
	inImm32 // as wide as the operation, up to 4 bytes
	inIs4   // a register in the high bits of an immediate
)

type class uint8

const (
	vec class = iota // as wide as the size
	half
	quarter
	eighth
	xmm
	ymm
	mask
	gpr // as wide as the size
	gpr8
	gpr16
	gpr32
	gpr64
)

// width is the bytes that the operand has in memory.
func (p param) width(size int) int {
	switch {
	case p.memory != 0:
		return int(p.memory)
	case p.class <= eighth:
		return size >> p.class
	case p.class == xmm || p.class == ymm:
		return 16 << (p.class - xmm)
	case p.class >= gpr8:
		return 1 << (p.class - gpr8)
	}
	return size
}

var (
	table [400]form
	rows  Op = 1
)

func define(name string, f flags, opcode byte, p params) Op {
	table[rows] = form{name: name, evexName: name, flags: f, opcode: opcode, params: p}
	rows++
	return rows - 1
}

func (op Op) digit(d byte) Op       { table[op].digit = d; return op }
func (op Op) orImm(other Op) Op     { table[op].withImm = other; return op }
func (op Op) orToMem(other Op) Op   { table[op].toMem = other; return op }
func (op Op) asEVEX(name string) Op { table[op].evexName = name; return op }

func (op Op) String() string { return table[op].name }

// ReadsFirst reports whether the instruction reads its first operand.
func (op Op) ReadsFirst() bool { return table[op].flags&(updates|compares) != 0 }

// WritesFirst reports whether the instruction writes its first operand.
func (op Op) WritesFirst() bool { return table[op].flags&compares == 0 }

// TakesMemory reports whether operand i may be in memory.
func (op Op) TakesMemory(i int) bool {
	f := table[op].params[i].field
	return f == inRM || f == inRMMem
}
