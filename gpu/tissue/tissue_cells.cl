// The kernels of one region. It keeps states for every block of nodes in which it has a cell, and
// leaves the other nodes of those blocks alone.

typedef struct {
  scalar offset, factor, inverseFactor;  // Between the model's potential and mV.
  scalar rowAtZero, rowsPerMillivolt;
} Scale;

INLINE int nodeOf(uint cell, __global const int* blocks) {
  return blocks[cell / BLOCK] * BLOCK + cell % BLOCK;
}

__kernel void stepCells(__global const scalar* restrict v, __global scalar* restrict nextV,
                        __global scalar* restrict others, __global float* restrict activation,
                        __global const uchar* restrict regions, __global const int* restrict blocks,
                        __global const Link* restrict links, __global const scalar* restrict weights,
                        __global const scalar4* restrict table, __constant scalar* uniform,
                        __constant Scale* scale, __constant Settings* settings, __constant int* offsets,
                        int width, int halo, int cellCount, int region, float time) {
  v += halo;
  nextV += halo;
  FOR_EACH_ITEM(cell, cellCount, LANES) {
    const int node = nodeOf(cell, blocks);
    __global scalar* own = others + placeOf(cell, 1);
    real y[STATE_COUNT];
#pragma unroll
    for (int i = 1; i < STATE_COUNT; ++i) y[i] = ALIGNED(own + (i - 1) * BLOCK);
    const real here = ALIGNED(v + node);
    const real isOurs = TRUTH(TO_REAL(LOAD_LINKS(regions + node)) == (real)(region));
    const real diffused = settings->coupling * diffusion(v, node, here, links, weights, offsets, width);

    real column[ROW_LENGTH + 1];
#if ROW_LENGTH > 0
    lookUp(column, table, here, scale->rowAtZero, scale->rowsPerMillivolt);
#endif
    const real before = (here - scale->offset) * scale->inverseFactor;
    y[0] = before;
    react(y, column, uniform, NUMBER(1.0));
    const real next = here + (scale->factor * (y[0] - before) + diffused);
#pragma unroll
    for (int i = 1; i < STATE_COUNT; ++i) ALIGNED(own + (i - 1) * BLOCK) = y[i];

#if LANES == 1
    if (isOurs != 0) nextV[node] = next;
#else
    ALIGNED(nextV + node) = CHOOSE(isOurs, next, ALIGNED(nextV + node));
#endif
    if (!ANY(here < settings->activationLevel && next >= settings->activationLevel)) continue;
    for (int at = node; at < node + LANES; ++at) {
      if (regions[at] == region) noteFiring(activation + at, v[at], nextV[at], time, settings);
    }
  }
}

__kernel void showState(__global float* field, __global const scalar* others, __global const uchar* regions,
                        __global const int* blocks, int cellCount, int region, int state) {
  FOR_EACH_ITEM(cell, cellCount, 1) {
    const int node = nodeOf(cell, blocks);
    if (regions[node] == region) field[node] = others[placeOf(cell, state)];
  }
}
