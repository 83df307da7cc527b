package arrays

import (
	"slices"

	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/jit/ir"
)

// The layout of a result follows those of its operands, and decides the order of later sums.
// Package layout works it out for the run being recorded, and guards pin all that it looks at.

// strided returns a's layout now, and guards which extents are 1 and how its strides compare.
func (r Recorder) strided(a Array) layout.Strided {
	for i, stride := range a.Strides {
		r.is(a.Shape[i], 1)
		r.is(stride, 0)
		for _, other := range a.Strides[:i] {
			if x, y := r.Op(ir.Abs, other), r.Op(ir.Abs, stride); !r.Holds(r.Op(ir.Lt, y, x)) {
				r.equal(x, y)
			}
		}
	}
	return layout.Strided{Shape: r.allNow(a.Shape), Strides: r.allNow(a.Strides)}
}

// commonOrder returns the layout of a ufunc's result.
func (r Recorder) commonOrder(rank int, operands ...Array) layout.Order {
	var layouts []layout.Strided
	for _, a := range operands {
		if a.Rank() > 1 {
			layouts = append(layouts, r.strided(a))
		}
	}
	return layout.Common(nil, rank, layouts...)
}

// Order returns the layout that a copy of a keeps.
func (r Recorder) Order(a Array) layout.Order {
	switch {
	case a.Rank() < 2 || r.IsDense(a, nil):
		return nil
	case r.IsDense(a, layout.Fortran(a.Rank())):
		return layout.Fortran(a.Rank())
	}
	return layout.ByStride(r.strided(a).Strides)
}

// IsDense reports, under guards, whether a's elements lie side by side in an order.
func (r Recorder) IsDense(a Array, order layout.Order) bool {
	dense := r.Bool(true)
	for axis, stride := range r.denseStrides(a.DType, a.Shape, order) {
		dense = r.Op(ir.And, dense, r.Op(ir.Or, r.Op(ir.Eq, a.Strides[axis], stride), r.Op(ir.Eq, a.Shape[axis], r.Int(1))))
	}
	return r.Holds(dense)
}

// BroadcastShape returns the shape to which the operands broadcast.
func (r Recorder) BroadcastShape(operands ...Array) (shape []ir.Ref) {
	for _, a := range operands {
		own := a.Shape
		if len(own) > len(shape) {
			shape, own = slices.Clone(own), shape
		}
		for i, n := range own {
			switch m := &shape[len(shape)-len(own)+i]; {
			case r.isAlways(n, 1):
			case r.isAlways(*m, 1):
				*m = n
			case r.equal(*m, n):
				if r.IsConst(n) {
					*m = n
				}
			case r.is(*m, 1):
				*m = n
			default:
				Require(r.is(n, 1))
			}
		}
	}
	return shape
}

// SameShape reports, under guards, whether two shapes are equal.
func (r Recorder) SameShape(x, y []ir.Ref) bool { return slices.EqualFunc(x, y, r.equal) }

// SameView reports, under guards, whether a and b are the same elements of one owner.
func (r Recorder) SameView(a, b Array) bool {
	return a.DType == b.DType && (a.owner == b.owner || a.Escaped() && b.Escaped() && a.owner.Same(b.owner)) &&
		r.happensToEqual(a.Offset, b.Offset) &&
		slices.EqualFunc(slices.Concat(a.Shape, a.Strides), slices.Concat(b.Shape, b.Strides), r.happensToEqual)
}

// extent returns the offsets, from a's first element, of its lowest byte and of the one after its highest.
func (r Recorder) extent(a Array) (low, high ir.Ref) {
	low, high = r.Int(0), r.Int(a.DType.ItemSize())
	for axis, stride := range a.Strides {
		reach := r.mul(r.Op(ir.Sub, a.Shape[axis], r.Int(1)), stride)
		low, high = r.add(low, r.Op(ir.Min, reach, r.Int(0))), r.add(high, r.Op(ir.Max, reach, r.Int(0)))
	}
	return low, high
}

// bounds is extent as addresses.
func (r Recorder) bounds(a Array) (low, high ir.Ref) {
	low, high = r.extent(a)
	first := r.address(a)
	return r.add(first, low), r.add(first, high)
}

// apart reports, under guards, whether two arrays in memory are sure to share no byte.
func (r Recorder) apart(a, b Array) bool {
	if a.owner != b.owner && (!a.Escaped() || !b.Escaped()) {
		return true
	}
	aLow, aHigh := r.bounds(a)
	bLow, bHigh := r.bounds(b)
	return r.Holds(r.Op(ir.Or, r.Op(ir.Le, aHigh, bLow), r.Op(ir.Le, bHigh, aLow))) || r.interleaved(a, b)
}

// interleaved reports, under a guard, whether the elements of each array lie in the gaps of the other, as two columns do.
func (r Recorder) interleaved(a, b Array) bool {
	period, shape := 0, slices.Concat(a.Shape, b.Shape)
	for i, stride := range slices.Concat(a.Strides, b.Strides) {
		if r.isAlways(shape[i], 1) {
			continue
		} else if !r.IsConst(stride) {
			return false
		}
		for other := layout.Abs(r.now(stride)); other != 0; {
			period, other = other, period%other
		}
	}
	gap := period - a.DType.ItemSize() - b.DType.ItemSize()
	if gap < 0 {
		return false
	}
	const beyondAddresses = 1 << 58
	_, phase := r.DivMod(r.Op(ir.Add, r.Op(ir.Sub, r.address(b), r.address(a)), r.Int(beyondAddresses/period*period)), r.Int(period))
	return r.Holds(r.Below(r.Op(ir.Sub, phase, r.Int(a.DType.ItemSize())), r.Int(gap+1)))
}

// clobbers reports, under guards, whether a store to dst may change an element of src, of the same shape, before it is read.
func (r Recorder) clobbers(dst, src Array) bool {
	if dst.owner != src.owner && (!dst.Escaped() || !src.Escaped()) {
		return false
	}
	same := dst.DType.ItemSize() == src.DType.ItemSize() && r.happensToEqual(r.address(dst), r.address(src))
	for axis, n := range dst.Shape {
		same = same && (r.isAlways(n, 1) || r.happensToEqual(dst.Strides[axis], src.Strides[axis]))
	}
	return !same && !r.apart(dst, src)
}
