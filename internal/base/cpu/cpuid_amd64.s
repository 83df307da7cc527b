#include "textflag.h"

// func featureBits() uint32
TEXT ·featureBits(SB), NOSPLIT, $0-4
	MOVL $1, AX
	XORL CX, CX
	CPUID
	MOVL CX, ret+0(FP)
	RET
