// The CPU's shape: a work-item for each row, which it walks LANES nodes at a time.

__kernel void stepSheet(__global const scalar* restrict v, __global scalar* restrict nextV,
                        __global scalar* restrict others, __global const uchar* restrict links,
                        __constant scalar* uniform, __global const scalar4* restrict table,
                        StepConstants constants, int pitch) {
  const ulong allSquares = 0x0101010101010101UL * SQUARES;
  const int first = get_global_id(1) * pitch;
  for (int node = first; node < first + pitch; node += LANES) {
    const bool interior = (*(__global const ulong*)(links + node) & allSquares) == allSquares;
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

__kernel void observeSheet(OBSERVE_ARGUMENTS(restrict), int ny) {
  real excited = 0;
  for (int x = 0; x < pitch; x += LANES) {
    excited += observeNodes(x, get_global_id(1), v, lag, nextLag, links, sampledNodes, samples, tallies, tips,
                            constants, pitch, nx, slot, tipRoom);
  }
  const scalar4 halves = excited.lo + excited.hi;
  noteExcited(tallies + slot * TALLY_COUNT, (int)(halves.x + halves.y + halves.z + halves.w));
}
