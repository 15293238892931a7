#include "textflag.h"

// Folds the eight lanes of y, whose low half is x, into the first.
#define REDUCE(op, y, x) \
	VEXTRACTF128 $1, y, X14;    \
	op           X14, x, x;     \
	VPSHUFD      $0x4e, x, X14; \
	op           X14, x, x;     \
	VPSHUFD      $0xb1, x, X14; \
	op           X14, x, x

#define CONSTANT(offset, y) VBROADCASTSS ·constants+offset(SB), y

// func boundsAVX2(x []float32) (low, high float32)
TEXT ·boundsAVX2(SB), NOSPLIT, $0-32
	MOVQ    x_base+0(FP), SI
	MOVQ    x_len+8(FP), CX
	VMOVUPS (SI), Y0
	VMOVAPS Y0, Y1

loop:
	VMOVUPS (SI), Y2
	VMINPS  32(SI), Y2, Y3
	VMAXPS  32(SI), Y2, Y2
	VMINPS  Y3, Y0, Y0
	VMAXPS  Y2, Y1, Y1
	ADDQ    $64, SI
	SUBQ    $16, CX
	JG      loop

	REDUCE(VMINPS, Y0, X0)
	REDUCE(VMAXPS, Y1, X1)
	VMOVSS X0, low+24(FP)
	VMOVSS X1, high+28(FP)
	VZEROUPPER
	RET

// func quantizeAVX2(dst []int8, x []float32, mul, add float32)
TEXT ·quantizeAVX2(SB), NOSPLIT, $0-56
	MOVQ         dst_base+0(FP), DI
	MOVQ         x_base+24(FP), SI
	MOVQ         x_len+32(FP), CX
	VBROADCASTSS mul+48(FP), Y2
	VBROADCASTSS add+52(FP), Y3

loop:
	VMOVUPS      (SI), Y0
	VMOVUPS      32(SI), Y1
	VFMADD213PS  Y3, Y2, Y0
	VFMADD213PS  Y3, Y2, Y1
	VCVTPS2DQ    Y0, Y0
	VCVTPS2DQ    Y1, Y1
	VPACKSSDW    Y1, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKUSWB    X1, X0, X0
	VPSHUFD      $0xd8, X0, X0 // packing interleaves the halves
	VMOVDQU      X0, (DI)
	ADDQ         $64, SI
	ADDQ         $16, DI
	SUBQ         $16, CX
	JG           loop

	VZEROUPPER
	RET

// func expSumAVX2(x []float32, shift float32) float32
TEXT ·expSumAVX2(SB), NOSPLIT, $0-36
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSS shift+24(FP), Y4
	CONSTANT(40, Y5)
	CONSTANT(44, Y6)
	CONSTANT(48, Y7)
	CONSTANT(52, Y8)
	CONSTANT(56, Y9)
	CONSTANT(60, Y10)
	CONSTANT(64, Y11)
	VPXOR        X3, X3, X3

loop:
	VMOVUPS     (SI), Y0
	VSUBPS      Y4, Y0, Y0
	VMULPS      Y5, Y0, Y0
	VMAXPS      Y6, Y0, Y0
	VCVTPS2DQ   Y0, Y1      // n
	VCVTDQ2PS   Y1, Y2
	VSUBPS      Y2, Y0, Y0  // f
	VMOVAPS     Y7, Y2
	VFMADD213PS Y8, Y0, Y2
	VFMADD213PS Y9, Y0, Y2
	VFMADD213PS Y10, Y0, Y2
	VFMADD213PS Y11, Y0, Y2
	VPSLLD      $23, Y1, Y1
	VPADDD      Y1, Y2, Y2  // adds n to the exponent
	VMOVUPS     Y2, (SI)
	VADDPS      Y2, Y3, Y3
	ADDQ        $32, SI
	SUBQ        $8, CX
	JG          loop

	REDUCE(VADDPS, Y3, X3)
	VMOVSS X3, ret+32(FP)
	VZEROUPPER
	RET

// func addMomentsAVX2(x, residual []float32) (sum, squares float32)
TEXT ·addMomentsAVX2(SB), NOSPLIT, $0-56
	MOVQ  x_base+0(FP), SI
	MOVQ  x_len+8(FP), CX
	MOVQ  residual_base+24(FP), DI
	VPXOR X0, X0, X0
	VPXOR X1, X1, X1

loop:
	VMOVUPS     (SI), Y2
	VADDPS      (DI), Y2, Y2
	VMOVUPS     Y2, (SI)
	VADDPS      Y2, Y0, Y0
	VFMADD231PS Y2, Y2, Y1
	ADDQ        $32, SI
	ADDQ        $32, DI
	SUBQ        $8, CX
	JG          loop

	REDUCE(VADDPS, Y0, X0)
	REDUCE(VADDPS, Y1, X1)
	VMOVSS X0, sum+48(FP)
	VMOVSS X1, squares+52(FP)
	VZEROUPPER
	RET

// func rescaleAVX2(x, gain, bias []float32, mean, inverse float32)
TEXT ·rescaleAVX2(SB), NOSPLIT, $0-80
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	MOVQ         gain_base+24(FP), DI
	MOVQ         bias_base+48(FP), DX
	VBROADCASTSS mean+72(FP), Y2
	VBROADCASTSS inverse+76(FP), Y3
	XORQ         AX, AX

