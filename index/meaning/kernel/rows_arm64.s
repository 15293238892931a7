#include "textflag.h"
#include "neon_arm64.h"

#define SUM_LANES(d) FADDP4(d, d, d); FADDP4(d, d, d)

// Sets d to d*x + coefficient, by way of V7.
#define HORNER(d, x, coefficient) COPY(7, coefficient); FMLA4(7, d, x); COPY(d, 7)

// func boundsNEON(x []float32) (low, high float32)
TEXT ·boundsNEON(SB), NOSPLIT, $0-32
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R1
	VLD1 (R0), [V0.S4]
	COPY(1, 0)

loop:
	VLD1.P 32(R0), [V2.S4, V3.S4]
	FMIN4(4, 2, 3)
	FMAX4(5, 2, 3)
	FMIN4(0, 0, 4)
	FMAX4(1, 1, 5)
	SUBS   $8, R1
	BGT    loop

	FMINV4(0, 0)
	FMAXV4(1, 1)
	FMOVS F0, low+24(FP)
	FMOVS F1, high+28(FP)
	RET

// func quantizeNEON(dst []int8, x []float32, mul, add float32)
TEXT ·quantizeNEON(SB), NOSPLIT, $0-56
	MOVD  dst_base+0(FP), R2
	MOVD  x_base+24(FP), R0
	MOVD  x_len+32(FP), R1
	FMOVS mul+48(FP), F4
	FMOVS add+52(FP), F5
	DUP_LANE0(5, 5)

loop:
	VLD1.P 32(R0), [V0.S4, V1.S4]
	COPY(2, 5)
	COPY(3, 5)
	FMLA_LANE(2, 0, 4, 0)
	FMLA_LANE(3, 1, 4, 0)
	FCVTNS4(2, 2)
	FCVTNS4(3, 3)
	SQXTN_H(0, 2)
	SQXTN2_H(0, 3)
	SQXTN_B(0, 0)
	VST1.P [V0.B8], 8(R2)
	SUBS   $8, R1
	BGT    loop
	RET

// func expSumNEON(x []float32, shift float32) float32
TEXT ·expSumNEON(SB), NOSPLIT, $0-36
	MOVD    x_base+0(FP), R0
	MOVD    x_len+8(FP), R1
	FMOVS   shift+24(FP), F4
	DUP_LANE0(4, 4)
	MOVD    $·constants+40(SB), R2
	VLD4R.P 16(R2), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD3R   (R2), [V20.S4, V21.S4, V22.S4]
	ZERO(3)

loop:
	VLD1   (R0), [V0.S4]
	FSUB4(0, 0, 4)
	FMUL4(0, 0, 16)
	FMAX4(0, 0, 17)
	FCVTNS4(1, 0)            // n
	SCVTF4(2, 1)
	FSUB4(0, 0, 2)           // f
	COPY(2, 18)
	HORNER(2, 0, 19)
	HORNER(2, 0, 20)
	HORNER(2, 0, 21)
	HORNER(2, 0, 22)
	VSHL   $23, V1.S4, V1.S4
	ADD4(2, 2, 1)            // adds n to the exponent
	VST1.P [V2.S4], 16(R0)
	FADD4(3, 3, 2)
	SUBS   $4, R1
	BGT    loop

	SUM_LANES(3)
	FMOVS F3, ret+32(FP)
	RET

// func addMomentsNEON(x, residual []float32) (sum, squares float32)
TEXT ·addMomentsNEON(SB), NOSPLIT, $0-56
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R1
	MOVD residual_base+24(FP), R2
	ZERO(0)
	ZERO(1)

loop:
	VLD1   (R0), [V2.S4]
	VLD1.P 16(R2), [V3.S4]
	FADD4(2, 2, 3)
	VST1.P [V2.S4], 16(R0)
	FADD4(0, 0, 2)
	FMLA4(1, 2, 2)
	SUBS   $4, R1
	BGT    loop

	SUM_LANES(0)
	SUM_LANES(1)
	FMOVS F0, sum+48(FP)
	FMOVS F1, squares+52(FP)
	RET

// func rescaleNEON(x, gain, bias []float32, mean, inverse float32)
TEXT ·rescaleNEON(SB), NOSPLIT, $0-80
	MOVD  x_base+0(FP), R0
	MOVD  x_len+8(FP), R1
	MOVD  gain_base+24(FP), R2
	MOVD  bias_base+48(FP), R3
	FMOVS mean+72(FP), F4
	FMOVS inverse+76(FP), F5
	DUP_LANE0(4, 4)
	DUP_LANE0(5, 5)

loop:
	VLD1   (R0), [V0.S4]
	VLD1.P 16(R2), [V1.S4]
	VLD1.P 16(R3), [V2.S4]
	FSUB4(0, 0, 4)
	FMUL4(1, 1, 5)
	FMLA4(2, 0, 1)
	VST1.P [V2.S4], 16(R0)
	SUBS   $4, R1
	BGT    loop
	RET

// func multiplyNEON(out, x, y []float32)
TEXT ·multiplyNEON(SB), NOSPLIT, $0-72
	MOVD out_base+0(FP), R3
	MOVD x_base+24(FP), R0
	MOVD x_len+32(FP), R1
	MOVD y_base+48(FP), R2

loop:
	VLD1.P 32(R0), [V0.S4, V1.S4]
	VLD1.P 32(R2), [V2.S4, V3.S4]
	FMUL4(0, 0, 2)
	FMUL4(1, 1, 3)
	VST1.P [V0.S4, V1.S4], 32(R3)
	SUBS   $8, R1
	BGT    loop
	RET

// func geluNEON(x []float32)
TEXT ·geluNEON(SB), NOSPLIT, $0-24
	MOVD    x_base+0(FP), R0
	MOVD    x_len+8(FP), R1
	MOVD    $·constants(SB), R2
	VLD4R.P 16(R2), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD4R.P 16(R2), [V20.S4, V21.S4, V22.S4, V23.S4]
	VLD2R   (R2), [V24.S4, V25.S4]

loop:
	VLD1   (R0), [V0.S4]
	FMIN4(1, 0, 16)
	FMAX4(1, 1, 17)
	FMUL4(2, 1, 1)
	COPY(3, 19)
	HORNER(3, 2, 20)
	HORNER(3, 2, 21)
	HORNER(3, 2, 22)
	HORNER(3, 2, 23)
	HORNER(3, 2, 24)
	HORNER(3, 2, 25)
	HORNER(3, 1, 18)
	FMUL4(0, 0, 3)
	VST1.P [V0.S4], 16(R0)
	SUBS   $4, R1
	BGT    loop
	RET

// func dotNEON(a, b []int8) int32
TEXT ·dotNEON(SB), NOSPLIT, $0-52
	MOVD a_base+0(FP), R0
	MOVD a_len+8(FP), R1
	MOVD b_base+24(FP), R2
	ZERO(0)
	ZERO(1)

loop:
	VLD1.P 16(R0), [V2.B16]
	VLD1.P 16(R2), [V3.B16]
	SMULL_B(4, 2, 3)
	SMULL2_B(5, 2, 3)
	SADALP_H(0, 4)
	SADALP_H(1, 5)
	SUBS   $16, R1
	BGT    loop

	ADD4(0, 0, 1)
	VADDV V0.S4, V0
	VMOV  V0.S[0], R0
	MOVW  R0, ret+48(FP)
	RET
