package jitcode

import (
	"math"
	"math/bits"
	"strings"
	"sync"
)

// An Op is a family of opcodes that differ only in kinds or in their Eval.
type Op uint8

// The families.
const (
	Nop Op = iota // acts only in the checker, or not at all
	Copy
	Compute // Eval of the operands
	Checked // Eval, or a jump if Overflows
	Goto
	GotoIfNot // jumps if Eval gives 0
	PtrTest   // Eval of whether two references are identical; a lone one is compared with null
	GotoIfNotPtr
	Switch
	Return
	Push
	Pop
	GuardValue
	IsConstant
	IsVirtual
	LoopHeader
	MergePoint
	Unreachable
	InlineCall
	CatchException
	LastException
	LastExcValue
	GotoIfMismatch
	Raise
	Reraise
	RecordQuasi
	Yield // suspends a Coroutine and returns; the result is what it is resumed with

	// From here on, an instruction is carried out by its Host function.
	ResidualCall
	GuardClass
	AssertNotNone
	ForceQuasi
	New
	NewArray
	ArrayLen
	GetField
	SetField
	GetItem
	SetItem
	GetRawField
	RawLoad
	RawStore

	// The interpreter's short cuts.
	addInt
	callRefs
	getCell
	setCell
)

// An Opcode is a row of the instruction set.
type Opcode struct {
	Name string
	Op   Op
	// Operands has a letter for each: i, r or f for a register or constant; I, R or F for a
	// list; L for a label; h for a *Func; and for a descr, d (*Field), a (*Array), s (*Size),
	// c (*CallDescr), j (*Callee) or t (SwitchTable). -live- takes any registers.
	Operands  string
	Result    Kind
	Pure      bool // a read of what never changes
	Scaled    bool // a raw access by item, not by byte
	Eval      func(a, b, c uint64) uint64
	Overflows func(a, b int64) bool
}

// Ends reports whether control never passes from the opcode to the next line.
func (o *Opcode) Ends() bool {
	return o.Op == Goto || o.Op == Return || o.Op == Raise || o.Op == Reraise || o.Op == Unreachable
}

// Lookup returns the opcode of that name, or nil.
func Lookup(name string) *Opcode { return opcodes()[name] }

type opcodeTable map[string]*Opcode

// add enters an opcode whose signature is its operands and then, after ">", its result.
func (t opcodeTable) add(name string, op Op, signature string) *Opcode {
	operands, result, _ := strings.Cut(signature, ">")
	o := &Opcode{Name: name, Op: op, Operands: operands, Pure: strings.HasSuffix(name, "_pure")}
	if result != "" && result != "v" {
		o.Result = Kind(result[0])
	}
	t[name] = o
	return o
}

var opcodes = sync.OnceValue(func() opcodeTable {
	t := make(opcodeTable, 256)
	t.addControl()
	t.addMemory()
	t.addArithmetic()
	t.addComparisons()
	return t
})

func (t opcodeTable) addControl() {
	t.add("-live-", Nop, "")
	t.add("goto", Goto, "L")
	t.add("goto_if_not", GotoIfNot, "iL").Eval = func(a, _, _ uint64) uint64 { return a }
	t.add("switch", Switch, "it")
	t.add("unreachable", Unreachable, "")
	t.add("void_return", Return, "")
	t.add("loop_header", LoopHeader, "i")
	t.add("jit_merge_point", MergePoint, "iIRFIRF")
	t.add("ref_isvirtual", IsVirtual, "r>i")
	t.add("catch_exception", CatchException, "L")
	t.add("last_exception", LastException, ">i")
	t.add("last_exc_value", LastExcValue, ">r")
	t.add("goto_if_exception_mismatch", GotoIfMismatch, "iL")
	t.add("raise", Raise, "r")
	t.add("reraise", Reraise, "")
	t.add("ref_yield", Yield, "rr>r")
	for _, kind := range []string{"int", "ref", "float"} {
		x := kind[:1]
		t.add(kind+"_copy", Copy, x+">"+x)
		t.add(kind+"_return", Return, x)
		t.add(kind+"_push", Push, x)
		t.add(kind+"_pop", Pop, ">"+x)
		t.add(kind+"_guard_value", GuardValue, x)
		t.add(kind+"_isconstant", IsConstant, x+">i")
	}
	for _, lists := range []string{"r", "ir", "irf"} {
		for _, x := range []string{"i", "r", "f", "v"} {
			t.add("inline_call_"+lists+"_"+x, InlineCall, "j"+strings.ToUpper(lists)+">"+x)
			t.add("residual_call_"+lists+"_"+x, ResidualCall, "h"+strings.ToUpper(lists)+"c>"+x)
		}
	}
}

