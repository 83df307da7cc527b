package kernel

import "github.com/numjit/numjit/internal/array/core"

// flatness finds out whether work is flat: every array has one element, or else they share a
// shape and each is one evenly spaced row in C order.
type flatness struct {
	like       *core.Array // one that has more than one element
	scalarAxes uint8       // the most axes of any other
	broken     bool
}

// include takes in the layout of a.
func (f *flatness) include(a *core.Array) {
	if a.Size() == 1 {
		f.scalarAxes = max(f.scalarAxes, uint8(a.NDim()))
		return
	}
	if f.like == nil {
		f.like = a
	}
	if !a.IsRowOf(f.like) {
		f.broken = true
	}
}

// merge takes in a and, if it is lazy, all that is under it.
func (f *flatness) merge(a *core.Array) {
	if !a.Is(core.Lazy) {
		f.include(a)
		return
	}
	under := &nodeOf(a).flatness
	f.scalarAxes, f.broken = max(f.scalarAxes, under.scalarAxes), f.broken || under.broken
	if f.like == nil {
		f.like = under.like
	} else if under.like != nil && under.like != f.like {
		f.include(under.like)
	}
}

// length returns the number of elements of flat work, and otherwise 0.
func (f *flatness) length() int {
	if f.broken || f.like == nil || int(f.scalarAxes) > f.like.NDim() {
		return 0
	}
	return f.like.Size()
}

// allocate returns the array for one of a plan's Fresh, which in flat work may be for another shape.
func (f *flatness) allocate(env *core.Env, fresh *core.Array) *core.Array {
	if fresh.Size() == 1 || f.length() == 0 || core.SameShape(f.like, fresh) {
		return core.UninitialisedLike(env, fresh)
	}
	return core.Uninitialised(env, fresh.DType(), f.like.Shape(), nil)
}
