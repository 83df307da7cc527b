package rules

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/numpy"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/arrays"
)

// isSequence reports whether v is a tuple or a list in this run. It guards nothing.
func (r recorder) isSequence(v val) bool {
	switch r.object(v).(type) {
	case value.Tuple, *value.List:
		return true
	}
	return r.isVirtualSequence(v)
}

// itemsOf returns the items of a short tuple or list.
func (r recorder) itemsOf(v val) []val {
	need(r.isSequence(v))
	s := must(r.sequence(v))
	return must(r.items(s, int(r.Bits(s.length))))
}

// operand is np.asarray(v), for an array, a number, or nested sequences of those.
func (r recorder) operand(v val) array {
	if n, ok := r.number(v); ok {
		need(arrays.Handles(n.DType))
		return arrays.Scalar(n.Val)
	} else if r.isSequence(v) {
		return r.nested(v, dtype.DType{})
	} else if r.boxOf(v) == rangeBox {
		return r.rangeItems(r.Unbox(v).Parts)
	}
	return r.arrays().Operand(v)
}

// rangeItems returns those of a range that rises by 1 and is not empty, given its start, stop and step.
func (r recorder) rangeItems(parts [3]ir.Ref) array {
	w, start := r.arrays(), parts[0]
	n := must(r.Checked(ir.Sub, parts[1], start))
	need(r.Holds(r.Op(ir.And, r.Op(ir.Eq, parts[2], r.Int(1)), r.Op(ir.Lt, r.Int(0), n))))
	return w.Ufunc(ops.Add, w.Counting(w.Speculate(n)), w.Number(start, dtype.Int64))
}

// maxNested is the most entries that nested sequences may have.
const maxNested = 64

// nested is np.array of a sequence, as dt unless that is zero.
func (r recorder) nested(v val, dt dtype.DType) array {
	var lengths []int
	entries := []val{v}
	for r.isSequence(entries[0]) {
		var inner []val
		lengths = append(lengths, len(r.itemsOf(entries[0])))
		for _, entry := range entries {
			items := r.itemsOf(entry)
			need(len(items) == lengths[len(lengths)-1])
			inner = append(inner, items...)
		}
		need(len(inner) > 0 && len(inner) <= maxNested && len(lengths) < arrays.MaxAxes)
		entries = inner
	}
	items := make([]array, len(entries))
	for i, entry := range entries {
		need(!r.isSequence(entry))
		items[i] = r.operand(entry)
	}
	if dt.IsZero() {
		dt = arrays.Promote(items...)
	}
	for i, entry := range entries {
		if r.isNumber(entry) {
			items[i] = r.elements(entry, dt)
		}
		need(items[i].DType.Kind() != dtype.KindComplex || dt.Kind() == dtype.KindComplex)
	}
	return r.arrays().Nest(items, lengths, dt)
}

// applyUfunc calls u on numbers, arrays and sequences.
func (r recorder) applyUfunc(u *ops.Ufunc, args ...val) array {
	need(u != nil && u.Out == 1 && u.In == len(args) && !r.run.Env.PromotesByValue() && r.checked() == 0)
	operands, numbers := make([]array, len(args)), make([]number, len(args))
	for k, v := range args {
		var isNumber bool
		if numbers[k], isNumber = r.number(v); !isNumber {
			operands[k] = r.operand(v)
			numbers[k].DType = operands[k].DType
		}
	}
	loop := resolve(u, numbers)
	need(loop != nil && arrays.Handles(loop.In[0]))
	for k, x := range must(r.inputs(loop, numbers)) {
		if x.Re != 0 {
			operands[k] = arrays.Scalar(x)
		}
	}
	if u == ops.Power {
		// One exponent may choose a loop of its own.
		exponent := operands[1]
		if !r.isNumber(args[1]) {
			need(r.Holds(r.Op(ir.Ne, r.arrays().Size(exponent.Shape), r.Int(1))))
		} else if y := r.arrays().Item(exponent); y.Im != 0 && (!r.IsConst(y.Re) || !r.IsConst(y.Im)) {
			need(false)
		} else if special := r.fixedPower(loop, y); special != nil {
			return r.arrays().Apply(special, operands[0])
		}
	}
	return r.arrays().Apply(loop, operands...)
}

