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

#define YMM_FINISH(a, b) \
	VBROADCASTSS (R9), Y8;     \
	VBROADCASTSS 4(R9), Y9;    \
	FINISH(a, Y8, Y9, 0, 0);   \
	FINISH(b, Y8, Y9, 32, 32); \
	NEXT_ROW

#define YMM_FINISH_TILE \
	YMM_FINISH(Y0, Y1); \
	YMM_FINISH(Y2, Y3); \
	YMM_FINISH(Y4, Y5); \
	YMM_FINISH(Y6, Y7)

// The VEX form of VPDPBUSD, which Go's assembler lacks: Y(sum) += Y10 · Y(8+half).
#define VEX_DPBUSD(sum, half) BYTE $0xc4; BYTE $0xc2; BYTE $0x2d; BYTE $0x50; BYTE $(0xc0 | (sum)<<3 | (half))

#define VEX_ROW(values, sum) \
	VPBROADCASTD values, Y10; \
	VEX_DPBUSD(sum, 0);       \
	VEX_DPBUSD(sum+1, 1)

// func tileIntAVXVNNI(t *intTile)
TEXT ·tileIntAVXVNNI(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	LOAD_TILE
	ZERO4(X0, X1, X2, X3)
	ZERO4(X4, X5, X6, X7)
	PCALIGN $32

loop:
	VMOVDQU (DI), Y8
	VMOVDQU 32(DI), Y9
	VEX_ROW((SI), 0)
	VEX_ROW((SI)(CX*1), 2)
	VEX_ROW((SI)(CX*2), 4)
	VEX_ROW((SI)(R8*1), 6)
	ADDQ $64, DI
	ADDQ $4, SI
	SUBQ $4, BX
	JNZ  loop

	YMM_FINISH_TILE
	VZEROUPPER
	RET

#define SET_ROW(values, a, b) \
	VPBROADCASTD values, Y10; \
	VPMADDUBSW   Y8, Y10, a;  \
	VPMADDUBSW   Y9, Y10, b

#define ADD_ROW(values, a, b) \
	VPBROADCASTD values, Y10;  \
	VPMADDUBSW   Y8, Y10, Y11; \
	VPMADDUBSW   Y9, Y10, Y10; \
	VPADDW       Y11, a, a;    \
	VPADDW       Y10, b, b

#define STEP(row, i) \
	VMOVDQU (64*i)(DI), Y8;       \
	VMOVDQU (64*i+32)(DI), Y9;    \
	row((4*i)(SI), Y0, Y1);       \
	row((4*i)(SI)(CX*1), Y2, Y3); \
	row((4*i)(SI)(CX*2), Y4, Y5); \
	row((4*i)(SI)(R8*1), Y6, Y7)

#define WIDEN(y, total) \
	VPMADDWD Y13, y, y;   \
	VPADDD   total, y, y; \
	VMOVDQA  y, total

// Multiplications are the bottleneck, and widening a sum to 32 bits is one. So sums stay in 16 bits
// for a run of 32 inputs, which Pack makes safe. The totals lie on the stack, at R12.
//
// func tileIntAVX2(t *intTile)
TEXT ·tileIntAVX2(SB), NOSPLIT, $288-8
	MOVQ t+0(FP), AX
	LOAD_TILE
	LEAQ     31(SP), R12
	ANDQ     $-32, R12
	VPCMPEQW Y13, Y13, Y13
	VPSRLW   $15, Y13, Y13 // 16-bit ones
	VPXOR    X0, X0, X0
	VMOVDQA  Y0, (R12)
	VMOVDQA  Y0, 32(R12)
	VMOVDQA  Y0, 64(R12)
	VMOVDQA  Y0, 96(R12)
	VMOVDQA  Y0, 128(R12)
	VMOVDQA  Y0, 160(R12)
	VMOVDQA  Y0, 192(R12)
	VMOVDQA  Y0, 224(R12)
	PCALIGN  $32

loop:
	STEP(SET_ROW, 0)
	STEP(ADD_ROW, 1)
	STEP(ADD_ROW, 2)
	STEP(ADD_ROW, 3)
	STEP(ADD_ROW, 4)
	STEP(ADD_ROW, 5)
	STEP(ADD_ROW, 6)
	STEP(ADD_ROW, 7)
	WIDEN(Y0, (R12))
	WIDEN(Y1, 32(R12))
	WIDEN(Y2, 64(R12))
	WIDEN(Y3, 96(R12))
	WIDEN(Y4, 128(R12))
	WIDEN(Y5, 160(R12))
	WIDEN(Y6, 192(R12))
	WIDEN(Y7, 224(R12))
	ADDQ $(const_run*16), DI
	ADDQ $const_run, SI
	SUBQ $const_run, BX
	JNZ  loop

	YMM_FINISH_TILE
	VZEROUPPER
	RET

#define FLOAT_ROW(value, x, y, spare, a, b) \
	VBROADCASTSS value, spare; \
	VFMADD231PS  x, spare, a;  \
	VFMADD231PS  y, spare, b

#define FLOAT_STORE(size, a, b) \
	VMOVUPS a, (DX);     \
	VMOVUPS b, size(DX); \
	LEAQ    (DX)(R11*4), DX

// A tile that is two registers of that size wide. x, y and spare are scratch, and a to h the sums.
#define FLOAT_TILE(size, x, y, spare, a, b, c, d, e, f, g, h) \
	LEAQ (CX)(CX*2), R8;                      \
	ZERO4(X0, X1, X2, X3);                    \
	ZERO4(X4, X5, X6, X7);                    \
loop:                                             \
	VMOVUPS (DI), x;                          \
	VMOVUPS size(DI), y;                      \
	FLOAT_ROW((SI), x, y, spare, a, b);       \
	FLOAT_ROW((SI)(CX*4), x, y, spare, c, d); \
	FLOAT_ROW((SI)(CX*8), x, y, spare, e, f); \
	FLOAT_ROW((SI)(R8*4), x, y, spare, g, h); \
	LEAQ (DI)(R9*4), DI;                      \
	ADDQ $4, SI;                              \
	DECQ BX;                                  \
	JNZ  loop;                                \
	FLOAT_STORE(size, a, b);                  \
	FLOAT_STORE(size, c, d);                  \
	FLOAT_STORE(size, e, f);                  \
	FLOAT_STORE(size, g, h);                  \
	VZEROUPPER

// func tileFloatAVX2(c, a, b *float32, cStride, aStride, bStride, depth int)
TEXT ·tileFloatAVX2(SB), NOSPLIT, $0-56
	MOVQ c+0(FP), DX
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), DI
	MOVQ cStride+24(FP), R11
	MOVQ aStride+32(FP), CX
	MOVQ bStride+40(FP), R9
	MOVQ depth+48(FP), BX
	FLOAT_TILE(32, Y8, Y9, Y10, Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7)
	RET

// func tileFloatAVX512(c, a, b *float32, cStride, aStride, bStride, depth int)
TEXT ·tileFloatAVX512(SB), NOSPLIT, $0-56
	MOVQ c+0(FP), DX
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), DI
	MOVQ cStride+24(FP), R11
	MOVQ aStride+32(FP), CX
	MOVQ bStride+40(FP), R9
	MOVQ depth+48(FP), BX
	FLOAT_TILE(64, Z8, Z9, Z10, Z0, Z1, Z2, Z3, Z4, Z5, Z6, Z7)
	RET
