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

// FuseFrom is the number of elements from which one planned kernel beats several
// eager ones with their temporaries.
const FuseFrom = 2048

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

// TakeAndFlush prepares to write x to an array. A computed temporary stays virtual,
// so that its memory can be used again.
func TakeAndFlush(r *value.Run, x any) any {
	if v, ok := x.(*value.Virtual); ok && v.Spare == 0 {
		x = v.Take(r)
	}
	r.Flush()
	return x
}

// MarkLazy makes one of the operands lazy, if their result is worth deferring.
func MarkLazy(r *value.Run, operands []any) {
	var first *np.Array
	at, size := 0, 0
	for i, x := range operands {
		switch a, ok := x.(*np.Array); {
		case !ok || a.NDim() == 0:
		case first == nil:
			first, at, size = a, i, a.Size()
		default:
			size = max(size, broadcastSize(npcall.Header(first).Shape(), npcall.Header(a).Shape()))
		}
	}
	// An explanation shows the statement's one kernel, whatever the size.
	if first != nil && (size >= FuseFrom || r.Env != nil && r.Env.Explain != nil) {
		operands[at] = first.Lazy()
	}
}

// broadcastSize estimates the size of the result; the shapes need not fit.
func broadcastSize(a, b []int) int {
	if len(a) < len(b) {
		a, b = b, a
	}
	size := 1
	for i, n := range a {
		if j := i - (len(a) - len(b)); j >= 0 {
			n = max(n, b[j])
		}
		size *= min(n, FuseFrom)
		size = min(size, FuseFrom)
	}
	return size
}

// DeferOrEval returns a lazy array as a Virtual if temp allows that, and else evaluated.
// Arithmetic on times is never deferred, as it may fail on values.
func DeferOrEval(r *value.Run, a *np.Array, temp value.Op) any {
	switch {
	case !npcall.Header(a).Is(core.Lazy):
		return a
	case temp != 0 && a.NDim() > 0 && a.DType().IsNumeric():
		return r.Defer(a, eval)
	}
	return eval(r, a)
}

func eval(r *value.Run, x any) any { return x.(*np.Array).Eval(Env(r)) }
