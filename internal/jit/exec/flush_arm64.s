//go:build unix

#include "textflag.h"

TEXT ·cacheType(SB), NOSPLIT, $0-8
	MRS  CTR_EL0, R0
	MOVD R0, ret+0(FP)
	RET

TEXT ·cleanData(SB), NOSPLIT, $0-24
	MOVD start+0(FP), R0
	MOVD end+8(FP), R1
	MOVD line+16(FP), R2

next:
	DC  CVAU, R0
	ADD R2, R0
	CMP R1, R0
	BLO next
	RET

TEXT ·invalidateInstructions(SB), NOSPLIT, $0-24
	MOVD start+0(FP), R0
	MOVD end+8(FP), R1
	MOVD line+16(FP), R2

next:
	WORD $0xD50B7520 // IC IVAU, R0, which Go's assembler lacks
	ADD  R2, R0
	CMP  R1, R0
	BLO  next
	RET

TEXT ·barrier(SB), NOSPLIT, $0-0
	DSB $0xB // ISH
	ISB $0xF
	RET