// elementwise is applyUfunc if there is an array among the arguments, and otherwise nil.
func (r recorder) elementwise(u *ops.Ufunc, args ...val) val {
	if !slices.ContainsFunc(args, r.isArray) {
		return nil
	}
	return arrays.Try(func() val { return r.result(r.applyUfunc(u, args...)) })
}

func (r recorder) arrayOperator(op value.Op, left, right val) val {
	switch {
	case op == value.MatMul && r.isArray(left) && r.isArray(right) && r.checked() == 0:
		return arrays.Try(func() val { return r.result(r.arrays().MatMul(r.operand(left), r.operand(right))) })
	case op == value.Pow && r.isArray(left):
		if n, ok := r.number(right); ok && n.python && n.DType == dtype.Int64 && r.Holds(r.Op(ir.Eq, n.Re, r.Int(2))) {
			return r.elementwise(ops.Square, left)
		}
	}
	return r.elementwise(numpy.Operators[op], left, right)
}

// applyInto is u(*args, out=target, where=mask), where mask may be nil. It returns target, or nil.
func (r recorder) applyInto(u *ops.Ufunc, target, mask val, args ...val) val {
	return arrays.Try(func() val {
		r.prepareWrite(must(r.array(target)))
		out, result := r.arrays().Operand(target), r.applyUfunc(u, args...)
		need(result.Rank() <= out.Rank() && dtype.CanCast(result.DType, out.DType, dtype.SameKind))
		if w := r.arrays(); mask != nil {
			chosen := w.Operand(mask)
			need(chosen.DType == dtype.Bool && chosen.Rank() <= out.Rank())
			result = w.Ufunc(ops.Where, chosen, w.As(result, out.DType), out)
		}
		r.arrays().Assign(out, result)
		return target
	})
}

// update is target op= x, for an array, and reports whether that was recorded.
func (r recorder) update(op value.Op, target, x val) bool {
	return r.applyInto(numpy.Operators[op], target, nil, target, x) != nil
}

// fewElements returns the elements of a short vector, or nil.
func (r recorder) fewElements(v val) (items []val) {
	const few = 8
	a, ok := r.array(v)
	if !ok || a.Rank() != 1 || r.Bits(a.Shape[0]) > few || !r.IsConst(r.arrays().Speculate(a.Shape[0])) {
		return nil
	}
	for i := range int(r.Bits(a.Shape[0])) {
		items = append(items, r.arrayItem(a, boxInt(r.Int(i))))
	}
	if slices.Contains(items, nil) {
		return nil
	}
	return items
}

// onlyElement returns that of an array which has just one, or nil.
func (r recorder) onlyElement(v val) val {
	a, ok := r.array(v)
	if !ok || !r.Holds(r.Op(ir.Eq, r.arrays().Size(a.Shape), r.Int(1))) {
		return nil
	}
	return arrays.Try(func() val { return r.load(a, r.Int(0)) })
}

// ofVector returns the number that reduce makes of v if that is a vector, or nil.
func (r recorder) ofVector(v val, reduce func(arrays.Recorder, array) array) val {
	if !r.isArray(v) || r.run.Env.PromotesByValue() || r.checked() != 0 {
		return nil
	}
	return arrays.Try(func() val {
		a := r.arrays().Operand(v)
		need(a.Rank() == 1)
		return r.result(reduce(r.arrays(), a))
	})
}

// extremeOfVector is Python's min or max of v. Those differ from NumPy's only for a NaN, and for the sign of a zero.
func (r recorder) extremeOfVector(v val, better value.Op) val {
	return r.ofVector(v, func(w arrays.Recorder, a array) array {
		need(a.DType.Kind() != dtype.KindComplex)
		u := ops.Maximum
		if better == value.Lt {
			u = ops.Minimum
		}
		found := w.Reduce(u, a, 1, false)
		if x := w.Item(found).Re; a.DType.IsInexact() {
			need(r.Holds(r.Op(ir.Lt, r.Const(r.TypeOf(x), 0), r.Op(ir.Abs, x))))
		}
		return found
	})
}
