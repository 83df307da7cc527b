package layout

import "slices"

// Strided is a shape with its strides in bytes.
type Strided struct{ Shape, Strides []int }

// Stride returns the stride along an axis of an ndim-dimensional shape that s is
// broadcast to: 0 where s lacks the axis or has length 1.
func (s Strided) Stride(axis, ndim int) int {
	axis -= ndim - len(s.Shape)
	if axis < 0 || s.Shape[axis] == 1 {
		return 0
	}
	return s.Strides[axis]
}

// An Order lists axes from the slowest-varying to the fastest. Nil is C order.
type Order []int

// Fortran returns the order in which the first axis varies fastest.
func Fortran(ndim int) Order {
	order := make(Order, ndim)
	for i := range order {
		order[i] = ndim - 1 - i
	}
	return order
}

// Identity returns C order, spelt out.
func Identity(ndim int) Order {
	order := make(Order, ndim)
	for i := range order {
		order[i] = i
	}
	return order
}

// Fill sets the strides of a dense array in this order.
func (o Order) Fill(strides, shape []int, itemSize int) {
	for i := len(shape) - 1; i >= 0; i-- {
		axis := i
		if o != nil {
			axis = o[i]
		}
		strides[axis] = itemSize
		itemSize *= max(shape[axis], 1)
	}
}

// ByStride returns the axes by falling magnitude of stride, ties in C order.
func ByStride(strides []int) Order {
	order := Identity(len(strides))
	slices.SortStableFunc(order, func(i, j int) int { return Abs(strides[j]) - Abs(strides[i]) })
	return order
}

// Common appends to dst the order in which NumPy iterates over several operands and
// lays out their result: theirs where they agree, and C order where they conflict.
func Common(dst Order, ndim int, operands ...Strided) Order {
	for axis := range ndim {
		dst = append(dst, axis)
	}
	for i := ndim - 2; i >= 0; i-- {
		axis, place := dst[i], i
		for j := i + 1; j < ndim; j++ {
			faster, decided := variesFaster(axis, dst[j], ndim, operands)
			if faster {
				place = j
			} else if decided {
				break
			}
		}
		copy(dst[i:place], dst[i+1:])
		dst[place] = axis
	}
	return dst
}

// variesFaster reports whether every operand that moves along both axes has the
// smaller stride along a, and whether any moves along both.
func variesFaster(a, b, ndim int, operands []Strided) (faster, decided bool) {
	for _, s := range operands {
		sa, sb := s.Stride(a, ndim), s.Stride(b, ndim)
		if sa == 0 || sb == 0 {
			continue
		}
		if Abs(sb) <= Abs(sa) {
			return false, true
		}
		decided = true
	}
	return decided, decided
}

// Contiguity reports whether s is dense in C order and in Fortran order.
func (s Strided) Contiguity(itemSize int) (c, fortran bool) {
	c, fortran = true, true
	last, forward, backward := len(s.Shape)-1, itemSize, itemSize
	for i, d := range s.Shape {
		if d == 0 {
			return true, true
		}
		fortran = fortran && (d == 1 || s.Strides[i] == forward)
		c = c && (s.Shape[last-i] == 1 || s.Strides[last-i] == backward)
		forward, backward = forward*d, backward*s.Shape[last-i]
	}
	return c, fortran
}

// Reshape returns the strides that show s's elements, taken in C order, in another
// shape of the same size, or false if that needs a copy.
func (s Strided) Reshape(shape []int, itemSize int) ([]int, bool) {
	strides := make([]int, len(shape))
	if c, _ := s.Contiguity(itemSize); c {
		Order(nil).Fill(strides, shape, itemSize)
		return strides, true
	}
	// Walk both shapes from the back. A run is old axes that step as one.
	old, left, stride := len(s.Shape)-1, 1, itemSize
	for axis := len(shape) - 1; axis >= 0; axis-- {
		for ; left%shape[axis] != 0; old-- {
			switch {
			case s.Shape[old] == 1:
			case left == 1:
				left, stride = s.Shape[old], s.Strides[old]
			case s.Strides[old] == left*stride:
				left *= s.Shape[old]
			default:
				return nil, false
			}
		}
		strides[axis] = stride
		left, stride = left/shape[axis], stride*shape[axis]
	}
	return strides, true
}

// Extent returns the offsets of the lowest byte that s covers and of the byte after
// the highest, from its first element. Both are 0 if it is empty.
func (s Strided) Extent(itemSize int) (low, high int) {
	high = itemSize
	for i, d := range s.Shape {
		if d == 0 {
			return 0, 0
		}
		reach := (d - 1) * s.Strides[i]
		low, high = low+min(reach, 0), high+max(reach, 0)
	}
	return low, high
}

// Offsets calls yield with the byte offset of each element, in C order.
func (s Strided) Offsets(yield func(offset int) bool) {
	if Size(s.Shape) == 0 {
		return
	}
	index := make([]int, len(s.Shape))
	for offset := 0; yield(offset); {
		axis := len(index) - 1
		for ; axis >= 0 && index[axis] == s.Shape[axis]-1; axis-- {
			offset -= index[axis] * s.Strides[axis]
			index[axis] = 0
		}
		if axis < 0 {
			return
		}
		index[axis]++
		offset += s.Strides[axis]
	}
}

// Abs returns the magnitude of a stride.
func Abs(stride int) int { return max(stride, -stride) }
