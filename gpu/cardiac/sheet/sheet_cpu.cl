// The CPU's shape. A work-item walks a row LANES nodes at a time, and takes a band of rows through several
// steps while they are in its cache.
//
// Each step of a band needs the step before in the rows beside it, so the band narrows as it goes. A second
// launch then fills the wedges that are left between the bands. Nothing is computed twice, and the numbers
// are those of single steps. The first wedge is two rows deep, since a row's ends read the row beyond the
// next, though with no weight.

INLINE void stepRow(int row, __global const scalar* v, __global scalar* nextV, __global scalar* others,
                    __global const uchar* links, __constant scalar* uniform, __global const scalar4* table,
                    StepConstants constants, int pitch) {
  const ulong allSquares = 0x0101010101010101UL * SQUARES;
  for (int node = row * pitch; node < (row + 1) * pitch; node += LANES) {
    __global const ulong* eights = (__global const ulong*)(links + node);
    const bool interior = (eights[0] & eights[LANES / 8 - 1] & allSquares) == allSquares;
    const whole link = LOAD_LINKS(links + node);
    const int at = marginOf(pitch) + node;
    __global scalar* own = others + placeOf(node, 1);
    real y[STATE_COUNT];
    y[0] = ALIGNED(v + at);
#pragma unroll
    for (int i = 1; i < STATE_COUNT; ++i) y[i] = ALIGNED(own + (i - 1) * BLOCK);
    stepStates(y, diffusion(v + at, y[0], pitch, link, interior, constants), link, uniform, table);
    ALIGNED(nextV + at) = y[0];
#pragma unroll
    for (int i = 1; i < STATE_COUNT; ++i) ALIGNED(own + (i - 1) * BLOCK) = y[i];
  }
}

// The even steps go from `v` to `otherV`, and the odd ones back. There is one wedge fewer than there are
// bands.
__kernel void stepSheet(__global scalar* v, __global scalar* otherV, __global scalar* restrict others,
                        __global const uchar* restrict links, __constant scalar* restrict uniform,
                        __global const scalar4* restrict table, StepConstants constants, int pitch, int ny,
                        int steps, int bands, int fillsWedges) {
  const int band = get_global_id(1);
  const int low = ny * band / bands;
  const int high = ny * (band + 1) / bands;
  const int first = fillsWedges ? high - steps : low;
  const int end = fillsWedges ? high + steps : high;
  // Each step follows one row behind the step before.
  for (int front = first; front < end + steps; ++front) {
    for (int step = 0; step < steps; ++step) {
      const int row = front - step;
      const int depth = step == 0 ? 0 : step + 1;
      const bool isDue = fillsWedges ? row >= high - depth && row < high + depth
                                     : row >= low + (low > 0) * depth && row < high - (high < ny) * depth;
      if (isDue)
        stepRow(row, step % 2 ? otherV : v, step % 2 ? v : otherV, others, links, uniform, table, constants,
                pitch);
    }
  }
}

__kernel void observeSheet(OBSERVE_ARGUMENTS(restrict), int ny) {
  real excited = 0;
  for (int x = 0; x < pitch; x += LANES) {
    excited += observeNodes(x, get_global_id(1), v, lag, nextLag, links, sampledNodes, samples, tallies, tips,
                            constants, pitch, nx, slot, tipRoom);
  }
  noteExcited(tallies + slot * TALLY_COUNT, SUM_OF_LANES(TO_WHOLE(excited)));
}
