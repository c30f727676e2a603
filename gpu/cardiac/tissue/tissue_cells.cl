// The kernels of one region. It keeps states for every block of nodes in which it has a cell, and
// leaves the other nodes of those blocks alone.

INLINE int nodeOf(uint cell, __global const int* blocks) {
  return blocks[cell / BLOCK] * BLOCK + cell % BLOCK;
}

// Both kernels must round alike, whichever products a compiler would fuse.
INLINE real stepped(real here, real reaction, real flux, __constant Settings* settings) {
#if LANES == 1
  return here + fma(settings->diffusion, flux, reaction);
#else
  return here + (reaction + settings->diffusion * flux);
#endif
}

// A step's reaction needs no neighbour. So if it `looksAhead`, the states take the next step too while they
// are in registers, and finishStep then only has to add diffusion to the `reactions` left for it.
__kernel void stepCells(__global const scalar* restrict v, __global scalar* restrict nextV,
                        __global scalar* restrict others, __global float* restrict activation,
                        __global const ushort* restrict codes, __global const int* restrict blocks,
                        __global const Link* restrict links, __global const scalar* restrict weights,
                        __global const scalar4* restrict table, UniformArgument uniform,
                        __constant Settings* settings, __global const int* restrict starts,
                        __constant int* offsets, int width, int halo, int cellCount, int region, float time,
                        __global scalar* restrict reactions, int looksAhead) {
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
    const real flux = diffusion(v, node, here, links, weights, starts, offsets, width);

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
      if (pass == 0) next = stepped(here, reaction, flux, settings);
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
                         __global const Link* restrict links, __global const scalar* restrict weights,
                         __constant Settings* settings, __global const int* restrict starts,
                         __constant int* offsets, int width, int halo, int cellCount, int region,
                         float time) {
  FOR_EACH_ITEM(cell, cellCount, 1) {
    const int node = nodeOf(cell, blocks);
    const real here = v[halo + node];
    const real next =
        stepped(here, reactions[node],
                diffusion(v + halo, node, here, links, weights, starts, offsets, width), settings);
    if ((codes[halo + node] & REGION) != region) continue;
    nextV[halo + node] = next;
    NOTE_FIRING(activation + node, here, next);
  }
}
#endif

__kernel void showState(__global float* field, __global const scalar* others, __global const ushort* codes,
                        __global const int* blocks, int halo, int cellCount, int region, int state) {
  FOR_EACH_ITEM(cell, cellCount, 1) {
    const int node = nodeOf(cell, blocks);
    if ((codes[halo + node] & ~BLOCKED) == (CONDUCTS | region)) field[node] = others[placeOf(cell, state)];
  }
}

// Copies between an array with a value for each node and one of the region's states.
__kernel void exchangeState(__global scalar* plain, __global scalar* others, __global const ushort* codes,
                            __global const int* blocks, int halo, int cellCount, int region, int state,
                            int inwards) {
  FOR_EACH_ITEM(cell, cellCount, 1) {
    const int node = nodeOf(cell, blocks);
    if ((codes[halo + node] & REGION) != region) continue;
    if (inwards) {
      others[placeOf(cell, state)] = plain[node];
    } else {
      plain[node] = others[placeOf(cell, state)];
    }
  }
}
