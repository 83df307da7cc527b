package rules

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
	"github.com/numjit/numjit/np"
)

// maxAxes is the most axes of an array that traces index themselves.
const maxAxes = 8

// An array is a real array of numbers, or a virtual view of one.
type array struct {
	owner          val
	dt             dtype.DType
	flags, data    ir.Ref // the owner's
	offset         ir.Ref // in bytes from data
	shape, strides []ir.Ref
}

// viewType describes a view by its owner, its offset, its shape and its strides.
var viewType = &tracer.VirtualType{Name: "view", Identity: true, Reads: 1 << ir.Headers, Make: func(f []jitcode.Value) any {
	var space [2 * maxAxes]int
	owner, dims := (*core.Array)(f[0].Ref.(*np.Array)), space[:len(f)-2]
	for i := range dims {
		dims[i] = int(f[2+i].Int())
	}
	return (*np.Array)(owner.View(owner.DType(), int(f[1].Int()), dims[:len(dims)/2], dims[len(dims)/2:]))
}}

// array reads the header of v, under guards, if it is an array of native numbers.
// It builds a virtual that has no memory yet.
func (r recorder) array(v val) (a array, ok bool) {
	if isShort(v) || formulaOf(v) != nil {
		r.Force(v)
	}
	if v.Type == viewType {
		a, _ = r.array(v.Fields[0])
		var dims []ir.Ref
		for _, f := range v.Fields[2:] {
			dims = append(dims, f.Word)
		}
		a.offset, a.shape, a.strides = v.Fields[1].Word, dims[:len(dims)/2], dims[len(dims)/2:]
		return a, true
	}
	public, _ := r.object(v).(*np.Array)
	h := (*core.Array)(public)
	if h == nil || h.Is(core.Lazy) || h.NDim() > maxAxes || boxFor(h.DType()) == nil {
		return a, false
	}
	p := r.GuardClass(v)
	a = array{owner: v, dt: h.DType(), offset: r.Int(0)}
	a.flags, a.data = r.Read(ir.U8, p, core.FlagsOffset, ir.Headers), r.Read(ir.U64, p, core.DataOffset, ir.Headers)
	r.GuardValue(r.Read(ir.U64, p, core.DTypeOffset, ir.Headers))
	r.has(a, core.Lazy)
	dims := tracer.Pointer{Safe: r.GuardValue(r.Read(ir.U8, p, core.NDimOffset, ir.Headers)), Base: r.Read(ir.U64, p, core.DimsOffset, ir.Headers)}
	for axis := range h.NDim() {
		a.shape = append(a.shape, r.Read(ir.I64, dims, uintptr(8*axis), ir.Headers))
		a.strides = append(a.strides, r.Read(ir.I64, dims, uintptr(8*(h.NDim()+axis)), ir.Headers))
	}
	return a, true
}

func (r recorder) has(a array, flag core.Flags) bool {
	return r.Holds(r.Op(ir.Ne, r.Op(ir.And, a.flags, r.Const(ir.U8, uint64(flag))), r.Const(ir.U8, 0)))
}

// position checks an index that may count from the end against a length.
func (r recorder) position(i, n ir.Ref) (at, inside ir.Ref, ok bool) {
	if int64(r.Bits(i)) < 0 || r.Retrying() {
		// Only a negative index gains n, without a branch.
		i = r.Op(ir.Add, i, r.Op(ir.And, n, r.Op(ir.Shr, i, r.Int(63))))
	}
	inside = r.Below(i, n)
	return i, inside, r.Holds(inside)
}

// subscript applies integers and slices to a. The offset of the last axis is kept apart
// from a.offset, which inner loops then seldom change.
func (r recorder) subscript(a array, indices []val) (part array, last ir.Ref, ok bool) {
	if len(indices) > len(a.shape) {
		return a, 0, false
	}
	part, last = a, r.Int(0)
	part.shape, part.strides = nil, nil
	for axis, index := range indices {
		n, stride := a.shape[axis], a.strides[axis]
		var first ir.Ref
		if bounds := r.bounds(index); bounds != nil {
			var step ir.Ref
			if first, n, step, ok = r.span(bounds, n); !ok {
				return a, 0, false
			}
			part.shape, part.strides = append(part.shape, n), append(part.strides, r.Op(ir.Mul, stride, step))
		} else if first, ok = r.index(index); !ok {
			return a, 0, false
		} else if first, _, ok = r.position(first, n); !ok {
			return a, 0, false
		}
		part.offset, last = r.Op(ir.Add, part.offset, last), r.Op(ir.Mul, first, r.likelyStride(a, stride))
	}
	part.shape, part.strides = append(part.shape, a.shape[len(indices):]...), append(part.strides, a.strides[len(indices):]...)
	return part, last, true
}

// likelyStride guards that a contiguous axis stays so, which saves a multiplication.
func (r recorder) likelyStride(a array, stride ir.Ref) ir.Ref {
	if size := a.dt.ItemSize(); r.Bits(stride) == uint64(size) && !r.Retrying() {
		r.GuardValue(stride)
		return r.Int(size)
	}
	return stride
}

