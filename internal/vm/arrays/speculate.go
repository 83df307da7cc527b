package arrays

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
)

// An extent or a stride is taken for a constant, under a guard, until a later recording of
// the same instruction sees another value. From then on it is a variable there. So a loop
// whose shapes change pays with one bridge, and an array that grows does not make a new
// version of the loop for each length.

// A site is one of the values that an instruction speculates on.
type site struct {
	place   uint64
	ordinal int
}

type sighting struct {
	value  int
	varies bool
}

// Speculate returns the integer x as a constant, unless it has been seen to vary.
func (r Recorder) Speculate(x ir.Ref) ir.Ref {
	r.rt.ordinal++
	here := site{r.Place(), r.rt.ordinal}
	last, seen := r.rt.seen[here]
	if last.varies || seen && last.value != r.now(x) {
		r.rt.seen[here] = sighting{varies: true}
		return r.Opaque(x)
	}
	r.rt.seen[here] = sighting{value: r.now(x)}
	r.GuardValue(x)
	return r.Int(r.now(x))
}

// Speculated returns a with Speculate applied to its extents and strides.
func (r Recorder) Speculated(a Array) Array {
	a.Shape, a.Strides = slices.Clone(a.Shape), slices.Clone(a.Strides)
	for axis := range a.Shape {
		a.Shape[axis], a.Strides[axis] = r.Speculate(a.Shape[axis]), r.Speculate(a.Strides[axis])
	}
	return a
}