func (t opcodeTable) addMemory() {
	t.add("guard_class", GuardClass, "r>i")
	t.add("assert_not_none", AssertNotNone, "r")
	t.add("record_quasiimmut_field", RecordQuasi, "rdd")
	t.add("jit_force_quasi_immutable", ForceQuasi, "rd")
	t.add("new", New, "s>r")
	t.add("new_with_vtable", New, "s>r")
	t.add("new_array", NewArray, "ia>r")
	t.add("new_array_clear", NewArray, "ia>r")
	t.add("arraylen_gc", ArrayLen, "ra>i").Pure = true
	t.add("getfield_raw_i", GetRawField, "id>i").Pure = true
	for _, x := range []string{"i", "r", "f"} {
		for _, purity := range []string{"", "_pure"} {
			t.add("getfield_gc_"+x+purity, GetField, "rd>"+x)
			t.add("getarrayitem_gc_"+x+purity, GetItem, "ria>"+x)
		}
		t.add("getinteriorfield_gc_"+x, GetItem, "ria>"+x)
		t.add("setfield_gc_"+x, SetField, "r"+x+"d")
		t.add("setarrayitem_gc_"+x, SetItem, "ri"+x+"a")
	}
	for _, x := range []string{"i", "f"} {
		t.add("raw_load_"+x, RawLoad, "iia>"+x)
		t.add("raw_store_"+x, RawStore, "ii"+x+"a")
		t.add("getarrayitem_raw_"+x, RawLoad, "iia>"+x).Scaled = true
		t.add("setarrayitem_raw_"+x, RawStore, "ii"+x+"a").Scaled = true
	}
}

type eval = func(a, b, c uint64) uint64

func float(w uint64) float64 { return math.Float64frombits(w) }
func word(f float64) uint64  { return math.Float64bits(f) }

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func (t opcodeTable) addArithmetic() {
	row := func(name, signature string, f eval) { t.add(name, Compute, signature).Eval = f }
	row("int_add", "ii>i", func(a, b, _ uint64) uint64 { return a + b })
	row("int_sub", "ii>i", func(a, b, _ uint64) uint64 { return a - b })
	row("int_mul", "ii>i", func(a, b, _ uint64) uint64 { return a * b })
	row("int_and", "ii>i", func(a, b, _ uint64) uint64 { return a & b })
	row("int_or", "ii>i", func(a, b, _ uint64) uint64 { return a | b })
	row("int_xor", "ii>i", func(a, b, _ uint64) uint64 { return a ^ b })
	row("int_neg", "i>i", func(a, _, _ uint64) uint64 { return -a })
	row("int_invert", "i>i", func(a, _, _ uint64) uint64 { return ^a })
	row("uint_mul_high", "ii>i", func(a, b, _ uint64) uint64 { high, _ := bits.Mul64(a, b); return high })
	row("int_lshift", "ii>i", func(a, n, _ uint64) uint64 { return a << (n & 63) })
	row("int_rshift", "ii>i", func(a, n, _ uint64) uint64 { return uint64(int64(a) >> (n & 63)) })
	row("uint_rshift", "ii>i", func(a, n, _ uint64) uint64 { return a >> (n & 63) })
	row("uint_lt", "ii>i", func(a, b, _ uint64) uint64 { return truth(a < b) })
	row("uint_le", "ii>i", func(a, b, _ uint64) uint64 { return truth(a <= b) })
	row("uint_gt", "ii>i", func(a, b, _ uint64) uint64 { return truth(a > b) })
	row("uint_ge", "ii>i", func(a, b, _ uint64) uint64 { return truth(a >= b) })
	row("int_between", "iii>i", func(a, b, c uint64) uint64 { return truth(int64(a) <= int64(b) && int64(b) < int64(c)) })
	row("int_force_ge_zero", "i>i", func(a, _, _ uint64) uint64 { return uint64(max(int64(a), 0)) })
	row("int_signext", "ii>i", func(a, n, _ uint64) uint64 { s := (64 - 8*n) & 63; return uint64(int64(a<<s) >> s) })
	row("float_add", "ff>f", func(a, b, _ uint64) uint64 { return word(float(a) + float(b)) })
	row("float_sub", "ff>f", func(a, b, _ uint64) uint64 { return word(float(a) - float(b)) })
	row("float_mul", "ff>f", func(a, b, _ uint64) uint64 { return word(float(a) * float(b)) })
	row("float_truediv", "ff>f", func(a, b, _ uint64) uint64 { return word(float(a) / float(b)) })
	row("float_neg", "f>f", func(a, _, _ uint64) uint64 { return a ^ 1<<63 })
	row("float_abs", "f>f", func(a, _, _ uint64) uint64 { return a &^ (1 << 63) })
	row("cast_int_to_float", "i>f", func(a, _, _ uint64) uint64 { return word(float64(int64(a))) })
	row("cast_float_to_int", "f>i", func(a, _, _ uint64) uint64 { return truncate(float(a)) })
	row("cast_float_to_singlefloat", "f>i", func(a, _, _ uint64) uint64 { return uint64(math.Float32bits(float32(float(a)))) })
	row("cast_singlefloat_to_float", "i>f", func(a, _, _ uint64) uint64 { return word(float64(math.Float32frombits(uint32(a)))) })
	row("convert_float_bytes_to_longlong", "f>i", func(a, _, _ uint64) uint64 { return a })
	row("convert_longlong_bytes_to_float", "i>f", func(a, _, _ uint64) uint64 { return a })

	checked := func(name string, overflows func(a, b int64) bool) {
		o := t.add(name+"_jump_if_ovf", Checked, "Lii>i")
		o.Eval, o.Overflows = t[name].Eval, overflows
	}
	checked("int_add", func(a, b int64) bool { return (a+b < a) != (b < 0) })
	checked("int_sub", func(a, b int64) bool { return (a-b > a) != (b < 0) })
	checked("int_mul", func(a, b int64) bool { return a != 0 && (a*b/a != b || a == -1 && b == math.MinInt64) })
}