// bounds returns the three parts of a slice, or nil for any other index.
func (r recorder) bounds(index val) []val {
	if _, ok := r.object(index).(value.Slice); ok {
		p := r.GuardClass(index)
		return []val{r.ReadRef(p, 0, ir.Immutable), r.ReadRef(p, value.ItemSize, ir.Immutable), r.ReadRef(p, 2*value.ItemSize, ir.Immutable)}
	} else if index.Type == r.slice {
		return index.Fields
	}
	return nil
}

// span returns what a slice selects from n items. An empty one starts at 0 and steps by 1.
func (r recorder) span(bounds []val, n ir.Ref) (first, count, step ir.Ref, ok bool) {
	var parts [3]ir.Ref
	for i, f := range bounds {
		if r.Identical(f, r.Ref(nil)) {
			continue
		} else if parts[i], ok = r.index(f); !ok {
			return 0, 0, 0, false
		}
	}
	by := 1
	if parts[2] != 0 {
		r.GuardValue(parts[2])
		if by = int(r.Bits(parts[2])); by == 0 || by != int(int32(by)) {
			return 0, 0, 0, false
		}
	}
	low := r.Int(min(by, 0) >> 63)
	high := r.Op(ir.Add, n, low)
	bound := func(i, missing ir.Ref) ir.Ref {
		if i == 0 {
			return missing
		}
		if by == 1 && !r.Retrying() && r.Bits(i) <= r.Bits(n) && r.Holds(r.Below(i, r.Op(ir.Add, n, r.Int(1)))) {
			return i
		}
		i = r.Op(ir.Add, i, r.Op(ir.And, n, r.Op(ir.Shr, i, r.Int(63))))
		return r.Op(ir.Min, r.Op(ir.Max, i, low), high)
	}
	var distance ir.Ref
	if by > 0 {
		first = bound(parts[0], low)
		distance = r.Op(ir.Sub, bound(parts[1], high), first)
	} else {
		first = bound(parts[0], high)
		distance = r.Op(ir.Sub, first, bound(parts[1], low))
	}
	size := max(by, -by)
	count, _ = r.DivMod(r.Op(ir.Add, r.Op(ir.Max, distance, r.Int(0)), r.Int(size-1)), r.Int(size))
	empty := r.Op(ir.Eq, count, r.Int(0))
	return r.Op(ir.Select, empty, r.Int(0), first), count, r.Op(ir.Select, empty, r.Int(1), r.Int(by)), true
}

func (r recorder) view(a array) val {
	return tracer.Virtual(viewType, slices.Concat([]val{a.owner, tracer.Scalar(a.offset)}, scalars(a.shape), scalars(a.strides))...)
}

func (r recorder) element(a array, last ir.Ref) tracer.Pointer {
	return tracer.Pointer{Base: r.Op(ir.Add, a.data, r.Bitcast(a.offset, ir.U64)), Index: last}
}

func (r recorder) load(a array, last ir.Ref) val {
	v, p := tracer.Boxed(boxFor(a.dt)), r.element(a, last)
	for i, t := range v.Box.Parts {
		v.Parts[i] = r.Read(t, p, uintptr(i*t.Size()), ir.Elements)
	}
	return v
}

func (r recorder) arrayItem(a array, indices ...val) val {
	part, last, ok := r.subscript(a, indices)
	switch {
	case !ok:
		return nil
	case len(part.shape) == 0:
		return r.load(part, last)
	}
	part.offset = r.Op(ir.Add, part.offset, last)
	return r.view(part)
}

func (r recorder) setElement(a array, item val, indices []val) bool {
	n, ok := r.number(item)
	if !ok || len(indices) != len(a.shape) || slices.ContainsFunc(indices, func(i val) bool { return !r.isNumber(i) }) {
		return false
	}
	part, last, ok := r.subscript(a, indices)
	if !ok || r.has(a, core.ReadOnly) || !r.prepareWrite() {
		return false
	}
	converted, ok := r.toElement(n, a.dt)
	if !ok {
		return false
	}
	v, p := r.box(number{Val: converted}), r.element(part, last)
	for i, t := range v.Box.Parts {
		r.Write(p, uintptr(i*t.Size()), v.Parts[i], ir.Elements)
	}
	return true
}

// toElement converts a number to dt. NumPy checks the range of a NumPy scalar only for a signed element.
func (r recorder) toElement(n number, dt dtype.DType) (ops.Val, bool) {
	return r.convert(n, dt, dt.Kind() != dtype.KindInt)
}

func (r recorder) arrayAttr(a array, name string) val {
	switch name {
	case "shape":
		var extents []val
		for _, n := range a.shape {
			extents = append(extents, boxInt(n))
		}
		return makeTuple(r, extents)
	case "ndim":
		return boxInt(r.Int(len(a.shape)))
	case "size":
		size := r.Int(1)
		for _, n := range a.shape {
			size = r.Op(ir.Mul, size, n)
		}
		return boxInt(size)
	case "T":
		slices.Reverse(a.shape)
		slices.Reverse(a.strides)
		return r.view(a)
	}
	return nil
}
