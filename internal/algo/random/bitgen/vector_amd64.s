#include "textflag.h"

#define SPLAT32(value, x, y) MOVL $value, AX; VMOVD AX, x; VPBROADCASTD x, y
#define SPLAT64(value, z) MOVQ $value, AX; VPBROADCASTQ AX, z

#define OUTPUT(hi, lo, offset) \
	VPXORQ    hi, lo, Z4;  \
	VPSRLQ    $58, hi, Z5; \
	VPRORVQ   Z5, Z4, Z4;  \
	VMOVDQU64 Z4, offset(DI)

// The low words multiply in 32-bit pieces. The sums of those have room for the pieces of the increment.
#define JUMP(hi, lo) \
	VPMULLQ  Z17, hi, hi;  \
	VPMULLQ  Z16, lo, Z4;  \
	VPSRLQ   $32, lo, Z5;  \
	VPMULUDQ Z18, lo, Z6;  \
	VPMULUDQ Z17, lo, lo;  \
	VPMULUDQ Z17, Z5, Z7;  \
	VPMULUDQ Z18, Z5, Z5;  \
	VPADDQ   Z20, lo, lo;  \
	VPADDQ   Z21, Z7, Z7;  \
	VPADDQ   Z19, Z4, Z4;  \
	VPADDQ   Z5, hi, hi;   \
	VPSRLQ   $32, lo, Z5;  \
	VPADDQ   Z5, Z7, Z7;   \
	VPANDQ   Z22, Z7, Z5;  \
	VPADDQ   Z5, Z6, Z6;   \
	VPSHUFD  $0xa0, Z6, K1, lo; \
	VPSRLQ   $32, Z7, Z7;  \
	VPSRLQ   $32, Z6, Z6;  \
	VPADDQ   Z4, hi, hi;   \
	VPADDQ   Z7, Z6, Z6;   \
	VPADDQ   Z6, hi, hi

// func pcgAVX512(dst *uint64, n int, l *lanes)
TEXT ·pcgAVX512(SB), NOSPLIT, $0-24
	MOVQ         dst+0(FP), DI
	MOVQ         n+8(FP), CX
	MOVQ         l+16(FP), SI
	VMOVDQU64    (SI), Z0
	VMOVDQU64    64(SI), Z1
	VMOVDQU64    128(SI), Z2
	VMOVDQU64    192(SI), Z3
	VPBROADCASTQ 256(SI), Z16 // the multiplier
	VPBROADCASTQ 264(SI), Z17
	VPSRLQ       $32, Z17, Z18
	VPBROADCASTQ 272(SI), Z19 // the increment
	VPBROADCASTQ 280(SI), Z20
	VPSRLQ       $32, Z20, Z21
	SPLAT64(0xffffffff, Z22)
	VPANDQ       Z22, Z20, Z20
	MOVL         $0xaaaa, AX
	KMOVW        AX, K1

loop:
	OUTPUT(Z0, Z2, 0)
	OUTPUT(Z1, Z3, 64)
	ADDQ $128, DI
	SUBQ $16, CX
	JLE  done
	JUMP(Z0, Z2)
	JUMP(Z1, Z3)
	JMP  loop

done:
	VMOVDQU64 Z1, 64(SI)
	VMOVDQU64 Z3, 192(SI)
	VZEROUPPER
	RET

#define STORE_UNITS \
	VCVTQQ2PD Z0, Z0;      \
	VMULPD    Z16, Z0, Z0; \
	VMOVUPD   Z0, (DI);    \
	ADDQ      $64, DI;     \
	SUBQ      $8, CX

// func unitsAVX512(x *float64, n int)
TEXT ·unitsAVX512(SB), NOSPLIT, $0-16
	MOVQ x+0(FP), DI
	MOVQ n+8(FP), CX
	SPLAT64(0x3ca0000000000000, Z16) // 2^-53

loop:
	VPSRLQ $11, (DI), Z0
	STORE_UNITS
	JG     loop
	VZEROUPPER
	RET

// func pairUnitsAVX512(x *float64, n int)
TEXT ·pairUnitsAVX512(SB), NOSPLIT, $0-16
	MOVQ x+0(FP), DI
	MOVQ n+8(FP), CX
	SPLAT64(0x3ca0000000000000, Z16)
	SPLAT64(0xffffffe0, Z17)

loop:
	VPSRLQ $38, (DI), Z1
	VPANDQ (DI), Z17, Z0
	VPSLLQ $21, Z0, Z0
	VPORQ  Z1, Z0, Z0
	STORE_UNITS
	JG     loop
	VZEROUPPER
	RET

// func twistAVX2(key, far *uint32, n int)
TEXT ·twistAVX2(SB), NOSPLIT, $0-24
	MOVQ key+0(FP), DI
	MOVQ far+8(FP), SI
	MOVQ n+16(FP), CX
	SPLAT32(0x80000000, X4, Y4)
	SPLAT32(0x9908b0df, X5, Y5)

loop:
	VPAND   (DI), Y4, Y0
	VPANDN  4(DI), Y4, Y1
	VPOR    Y1, Y0, Y0
	VPSLLD  $31, Y1, Y1
	VPSRAD  $31, Y1, Y1
	VPAND   Y5, Y1, Y1
	VPSRLD  $1, Y0, Y0
	VPXOR   (SI), Y1, Y1
	VPXOR   Y1, Y0, Y0
	VMOVDQU Y0, (DI)
	ADDQ    $32, DI
	ADDQ    $32, SI
	SUBQ    $8, CX
	JG      loop
	VZEROUPPER
	RET

// func temperAVX2(dst, key *uint32, n int)
TEXT ·temperAVX2(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ key+8(FP), SI
	MOVQ n+16(FP), CX
	SPLAT32(0x9d2c5680, X4, Y4)
	SPLAT32(0xefc60000, X5, Y5)

loop:
	VMOVDQU (SI), Y0
	VPSRLD  $11, Y0, Y1
	VPXOR   Y1, Y0, Y0
	VPSLLD  $7, Y0, Y1
	VPAND   Y4, Y1, Y1
	VPXOR   Y1, Y0, Y0
	VPSLLD  $15, Y0, Y1
	VPAND   Y5, Y1, Y1
	VPXOR   Y1, Y0, Y0
	VPSRLD  $18, Y0, Y1
	VPXOR   Y1, Y0, Y0
	VMOVDQU Y0, (DI)
	ADDQ    $32, DI
	ADDQ    $32, SI
	SUBQ    $8, CX
	JG      loop
	VZEROUPPER
	RET
