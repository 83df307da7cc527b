package rules

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/block"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
	"github.com/numjit/numjit/np"
)

// A short array, such as a point in space or a window of an image, is bet to keep its
// shape. Operations on it are written out for each element, and their results stay in
// registers as a virtual array.

const (
	maxShortRow    = 8
	maxShortMatrix = 64   // elements
	maxShortCost   = 3200 // of an operation on all of them, as ops.Loop counts it
)

// A form is the dtype and the shape of a short array in C order. A row has no rows.
type form struct {
	dt         dtype.DType
	rows, cols int
}

func (f form) size() int { return max(f.rows, 1) * f.cols }

func (f form) shape() []int {
	if f.rows == 0 {
		return []int{f.cols}
	}
	return []int{f.rows, f.cols}
}

type short struct {
	form
	items []ir.Ref
	dense bool // its rows are known to be contiguous
}

// at returns the element that broadcasts to position i of a result.
func (s short) at(i int, result form) number {
	row, col := i/result.cols%max(s.rows, 1), i%result.cols%s.cols
	return number{Val: ops.Val{DType: s.dt, Re: s.items[row*s.cols+col]}}
}

// isPlain reports whether an element of dt is one IR value, as it lies in memory.
func isPlain(dt dtype.DType) bool {
	return boxFor(dt) != nil && dt != dtype.Float16 && dt.Kind() != dtype.KindComplex
}

func formOf(v val) (f form, ok bool) {
	if v.Type != nil {
		f, ok = v.Type.Data.(form)
	}
	return f, ok
}

func isShort(v val) bool {
	_, ok := formOf(v)
	return ok
}

// newShort returns s as a virtual array.
func (r recorder) newShort(s short) val {
	shape := r.shorts[s.form]
	if shape == nil {
		run, dt, extents := r.run, s.dt, s.shape()
		shape = &tracer.VirtualType{Name: "array", Identity: true, Data: s.form, Make: func(items []jitcode.Value) any {
			a := core.Uninitialised(run.Env, dt, extents, nil)
			for i, x := range items {
				block.Write(ops.PartType(dt), uint64(uintptr(a.At(i*dt.ItemSize()))), x.Bits)
			}
			return (*np.Array)(a)
		}}
		r.shorts[s.form] = shape
	}
	return tracer.Virtual(shape, scalars(s.items)...)
}

func scalars(words []ir.Ref) (values []val) {
	for _, x := range words {
		values = append(values, tracer.Scalar(x))
	}
	return values
}

// shortForm returns the form that a has now, if that is short.
func (r recorder) shortForm(a array) (f form, ok bool) {
	switch f.dt = a.dt; len(a.shape) {
	case 1:
		f.cols = int(r.Bits(a.shape[0]))
		ok = f.cols <= maxShortRow
	case 2:
		f.rows, f.cols = int(r.Bits(a.shape[0])), int(r.Bits(a.shape[1]))
		ok = f.rows > 0 && f.size() <= maxShortMatrix
	}
	return f, ok && f.cols > 0 && isPlain(a.dt)
}

// areShort reports whether to treat some arrays and numbers as short. Once a guard has
// failed, rows are no longer bet to be, unless they meet a virtual one.
func (r recorder) areShort(values ...val) bool {
	bet := !r.Retrying() || slices.ContainsFunc(values, isShort)
	for _, v := range values {
		if isShort(v) || r.isNumber(v) {
			continue
		} else if formulaOf(v) != nil {
			return false
		}
		a, _ := r.array(v)
		f, ok := r.shortForm(a)
		if bet = bet || f.rows > 0; !ok {
			return false
		}
	}
	return bet
}

// places guards that the short array a keeps its form, and returns where its elements lie.
func (r recorder) places(a array) (f form, places []tracer.Pointer, ok bool) {
	f, _ = r.shortForm(a)
	for _, n := range a.shape {
		r.GuardValue(n)
	}
	down, along := r.Int(0), r.likelyStride(a, a.strides[len(a.strides)-1])
	if !r.Holds(r.Op(ir.Ne, along, down)) {
		return f, nil, false
	}
	// The layout of a result follows that of its operands, and decides the order of a sum.
	if f.rows > 0 {
		down = a.strides[0]
		if !r.Holds(r.Op(ir.Lt, r.Int(0), along)) || !r.Holds(r.Op(ir.Le, r.Op(ir.Mul, along, r.Int(f.cols)), down)) {
			return f, nil, false
		}
	}
	for i := range f.size() {
		row := a
		row.offset = r.Op(ir.Add, a.offset, r.Op(ir.Mul, down, r.Int(i/f.cols)))
		places = append(places, r.element(row, r.Op(ir.Mul, along, r.Int(i%f.cols))))
	}
	return f, places, true
}

