// Fixed steps of the cells of one region.

// A step's reaction needs no neighbour. So if it `looksAhead`, the states take the next step too while they
// are in registers, and finishStep then only has to add diffusion to the `reactions` left for it.
__kernel void stepCells(__global const scalar* restrict v, __global scalar* restrict nextV,
                        __global scalar* restrict others, __global float* restrict activation,
                        __global const ushort* restrict codes, __global const int* restrict blocks,
                        COUPLING_ARGUMENTS(restrict), __global const scalar4* restrict table,
                        UniformArgument uniform, __constant Settings* settings, int halo, int cellCount,
                        int region, float time, __global scalar* restrict reactions, int looksAhead) {
  v += halo;
  nextV += halo;
  codes += halo;
  FOR_EACH_ITEM(cell, cellCount, LANES) {
    const int node = nodeOf(cell, blocks);
    __global scalar* own = others + placeOf(cell, 1);
    real y[STATE_COUNT];
#pragma unroll
    for (int i = 1; i < STATE_COUNT; ++i) y[i] = ALIGNED(own + (i - 1) * BLOCK);
    const real here = ALIGNED(v + node);
    const whole code = LOAD_WHOLE(codes + node);
    const real isOurs = TRUTH(TO_REAL(code & REGION) == (real)(region));
    const real flux = diffusion(v, node, here, COUPLING);

    real next = here;
    real reaction;
#pragma unroll 1
    for (int pass = 0; pass <= (LANES == 1 && looksAhead); ++pass) {
      real column[ROW_LENGTH + 1];
#if ROW_LENGTH > 0
      lookUp(column, table, next);
#endif
      y[0] = next;
      react(y, column, UNIFORMS_OF(uniform), TRUTH(TO_REAL(code & BLOCKED) == NUMBER(0.0)));
      reaction = y[0] - next;
      if (pass == 0) next = stepped(here, reaction, flux, settings->diffusion);
    }
#pragma unroll
    for (int i = 1; i < STATE_COUNT; ++i) ALIGNED(own + (i - 1) * BLOCK) = y[i];

#if LANES == 1
    if (isOurs != 0) nextV[node] = next;
    if (isOurs != 0 && looksAhead) reactions[node] = reaction;
#else
    ALIGNED(nextV + node) = CHOOSE(isOurs, next, ALIGNED(nextV + node));
#endif
    if (!ANY(here < settings->activationLevel && next >= settings->activationLevel)) continue;
    for (int at = node; at < node + LANES; ++at) {
      if ((codes[at] & REGION) == region) NOTE_FIRING(activation + at, v[at], nextV[at]);
    }
  }
}

#if LANES == 1
__kernel void finishStep(__global const scalar* restrict v, __global scalar* restrict nextV,
                         __global const scalar* restrict reactions, __global float* restrict activation,
                         __global const ushort* restrict codes, __global const int* restrict blocks,
                         COUPLING_ARGUMENTS(restrict), __constant Settings* settings, int halo, int cellCount,
                         int region, float time) {
  FOR_EACH_ITEM(cell, cellCount, 1) {
    const int node = nodeOf(cell, blocks);
    const real here = v[halo + node];
    const real next =
        stepped(here, reactions[node], diffusion(v + halo, node, here, COUPLING), settings->diffusion);
    if ((codes[halo + node] & REGION) != region) continue;
    nextV[halo + node] = next;
    NOTE_FIRING(activation + node, here, next);
  }
}
#endif
