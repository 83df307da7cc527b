package rules

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// maxUnrolled is the most turns of a loop that is written out.
const maxUnrolled = 4

// Unrolls implements tracer.Runtime. The reds of a for loop are its turn and its sequences.
func (rt *Runtime) Unrolls(tr *tracer.Recorder, reds []val) bool {
	r := recorder{Recorder: tr, Runtime: rt}
	if len(reds) != 2 || !r.IsConst(reds[0].Word) {
		return false
	}
	seq := reds[1]
	if seq.Box == rangeBox {
		start, stop, step := int(r.Bits(seq.Parts[0])), int(r.Bits(seq.Parts[1])), int(r.Bits(seq.Parts[2]))
		return r.IsConst(seq.Parts[0]) && r.IsConst(seq.Parts[1]) && r.IsConst(seq.Parts[2]) && uint((stop-start)/step) <= maxUnrolled
	}
	items, isTuple := r.object(seq).(value.Tuple)
	return r.isVirtualSequence(seq) || isTuple && r.IsConst(seq.Word) && len(items) <= maxUnrolled
}

func forPrepare(r recorder, args []val) val {
	if v := r.Unbox(args[0]); v.Box == rangeBox {
		return v
	}
	if _, ok := r.sequence(args[0]); ok {
		return args[0]
	}
	return nil
}

func forReversed(r recorder, args []val) val {
	if r.isArray(args[1]) {
		if a, ok := r.array(args[1]); ok {
			return r.arrayItem(a, r.Ref(value.Slice{Step: -1}))
		}
	}
	v := r.Unbox(args[1])
	if v.Box != rangeBox {
		return nil
	}
	for _, x := range v.Parts {
		if !r.Holds(r.Below(r.Op(ir.Add, x, r.Int(1<<32)), r.Int(1<<33))) {
			return nil
		}
	}
	start, step := v.Parts[0], v.Parts[2]
	if !r.Holds(r.Op(ir.Lt, r.Int(0), step)) {
		return nil
	}
	before := r.Op(ir.Sub, start, step)
	count, _ := r.DivMod(r.Op(ir.Max, r.Op(ir.Sub, r.Op(ir.Sub, v.Parts[1], r.Int(1)), before), r.Int(0)), step)
	return tracer.Boxed(rangeBox, r.Op(ir.Add, before, r.Op(ir.Mul, count, step)), before, r.Op(ir.Neg, step))
}

func forItem(r recorder, args []val) val {
	turn := args[1].Word
	if v := r.Unbox(args[0]); v.Box == rangeBox {
		return r.rangeItem(v.Parts[0], v.Parts[1], v.Parts[2], turn)
	}
	var s sequence
	if _, ok := r.object(args[0]).(string); ok {
		s = r.asciiText(args[0])
	} else if s, ok = r.sequence(args[0]); !ok {
		return nil
	}
	if inside := r.Below(turn, s.length); r.Holds(inside) {
		return s.item(turn, inside)
	}
	return r.Ref(jitcode.Unbound)
}

func (r recorder) rangeItem(start, stop, step, turn ir.Ref) val {
	var item ir.Ref
	// A step of one reaches stop before it can overflow.
	if by := int(r.Bits(step)); by == 1 || by == -1 {
		r.GuardValue(step)
		step = r.Int(by)
		item = r.Op(ir.Add, start, r.Op(ir.Mul, turn, step))
	} else if _, fits := r.Checked(ir.Add, stop, step); fits { // and no other gets a whole step past stop
		item = r.Op(ir.Add, start, r.Op(ir.Mul, turn, step))
	} else if distance, exact := r.Checked(ir.Mul, turn, step); !exact {
		return nil
	} else if item, exact = r.Checked(ir.Add, start, distance); !exact {
		return nil
	}
	low, high := item, stop
	if r.Holds(r.Op(ir.Lt, step, r.Int(0))) {
		low, high = high, low
	}
	if r.Holds(r.Op(ir.Lt, low, high)) {
		return boxInt(item)
	}
	return r.Ref(jitcode.Unbound)
}

func makeRange(r recorder, args []val) val {
	if len(args) == 0 || len(args) > 3 {
		return nil
	}
	parts := []ir.Ref{r.Int(0), 0, r.Int(1)}
	given := parts
	if len(args) == 1 {
		given = parts[1:]
	}
	for i, arg := range args {
		var ok bool
		if given[i], ok = r.index(arg); !ok {
			return nil
		}
	}
	if r.Holds(r.Op(ir.Eq, parts[2], r.Int(0))) {
		return nil
	}
	return tracer.Boxed(rangeBox, parts...)
}

func forStart(r recorder, args []val) val {
	if start, ok := r.index(args[0]); ok {
		return boxInt(start)
	}
	return nil
}

func forCount(r recorder, args []val) val { return r.binary(value.Add, args[0], boxInt(args[1].Word)) }
