package kernel

import (
	"math"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
)

// At applies loop to the elements of dst that lie at the offsets, in units of so many bytes, one after
// another, so that repeats add up. Operand, if the loop takes one, broadcasts to the
// shape of offsets and does not overlap dst.
func At(env *core.Env, loop *ops.Loop, dst, offsets *core.Array, unit int, operand *core.Array) {
	if offsets.Size() == 0 {
		return
	}
	scale := core.NewScalar(env, dtype.Int64)
	core.Elements[int](scale)[0] = unit
	arrays := append(make([]*core.Array, 0, 4), offsets, scale)
	if operand != nil {
		arrays = append(arrays, operand)
	}
	arrays = append(arrays, dst.View(dst.DType(), 0, nil, nil))
	perform(env, signature{atJob, uint64(uintptr(unsafe.Pointer(loop)))}, arrays, func(b *builder, arrays []*core.Array) {
		offsets, dst := arrays[0], arrays[len(arrays)-1]
		whole := ops.Operand{DType: dtype.Int64}
		offset := b.apply(ops.Multiply.Resolve([]ops.Operand{whole, whole}, dtype.DType{}, dtype.SameKind), 0, b.load(offsets), b.load(arrays[1]))
		args := make([]ref, 1, 2)
		if operand != nil {
			args = append(args, b.load(arrays[2]))
		}
		target := term{kind: kindLoad, dtype: dst.DType(), indexed: true, operand: b.operand(dst), args: [maxArgs]ref{1: offset}}
		args[0] = b.push(target)
		target.kind, target.args[0] = kindStore, b.apply(loop, 0, args...)
		b.push(target)

		b.arrange(offsets.Shape(), offsets, layout.AllAxes(offsets.NDim()))
		b.cols().strides[target.operand] = 0
		nanos := 8 * b.nanos()
		b.tile(nanos, math.MaxInt)
		b.recordLoops(ir.Serial, nanos)
	})
}
