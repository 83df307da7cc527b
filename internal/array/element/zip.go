package element

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
)

const bytesPerPoll = 1 << 18

// CommonShape returns the shape to which the arrays broadcast.
func CommonShape(arrays ...*core.Array) (shape []int) {
	for _, a := range arrays {
		var ok bool
		before := layout.Format(shape)
		if shape, ok = layout.Broadcast(shape, a.Shape()); !ok {
			fault.Raise(fault.Shape, "operands could not be broadcast together with shapes %s %s", before, layout.Format(a.Shape()))
		}
	}
	return shape
}

// NewResult returns zeros of the shape to which the operands broadcast, laid out as they are.
func NewResult(env *core.Env, dt dtype.DType, operands ...*core.Array) *core.Array {
	shape, layouts := CommonShape(operands...), make([]layout.Strided, len(operands))
	for i, a := range operands {
		layouts[i] = a.Strided()
	}
	return core.Zeros(env, dt, shape, layout.Common(nil, len(shape), layouts...))
}

// Zip calls f with the addresses of corresponding elements of arrays that
// broadcast to shape, in C order. f must not change or keep the slice.
func Zip(env *core.Env, shape []int, arrays []*core.Array, f func(at []unsafe.Pointer)) {
	at := make([]unsafe.Pointer, len(arrays))
	unbounded := slices.ContainsFunc(arrays, func(a *core.Array) bool { return a.DType().HasObject() }) // in the work for one element
	ZipRuns(env, shape, arrays, func(first []unsafe.Pointer, steps []int, n int) {
		for i := range n {
			if unbounded {
				env.Poll()
			}
			for k := range at {
				at[k] = unsafe.Add(first[k], i*steps[k])
			}
			f(at)
		}
	})
}

// ZipRuns is like Zip, but gives f runs of n elements, which lie steps bytes apart.
func ZipRuns(env *core.Env, shape []int, arrays []*core.Array, f func(first []unsafe.Pointer, steps []int, n int)) {
	longestRun := 1024
	if len(shape) == 0 {
		shape = []int{1}
	}
	last := len(shape) - 1
	first, offsets, steps := make([]unsafe.Pointer, len(arrays)), make([]int, len(arrays)), make([]int, len(arrays))
	strides := make([][]int, len(arrays))
	arrays = slices.Clone(arrays)
	for k, a := range arrays {
		arrays[k] = a.Broadcast(shape) // a header that f cannot resize
		strides[k] = arrays[k].Strides()
		steps[k] = strides[k][last]
		longestRun = min(longestRun, bytesPerPoll/(a.DType().ItemSize()+1)+1)
	}
	index := make([]int, last)
	core.Guard(func() {
		for left := layout.Size(shape); left > 0; left -= shape[last] {
			for i := 0; i < shape[last]; i += longestRun {
				env.Poll()
				for k, a := range arrays {
					first[k] = a.At(offsets[k] + i*steps[k])
				}
				f(first, steps, min(longestRun, shape[last]-i))
			}
			advance(index, shape[:last], offsets, strides)
		}
	}, arrays...)
}

// advance moves index, and each array's offset, to the next row.
func advance(index, shape, offsets []int, strides [][]int) {
	for axis := len(shape) - 1; axis >= 0; axis-- {
		step := 1
		if index[axis] == shape[axis]-1 {
			step = -index[axis]
		}
		index[axis] += step
		for k := range offsets {
			offsets[k] += step * strides[k][axis]
		}
		if step == 1 {
			return
		}
	}
}
