package kernel

import (
	"sync/atomic"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/base/typenum"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
)

// maxUfuncs bounds the IDs of the ufuncs.
const maxUfuncs = 128

// A uniform is what a ufunc does when all its operands have one numeric dtype.
type uniform struct {
	loop *ops.Loop // nil unless it takes that dtype as it is, and has one result
	row  atomic.Pointer[RowKernel]
}

var uniforms [maxUfuncs][typenum.Limit]atomic.Pointer[uniform]

func uniformOf(u *ops.Ufunc, dt dtype.DType) *uniform {
	slot := &uniforms[u.ID][dt.Num()]
	if known := slot.Load(); known != nil {
		return known
	}
	found := new(uniform)
	for _, loop := range u.Loops() {
		if !minifloat.IsExtension(dt) && u.In <= 2 && u.Out == 1 && loop.In[0] == dt && loop.In[u.In-1] == dt {
			in := []ops.Operand{{DType: dt}, {DType: dt}}
			if u.Resolve(in[:u.In], dtype.DType{}, dtype.SameKind) == loop {
				found.loop = loop
			}
		}
	}
	slot.Store(found)
	return found
}

// UniformLoop returns the loop of a ufunc whose one or two operands both have the dtype
// dt, if it takes them without a cast and has one result. Otherwise it returns nil.
func UniformLoop(u *ops.Ufunc, dt dtype.DType) *ops.Loop {
	if !dt.IsNumeric() || !dt.IsNative() {
		return nil
	}
	return uniformOf(u, dt).loop
}

// Direct is the shortest way through a ufunc, for small arrays in C order that have one
// dtype and shape; for a unary one, y is x. It returns out, or if that is nil a new
// result. For any other operands it does nothing and returns nil.
func Direct(u *ops.Ufunc, x, y, out *core.Array) *core.Array {
	n, dt, env := x.Size(), x.DType(), x.Env()
	if n < 2 || y.DType() != dt || !x.IsPlain() || !y.IsPlain() || !core.SameShape(x, y) ||
		!dt.IsNumeric() || !dt.IsNative() || env != nil && env.Explain != nil {
		return nil
	}
	found := uniformOf(u, dt)
	if found.loop == nil {
		return nil
	}
	k := found.row.Load()
	if k == nil || k.code.level != cpu.Active {
		key := RowKey{Ufunc: u}
		for i := range u.In {
			key.In[i], key.Steps[i] = ops.Operand{DType: dt}, StepClass(x)
		}
		k = Row(&key)
		found.row.Store(k)
	}
	result := k.Loop.Out[0]
	switch {
	case n > k.Limit:
		return nil
	case out == nil:
		out = core.Uninitialised(env, result, x.Shape(), nil)
	case out.DType() != result || !out.IsPlain() || out.Is(core.ReadOnly) || !core.SameShape(x, out) || shifted(out, x) || shifted(out, y):
		return nil
	}
	args := [3]ir.Arg{{Ptr: x.Data(), Step: dt.ItemSize()}, {Ptr: y.Data(), Step: dt.ItemSize()}}
	args[u.In] = ir.Arg{Ptr: out.Data(), Step: result.ItemSize()}
	k.Run(args[:u.In+1], n)
	return out
}

// shifted reports whether two contiguous arrays overlap other than element for element.
func shifted(a, b *core.Array) bool {
	aBytes, bBytes := a.Size()*a.DType().ItemSize(), b.Size()*b.DType().ItemSize()
	distance := int(uintptr(b.Data()) - uintptr(a.Data()))
	return distance < aBytes && -distance < bBytes && (distance != 0 || aBytes != bBytes || a.Size() != b.Size())
}

// runAsRow runs a formula that ends in stores as one row, with no nest, if that is short
// and each operand is a scalar or has the n elements of the results in C order.
func (f *formula) runAsRow(env *core.Env, n int) bool {
	var space argSpace
	if n > 1<<14 || len(f.operands) > len(space) {
		return false
	}
	args := space[:len(f.operands)]
	for k, a := range f.operands {
		args[k].Ptr = a.Data()
		if !a.IsPlain() || a.Size() != n && a.Size() != 1 {
			return false
		}
		if a.Size() == n {
			args[k].Step = a.DType().ItemSize()
		}
	}
	if n > 256 && f.nanos()*float64(n) > tileNanos {
		return false
	}
	for i := range f.terms {
		if t := &f.terms[i]; t.kind == kindLoad || t.kind == kindStore {
			t.step = int32(args[t.operand].Step)
		}
	}
	f.lookup(env, ir.Map).run(args, 1, n)
	return true
}
