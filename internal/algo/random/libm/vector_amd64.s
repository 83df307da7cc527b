#include "textflag.h"

#define CONSTANT(i) (8*i)(BX)

// LINE sets z to r times one constant, plus the next.
#define LINE(i, j, z) VMULPD.BCST CONSTANT(i), Z3, z; VADDPD.BCST CONSTANT(j), z, z

#define GATHER(offset, z) KXNORB K0, K0, K1; VPXORQ z, z, z; VGATHERQPD offset(DX)(Z2*8), K1, z

// func logsAVX512(dst, x *float64, n int, start uint64, constants *float64)
TEXT ·logsAVX512(SB), NOSPLIT, $0-40
	MOVQ         dst+0(FP), DI
	MOVQ         x+8(FP), SI
	MOVQ         n+16(FP), CX
	VPBROADCASTQ start+24(FP), Z16
	MOVQ         constants+32(FP), BX
	LEAQ         ·logTable(SB), DX

loop:
	VMOVDQU64 (SI), Z0
	VPSUBQ    Z16, Z0, Z2
	VPSRAQ    $52, Z2, Z1
	VPSLLQ    $52, Z1, Z3
	VPSUBQ    Z3, Z0, Z0  // m
	VCVTQQ2PD Z1, Z1      // k
	VPSLLQ    $12, Z2, Z2
	VPSRLQ    $57, Z2, Z2
	VPADDQ    Z2, Z2, Z3
	VPADDQ    Z3, Z2, Z2  // the entry, in words
	GATHER(0, Z3)
	GATHER(8, Z4)
	GATHER(16, Z5)

	VFMADD213PD.BCST CONSTANT(0), Z0, Z3 // r, which is exact
	VMULPD.BCST      CONSTANT(1), Z1, Z0
	VADDPD           Z0, Z4, Z4
	VADDPD           Z3, Z4, Z0          // hi
	VSUBPD           Z0, Z4, Z4
	VADDPD           Z3, Z4, Z4
	VMULPD.BCST      CONSTANT(2), Z1, Z1
	VADDPD           Z5, Z1, Z1
	VADDPD           Z4, Z1, Z1          // lo, but for the series

	VMULPD      Z3, Z3, Z2 // r²
	VMULPD.BCST CONSTANT(3), Z2, Z4
	LINE(4, 5, Z5)
	VADDPD      Z5, Z4, Z4
	VMULPD      Z2, Z2, Z5
	VMULPD      Z5, Z4, Z4
	LINE(6, 7, Z5)
	LINE(8, 9, Z6)
	VMULPD      Z2, Z5, Z5
	VADDPD      Z6, Z5, Z5
	VADDPD      Z5, Z4, Z4 // the series
	VMULPD      Z3, Z2, Z2
	VMULPD      Z2, Z4, Z4
	VADDPD      Z4, Z1, Z1
	VMULPD.BCST CONSTANT(10), Z3, Z2
	VMULPD      Z3, Z2, Z2
	VADDPD      Z2, Z1, Z1
	VADDPD      Z1, Z0, Z0
	VMOVUPD     Z0, (DI)

	ADDQ $64, SI
	ADDQ $64, DI
	SUBQ $8, CX
	JG   loop
	VZEROUPPER
	RET
