package arrays

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/jit/ir"
)

// View returns other elements of a's owner. The offset counts from the owner's first.
func (a Array) View(offset ir.Ref, shape, strides []ir.Ref) Array {
	Require(len(shape) <= MaxAxes && a.owner != nil)
	a.Offset, a.Shape, a.Strides, a.isOwner = offset, shape, strides, false
	return a
}

// ReadOnly returns a view of a that cannot be written.
func (a Array) ReadOnly() Array {
	a.readOnly, a.isOwner = true, false
	return a
}

// Permute returns the view whose axis i is a's axis order[i].
func (a Array) Permute(order []int) Array {
	return a.View(a.Offset, pick(a.Shape, order), pick(a.Strides, order))
}

// Swap exchanges two axes.
func (a Array) Swap(i, j int) Array {
	order := layout.Identity(a.Rank())
	order[i], order[j] = j, i
	return a.Permute(order)
}

// T reverses the axes.
func (a Array) T() Array {
	order := layout.Identity(a.Rank())
	slices.Reverse(order)
	return a.Permute(order)
}

func pick[T any](items []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, at := range positions {
		picked[i] = items[at]
	}
	return picked
}

// with returns a copy of dims with one replaced.
func with(dims []ir.Ref, axis int, x ir.Ref) []ir.Ref {
	dims = slices.Clone(dims)
	dims[axis] = x
	return dims
}

// Slice returns count entries along an axis, from first on.
func (r Recorder) Slice(a Array, axis int, first, count ir.Ref) Array {
	return a.View(r.add(a.Offset, r.mul(first, a.Strides[axis])), with(a.Shape, axis, count), a.Strides)
}

// Flip reverses an axis.
func (r Recorder) Flip(a Array, axis int) Array {
	Require(!r.is(a.Shape[axis], 0))
	a = r.Slice(a, axis, r.Op(ir.Sub, a.Shape[axis], r.Int(1)), a.Shape[axis])
	a.Strides = with(a.Strides, axis, r.Op(ir.Neg, a.Strides[axis]))
	return a
}

// Drop removes axes, and keeps the first entry along each.
func (a Array) Drop(axes layout.AxisSet) Array {
	return a.Permute((^axes).Pick(nil, layout.Identity(a.Rank())))
}

// Expand inserts an axis of length 1, with the stride that it would have in a reshaped array.
func (r Recorder) Expand(a Array, axis int) Array {
	a = r.asArray(a)
	stride := r.Int(a.DType.ItemSize())
	if axis < a.Rank() {
		stride = r.mul(a.Strides[axis], a.Shape[axis])
	}
	return a.View(a.Offset, slices.Insert(slices.Clone(a.Shape), axis, r.Int(1)), slices.Insert(slices.Clone(a.Strides), axis, stride))
}

// asArray gives a scalar an owner.
func (r Recorder) asArray(a Array) Array {
	if a.owner != nil {
		return a
	}
	owner := r.allocate(a.DType, nil, nil)
	r.Store(owner, r.Int(0), a.scalar)
	return owner
}

// BroadcastTo returns a with a shape that it must broadcast to. A scalar stays one.
func (r Recorder) BroadcastTo(a Array, shape []ir.Ref) Array {
	if a.owner == nil {
		return a
	}
	missing := len(shape) - a.Rank()
	Require(missing >= 0)
	strides := slices.Repeat([]ir.Ref{r.Int(0)}, len(shape))
	for axis, n := range a.Shape {
		if to := shape[missing+axis]; n == to || !r.isAlways(n, 1) && r.equal(n, to) {
			strides[missing+axis] = a.Strides[axis]
		} else {
			Require(r.is(n, 1))
		}
	}
	return a.View(a.Offset, shape, strides)
}

// Reshape returns a's elements, taken in C order, in a shape of the same size: as a view if that is possible.
func (r Recorder) Reshape(a Array, shape []ir.Ref) Array {
	a = r.asArray(a)
	if r.IsDense(a, nil) {
		return a.View(a.Offset, shape, r.denseStrides(a.DType, shape, nil))
	}
	for _, x := range slices.Concat(a.Shape, a.Strides, shape) {
		Require(r.IsConst(x))
	}
	now, ok := r.strided(a).Reshape(r.allNow(shape), a.DType.ItemSize())
	if !ok {
		return r.Reshape(r.Cast(a, a.DType, nil), shape)
	}
	strides := make([]ir.Ref, len(shape))
	for axis, stride := range now {
		strides[axis] = r.Int(stride)
	}
	return a.View(a.Offset, shape, strides)
}

