package ir

// An Op is an instruction's operation. A, B and C are its arguments, in order.
// Unless it says otherwise, arguments and result have the instruction's type.
// No operation traps, whatever its arguments.
type Op uint8

// The operations.
const (
	Nop Op = iota

	Const // the bits in Imm, zero-extended
	Param // input number Imm
	Yield // output number Imm is A
	Index // the element's column, wrapped to an integer type
	Load  // from operand Operand, Imm bytes into its element, plus A bytes (I64) if A is given. Bool is a byte != 0
	Store // A likewise, plus B bytes (I64) if B is given, which needs a Serial kernel. Bool is the byte 0 or 1
	Table // entry A (I32 or I64, masked by the length, a power of two) of Tables[Imm], cut to the type's width
	Fail  // if A (Bool), set the bits Imm in the status word

	Add // integers wrap
	Sub
	Mul
	Div   // integers truncate; the value is unspecified for a zero divisor and for MIN / -1
	MulHi // the upper half of the full product, for integers of 16 bits or more
	Neg
	Abs // floats and signed integers
	Min // A < B ? A : B
	Max // A > B ? A : B
	Sqrt
	FMA // A*B + C, rounded once
	Floor
	Ceil
	Trunc
	Rint // to nearest, ties to even

	And // And, Or and Xor act on Bool, integers and the bits of floats
	Or
	Xor
	Not      // Bool and integers
	Shl      // by B, which is taken modulo the width
	Shr      // likewise; arithmetic if the type is signed
	PopCount // integers
	Bswap    // integers

	Eq // comparisons give Bool, and only Ne holds for a NaN. Eq and Ne also take Bool
	Ne
	Lt
	Le
	Select // A (Bool) ? B : C

	// Convert changes A's type. Integers extend by A's signedness or wrap, Bool is 0
	// or 1, and floats round to nearest. From a float, the only integer targets are
	// I32 and I64: they truncate, and give MIN for a NaN or out of range. Bool is no target.
	Convert
	Bitcast  // A's bits as a type of the same width
	FromHalf // U16 holding float16 bits to F32
	ToHalf   // F32 to U16 holding float16 bits, rounded to nearest

	// A region is "If … End" or "Loop … While … End". Its Phis stand directly before
	// it and its Nexts directly before its End; nothing else defined inside is visible
	// after it. A vector runs a region while any lane's condition holds, and Next
	// changes only those lanes. If is for rare paths. Regions nest.
	Phi   // a variable that starts as A
	If    // run the region once if A
	Loop  // the region starts again here after End
	While // leave the region unless A
	Next  // Phi A becomes B. The Nexts of a region act at once
	End

	// The rest belong to a Graph.
	BlockArg     // a parameter of a block
	Input        // word Imm of the frame: an input or, after the Call A, a result
	Read         // from address A + B + Imm, in the Memory Operand. B may be absent; it is safe wherever C (Bool) holds, if given
	Write        // C, likewise
	Guard        // take exit Imm unless A
	Call         // pause at exit Imm, for Go to make a call
	Poll         // pause at exit Imm if the fuel has run out
	AddOverflows // Bool: whether the I64 operation overflows
	SubOverflows
	MulOverflows

	numOps
)

// Traits says what passes may assume of an operation.
type Traits uint8

// The traits.
const (
	Pure        Traits = 1 << iota // the result depends on the arguments alone
	Commutative                    // A and B may swap
	Void                           // no result
	HasImm                         // Imm is part of the instruction
)

// OpInfo describes an operation to the printer, the parser, the verifier and the passes.
type OpInfo struct {
	Name   string
	Args   int // how many it needs; Load and Store may have one more
	Traits Traits
}

var opInfo = [numOps]OpInfo{
	Nop: {"nop", 0, Void}, Const: {"const", 0, Pure | HasImm}, Param: {"param", 0, Pure | HasImm},
	Yield: {"yield", 1, Void | HasImm}, Index: {"index", 0, Pure},
	Load: {"load", 0, HasImm}, Store: {"store", 1, Void | HasImm},
	Table: {"table", 1, Pure | HasImm}, Fail: {"fail", 1, Void | HasImm},

	Add: {"add", 2, Pure | Commutative}, Sub: {"sub", 2, Pure}, Mul: {"mul", 2, Pure | Commutative},
	Div: {"div", 2, Pure}, MulHi: {"mulhi", 2, Pure | Commutative},
	Neg: {"neg", 1, Pure}, Abs: {"abs", 1, Pure}, Min: {"min", 2, Pure}, Max: {"max", 2, Pure},
	Sqrt: {"sqrt", 1, Pure}, FMA: {"fma", 3, Pure | Commutative},
	Floor: {"floor", 1, Pure}, Ceil: {"ceil", 1, Pure}, Trunc: {"trunc", 1, Pure}, Rint: {"rint", 1, Pure},

	And: {"and", 2, Pure | Commutative}, Or: {"or", 2, Pure | Commutative}, Xor: {"xor", 2, Pure | Commutative},
	Not: {"not", 1, Pure}, Shl: {"shl", 2, Pure}, Shr: {"shr", 2, Pure},
	PopCount: {"popcount", 1, Pure}, Bswap: {"bswap", 1, Pure},

	Eq: {"eq", 2, Pure | Commutative}, Ne: {"ne", 2, Pure | Commutative},
	Lt: {"lt", 2, Pure}, Le: {"le", 2, Pure}, Select: {"select", 3, Pure},

	Convert: {"convert", 1, Pure}, Bitcast: {"bitcast", 1, Pure},
	FromHalf: {"fromhalf", 1, Pure}, ToHalf: {"tohalf", 1, Pure},

	Phi: {"phi", 1, 0}, If: {"if", 1, Void}, Loop: {"loop", 0, Void},
	While: {"while", 1, Void}, Next: {"next", 2, Void}, End: {"end", 0, Void},

	BlockArg: {"arg", 0, 0}, Input: {"input", 0, HasImm}, Read: {"read", 1, HasImm}, Write: {"write", 1, Void | HasImm},
	Guard: {"guard", 1, Void | HasImm}, Call: {"call", 0, Void | HasImm}, Poll: {"poll", 0, Void | HasImm},
	AddOverflows: {"add_ovf", 2, Pure | Commutative}, SubOverflows: {"sub_ovf", 2, Pure}, MulOverflows: {"mul_ovf", 2, Pure | Commutative},
}

// Info returns the operation's description.
func (op Op) Info() *OpInfo { return &opInfo[op] }

// Is reports whether the operation has all the traits.
func (op Op) Is(t Traits) bool { return opInfo[op].Traits&t == t }

func (op Op) String() string { return opInfo[op].Name }
