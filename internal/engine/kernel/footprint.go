package kernel

import "github.com/numjit/numjit/internal/array/core"

// Footprint returns the bytes that Eval would allocate for this work, and runs nothing. The
// arrays may be placeholders, but for a scalar exponent or divisor, whose value chooses a loop.
func Footprint(dsts, srcs []*core.Array) int {
	p := borrow()
	plan := p.planFor(nil, dsts, srcs)
	p.giveBack()
	bytes := plan.scratch
	for _, fresh := range plan.fresh {
		bytes += fresh.Size() * fresh.DType().ItemSize()
	}
	return bytes
}