// truncate gives the least integer where f is out of range, on every machine.
func truncate(f float64) uint64 {
	if math.Abs(f) < 1<<63 {
		return uint64(int64(f))
	}
	return 1 << 63
}

func (t opcodeTable) addComparisons() {
	row := func(name, operands string, f eval) {
		value, branch := Compute, GotoIfNot
		if operands[0] == 'r' {
			value, branch = PtrTest, GotoIfNotPtr
		}
		t.add(name, value, operands+">i").Eval = f
		t.add("goto_if_not_"+name, branch, operands+"L").Eval = f
	}
	zero := func(a, _, _ uint64) uint64 { return truth(a == 0) }
	nonzero := func(a, _, _ uint64) uint64 { return truth(a != 0) }
	row("int_is_zero", "i", zero)
	row("int_is_true", "i", nonzero)
	row("int_eq", "ii", func(a, b, _ uint64) uint64 { return truth(a == b) })
	row("int_ne", "ii", func(a, b, _ uint64) uint64 { return truth(a != b) })
	row("int_lt", "ii", func(a, b, _ uint64) uint64 { return truth(int64(a) < int64(b)) })
	row("int_le", "ii", func(a, b, _ uint64) uint64 { return truth(int64(a) <= int64(b)) })
	row("int_gt", "ii", func(a, b, _ uint64) uint64 { return truth(int64(a) > int64(b)) })
	row("int_ge", "ii", func(a, b, _ uint64) uint64 { return truth(int64(a) >= int64(b)) })
	row("float_eq", "ff", func(a, b, _ uint64) uint64 { return truth(float(a) == float(b)) })
	row("float_ne", "ff", func(a, b, _ uint64) uint64 { return truth(float(a) != float(b)) })
	row("float_lt", "ff", func(a, b, _ uint64) uint64 { return truth(float(a) < float(b)) })
	row("float_le", "ff", func(a, b, _ uint64) uint64 { return truth(float(a) <= float(b)) })
	row("float_gt", "ff", func(a, b, _ uint64) uint64 { return truth(float(a) > float(b)) })
	row("float_ge", "ff", func(a, b, _ uint64) uint64 { return truth(float(a) >= float(b)) })
	row("ptr_eq", "rr", nonzero)
	row("ptr_ne", "rr", zero)
	row("ptr_iszero", "r", nonzero)
	row("ptr_nonzero", "r", zero)
	t.add("instance_ptr_eq", PtrTest, "rr>i").Eval = nonzero
	t.add("instance_ptr_ne", PtrTest, "rr>i").Eval = zero
}
