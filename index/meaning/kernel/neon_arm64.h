// Vector instructions that Go's assembler lacks, encoded as in the Arm
// Architecture Reference Manual. Operands are register numbers in Arm's order,
// destination first, with four 32-bit lanes unless a comment says otherwise.

#define OP2(base, d, n) WORD $(base | (n)<<5 | (d))
#define OP3(base, d, n, m) WORD $(base | (m)<<16 | (n)<<5 | (d))
#define BY_LANE(base, d, n, m, i) WORD $(base | ((i)&1)<<21 | (m)<<16 | ((i)>>1)<<11 | (n)<<5 | (d))

#define FADD4(d, n, m) OP3(0x4E20D400, d, n, m)
#define FSUB4(d, n, m) OP3(0x4EA0D400, d, n, m)
#define FMUL4(d, n, m) OP3(0x6E20DC00, d, n, m)
#define FMLA4(d, n, m) OP3(0x4E20CC00, d, n, m)
#define FMAX4(d, n, m) OP3(0x4E20F400, d, n, m)
#define FMIN4(d, n, m) OP3(0x4EA0F400, d, n, m)
#define FADDP4(d, n, m) OP3(0x6E20D400, d, n, m)
#define FMAXV4(d, n) OP2(0x6E30F800, d, n)
#define FMINV4(d, n) OP2(0x6EB0F800, d, n)
#define SCVTF4(d, n) OP2(0x4E21D800, d, n)
#define FCVTNS4(d, n) OP2(0x4E21A800, d, n)
#define FMLA_LANE(d, n, m, i) BY_LANE(0x4F801000, d, n, m, i)
#define SDOT_LANE(d, n, m, i) BY_LANE(0x4F80E000, d, n, m, i)

// Saturating narrowing: words to the low and high halfwords, halfwords to the low bytes.
#define SQXTN_H(d, n) OP2(0x0E614800, d, n)
#define SQXTN2_H(d, n) OP2(0x4E614800, d, n)
#define SQXTN_B(d, n) OP2(0x0E214800, d, n)

// Products of the low or high eight bytes, and the pairwise sums of halfwords, alone or added to d.
#define SMULL_B(d, n, m) OP3(0x0E20C000, d, n, m)
#define SMULL2_B(d, n, m) OP3(0x4E20C000, d, n, m)
#define SADDLP_H(d, n) OP2(0x4E602800, d, n)
#define SADALP_H(d, n) OP2(0x4E606800, d, n)
#define ADDP4(d, n, m) OP3(0x4EA0BC00, d, n, m)
#define ADD4(d, n, m) OP3(0x4EA08400, d, n, m)

#define ZERO(d) OP3(0x6E201C00, d, d, d)
#define COPY(d, n) OP3(0x4EA01C00, d, n, n)
#define DUP_LANE0(d, n) OP2(0x4E040400, d, n)
