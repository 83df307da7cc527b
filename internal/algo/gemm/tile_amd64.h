// The body of a micro-kernel; DI points to a strip. The including file defines the
// macros for one element type and vector width.
//
// SI walks along A and R8 to R12 are the offsets of its other five rows. A strip
// of fewer rows computes its first row again in their place and does not store it.

	MOVQ strip_rows(DI), CX
	MOVQ strip_aRow(DI), R8
	LEAQ (R8)(R8*1), R9
	LEAQ (R9)(R8*1), R10
	LEAQ (R9)(R9*1), R11
	LEAQ (R11)(R8*1), R12
	XORL R15, R15
	CMPQ CX, $2
	CMOVQLT R15, R8
	CMOVQLE R15, R9
	CMPQ CX, $4
	CMOVQLT R15, R10
	CMOVQLE R15, R11
	CMPQ CX, $6
	CMOVQLT R15, R12
	MOVQ strip_aStep(DI), R13
	MOVQ strip_bStep(DI), R14

panel:
	// R15 counts panels.
	MOVQ  strip_a(DI), SI
	MOVQ  strip_bPanel(DI), BX
	IMULQ R15, BX
	ADDQ  strip_b(DI), BX
	IMUL3Q $PANEL, R15, DX
	ADDQ  strip_c(DI), DX
	MOVQ  strip_cRow(DI), AX
	LEAQ  (DX)(AX*2), CX
	FETCH((DX))
	FETCH((DX)(AX*1))
	FETCH((CX))
	FETCH((CX)(AX*1))
	FETCH((DX)(AX*4))
	ADDQ  AX, CX
	FETCH((CX)(AX*2))

	// Each of a block's sixteen panels fetches a part of the next strip of A.
	IMUL3Q $(SIZE*16), R15, CX
	ADDQ  SI, CX
	ADDQ  R12, CX
	ADDQ  R8, CX
	FETCHA((CX))
	FETCHA((CX)(R8*1))
	FETCHA((CX)(R9*1))
	FETCHA((CX)(R10*1))
	FETCHA((CX)(R11*1))
	FETCHA((CX)(R12*1))
	CLEAR
	MOVQ  strip_depth(DI), CX
	SUBQ  $4, CX
	JLT   rest
	PCALIGN $32

four:
	STEP
	STEP
	STEP
	STEP
	SUBQ $4, CX
	JGE  four

rest:
	ADDQ $4, CX
	JEQ  store

one:
	STEP
	DECQ CX
	JNE  one

store:
	MOVQ strip_rows(DI), CX
	CMPB strip_mode(DI), $const_Set
	JNE  update
	EACHROW(STORE)
	JMP  next

update:
	BROADCAST strip_sign(DI), T0
	EACHROW(UPDATE)

next:
	INCQ R15
	CMPQ R15, strip_panels(DI)
	JLT  panel
	VZEROUPPER
	RET
