package value

import (
	"math"
	"sync/atomic"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/kernel"
	"github.com/numjit/numjit/internal/ops"
)

// realLoops holds the float64 loops found so far, by the ID of their ufunc.
var realLoops [256]atomic.Pointer[ops.Loop]

// Real applies a ufunc to floats, so that Python's numbers get the bits that arrays do.
func Real(u *ops.Ufunc, x ...float64) float64 {
	loop := realLoops[u.ID].Load()
	if loop == nil {
		operands := []ops.Operand{{DType: dtype.Float64}, {DType: dtype.Float64}}
		loop = u.Resolve(operands[:u.In], dtype.DType{}, dtype.SameKind)
		realLoops[u.ID].Store(loop)
	}
	var in [2]kernel.Element
	for i, x := range x {
		in[i][0] = math.Float64bits(x)
	}
	return math.Float64frombits(kernel.Scalar(loop, in[:len(x)]...)[0])
}
