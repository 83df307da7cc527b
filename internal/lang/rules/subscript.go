package rules

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/arrays"
)

// subscript applies indices of every kind to a. Without arrays among them, the selection is its block, a view.
func (r recorder) subscript(a array, indices []val) (s arrays.Selection) {
	if slices.ContainsFunc(indices, func(v val) bool { return !r.isNumber(v) }) {
		a = r.arrays().Speculated(a)
	}
	pickers, unnamed := r.indexArrays(indices, a.Rank())
	var shape, strides []ir.Ref
	var indexAxis layout.GatherAxis
	offset, axis := a.Offset, 0
	keep := func(n int) {
		shape, strides, axis = append(shape, a.Shape[axis:axis+n]...), append(strides, a.Strides[axis:axis+n]...), axis+n
	}
	for i, index := range indices {
		picker, isArray := pickers[i]
		if isArray || r.isNumber(index) {
			indexAxis.Note(i, len(shape))
		}
		switch bounds := r.bounds(index); {
		case isArray && picker.DType == dtype.Bool:
			end := axis + picker.Rank()
			s.Picks, axis = append(s.Picks, r.arrays().MaskPicks(picker, a.Shape[axis:end], a.Strides[axis:end])...), end
		case isArray:
			s.Picks, axis = append(s.Picks, arrays.Pick{Indices: picker, Length: a.Shape[axis], Stride: a.Strides[axis]}), axis+1
		case r.isNumber(index):
			offset, axis = r.Op(ir.Add, offset, r.entryOffset(a, axis, index)), axis+1
		case bounds != nil && !slices.ContainsFunc(bounds, func(v val) bool { return !r.isNone(v) }):
			keep(1)
		case bounds != nil:
			first, count, step, ok := r.span(bounds, a.Shape[axis])
			need(ok)
			offset = r.Op(ir.Add, offset, r.Op(ir.Mul, first, a.Strides[axis]))
			shape, strides, axis = append(shape, count), append(strides, r.Op(ir.Mul, a.Strides[axis], step)), axis+1
		case r.isNone(index):
			shape, strides = append(shape, r.Int(1)), append(strides, r.Int(0))
		default:
			need(unnamed >= 0 && r.isEllipsis(index))
			keep(unnamed)
			unnamed = -1
		}
	}
	keep(a.Rank() - axis)
	s.Block, s.Place = a.View(offset, shape, strides), indexAxis.At
	return s
}

func (r recorder) isNone(v val) bool { return r.Identical(v, r.Ref(nil)) }

func (r recorder) isEllipsis(v val) bool {
	return r.object(v) == value.Ellipsis && r.HasType(v, value.Ellipsis)
}

// indexArrays opens the arrays and lists among indices, and counts the axes that no index names.
func (r recorder) indexArrays(indices []val, rank int) (pickers map[int]array, unnamed int) {
	pickers, unnamed = map[int]array{}, rank
	for i, index := range indices {
		switch {
		case r.isNumber(index) || r.bounds(index) != nil:
			unnamed--
		case r.isArray(index) || r.isSequence(index) || r.boxOf(index) == rangeBox:
			picker := r.operand(index)
			need(picker.Rank() > 0)
			if pickers[i], unnamed = picker, unnamed-1; picker.DType == dtype.Bool {
				unnamed -= picker.Rank() - 1
			}
		case !r.isEllipsis(index):
			need(r.isNone(index))
		}
	}
	need(unnamed >= 0)
	return pickers, unnamed
}

// arrayItem is a[indices], or nil.
func (r recorder) arrayItem(a array, indices ...val) val {
	return arrays.Try(func() val {
		if r.isElement(a, indices) {
			return r.load(r.element(a, indices))
		} else if len(indices) == 1 && r.isMaskFor(a, indices[0]) {
			w := r.arrays()
			return w.Value(w.Compress(w.Checked(w.Speculated(a)), w.Operand(indices[0])))
		}
		s := r.subscript(a, indices)
		if s.Picks == nil {
			return r.arrays().Value(s.Block)
		}
		r.arrays().Checked(a)
		if layout.GatherFollowsIndex(a.Rank(), len(indices)) {
			return r.arrays().Value(r.arrays().Lookup(s))
		}
		return r.arrays().Value(r.arrays().Gather(s))
	})
}

// setArrayItem is target[indices] = item. It returns target, or nil.
func (r recorder) setArrayItem(target, item val, indices []val) val {
	a, ok := r.array(target)
	if !ok {
		return nil
	}
	return arrays.Try(func() val {
		if r.isElement(a, indices) {
			r.setElement(a, item, indices)
			return target
		}
		r.prepareWrite(r.arrays().Checked(a))
		if len(indices) == 1 && r.isNumber(item) && r.isMaskFor(a, indices[0]) {
			r.fillWhere(target, indices[0], item)
			return target
		}
		s, values := r.subscript(a, indices), r.elements(item, a.DType)
		switch {
		case s.Picks != nil:
			need(values.Rank() <= 1 || s.Block.Rank() > 0 || s.Picks[0].Indices.Rank() > 1)
			r.arrays().Scatter(s, values, nil)
		case r.isArray(item) && r.arrays().SameView(s.Block, values):
			// This ends "a[i:j] += x", and has nothing left to do.
		default:
			r.arrays().Assign(r.arrays().Speculated(s.Block), values)
		}
		return target
	})
}

// elements returns what is to be assigned to elements of dt.
func (r recorder) elements(v val, dt dtype.DType) array {
	if n, ok := r.number(v); ok {
		return arrays.Scalar(must(r.toElement(n, dt)))
	} else if r.isSequence(v) {
		return r.nested(v, dt)
	}
	a := r.arrays().Operand(v)
	need(a.DType == dt || r.checked() == 0)
	need(a.DType.Kind() != dtype.KindComplex || dt.Kind() == dtype.KindComplex)
	return a
}

// isMaskFor reports whether an index is an array of bools with as many axes as a, which has some.
func (r recorder) isMaskFor(a array, index val) bool {
	mask, ok := r.array(index)
	return ok && mask.DType == dtype.Bool && mask.Rank() == a.Rank() && a.Rank() > 0
}

// fillWhere is target[mask] = item, for a number.
func (r recorder) fillWhere(target, index, item val) {
	w := r.arrays()
	a, mask := w.Operand(target), w.Operand(index)
	need(w.SameShape(a.Shape, mask.Shape))
	w.Assign(a, w.Ufunc(ops.Where, mask, r.elements(item, a.DType), a))
}

// recordField is records[name] for an array of records and a field of numbers, or nil.
func (r recorder) recordField(records val, indices []val) val {
	if _, isName := r.object(indices[0]).(string); !isName || len(indices) != 1 {
		return nil
	}
	return arrays.Try(func() val {
		w := r.arrays()
		a := must(w.Open(records, dtype.DType.IsRecord))
		field := must(a.DType.Field(must(r.constantName(indices[0]))))
		return w.Value(w.Field(a, field))
	})
}
