#include "textflag.h"

#define ACCESS_VIOLATION 0xc0000005
#define IN_PAGE_ERROR    0xc0000006
#define CONTEXT_RSP      0x98
#define CONTEXT_RIP      0xf8
#define CALL_WITHIN      112 // of the start of a trampoline

// CX points at the addresses of an EXCEPTION_RECORD and a CONTEXT.
TEXT handler<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ 0(CX), AX
	MOVQ 8(CX), CX
	MOVL 0(AX), AX
	SUBL $ACCESS_VIOLATION, AX
	CMPL AX, $(IN_PAGE_ERROR-ACCESS_VIOLATION)
	JHI  next

	// The code is not Go's,
	MOVQ CONTEXT_RIP(CX), AX
	LEAQ runtime·text(SB), DX
	CMPQ AX, DX
	JCS  foreign
	LEAQ runtime·etext(SB), DX
	CMPQ AX, DX
	JCS  next

foreign:
	// and a trampoline called it.
	MOVQ CONTEXT_RSP(CX), R8
	MOVQ (R8), R8
	MOVQ R8, AX
	LEAQ ·enter(SB), DX
	SUBQ DX, AX
	CMPQ AX, $CALL_WITHIN
	JCS  generated
	MOVQ R8, AX
	LEAQ ·enterLarge(SB), DX
	SUBQ DX, AX
	CMPQ AX, $CALL_WITHIN
	JCC  next

generated:
	MOVQ R8, CONTEXT_RIP(CX)
	ADDQ $8, CONTEXT_RSP(CX)

next:
	XORL AX, AX // EXCEPTION_CONTINUE_SEARCH
	RET

TEXT ·faultHandler(SB), NOSPLIT, $0-8
	LEAQ handler<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET
