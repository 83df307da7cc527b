package exec

import "github.com/numjit/numjit/internal/jit/target/arm64/a64"

// sumCode adds what the first argument points to and the other three, through the last word of its scratch memory.
func sumCode(scratch int) []byte {
	var a a64.Assembler
	x0, x1, x2, x3 := a64.Reg(0), a64.Reg(1), a64.Reg(2), a64.Reg(3)
	last := a.Reach(a64.Str, a64.Mem(a64.Reg(26), scratch-8), a64.Reg(27))
	a.Emit(a64.Str, x1, last)
	a.Emit(a64.Ldr, x0, a64.Mem(x0, 0))
	a.Emit(a64.Ldr, x1, last)
	for _, x := range []a64.Operand{x1, x2, x3} {
		a.Emit(a64.Add, x0, x0, x)
	}
	a.Emit(a64.Ret)
	return a.Finish()
}
