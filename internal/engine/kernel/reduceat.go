package kernel

import (
	"unsafe"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/parallel"
	"github.com/numjit/numjit/internal/jit/ir"
)

// ReduceAt reduces src along axis over the range that each start opens, into that entry
// of dst. As in NumPy, a range's first element is combined with the total of the rest.
func ReduceAt(env *core.Env, loop *ops.Loop, dst, src *core.Array, axis int, starts []int) {
	const longRange = 1 << 12
	length := src.Shape()[axis]
	count := func(i int) int {
		if i+1 == len(starts) {
			return length - starts[i]
		}
		return max(starts[i+1]-starts[i], 1)
	}
	short := 0 // ranges shorter than this are done first
	if dst.Size() == len(starts) && dst.Size() > 0 && loop.Check.Kinds == 0 {
		short = longRange
		reduce := rangeReducer(loop, dst, src, axis)
		core.Guard(func() {
			parallel.For(env, len(starts), 30+float64(min(length/len(starts), short)), func(lo, hi int) {
				args := make([]ir.Arg, 2)
				for i := lo; i < hi; i++ {
					if n := count(i); n < short {
						reduce(args, i, starts[i], n)
					}
				}
			})
		}, src)
	}
	for i, start := range starts {
		end := start + count(i)
		if end-start < short {
			continue
		}
		env.Poll()
		entry := dst.Slice(axis, i, 1, 1)
		Call(env, nil, entry, src.Slice(axis, start, 1, 1))
		if end > start+1 && entry.Size() > 0 {
			job := signature{reduceAtJob, uint64(uintptr(unsafe.Pointer(loop))), uint64(axis)}
			perform(env, job, []*core.Array{src.Slice(axis, start+1, end-start-1, 1), entry}, func(b *builder, arrays []*core.Array) {
				r := newRangeReducer(b, loop, arrays[0], axis)
				r.acc = arrays[1]
				r.accumulate(r.source.Shape())
			})
		}
	}
}

func newRangeReducer(b *builder, loop *ops.Loop, src *core.Array, axis int) *reducer {
	r := &reducer{builder: b, Reduction: Reduction{Loop: loop, Axes: 1 << axis}, source: src, element: b.load(src)}
	r.chooseMode()
	return r
}

// rangeReducer returns the function that reduces one short range of a vector, with
// kernels that are looked up once.
func rangeReducer(loop *ops.Loop, dst, src *core.Array, axis int) func(args []ir.Arg, entry, start, count int) {
	stride := src.Strides()[axis]
	r := newRangeReducer(new(builder), loop, src, axis)
	compile := func(x ref, mode ir.Mode) *compiled {
		r.store(x, dst)
		r.axes = append(r.axes[:0], loopOf(stride, 0))
		return r.compile(mode)
	}
	element := r.mark()
	first := compile(r.element, ir.Serial)
	r.rewind(element)
	total := r.element
	if r.mode != ir.Serial {
		total = r.fold(r.Loop, total)
	}
	rest := compile(r.apply(r.Loop, 0, r.load(dst), total), r.mode)
	return func(args []ir.Arg, entry, start, count int) {
		args[0], args[1] = ir.Arg{Ptr: src.At(start * stride), Step: stride}, ir.Arg{Ptr: dst.At(entry * dst.DType().ItemSize())}
		first.run(args, 1, 1)
		if count > 1 {
			args[0].Ptr = unsafe.Add(args[0].Ptr, stride)
			rest.run(args, 1, count-1)
		}
	}
}

func loopOf(strides ...int) axis { return axis{strides: strides} }
