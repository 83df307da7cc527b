#include "go_asm.h"

// Those kernels that have "Wide" in their names need AVX-512, and give the same bits as the others.

// GROUPS sums the products of CX bytes in four vectors, and leaves the first plus the third in Y0 and the others in Y1.
#define GROUPS \
group: \
	PREFETCHT0 1024(SI)(AX*1); PREFETCHT0 1088(SI)(AX*1); \
	VMOVUPS (SI)(AX*1), Y4; FMA (BX)(AX*1), Y4, Y0; \
	VMOVUPS 32(SI)(AX*1), Y5; FMA 32(BX)(AX*1), Y5, Y1; \
	VMOVUPS 64(SI)(AX*1), Y6; FMA 64(BX)(AX*1), Y6, Y2; \
	VMOVUPS 96(SI)(AX*1), Y7; FMA 96(BX)(AX*1), Y7, Y3; \
	ADDQ $128, AX; CMPQ AX, CX; JLT group; \
	ADD Y2, Y0, Y0; ADD Y3, Y1, Y1

#define WIDE_GROUPS \
group: \
	VMOVUPS (SI)(AX*1), Z4; FMA (BX)(AX*1), Z4, Z0; \
	VMOVUPS 64(SI)(AX*1), Z6; FMA 64(BX)(AX*1), Z6, Z2; \
	ADDQ $128, AX; CMPQ AX, CX; JLT group; \
	ADD Z2, Z0, Z0; VEXTRACTF64X4 $1, Z0, Y1

// DOTS stores at DI the dot products of R8 rows from SI, R9 bytes apart, with the
// vector at BX. Each has R10 bytes. dotsGo defines the order of the sum.
#define DOTS(groups) \
row: \
	VXORPS X0, X0, X0; VXORPS X1, X1, X1; VXORPS X2, X2, X2; VXORPS X3, X3, X3; \
	XORL AX, AX; \
	MOVQ R10, CX; ANDQ $-128, CX; JEQ vectors; \
	groups; \
	ADD Y1, Y0, Y0; \
vectors: \
	MOVQ R10, CX; ANDQ $-32, CX; JEQ scalars; \
vector: \
	CMPQ AX, CX; JGE fold; \
	VMOVUPS (SI)(AX*1), Y4; FMA (BX)(AX*1), Y4, Y0; \
	ADDQ $32, AX; JMP vector; \
fold: \
	VEXTRACTF128 $1, Y0, X1; ADD X1, X0, X0; FOLD; \
scalars: \
	CMPQ AX, R10; JGE done; \
	MOVE1 (SI)(AX*1), X4; FMA1 (BX)(AX*1), X4, X0; \
	ADDQ $SIZE, AX; JMP scalars; \
done: \
	MOVE1 X0, (DI); \
	ADDQ $SIZE, DI; ADDQ R9, SI; DECQ R8; JNE row; \
	VZEROUPPER; \
	RET

// COMBINE adds to the R10 bytes at DI each of R8 rows from SI,
// R9 bytes apart, times its weight at BX.
#define COMBINE \
group: \
	CMPQ R10, $128; JLT vector; \
	VMOVUPS (DI), Y0; VMOVUPS 32(DI), Y1; VMOVUPS 64(DI), Y2; VMOVUPS 96(DI), Y3; \
	MOVQ SI, DX; XORL AX, AX; \
row: \
	BROADCAST (BX)(AX*SIZE), Y4; \
	FMA (DX), Y4, Y0; FMA 32(DX), Y4, Y1; FMA 64(DX), Y4, Y2; FMA 96(DX), Y4, Y3; \
	ADDQ R9, DX; INCQ AX; CMPQ AX, R8; JLT row; \
	VMOVUPS Y0, (DI); VMOVUPS Y1, 32(DI); VMOVUPS Y2, 64(DI); VMOVUPS Y3, 96(DI); \
	ADDQ $128, DI; ADDQ $128, SI; SUBQ $128, R10; JMP group; \
