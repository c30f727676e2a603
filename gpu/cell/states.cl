// The states after the potential are stored BLOCK cells at a time, one state after another.

INLINE size_t placeOf(uint cell, int state) {
  return (size_t)(cell / BLOCK) * (BLOCK * (STATE_COUNT - 1)) + (state - 1) * BLOCK + cell % BLOCK;
}
