// Package ir is the trace IR: a flat list of typed scalar instructions that refer
// to each other by position. An array kernel describes one element in it, and the
// back ends run that over many; a traced loop runs it as it stands.
package ir

// A Type is the type of a value.
type Type uint8

// The types.
const (
	NoType Type = iota
	Bool
	I8
	I16
	I32
	I64
	U8
	U16
	U32
	U64
	F32
	F64
)

var types = [...]struct {
	name string
	size int
}{
	{"void", 0}, {"bool", 1}, {"i8", 1}, {"i16", 2}, {"i32", 4}, {"i64", 8},
	{"u8", 1}, {"u16", 2}, {"u32", 4}, {"u64", 8}, {"f32", 4}, {"f64", 8},
}

func (t Type) String() string { return types[t].name }

// Size is the type's width in memory, in bytes.
func (t Type) Size() int { return types[t].size }

// IsFloat reports whether t is F32 or F64.
func (t Type) IsFloat() bool { return t >= F32 }

// IsInt reports whether t is a signed or an unsigned integer.
func (t Type) IsInt() bool { return t >= I8 && t <= U64 }

// IsSigned reports whether t is a signed integer.
func (t Type) IsSigned() bool { return t >= I8 && t <= I64 }

// A Ref names the instruction that defines a value. Zero is no value.
type Ref int32

// An Inst is one instruction.
type Inst struct {
	Op      Op
	Type    Type  // of the result
	Operand uint8 // of a Load or a Store
	A, B, C Ref
	Imm     uint64
}

// A Trace is a list of instructions. Insts[0] is a Nop, so that a Ref is an index.
type Trace struct {
	Insts  []Inst
	Tables [][]uint64
}
