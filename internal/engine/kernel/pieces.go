package kernel

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/parallel"
	"github.com/numjit/numjit/internal/jit/ir"
)

// stagedElements bounds a piece that is computed into scratch memory before it is summed.
const stagedElements = 4096

// foldInPieces reduces rows that are too long for one call, too few for the threads, or
// spread over the depth innermost axes. It cuts each row into 2^levels pieces at the
// nodes of NumPy's summation tree, folds the pieces in parallel, and joins them along
// the same tree, so the bits do not depend on the cuts.
func (r *reducer) foldInPieces(element mark, depth int, nanos float64) {
	var shape, accStrides []int
	var reduced layout.AxisSet
	for i, a := range r.axes[:len(r.axes)-depth] {
		shape, accStrides = append(shape, a.n), append(accStrides, a.strides[element.operands])
		if a.reduced {
			reduced |= 1 << i
		}
	}
	dt, rows := r.Loop.Out[0], layout.Size(shape)
	p := pieces{length: r.size() / rows, lanes: lanes(dt)}
	longest := max(1024, r.grain(nanos))
	if depth > 1 {
		longest = stagedElements
	}
	for p.length>>p.levels > longest {
		p.levels++
	}
	totals := core.Uninitialised(r.env, dt, []int{rows << p.levels}, nil)
	fold := r.pieceFolder(element, totals, depth > 1)
	if rows == 1 && dt == dtype.Bool && (r.Loop.Ufunc == ops.LogicalOr || r.Loop.Ufunc == ops.LogicalAnd) {
		fold = untilDecided(fold, r.Loop.Ufunc == ops.LogicalOr)
	}
	core.Guard(func() {
		parallel.For(r.env, totals.Size(), nanos*float64(p.length>>p.levels), func(lo, hi int) {
			args := make([]ir.Arg, len(r.origins))
			for i := lo; i < hi; i++ {
				first, count := p.piece(i)
				fold(args, first, count, totals.At(i*dt.ItemSize()))
			}
		})
	}, r.operands...)

	r.reset()
	r.quiet = true
	for range p.levels {
		totals = r.joinPairs(totals)
	}
	r.source, r.Axes = totals.View(dt, 0, shape, nil), reduced
	r.acc = r.acc.View(r.acc.DType(), 0, r.collapsed(shape), accStrides)
	r.element = r.load(r.source)
	r.operand(r.acc)
	r.arrange(shape, r.source, reduced)
	if r.cols().reduced {
		r.update(ir.Serial, crossCols)
	} else {
		r.update(ir.Map, crossCols)
	}
}

// A folder folds count elements, from number first of the nest, into total.
type folder func(args []ir.Arg, first, count int, total unsafe.Pointer)

// untilDecided skips the pieces of any or all once one of them has given the answer.
func untilDecided(fold folder, answer bool) folder {
	var decided atomic.Bool
	return func(args []ir.Arg, first, count int, total unsafe.Pointer) {
		if decided.Load() {
			*(*bool)(total) = answer
		} else if fold(args, first, count, total); *(*bool)(total) == answer {
			decided.Store(true)
		}
	}
}

// pieces cuts rows of a length at the nodes of NumPy's summation tree.
type pieces struct{ length, levels, lanes int }

// piece returns the first element of piece i, counted over all rows, and its length.
func (p pieces) piece(i int) (first, count int) {
	first, count = i>>p.levels*p.length, p.length
	for level := p.levels - 1; level >= 0; level-- {
		left := count / 2 / p.lanes * p.lanes
		if i>>level&1 == 0 {
			count = left
		} else {
			first, count = first+left, count-left
		}
	}
	return first, count
}

func (r *reducer) joinPairs(totals *core.Array) *core.Array {
	half := totals.Size() / 2
	joined := core.Uninitialised(r.env, totals.DType(), []int{half}, nil)
	r.store(r.apply(r.Loop, 0, r.load(totals.Slice(0, 0, half, 2)), r.load(totals.Slice(0, 1, half, 2))), joined)
	r.runMap(r.env, joined)
	r.rewind(mark{})
	return joined
}

// pieceFolder gives the operand after the element's, so far the result, over to the folder's total.
func (r *reducer) pieceFolder(element mark, totals *core.Array, staged bool) folder {
	r.rewind(element)
	out, dt := element.operands, totals.DType()
	if !staged {
		r.store(r.fold(r.Loop, r.element), totals)
		c := r.compile(r.env, r.mode)
		return func(args []ir.Arg, first, count int, total unsafe.Pointer) {
			args = r.locate(args, first)
			args[out] = ir.Arg{Ptr: total}
			c.run(args, 1, count)
		}
	}

	size := dt.ItemSize()
	r.store(r.element, totals)
	r.cols().strides[out] = size
	compute := r.compile(r.env, ir.Map)
	r.cols().strides[out] = 0
	sum := lookup([]term{
		{kind: kindLoad, dtype: dt, step: int32(size)},
		{kind: kindReduce, dtype: dt, loop: r.Loop},
		{kind: kindStore, dtype: dt, operand: 1, args: [maxArgs]ref{1}},
	}, r.mode)
	return func(args []ir.Arg, first, count int, total unsafe.Pointer) {
		scratch := stages.Get().(*stage)
		r.computeRange(compute, args, first, count, unsafe.Pointer(scratch), size)
		sum.run([]ir.Arg{{Ptr: unsafe.Pointer(scratch), Step: size}, {Ptr: total}}, 1, count)
		stages.Put(scratch)
	}
}

// A stage holds a piece, which uneven cuts make a little longer than stagedElements.
type stage [stagedElements + 64]complex128

var stages = sync.Pool{New: func() any { return new(stage) }}

// computeRange runs count elements from number first, with the last operand at dst.
func (n *nest) computeRange(c *compiled, args []ir.Arg, first, count int, dst unsafe.Pointer, size int) {
	width, height := n.cols().n, n.rows().n
	for done := 0; done < count; {
		at := first + done
		rows, cols := 1, min(width-at%width, count-done)
		if cols == width {
			rows = min(height-at/width%height, (count-done)/width)
		}
		args = n.locate(args, at)
		args[len(args)-1] = ir.Arg{Ptr: unsafe.Add(dst, done*size), Row: width * size, Step: size}
		c.run(args, rows, cols)
		done += rows * cols
	}
}

// locate returns the arguments for the element with the given number.
func (n *nest) locate(args []ir.Arg, number int) []ir.Arg {
	args = n.start(args[:0])
	for _, a := range slices.Backward(n.axes) {
		a.advance(args, number%a.n)
		number /= a.n
	}
	return args
}