// short returns the elements of an array that areShort has accepted.
func (r recorder) short(v val) (s short, ok bool) {
	if s.form, ok = formOf(v); ok {
		for _, f := range v.Fields {
			s.items = append(s.items, f.Word)
		}
		s.dense = true
		return s, true
	}
	a, _ := r.array(v)
	f, places, ok := r.places(a)
	for _, p := range places {
		s.items = append(s.items, r.Read(ops.PartType(f.dt), p, 0, ir.Elements))
	}
	s.form, s.dense = f, ok && f.cols > 1 && r.IsConst(places[1].Index) && r.Bits(places[1].Index) == uint64(f.dt.ItemSize())
	return s, ok
}

// broadcastExtent returns the extent that two broadcast to, or -1.
func broadcastExtent(m, n int) int {
	if m == n || min(m, n) == 0 || min(m, n) == 1 {
		return max(m, n)
	}
	return -1
}

// mapShort applies a ufunc to short arrays and numbers.
func (r recorder) mapShort(u *ops.Ufunc, args []val) (result short, ok bool) {
	arrays, operands := make([]short, len(args)), make([]number, len(args))
	for k, v := range args {
		if operands[k], ok = r.number(v); ok {
			continue
		} else if arrays[k], ok = r.short(v); !ok {
			return result, false
		}
		result.rows, result.cols = broadcastExtent(result.rows, arrays[k].rows), broadcastExtent(result.cols, arrays[k].cols)
		if operands[k].DType = arrays[k].dt; result.rows < 0 || result.cols < 0 {
			return result, false
		}
	}
	loop := resolve(u, operands)
	if loop == nil || !isPlain(loop.Out[0]) || result.size() > maxShortMatrix || result.size()*loop.Cost > maxShortCost {
		return result, false
	}
	for i := range result.size() {
		for k, a := range arrays {
			if a.items != nil {
				operands[k] = a.at(i, result.form)
			}
		}
		item := r.ufunc(u, operands...)
		if item == nil {
			return result, false
		}
		result.items = append(result.items, item.Parts[0])
	}
	result.dt = loop.Out[0]
	return result, true
}

// storeShort assigns elements of the right form to the short array v.
func (r recorder) storeShort(v val, s short) bool {
	if isShort(v) {
		copy(v.Fields, scalars(s.items))
		return true
	}
	a, _ := r.array(v)
	_, places, ok := r.places(a)
	if !ok || r.has(a, core.ReadOnly) {
		return false
	}
	for i, p := range places {
		r.Write(p, 0, s.items[i], ir.Elements)
	}
	return true
}

// pick returns element i of a short row, which is inside it.
func (r recorder) pick(s short, i ir.Ref) val {
	x := s.items[0]
	for k, item := range s.items[1:] {
		x = r.Op(ir.Select, r.Op(ir.Eq, i, r.Int(k+1)), item, x)
	}
	return r.box(number{Val: ops.Val{DType: s.dt, Re: x}})
}

// setShortItem is v[index] = item, for a virtual row.
func (r recorder) setShortItem(v, item val, indices []val) bool {
	f, _ := formOf(v)
	n, ok := r.number(item)
	if !ok || f.rows > 0 {
		return false
	}
	_, i, _, ok := r.locate(v, indices)
	if !ok {
		return false
	}
	x, ok := r.toElement(n, f.dt)
	if !ok || !r.prepareWrite() || !isShort(v) {
		return false
	}
	for k, old := range v.Fields {
		v.Fields[k] = tracer.Scalar(r.Op(ir.Select, r.Op(ir.Eq, i, r.Int(k)), x.Re, old.Word))
	}
	return true
}

// filled is the rule for np.zeros(n) or np.ones(n).
func filled(with float64) rule {
	return func(r recorder, args []val) val {
		if len(args) != 1 {
			return nil
		}
		n, ok := r.index(args[0])
		if !ok || !r.IsConst(n) || r.Bits(n)-1 >= maxShortRow {
			return nil
		}
		f := form{dt: dtype.Float64, cols: int(r.Bits(n))}
		return r.newShort(short{form: f, items: slices.Repeat([]ir.Ref{r.Float(with)}, f.cols)})
	}
}

// makeArray is np.array of a display of ints and floats.
func makeArray(r recorder, args []val) val {
	if len(args) != 1 || !r.isVirtualSequence(args[0]) || uint(len(args[0].Fields)-1) >= maxShortRow {
		return nil
	}
	items, ok := r.numbers(args[0].Fields...)
	s := short{form: form{dt: dtype.Int64, cols: len(items)}}
	for _, n := range items {
		if n.DType == dtype.Float64 {
			s.dt = n.DType
		} else if n.DType != dtype.Int64 {
			return nil
		}
	}
	for _, n := range items {
		s.items = append(s.items, r.Convert(n.Re, ops.PartType(s.dt)))
	}
	if !ok {
		return nil
	}
	return r.newShort(s)
}

func copyArray(r recorder, args []val) val {
	if len(args) == 1 && r.isArray(args[0]) && r.areShort(args[0]) {
		if s, ok := r.short(args[0]); ok {
			return r.newShort(s)
		}
	}
	return nil
}
