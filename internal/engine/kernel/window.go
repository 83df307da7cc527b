package kernel

import (
	"slices"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
)

// The maximum of every window of w elements takes three steps an element, by the method of van Herk,
// Gil and Werman. Cut the data into blocks of w, and take the running maxima of each block from both
// ends. A window is the end of one block and the start of the next, so it combines one of each.

// leastOverlap is how often a reduction must read each element before that pays.
const leastOverlap = 40

// A window is a reduced axis that runs through the same memory as another.
type window struct {
	inner, outer int
	step         int // between windows, in elements of one; negative if the two run opposite ways
}

// ignoresRepeats reports whether an element may count any number of times, in any order.
func (r *reducer) ignoresRepeats() bool {
	return r.mode == ir.Fold && slices.Contains([]*ops.Ufunc{
		ops.Maximum, ops.Minimum, ops.Fmax, ops.Fmin, ops.LogicalAnd, ops.LogicalOr, ops.BitwiseAnd, ops.BitwiseOr,
	}, r.Loop.Ufunc)
}

// findWindows returns the windows that all operands have, and how often they hold each element.
func (r *reducer) findWindows() (found []window, overlap float64) {
	shape, used := r.source.Shape(), layout.AxisSet(0)
	overlap = 1
	for inner := len(shape) - 1; inner >= 0; inner-- {
		for outer := range shape {
			if !r.Axes.Has(inner) || outer == inner || used.Has(inner) || used.Has(outer) || shape[outer] < 2 {
				continue
			}
			if step := r.stepBetween(outer, inner); step != 0 && layout.Abs(step) < shape[inner] {
				w := window{inner, outer, step}
				found, used = append(found, w), used|1<<inner|1<<outer
				overlap *= float64(shape[outer]) * float64(shape[inner]) / float64(w.span(shape))
			}
		}
	}
	return found, overlap
}

// stepBetween returns the whole ratio of the strides along two axes, if all operands agree on it, or else 0.
func (r *reducer) stepBetween(outer, inner int) (step int) {
	for _, a := range r.operands {
		far, near := a.Strided().Stride(outer, r.source.NDim()), a.Strided().Stride(inner, r.source.NDim())
		if step == 0 && near != 0 {
			step = far / near
		}
		if far != step*near || step == 0 && near != 0 {
			return 0
		}
	}
	return step
}

// span returns the number of elements that the windows cover.
func (w window) span(shape []int) int { return (shape[w.outer]-1)*layout.Abs(w.step) + shape[w.inner] }

// join returns the elements under the windows of a, once each, along the outer axis.
func (w window) join(a *core.Array) *core.Array {
	if w.step < 0 {
		a = a.Slice(w.inner, a.Shape()[w.inner]-1, a.Shape()[w.inner], -1)
	}
	shape, strides := slices.Clone(a.Shape()), slices.Clone(a.Strides())
	shape[w.outer], shape[w.inner], strides[w.outer] = w.span(shape), 1, strides[w.inner]
	return a.View(a.DType(), 0, shape, strides)
}

// slideWindows reduces over the windows of the source, if it has any that overlap enough. What
// is left to reduce then has a single element in the place of each.
func (r *reducer) slideWindows() {
	if !r.ignoresRepeats() || r.source.Size() == 0 {
		return
	}
	windows, overlap := r.findWindows()
	if overlap < leastOverlap {
		return
	}
	shape := r.source.Shape()
	for k, a := range r.operands {
		a = a.Broadcast(shape)
		for _, w := range windows {
			a = w.join(a)
		}
		r.operands[k] = a
	}
	data := r.temporary(r.Loop.Out[0], r.operands[0].Shape(), ResultOrder(len(shape), r.operands...))
	r.storeAndMap(r.element, data)
	for _, w := range windows {
		if !r.Axes.Has(w.outer) {
			data = r.slide(data, w, shape[w.inner]).Slice(w.outer, 0, shape[w.outer], layout.Abs(w.step))
		}
	}
	r.source, r.element = data, r.load(data)
}

// slide returns the results for all windows of the given width along w.outer, and overwrites data with them.
func (r *reducer) slide(data *core.Array, w window, width int) *core.Array {
	n := data.Shape()[w.outer]
	// blocks views count blocks of a from an element on. The inner axis runs along each.
	blocks := func(a *core.Array, first, count, length int) *core.Array {
		shape, strides := slices.Clone(a.Shape()), slices.Clone(a.Strides())
		stride := strides[w.outer]
		shape[w.outer], shape[w.inner], strides[w.outer], strides[w.inner] = count, length, width*stride, stride
		return a.View(a.DType(), first*stride, shape, strides)
	}
	backwards := func(a *core.Array) *core.Array { return a.Slice(w.inner, width-1, width, -1) }
	starts, ends := r.temporary(data.DType(), data.Shape(), data.Order()), r.temporary(data.DType(), data.Shape(), data.Order())
	whole, rest := n/width, n%width
	r.cumulate(blocks(starts, 0, whole, width), blocks(data, 0, whole, width), w.inner)
	if rest > 0 {
		r.cumulate(blocks(starts, n-rest, 1, rest), blocks(data, n-rest, 1, rest), w.inner)
	}
	r.cumulate(backwards(blocks(ends, 0, whole, width)), backwards(blocks(data, 0, whole, width)), w.inner)

	count := n - width + 1
	results := data.Slice(w.outer, 0, count, 1)
	r.storeAndMap(r.apply(r.Loop, 0, r.load(ends.Slice(w.outer, 0, count, 1)), r.load(starts.Slice(w.outer, width-1, count, 1))), results)
	return results
}

// cumulate records the running reduction of src along an axis.
func (r *reducer) cumulate(dst, src *core.Array, axis int) {
	run := reducer{builder: r.builder, Reduction: Reduction{Loop: r.Loop, Axes: 1 << axis, Running: true}, source: src, running: dst}
	run.element, run.acc = r.load(src), r.temporary(dst.DType(), run.collapsed(src.Shape()), src.Order())
	run.chooseMode()
	run.reduce()
	r.reset()
}
