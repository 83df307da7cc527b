package arrays

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/jit/ir"
)

// Promote returns the dtype that holds the elements of all the arrays.
func Promote(arrays ...Array) dtype.DType {
	dt := arrays[0].DType
	for _, a := range arrays[1:] {
		var err error
		dt, err = dtype.Promote(dt, a.DType)
		Require(err == nil)
	}
	return dt
}

// Concatenate joins arrays along an axis that they all have.
func (r Recorder) Concatenate(parts []Array, axis int) Array {
	length := r.Int(0)
	for _, a := range parts {
		Require(a.Rank() == parts[0].Rank() && r.SameShape(with(a.Shape, axis, length), with(parts[0].Shape, axis, length)))
		r.bounded(a.Shape, 0)
		length = r.add(length, a.Shape[axis])
	}
	result, at := r.allocate(Promote(parts...), with(parts[0].Shape, axis, length), r.commonOrder(parts[0].Rank(), parts...)), r.Int(0)
	for _, a := range parts {
		r.put(r.Slice(result, axis, at, a.Shape[axis]), a)
		at = r.add(at, a.Shape[axis])
	}
	return result
}

// Nest returns an array in C order whose first axes have the given lengths. Its entries along those are items, which have one shape.
func (r Recorder) Nest(items []Array, lengths []int, dt dtype.DType) Array {
	Require(Handles(dt))
	var shape []ir.Ref
	for _, n := range lengths {
		shape = append(shape, r.Int(n))
	}
	result := r.allocate(dt, append(shape, items[0].Shape...), nil)
	entry, stride := result.Drop(layout.AllAxes(len(lengths))), result.Strides[len(lengths)-1]
	for i, a := range items {
		Require(r.SameShape(a.Shape, entry.Shape))
		r.put(entry.View(r.mul(stride, r.Int(i)), entry.Shape, entry.Strides), a)
	}
	return result
}

// Delete returns a without one of its entries along an axis.
func (r Recorder) Delete(a Array, axis int, at ir.Ref) Array {
	zero, next := r.Int(0), r.add(at, r.Int(1))
	rest := r.Op(ir.Sub, a.Shape[axis], next)
	result := r.allocate(a.DType, with(a.Shape, axis, r.Op(ir.Sub, a.Shape[axis], r.Int(1))), r.editedOrder(a))
	r.put(r.Slice(result, axis, zero, at), r.Slice(a, axis, zero, at))
	r.put(r.Slice(result, axis, at, rest), r.Slice(a, axis, next, rest))
	return result
}

// editedOrder returns the layout of a once it has gained or lost entries: C order, unless it has only Fortran's.
func (r Recorder) editedOrder(a Array) layout.Order {
	if fortran := layout.Fortran(a.Rank()); !r.IsDense(a, nil) && r.IsDense(a, fortran) {
		return fortran
	}
	return nil
}

// Roll shifts a's entries along each axis, by shifts[axis] if that is not 0, and wraps them round.
func (r Recorder) Roll(a Array, shifts []ir.Ref) Array {
	Require(!r.is(r.bounded(a.Shape, 0), 0))
	shifts = slices.Clone(shifts)
	for axis, by := range shifts {
		if by != 0 {
			// The quotient of a negative number would be a guess, and shifts change their sign.
			const far = 1 << 20
			Require(r.Holds(r.Below(r.Op(ir.Add, by, r.Int(far)), r.Int(2*far))))
			_, shifts[axis] = r.DivMod(r.Op(ir.Add, by, r.mul(a.Shape[axis], r.Int(far))), a.Shape[axis])
		}
	}
	result := r.allocate(a.DType, a.Shape, r.Order(a))
	r.roll(result, a, shifts)
	return result
}

func (r Recorder) roll(dst, src Array, shifts []ir.Ref) {
	axis := len(shifts) - 1
	switch {
	case axis < 0:
		r.put(dst, src)
	case shifts[axis] == 0 || r.isAlways(shifts[axis], 0):
		r.roll(dst, src, shifts[:axis])
	default:
		by, zero := shifts[axis], r.Int(0)
		stay := r.Op(ir.Sub, src.Shape[axis], by)
		r.roll(r.Slice(dst, axis, by, stay), r.Slice(src, axis, zero, stay), shifts[:axis])
		r.roll(r.Slice(dst, axis, zero, by), r.Slice(src, axis, stay, by), shifts[:axis])
	}
}

// A Border says what Pad puts round an array.
type Border uint8

// The borders, as NumPy's modes.
const (
	Constant Border = iota
	Edge
	Wrap
	Reflect
)

// Pad adds widths[axis] entries before and after each axis. A Constant border holds filler.
func (r Recorder) Pad(a Array, widths [][2]int, border Border, filler Array) Array {
	Require(!r.is(r.bounded(a.Shape, 0), 0))
	shape := slices.Clone(a.Shape)
	for axis, w := range widths {
		shape[axis] = r.add(shape[axis], r.Int(w[0]+w[1]))
		Require(border <= Edge || r.Holds(r.Op(ir.Lt, r.Int(max(w[0], w[1])), a.Shape[axis])))
	}
	result := r.allocate(a.DType, shape, r.editedOrder(a))
	// regions[i] has the first i axes padded, and the others as in a.
	regions := slices.Repeat([]Array{result}, a.Rank()+1)
	for axis, w := range slices.Backward(widths) {
		regions[axis] = r.Slice(regions[axis+1], axis, r.Int(w[0]), a.Shape[axis])
	}
	r.put(regions[0], a)
	for axis, w := range widths {
		inner, n := regions[axis], a.Shape[axis]
		for side, width := range w {
			if width == 0 {
				continue
			}
			// end returns some entries at one end of the original, after skipping a few.
			end := func(side, skip, count int) Array {
				return r.Slice(inner, axis, [...]ir.Ref{r.Int(skip), r.Op(ir.Sub, n, r.Int(skip+count))}[side], r.Int(count))
			}
			from := filler
			switch border {
			case Edge:
				from = end(side, 0, 1)
			case Wrap:
				from = end(1-side, 0, width)
			case Reflect:
				from = r.Flip(end(side, 1, width), axis)
			}
			r.put(end(side, -width, width), from)
		}
	}
	return result
}

// WithDiagonal returns a matrix of zeros with the elements of a, broadcast, on its diagonal.
func (r Recorder) WithDiagonal(rows, cols ir.Ref, a Array) Array {
	result := r.Full([]ir.Ref{rows, cols}, nil, a.DType, r.Number(r.Int(0), a.DType))
	r.put(r.Diagonal(result), a)
	return result
}

// Repeat returns each entry of a along an axis count times in a row, or if whole is set all of them count times over.
func (r Recorder) Repeat(a Array, axis int, count ir.Ref, whole bool) Array {
	Require(r.Holds(r.Below(count, r.Int(MaxSize))))
	r.bounded(a.Shape, 0)
	result := r.allocate(a.DType, with(a.Shape, axis, r.mul(a.Shape[axis], count)), nil)
	if !whole {
		axis++
	}
	wide := slices.Insert(slices.Clone(a.Shape), axis, count)
	r.put(result.View(result.Offset, wide, r.denseStrides(a.DType, wide, nil)), r.Expand(a, axis))
	return result
}
