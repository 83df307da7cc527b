package gemm

import (
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/profile"
	"github.com/numjit/numjit/internal/engine/parallel"
)

// A Stack is an array seen as matrices in its last two axes.
type Stack[T Number] struct {
	first          Matrix[T]
	shape, strides []int // of the other axes, in bytes
}

// Readable reports whether StackOf can view a as it lies.
func Readable(a *core.Array) bool {
	for axis, stride := range a.Strides() {
		if a.Shape()[axis] > 1 && stride&(a.DType().ItemSize()-1) != 0 {
			return false
		}
	}
	return a.Aligned()
}

// StackOf views a Readable array of two or more axes whose elements are of type T.
func StackOf[T Number](a *core.Array) Stack[T] {
	n := a.NDim() - 2
	s := Stack[T]{shape: a.Shape()[:n], strides: a.Strides()[:n]}
	s.first.view(a, n, n+1)
	return s
}

// view makes m span all of a, with its rows and columns along two axes. A negative axis stands for one of length 1.
func (m *Matrix[T]) view(a *core.Array, down, across int) {
	size, shape, strides := sizeOf[T](), a.Shape(), a.Strides()
	m.Rows, m.Cols = 1, 1
	if down >= 0 {
		m.Rows, m.RowStride = shape[down], strides[down]/size
	}
	if across >= 0 {
		m.Cols, m.ColStride = shape[across], strides[across]/size
	}
	if a.Is(core.CContiguous) {
		m.Data = unsafe.Slice((*T)(a.Data()), a.Size())
	} else if a.Size() > 0 {
		low, high := a.Strided().Extent(size)
		m.Data, m.Offset = unsafe.Slice((*T)(a.At(low)), (high-low)/size), -low/size
	}
}

// Len returns the number of matrices.
func (s *Stack[T]) Len() int {
	n := 1
	for _, d := range s.shape {
		n *= d
	}
	return n
}

// At returns matrix i, counted in C order.
func (s *Stack[T]) At(i int) Matrix[T] {
	m := s.first
	m.Offset = s.offset(i)
	return m
}

func (s *Stack[T]) offset(i int) int {
	if len(s.shape) == 0 || len(s.first.Data) == 0 {
		return s.first.Offset
	}
	bytes := 0
	for axis := len(s.shape) - 1; axis > 0; axis-- {
		bytes += i % s.shape[axis] * s.strides[axis]
		i /= s.shape[axis]
	}
	return s.first.Offset + (bytes+i*s.strides[0])/sizeOf[T]()
}

// step returns the elements between neighbours along the last axis of the stack.
func (s *Stack[T]) step() int { return s.strides[len(s.strides)-1] / sizeOf[T]() }

// joinsRows reports whether the rows of neighbouring matrices are evenly spaced.
func (s *Stack[T]) joinsRows() bool {
	return s.first.Rows == 1 || s.step() == s.first.Rows*s.first.RowStride
}

// joinRows makes the matrices along the last axis of the stack into one.
func (s *Stack[T]) joinRows() {
	if s.first.Rows == 1 {
		s.first.RowStride = s.step()
	}
	s.first.Rows *= s.shape[len(s.shape)-1]
	s.dropAxis()
}

func (s *Stack[T]) dropAxis() {
	s.shape, s.strides = s.shape[:len(s.shape)-1], s.strides[:len(s.shape)-1]
}

// MulArrays stores in c the products of the matrices of a and b. The arrays are Readable, have one
// native dtype, which is numeric but neither bool nor float16, and differ only in their last two axes.
// Or else a and b each have one axis or two, and c has those that remain. The rows of c are contiguous and it overlaps neither operand.
func MulArrays(env *core.Env, c, a, b *core.Array) {
	if c.Size() == 0 {
		return
	}
	if profile.Labelling() {
		defer env.RestoreLabels()
		env = env.Labelled("matmul")
	}
	switch dt := c.DType(); {
	case dt == dtype.Float64:
		mulStacks[float64](env, c, a, b)
	case dt == dtype.Float32:
		mulStacks[float32](env, c, a, b)
	case dt == dtype.Complex128:
		mulStacks[complex128](env, c, a, b)
	case dt == dtype.Complex64:
		mulStacks[complex64](env, c, a, b)
	case dt.ItemSize() == 8:
		mulStacks[uint64](env, c, a, b)
	case dt.ItemSize() == 4:
		mulStacks[uint32](env, c, a, b)
	case dt.ItemSize() == 2:
		mulStacks[uint16](env, c, a, b)
	default:
		mulStacks[uint8](env, c, a, b)
	}
}

func mulStacks[T Number](env *core.Env, cs, as, bs *core.Array) {
	if cs.NDim() <= 2 {
		mulPair[T](env, cs, as, bs)
		return
	}
	c, a, b := StackOf[T](cs), StackOf[T](as), StackOf[T](bs)
	// Matrices that share their B are one tall matrix.
	for len(c.shape) > 0 && b.step() == 0 && a.joinsRows() && c.joinsRows() {
		c.joinRows()
		a.joinRows()
		b.dropAxis()
	}
	if len(c.shape) == 0 {
		Mul(env, c.first, a.first, b.first, Set)
		return
	}
	mulEach(env, c, a, b)
}

// mulPair multiplies two arrays that are each a vector or a matrix.
func mulPair[T Number](env *core.Env, c, a, b *core.Array) {
	p := product[T]{env: env}
	down, across := a.NDim()-2, -1
	p.a.view(a, down, down+1)
	if b.NDim() == 2 {
		p.b.view(b, 0, 1)
		across = down + 1
	} else {
		p.b.view(b, 0, -1)
	}
	p.c.view(c, down, across)
	p.orient()
	p.start()
}

func mulEach[T Number](env *core.Env, c, a, b Stack[T]) {
	if mulManyInStack(env, &c, &a, &b) {
		return
	}
	nanos := Nanos[T](c.first.Rows, c.first.Cols, a.first.Cols)
	parallel.For(env, c.Len(), nanos, func(lo, hi int) {
		p, left, right := product[T]{env, c.first, a.first, b.first, Set}, &a, &b
		if p.orient() {
			left, right = right, left
		}
		if p.c.Rows*p.c.Cols == 1 && len(c.shape) == 1 && dotEach(&p, lo, hi, c.step(), a.step(), b.step()) {
			return
		}
		for i := lo; i < hi; i++ {
			p.c.Offset, p.a.Offset, p.b.Offset = c.offset(i), left.offset(i), right.offset(i)
			p.start()
		}
	})
}

// mulManyInStack runs mulMany along the last axis of the stacks, if it applies.
func mulManyInStack[T Number](env *core.Env, c, a, b *Stack[T]) bool {
	count := c.shape[len(c.shape)-1]
	for i := 0; i < c.Len(); i += count {
		if !mulMany(&product[T]{env, c.At(i), a.At(i), b.At(i), Set}, count, c.step(), a.step(), b.step()) {
			return false
		}
	}
	return true
}
