package jit

import (
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
)

// RunColumns runs the kernel of a vectorised loop on its block, as flow.KernelCall asks, at most
// part columns at a time. It calls pause between the parts.
func (p *Program) RunColumns(block []uint64, part int, pause func()) {
	var space [ir.MaxOperands]ir.Arg
	given := unsafe.Slice((*ir.Arg)(unsafe.Pointer(&block[ir.FirstArgWord])), p.Operands())
	args, done := space[:len(given)], (*uint64)(given[0].Ptr)
	defer func() { *done = 0 }()
	for cols := block[ir.ColsWord]; *done < cols && block[ir.StatusWord] == 0; *done += uint64(part) {
		if *done > 0 {
			pause()
		}
		for i, arg := range given {
			args[i] = ir.Arg{Ptr: unsafe.Add(arg.Ptr, int(*done)*arg.Step), Step: arg.Step}
		}
		block[ir.StatusWord] |= p.Run(args, 1, min(part, int(cols-*done)))
	}
}
