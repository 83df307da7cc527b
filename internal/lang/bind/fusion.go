package bind

import (
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// An elementwise operation whose result goes straight into another is done on lazy
// arrays, and its result travels as a value.Virtual. Shapes and dtypes are still
// checked at each step, and the run computes pending results before any write.

func isVirtual(x any) bool {
	_, ok := x.(*value.Virtual)
	return ok
}

// Take consumes x if it is virtual, and returns its array, which may be lazy.
func Take(r *value.Run, x any) any {
	if v, ok := x.(*value.Virtual); ok {
		return v.Take(r)
	}
	return x
}

// TakeAndFlush is Take for an x that is about to be written to an array.
func TakeAndFlush(r *value.Run, x any) any {
	x = Take(r, x)
	r.Flush()
	return x
}

// MarkLazy makes an array among the operands lazy, so that their result is.
func MarkLazy(operands []any) {
	at := -1
	for i, x := range operands {
		if a, ok := x.(*np.Array); ok && a.NDim() > 0 {
			if at = i; a.IsLazy() {
				return
			}
		}
	}
	if at >= 0 {
		operands[at] = operands[at].(*np.Array).Lazy()
	}
}

// DeferOrEval returns a lazy array as a Virtual if temp allows that, and else evaluated.
// Arithmetic on times, or that is checked, is never deferred, as it may fail on values.
func DeferOrEval(r *value.Run, a *np.Array, temp value.Op) any {
	switch {
	case !npcall.Header(a).Is(core.Lazy):
		return a
	case temp != 0 && a.NDim() > 0 && a.DType().IsNumeric() && r.Env.Checked() == 0:
		return r.Defer(a, eval)
	}
	return eval(r, a)
}

func eval(r *value.Run, x any) any { return x.(*np.Array).Eval(Env(r)) }
