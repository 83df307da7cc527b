package rules

import (
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// decimal reads a string of up to 8 bytes that is digits, after a minus sign if it has one, and with a point if it may.
// It works on all the bytes at once, as one word. The result is an int, or with a point allowed a float, or nil.
func (r recorder) decimal(v val, hasPoint bool) val {
	if _, isText := r.object(v).(string); !isText || !r.isShort(v, value.MaxKeyText) {
		return nil
	}
	each := func(b uint64) ir.Ref { return r.word(b * 0x0101010101010101) }
	count := func(holds ir.Ref) ir.Ref { return r.Convert(holds, ir.U64) }
	w, n := r.head(v), r.Bitcast(r.bytes(v).length, ir.U64)
	negative := r.Op(ir.Eq, r.Op(ir.And, w, r.word(0xff)), r.word('-'))
	w, n = r.Op(ir.Shr, w, r.Op(ir.Shl, count(negative), r.word(3))), r.Op(ir.Sub, n, count(negative))
	decimals := r.word(0)
	if hasPoint {
		// Subtracting borrows first from the lowest byte that is zero, which is the first point.
		others := r.Op(ir.Xor, w, each('.'))
		points := r.Op(ir.And, r.Op(ir.And, r.Op(ir.Sub, others, each(1)), r.Op(ir.Not, others)), each(0x80))
		before := r.Op(ir.Sub, r.Op(ir.Shr, r.Op(ir.And, points, r.Op(ir.Sub, r.word(0), points)), r.word(7)), r.word(1))
		w = r.Op(ir.Or, r.Op(ir.And, w, before), r.Op(ir.And, r.Op(ir.Shr, w, r.word(8)), r.Op(ir.Not, before)))
		found := r.Op(ir.Ne, points, r.word(0))
		n = r.Op(ir.Sub, n, count(found))
		whole := r.Op(ir.Shr, r.Op(ir.Mul, r.Op(ir.And, before, each(1)), each(1)), r.word(56))
		decimals = r.Op(ir.Select, found, r.Op(ir.Sub, n, whole), decimals)
	}
	// The last digit goes to the highest byte, which leaves zeros before the first.
	digits := r.Op(ir.Shl, r.Op(ir.Xor, w, each('0')), r.Op(ir.And, r.Op(ir.Shl, r.Op(ir.Sub, r.word(8), n), r.word(3)), r.word(63)))
	tooLarge := r.Op(ir.And, r.Op(ir.Or, digits, r.Op(ir.Add, digits, each(0x80-10))), each(0x80))
	if !r.Holds(r.Op(ir.And, r.Op(ir.Ne, n, r.word(0)), r.Op(ir.Eq, tooLarge, r.word(0)))) {
		return nil
	}
	for _, step := range [...]struct{ width, scale, mask uint64 }{{8, 10, 0x00ff00ff00ff00ff}, {16, 100, 0x0000ffff0000ffff}, {32, 10000, 0xffffffff}} {
		digits = r.Op(ir.And, r.Op(ir.Add, r.Op(ir.Mul, digits, r.word(step.scale)), r.Op(ir.Shr, digits, r.word(step.width))), r.word(step.mask))
	}
	x := r.Bitcast(digits, ir.I64)
	if hasPoint {
		scale := tracer.Pointer{Base: r.Address(unsafe.Pointer(&powersOfTen)), Index: r.Op(ir.Shl, r.Op(ir.And, decimals, r.word(7)), r.word(3)), Safe: r.Bool(true)}
		x = r.Op(ir.Div, r.Convert(x, ir.F64), r.Read(ir.F64, scale, 0, ir.Immutable)) // both are exact
		return boxFloat(r.Op(ir.Select, negative, r.Op(ir.Neg, x), x))
	}
	return boxInt(r.Op(ir.Select, negative, r.Op(ir.Neg, x), x))
}

var powersOfTen = [8]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}

// integer is int(x), of a number or of a short string.
func integer(r recorder, args []val) val {
	if len(args) != 1 {
		return nil
	} else if text, _ := r.object(args[0]).(string); len(text) == 1 && !r.Retrying() {
		code, _ := r.letter(args[0])
		if digit := r.Op(ir.Sub, code, r.Int('0')); r.Holds(r.Below(digit, r.Int(10))) {
			return boxInt(digit)
		}
	} else if v := r.decimal(args[0], false); v != nil {
		return v
	}
	return rounding(ir.Nop)(r, args)
}

// floating is float(x), of a number or of a short string.
func floating(r recorder, args []val) val {
	if len(args) != 1 {
		return nil
	} else if v := r.decimal(args[0], true); v != nil {
		return v
	}
	return ofReal(func(r recorder, x number) val { return boxFloat(r.asFloat(x)) })(r, args)
}
