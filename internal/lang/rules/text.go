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

// letters holds each string of one ASCII character, so that indexing a string allocates nothing.
var letters = func() (all [utf8.RuneSelf]string) {
	for c := range all {
		all[c] = string(rune(c))
	}
	return all
}()

var isASCII = &jitcode.Func{Name: "is_ascii", Call: func(c *jitcode.Call) jitcode.Value {
	return jitcode.BoolValue(value.Len(&host.StateOf(c.M).Run, c.R[0]) == len(c.R[0].(string)))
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
	return sequence{codes.length, func(i, inside ir.Ref) val {
		offset := r.Op(ir.Mul, r.Bitcast(codes.item(i, inside).Parts[0], ir.U64), r.Const(ir.U64, uint64(unsafe.Sizeof(""))))
		return r.RefTo(r.Op(ir.Add, r.Address(unsafe.Pointer(&letters)), offset), "")
	}}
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

func (r recorder) compareLetters(op value.Op, left, right val) val {
	if a, ok := r.letter(left); ok {
		if b, ok := r.letter(right); ok {
			return r.compare(op, a, b)
		}
	}
	return nil
}

func ordinal(r recorder, args []val) val {
	if len(args) == 1 {
		if c, ok := r.letter(args[0]); ok {
			return boxInt(c)
		}
	}
	return nil
}