vector: \
	CMPQ R10, $32; JLT scalar; SUBQ $32, R10; \
	VMOVUPS (DI), Y0; MOVQ SI, DX; XORL AX, AX; \
term: \
	BROADCAST (BX)(AX*SIZE), Y4; FMA (DX), Y4, Y0; \
	ADDQ R9, DX; INCQ AX; CMPQ AX, R8; JLT term; \
	VMOVUPS Y0, (DI); \
	ADDQ $32, DI; ADDQ $32, SI; JMP vector; \
scalar: \
	SUBQ $SIZE, R10; JLT done; \
	MOVE1 (DI), X0; MOVQ SI, DX; XORL AX, AX; \
single: \
	MOVE1 (BX)(AX*SIZE), X4; FMA1 (DX), X4, X0; \
	ADDQ R9, DX; INCQ AX; CMPQ AX, R8; JLT single; \
	MOVE1 X0, (DI); \
	ADDQ $SIZE, DI; ADDQ $SIZE, SI; JMP scalar; \
done: \
	VZEROUPPER; \
	RET

// WIDE_COMBINE is COMBINE in eight vectors at a time, and then in four under the masks K1 to K4.
#define EIGHT(do) do(0, Z0); do(64, Z1); do(128, Z2); do(192, Z3); do(256, Z4); do(320, Z5); do(384, Z6); do(448, Z7)
#define GET(offset, x) VMOVUPS offset(DI), x
#define TERM(offset, x) FMA offset(DX), Z8, x
#define SET(offset, x) VMOVUPS x, offset(DI)
#define MASKED(do) do(0, K1, Z0); do(64, K2, Z1); do(128, K3, Z2); do(192, K4, Z3)
#define GET_SOME(offset, k, x) MOVE offset(DI), k, x
#define TERM_SOME(offset, k, x) FMA offset(DX), Z8, k, x
#define SET_SOME(offset, k, x) MOVE x, k, offset(DI)
#define WIDE_COMBINE(shift) \
group: \
	CMPQ R10, $512; JLT rest; \
	EIGHT(GET); \
	MOVQ SI, DX; XORL AX, AX; \
row: \
	BROADCAST (BX)(AX*SIZE), Z8; EIGHT(TERM); \
	ADDQ R9, DX; INCQ AX; CMPQ AX, R8; JLT row; \
	EIGHT(SET); \
	ADDQ $512, DI; ADDQ $512, SI; SUBQ $512, R10; JMP group; \
rest: \
	TESTQ R10, R10; JLE done; \
	MOVQ R10, CX; SHRQ $shift, CX; MOVQ $-1, AX; BZHIQ CX, AX, AX; KMOVQ AX, K1; \
	KSHIFTRQ $(64/SIZE), K1, K2; KSHIFTRQ $(128/SIZE), K1, K3; KSHIFTRQ $(192/SIZE), K1, K4; \
	VXORPS X0, X0, X0; VXORPS X1, X1, X1; VXORPS X2, X2, X2; VXORPS X3, X3, X3; \
	MASKED(GET_SOME); \
	MOVQ SI, DX; XORL AX, AX; \
term: \
	BROADCAST (BX)(AX*SIZE), Z8; MASKED(TERM_SOME); \
	ADDQ R9, DX; INCQ AX; CMPQ AX, R8; JLT term; \
	MASKED(SET_SOME); \
	ADDQ $256, DI; ADDQ $256, SI; SUBQ $256, R10; JMP rest; \
done: \
	VZEROUPPER; \
	RET

// CROSS stores at DI two vectors: the sums of the products of the R10 bytes at SI, a multiple
// of 64, with those at BX, and with those swapped in pairs. crossGo defines their order.
#define CROSS(swap, order) \
	MOVQ sums+0(FP), DI; MOVQ x+8(FP), SI; MOVQ y+16(FP), BX; MOVQ bytes+24(FP), R10; \
	VXORPS X0, X0, X0; VXORPS X1, X1, X1; VXORPS X2, X2, X2; VXORPS X3, X3, X3; \
	XORL AX, AX; \
