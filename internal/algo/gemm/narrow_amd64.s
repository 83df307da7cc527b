#include "go_asm.h"

// Each of these widens 16 weights to two vectors of float32. They start at address low, and
// the second half of them at high. x is the lower half of the register a.
#define BFLOAT16(low, high, x, a, b) VPMOVZXWD low, a; VPMOVZXWD high, b; VPSLLD $16, a, a; VPSLLD $16, b, b
#define FLOAT16(low, high, x, a, b) VCVTPH2PS low, a; VCVTPH2PS high, b
#define INT8(low, high, x, a, b) VPMOVSXBD low, a; VPMOVSXBD high, b; VCVTDQ2PS a, a; VCVTDQ2PS b, b
#define UINT8(low, high, x, a, b) VPMOVZXBD low, a; VPMOVZXBD high, b; VCVTDQ2PS a, a; VCVTDQ2PS b, b
#define HALVES(x, a, b) VEXTRACTI128 $1, a, X10; VCVTPH2PS x, a; VCVTPH2PS X10, b
#define E5M2(low, high, x, a, b) VPMOVZXBW low, a; VPSLLW $8, a, a; HALVES(x, a, b)

// As a float16 this is 256 times too small. Only the NaN carries into the top bit of the exponent.
#define E4M3FN(low, high, x, a, b) \
	VPMOVSXBW low, a; VPSLLW $7, a, a; VPANDN a, Y11, a; \
	VPADDW Y12, a, b; VPAND Y11, b, b; VPOR b, a, a; \
	HALVES(x, a, b); VMULPS Y13, a, a; VMULPS Y13, b, b

#define SPLAT(bits, x, y) MOVL $bits, AX; VMOVD AX, x; VPBROADCASTD x, y
#define ARGUMENTS \
	SPLAT(0x40004000, X11, Y11); SPLAT(0x00800080, X12, Y12); SPLAT(0x43800000, X13, Y13); \
	MOVQ l+0(FP), R13; MOVQ narrowLines_y(R13), DI; MOVQ narrowLines_x(R13), BX; \
	MOVQ narrowLines_lines(R13), R8; MOVQ narrowLines_line(R13), R9; MOVQ narrowLines_length(R13), R10; \
	MOVQ narrowLines_scaling(R13), DX

// GROUP leaves in Y4 to Y7 the 32 weights from element AX of the line at SI.
#define GROUP(widen, size) \
	widen((SI)(AX*size), (8*size)(SI)(AX*size), X4, Y4, Y5); \
	widen((16*size)(SI)(AX*size), (24*size)(SI)(AX*size), X6, Y6, Y7)

// Each way of applying the scales at R11 has a loop of its own, as a branch would cost as much as
// they do. Scales that stay the same in a loop are loaded before it.
#define UNSCALED
#define LOAD_ONE VBROADCASTSS (R11), Y8
#define BY_ONE VMULPS Y8, Y4, Y4; VMULPS Y8, Y5, Y5; VMULPS Y8, Y6, Y6; VMULPS Y8, Y7, Y7
#define BY_EACH_ONE LOAD_ONE; BY_ONE; ADDQ R12, R11
#define LOAD_GROUP VMOVUPS (R11)(AX*4), Y8; VMOVUPS 32(R11)(AX*4), Y14; VMOVUPS 64(R11)(AX*4), Y15
#define BY_GROUP VMULPS Y8, Y4, Y4; VMULPS Y14, Y5, Y5; VMULPS Y15, Y6, Y6; VMULPS 96(R11)(AX*4), Y7, Y7
#define BY_EACH_GROUP LOAD_GROUP; BY_GROUP

#define DOT_LOOP(label, scale, widen, size) \
label: \
	PREFETCHT0 1024(SI)(AX*size); \
	GROUP(widen, size); scale; \
	VFMADD231PS (BX)(AX*4), Y4, Y0; VFMADD231PS 32(BX)(AX*4), Y5, Y1; \
	VFMADD231PS 64(BX)(AX*4), Y6, Y2; VFMADD231PS 96(BX)(AX*4), Y7, Y3; \
	ADDQ $32, AX; CMPQ AX, R10; JLT label

// DOTS sums in the order of dotGo.
#define DOTS(widen, size) \
	ARGUMENTS; \
	MOVQ narrowLines_weights(R13), SI; MOVQ narrowLines_scales(R13), R11; MOVQ narrowLines_tail(R13), R12; \
