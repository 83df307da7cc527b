// Package jitcode is the register machine that runs scripts and listings: its
// instruction set, its code in memory, and its interpreter.
//
// A frame has three banks of registers: 64-bit words, references and floats. A
// reference is any Go value, and null is nil. The machine knows nothing of the
// objects behind references: it reaches them through host functions and descrs.
package jitcode

import (
	"math"
	"unsafe"
)

// A Kind is a bank of registers, spelt as in the text format. Zero is void.
type Kind byte

// The kinds.
const (
	Void  Kind = 0
	Int   Kind = 'i'
	Ref   Kind = 'r'
	Float Kind = 'f'
)

// A Value is the content of a register of any kind.
type Value struct {
	Bits uint64 // of an integer or a float
	Ref  any
}

// IntValue returns n as a Value.
func IntValue(n int64) Value { return Value{Bits: uint64(n)} }

// BoolValue returns 1 or 0 as a Value.
func BoolValue(b bool) Value { return Value{Bits: truth(b)} }

// FloatValue returns f as a Value.
func FloatValue(f float64) Value { return Value{Bits: math.Float64bits(f)} }

// RefValue returns x as a Value.
func RefValue(x any) Value { return Value{Ref: x} }

// Int returns the integer in v.
func (v Value) Int() int64 { return int64(v.Bits) }

// Float returns the float in v.
func (v Value) Float() float64 { return float(v.Bits) }

// Words are the two halves of a reference: its Go type, and its data pointer.
type Words struct{ Type, Data unsafe.Pointer }

// WordsOf takes x apart. References are identical when their words are equal.
func WordsOf(x any) Words { return *(*Words)(unsafe.Pointer(&x)) }

// An Operand is a register, or a constant: Code.Constants[Index].
type Operand struct {
	Kind  Kind
	Const bool
	Index int32
}

// Reg returns register n of a bank.
func Reg(kind Kind, n int) Operand { return Operand{Kind: kind, Index: int32(n)} }

// A List is a list operand.
type List []Operand

// A Label is a jump target: instruction Code.Labels[label].
type Label int32

// A SwitchTable lists the cases of a switch.
type SwitchTable []Case

// A Case is a key and where it leads.
type Case struct {
	Key    int64
	Target Label
}

// A Pos is a position in the source, counted from 1.
type Pos struct{ Line, Column int32 }

// A Slot is an index into Frame.Regs or, when negative, the complement of an index into Code.Constants.
type Slot int32

// An Instr is one instruction.
type Instr struct {
	fast    Op
	A, B, C Slot  // the first three of Slots
	Dest    Slot  // the result's
	Target  int32 // the instruction that its label names
	Host    *Func // what carries it out, from ResidualCall on

	*Opcode
	Args  []any   // as the opcode lists them: Operand, List, Label, *Func or descr
	To    Operand // the result register
	Slots []Slot  // every register and constant that it reads, in order
	Kinds []Kind  // of Slots
	Pos   Pos

	Profile any // of a merge point: the tracer's counters and code
}

// Descr returns the last operand, where descrs stand.
func (in *Instr) Descr() any { return in.Args[len(in.Args)-1] }

// Code is one function. It belongs to one machine at a time.
type Code struct {
	Name, File string
	QualName   string // the name with those of the classes and functions around it
	Owner      any    // the host's
	Instrs     []Instr
	Labels     []int32
	Constants  []Value
	// Profile holds the tracer's counters and code for calls of the function.
	Profile any
	// Decoded holds the form in which an Interpreter runs it.
	Decoded any
	// Unseen is how many more calls the tracer does not want to hear of.
	Unseen int

	refs, ints, floats int // the size of each bank
	catches            bool
	headers            bool // whether it marks its back edges with loop_header
	live               []Set
	kept               [][]Slot
	places             []int
}

// A frame's registers are its references, integers and floats, and then these.
const (
	scratchRef = iota
	scratchInt
	scratchFloat
	caughtException
	extraSlots
)

// Registers returns the size of a bank.
func (c *Code) Registers(kind Kind) int {
	switch kind {
	case Ref:
		return c.refs
	case Int:
		return c.ints
	}
	return c.floats
}

// NumSlots returns the length of a frame's Regs.
func (c *Code) NumSlots() int { return c.refs + c.ints + c.floats + extraSlots }

// MarksBackEdges reports whether only the merge points after a loop_header count as iterations.
func (c *Code) MarksBackEdges() bool { return c.headers }

// SlotOf returns where a frame keeps x.
func (c *Code) SlotOf(x Operand) Slot {
	switch {
	case x.Const:
		return ^Slot(x.Index)
	case x.Kind == Int:
		return Slot(c.refs) + Slot(x.Index)
	case x.Kind == Float:
		return Slot(c.refs+c.ints) + Slot(x.Index)
	}
	return Slot(x.Index)
}

// RegisterAt is the inverse of SlotOf. It reports false for the slots that have no
// name: those of push and pop, and that of the caught exception.
func (c *Code) RegisterAt(s Slot) (Operand, bool) {
	n := int(s)
	for _, kind := range [...]Kind{Ref, Int, Float} {
		if n < c.Registers(kind) {
			return Reg(kind, n), true
		}
		n -= c.Registers(kind)
	}
	return Operand{Kind: [extraSlots]Kind{Ref, Int, Float, Ref}[n]}, false
}

func (c *Code) extraSlot(n int) Slot { return Slot(c.NumSlots() - extraSlots + n) }

func (c *Code) scratchSlot(kind Kind) Slot {
	switch kind {
	case Ref:
		return c.extraSlot(scratchRef)
	case Int:
		return c.extraSlot(scratchInt)
	}
	return c.extraSlot(scratchFloat)
}

// Handler returns where an exception from the call at pc is caught, or -1.
func (c *Code) Handler(pc int) int {
	if op := c.Instrs[pc].Op; op != InlineCall && op != ResidualCall && op != Yield {
		return -1
	}
	for pc++; c.Instrs[pc].Op == Nop; {
		pc++
	}
	if in := &c.Instrs[pc]; in.Op == CatchException {
		return int(in.Target)
	}
	return -1
}
