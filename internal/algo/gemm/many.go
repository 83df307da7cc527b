package gemm

import (
	"unsafe"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/base/lru"
	"github.com/numjit/numjit/internal/engine/parallel"
	"github.com/numjit/numjit/internal/jit"
	"github.com/numjit/numjit/internal/jit/ir"
)

// Many tiny products run as one compiled kernel, each in a lane of its vectors.
const (
	manyProducts = 512 // pay for compiling
	maxTerms     = 64  // of one product
	maxDepth     = 8
)

// A tinyKernel multiplies matrices of one shape and layout.
type tinyKernel struct {
	rows, cols, depth int
	c, a, b           tinyLayout
	element           ir.Type
	level             cpu.Level
}

// A tinyLayout is the bytes between rows, between columns, and between matrices.
type tinyLayout struct{ row, col, next int }

var tinyKernels lru.Cache[tinyKernel, *jit.Program]

// laneType returns T as the IR knows it, or NoType for a complex number.
func laneType[T Number]() ir.Type {
	switch any(T(0)).(type) {
	case float64:
		return ir.F64
	case float32:
		return ir.F32
	case uint64:
		return ir.U64
	case uint32:
		return ir.U32
	}
	return ir.NoType
}

// mulMany stores count products like p, each the given steps of c, a and b after the last.
// It does nothing and reports false unless they are many and tiny.
func mulMany[T Number](p *product[T], count, cStep, aStep, bStep int) bool {
	k := tinyKernel{rows: p.c.Rows, cols: p.c.Cols, depth: p.a.Cols, level: level}
	terms := k.rows * k.cols * k.depth
	if count < manyProducts || terms == 0 || terms > maxTerms || k.depth > maxDepth || p.mode != Set {
		return false
	}
	size := sizeOf[T]()
	k.element = laneType[T]()
	k.c = tinyLayout{p.c.RowStride * size, p.c.ColStride * size, cStep * size}
	k.a = tinyLayout{p.a.RowStride * size, p.a.ColStride * size, aStep * size}
	k.b = tinyLayout{p.b.RowStride * size, p.b.ColStride * size, bStep * size}
	if k.element == ir.NoType || !k.c.trim(k.rows, k.cols) || !k.a.trim(k.rows, k.depth) || !k.b.trim(k.depth, k.cols) {
		return false
	}
	k.run(p.env, count, unsafe.Pointer(p.c.At(0, 0)), unsafe.Pointer(p.a.At(0, 0)), unsafe.Pointer(p.b.At(0, 0)))
	return true
}

// trim forgets the strides that are not used, and reports whether a kernel can hold the others.
func (l *tinyLayout) trim(rows, cols int) bool {
	const reach = 1 << 18
	l.row, l.col = l.row*min(rows-1, 1), l.col*min(cols-1, 1)
	return min(l.row, l.col, l.next) >= 0 && max(l.row, l.col, l.next) < reach
}

func (k tinyKernel) run(env *core.Env, count int, c, a, b unsafe.Pointer) {
	program := tinyKernels.Get(k, k.compile)
	parallel.For(env, count, 0.5*float64(k.rows*k.cols+k.depth*(k.rows+k.cols)), func(lo, hi int) {
		at := func(p unsafe.Pointer, l tinyLayout) ir.Arg {
			return ir.Arg{Ptr: unsafe.Add(p, lo*l.next), Step: l.next}
		}
		program.Run([]ir.Arg{at(c, k.c), at(a, k.a), at(b, k.b)}, 1, hi-lo)
	})
}

func (k tinyKernel) compile() (*jit.Program, int) {
	e := ir.NewBuilder()
	var operands []ir.Operand
	declare := func(l tinyLayout, rows, cols int) uint8 {
		operands = append(operands, ir.Operand{Size: (rows-1)*l.row + (cols-1)*l.col + k.element.Size(), Step: l.next})
		return uint8(len(operands) - 1)
	}
	load := func(l tinyLayout, rows, cols int) (elements []ir.Ref) {
		operand := declare(l, rows, cols)
		for i := range rows * cols {
			elements = append(elements, e.Emit(ir.Inst{Op: ir.Load, Type: k.element, Operand: operand, Imm: uint64(i/cols*l.row + i%cols*l.col)}))
		}
		return elements
	}
	c, a, b := declare(k.c, k.rows, k.cols), load(k.a, k.rows, k.depth), load(k.b, k.depth, k.cols)
	for i := range k.rows {
		for j := range k.cols {
			sum := e.Int(k.element, 0)
			for t := range k.depth {
				if x, y := a[i*k.depth+t], b[t*k.cols+j]; k.element.IsFloat() {
					sum = e.Op(ir.FMA, x, y, sum)
				} else {
					sum = e.Op(ir.Add, e.Op(ir.Mul, x, y), sum)
				}
			}
			e.Emit(ir.Inst{Op: ir.Store, A: sum, Operand: c, Imm: uint64(i*k.c.row + j*k.c.col)})
		}
	}
	return jit.Compile(&ir.Kernel{Operands: operands, Body: e.Trace()}, k.level), 0
}

// eachColumnInALane is mulMany for the columns of one wide product.
func (p *product[T]) eachColumnInALane() bool {
	column := p.block(0, 0, p.c.Rows, 1)
	return mulMany(&column, p.c.Cols, p.c.ColStride, 0, p.b.ColStride)
}
