package np

import (
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/objects"
	"github.com/numjit/numjit/internal/engine/ops"
)

// castTarget returns dt, with the length or the unit that it lacks chosen for a.
func castTarget(c *call, a *Array, dt dtype.DType) dtype.DType {
	if a.holdsObjects() {
		return c.reader().SizedFor(dt, a.core())
	}
	if !a.DType().IsText() || dt.Kind() != dtype.KindDatetime || chrono.UnitOf(dt) != dtype.Generic {
		return element.Sized(dt, a.DType())
	}
	finest := dtype.Generic
	element.Zip(c.Env, a.shape(), []*core.Array{a.core()}, func(at []unsafe.Pointer) {
		_, found, err := chrono.Parse(element.Text(a.DType(), at[0]), dt)
		finest = max(finest, chrono.UnitOf(fault.Must(found, err)))
	})
	return dt.WithUnit(finest, 1)
}

// castText casts src into dst. They have one shape and do not overlap, and one holds text.
func castText(c *call, dst, src *Array) {
	element.Zip(c.Env, dst.shape(), []*core.Array{dst.core(), src.core()}, func(at []unsafe.Pointer) {
		element.Convert(dst.DType(), at[0], src.DType(), at[1])
	})
}

// mapElements returns the array of dtype dt that f fills. It gets the address of an
// element of the result, and then those of the operands, broadcast.
func (c *call) mapElements(dt dtype.DType, f func(at []unsafe.Pointer), operands ...*Array) *Array {
	arrays := make([]*core.Array, 1+len(operands))
	for i, a := range operands {
		arrays[1+i] = a.core()
	}
	arrays[0] = element.NewResult(c.Env, dt, arrays[1:]...)
	element.Zip(c.Env, arrays[0].Shape(), arrays, f)
	return public(arrays[0])
}

// applyText returns the result of a ufunc on arrays in memory, of which one holds text.
func applyText(c *call, u *ops.Ufunc, args []*Array) *Array {
	if isLogical(u) {
		truths := make([]any, len(args))
		for i, a := range args {
			truths[i] = c.operandOf(a, dtype.Bool)
		}
		return c.apply(u, truths...)
	}
	x, y := args[0], args[len(args)-1]
	if u == ops.Multiply && c.Has("out") && y.DType().IsInteger() { // without an out, NumPy cannot tell the length
		return c.operandOf(c.apply(u, c.operandOf(x, dtype.Object), y), x.DType().WithLength(0))
	}
	if x.DType().Kind() == y.DType().Kind() {
		x, y = c.operandOf(x, x.DType().Native()), c.operandOf(y, y.DType().Native())
		if holds, ok := objects.Outcomes(u); ok {
			return c.compareText(x, y, holds)
		}
		if u == ops.Add {
			return c.joinText(x, y)
		}
	}
	if len(args) == 1 {
		c.Fail(fault.Type, "not supported for the input type %v", x.DType())
	}
	panic(fault.New(fault.Type, "ufunc '%s' not supported for the input types (%v, %v)", u.Name, x.DType(), y.DType()))
}

func isLogical(u *ops.Ufunc) bool {
	return u == ops.LogicalAnd || u == ops.LogicalOr || u == ops.LogicalXor || u == ops.LogicalNot
}

func (c *call) compareText(x, y *Array, holds [3]bool) *Array {
	result := element.NewResult(c.Env, dtype.Bool, x.core(), y.core())
	m, n, wide := x.ItemSize(), y.ItemSize(), x.DType().Kind() == dtype.KindStr
	element.ZipRuns(c.Env, result.Shape(), []*core.Array{result, x.core(), y.core()}, func(first []unsafe.Pointer, steps []int, count int) {
		for i := range count {
			s, t := element.Memory(unsafe.Add(first[1], i*steps[1]), m), element.Memory(unsafe.Add(first[2], i*steps[2]), n)
			*(*bool)(unsafe.Add(first[0], i*steps[0])) = holds[1+element.CompareText(s, t, wide)]
		}
	})
	return public(result)
}

func (c *call) joinText(x, y *Array) *Array {
	dt := x.DType().WithLength(x.DType().Chars() + y.DType().Chars())
	m, n, size := x.ItemSize(), y.ItemSize(), dt.Alignment()
	return c.mapElements(dt, func(at []unsafe.Pointer) {
		joined := element.Memory(at[0], m+n)
		copy(joined[copy(joined, element.Unpadded(element.Memory(at[1], m), size)):], element.Memory(at[2], n))
	}, x, y)
}

// isText reports whether a holds strings or byte strings, of any length.
func isText(a *Array) bool { return a.DType().IsText() || a.DType().Kind() == dtype.KindString }