group: \
	VMOVUPS (SI)(AX*1), Y4; VMOVUPS (BX)(AX*1), Y5; FMA Y5, Y4, Y0; swap $order, Y5, Y5; FMA Y5, Y4, Y1; \
	VMOVUPS 32(SI)(AX*1), Y6; VMOVUPS 32(BX)(AX*1), Y7; FMA Y7, Y6, Y2; swap $order, Y7, Y7; FMA Y7, Y6, Y3; \
	ADDQ $64, AX; CMPQ AX, R10; JLT group; \
	ADD Y2, Y0, Y0; ADD Y3, Y1, Y1; VMOVUPS Y0, (DI); VMOVUPS Y1, 32(DI); \
	VZEROUPPER; \
	RET

#define ARGUMENTS \
	MOVQ y+0(FP), DI; MOVQ a+8(FP), SI; MOVQ x+16(FP), BX; \
	MOVQ rows+24(FP), R8; MOVQ stride+32(FP), R9; MOVQ bytes+40(FP), R10

// PAIR loads 16 bytes from each of two rows into the halves of a register.
#define PAIR(low, high, x, y) VMOVUPS low, x; VINSERTF128 $1, high, y, y

#define TRANSPOSE_ARGUMENTS \
	MOVQ dst+0(FP), DI; MOVQ src+8(FP), SI; \
	MOVQ dstStride+16(FP), R8; MOVQ srcStride+24(FP), R9; MOVQ steps+32(FP), CX; \
	LEAQ (R9)(R9*2), R10

#include "float32_amd64.h"

TEXT ·dots32(SB), 0, $8-48
	ARGUMENTS
	DOTS(GROUPS)

TEXT ·dotsWide32(SB), 0, $8-48
	ARGUMENTS
	DOTS(WIDE_GROUPS)

TEXT ·combineWide32(SB), 0, $8-48
	ARGUMENTS
	WIDE_COMBINE(2)

TEXT ·combine32(SB), 0, $8-48
	ARGUMENTS
	COMBINE

TEXT ·cross32(SB), 0, $8-32
	CROSS(VPERMILPS, 0xB1)

TEXT ·transpose32(SB), 0, $8-40
	TRANSPOSE_ARGUMENTS
	LEAQ (SI)(R9*4), BX

step:
	PAIR((SI), (BX), X0, Y0)
	PAIR((SI)(R9*1), (BX)(R9*1), X1, Y1)
	PAIR((SI)(R9*2), (BX)(R9*2), X2, Y2)
	PAIR((SI)(R10*1), (BX)(R10*1), X3, Y3)
	VUNPCKLPS Y1, Y0, Y4
	VUNPCKHPS Y1, Y0, Y5
	VUNPCKLPS Y3, Y2, Y6
	VUNPCKHPS Y3, Y2, Y7
	VUNPCKLPD Y6, Y4, Y0
	VUNPCKHPD Y6, Y4, Y1
	VUNPCKLPD Y7, Y5, Y2
	VUNPCKHPD Y7, Y5, Y3
	VMOVUPS   Y0, (DI)
	VMOVUPS   Y1, (DI)(R8*1)
	LEAQ      (DI)(R8*2), DI
	VMOVUPS   Y2, (DI)
	VMOVUPS   Y3, (DI)(R8*1)
	LEAQ      (DI)(R8*2), DI
	ADDQ      $16, SI
	ADDQ      $16, BX
	DECQ      CX
	JNE       step
	VZEROUPPER
	RET

#include "float64_amd64.h"

TEXT ·dots64(SB), 0, $8-48
	ARGUMENTS
	DOTS(GROUPS)

