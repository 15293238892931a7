#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

// V16 to V31 accumulate four rows of sixteen outputs.
#define ZERO4(d) ZERO(d); ZERO(d+1); ZERO(d+2); ZERO(d+3)
#define ZERO_TILE ZERO4(16); ZERO4(20); ZERO4(24); ZERO4(28)

// R1 to R4: the rows of values. R5: weights. R6: inputs left.
#define LOAD_TILE \
	MOVD intTile_values(R0), R1;  \
	MOVD intTile_depth(R0), R6;   \
	MOVD intTile_weights(R0), R5; \
	ADD  R6, R1, R2;              \
	ADD  R6, R2, R3;              \
	ADD  R6, R3, R4;              \
	ZERO_TILE

// Leaves sum*scale*columnScale + offset*columnSum + bias in sum.
#define FINISH(sum, quarter) \
	SCVTF4(14, sum);          \
	FMUL4(14, 14, quarter);   \
	COPY(sum, quarter+8);     \
	FMLA4(sum, 14, 12);       \
	FMLA4(sum, quarter+4, 13)

#define FINISH_ROW(d) \
	VLD2R.P 8(R1), [V12.S4, V13.S4]; \
	FINISH(d, 0); FINISH(d+1, 1); FINISH(d+2, 2); FINISH(d+3, 3)

// Stores the tile at R7, with rows R8 bytes apart.
#define STORE_TILE \
	VST1.P [V16.S4, V17.S4, V18.S4, V19.S4], (R7)(R8); \
	VST1.P [V20.S4, V21.S4, V22.S4, V23.S4], (R7)(R8); \
	VST1.P [V24.S4, V25.S4, V26.S4, V27.S4], (R7)(R8); \
	VST1   [V28.S4, V29.S4, V30.S4, V31.S4], (R7)

#define FINISH_TILE \
	MOVD   intTile_affine(R0), R1;                                  \
	MOVD   intTile_columns(R0), R2;                                 \
	MOVD   intTile_out(R0), R7;                                     \
	MOVD   intTile_stride(R0), R8;                                  \
	LSL    $2, R8;                                                  \
	VLD1.P 64(R2), [V0.S4, V1.S4, V2.S4, V3.S4];                    \
	VLD1.P 64(R2), [V4.S4, V5.S4, V6.S4, V7.S4];                    \
	VLD1   (R2), [V8.S4, V9.S4, V10.S4, V11.S4];                    \
	FINISH_ROW(16); FINISH_ROW(20); FINISH_ROW(24); FINISH_ROW(28); \
	STORE_TILE

#define ROW(op, d, m, i) op(d, 0, m, i); op(d+1, 1, m, i); op(d+2, 2, m, i); op(d+3, 3, m, i)
#define ROWS(op, i) ROW(op, 16, 4, i); ROW(op, 20, 5, i); ROW(op, 24, 6, i); ROW(op, 28, 7, i)
#define NEXT_WEIGHTS VLD1.P 64(R5), [V0.B16, V1.B16, V2.B16, V3.B16]

// func tileIntSDOT(t *intTile)
TEXT ·tileIntSDOT(SB), NOSPLIT, $0-8
	MOVD t+0(FP), R0
	LOAD_TILE

loop:
	VLD1.P 16(R1), [V4.B16]
	VLD1.P 16(R2), [V5.B16]
	VLD1.P 16(R3), [V6.B16]
	VLD1.P 16(R4), [V7.B16]
	NEXT_WEIGHTS; ROWS(SDOT_LANE, 0)
	NEXT_WEIGHTS; ROWS(SDOT_LANE, 1)
	NEXT_WEIGHTS; ROWS(SDOT_LANE, 2)
	NEXT_WEIGHTS; ROWS(SDOT_LANE, 3)
	SUBS $16, R6
	BGT  loop

	FINISH_TILE
	RET

// What SDOT does, for cores without it. Register m repeats its four bytes.
#define WIDE_DOT(d, n, m, unused) \
	SMULL_B(8, n, m);  \
	SMULL2_B(9, n, m); \
	SADDLP_H(8, 8);    \
	SADDLP_H(9, 9);    \
	ADDP4(8, 8, 9);    \
	ADD4(d, d, 8)

// func tileIntNEON(t *intTile)
TEXT ·tileIntNEON(SB), NOSPLIT, $0-8
	MOVD t+0(FP), R0
	LOAD_TILE

loop:
	VLD1R.P 4(R1), [V4.S4]
	VLD1R.P 4(R2), [V5.S4]
	VLD1R.P 4(R3), [V6.S4]
	VLD1R.P 4(R4), [V7.S4]
	NEXT_WEIGHTS; ROWS(WIDE_DOT, 0)
	SUBS $4, R6
	BGT  loop

	FINISH_TILE
	RET

// func tileFloatNEON(c, a, b *float32, cStride, aStride, bStride, depth int)
TEXT ·tileFloatNEON(SB), NOSPLIT, $0-56
	MOVD c+0(FP), R7
	MOVD a+8(FP), R1
	MOVD b+16(FP), R5
	MOVD cStride+24(FP), R8
	MOVD aStride+32(FP), R9
	MOVD bStride+40(FP), R10
	MOVD depth+48(FP), R6
	LSL  $2, R8
	LSL  $2, R10
	ADD  R9<<2, R1, R2
	ADD  R9<<2, R2, R3
	ADD  R9<<2, R3, R4
	ZERO_TILE

loop:
	FMOVS.P 4(R1), F4
	FMOVS.P 4(R2), F5
	FMOVS.P 4(R3), F6
	FMOVS.P 4(R4), F7
	VLD1.P  (R5)(R10), [V0.S4, V1.S4, V2.S4, V3.S4]
	ROWS(FMLA_LANE, 0)
	SUBS    $1, R6
	BGT     loop

	STORE_TILE
	RET
