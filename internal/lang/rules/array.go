package rules

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/arrays"
	"github.com/numjit/numjit/internal/vm/tracer"
	"github.com/numjit/numjit/np"
)

// The rules for arrays turn arguments into the operands of package arrays, and decline as it does.

type array = arrays.Array

// need declines the array operation at hand unless ok.
func need(ok bool) { arrays.Require(ok) }

// must is need for the second of two results.
func must[T any](x T, ok bool) T {
	need(ok)
	return x
}

func (r recorder) arrays() arrays.Recorder { return r.arrayRuntime.Recorder(r.Recorder) }

// isArray reports whether v is an array in this run. It guards nothing.
func (r recorder) isArray(v val) bool {
	_, real := r.object(v).(*np.Array)
	return real || arrays.IsVirtual(v)
}

// array opens v, under guards, if it is an array of native numbers.
func (r recorder) array(v val) (a array, ok bool) {
	return r.arrays().Open(v, func(dt dtype.DType) bool { return boxFor(dt) != nil })
}

// result returns what NumPy gives for a: a scalar if it has no axes.
func (r recorder) result(a array) val {
	if a.Rank() == 0 {
		return r.box(number{Val: r.arrays().Item(a)})
	}
	return r.arrays().Value(a)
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

// isElement reports whether indices name one element of a.
func (r recorder) isElement(a array, indices []val) bool {
	return len(indices) == a.Rank() && !slices.ContainsFunc(indices, func(i val) bool { return !r.isNumber(i) })
}

// element returns the offset of one element. That along the last axis is kept apart from the
// view's, which inner loops then seldom change.
func (r recorder) element(a array, indices []val) (_ array, last ir.Ref) {
	offset, last := a.Offset, r.Int(0)
	for axis, index := range indices {
		offset, last = r.Op(ir.Add, offset, last), r.entryOffset(a, axis, index)
	}
	return a.View(offset, nil, nil), last
}

func (r recorder) entryOffset(a array, axis int, index val) ir.Ref {
	i, _, inside := r.position(must(r.index(index)), a.Shape[axis])
	need(inside)
	stride := a.Strides[axis]
	if size := a.DType.ItemSize(); r.Bits(stride) == uint64(size) && !r.Retrying() { // saves a multiplication
		r.GuardValue(stride)
		stride = r.Int(size)
	}
	return r.Op(ir.Mul, i, stride)
}

func (r recorder) load(a array, last ir.Ref) val {
	if arrays.Handles(a.DType) {
		return r.box(number{Val: r.arrays().Load(a, last)})
	}
	v := tracer.Boxed(boxFor(a.DType))
	v.Parts[0] = r.Read(v.Box.Parts[0], r.arrays().Pointer(a, last), 0, ir.Elements)
	return v
}

func (r recorder) setElement(a array, item val, indices []val) {
	n := must(r.number(item))
	a, last := r.element(a, indices)
	r.prepareWrite(a)
	converted := must(r.toElement(n, a.DType))
	if a = r.arrays().Locate(a, last); arrays.Handles(a.DType) {
		r.arrays().Store(a, last, converted)
	} else {
		r.Write(r.arrays().Pointer(a, last), 0, r.box(number{Val: converted}).Parts[0], ir.Elements)
	}
}

// prepareWrite must come before the operands of a write to a are opened or combined, as it computes what has been put off.
func (r recorder) prepareWrite(a array) {
	r.BeforeWrite(ir.Elements)
	need(r.arrays().Writable(a) && (!a.Escaped() || r.nothingPending()))
}

// toElement converts a number to dt. NumPy checks the range of a NumPy scalar only for a signed element.
func (r recorder) toElement(n number, dt dtype.DType) (ops.Val, bool) {
	return r.convert(n, dt, dt.Kind() != dtype.KindInt)
}

func (r recorder) arrayAttr(v val, name string) val {
	a, ok := r.array(v)
	if !ok {
		return nil
	}
	return arrays.Try(func() val {
		switch name {
		case "shape":
			var extents []val
			for _, n := range a.Shape {
				extents = append(extents, boxInt(n))
			}
			return makeTuple(r, extents)
		case "ndim":
			return boxInt(r.Int(a.Rank()))
		case "size":
			return boxInt(r.arrays().Size(a.Shape))
		case "dtype":
			return r.Ref(r.arrays().Checked(a).DType)
		case "T":
			return r.arrays().Value(a.T())
		case "real", "imag":
			return r.arrays().Value(r.part(r.arrays().Checked(a), name))
		}
		return nil
	})
}

// part returns the real or the imaginary parts of a.
func (r recorder) part(a array, name string) array {
	if name == "imag" {
		return r.arrays().Part(a, 1)
	} else if a.DType.Kind() == dtype.KindComplex {
		return r.arrays().Part(a, 0)
	}
	return a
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
