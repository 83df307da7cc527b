package rules

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// Native code joins, cuts and orders the strings that fit in two words.

// A shortText has up to value.MaxShortText bytes, the first one lowest, and then zeros.
type shortText struct{ length, low, high ir.Ref }

func (r recorder) shortText(s span) shortText {
	overlap := r.bitsIn(r.Op(ir.Sub, r.Int(value.MaxShortText), s.length))
	return shortText{s.length, r.headOf(s), r.Op(ir.Shr, r.tailOf(s), overlap)}
}

// bitsIn gives the bits in n bytes, modulo a word.
func (r recorder) bitsIn(n ir.Ref) ir.Ref {
	return r.Op(ir.And, r.Op(ir.Shl, r.Bitcast(n, ir.U64), r.word(3)), r.word(63))
}

// isShortNow reports whether a length is short in this run, on a path that has not given up on that. It guards nothing.
func (r recorder) isShortNow(n ir.Ref) bool {
	return r.Native() && !r.Retrying() && r.Bits(n) <= value.MaxShortText
}

// staysShort is isShortNow, under a guard if so.
func (r recorder) staysShort(n ir.Ref) bool {
	return r.isShortNow(n) && r.Holds(r.Op(ir.Le, n, r.Int(value.MaxShortText)))
}

// newText takes a string from a pool. Its bytes follow its header.
func (r recorder) newText(s shortText) val {
	run := r.run
	return r.AllocateWith(func() any {
		_, text := run.NewText(value.MaxShortText)
		return text
	}, lengthOffset, s.length, s.low, s.high)
}

func (r recorder) isText(v val) bool {
	_, ok := r.object(v).(string)
	return ok
}

// concatText is x + y for two strings.
func (r recorder) concatText(x, y val) val {
	first, second, run := r.spanOf(x), r.spanOf(y), r.run
	n := r.Op(ir.Add, first.length, second.length)
	if !r.staysShort(n) {
		return r.leaf(r.fn.Name, jitcode.Operands, func(c *jitcode.Call) jitcode.Value {
			return jitcode.RefValue(value.Concat(run, c.R[0].(string), c.R[1].(string)))
		}, x, y)
	}
	a, b := r.shortText(first), r.shortText(second)
	shift, inLow := r.bitsIn(a.length), r.Op(ir.Lt, a.length, r.Int(8))
	low := r.Op(ir.Shl, b.low, shift)
	high := r.Op(ir.Or, r.Op(ir.Shl, b.high, shift), r.Op(ir.Shr, r.Op(ir.Shr, b.low, r.word(1)), r.Op(ir.Xor, shift, r.word(63))))
	return r.newText(shortText{n, r.Op(ir.Or, a.low, r.Op(ir.Select, inLow, low, r.word(0))), r.Op(ir.Or, a.high, r.Op(ir.Select, inLow, high, low))})
}

// cutText is x[start:stop] for a short piece of an ASCII string, or nil.
func (r recorder) cutText(x val, start, stop ir.Ref) val {
	whole := r.spanOf(x)
	clamp := func(i, least ir.Ref) ir.Ref {
		i = r.Op(ir.Select, r.Op(ir.Lt, i, r.Int(0)), r.Op(ir.Add, i, whole.length), i)
		return r.Op(ir.Min, r.Op(ir.Max, i, least), whole.length)
	}
	from := clamp(start, r.Int(0))
	n := r.Op(ir.Sub, clamp(stop, from), from)
	if !r.isShortNow(n) || !r.run.Chars(r.Object(x).(string)).IsNarrow() {
		return nil
	} else if _, isASCII := r.text(x); !isASCII || !r.staysShort(n) {
		return nil
	}
	return r.newText(r.shortText(span{tracer.Pointer{Base: r.Op(ir.Add, whole.Base, r.Bitcast(from, ir.U64))}, n}))
}

// orderText is <, <=, > or >= for two short strings, or nil. UTF-8 has the order of its characters.
func (r recorder) orderText(op value.Op, left, right val) val {
	x, y := r.spanOf(left), r.spanOf(right)
	longer := r.Op(ir.Max, x.length, y.length)
	if !r.Holds(r.Op(ir.Le, longer, r.Int(value.MaxShortText))) {
		return nil
	}
	a, b := r.shortText(x), r.shortText(y)
	sameLow, sameHigh := r.Op(ir.Eq, a.low, b.low), r.Op(ir.Eq, a.high, b.high)
	deciding := func(s shortText) ir.Ref {
		rest := r.Op(ir.Select, sameHigh, r.Bitcast(s.length, ir.U64), r.Op(ir.Bswap, s.high))
		return r.Op(ir.Select, sameLow, rest, r.Op(ir.Bswap, s.low))
	}
	return r.compare(op, deciding(a), deciding(b))
}
