#define ARGUMENTS \
	MOVQ         x+0(FP), DI;        \
	MOVQ         stride+8(FP), R8;   \
	MOVQ         n+16(FP), CX;       \
	MOVQ         factors+24(FP), SI; \
	VMOVUPD      (SI), Y5;           \
	VMOVUPD      32(SI), Y6;         \
	VBROADCASTSD 64(SI), Y7

TEXT ·rotatePairs(SB), 0, $8-32
	ARGUMENTS

pair:
	VMOVUPD     (DI), Y0
	VPERM2F128  $1, Y0, Y0, Y1
	VMULPD      Y0, Y7, Y0
	VPERMILPD   $5, Y1, Y2
	VFMADD231PD Y1, Y5, Y0
	VFMADD231PD Y2, Y6, Y0
	VMOVUPD     Y0, (DI)
	ADDQ        R8, DI
	DECQ        CX
	JNE         pair
	VZEROUPPER
	RET

TEXT ·rotateLines(SB), 0, $8-32
	ARGUMENTS

two:
	VMOVUPD      (DI), Y0
	VMOVUPD      (DI)(R8*1), Y1
	VMULPD       Y0, Y7, Y2
	VMULPD       Y1, Y7, Y3
	VFMADD231PD  Y1, Y5, Y2
	VFNMADD231PD Y0, Y5, Y3
	VPERMILPD    $5, Y0, Y0
	VPERMILPD    $5, Y1, Y1
	VFMADD231PD  Y1, Y6, Y2
	VFMADD231PD  Y0, Y6, Y3
	VMOVUPD      Y2, (DI)
	VMOVUPD      Y3, (DI)(R8*1)
	ADDQ         $32, DI
	DECQ         CX
	JNE          two
	VZEROUPPER
	RET
