package arrays

import (
	"encoding/binary"
	"unsafe"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/base/lru"
	"github.com/numjit/numjit/internal/jit"
	"github.com/numjit/numjit/internal/jit/ir"
)

// programs spares the bridges and the versions of a loop from compiling the same kernels again.
var programs lru.Cache[string, *jit.Program]

func compile(k *ir.Kernel) *jit.Program {
	level := cpu.Active
	key := []byte{byte(level), byte(k.Mode), byte(k.Lanes), byte(len(k.Operands))}
	add := func(numbers ...int64) {
		for _, n := range numbers {
			key = binary.AppendVarint(key, n)
		}
	}
	for _, operand := range k.Operands {
		add(int64(operand.Size), int64(operand.Step))
	}
	for _, t := range []*ir.Trace{k.Body, k.Combine, k.Finish} {
		if t == nil {
			continue
		}
		add(int64(len(t.Insts)), int64(len(t.Tables)))
		for _, in := range t.Insts {
			add(int64(in.Op), int64(in.Type), int64(in.Operand), int64(in.A), int64(in.B), int64(in.C), int64(in.Imm))
		}
		for _, table := range t.Tables { // a program keeps its tables, so their addresses tell them apart
			add(int64(uintptr(unsafe.Pointer(&table[0]))))
		}
	}
	const leastBytes = 4096 // a page of code
	own := *k               // the program must not keep the plan
	return programs.Get(string(key), func() (*jit.Program, int) { return jit.Compile(&own, level), leastBytes + 16*len(key) })
}
