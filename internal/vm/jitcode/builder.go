package jitcode

import (
	"fmt"
	"slices"
	"strings"
)

// A Builder assembles Code. Operands that do not fit their opcode are a bug in
// its caller, and panic.
type Builder struct {
	// Pos is the position of the instructions that follow.
	Pos    Pos
	code   *Code
	placed int // the latest instruction that a label names
}

// NewBuilder starts a function.
func NewBuilder(name, file string) *Builder { return &Builder{code: &Code{Name: name, File: file}} }

// NewReg returns the lowest register of a bank that nothing has used yet. Arguments come first.
func (b *Builder) NewReg(kind Kind) Operand {
	r := Reg(kind, b.code.Registers(kind))
	b.reserve(r)
	return r
}

func (b *Builder) reserve(x Operand) {
	c, n := b.code, int(x.Index)+1
	switch {
	case x.Const:
	case x.Kind == Ref:
		c.refs = max(c.refs, n)
	case x.Kind == Int:
		c.ints = max(c.ints, n)
	case x.Kind == Float:
		c.floats = max(c.floats, n)
	}
}

// Const returns a constant operand.
func (b *Builder) Const(kind Kind, v Value) Operand {
	b.code.Constants = append(b.code.Constants, v)
	return Operand{Kind: kind, Const: true, Index: int32(len(b.code.Constants) - 1)}
}

// Int returns an integer constant.
func (b *Builder) Int(n int64) Operand { return b.Const(Int, IntValue(n)) }

// Ref returns a constant reference.
func (b *Builder) Ref(x any) Operand { return b.Const(Ref, RefValue(x)) }

// NewLabel returns a label to Place later.
func (b *Builder) NewLabel() Label {
	b.code.Labels = append(b.code.Labels, -1)
	return Label(len(b.code.Labels) - 1)
}

// Place makes l name the next instruction.
func (b *Builder) Place(l Label) { b.code.Labels[l], b.placed = int32(b.Len()), b.Len() }

// Retarget makes the call that has just been emitted give its result to one register in place of
// another. It reports false if there is no such call, or if control may pass it by.
func (b *Builder) Retarget(from, to Operand) bool {
	pc := b.Len() - 1
	if pc > 0 && b.code.Instrs[pc].Op == CatchException {
		pc--
	}
	if pc < b.placed || b.code.Instrs[pc].Op != ResidualCall || b.code.Instrs[pc].To != from {
		return false
	}
	b.reserve(to)
	b.code.Instrs[pc].To = to
	return true
}

// Len returns the number of instructions so far.
func (b *Builder) Len() int { return len(b.code.Instrs) }

// Emit appends an instruction that has no result.
func (b *Builder) Emit(opcode string, args ...any) { b.EmitTo(Operand{}, opcode, args...) }

// EmitTo appends an instruction whose result goes to the register to.
func (b *Builder) EmitTo(to Operand, opcode string, args ...any) {
	o := Lookup(opcode)
	if o == nil || o.Result != to.Kind || o.Op != Nop && len(args) != len(o.Operands) {
		panic(fmt.Sprintf("jitcode: malformed %s", opcode))
	}
	b.reserve(to)
	for _, arg := range args {
		for _, x := range operandsOf(arg) {
			b.reserve(x)
		}
	}
	b.code.Instrs = append(b.code.Instrs, Instr{Opcode: o, Args: args, To: to, Pos: b.Pos})
}

func operandsOf(arg any) List {
	switch arg := arg.(type) {
	case Operand:
		return List{arg}
	case List:
		return arg
	}
	return nil
}

// Call appends a residual call of f. The zero Operand as to drops the result.
func (b *Builder) Call(to Operand, f *Func, args ...Operand) {
	letters := make([]byte, len(args))
	for i, x := range args {
		letters[i] = byte(x.Kind)
	}
	lists, result := "r", "v"
	if to.Kind == Float || slices.Contains(letters, 'f') {
		lists = "irf"
	} else if slices.Contains(letters, 'i') {
		lists = "ir"
	}
	if to.Kind != Void {
		result = string(to.Kind)
	}
	operands := []any{f}
	for _, kind := range []Kind(lists) {
		operands = append(operands, List(slices.DeleteFunc(slices.Clone(args), func(x Operand) bool { return x.Kind != kind })))
	}
	operands = append(operands, &CallDescr{Args: string(letters), Effect: f.Effect})
	b.EmitTo(to, strings.Join([]string{"residual_call", lists, result}, "_"), operands...)
}

// MergePoint appends a loop head with no greens. What is live there is computed,
// so the reds are only a hint to the tracer.
func (b *Builder) MergePoint(redInts, redRefs List) {
	b.Emit("jit_merge_point", b.Int(0), List{}, List{}, List{}, redInts, redRefs, List{})
}

// Finish returns the code. Every label in use must have been placed.
func (b *Builder) Finish() *Code {
	c, end := b.code, b.Len()
	if end == 0 || !c.Instrs[end-1].Ends() || slices.Contains(c.Labels, int32(end)) {
		b.Emit("unreachable")
	}
	for pc := range c.Instrs {
		c.link(&c.Instrs[pc])
	}
	return c
}

// link derives what the interpreter reads from what was emitted.
func (c *Code) link(in *Instr) {
	in.Dest = c.SlotOf(in.To)
	for _, arg := range in.Args {
		if l, ok := arg.(Label); ok {
			in.Target = c.Labels[l]
		}
		for _, x := range operandsOf(arg) {
			in.Slots, in.Kinds = append(in.Slots, c.SlotOf(x)), append(in.Kinds, x.Kind)
		}
	}
	switch in.Op {
	case Push:
		in.Dest = c.scratchSlot(in.Kinds[0])
	case Pop:
		in.Slots, in.Kinds = []Slot{c.scratchSlot(in.Result)}, []Kind{in.Result}
	case LastException, LastExcValue, GotoIfMismatch, Reraise:
		in.Slots, in.Kinds = append(in.Slots, c.extraSlot(caughtException)), append(in.Kinds, Ref)
	case CatchException:
		c.catches = true
	case LoopHeader:
		c.headers = true
	}
	var first [3]Slot
	copy(first[:], in.Slots)
	in.A, in.B, in.C = first[0], first[1], first[2]
	in.Host = hostOf(in)
	in.fast = shortCut(in)
}

func shortCut(in *Instr) Op {
	switch {
	case in.Op == Push, in.Op == Pop:
		return Copy
	case in.Name == "int_add":
		return addInt
	case in.Op == ResidualCall && in.Operands == "hRc":
		return callRefs
	case in.Op == GetField && in.Descr() == CellValue:
		return getCell
	case in.Op == SetField && in.Descr() == CellValue:
		return setCell
	}
	return in.Op
}
