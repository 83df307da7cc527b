#include "funcdata.h"

// Neither trampoline is NOSPLIT: the stack check is where the runtime preempts a
// goroutine that does little but run generated code. The scratch memory starts above the
// word at RSP, which holds the return address.

#define ENTER \
	NO_LOCAL_POINTERS; \
	MOVD code+0(FP), R4; \
	MOVD first+8(FP), R0; \
	MOVD second+16(FP), R1; \
	MOVD third+24(FP), R2; \
	MOVD fourth+32(FP), R3; \
	ADD  $64, RSP, R26; \
	AND  $-64, R26; \
	CALL (R4)

TEXT ·enter(SB), 0, $1984-48
	ENTER
	MOVD R0, ret+40(FP)
	RET

TEXT ·enterLarge(SB), 0, $65472-48
	ENTER
	MOVD R0, ret+40(FP)
	RET
