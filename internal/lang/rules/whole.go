package rules

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/numpy"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// Operations on whole arrays go to short arrays if they can, and else to formulas.

// isArray reports whether v is an array in this run. It guards nothing.
func (r recorder) isArray(v val) bool {
	_, real := r.object(v).(*np.Array)
	return real || v.Type == viewType || isShort(v) || formulaOf(v) != nil
}

// elementwise applies a ufunc to numbers and at least one array.
func (r recorder) elementwise(u *ops.Ufunc, args ...val) val {
	if u == nil || u.Out != 1 || u.In != len(args) || r.run.Env.PromotesByValue() || !slices.ContainsFunc(args, r.isArray) ||
		u == ops.Power && !r.isNumber(args[1]) || slices.ContainsFunc(args, func(v val) bool { return !r.isArray(v) && !r.isNumber(v) }) {
		return nil
	}
	if r.areShort(args...) {
		if s, ok := r.mapShort(u, args); ok {
			return r.newShort(s)
		}
		return nil
	}
	if v := r.newFormula(u, args); v != nil {
		if _, ok := r.row(v); ok {
			return v
		}
	}
	return nil
}

func (r recorder) arrayOperator(op value.Op, left, right val) val {
	switch {
	case op == value.MatMul:
		return dot(r, []val{left, right})
	case op == value.Pow && r.isArray(left):
		if n, ok := r.number(right); ok && n.python && n.DType == dtype.Int64 && r.Holds(r.Op(ir.Eq, n.Re, r.Int(2))) {
			return r.elementwise(ops.Square, left)
		}
	}
	return r.elementwise(numpy.Operators[op], left, right)
}

// prepareWrite reports, under a guard, whether elements may be written now. It may build virtuals.
func (r recorder) prepareWrite() bool {
	r.BeforeWrite(ir.Elements)
	return r.nothingPending()
}

// update is target op= x, for an array.
func (r recorder) update(op value.Op, target, x val) bool {
	if formulaOf(target) != nil {
		r.Force(target)
	}
	if !r.prepareWrite() {
		return false
	}
	result := r.elementwise(numpy.Operators[op], target, x)
	return result != nil && r.assign(target, result, false)
}

// assign stores a number or an array of its shape in target, after prepareWrite.
// Unless it casts, their dtypes must agree.
func (r recorder) assign(target, x val, casts bool) bool {
	if r.areShort(target, x) {
		return r.assignShort(target, x, casts)
	}
	to, ok := r.row(target)
	if !ok {
		return false
	}
	if n, ok := r.number(x); ok {
		item, ok := r.toElement(n, to.dt)
		return ok && r.storeRow(target, row{length: to.length, at: func(ir.Ref) ops.Val { return item }})
	}
	from, ok := r.row(x)
	if !ok || from.dt != to.dt && !casts {
		return false
	}
	at := from.at
	from.at = func(i ir.Ref) ops.Val { return r.cast(at(i), to.dt) }
	return r.storeRow(target, from)
}

func (r recorder) assignShort(target, x val, casts bool) bool {
	to, ok := formOf(target)
	if !ok {
		a, _ := r.array(target)
		to, _ = r.shortForm(a)
	}
	if n, ok := r.number(x); ok {
		item, ok := r.toElement(n, to.dt)
		return ok && r.storeShort(target, short{form: to, items: slices.Repeat([]ir.Ref{item.Re}, to.size())})
	}
	from, ok := r.short(x)
	if !ok || from.rows != to.rows || from.cols != to.cols || from.dt != to.dt && !casts {
		return false
	}
	for i := range from.items {
		from.items[i] = r.cast(from.at(i, to).Val, to.dt).Re
	}
	return r.storeShort(target, from)
}

// setPart is a[indices] = x, where that selects an array.
func (r recorder) setPart(a array, x val, indices []val) bool {
	if !r.isNumber(x) && !r.isArray(x) {
		return false
	}
	part, last, ok := r.subscript(a, indices)
	if !ok || len(part.shape) == 0 || !r.prepareWrite() {
		return false
	}
	part.offset = r.Op(ir.Add, part.offset, last)
	return x.Type == viewType && r.isSameView(part, x) || r.assign(r.view(part), x, true)
}

// isSameView spots, under a guard, the store that ends "a[i:j] += x", which has nothing left to do.
func (r recorder) isSameView(a array, v val) bool {
	b, _ := r.array(v)
	if a.dt != b.dt || len(a.shape) != len(b.shape) {
		return false
	}
	same := r.Op(ir.Eq, r.element(a, 0).Base, r.element(b, 0).Base)
	for axis := range a.shape {
		same = r.Op(ir.And, same, r.Op(ir.And, r.Op(ir.Eq, a.shape[axis], b.shape[axis]), r.Op(ir.Eq, a.strides[axis], b.strides[axis])))
	}
	return r.Holds(same) && !r.has(a, core.ReadOnly)
}
