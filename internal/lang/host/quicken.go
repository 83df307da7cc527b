package host

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// Scripts have an interpreter of their own, for speed alone. It runs the same frames as the
// machine's, instruction for instruction, so the tracer sees no difference. When a function is first
// called, each instruction is decoded into an op, which knows the usual case of its host function
// and calls that function for any other. An op may also do the work of the test and the jump after it.

type opKind uint8

const (
	opHost opKind = iota // calls its host function
	opCopy
	opCopyInt
	opAddInt
	opJump
	opIfSame
	opIfDifferent
	opIfEqualInts
	opIfUnequalInts
	opMergePoint
	opReturn
	opRaise
	opYield
	opCatch
	opUnreachable
	opNewCell
	opGetCell
	opSetCell
	opFreeCell
	opFlush

	opAdd
	opSubtract
	opMultiply
	opArithmetic
	opCompare
	opIs
	opTruth
	opNot

	opNegate
	opGetItem
	opGetPair
	opPrepare
	opSetItem
	opSlice
	opIn
	opList
	opSumStep
	opForCount
	opUnpack
	opItem
	opTuple
	opAppend
	opSend
	opIterate
	opResult
	opFinish
	opForItem
	opGetAttr
	opSetAttr

	opCall
	opCallKeywords // which becomes an opCall
	opCallMethod
	opCallSuper
)

// An operand is a constant, or else a register.
type operand struct {
	constant *jitcode.Value
	register
}

// A register is an offset into a frame's Regs.
type register uintptr

func (r register) in(regs unsafe.Pointer) *jitcode.Value {
	return (*jitcode.Value)(unsafe.Add(regs, r))
}

func (x *operand) in(regs unsafe.Pointer) *jitcode.Value {
	if x.constant != nil {
		return x.constant
	}
	return x.register.in(regs)
}

// An op is a decoded instruction.
type op struct {
	kind     opKind
	operator value.Op
	inPlace  bool
	temp     bool // its result may be a virtual array
	unpacks  bool // the item of its loop goes nowhere but to an opUnpack of two, which is ifTrue
	pc       int
	a, b, c  operand
	dest     register
	next     *op // the next that does anything

	// Where a test goes. Other ops set these if they do the work of a test of their result.
	ifTrue, ifFalse *op
	// item is where a for loop's item goes, if the op does the whole step.
	item register

	targets []register // see absorbItems
	site    *value.Site
	args    []operand // of a call
	names   []string  // of its keywords
	handler *op
	instr   *jitcode.Instr
	all     []operand
	super   *superMethod
	plan    *plan
	bound   *binding
	ints    int // how many of all come before the references

	resumption *resumption // once a generator has waited here
}

// A program is the ops of a function, by instruction.
type program struct {
	ops     []op
	catches bool
}

// programOf returns nil for code with an instruction that the compiler of scripts never emits.
func programOf(code *jitcode.Code) *program {
	if p, ok := code.Decoded.(*program); ok {
		return p
	}
	return decode(code)
}

func decode(code *jitcode.Code) *program {
	p := &program{ops: make([]op, len(code.Instrs))}
	for pc := range p.ops {
		if !p.decode(code, pc) {
			code.Decoded = (*program)(nil)
			return nil
		}
	}
	code.Decoded = p
	for pc := range p.ops {
		p.ops[pc].absorb(code)
	}
	return p
}

// at returns the first op from pc on that does anything. Every loop has a merge point.
func (p *program) at(code *jitcode.Code, pc int) *op {
	for pc < len(p.ops) {
		switch in := &code.Instrs[pc]; in.Op {
		case jitcode.Nop, jitcode.CatchException:
			pc++
		case jitcode.Goto:
			pc = int(in.Target)
		default:
			return &p.ops[pc]
		}
	}
	return nil
}

var branches = map[string]opKind{
	"goto_if_not_ptr_eq": opIfSame, "goto_if_not_ptr_ne": opIfDifferent,
	"goto_if_not_int_eq": opIfEqualInts, "goto_if_not_int_is_zero": opIfEqualInts, "goto_if_not": opIfUnequalInts,
}

var zero jitcode.Value

