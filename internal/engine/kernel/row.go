package kernel

import (
	"sync/atomic"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
)

// A RowKey names a kernel over one short row of evenly spaced numbers. One look-up
// stands for resolving the loop and planning, which cost more than such a row does.
type RowKey struct {
	Ufunc *ops.Ufunc // nil for a copy
	In    [2]ops.Operand
	Out   dtype.DType // of a copy
	Steps [3]int32    // the StepClass of each input, and then of the output, where 0 is contiguous
	Fold  bool        // combine the one input's elements, in the input's dtype
}

// A RowKernel is the kernel for a RowKey. Weak inputs have the dtypes of Loop.In.
type RowKernel struct {
	Loop  *ops.Loop
	Limit int // the most elements that one run may take
	key   RowKey
	code  *compiled
}

var rowKernels [1024]atomic.Pointer[RowKernel]

// AsRow locates the elements of a, if they are numbers in plain memory that lie evenly in C order.
func AsRow(a *core.Array) (row ir.Arg, ok bool) {
	row = ir.Arg{Ptr: a.Data(), Step: a.DType().ItemSize()}
	if ok = a.Is(core.CContiguous); !ok && a.NDim() == 1 {
		row.Step = a.Strides()[0]
		ok = row.Step != 0
	}
	return row, ok && !a.Is(core.Lazy) && !a.Is(core.Mapped) && a.DType().IsNumeric()
}

// StepClass is all that a row kernel knows of an array's step.
func StepClass(a *core.Array) int32 {
	if a.Is(core.CContiguous) {
		return int32(a.DType().ItemSize())
	}
	return ir.AnyStep
}

// Row returns the kernel for key. It fails as the ufunc would if no loop fits.
func Row(key *RowKey) *RowKernel {
	hash := uint64(key.In[0].DType.Num()<<10+key.In[1].DType.Num()<<5+key.Out.Num()) + uint64(key.Steps[0]>>1+3*(key.Steps[1]>>2)+key.Steps[2]>>4)<<16
	if key.Ufunc != nil {
		hash += uint64(key.Ufunc.ID+1) << 48
	}
	slot := &rowKernels[scramble(hash)>>32%uint64(len(rowKernels))]
	k := slot.Load()
	if k == nil || k.key != *key || k.code.level != cpu.Active {
		k = compileRow(*key)
		slot.Store(k)
	}
	return k
}

// Run runs the kernel on n elements, from 1 to Limit. The arguments are the inputs
// and then the output, which is either the very same as an input or apart from it.
func (k *RowKernel) Run(args []ir.Arg, n int) { k.code.run(args, 1, n) }

func compileRow(key RowKey) *RowKernel {
	var f formula
	k, mode, inputs, out, cost := &RowKernel{key: key}, ir.Map, 1, key.Out, 0
	load := func(i int, dt dtype.DType) ref {
		return f.push(term{kind: kindLoad, dtype: dt, operand: uint8(i), step: key.Steps[i]})
	}
	var result ref
	switch {
	case key.Ufunc == nil:
		result = load(0, key.In[0].DType)
	case key.Fold:
		k.Loop = key.Ufunc.Resolve([]ops.Operand{key.In[0], key.In[0]}, dtype.DType{}, dtype.SameKind).Folding()
		if mode = ir.Fold; key.Ufunc == ops.Add && key.In[0].DType.IsInexact() {
			mode = ir.Pairwise
		}
		result = f.fold(k.Loop, load(0, key.In[0].DType))
	default:
		inputs = key.Ufunc.In
		k.Loop = key.Ufunc.Resolve(key.In[:inputs], dtype.DType{}, dtype.SameKind)
		args := make([]ref, inputs)
		for i, in := range key.In[:inputs] {
			if in.Weak {
				in.DType = k.Loop.In[i]
			}
			args[i] = load(i, in.DType)
		}
		result = f.apply(k.Loop, 0, args...)
	}
	if k.Loop != nil {
		out, cost = k.Loop.Out[0], k.Loop.Cost
	}
	step := key.Steps[inputs]
	if step == 0 && !key.Fold {
		step = int32(out.ItemSize())
	}
	f.push(term{kind: kindStore, dtype: out, operand: uint8(inputs), step: step, args: [maxArgs]ref{result}})
	k.code, k.Limit = lookup(f.terms, mode), min(1<<15, int(100*tileNanos/slowdown()/float64(cost+1)))
	return k
}
