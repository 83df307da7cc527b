package bind

import (
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/ops"
)

// Apply calls a ufunc of one or two operands as a script does, for a trace that has put that off.
func Apply(r *value.Run, u *ops.Ufunc, temp value.Op, operands []any) any {
	return apply(r, u, temp, operands)
}
