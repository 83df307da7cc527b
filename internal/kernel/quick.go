package kernel

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/numjit/numjit/internal/core"
	"github.com/numjit/numjit/internal/cpu"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/ops"
)

// A shortcut is the kernel of one loop on contiguous arrays and scalars.
type shortcut struct {
	*compiled
	loop    *ops.Loop
	scalars uint // bit i is set if argument i is a scalar
	limit   int  // the most elements that one call may run
}

var shortcuts [512]atomic.Pointer[shortcut]

// Small reports whether Quick can run a loop with one result on these arguments: each
// has the loop's own dtype, and is a scalar or a small array of that shape in C order.
func Small(env *core.Env, loop *ops.Loop, shape []int, args []*core.Array) bool {
	for i, a := range args {
		if !plainMemory(a) || a.DType() != loop.In[i] || a.Size() > 1<<15 || a.Size() != 1 && !slices.Equal(a.Shape(), shape) {
			return false
		}
	}
	return len(loop.Out) == 1 && (env == nil || env.Explain == nil)
}

func plainMemory(a *core.Array) bool {
	return a.Flags()&(core.CContiguous|core.Lazy|core.Mapped) == core.CContiguous
}

// Quick runs a loop for which Small holds into out, with no planning and no allocation.
// It does nothing and returns false if out does not suit that.
func Quick(loop *ops.Loop, out *core.Array, args []*core.Array) bool {
	n := out.Size()
	if !plainMemory(out) || out.DType() != loop.Out[0] || n == 0 {
		return false
	}
	if len(args) == 2 && isSpecialScalar(loop, args[1]) {
		var scalars []*core.Array
		loop, scalars = specialise(loop, args[1])
		args = append(append(make([]*core.Array, 0, maxArgs), args[0]), scalars...)
	}
	var space [maxArgs + 1]ir.Arg
	var scalars uint
	for i, a := range args {
		space[i] = ir.Arg{Ptr: a.Data(), Step: a.DType().ItemSize()}
		if a.Size() != n && a.Size() != 1 || shifted(out, a) {
			return false
		}
		if a.Size() != n {
			space[i].Step, scalars = 0, scalars|1<<i
		}
	}
	space[len(args)] = ir.Arg{Ptr: out.Data(), Step: out.DType().ItemSize()}
	s := findShortcut(loop, scalars)
	if n > s.limit {
		return false
	}
	s.run(space[:len(args)+1], 1, n)
	return true
}

func findShortcut(loop *ops.Loop, scalars uint) *shortcut {
	hash := scramble(uint64(uintptr(unsafe.Pointer(loop))) + uint64(scalars))
	slot := &shortcuts[hash>>32%uint64(len(shortcuts))]
	if s := slot.Load(); s != nil && s.loop == loop && s.scalars == scalars && s.level == cpu.Active {
		return s
	}
	var f formula
	var args []ref
	for i, dt := range loop.In {
		t := term{kind: kindLoad, dtype: dt, operand: uint8(i)}
		if scalars>>i&1 == 0 {
			t.step = int32(dt.ItemSize())
		}
		args = append(args, f.push(t))
	}
	out := loop.Out[0]
	f.push(term{kind: kindStore, dtype: out, operand: uint8(len(args)), step: int32(out.ItemSize()), args: [maxArgs]ref{f.apply(loop, 0, args...)}})
	s := &shortcut{lookup(f.terms, ir.Map), loop, scalars, int(100 * tileNanos / slowdown() / float64(loop.Cost+1))}
	slot.Store(s)
	return s
}
