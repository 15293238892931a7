#include "go_asm.h"
#include "textflag.h"

// SI: values, four rows CX bytes apart (R8 is three rows). DI: weights.
// R9: affine. R10: columns. DX: out, with rows R11 bytes apart. BX: inputs left.
#define LOAD_TILE \
	MOVQ intTile_values(AX), SI;   \
	MOVQ intTile_affine(AX), R9;   \
	MOVQ intTile_weights(AX), DI;  \
	MOVQ intTile_columns(AX), R10; \
	MOVQ intTile_out(AX), DX;      \
	MOVQ intTile_depth(AX), CX;    \
	MOVQ intTile_stride(AX), R11;  \
	SHLQ $2, R11;                  \
	LEAQ (CX)(CX*2), R8;           \
	MOVQ CX, BX

// Stores sum*scale*columnScale + offset*columnSum + bias.
#define FINISH(sum, scale, offset, column, at) \
	VCVTDQ2PS   sum, sum;                      \
	VMULPS      column(R10), sum, sum;         \
	VFMADD213PS column+128(R10), scale, sum;   \
	VFMADD231PS column+64(R10), offset, sum;   \
	VMOVUPS     sum, at(DX)

#define NEXT_ROW \
	ADDQ $8, R9; \
	ADDQ R11, DX

#define ZERO4(a, b, c, d) \
	VPXOR a, a, a; \
	VPXOR b, b, b; \
	VPXOR c, c, c; \
	VPXOR d, d, d

#define VNNI_ROW(values, a, b, c, d) \
	VPBROADCASTD values, Z20; \
	VPDPBUSD     Z16, Z20, a; \
	VPDPBUSD     Z17, Z20, b; \
	VPDPBUSD     Z18, Z20, c; \
	VPDPBUSD     Z19, Z20, d

#define VNNI_FINISH(a, b, c, d) \
	VBROADCASTSS (R9), Z16;        \
	VBROADCASTSS 4(R9), Z17;       \
	FINISH(a, Z16, Z17, 0, 0);     \
	FINISH(b, Z16, Z17, 192, 64);  \
	FINISH(c, Z16, Z17, 384, 128); \
	FINISH(d, Z16, Z17, 576, 192); \
	NEXT_ROW

// func tileIntVNNI(t *intTile)
TEXT ·tileIntVNNI(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	LOAD_TILE
	MOVQ CX, R12
	SHLQ $4, R12           // one panel
	LEAQ (R12)(R12*2), R13
	ZERO4(X0, X1, X2, X3)
	ZERO4(X4, X5, X6, X7)
	ZERO4(X8, X9, X10, X11)
	ZERO4(X12, X13, X14, X15)
	PCALIGN $32

loop:
	VMOVDQU32 (DI), Z16
	VMOVDQU32 (DI)(R12*1), Z17
	VMOVDQU32 (DI)(R12*2), Z18
	VMOVDQU32 (DI)(R13*1), Z19
	VNNI_ROW((SI), Z0, Z1, Z2, Z3)
	VNNI_ROW((SI)(CX*1), Z4, Z5, Z6, Z7)
	VNNI_ROW((SI)(CX*2), Z8, Z9, Z10, Z11)
	VNNI_ROW((SI)(R8*1), Z12, Z13, Z14, Z15)
	ADDQ $64, DI
	ADDQ $4, SI
	SUBQ $4, BX
	JNZ  loop

	VNNI_FINISH(Z0, Z1, Z2, Z3)
	VNNI_FINISH(Z4, Z5, Z6, Z7)
	VNNI_FINISH(Z8, Z9, Z10, Z11)
	VNNI_FINISH(Z12, Z13, Z14, Z15)
	VZEROUPPER
	RET

#define AVX2_ROW(values, a, b) \
	VPBROADCASTD values, Y10;   \
	VPMADDUBSW   Y8, Y10, Y11;  \
	VPMADDUBSW   Y9, Y10, Y12;  \
	VPMADDWD     Y13, Y11, Y11; \
	VPMADDWD     Y13, Y12, Y12; \
	VPADDD       Y11, a, a;     \
	VPADDD       Y12, b, b

#define AVX2_FINISH(a, b) \
	VBROADCASTSS (R9), Y8;     \
	VBROADCASTSS 4(R9), Y9;    \
	FINISH(a, Y8, Y9, 0, 0);   \
	FINISH(b, Y8, Y9, 32, 32); \
	NEXT_ROW

// func tileIntAVX2(t *intTile)
TEXT ·tileIntAVX2(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	LOAD_TILE
	VPCMPEQW Y13, Y13, Y13
	VPSRLW   $15, Y13, Y13 // 16-bit ones
	ZERO4(X0, X1, X2, X3)
	ZERO4(X4, X5, X6, X7)
	PCALIGN $32

loop:
	VMOVDQU (DI), Y8
	VMOVDQU 32(DI), Y9
	AVX2_ROW((SI), Y0, Y1)
	AVX2_ROW((SI)(CX*1), Y2, Y3)
	AVX2_ROW((SI)(CX*2), Y4, Y5)
	AVX2_ROW((SI)(R8*1), Y6, Y7)
	ADDQ $64, DI
	ADDQ $4, SI
	SUBQ $4, BX
	JNZ  loop

	AVX2_FINISH(Y0, Y1)
	AVX2_FINISH(Y2, Y3)
	AVX2_FINISH(Y4, Y5)
	AVX2_FINISH(Y6, Y7)
	VZEROUPPER
	RET

#define FLOAT_ROW(value, a, b) \
	VBROADCASTSS value, Y10; \
	VFMADD231PS  Y8, Y10, a; \
	VFMADD231PS  Y9, Y10, b

#define FLOAT_STORE(a, b) \
	VMOVUPS a, (DX);   \
	VMOVUPS b, 32(DX); \
	LEAQ    (DX)(R11*4), DX

// func tileFloatAVX2(c, a, b *float32, cStride, aStride, bStride, depth int)
TEXT ·tileFloatAVX2(SB), NOSPLIT, $0-56
	MOVQ c+0(FP), DX
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), DI
	MOVQ cStride+24(FP), R11
	MOVQ aStride+32(FP), CX
	MOVQ bStride+40(FP), R9
	MOVQ depth+48(FP), BX
	LEAQ (CX)(CX*2), R8
	ZERO4(X0, X1, X2, X3)
	ZERO4(X4, X5, X6, X7)

loop:
	VMOVUPS (DI), Y8
	VMOVUPS 32(DI), Y9
	FLOAT_ROW((SI), Y0, Y1)
	FLOAT_ROW((SI)(CX*4), Y2, Y3)
	FLOAT_ROW((SI)(CX*8), Y4, Y5)
	FLOAT_ROW((SI)(R8*4), Y6, Y7)
	LEAQ (DI)(R9*4), DI
	ADDQ $4, SI
	DECQ BX
	JNZ  loop

	FLOAT_STORE(Y0, Y1)
	FLOAT_STORE(Y2, Y3)
	FLOAT_STORE(Y4, Y5)
	FLOAT_STORE(Y6, Y7)
	VZEROUPPER
	RET
