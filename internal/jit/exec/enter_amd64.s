#include "funcdata.h"

// Neither trampoline is NOSPLIT: the stack check is where the runtime preempts a
// goroutine that does little but run generated code.

TEXT ·enter(SB), 0, $1984-48
	NO_LOCAL_POINTERS
	MOVQ code+0(FP), AX
	MOVQ first+8(FP), DI
	MOVQ second+16(FP), SI
	MOVQ third+24(FP), R8
	MOVQ fourth+32(FP), R9
	LEAQ 63(SP), R15
	ANDQ $-64, R15
	CALL AX
	MOVQ AX, ret+40(FP)
	RET

TEXT ·enterLarge(SB), 0, $65472-48
	NO_LOCAL_POINTERS
	MOVQ code+0(FP), AX
	MOVQ first+8(FP), DI
	MOVQ second+16(FP), SI
	MOVQ third+24(FP), R8
	MOVQ fourth+32(FP), R9
	LEAQ 63(SP), R15
	ANDQ $-64, R15
	CALL AX
	MOVQ AX, ret+40(FP)
	RET
