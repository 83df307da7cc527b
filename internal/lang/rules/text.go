package rules

import (
	"unicode/utf8"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

var isASCII = &jitcode.Func{Name: "is_ascii", Reach: jitcode.Operands, Call: func(c *jitcode.Call) jitcode.Value {
	return jitcode.BoolValue(host.StateOf(c.M).Chars(c.R[0].(string)).IsNarrow())
}}

// bytes returns the bytes of a Go string as a sequence of ints.
func (r recorder) bytes(v val) sequence {
	p := r.GuardClass(v)
	return sequence{r.Read(ir.I64, p, lengthOffset, ir.Immutable), func(i, inside ir.Ref) val {
		at := tracer.Pointer{Base: r.Read(ir.U64, p, 0, ir.Immutable), Index: i, Safe: inside}
		return boxInt(r.Convert(r.Read(ir.U8, at, 0, ir.Immutable), ir.I64))
	}}
}

// asciiText returns a string that is known to be ASCII as a sequence.
func (r recorder) asciiText(v val) sequence {
	codes := r.bytes(v)
	return sequence{codes.length, func(i, inside ir.Ref) val { return r.letterOf(codes.item(i, inside).Parts[0]) }}
}

// letterOf returns the string of an ASCII code.
func (r recorder) letterOf(code ir.Ref) val {
	offset := r.Op(ir.Mul, r.Bitcast(code, ir.U64), r.Const(ir.U64, uint64(unsafe.Sizeof(""))))
	return r.RefTo(r.Op(ir.Add, r.Address(unsafe.Pointer(&value.Letters)), offset), "")
}

func (r recorder) text(v val) (sequence, bool) {
	s := r.asciiText(v)
	return s, r.Holds(r.Op(ir.Ne, r.Pure(isASCII, jitcode.Int, v).Word, r.Int(0)))
}

// letter returns the code of a string of one ASCII character, under guards.
func (r recorder) letter(v val) (ir.Ref, bool) {
	if _, ok := r.object(v).(string); !ok {
		return 0, false
	}
	p := r.GuardClass(v)
	single := r.Op(ir.Eq, r.Read(ir.I64, p, lengthOffset, ir.Immutable), r.Int(1))
	if !r.Holds(single) {
		return 0, false
	}
	text := tracer.Pointer{Base: r.Read(ir.U64, p, 0, ir.Immutable), Safe: single}
	return r.Convert(r.Read(ir.U8, text, 0, ir.Immutable), ir.I64), true
}

// maxComparedText is the most bytes that native code compares, one at a time.
const maxComparedText = 32

func (r recorder) compareText(op value.Op, left, right val) val {
	if _, ok := r.object(right).(string); !ok {
		return nil
	}
	if !r.Retrying() || op != value.Eq && op != value.Ne {
		if a, ok := r.letter(left); ok {
			if b, ok := r.letter(right); ok {
				return r.compare(op, a, b)
			}
		}
	}
	x, y := r.bytes(left), r.bytes(right)
	if op != value.Eq && op != value.Ne || !r.Holds(r.Op(ir.Le, r.Op(ir.Min, x.length, y.length), r.Int(maxComparedText))) {
		return nil
	}
	// Strings of different lengths, and one string on both sides, need no look at their bytes.
	alike := r.Op(ir.Eq, x.length, y.length)
	start := func(v val) ir.Ref { return r.Read(ir.U64, r.GuardClass(v), 0, ir.Immutable) }
	n := r.Op(ir.Select, r.Op(ir.And, alike, r.Op(ir.Ne, start(left), start(right))), x.length, r.Int(0))
	differences := r.foldBytes(n, r.Int(0), func(d, i ir.Ref) ir.Ref {
		return r.Op(ir.Or, d, r.Op(ir.Xor, x.item(i, 0).Parts[0], y.item(i, 0).Parts[0]))
	})
	return r.compare(op, r.Op(ir.And, alike, r.Op(ir.Eq, differences, r.Int(0))), r.Bool(true))
}

// foldBytes records a loop over the positions below n.
func (r recorder) foldBytes(n, start ir.Ref, step func(state, i ir.Ref) ir.Ref) (end ir.Ref) {
	r.Region(func() {
		end = r.While([]ir.Ref{start, r.Int(0)}, func(v []ir.Ref) ir.Ref { return r.Op(ir.Lt, v[1], n) }, func(v []ir.Ref) []ir.Ref {
			return []ir.Ref{step(v[0], v[1]), r.Op(ir.Add, v[1], r.Int(1))}
		})[0]
	})
	return end
}

// foldText combines the bytes of a string, as I64s, if it is short enough to fit a word.
func (r recorder) foldText(v val, start ir.Ref, step func(state, c ir.Ref) ir.Ref) (ir.Ref, bool) {
	text := r.bytes(v)
	if !r.Holds(r.Op(ir.Le, text.length, r.Int(value.MaxKeyText))) {
		return 0, false
	}
	return r.foldBytes(text.length, start, func(state, i ir.Ref) ir.Ref { return step(state, text.item(i, 0).Parts[0]) }), true
}

func ordinal(r recorder, args []val) val {
	if len(args) == 1 {
		if c, ok := r.letter(args[0]); ok {
			return boxInt(c)
		}
	}
	return nil
}

func character(r recorder, args []val) val {
	if len(args) == 1 {
		if code, ok := r.index(args[0]); ok && r.Holds(r.Below(code, r.Int(utf8.RuneSelf))) {
			return r.letterOf(code)
		}
	}
	return nil
}

// integer is int(x), of a number or of one digit.
func integer(r recorder, args []val) val {
	if len(args) != 1 {
		return nil
	} else if text, _ := r.object(args[0]).(string); len(text) == 1 && !r.Retrying() {
		code, _ := r.letter(args[0])
		if digit := r.Op(ir.Sub, code, r.Int('0')); r.Holds(r.Below(digit, r.Int(10))) {
			return boxInt(digit)
		}
	}
	return rounding(ir.Nop)(r, args)
}
