// DI is where the next result goes, and R8 the room that is left. BX is the mask, of which
// R9 bytes make whole blocks and R10 are done. AX has a bit for each byte of the block at hand.

// BLOCKS runs each vector of a block with some true byte, or single for each of very few.
#define BLOCKS(single, vectors) \
	MOVQ dst+0(FP), DI; MOVQ room+16(FP), R8; MOVQ mask_base+24(FP), BX; MOVQ mask_len+32(FP), R9; \
	ANDQ $-64, R9; XORL R10, R10; MOVQ $-1, R11; \
block: \
	CMPQ R10, R9; JGE done; \
	VMOVDQU64 (BX)(R10*1), Z0; VPTESTMB Z0, Z0, K1; KMOVQ K1, AX; \
	POPCNTQ AX, CX; JEQ next; \
	CMPQ CX, R8; JGT done; \
	SUBQ CX, R8; \
	CMPQ CX, $4; JGT dense; \
sparse: \
	TZCNTQ AX, DX; ADDQ R10, DX; single; \
	BLSRQ AX, AX; JNE sparse; \
	JMP next; \
dense: \
	vectors; \
next: \
	ADDQ $64, R10; JMP block; \
done: \
	MOVQ room+16(FP), AX; SUBQ R8, AX; \
	MOVQ R10, done+48(FP); MOVQ AX, count+56(FP); \
	VZEROUPPER; \
	RET

// PACK stores the lanes of Z0 whose bits are set in DX.
#define PACK(compress, store, size) \
	KMOVW DX, K1; compress Z0, K1, Z0; \
	POPCNTL DX, DX; BZHIL DX, R11, CX; KMOVW CX, K2; \
	store Z0, K2, (DI); LEAQ (DI)(DX*size), DI

#define PACK8 MOVBLZX AX, DX; SHRQ $8, AX; PACK(VPCOMPRESSQ, VMOVDQU64, 8)
#define FOUR(do) do; do; do; do

#define ONE_POSITION ADDQ SI, DX; MOVQ DX, (DI); ADDQ $8, DI
#define EIGHT_POSITIONS VMOVDQA64 Z1, Z0; VPADDQ Z3, Z1, Z1; PACK8
#define POSITIONS LEAQ (SI)(R10*1), DX; VPBROADCASTQ DX, Z1; VPADDQ Z2, Z1, Z1; FOUR(EIGHT_POSITIONS); FOUR(EIGHT_POSITIONS)

TEXT ·listWords(SB), 0, $8-64
	MOVQ         first+8(FP), SI
	MOVQ         $0x0706050403020100, AX
	VMOVQ        AX, X2
	VPMOVZXBQ    X2, Z2
	MOVL         $8, AX
	VPBROADCASTQ AX, Z3
	BLOCKS(ONE_POSITION, POSITIONS)

#define LOAD VMOVDQU64 (R12), Z0; ADDQ $64, R12

#define ONE4 MOVL (SI)(DX*4), DX; MOVL DX, (DI); ADDQ $4, DI
#define VECTOR4 LOAD; MOVWLZX AX, DX; SHRQ $16, AX; PACK(VPCOMPRESSD, VMOVDQU32, 4)
#define ALL4 LEAQ (SI)(R10*4), R12; FOUR(VECTOR4)

TEXT ·compress4(SB), 0, $8-64
	MOVQ src+8(FP), SI
	BLOCKS(ONE4, ALL4)

#define ONE8 MOVQ (SI)(DX*8), DX; MOVQ DX, (DI); ADDQ $8, DI
#define VECTOR8 LOAD; PACK8
#define ALL8 LEAQ (SI)(R10*8), R12; FOUR(VECTOR8); FOUR(VECTOR8)

TEXT ·compress8(SB), 0, $8-64
	MOVQ src+8(FP), SI
	BLOCKS(ONE8, ALL8)

// An item of 16 bytes is two lanes, so each of its bits is doubled.
#define ONE16 ADDQ DX, DX; VMOVDQU (SI)(DX*8), X0; VMOVDQU X0, (DI); ADDQ $16, DI
#define VECTOR16 LOAD; PDEPL R13, AX, DX; LEAL (DX)(DX*2), DX; SHRQ $4, AX; PACK(VPCOMPRESSQ, VMOVDQU64, 8)
#define ALL16 LEAQ (SI)(R10*8), R12; LEAQ (R12)(R10*8), R12; FOUR(VECTOR16); FOUR(VECTOR16); FOUR(VECTOR16); FOUR(VECTOR16)

TEXT ·compress16(SB), 0, $8-64
	MOVQ src+8(FP), SI
	MOVL $0x55, R13
	BLOCKS(ONE16, ALL16)

TEXT ·largestWord(SB), 0, $8-32
	MOVQ  words_base+0(FP), SI
	MOVQ  words_len+8(FP), CX
	VPXOR X0, X0, X0
	VPXOR X1, X1, X1
	VPXOR X2, X2, X2
	VPXOR X3, X3, X3

block:
	VPMAXUQ       (SI), Z0, Z0
	VPMAXUQ       64(SI), Z1, Z1
	VPMAXUQ       128(SI), Z2, Z2
	VPMAXUQ       192(SI), Z3, Z3
	ADDQ          $256, SI
	SUBQ          $32, CX
	JNE           block
	VPMAXUQ       Z1, Z0, Z0
	VPMAXUQ       Z3, Z2, Z2
	VPMAXUQ       Z2, Z0, Z0
	VEXTRACTI64X4 $1, Z0, Y1
	VPMAXUQ       Y1, Y0, Y0
	VEXTRACTI128  $1, Y0, X1
	VPMAXUQ       X1, X0, X0
	VPSRLDQ       $8, X0, X1
	VPMAXUQ       X1, X0, X0
	VMOVQ         X0, AX
	MOVQ          AX, ret+24(FP)
	VZEROUPPER
	RET
