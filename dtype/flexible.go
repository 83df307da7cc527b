package dtype

import (
	"math"
	"slices"

	"github.com/numjit/numjit/internal/base/fault"
)

// Limits on a dtype, which keep every walk over one short.
const (
	maxItemSize = math.MaxInt32
	maxAxes     = 64
	maxDepth    = 64
	maxLeaves   = 1 << 20
)

// Bytes returns the dtype of byte strings of up to n bytes, NumPy's "Sn".
// As a target of a conversion, a length of 0 means "as long as needed".
func Bytes(n int) DType { return flexible(KindBytes, NumBytes, n, 1) }

// Str returns the dtype of Unicode strings of up to n code points, NumPy's "Un".
// As a target of a conversion, a length of 0 means "as long as needed".
func Str(n int) DType { return flexible(KindStr, NumStr, n, 4) }

// Void returns the dtype of n raw bytes, NumPy's "Vn".
func Void(n int) DType { return flexible(KindVoid, NumVoid, n, 1) }

func flexible(kind Kind, num, n, width int) DType {
	if n < 0 || n > maxItemSize/width {
		fault.Raise(fault.Type, "data type '%v%d' not understood: the length is out of range", kind, n)
	}
	return intern(descr{kind: kind, num: num, size: n * width, align: width})
}

// IsUnsized reports whether d is a text or raw void type of length 0.
func (d DType) IsUnsized() bool {
	return d.ItemSize() == 0 && (d.IsText() || d.isRaw())
}

func (d DType) isRaw() bool { return d.Kind() == KindVoid && !d.IsRecord() && !d.IsSubarray() }

// WithLength returns the text or raw void type d with n characters or bytes, in the
// same byte order. It panics on any other type.
func (d DType) WithLength(n int) DType {
	if !d.IsText() && !d.isRaw() {
		fault.Raise(fault.Type, "data type %v has no length to set", d)
	}
	return flexible(d.p.kind, d.p.num, n, d.p.align).withSwap(d.p.swapped)
}

// Subarray returns the dtype whose elements are C-order arrays of base, or base itself
// for an empty shape. An array made with it gains these axes and has dtype base.
func Subarray(base DType, shape ...int) DType {
	switch {
	case base.IsZero():
		fault.Raise(fault.Type, "a subarray needs a base dtype")
	case len(shape) == 0:
		return base
	case len(shape) > maxAxes || base.p.depth >= maxDepth:
		fault.Raise(fault.Value, "invalid shape in fixed-type tuple: too many dimensions")
	}
	checkNested(base)
	size := base.ItemSize()
	for _, n := range shape {
		if n < 0 {
			fault.Raise(fault.Value, "invalid shape in fixed-type tuple: dimension smaller then zero.")
		}
		if n > maxItemSize || size*n > maxItemSize {
			fault.Raise(fault.Value, "invalid shape in fixed-type tuple: dtype size in bytes must fit into a C int.")
		}
		size *= n
	}
	return intern(descr{
		kind: KindVoid, num: NumVoid, size: size, align: base.p.align, foreign: base.p.foreign, aligned: base.p.aligned, objects: base.p.objects,
		base: base, shape: slices.Clone(shape), depth: base.p.depth + 1, leaves: base.p.leaves,
	})
}