func (p *program) decode(code *jitcode.Code, pc int) bool {
	in, o := &code.Instrs[pc], &p.ops[pc]
	const size = register(unsafe.Sizeof(zero))
	*o = op{pc: pc, instr: in, dest: register(in.Dest) * size, next: p.at(code, pc+1), all: make([]operand, len(in.Slots))}
	for i, slot := range in.Slots {
		if slot < 0 {
			o.all[i].constant = &code.Constants[^slot]
		} else {
			o.all[i].register = register(slot) * size
		}
	}
	first := [3]operand{{constant: &zero}, {constant: &zero}, {constant: &zero}}
	copy(first[:], o.all)
	o.a, o.b, o.c = first[0], first[1], first[2]
	if handler := code.Handler(pc); handler >= 0 {
		o.handler, p.catches = &p.ops[handler], true
	}
	switch branch, isBranch := branches[in.Name]; {
	case isBranch:
		o.kind, o.ifTrue, o.ifFalse = branch, o.next, p.at(code, int(in.Target))
	case in.Op == jitcode.Nop, in.Op == jitcode.CatchException, in.Op == jitcode.Goto:
		o.kind, o.next = opJump, p.at(code, pc)
	case in.Op == jitcode.New && in.Descr() == CellSize:
		o.kind = opNewCell
	case in.Op == jitcode.GetField && in.Descr() == jitcode.CellValue:
		o.kind = opGetCell
	case in.Op == jitcode.SetField && in.Descr() == jitcode.CellValue:
		o.kind = opSetCell
	case in.Host != nil && !slices.Contains(in.Kinds, jitcode.Float) && slices.IsSorted(in.Kinds):
		o.specialise()
	default:
		kind, ok := simpleOps[in.Name]
		o.kind = kind
		return ok
	}
	return true
}

var simpleOps = map[string]opKind{
	"ref_copy": opCopy, "int_copy": opCopyInt, "int_add": opAddInt, "jit_merge_point": opMergePoint, "ref_return": opReturn,
	"raise": opRaise, "ref_yield": opYield, "last_exc_value": opCatch, "unreachable": opUnreachable,
}

type specialisation struct {
	kind     opKind
	operator value.Op
	inPlace  bool
}

// specialisations is set by init, as the host functions use the interpreter in turn.
var specialisations map[*jitcode.Func]specialisation

func init() {
	specialisations = map[*jitcode.Func]specialisation{}
	for f, kind := range map[*jitcode.Func]opKind{
		FreeCell: opFreeCell, Flush: opFlush, Is: opIs, Truth: opTruth, Not: opNot, ForPrepare: opPrepare,
		Unary[value.Neg]: opNegate, UnaryTemp[value.Neg]: opNegate,
		Slice: opSlice, In: opIn, List: opList, SumStep: opSumStep, ForCount: opForCount,
		GetItem: opGetItem, SetItem: opSetItem, Unpack: opUnpack, Item: opItem, Tuple: opTuple, Append: opAppend, Send: opSend, ForItem: opForItem,
		GetAttr: opGetAttr, SetAttr: opSetAttr, Call: opCall, CallTemp: opCall, CallKeywords: opCallKeywords, CallKeywordsTemp: opCallKeywords,
		Iterate: opIterate, Result: opResult, Finish: opFinish,
		CallMethod: opCallMethod, CallMethodTemp: opCallMethod, CallSuper: opCallSuper,
	} {
		specialisations[f] = specialisation{kind: kind}
	}
	for operator := value.Add; operator <= value.Ge; operator++ {
		kind := opArithmetic
		if operator <= value.Mul {
			kind = opAdd + opKind(operator-value.Add)
		} else if operator.IsComparison() {
			kind = opCompare
		}
		for _, table := range []*Operators{&Binary, &BinaryTemp, &InPlace} {
			specialisations[table[operator]] = specialisation{kind, operator, table == &InPlace}
		}
	}
}

// specialise chooses the op for a host function. Its integer operands come before the references.
func (o *op) specialise() {
	s := specialisations[o.instr.Host]
	o.kind, o.operator = s.kind, s.operator
	o.ints, o.temp = slices.Index(append(slices.Clip(o.instr.Kinds), jitcode.Ref), jitcode.Ref), IsTemp(o.instr.Host)
	switch o.kind {
	case opAdd, opSubtract, opMultiply, opArithmetic, opCompare:
		o.args, o.inPlace = o.all[1:], s.inPlace
	case opGetItem:
		o.site, o.args = &value.Site{Name: "__getitem__"}, o.all[1:]
		if len(o.all) == 3 {
			o.kind = opGetPair
		} else if len(o.all) != 2 {
			o.kind = opHost
		}
	case opSetItem:
		if len(o.all) != 3 {
			o.kind = opHost
		}
	case opGetAttr:
		o.site = o.b.constant.Ref.(*value.Site)
	case opSetAttr:
		o.site = o.c.constant.Ref.(*value.Site)
	case opCall:
		o.args = o.all[1:]
	case opCallKeywords:
		o.kind, o.args, o.names = opCall, o.all[2:], o.b.constant.Ref.(*KeywordNames).Names
	case opCallMethod:
		o.site, o.args = o.b.constant.Ref.(*value.Site), o.all[2:]
	case opCallSuper:
		o.site, o.args = o.b.constant.Ref.(*value.Site), o.all[3:]
	}
	if o.instr.Result == jitcode.Void && !slices.Contains([]opKind{opSetItem, opSetAttr, opAppend, opFlush, opFinish}, o.kind) {
		o.kind = opHost
	}
}

