#include "textflag.h"

#define HITS(off, x, y) \
	MOVOU   off(SI)(AX*1), x \
	MOVOU   off(DI)(AX*1), y \
	POR     X1, x            \
	POR     X3, y            \
	PCMPEQB X0, x            \
	PCMPEQB X2, y            \
	PAND    y, x

// func pairIndex(a, b *byte, n int, wantA, maskA, wantB, maskB uint64) int
TEXT ·pairIndex(SB), NOSPLIT, $0-64
	MOVQ       a+0(FP), SI
	MOVQ       b+8(FP), DI
	MOVQ       n+16(FP), CX
	MOVQ       wantA+24(FP), X0
	MOVQ       maskA+32(FP), X1
	MOVQ       wantB+40(FP), X2
	MOVQ       maskB+48(FP), X3
	PUNPCKLQDQ X0, X0
	PUNPCKLQDQ X1, X1
	PUNPCKLQDQ X2, X2
	PUNPCKLQDQ X3, X3
	XORQ       AX, AX

loop:
	HITS(0, X4, X5)
	HITS(16, X6, X7)
	POR      X4, X6
	PMOVMSKB X6, DX
	TESTL    DX, DX
	JNZ      found
	ADDQ     $32, AX
	CMPQ     AX, CX
	JB       loop
	MOVQ     AX, ret+56(FP)
	RET

found:
	// DX holds both halves' hits; they are the second's if the first has none.
	PMOVMSKB X4, BX
	SHLL     $16, DX
	ORL      BX, DX
	BSFL     DX, DX
	ADDQ     DX, AX
	MOVQ     AX, ret+56(FP)
	RET
