package objects

import (
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/govalue"
	"github.com/numjit/numjit/internal/array/layout"
)

// get returns the element of a at p. A missing string is core.Missing.
func get(a *core.Array, p unsafe.Pointer) any {
	switch a.DType().Kind() {
	case dtype.KindObject:
		return *a.Object(p)
	case dtype.KindString:
		return *a.Text(p)
	}
	return element.Load(a.DType(), p)
}

// put is the reverse of get, for the dtype of a loop's result.
func put(a *core.Array, p unsafe.Pointer, v any) {
	switch a.DType().Kind() {
	case dtype.KindObject:
		*a.Object(p) = v
	case dtype.KindString:
		*a.Text(p) = v.(string)
	default:
		*(*bool)(p) = v.(bool)
	}
}

// Map fills dst with the loop's results for args, which have its dtypes and broadcast to dst.
// If mask is not nil, it calls the loop only where that is true.
func (l *Loop) Map(env *core.Env, dst, mask *core.Array, args ...*core.Array) {
	arrays, operands := append([]*core.Array{dst}, args...), make([]any, len(args))
	if mask != nil {
		arrays = append(arrays, mask)
	}
	element.Zip(env, dst.Shape(), arrays, func(at []unsafe.Pointer) {
		if mask != nil && *(*byte)(at[len(at)-1]) == 0 {
			return
		}
		for i, a := range args {
			operands[i] = get(a, at[1+i])
		}
		put(dst, at[0], l.fn(operands))
	})
}

// Reduce folds each row of the matrix src into an element of dst, which is dense. A row starts from
// the 0-d array initial, or if that is nil from its first element. The mask, if any, is dense and has src's shape.
func (l *Loop) Reduce(env *core.Env, dst, src, initial *core.Array, mask []bool) {
	fold, width := pairwise(l.fn), src.Shape()[1]
	for i := range src.Shape()[0] {
		var total any
		if initial != nil {
			total = get(initial, initial.Data())
		}
		for j := range width {
			if poll(env, j); mask != nil && !mask[i*width+j] {
				continue
			}
			if x := get(src, cell(src, i, j)); j == 0 && initial == nil {
				total = x
			} else {
				total = fold(total, x)
			}
		}
		put(dst, dst.At(i*dst.DType().ItemSize()), total)
	}
}

func cell(matrix *core.Array, i, j int) unsafe.Pointer {
	return matrix.At(i*matrix.Strides()[0] + j*matrix.Strides()[1])
}

func poll(env *core.Env, step int) {
	if step%256 == 0 {
		env.Poll()
	}
}

// Accumulate replaces each element of a by the fold of those up to it along an axis.
func (l *Loop) Accumulate(env *core.Env, a *core.Array, axis int) {
	if n := a.Shape()[axis]; n > 1 {
		rest := a.Slice(axis, 1, n-1, 1)
		l.Map(env, rest, nil, a.Slice(axis, 0, n-1, 1), rest)
	}
}

// At applies the loop in place to the elements of a at the offsets, in turn, which are in
// units of so many bytes. The operand, if any, has their shape.
func (l *Loop) At(env *core.Env, a, offsets *core.Array, unit int, operand *core.Array) {
	arrays, operands := []*core.Array{offsets, operand}[:len(l.In)], make([]any, len(l.In))
	element.Zip(env, offsets.Shape(), arrays, func(at []unsafe.Pointer) {
		p := a.At(*(*int)(at[0]) * unit)
		if operands[0] = get(a, p); operand != nil {
			operands[1] = get(operand, at[1])
		}
		put(a, p, l.fn(operands))
	})
}

// Dot fills dst with the sums of products along the last axis of a and b, whose other axes broadcast to it.
func Dot(env *core.Env, dst, a, b *core.Array) {
	o, depth := govalue.Of(env), a.Shape()[a.NDim()-1]
	plus, times := binary(o, "+"), binary(o, "*")
	aStep, bStep := a.Strides()[a.NDim()-1], b.Strides()[b.NDim()-1]
	if depth == 0 {
		return
	}
	element.Zip(env, dst.Shape(), []*core.Array{dst, firsts(a), firsts(b)}, func(at []unsafe.Pointer) {
		total := times(*a.Object(at[1]), *b.Object(at[2]))
		for k := 1; k < depth; k++ {
			poll(env, k)
			total = plus(total, times(*a.Object(unsafe.Add(at[1], k*aStep)), *b.Object(unsafe.Add(at[2], k*bStep))))
		}
		*dst.Object(at[0]) = total
	})
}

// firsts returns the view of the first element of each lane along the last axis.
func firsts(a *core.Array) *core.Array {
	outer := layout.Strided{Shape: a.Shape()[:a.NDim()-1], Strides: a.Strides()[:a.NDim()-1]}
	return a.View(a.DType(), 0, outer.Shape, outer.Strides)
}