TEXT ·dotsWide64(SB), 0, $8-48
	ARGUMENTS
	DOTS(WIDE_GROUPS)

TEXT ·combineWide64(SB), 0, $8-48
	ARGUMENTS
	WIDE_COMBINE(3)

TEXT ·combine64(SB), 0, $8-48
	ARGUMENTS
	COMBINE

TEXT ·cross64(SB), 0, $8-32
	CROSS(VPERMILPD, 5)

// spreadNarrow64 adds the R10 bytes at DI to each of R8 rows from SI, R9 bytes apart, times its weight at BX.
TEXT ·spreadNarrow64(SB), 0, $8-48
	ARGUMENTS
	MOVQ R10, CX
	ANDQ $-32, CX

row:
	BROADCAST (BX), Y4
	XORL      AX, AX
	TESTQ     CX, CX
	JEQ       scalar

vector:
	VMOVUPS (SI)(AX*1), Y0
	FMA     (DI)(AX*1), Y4, Y0
	VMOVUPS Y0, (SI)(AX*1)
	ADDQ    $32, AX
	CMPQ    AX, CX
	JLT     vector

scalar:
	CMPQ  AX, R10
	JGE   next
	MOVE1 (SI)(AX*1), X0
	FMA1  (DI)(AX*1), X4, X0
	MOVE1 X0, (SI)(AX*1)
	ADDQ  $8, AX
	JMP   scalar

next:
	ADDQ $8, BX
	ADDQ R9, SI
	DECQ R8
	JNE  row
	VZEROUPPER
	RET

TEXT ·spreadWide64(SB), 0, $8-48
	ARGUMENTS
	MOVQ    R10, CX
	ANDQ    $-64, CX
	ANDQ    $63, R10
	SHRQ    $3, R10
	MOVQ    $-1, AX
	BZHIQ   R10, AX, AX
	KMOVW   AX, K1
	VMOVUPD.Z (DI)(CX*1), K1, Z1

row:
	BROADCAST (BX), Z4
	XORL      AX, AX
	TESTQ     CX, CX
	JEQ       rest

vector:
	VMOVUPS (SI)(AX*1), Z0
	FMA     (DI)(AX*1), Z4, Z0
	VMOVUPS Z0, (SI)(AX*1)
	ADDQ    $64, AX
	CMPQ    AX, CX
	JLT     vector

rest:
	VMOVUPD.Z (SI)(AX*1), K1, Z0
	FMA       Z1, Z4, Z0
	VMOVUPD   Z0, K1, (SI)(AX*1)
	ADDQ      $8, BX
	ADDQ      R9, SI
	DECQ      R8
	JNE       row
	VZEROUPPER
	RET

TEXT ·transpose64(SB), 0, $8-40
	TRANSPOSE_ARGUMENTS

step:
	PAIR((SI), (SI)(R9*2), X0, Y0)
	PAIR((SI)(R9*1), (SI)(R10*1), X1, Y1)
	VUNPCKLPD Y1, Y0, Y2
	VUNPCKHPD Y1, Y0, Y3
	VMOVUPS   Y2, (DI)
	VMOVUPS   Y3, (DI)(R8*1)
	LEAQ      (DI)(R8*2), DI
	ADDQ      $16, SI
	DECQ      CX
	JNE       step
	VZEROUPPER
	RET

// A band of 32 elements of one column is carried in Y0 to Y7 from each rotation to the next.
#define BAND(do) do(0, Y0); do(32, Y1); do(64, Y2); do(96, Y3); do(128, Y4); do(160, Y5); do(192, Y6); do(224, Y7)
#define TAKE(offset, x) VMOVUPS offset(DX), x
#define PUT(offset, x) VMOVUPS x, offset(DX)
#define ROTATE(offset, x) \
	VMOVUPS offset(AX), Y10; \
	MUL x, Y8, Y11; FMA Y10, Y9, Y11; VMOVUPS Y11, offset(DX); \
	MUL Y10, Y8, Y10; VFNMADD213PD Y10, Y9, x
