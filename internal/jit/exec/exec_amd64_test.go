package exec

import "github.com/numjit/numjit/internal/jit/target/amd64/x86"

// sumCode adds *RDI, RSI, R8 and R9, through the last word of its scratch memory.
func sumCode(scratch int) []byte {
	var a x86.Assembler
	last := x86.Mem(x86.R15, int32(scratch-8))
	a.Emit(x86.Mov, 8, last, x86.RSI)
	a.Emit(x86.Mov, 8, x86.R14, x86.Mem(x86.RDI, 0))
	a.Emit(x86.Add, 8, last, x86.R14)
	a.Emit(x86.Lea, 8, x86.RAX, x86.Indexed(x86.R8, x86.R9, 1, 0))
	a.Emit(x86.Add, 8, x86.RAX, last)
	a.Emit(x86.Ret, 0)
	return a.Finish()
}
