package numpy

import (
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/lang/value"
)

// Apply calls a ufunc as a script does, for a trace that has put that off.
func Apply(r *value.Run, u *ops.Ufunc, temp value.Op, operands []any) any {
	if u.In > 2 {
		return applyToArrays(r, u, temp, operands)
	}
	return apply(r, u, temp, operands)
}