#define COLUMN(field) MOVLQSX field(SI), AX; IMULQ R8, AX; ADDQ DI, AX

TEXT ·rotate64(SB), 0, $8-32
	MOVQ band+0(FP), DI
	MOVQ stride+8(FP), R8
	MOVQ rotations+16(FP), SI
	MOVQ n+24(FP), CX
	COLUMN(Rotation_I)

take:
	MOVQ AX, DX
	BAND(TAKE)

turn:
	COLUMN(Rotation_J)
	BROADCAST Rotation_Cos(SI), Y8
	BROADCAST Rotation_Sin(SI), Y9
	BAND(ROTATE)
	MOVQ AX, DX
	DECQ CX
	JEQ  done
	ADDQ $Rotation__size, SI
	COLUMN(Rotation_I)
	CMPQ AX, DX
	JEQ  turn
	BAND(PUT)
	JMP  take

done:
	BAND(PUT)
	VZEROUPPER
	RET

// REFLECT turns the elements x, y and z of three columns, given v1, v2 and tau and two spare registers.
#define REFLECT(x, y, z, sum, spare, v1, v2, tau) \
	MUL y, v1, sum; MUL z, v2, spare; ADD sum, x, sum; ADD spare, sum, sum; MUL tau, sum, sum; \
	VSUBPD sum, x, x; \
	MUL sum, v1, spare; VSUBPD spare, y, y; \
	MUL sum, v2, spare; VSUBPD spare, z, z

TEXT ·reflect64(SB), 0, $8-48
	MOVQ      x+0(FP), DI
	MOVQ      stride+8(FP), R8
	MOVQ      n+16(FP), CX
	BROADCAST v1+24(FP), Y5
	BROADCAST v2+32(FP), Y6
	BROADCAST tau+40(FP), Y7

four:
	VMOVUPS (DI), Y0
	VMOVUPS (DI)(R8*1), Y1
	VMOVUPS (DI)(R8*2), Y2
	REFLECT(Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7)
	VMOVUPS Y0, (DI)
	VMOVUPS Y1, (DI)(R8*1)
	VMOVUPS Y2, (DI)(R8*2)
	ADDQ    $32, DI
	SUBQ    $4, CX
	JNE     four
	VZEROUPPER
	RET

TEXT ·reflectWide64(SB), 0, $8-48
	MOVQ      x+0(FP), DI
	MOVQ      stride+8(FP), R8
	MOVQ      n+16(FP), CX
	BROADCAST v1+24(FP), Z5
	BROADCAST v2+32(FP), Z6
	BROADCAST tau+40(FP), Z7
	JMP       test

eight:
	VMOVUPS (DI), Z0
	VMOVUPS (DI)(R8*1), Z1
	VMOVUPS (DI)(R8*2), Z2
	REFLECT(Z0, Z1, Z2, Z3, Z4, Z5, Z6, Z7)
	VMOVUPS Z0, (DI)
	VMOVUPS Z1, (DI)(R8*1)
	VMOVUPS Z2, (DI)(R8*2)
	ADDQ    $64, DI
	SUBQ    $8, CX

test:
	CMPQ      CX, $8
	JGT       eight
	MOVL      $-1, AX
	BZHIL     CX, AX, AX
	KMOVW     AX, K1
	VMOVUPD.Z (DI), K1, Z0
	VMOVUPD.Z (DI)(R8*1), K1, Z1
	VMOVUPD.Z (DI)(R8*2), K1, Z2
	REFLECT(Z0, Z1, Z2, Z3, Z4, Z5, Z6, Z7)
	VMOVUPD   Z0, K1, (DI)
	VMOVUPD   Z1, K1, (DI)(R8*1)
	VMOVUPD   Z2, K1, (DI)(R8*2)
	VZEROUPPER
	RET
