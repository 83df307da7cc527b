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
	p := pieces{length: r.size() / rows, lanes: ops.Lanes(dt)}
	longest := max(1024, r.grain(nanos))
	if depth > 1 {
		longest = stagedElements
	}
	for p.length>>p.levels > longest {
		p.levels++
	}
	totals := r.temporary(dt, []int{rows << p.levels}, nil)
	r.recordPieces(element, &pieceFold{pieces: p, count: totals.Size(), size: dt.ItemSize()}, totals, depth > 1, nanos)

	r.reset()
	r.auxiliary = true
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
	joined := r.temporary(totals.DType(), []int{half}, nil)
	r.store(r.apply(r.Loop, 0, r.load(totals.Slice(0, 0, half, 2)), r.load(totals.Slice(0, 1, half, 2))), joined)
	r.recordMap(joined)
	r.rewind(mark{})
	return joined
}

// A pieceFold folds each piece into its place in the last operand.
type pieceFold struct {
	pieces
	count, size int       // of the totals
	sum         *compiled // if set, the stage's kernel only computes a piece, and this folds it
	decides     bool      // the first piece whose total is answer decides them all, as in any and all
	answer      bool
}

// recordPieces gives the operand after the element's, so far the result, over to the totals.
func (r *reducer) recordPieces(element mark, f *pieceFold, totals *core.Array, staged bool, nanos float64) {
	r.rewind(element)
	out, dt, u := element.operands, totals.DType(), r.Loop.Ufunc
	f.decides, f.answer = f.count == 1<<f.levels && dt == dtype.Bool && (u == ops.LogicalOr || u == ops.LogicalAnd), u == ops.LogicalOr
	s := stage{nanos: nanos, auxiliary: r.auxiliary, routine: f}
	if staged {
		r.store(r.element, totals)
		r.cols().strides[out] = f.size
		s.code = r.compile(ir.Map)
		f.sum = lookup([]term{
			{kind: kindLoad, dtype: dt, step: int32(f.size)},
			{kind: kindReduce, dtype: dt, loop: r.Loop},
			{kind: kindStore, dtype: dt, operand: 1, args: [maxArgs]ref{1}},
		}, r.mode)
	} else {
		r.store(r.fold(r.Loop, r.element), totals)
		s.code = r.compile(r.mode)
	}
	for _, a := range r.axes {
		a.strides[out] = 0
	}
	s.nest = r.clone()
	r.record(s, r.operands...)
}

func (f *pieceFold) run(env *core.Env, s *stage, origins []unsafe.Pointer) {
	var decided atomic.Bool
	parallel.For(env, f.count, s.nanos*float64(f.length>>f.levels), func(lo, hi int) {
		args := slices.Grow(new(argSpace)[:0], len(origins))
		for i := lo; i < hi; i++ {
			total := unsafe.Add(origins[len(origins)-1], i*f.size)
			if decided.Load() {
				*(*bool)(total) = f.answer
				continue
			}
			f.fold(s, args, origins, i, total)
			if f.decides && *(*bool)(total) == f.answer {
				decided.Store(true)
			}
		}
	})
}

func (f *pieceFold) fold(s *stage, args []ir.Arg, origins []unsafe.Pointer, i int, total unsafe.Pointer) {
	first, count := f.piece(i)
	if f.sum == nil {
		args = s.locate(args, origins, first)
		args[len(args)-1] = ir.Arg{Ptr: total}
		s.code.run(args, 1, count)
		return
	}
	scratch := pieceBuffers.Get().(*pieceBuffer)
	s.computeRange(args, origins, first, count, unsafe.Pointer(scratch), f.size)
	s.code.report(f.sum.Run([]ir.Arg{{Ptr: unsafe.Pointer(scratch), Step: f.size}, {Ptr: total}}, 1, count))
	pieceBuffers.Put(scratch)
}

// A pieceBuffer holds a piece, which uneven cuts make a little longer than stagedElements.
type pieceBuffer [stagedElements + 64]complex128

var pieceBuffers = sync.Pool{New: func() any { return new(pieceBuffer) }}

// computeRange runs count elements from number first, with the last operand at dst.
func (s *stage) computeRange(args []ir.Arg, origins []unsafe.Pointer, first, count int, dst unsafe.Pointer, size int) {
	width, height := s.cols().n, s.rows().n
	for done := 0; done < count; {
		at := first + done
		rows, cols := 1, min(width-at%width, count-done)
		if cols == width {
			rows = min(height-at/width%height, (count-done)/width)
		}
		args = s.locate(args, origins, at)
		args[len(args)-1] = ir.Arg{Ptr: unsafe.Add(dst, done*size), Row: width * size, Step: size}
		s.code.run(args, rows, cols)
		done += rows * cols
	}
}

// locate returns the arguments for the element with the given number.
func (n *nest) locate(args []ir.Arg, origins []unsafe.Pointer, number int) []ir.Arg {
	args = n.start(args[:0], origins)
	for _, a := range slices.Backward(n.axes) {
		a.advance(args, number%a.n)
		number /= a.n
	}
	return args
}
