package kernel

import (
	"math"
	"sync"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/parallel"
	"github.com/numjit/numjit/internal/jit"
	"github.com/numjit/numjit/internal/jit/ir"
)

const (
	searchBlock = 2048     // the longest row that is read twice
	searchBytes = 16 << 10 // the rows of one tile, which stay in the first cache between the readings
	searchRows  = 256
)

// Search returns the lazy position in each row of the matrix a of its first NaN, or else of
// its first extreme under u, which is maximum or minimum. The rows are not empty, and the
// result has the given shape.
func Search(env *core.Env, u *ops.Ufunc, a *core.Array, shape []int) *core.Array {
	n := &node{loop: searchKey{dtype: a.DType()}.loop(u)}
	n.connect(env, kindSearch, a)
	n.Describe(env, dtype.Int64, shape, nil)
	return n.lazy()
}

// A search is the routine of such a node.
type search struct {
	ufunc    *ops.Ufunc
	operands []*core.Array // the placeholders of the matrix and of the positions
}

func (r *search) run(env *core.Env, _ *stage, origins []unsafe.Pointer) {
	a := r.operands[0]
	rows, n := a.Shape()[0], a.Shape()[1]
	positions, matrix := unsafe.Slice((*int)(origins[1]), rows), ir.Arg{Ptr: origins[0], Row: a.Strides()[0], Step: a.Strides()[1]}
	s := searcherOf(r.ufunc, a.DType(), matrix.Step)
	parallel.For(env, rows, s.nanos*float64(n), func(lo, hi int) {
		if n <= searchBlock {
			s.inRows(positions[lo:hi], skipRows(matrix, lo), n)
			return
		}
		for i := lo; i < hi; i++ {
			positions[i] = s.inBlocks(env, skipRows(matrix, i), n)
		}
	})
}

type searchKey struct {
	ufunc *ops.Ufunc
	dtype dtype.DType
	step  int32
	level cpu.Level
}

// A searcher finds a row's extreme with one kernel, and its first position with another.
type searcher struct {
	searchKey
	extreme *compiled
	first   *jit.Program
	nanos   float64 // for an element
}

var searchers sync.Map // searchKey to *searcher

func searcherOf(u *ops.Ufunc, dt dtype.DType, step int) *searcher {
	key := searchKey{u, dt, ir.AnyStep, cpu.Active}
	if step == dt.ItemSize() {
		key.step = int32(step)
	}
	if s, ok := searchers.Load(key); ok {
		return s.(*searcher)
	}
	s := &searcher{searchKey: key, nanos: 0.025 * float64(dt.ItemSize()) * slowdown()}
	s.extreme = lookup([]term{
		{kind: kindLoad, dtype: dt, step: key.step},
		{kind: kindReduce, dtype: dt.Native(), loop: key.loop(u)},
		{kind: kindStore, dtype: dt.Native(), operand: 1, args: [maxArgs]ref{1}},
	}, ir.Fold)
	s.first = jit.Compile(key.firstHit(), key.level)
	searchers.Store(key, s)
	return s
}

func (key searchKey) loop(u *ops.Ufunc) *ops.Loop {
	return u.Resolve([]ops.Operand{{DType: key.dtype}, {DType: key.dtype}}, dtype.DType{}, dtype.SameKind)
}

// firstHit returns the kernel that stores to operand 2 the least column in which operand 0
// equals operand 1 or is a NaN. Columns are counted in lanes as wide as the elements'.
func (key searchKey) firstHit() *ir.Kernel {
	size, column := key.dtype.ItemSize(), ir.I16
	if width := ops.PartType(key.dtype).Size(); width >= 4 {
		column = ir.I32
		if width == 8 && jit.CapabilitiesOf(key.level).Extremes64 {
			column = ir.I64
		}
	}
	body, combine, finish := ops.Emitter{Builder: ir.NewBuilder()}, ir.NewBuilder(), ir.NewBuilder()
	x := body.Load(0, key.dtype, 0)
	hit := body.Apply(key.loop(ops.Equal), x, body.Load(1, key.dtype.Native(), 0))[0].Re
	if key.dtype.IsInexact() || key.dtype.IsTime() {
		hit = body.Op(ir.Or, hit, body.Apply(key.loop(ops.NotEqual), x, x)[0].Re)
	}
	body.Yield(0, body.Op(ir.Select, hit, body.Emit(ir.Inst{Op: ir.Index, Type: column}), body.Int(column, math.MaxInt16)))
	combine.Yield(0, combine.Op(ir.Min, combine.Param(column, 0), combine.Param(column, 1)))
	finish.Emit(ir.Inst{Op: ir.Store, Operand: 2, A: finish.Convert(finish.Param(column, 0), ir.I64)})
	return &ir.Kernel{
		Mode: ir.Fold, Operands: []ir.Operand{{Size: size, Step: int(key.step)}, {Size: size}, {Size: 8}},
		Body: body.Trace(), Combine: combine.Trace(), Finish: finish.Trace(),
	}
}

var extremeBuffers = sync.Pool{New: func() any { return new([searchRows]complex128) }}

// inRows searches a row of n elements, at most searchBlock, for each of the positions.
func (s *searcher) inRows(positions []int, rows ir.Arg, n int) {
	buffer, size := extremeBuffers.Get().(*[searchRows]complex128), s.dtype.ItemSize()
	tile := max(1, min(searchRows, searchBytes/(n*size)))
	for i := 0; i < len(positions); i += tile {
		args := [...]ir.Arg{skipRows(rows, i), {Ptr: unsafe.Pointer(buffer), Row: size}, {Ptr: unsafe.Pointer(&positions[i]), Row: 8}}
		count := min(tile, len(positions)-i)
		s.extreme.run(args[:2], count, n)
		s.first.Run(args[:], count, n)
		for j := range count { // no hit, should another goroutine write between the readings
			positions[i+j] = min(positions[i+j], n-1)
		}
	}
	extremeBuffers.Put(buffer)
}

func skipRows(arg ir.Arg, n int) ir.Arg {
	arg.Ptr = unsafe.Add(arg.Ptr, n*arg.Row)
	return arg
}

// inBlocks reads a long row only once: it finds the block that holds the extreme, and searches that.
func (s *searcher) inBlocks(env *core.Env, row ir.Arg, n int) int {
	var position [1]int
	if n <= searchBlock {
		s.inRows(position[:], row, n)
		return position[0]
	}
	size, blocks := s.dtype.ItemSize(), arith.CeilDiv(n, searchBlock)
	extremes := ir.Arg{Ptr: unsafe.Pointer(&core.Scratch[byte](env, blocks*size)[0]), Row: size, Step: size}
	row.Row = searchBlock * row.Step
	parallel.For(env, blocks, s.nanos*searchBlock, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			s.extreme.run([]ir.Arg{skipRows(row, i), skipRows(extremes, i)}, 1, min(searchBlock, n-i*searchBlock))
		}
	})
	block := searcherOf(s.ufunc, s.dtype.Native(), size).inBlocks(env, extremes, blocks)
	return block*searchBlock + s.inBlocks(env, skipRows(row, block), min(searchBlock, n-block*searchBlock))
}
