// Interpolates every column of the table at a potential. A row is ROW_LENGTH scalars.

#if LANES == 1

INLINE void interpolateRows(real* column, __global const scalar4* table, int row, real fraction) {
  __global const scalar4* below = table + row * (ROW_LENGTH / 4);
#pragma unroll
  for (int i = 0; i < ROW_LENGTH / 4; ++i) {
    const scalar4 values = below[i] + fraction * (below[i + ROW_LENGTH / 4] - below[i]);
    column[4 * i] = values.x;
    column[4 * i + 1] = values.y;
    column[4 * i + 2] = values.z;
    column[4 * i + 3] = values.w;
  }
}

#elif LANES == 8

// Four columns for each of two lanes.
INLINE real interpolatePair(__global const scalar4* table, int first, int second, real fraction) {
  const real below = (real)(table[first], table[second]);
  const real above = (real)(table[first + ROW_LENGTH / 4], table[second + ROW_LENGTH / 4]);
  return below + fraction * (above - below);
}

// Loading runs of a row and transposing them is much quicker than gathering each column.
INLINE void interpolateRows(real* column, __global const scalar4* table, whole row, real fraction) {
  const whole start = row * (ROW_LENGTH / 4);
#pragma unroll
  for (int i = 0; i < ROW_LENGTH / 4; ++i) {
    const real a = interpolatePair(table + i, start.s0, start.s4, fraction.s00004444);
    const real b = interpolatePair(table + i, start.s1, start.s5, fraction.s11115555);
    const real c = interpolatePair(table + i, start.s2, start.s6, fraction.s22226666);
    const real d = interpolatePair(table + i, start.s3, start.s7, fraction.s33337777);
    const real lowAb = (real)(a.s0, b.s0, a.s1, b.s1, a.s4, b.s4, a.s5, b.s5);
    const real lowCd = (real)(c.s0, d.s0, c.s1, d.s1, c.s4, d.s4, c.s5, d.s5);
    const real highAb = (real)(a.s2, b.s2, a.s3, b.s3, a.s6, b.s6, a.s7, b.s7);
    const real highCd = (real)(c.s2, d.s2, c.s3, d.s3, c.s6, d.s6, c.s7, d.s7);
    column[4 * i] = (real)(lowAb.s01, lowCd.s01, lowAb.s45, lowCd.s45);
    column[4 * i + 1] = (real)(lowAb.s23, lowCd.s23, lowAb.s67, lowCd.s67);
    column[4 * i + 2] = (real)(highAb.s01, highCd.s01, highAb.s45, highCd.s45);
    column[4 * i + 3] = (real)(highAb.s23, highCd.s23, highAb.s67, highCd.s67);
  }
}

#else

// Sixteen columns of each lane's row are one vector. Four rounds of parting the even numbers from the odd
// ones transpose those.
INLINE void interpolateRows(real* column, __global const scalar4* table, whole row, real fraction) {
  // Single lanes are quicker to read from memory than from a register.
  volatile const uint16 starts = as_uint16(row * ROW_LENGTH);
  volatile const real fractions = fraction;
#pragma unroll
  for (int first = 0; first < ROW_LENGTH; first += 16) {
    real rounds[5][16];
#pragma unroll
    for (int lane = 0; lane < 16; ++lane) {
      __global const scalar* below =
          (__global const scalar*)table + first + ((volatile const uint*)&starts)[lane];
      rounds[0][lane] = ALIGNED(below) + ((volatile const scalar*)&fractions)[lane] *
                                             (ALIGNED(below + ROW_LENGTH) - ALIGNED(below));
    }
#pragma unroll
    for (int i = 0; i < 4 * 8; ++i) {
      const real a = rounds[i / 8][i % 8 * 2];
      const real b = rounds[i / 8][i % 8 * 2 + 1];
      rounds[i / 8 + 1][i % 8] =
          __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
      rounds[i / 8 + 1][i % 8 + 8] =
          __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
    }
#pragma unroll
    for (int i = 0; i < 16; ++i) column[first + i] = rounds[4][i];
  }
}

#endif

INLINE void lookUp(real* column, __global const scalar4* table, real millivolts) {
  // These comparisons send NaN to the first row.
  real position = (scalar)(ROW_AT_ZERO) + (scalar)(ROWS_PER_MILLIVOLT)*millivolts;
  position = position > NUMBER(0.0) ? position : NUMBER(0.0);
  position = position < (real)(ROW_COUNT - 2) ? position : (real)(ROW_COUNT - 2);
  const whole row = TO_WHOLE(position);
  interpolateRows(column, table, row, position - TO_REAL(row));
}