// tests reports whether the op is of a kind, and its first operand is a register.
func (o *op) tests(kind opKind, r register) bool {
	return o != nil && o.kind == kind && o.a == operand{register: r}
}

func (o *op) comparesWithUnbound() bool { return o.b.constant != nil && IsUnbound(o.b.constant.Ref) }

// truthBranches returns where the op, a truth test, and the jump after it go.
func (o *op) truthBranches() (ifTrue, ifFalse *op) {
	switch jump := o.next; {
	case jump.tests(opIfUnequalInts, o.dest):
		return jump.ifTrue, jump.ifFalse
	case jump.tests(opIfEqualInts, o.dest) && jump.b.constant == &zero:
		return jump.ifFalse, jump.ifTrue
	}
	return o.next, nil
}

// absorb lets the op skip what follows it. The compiler uses the integer of a truth test for nothing but the jump.
func (o *op) absorb(code *jitcode.Code) {
	switch next := o.next; o.kind {
	case opTruth:
		if o.ifTrue, o.ifFalse = o.truthBranches(); o.ifFalse == nil {
			o.kind = opHost
		}
	case opSlice:
		if !next.isGetItemBy(o.dest) || o.c.constant == nil || o.c.constant.Ref != nil || next.dest != o.dest && next.isLiveAfter(code, o) {
			o.kind = opHost
		}
	case opUnpack:
		o.absorbItems(code, int(o.a.constant.Bits))
	case opSumStep:
		if o.absorbItems(code, 2); o.targets == nil {
			o.kind = opHost
		}
	case opCompare, opIs, opNot, opIn:
		if o.ifTrue, o.ifFalse = next, next; next.tests(opTruth, o.dest) {
			if ifTrue, ifFalse := next.truthBranches(); ifFalse != nil {
				o.ifTrue, o.ifFalse = ifTrue, ifFalse
			}
		}
	case opGetCell:
		if o.ifTrue = next; next.tests(opIfSame, o.dest) && next.comparesWithUnbound() {
			o.ifTrue = next.ifFalse
		}
	case opForItem:
		o.item, o.ifTrue, o.ifFalse = o.dest, next, next
		if next.tests(opIfDifferent, o.dest) && next.comparesWithUnbound() {
			o.absorbStep(next)
			u := o.ifTrue
			o.unpacks = u.kind == opUnpack && u.b == operand{register: o.item} && u.a.constant.Bits == 2 && !code.Live(u.pc+1).Has(int(u.instr.B))
		}
	}
}

// absorbStep makes ForItem count the turn, if it is the last of its loop, and store a lone target.
// Its operand c is then the step.
func (o *op) absorbStep(test *op) {
	o.ifTrue, o.ifFalse = test.ifTrue, test.ifFalse
	if count := o.ifTrue; count.tests(opAddInt, o.a.register) && count.dest == o.a.register && count.b.constant != nil {
		o.c, o.ifTrue = count.b, count.next
		if store := o.ifTrue; store.tests(opCopy, o.dest) {
			o.item, o.ifTrue = store.dest, store.next
		}
	}
}

func (o *op) isGetItemBy(index register) bool {
	return o != nil && o.kind == opGetItem && o.b == operand{register: index} && o.a != o.b
}

// isLiveAfter reports whether the result of another op is needed after o.
func (o *op) isLiveAfter(code *jitcode.Code, other *op) bool {
	return code.Live(o.pc + 1).Has(int(other.instr.Dest))
}

// absorbItems lets an op that gives a tuple put its n items straight in the registers that take them. Its ifTrue then follows those.
func (o *op) absorbItems(code *jitcode.Code, n int) {
	var targets []register
	last := o
	for k := range n {
		last = last.next
		if last == nil || last.kind != opItem || last.b != (operand{register: o.dest}) || last.a.constant.Bits != uint64(k) || last.dest == o.dest {
			return
		}
		targets = append(targets, last.dest)
	}
	if n > 0 && !last.isLiveAfter(code, o) {
		o.targets, o.ifTrue = targets, last.next
	}
}
