package kernel

import (
	"sync"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/ops"
)

// An Element is the memory of one native number or time, padded with zeros.
type Element [2]uint64

// scratch holds operands, since what a kernel reads cannot stay on the stack.
var scratch = sync.Pool{New: func() any { return new([maxArgs + 1]Element) }}

// Scalar runs a loop that has one result on single elements of its input dtypes.
func Scalar(loop *ops.Loop, in ...Element) Element {
	memory := scratch.Get().(*[maxArgs + 1]Element)
	defer scratch.Put(memory)
	var args [maxArgs + 1]ir.Arg
	for i, x := range in {
		memory[i], args[i] = x, ir.Arg{Ptr: unsafe.Pointer(&memory[i]), Step: loop.In[i].ItemSize()}
	}
	out := len(in)
	memory[out], args[out] = Element{}, ir.Arg{Ptr: unsafe.Pointer(&memory[out]), Step: loop.Out[0].ItemSize()}
	findShortcut(loop, 0).run(args[:out+1], 1, 1)
	return memory[out]
}