// Flat returns a's elements in C order, along one axis.
func (r Recorder) Flat(a Array) Array {
	if a.Rank() == 1 {
		return a
	}
	return r.Reshape(a, []ir.Ref{r.Size(a.Shape)})
}

// Flatten is Flat, but always a new array.
func (r Recorder) Flatten(a Array) Array {
	result := r.allocate(a.DType, []ir.Ref{r.bounded(a.Shape, 0)}, nil)
	r.put(r.Reshape(result, a.Shape), a)
	return result
}

// Contiguous returns a itself if it is in C order, and else such a copy.
func (r Recorder) Contiguous(a Array) Array {
	if a = r.asArray(a); r.IsDense(a, nil) {
		return a
	}
	return r.Cast(a, a.DType, nil)
}

// Part returns the real parts of a complex array for 0, and the imaginary ones for 1.
func (r Recorder) Part(a Array, which int) Array {
	Require(a.DType.Kind() == dtype.KindComplex)
	a.DType = a.DType.Real()
	if a.owner == nil {
		a.scalar.DType, a.scalar.Re, a.scalar.Im = a.DType, [...]ir.Ref{a.scalar.Re, a.scalar.Im}[which], 0
		return a
	}
	return a.View(r.add(a.Offset, r.Int(which*a.DType.ItemSize())), a.Shape, a.Strides)
}

// Field returns one field of an array of records. The axes of a subarray come last.
func (r Recorder) Field(a Array, f dtype.Field) Array {
	var inner []ir.Ref
	for _, n := range f.Type.Shape() {
		inner = append(inner, r.Int(n))
	}
	a.DType = f.Type.Base()
	Require(Handles(a.DType) && f.Type.ItemSize() > 0)
	return a.View(r.add(a.Offset, r.Int(f.Offset)), slices.Concat(a.Shape, inner), slices.Concat(a.Strides, r.denseStrides(a.DType, inner, nil)))
}

// Windows returns the read-only view that has, along new last axes, the windows of some lengths along the given axes.
func (r Recorder) Windows(a Array, axes []int, lengths []ir.Ref) Array {
	shape, strides := slices.Clone(a.Shape), slices.Clone(a.Strides)
	for i, axis := range axes {
		Require(r.Holds(r.Op(ir.Le, lengths[i], shape[axis])))
		shape[axis] = r.add(r.Op(ir.Sub, shape[axis], lengths[i]), r.Int(1))
		shape, strides = append(shape, lengths[i]), append(strides, strides[axis])
	}
	r.CheckShape(shape)
	return a.View(a.Offset, shape, strides).ReadOnly()
}

// Diagonal returns the main diagonal of a matrix.
func (r Recorder) Diagonal(a Array) Array {
	Require(a.Rank() == 2)
	return a.View(a.Offset, []ir.Ref{r.Op(ir.Min, a.Shape[0], a.Shape[1])}, []ir.Ref{r.add(a.Strides[0], a.Strides[1])})
}

// eachElement visits every index of a constant shape, with the offsets that it has in each of the arrays.
// The axes run in an order, and all arrays but scalars have the shape.
func (r Recorder) eachElement(shape []ir.Ref, order layout.Order, arrays []Array, visit func(offsets []ir.Ref)) {
	var walk func(axes []int, offsets []ir.Ref)
	walk = func(axes []int, offsets []ir.Ref) {
		if len(axes) == 0 {
			visit(offsets)
			return
		}
		for i := range r.now(shape[axes[0]]) {
			moved := slices.Clone(offsets)
			for k, a := range arrays {
				if a.owner != nil {
					moved[k] = r.add(offsets[k], r.mul(a.Strides[axes[0]], r.Int(i)))
				}
			}
			walk(axes[1:], moved)
		}
	}
	walk(orC(order, len(shape)), slices.Repeat([]ir.Ref{r.Int(0)}, len(arrays)))
}