loop:
	VMOVUPS     (SI)(AX*4), Y0
	VSUBPS      Y2, Y0, Y0
	VMULPS      (DI)(AX*4), Y3, Y1
	VFMADD213PS (DX)(AX*4), Y1, Y0
	VMOVUPS     Y0, (SI)(AX*4)
	ADDQ        $8, AX
	CMPQ        AX, CX
	JL          loop

	VZEROUPPER
	RET

// func multiplyAVX2(out, x, y []float32)
TEXT ·multiplyAVX2(SB), NOSPLIT, $0-72
	MOVQ out_base+0(FP), DX
	MOVQ x_base+24(FP), SI
	MOVQ x_len+32(FP), CX
	MOVQ y_base+48(FP), DI
	XORQ AX, AX

loop:
	VMOVUPS (SI)(AX*4), Y0
	VMOVUPS 32(SI)(AX*4), Y1
	VMULPS  (DI)(AX*4), Y0, Y0
	VMULPS  32(DI)(AX*4), Y1, Y1
	VMOVUPS Y0, (DX)(AX*4)
	VMOVUPS Y1, 32(DX)(AX*4)
	ADDQ    $16, AX
	CMPQ    AX, CX
	JL      loop

	VZEROUPPER
	RET

// func scaleAVX2(x []float32, factor float32)
TEXT ·scaleAVX2(SB), NOSPLIT, $0-28
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSS factor+24(FP), Y1

loop:
	VMULPS  (SI), Y1, Y0
	VMOVUPS Y0, (SI)
	ADDQ    $32, SI
	SUBQ    $8, CX
	JG      loop

	VZEROUPPER
	RET

// func rotateAVX2(x, angles []float32)
TEXT ·rotateAVX2(SB), NOSPLIT, $0-48
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	MOVQ angles_len+32(FP), BX

head:
	MOVQ angles_base+24(FP), DI
	MOVQ BX, AX

loop:
	VMOVUPS      (SI), Y0
	VMOVUPS      (SI)(BX*2), Y1     // half a head further on
	VMULPS       (DI), Y0, Y2
	VMULPS       (DI), Y1, Y3
	VFNMADD231PS (DI)(BX*2), Y1, Y2
	VFMADD231PS  (DI)(BX*2), Y0, Y3
	VMOVUPS      Y2, (SI)
	VMOVUPS      Y3, (SI)(BX*2)
	ADDQ         $32, SI
	ADDQ         $32, DI
	SUBQ         $16, AX
	JG           loop

	LEAQ (SI)(BX*2), SI
	SUBQ BX, CX
	JG   head

	VZEROUPPER
	RET

#define HORNER(coefficient) \
	VFMADD213PS coefficient, Y2, Y4; \
	VFMADD213PS coefficient, Y3, Y5

// func geluAVX2(x []float32)
TEXT ·geluAVX2(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	CONSTANT(0, Y6)
	CONSTANT(4, Y7)
	CONSTANT(8, Y8)
	CONSTANT(12, Y9)
	CONSTANT(16, Y10)
	CONSTANT(20, Y11)
	CONSTANT(24, Y12)
	CONSTANT(28, Y13)
	CONSTANT(32, Y14)
	CONSTANT(36, Y15)

loop:
	VMINPS      (SI), Y6, Y0
	VMINPS      32(SI), Y6, Y1
	VMAXPS      Y7, Y0, Y0
	VMAXPS      Y7, Y1, Y1
	VMULPS      Y0, Y0, Y2
	VMULPS      Y1, Y1, Y3
	VMOVAPS     Y9, Y4
	VMOVAPS     Y9, Y5
	HORNER(Y10)
	HORNER(Y11)
	HORNER(Y12)
	HORNER(Y13)
	HORNER(Y14)
	HORNER(Y15)
	VFMADD213PS Y8, Y0, Y4
	VFMADD213PS Y8, Y1, Y5
	VMULPS      (SI), Y4, Y4
	VMULPS      32(SI), Y5, Y5
	VMOVUPS     Y4, (SI)
	VMOVUPS     Y5, 32(SI)
	ADDQ        $64, SI
	SUBQ        $16, CX
	JG          loop

	VZEROUPPER
	RET

// func dotAVX2(a, b []int8) int32
TEXT ·dotAVX2(SB), NOSPLIT, $0-52
	MOVQ  a_base+0(FP), SI
	MOVQ  a_len+8(FP), CX
	MOVQ  b_base+24(FP), DI
	VPXOR X0, X0, X0
	XORQ  AX, AX

loop:
	VPMOVSXBW (SI)(AX*1), Y1
	VPMOVSXBW (DI)(AX*1), Y2
	VPMADDWD  Y1, Y2, Y1
	VPADDD    Y1, Y0, Y0
	ADDQ      $16, AX
	CMPQ      AX, CX
	JL        loop

	REDUCE(VPADDD, Y0, X0)
	VMOVD X0, AX
	MOVL  AX, ret+48(FP)
	VZEROUPPER
	RET
