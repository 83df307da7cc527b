package rules

import (
	"math"
	"slices"
	"sync"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/builtin"
	"github.com/numjit/numjit/internal/lang/stdlib/pymath"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/arrays"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// builtinRules holds the rules of built-in functions and types, by their objects.
var builtinRules = sync.OnceValue(func() map[any]rule {
	rules := map[any]rule{}
	add := func(lookup func(string) (any, bool), named map[string]rule) {
		for name, body := range named {
			fn, _ := lookup(name)
			rules[fn] = body
		}
	}
	add(builtin.Lookup, map[string]rule{
		"len": length, "range": makeRange, "min": extremum(value.Lt, ir.Min), "max": extremum(value.Gt, ir.Max),
		"abs": absolute, "divmod": operator(value.DivMod), "pow": power, "ord": ordinal, "chr": character, "sum": sumOfSmall, "complex": makeComplex,
		"hash": hashRule, "int": integer, "round": rounding(ir.Rint),
		"float": floating,
		"bool":  ofReal(func(r recorder, x number) val { return boxBool(r.nonzero(x)) }),
	})
	add(pymath.Module.Lookup, map[string]rule{
		"floor": rounding(ir.Floor), "ceil": rounding(ir.Ceil), "trunc": rounding(ir.Nop), "gcd": gcd, "isqrt": isqrt,
		"isnan":    ofReal(func(r recorder, x number) val { return boxBool(r.Op(ir.Ne, x.Re, x.Re)) }),
		"isfinite": ofReal(func(r recorder, x number) val { return boxBool(r.isFinite(r.asFloat(x))) }),
		"isinf": ofReal(func(r recorder, x number) val {
			return boxBool(r.Op(ir.Eq, r.Op(ir.Abs, r.asFloat(x)), r.Float(math.Inf(1))))
		}),
	})
	return rules
})

func ofReal(body func(r recorder, x number) val) rule {
	return func(r recorder, args []val) val {
		if x, ok := r.numbers(args...); ok && len(x) == 1 && x[0].Im == 0 {
			return body(r, x[0])
		}
		return nil
	}
}

// rounding gives an int, after the operation op if there is one.
func rounding(op ir.Op) rule {
	return ofReal(func(r recorder, x number) val {
		if x.DType == dtype.Bool && op == ir.Rint {
			return nil // np.bool has no __round__
		} else if !x.isWhole() && op != ir.Nop {
			x.Re = r.Op(op, x.Re)
		}
		if n, ok := r.truncate(x); ok {
			return boxInt(n)
		}
		return nil
	})
}

func operator(op value.Op) rule {
	return func(r recorder, args []val) val {
		if len(args) != 2 {
			return nil
		}
		return r.operate(op, args[0], args[1])
	}
}

func absolute(r recorder, args []val) val {
	if len(args) != 1 {
		return nil
	}
	return r.unary(value.Abs, args[0])
}

func length(r recorder, args []val) val {
	if len(args) != 1 {
		return nil
	}
	if s, ok := r.sequence(args[0]); ok {
		return boxInt(s.length)
	} else if d, ok := r.deque(args[0]); ok {
		return boxInt(d.get(countOffset))
	} else if r.isDictOrSet(args[0]) {
		n, _ := r.size(args[0])
		return boxInt(n)
	}
	return nil
}

func makeComplex(r recorder, args []val) val {
	x, ok := r.numbers(args...)
	if !ok || len(x) != 2 || x[0].Im != 0 || x[1].Im != 0 {
		return nil
	}
	return tracer.Boxed(complexBox, r.asFloat(x[0]), r.asFloat(x[1]))
}

// smallItems returns the items of a virtual tuple or list, or of a short array, or nil.
func (r recorder) smallItems(v val) (items []val) {
	if r.isVirtualSequence(v) {
		return v.Fields
	}
	return r.fewElements(v)
}

func sumOfSmall(r recorder, args []val) val {
	if len(args) != 1 {
		return nil
	}
	items, state := r.smallItems(args[0]), []val{boxInt(r.Int(0)), boxFloat(r.Float(0))}
	for _, item := range items {
		step := sumStep(r, []val{state[0], state[1], item})
		if step == nil {
			return nil
		}
		state = step.Fields
	}
	if items == nil {
		return r.ofVector(args[0], arrays.Recorder.SumInOrder)
	}
	return sumEnd(r, state)
}

// extremum is min or max of several numbers. Those of one type need no branch.
func extremum(better value.Op, pick ir.Op) rule {
	return func(r recorder, args []val) val {
		if len(args) == 1 {
			items := r.smallItems(args[0])
			if items == nil {
				return r.extremeOfVector(args[0], better)
			}
			args = items
		}
		x, ok := r.numbers(args...)
		if !ok || len(x) < 2 || slices.ContainsFunc(x, func(n number) bool { return n.Im != 0 }) {
			return nil
		}
		best := x[0]
		for _, n := range x[1:] {
			if n.DType == best.DType && n.python == best.python && n.DType != dtype.Bool {
				best.Re = r.Op(pick, n.Re, best.Re)
			} else if wins := r.binary(better, r.box(n), r.box(best)); wins == nil {
				return nil
			} else if r.Holds(wins.Parts[0]) {
				best = n
			}
		}
		return r.box(best)
	}
}

// mathFunction is a function of the module math that computes what u does, where that is finite.
func (r recorder) mathFunction(u *ops.Ufunc, args []number) val {
	if u == ops.Log && len(args) == 2 {
		if x, base := r.mathFunction(u, args[:1]), r.mathFunction(u, args[1:]); x != nil && base != nil {
			return r.binary(value.Div, x, base)
		}
	}
	if len(args) != u.In || slices.ContainsFunc(args, func(n number) bool { return n.Im != 0 }) {
		return nil
	}
	var x []ir.Ref
	for _, n := range args {
		x = append(x, r.asFloat(n))
	}
	if u == ops.Power {
		return r.finite(r.realPower(x[0], x[1]))
	}
	return r.finite(r.real(u, x...)[0].Re)
}

// sumStep follows value.Sum.Add.
func sumStep(r recorder, args []val) val {
	x, ok := r.numbers(args...)
	if !ok || !x[0].python || x[0].DType != dtype.Float64 || !x[2].python || x[2].Im != 0 {
		if before := sumEnd(r, args); before == nil || !ok && !r.isArray(before) && !r.isArray(args[2]) {
			return nil
		} else if total := r.binary(value.Add, before, args[2]); total != nil {
			return makeTuple(r, []val{total, boxFloat(r.Float(0))})
		}
		return nil
	}
	a, b := x[0].Re, r.asFloat(x[2])
	swap := r.Op(ir.Lt, r.Op(ir.Abs, a), r.Op(ir.Abs, b))
	rounded := r.Op(ir.Add, a, b)
	err := r.Op(ir.Sub, r.Op(ir.Select, swap, a, b), r.Op(ir.Sub, rounded, r.Op(ir.Select, swap, b, a)))
	if x[2].isWhole() {
		err = r.Float(0)
	}
	return makeTuple(r, []val{boxFloat(rounded), boxFloat(r.Op(ir.Add, x[1].Re, err))})
}

// sumEnd follows value.Sum.Result.
func sumEnd(r recorder, args []val) val {
	total := r.Unbox(args[0])
	if total.Box == nil && (!r.isArray(total) || !r.isPlain(total)) {
		return nil
	} else if total.Box != floatBox {
		return total
	}
	lost := r.Unbox(args[1]).Parts[0]
	counts := r.Op(ir.And, r.Op(ir.Ne, lost, r.Float(0)), r.isFinite(lost))
	return boxFloat(r.Op(ir.Select, counts, r.Op(ir.Add, total.Parts[0], lost), total.Parts[0]))
}