line: \
	VXORPS X0, X0, X0; VXORPS X1, X1, X1; VXORPS X2, X2, X2; VXORPS X3, X3, X3; \
	XORL AX, AX; \
	CMPQ DX, $const_scaledAlong; JLT unscaled; JEQ along; \
	LOAD_ONE; DOT_LOOP(byLine, BY_ONE, widen, size); JMP summed; \
	DOT_LOOP(along, BY_EACH_GROUP, widen, size); JMP summed; \
	DOT_LOOP(unscaled, UNSCALED, widen, size); \
summed: \
	VADDPS Y2, Y0, Y0; VADDPS Y3, Y1, Y1; VADDPS Y1, Y0, Y0; \
	MOVQ narrowLines_tailBytes(R13), CX; \
vector: \
	CMPQ CX, $32; JLT fold; \
	VMOVUPS (R12), Y4; VFMADD231PS (BX)(AX*4), Y4, Y0; \
	ADDQ $32, R12; ADDQ $8, AX; SUBQ $32, CX; JMP vector; \
fold: \
	VEXTRACTF128 $1, Y0, X1; VADDPS X1, X0, X0; VHADDPS X0, X0, X0; VHADDPS X0, X0, X0; \
scalar: \
	SUBQ $4, CX; JLT done; \
	VMOVSS (R12), X4; VFMADD231SS (BX)(AX*4), X4, X0; \
	ADDQ $4, R12; INCQ AX; JMP scalar; \
done: \
	VMOVSS X0, (DI); \
	ADDQ $4, DI; ADDQ R9, SI; ADDQ narrowLines_scaleLine(R13), R11; DECQ R8; JNE line; \
	VZEROUPPER; \
	RET

#define ADD_LOOP(label, scale, widen, size) \
label: \
	GROUP(widen, size); scale; \
	VBROADCASTSS (BX)(CX*4), Y9; \
	VFMADD231PS Y4, Y9, Y0; VFMADD231PS Y5, Y9, Y1; VFMADD231PS Y6, Y9, Y2; VFMADD231PS Y7, Y9, Y3; \
	ADDQ R9, SI; INCQ CX; CMPQ CX, R8; JLT label

// ADD adds the lines to y in turn, each times its element of x.
#define ADD(widen, size) \
	ARGUMENTS; \
	MOVQ narrowLines_scaleLine(R13), R12; XORL AX, AX; \
group: \
	VMOVUPS (DI)(AX*4), Y0; VMOVUPS 32(DI)(AX*4), Y1; VMOVUPS 64(DI)(AX*4), Y2; VMOVUPS 96(DI)(AX*4), Y3; \
	MOVQ narrowLines_weights(R13), SI; MOVQ narrowLines_scales(R13), R11; XORL CX, CX; \
	CMPQ DX, $const_scaledAlong; JLT unscaled; JGT byLine; \
	LOAD_GROUP; ADD_LOOP(along, BY_GROUP, widen, size); JMP summed; \
	ADD_LOOP(byLine, BY_EACH_ONE, widen, size); JMP summed; \
	ADD_LOOP(unscaled, UNSCALED, widen, size); \
summed: \
	VMOVUPS Y0, (DI)(AX*4); VMOVUPS Y1, 32(DI)(AX*4); VMOVUPS Y2, 64(DI)(AX*4); VMOVUPS Y3, 96(DI)(AX*4); \
	ADDQ $32, AX; CMPQ AX, R10; JLT group; \
	VZEROUPPER; \
	RET

TEXT ·dotsBFloat16(SB), 0, $8-8
	DOTS(BFLOAT16, 2)

TEXT ·addBFloat16(SB), 0, $8-8
	ADD(BFLOAT16, 2)

TEXT ·dotsFloat16(SB), 0, $8-8
	DOTS(FLOAT16, 2)

TEXT ·addFloat16(SB), 0, $8-8
	ADD(FLOAT16, 2)

TEXT ·dotsFloat8E4M3FN(SB), 0, $8-8
	DOTS(E4M3FN, 1)

TEXT ·addFloat8E4M3FN(SB), 0, $8-8
	ADD(E4M3FN, 1)

TEXT ·dotsFloat8E5M2(SB), 0, $8-8
	DOTS(E5M2, 1)

TEXT ·addFloat8E5M2(SB), 0, $8-8
	ADD(E5M2, 1)

TEXT ·dotsInt8(SB), 0, $8-8
	DOTS(INT8, 1)

TEXT ·addInt8(SB), 0, $8-8
	ADD(INT8, 1)

TEXT ·dotsUint8(SB), 0, $8-8
	DOTS(UINT8, 1)

TEXT ·addUint8(SB), 0, $8-8
	ADD(UINT8, 1)
