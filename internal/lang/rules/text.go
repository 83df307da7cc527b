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
	if short := r.Op(ir.Le, s.length, r.Int(value.MaxShortText)); r.Bits(short) != 0 && !r.Retrying() && r.Holds(short) {
		const highBits = 0x8080808080808080
		return s, r.Holds(r.Op(ir.Eq, r.Op(ir.And, r.Op(ir.Or, r.head(v), r.tail(v)), r.word(highBits)), r.word(0)))
	}
	return s, r.Holds(r.Op(ir.Ne, r.Pure(isASCII, jitcode.Int, v).Word, r.Int(0)))
}

func (r recorder) word(n uint64) ir.Ref { return r.Const(ir.U64, n) }

// noText is read in place of bytes that a string does not have.
var noText uint64

// A span is some bytes of a string.
type span struct {
	tracer.Pointer // without an Index
	length         ir.Ref
}

func (r recorder) spanOf(v val) span {
	p := r.GuardClass(v)
	return span{tracer.Pointer{Base: r.Read(ir.U64, p, 0, ir.Immutable), Safe: p.Safe}, r.Read(ir.I64, p, lengthOffset, ir.Immutable)}
}

func (r recorder) head(v val) ir.Ref { return r.headOf(r.spanOf(v)) }

func (r recorder) tail(v val) ir.Ref { return r.tailOf(r.spanOf(v)) }

// headOf is value.TextHead, without a branch. It reads the one or two aligned words in which those bytes lie, and so never another page.
func (r recorder) headOf(s span) ir.Ref {
	start := r.Op(ir.Select, r.Op(ir.Eq, s.length, r.Int(0)), r.Address(unsafe.Pointer(&noText)), s.Base)
	last := r.Bitcast(r.Op(ir.Max, r.Op(ir.Sub, r.Op(ir.Min, s.length, r.Int(8)), r.Int(1)), r.Int(0)), ir.U64)
	around := func(address ir.Ref) ir.Ref {
		return r.Read(ir.U64, tracer.Pointer{Base: r.Op(ir.And, address, r.word(^uint64(7))), Safe: s.Safe}, 0, ir.Immutable)
	}
	skipped := r.Op(ir.Shl, r.Op(ir.And, start, r.word(7)), r.word(3))
	high := r.Op(ir.Shl, r.Op(ir.Shl, around(r.Op(ir.Add, start, last)), r.word(1)), r.Op(ir.Xor, skipped, r.word(63)))
	mask := r.Op(ir.Sub, r.Op(ir.Shl, r.word(256), r.Op(ir.Shl, last, r.word(3))), r.word(1))
	return r.Op(ir.And, r.Op(ir.Or, r.Op(ir.Shr, around(start), skipped), high), mask)
}

// tailOf gives the last 8 bytes, or 0 if the head has them all.
func (r recorder) tailOf(s span) ir.Ref {
	end := r.Op(ir.Add, s.Base, r.Bitcast(r.Op(ir.Sub, s.length, r.Int(8)), ir.U64))
	return r.Read(ir.U64, tracer.Pointer{Base: r.Op(ir.Select, r.Op(ir.Lt, r.Int(8), s.length), end, r.Address(unsafe.Pointer(&noText))), Safe: s.Safe}, 0, ir.Immutable)
}

// isShort reports, under a guard, whether a string has at most n bytes.
func (r recorder) isShort(v val, n int) bool {
	return r.Holds(r.Op(ir.Le, r.bytes(v).length, r.Int(n)))
}

// startsWith is str.startswith, for a short constant.
func (r recorder) startsWith(v, prefix val) val {
	text, ok := r.object(prefix).(string)
	if !ok || !r.IsConstant(prefix) || len(text) > value.MaxKeyText {
		return nil
	}
	start := r.Op(ir.And, r.head(v), r.word(1<<(8*len(text))-1))
	return boxBool(r.Op(ir.And, r.Op(ir.Le, r.Int(len(text)), r.bytes(v).length), r.Op(ir.Eq, start, r.word(value.TextHead(text)))))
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
	if op != value.Eq && op != value.Ne {
		return r.orderText(op, left, right)
	}
	x, y := r.bytes(left).length, r.bytes(right).length
	if r.IsConst(x) {
		x, y = y, x
	}
	equal, known := r.Op(ir.Eq, x, y), r.Op(ir.Le, y, r.Int(value.MaxShortText))
	if !r.IsConst(known) || r.Bits(known) == 0 {
		known = r.Op(ir.Or, known, r.Op(ir.Not, equal))
	}
	if !r.Holds(known) {
		return nil
	}
	if equal = r.Op(ir.And, equal, r.Op(ir.Eq, r.head(left), r.head(right))); !r.IsConst(y) || r.Bits(y) > value.MaxKeyText {
		equal = r.Op(ir.And, equal, r.Op(ir.Eq, r.tail(left), r.tail(right)))
	}
	return r.compare(op, equal, r.Bool(true))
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
