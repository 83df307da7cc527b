package kernel

import (
	"math"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
)

// At applies loop to the elements of dst that lie at the byte offsets, one after
// another, so that repeats add up. Operand, if the loop takes one, broadcasts to the
// shape of offsets and does not overlap dst.
func At(env *core.Env, loop *ops.Loop, dst, offsets, operand *core.Array) {
	if offsets.Size() == 0 {
		return
	}
	p := newPlan(env)
	offset := p.load(offsets)
	args := make([]ref, 1, 2)
	if operand != nil {
		args = append(args, p.load(operand))
	}
	target := term{kind: kindLoad, dtype: dst.DType(), indexed: true, args: [maxArgs]ref{1: offset}}
	target.operand = p.operand(dst.View(dst.DType(), 0, nil, nil))
	args[0] = p.push(target)
	target.kind, target.args[0] = kindStore, p.apply(loop, 0, args...)
	p.push(target)

	p.arrange(offsets.Shape(), offsets, layout.AllAxes(offsets.NDim()))
	p.cols().strides[target.operand] = 0
	nanos := 8 * p.nanos()
	p.tile(nanos, math.MaxInt)
	p.run(env, ir.Serial, nanos)
	p.release()
}
