package value

import (
	"unsafe"

	"github.com/numjit/numjit/internal/vm/rawref"
)

// NewTuple returns a tuple of a copy of items. Go would allocate the items and then a box
// for their slice; a short tuple gets both at once.
func NewTuple(r *Run, items ...any) any {
	r.Tick()
	t, boxed := newTuple(r, len(items))
	for i, item := range items { //nolint:staticcheck // for so few, quicker than copy, which calls the runtime
		t[i] = item
	}
	return boxed
}

// newTuple returns a tuple of n Nones, to fill in, and the same as a value.
func newTuple(r *Run, n int) (Tuple, any) {
	switch n {
	case 1:
		return inlineTuple[[1]any](n)
	case 2:
		return inlineTuple[[2]any](n)
	case 3:
		return inlineTuple[[3]any](n)
	case 4:
		return inlineTuple[[4]any](n)
	}
	t := allocate[Tuple](r, n)
	return t, t
}

func inlineTuple[Items any](n int) (Tuple, any) {
	box := new(struct {
		tuple Tuple
		items Items
	})
	box.tuple = unsafe.Slice((*any)(unsafe.Pointer(&box.items)), n)
	return box.tuple, rawref.InPlace(&box.tuple)
}
