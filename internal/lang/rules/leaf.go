package rules

import (
	"math"
	"math/big"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/builtin"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/stdlib/pymath"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// Most of what has no compiled form works on strings, long integers or copies of lists. Those calls need
// little of the machine, so a trace pauses for them only briefly: see jitcode.Reach.

// leaf records a call of little reach that gives a reference, and changes nothing.
func (r recorder) leaf(name string, reach jitcode.Reach, call func(c *jitcode.Call) jitcode.Value, args ...val) val {
	return r.Call(&jitcode.Func{Name: name, Reach: reach, Call: call}, 0, args...)
}

// builtinLeaf is leaf for a built-in function or type.
func (r recorder) builtinLeaf(fn any, reach jitcode.Reach, args ...val) val {
	body, ok := value.BodyOf(fn, len(args))
	run := r.run
	if !ok {
		general := fn.(*value.Builtin).Fn
		body = value.Body{Run: func(r *value.Run, args []any) any { return general(r, args, nil) }, Size: len(args)}
	}
	return r.leaf(nameOf(fn), reach, func(c *jitcode.Call) jitcode.Value { return jitcode.RefValue(body.Run(run, c.R)) }, r.padded(args, body)...)
}

// within records the call of the host function as one of little reach.
func (r recorder) within(reach jitcode.Reach) val {
	return r.Call(&jitcode.Func{Name: r.fn.Name, Reach: reach, Call: r.fn.Call}, 0, r.args...)
}

// isAtom reports whether x is immutable, and refers to nothing.
func isAtom(x any) bool {
	switch x.(type) {
	case nil, string, value.Bytes, bool, int, uint, *big.Int, float64, complex128:
		return true
	}
	return false
}

// isInert reports whether v is an atom in this run, or a tuple or a slice of them that needs no reading. It guards nothing.
func (r recorder) isInert(v val) bool {
	switch {
	case v.Box != nil:
		return !v.Box.Tagged
	case v.Type != nil:
		return (v.Type == r.tuple && !r.Survives(v) || v.Type == r.slice) && !slices.ContainsFunc(v.Fields, func(v val) bool { return !r.isInert(v) })
	}
	switch x := r.Object(v).(type) {
	case value.Tuple:
		return r.IsConstant(v) && !slices.ContainsFunc(x, func(x any) bool { return !isAtom(x) })
	case value.Slice:
		return r.IsConstant(v) && isAtom(x.Start) && isAtom(x.Stop) && isAtom(x.Step)
	default:
		return isAtom(x)
	}
}

// areInert is isInert for several values, under guards.
func (r recorder) areInert(values ...val) bool {
	if slices.ContainsFunc(values, func(v val) bool { return !r.isInert(v) }) {
		return false
	}
	for _, v := range values {
		if v.Type != nil {
			r.areInert(v.Fields...)
		} else if !v.IsVirtual() {
			r.guardAtom(v)
		}
	}
	return true
}

// guardAtom guards the type of a real reference. A long integer may be a short one next time, and the reverse.
func (r recorder) guardAtom(v val) {
	if value.IsInt(r.Object(v)) {
		r.GuardTypes(v, 0, uint(0), (*big.Int)(nil))
	} else {
		r.GuardClass(v)
	}
}

// operateInGo is a binary operator on atoms, or one that copies lists or tuples.
func (r recorder) operateInGo(op value.Op, x, y val) val {
	if v := r.longByWord(op, x, y); v != nil {
		return v
	}
	run := r.run
	operate := func(c *jitcode.Call) jitcode.Value { return jitcode.RefValue(value.Binary(run, op, c.R[0], c.R[1])) }
	switch copies := r.isListOrTuple(x) && (op == value.Add && r.isListOrTuple(y) || op == value.Mul && r.boxOf(y) == intBox); {
	case op == value.Add && r.isText(x) && r.isText(y):
		return r.concatText(x, y)
	case r.fn == host.InPlace[op] && (r.isListOrTuple(x) || r.isDictOrSet(x)):
	case (op == value.Eq || op == value.Ne) && r.areUnlike(x, y):
		return boxBool(r.Bool(op == value.Ne))
	case copies && op == value.Add && x.Type != nil && x.Type == y.Type && len(x.Fields)+len(y.Fields) <= maxVirtualItems:
		return tracer.Virtual(x.Type, slices.Concat(x.Fields, y.Fields)...)
	case copies:
		return r.leaf(r.fn.Name, jitcode.Containers, operate, r.sameClass(x), r.sameClass(y))
	case r.areInert(x, y):
		return r.leaf(r.fn.Name, jitcode.Operands, operate, x, y)
	}
	return nil
}

// itemInGo is a slice of a list or a tuple, or any subscript of a string.
func (r recorder) itemInGo(x, index val) val {
	_, isText := r.object(x).(string)
	_, isSlice := r.object(index).(value.Slice)
	reach, run := jitcode.Containers, r.run
	if isText {
		reach = jitcode.Operands
	} else if !r.isListOrTuple(x) || !isSlice && index.Type != r.slice {
		return nil
	}
	if start, stop, ok := r.plainSlice(index); ok {
		if isText {
			if v := r.cutText(x, start, stop); v != nil {
				return v
			}
		}
		return r.leaf("slice", reach, func(c *jitcode.Call) jitcode.Value {
			cut, _ := value.Cut(run, c.R[0], int(c.I[0]), int(c.I[1]))
			return jitcode.RefValue(cut)
		}, r.sameClass(x), tracer.Scalar(start), tracer.Scalar(stop))
	} else if r.areInert(index) {
		r.sameClass(x)
		return r.within(reach)
	}
	return nil
}

// plainSlice returns the bounds of a slice of ints that has no step, under guards.
func (r recorder) plainSlice(index val) (start, stop ir.Ref, ok bool) {
	parts, none := index.Fields, r.Ref(nil)
	if s, isSlice := r.object(index).(value.Slice); isSlice && r.IsConstant(index) {
		parts = []val{r.Ref(s.Start), r.Ref(s.Stop), r.Ref(s.Step)}
	} else if index.Type != r.slice {
		return 0, 0, false
	}
	bound := func(v val, missing int) (ir.Ref, bool) {
		if r.isNumber(v) {
			return r.index(v)
		}
		return r.Int(missing), r.Identical(v, none)
	}
	if start, ok = bound(parts[0], 0); ok && r.Identical(parts[2], none) {
		stop, ok = bound(parts[1], math.MaxInt)
		return start, stop, ok
	}
	return 0, 0, false
}

func fill(r recorder, args []val) val {
	last := len(args) - 1
	if t, run := r.Object(args[last]).(*value.Template), r.run; r.areInert(args[:last]...) {
		return r.leaf("format", jitcode.Operands, func(c *jitcode.Call) jitcode.Value { return jitcode.RefValue(t.Fill(run, c.R)) }, args[:last]...)
	}
	return nil
}

// atomFunctions holds the built-ins that have no effects, and need nothing but their arguments if those are atoms.
var atomFunctions = sync.OnceValue(func() map[any]bool {
	all := map[any]bool{}
	for name := range strings.FieldsSeq("abs ascii bin bool chr complex divmod float format hash hex int len max min oct ord pow repr round sorted str") {
		fn, _ := builtin.Lookup(name)
		all[fn] = true
	}
	for _, name := range pymath.Module.Names() {
		if fn, _ := pymath.Module.Lookup(name); value.IsCallable(fn) {
			all[fn] = true
		}
	}
	return all
})

// callInGo calls a constant built-in where that is a leaf.
func (r recorder) callInGo(fn any, args []val) val {
	switch isSequence := fn == value.ListType || fn == value.TupleType; {
	case len(args) == 1 && (fn == value.IntType || fn == value.FloatType) && r.IsCaught() && value.TypeOf(r.object(args[0])) == value.StrType:
		return r.tryParsing(fn.(*value.Type), args[0])
	case len(args) == 0 && fn == value.IntType:
		return boxInt(r.Int(0))
	case len(args) == 0 && fn == value.FloatType:
		return boxFloat(r.Float(0))
	case len(args) == 0 && fn == value.ListType:
		return makeList(r, nil)
	case len(args) == 0 && fn == value.DictType:
		return tracer.Virtual(r.emptyDict)
	case len(args) == 1 && isSequence && r.isVirtualSequence(args[0]):
		if fn == value.ListType {
			return makeList(r, args[0].Fields)
		}
		return makeTuple(r, args[0].Fields)
	case len(args) == 1 && isSequence && r.isListOrTuple(args[0]):
		return r.builtinLeaf(fn, jitcode.Containers, r.sameClass(args[0]))
	case (atomFunctions()[fn] || isSequence || fn == value.SetType) && r.areInert(args...):
		return r.builtinLeaf(fn, jitcode.Operands, args...)
	}
	return nil
}

// atomMethod calls a method of a string or a number. None of those has an effect.
func (r recorder) atomMethod(self val, name string, args []val) val {
	x, run := r.object(self), r.run
	if self.Box == intBox || self.Box == floatBox {
		x = r.Object(self)
	}
	if name == "bit_length" && len(args) == 0 {
		if v := r.bitLength(self); v != nil {
			return v
		}
	}
	method, ok := value.TypeOf(x).Members()[name].(*value.Builtin)
	if !ok || method.Static || x == nil || !isAtom(x) {
		return nil
	}
	if len(args) == 0 {
		if v := r.tabulate(self, func(letter any) any { return value.CallOne(run, method, letter) }); v != nil {
			return v
		}
	}
	if _, isText := x.(string); isText && len(args) == 1 {
		if name == "join" && r.isListOrTuple(args[0]) {
			return r.builtinLeaf(method, jitcode.Containers, r.sameClass(self), r.sameClass(args[0]))
		} else if name == "startswith" {
			if v := r.startsWith(self, args[0]); v != nil {
				return v
			}
		}
	}
	if args = append([]val{self}, args...); !r.areInert(args...) {
		return nil
	}
	return r.builtinLeaf(method, jitcode.Operands, args...)
}

// tabulate looks up what a function without effects gives for a string of one ASCII character, if it gives
// a bool for each of them, or another such string.
func (r recorder) tabulate(v val, f func(letter any) any) val {
	if text, _ := r.object(v).(string); len(text) != 1 || r.Retrying() {
		return nil
	}
	table, bools := new([utf8.RuneSelf]byte), 0
	for c, letter := range value.Letters {
		var result any
		if r.run.Catch(value.AnyException, func() { result = f(letter) }) != nil {
			return nil
		} else if holds, ok := result.(bool); ok {
			table[c], bools = byte(arith.OneIf(holds)), bools+1
		} else if text, _ := result.(string); len(text) == 1 {
			table[c] = text[0]
		} else {
			return nil
		}
	}
	code, _ := r.letter(v)
	r.Ref(table) // keeps that address taken
	at := tracer.Pointer{Base: r.Address(unsafe.Pointer(table)), Index: r.Op(ir.And, code, r.Int(utf8.RuneSelf-1)), Safe: r.Bool(true)}
	if bools > 0 {
		return boxBool(r.Read(ir.Bool, at, 0, ir.Immutable))
	}
	return r.letterOf(r.Convert(r.Read(ir.U8, at, 0, ir.Immutable), ir.I64))
}

// inText is item in text, for two strings.
func (r recorder) inText(item, text val) val {
	whole, ok := r.object(text).(string)
	if ok && r.IsConstant(text) && len(whole) <= maxTabulated {
		if v := r.tabulate(item, func(letter any) any { return strings.Contains(whole, letter.(string)) }); v != nil {
			return v
		}
	}
	if ok && r.areInert(item, text) {
		return r.within(jitcode.Operands)
	}
	return nil
}

const maxTabulated = 1 << 10
