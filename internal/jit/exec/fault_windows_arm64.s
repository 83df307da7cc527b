#include "textflag.h"

#define ACCESS_VIOLATION 0xc0000005
#define IN_PAGE_ERROR    0xc0000006
#define CONTEXT_LR       0xf8
#define CONTEXT_PC       0x108
#define CALL_WITHIN      112 // of the start of a trampoline

// R0 points at the addresses of an EXCEPTION_RECORD and a CONTEXT.
TEXT handler<>(SB), NOSPLIT|NOFRAME, $0
	MOVD  8(R0), R1
	MOVD  0(R0), R0
	MOVWU 0(R0), R0
	MOVD  $ACCESS_VIOLATION, R2
	SUB   R2, R0
	CMP   $(IN_PAGE_ERROR-ACCESS_VIOLATION), R0
	BHI   next

	// The code is not Go's,
	MOVD CONTEXT_PC(R1), R0
	MOVD $runtime·text(SB), R2
	CMP  R2, R0
	BLO  foreign
	MOVD $runtime·etext(SB), R2
	CMP  R2, R0
	BLO  next

foreign:
	// and a trampoline called it.
	MOVD CONTEXT_LR(R1), R3
	MOVD $·enter(SB), R2
	SUB  R2, R3, R0
	CMP  $CALL_WITHIN, R0
	BLO  generated
	MOVD $·enterLarge(SB), R2
	SUB  R2, R3, R0
	CMP  $CALL_WITHIN, R0
	BHS  next

generated:
	MOVD R3, CONTEXT_PC(R1)

next:
	MOVD ZR, R0 // EXCEPTION_CONTINUE_SEARCH
	RET

TEXT ·faultHandler(SB), NOSPLIT, $0-8
	MOVD $handler<>(SB), R0
	MOVD R0, ret+0(FP)
	RET
