// The functions of generated cell code, beyond those of arithmetic.cl.

#if LANES > 1 && !DOUBLE_PRECISION
// A processor's own exp and log are calls into a library, round which every vector is saved to memory. These
// are inlined, and are within a few units of the last place, as a graphics card's are.
#define BITS_OF PASTE(as_int, LANES)
#define OF_BITS PASTE(as_float, LANES)

INLINE real quickPowerOfTwo(real x) {
  x = x < NUMBER(-126.0) ? NUMBER(-126.0) : x;
  x = x > NUMBER(127.0) ? NUMBER(127.0) : x;
  // Adding 1.5 * 2^23 leaves the nearest whole number in the lowest bits.
  const real shifted = x + 12582912.0f;
  const real f = x - (shifted - 12582912.0f);
  // A polynomial through the Chebyshev points of 2^f between -1/2 and 1/2.
  const real power =
      1.0f + f * (6.931471880e-01f +
                  f * (2.402265076e-01f +
                       f * (5.550357114e-02f +
                            f * (9.618082557e-03f + f * (1.339086336e-03f + f * 1.545316295e-04f)))));
  return power * OF_BITS((BITS_OF(shifted) << 23) + 0x3F800000);
}

INLINE real quickLog(real x) {
  // x is 2^exponent times a number between the root of 1/2 and the root of 2.
  const whole exponent = (BITS_OF(x) - 0x3F3504F3) >> 23;
  const real rest = OF_BITS(BITS_OF(x) - (exponent << 23));
  const real s = (rest - 1.0f) / (rest + 1.0f);
  const real z = s * s;
  const real series = s * (2.0f + z * (2.0f / 3 + z * (2.0f / 5 + z * (2.0f / 7 + z * (2.0f / 9)))));
  const real outside = x == NUMBER(0.0) ? (real)(-INFINITY) : (real)(NAN);
  return x > NUMBER(0.0) ? TO_REAL(exponent) * M_LN2_F + series : outside;
}

#undef EXP
#undef EXP2
#undef LOG
#define EXP(x) quickPowerOfTwo((x) * M_LOG2E_F)
#define EXP2 quickPowerOfTwo
#define LOG quickLog
#endif

// (exp(x) - 1) / x
INLINE real exprel(real x) {
#if DOUBLE_PRECISION
  return x == NUMBER(0.0) ? NUMBER(1.0) : expm1(x) / x;
#else
  const real series = 1.0f + x * (0.5f + x * (1.0f / 6 + x * (1.0f / 24)));
#if PTX
  if (fabs(x) < 0.125f) return series;
  mem_fence(0);  // Keeps the compiler from removing the branch, which slow gates never take.
#endif
  return fabs(x) < NUMBER(0.125) ? series : DIVIDE(EXP(x) - 1.0f, x);
#endif
}

#if LANES > 1
// Products are fused with sums across statements too, as a graphics card's compiler does unasked.
#pragma clang fp contract(fast)
#endif
