#include "textflag.h"

// KEEP adds Z16 to the lanes K1 of Z0, and appends them to the AX integers at DI.
#define KEEP \
	VPADDQ        Z16, Z0, Z0;    \
	VPCOMPRESSQ.Z Z0, K1, Z1;     \
	VMOVDQU64     Z1, (DI)(AX*8); \
	KMOVB         K1, DX;         \
	POPCNTL       DX, DX;         \
	ADDQ          DX, AX;         \
	ADDQ          $32, SI;        \
	SUBQ          $8, CX

// func keepMaskedAVX512(dst *uint64, words *uint32, n int, low, mask, limit uint64) int
TEXT ·keepMaskedAVX512(SB), NOSPLIT, $0-56
	MOVQ         dst+0(FP), DI
	MOVQ         words+8(FP), SI
	MOVQ         n+16(FP), CX
	VPBROADCASTQ low+24(FP), Z16
	VPBROADCASTQ mask+32(FP), Z17
	VPBROADCASTQ limit+40(FP), Z18
	XORL         AX, AX

loop:
	VPMOVZXDQ (SI), Z0
	VPANDQ    Z17, Z0, Z0
	VPCMPUQ   $2, Z18, Z0, K1 // at most
	KEEP
	JG        loop
	MOVQ      AX, ret+48(FP)
	VZEROUPPER
	RET

// func keepScaledAVX512(dst *uint64, words *uint32, n int, low, scale, threshold uint64) int
TEXT ·keepScaledAVX512(SB), NOSPLIT, $0-56
	MOVQ         dst+0(FP), DI
	MOVQ         words+8(FP), SI
	MOVQ         n+16(FP), CX
	VPBROADCASTQ low+24(FP), Z16
	VPBROADCASTQ scale+32(FP), Z17
	VPBROADCASTQ threshold+40(FP), Z18
	XORL         AX, AX

loop:
	VPMOVZXDQ (SI), Z0
	VPMULUDQ  Z17, Z0, Z0
	VPSLLQ    $32, Z0, Z1
	VPCMPUQ   $5, Z18, Z1, K1 // at least
	VPSRLQ    $32, Z0, Z0
	KEEP
	JG        loop
	MOVQ      AX, ret+48(FP)
	VZEROUPPER
	RET

// func placeAVX2(x *float64, n int, loc, scale float64)
TEXT ·placeAVX2(SB), NOSPLIT, $0-32
	MOVQ         x+0(FP), DI
	MOVQ         n+8(FP), CX
	VBROADCASTSD loc+16(FP), Y1
	VBROADCASTSD scale+24(FP), Y2

loop:
	VMULPD  (DI), Y2, Y0
	VADDPD  Y0, Y1, Y0
	VMOVUPD Y0, (DI)
	ADDQ    $32, DI
	SUBQ    $4, CX
	JG      loop
	VZEROUPPER
	RET

// func polarFactorsAVX2(logs, squares *float64, n int)
TEXT ·polarFactorsAVX2(SB), NOSPLIT, $0-24
	MOVQ         logs+0(FP), DI
	MOVQ         squares+8(FP), SI
	MOVQ         n+16(FP), CX
	MOVQ         $0xc000000000000000, AX // -2
	VMOVQ        AX, X1
	VBROADCASTSD X1, Y1

loop:
	VMULPD  (DI), Y1, Y0
	VDIVPD  (SI), Y0, Y0
	VSQRTPD Y0, Y0
	VMOVUPD Y0, (DI)
	ADDQ    $32, DI
	ADDQ    $32, SI
	SUBQ    $4, CX
	JG      loop
	VZEROUPPER
	RET
