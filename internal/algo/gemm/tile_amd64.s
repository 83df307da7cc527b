#include "go_asm.h"
#include "textflag.h"

// A tile of C is six rows of two vectors, in registers 0 to 11. Registers 12 and 13
// hold a row of B, and 14 an element of A.

#define ZERO(a, b, c, d) VXORPS a, a, a; VXORPS b, b, b; VXORPS c, c, c; VXORPS d, d, d

// Clearing a register's low half clears all of it.
#define CLEAR ZERO(X0, X1, X2, X3); ZERO(X4, X5, X6, X7); ZERO(X8, X9, X10, X11)

#define STEP_IN(c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, c10, c11) \
	LOADB; \
	ROW((SI), c0, c1); \
	ROW((SI)(R8*1), c2, c3); \
	ROW((SI)(R9*1), c4, c5); \
	ROW((SI)(R10*1), c6, c7); \
	ROW((SI)(R11*1), c8, c9); \
	ROW((SI)(R12*1), c10, c11); \
	ADDQ R13, SI; \
	ADDQ R14, BX

#define ADVANCE DECQ CX; JEQ next; ADDQ AX, DX

#define ROWS_IN(do, c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, c10, c11) \
	do(c0, c1); ADVANCE; \
	do(c2, c3); ADVANCE; \
	do(c4, c5); ADVANCE; \
	do(c6, c7); ADVANCE; \
	do(c8, c9); ADVANCE; \
	do(c10, c11)

#define FETCH(row) PREFETCHT0 row; PREFETCHT0 (PANEL-1)row
#define FETCHA(row) PREFETCHT1 row; PREFETCHT1 64 row

// Whole tiles.
#define LOAD_WHOLE VMOVUPS (BX), B0; VMOVUPS (PANEL/2)(BX), B1
#define STORE_WHOLE(left, right) VMOVUPS left, (DX); VMOVUPS right, (PANEL/2)(DX)
#define UPDATE_WHOLE(left, right) SCALEADD (DX), T0, left; SCALEADD (PANEL/2)(DX), T0, right; STORE_WHOLE(left, right)
#define LOADB LOAD_WHOLE
#define ROW(a, left, right) BROADCAST a, T0; FMA B0, T0, left; FMA B1, T0, right
#define STORE(left, right) STORE_WHOLE(left, right)
#define UPDATE(left, right) UPDATE_WHOLE(left, right)

#define PANEL 128
#define B0 Z12
#define B1 Z13
#define T0 Z14
#define STEP STEP_IN(Z0, Z1, Z2, Z3, Z4, Z5, Z6, Z7, Z8, Z9, Z10, Z11)
#define EACHROW(do) ROWS_IN(do, Z0, Z1, Z2, Z3, Z4, Z5, Z6, Z7, Z8, Z9, Z10, Z11)

#include "float32_amd64.h"
TEXT ·tiles32AVX512(SB), 0, $8-8
	MOVQ s+0(FP), DI
#include "tile_amd64.h"

#include "float64_amd64.h"
TEXT ·tiles64AVX512(SB), 0, $8-8
	MOVQ s+0(FP), DI
#include "tile_amd64.h"

// The last tile of a strip has the columns of the masks K1 and K2, and zeros in the rest of B0 and B1.
#undef LOADB
#undef STORE
#undef UPDATE
#define LOADB MOVE (BX), K1, B0; MOVE 64(BX), K2, B1
#define STORE(left, right) MOVE left, K1, (DX); MOVE right, K2, 64(DX)
#define UPDATE(left, right) SCALEADD (DX), T0, K1, left; SCALEADD 64(DX), T0, K2, right; STORE(left, right)
#define MASKS KMOVD AX, K1; KSHIFTRD $(64/SIZE), K1, K2; VXORPS X12, X12, X12; VXORPS X13, X13, X13

#include "float32_amd64.h"
TEXT ·edgeWide32(SB), 0, $8-12
	MOVQ s+0(FP), DI
	MOVL mask+8(FP), AX
	MASKS
#include "tile_amd64.h"

#include "float64_amd64.h"
TEXT ·edgeWide64(SB), 0, $8-12
	MOVQ s+0(FP), DI
	MOVL mask+8(FP), AX
	MASKS
#include "tile_amd64.h"

#undef LOADB
#undef STORE
#undef UPDATE
#define LOADB LOAD_WHOLE
#define STORE(left, right) STORE_WHOLE(left, right)
#define UPDATE(left, right) UPDATE_WHOLE(left, right)

#undef PANEL
#undef B0
#undef B1
#undef T0
#undef STEP
#undef EACHROW
#define PANEL 64
#define B0 Y12
#define B1 Y13
#define T0 Y14
#define STEP STEP_IN(Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7, Y8, Y9, Y10, Y11)
#define EACHROW(do) ROWS_IN(do, Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7, Y8, Y9, Y10, Y11)

#include "float32_amd64.h"
TEXT ·tiles32AVX2(SB), 0, $8-8
	MOVQ s+0(FP), DI
#include "tile_amd64.h"

#include "float64_amd64.h"
TEXT ·tiles64AVX2(SB), 0, $8-8
	MOVQ s+0(FP), DI
#include "tile_amd64.h"

// Edge tiles are one vector wide or less. B1 holds the mask of their columns.
#undef LOADB
#undef ROW
#undef STORE
#undef UPDATE
#define LOADB VMASKMOVPS (BX), B1, B0
#define ROW(a, left, right) BROADCAST a, T0; FMA B0, T0, left
#define STORE(left, right) MASKMOVE left, B1, (DX)
#define UPDATE(left, right) VMASKMOVPS (DX), B1, B0; SCALEADD B0, T0, left; STORE(left, right)

#include "float32_amd64.h"
TEXT ·edge32(SB), 0, $8-16
	MOVQ    s+0(FP), DI
	MOVQ    mask+8(FP), AX
	VMOVUPS (AX), B1
#include "tile_amd64.h"

#include "float64_amd64.h"
TEXT ·edge64(SB), 0, $8-16
	MOVQ    s+0(FP), DI
	MOVQ    mask+8(FP), AX
	VMOVUPS (AX), B1
#include "tile_amd64.h"
