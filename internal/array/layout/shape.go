// Package layout does the arithmetic of shapes and strides. It touches no elements.
package layout

import (
	"math/bits"
	"strconv"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/pytext"
)

// MaxAxes is the most axes that an array may have.
const MaxAxes = 64

// Size returns the number of elements in a shape that is known to be valid.
func Size(shape []int) int {
	n := 1
	for _, d := range shape {
		n *= d
	}
	return n
}

// Bytes returns the size in bytes of an array, after checking that it can exist.
func Bytes(shape []int, itemSize int) int {
	CheckAxes(len(shape))
	span := uint64(max(itemSize, 1))
	for _, d := range shape {
		if d < 0 {
			fault.Raise(fault.Shape, "negative dimensions are not allowed: %s", Format(shape))
		}
		high, low := bits.Mul64(span, uint64(max(d, 1)))
		if high != 0 || int64(low) < 0 {
			fault.Raise(fault.Shape, "array of shape %s is too big: its size in bytes overflows", Format(shape))
		}
		span = low
	}
	return Size(shape) * itemSize
}

// CheckAxes fails if an array cannot have ndim axes.
func CheckAxes(ndim int) {
	if ndim > MaxAxes {
		fault.Raise(fault.Shape, "maximum supported dimension for an ndarray is %d, found %d", MaxAxes, ndim)
	}
}

// Format writes a shape as a Python tuple.
func Format(shape []int) string {
	parts := make([]string, len(shape))
	for i, d := range shape {
		parts[i] = strconv.Itoa(d)
	}
	return pytext.Tuple(parts)
}

// Axis returns axis counted from the front.
func Axis(axis, ndim int) int {
	if axis < -ndim || axis >= ndim {
		fault.Raise(fault.Axis, "axis %d is out of bounds for array of dimension %d", axis, ndim)
	}
	if axis < 0 {
		return axis + ndim
	}
	return axis
}

// An AxisSet has bit i set for axis i.
type AxisSet uint64

// AllAxes returns the set of the first ndim axes.
func AllAxes(ndim int) AxisSet { return 1<<ndim - 1 }

// Axes returns the set of the given axes, which may count from the back but not repeat.
func Axes(axes []int, ndim int) AxisSet {
	var set AxisSet
	for _, axis := range axes {
		axis = Axis(axis, ndim)
		if set.Has(axis) {
			fault.Raise(fault.Value, "repeated axis %d", axis)
		}
		set |= 1 << axis
	}
	return set
}

// Has reports whether axis is in the set.
func (s AxisSet) Has(axis int) bool { return s>>axis&1 != 0 }

// Len returns the number of axes in the set.
func (s AxisSet) Len() int { return bits.OnesCount64(uint64(s)) }

// Pick appends to dst the entries of dims that belong to the set's axes.
func (s AxisSet) Pick(dst, dims []int) []int {
	for axis, d := range dims {
		if s.Has(axis) {
			dst = append(dst, d)
		}
	}
	return dst
}

// Broadcast widens shape, in place where it can, so that other broadcasts to it.
func Broadcast(shape, other []int) (_ []int, ok bool) {
	if extra := len(other) - len(shape); extra > 0 {
		shape = append(shape, other[:extra]...)
		copy(shape[extra:], shape)
		copy(shape, other[:extra])
	}
	tail := shape[len(shape)-len(other):]
	for i, d := range other {
		if tail[i] == 1 {
			tail[i] = d
		} else if d != 1 && d != tail[i] {
			return shape, false
		}
	}
	return shape, true
}

// BroadcastsTo reports whether from broadcasts to exactly the shape to.
func BroadcastsTo(from, to []int) bool {
	if len(from) > len(to) {
		return false
	}
	for i, d := range from {
		if d != 1 && d != to[len(to)-len(from)+i] {
			return false
		}
	}
	return true
}

// Resolve returns a copy of shape that holds size elements, with its one negative
// entry, if any, worked out.
func Resolve(shape []int, size int) []int {
	resolved, unknown := append([]int(nil), shape...), -1
	for i, d := range shape {
		if d < 0 {
			if unknown >= 0 {
				fault.Raise(fault.Shape, "reshape: can only specify one unknown dimension")
			}
			unknown, resolved[i] = i, 1
		}
	}
	known := Bytes(resolved, 1)
	if unknown >= 0 && known > 0 && size%known == 0 {
		resolved[unknown] = size / known
	} else if unknown >= 0 || known != size {
		fault.Raise(fault.Shape, "cannot reshape array of size %d into shape %s", size, Format(shape))
	}
	return resolved
}
