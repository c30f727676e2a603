// What a tick reports: samples, tips, excited nodes and a blow-up. Each tick of a batch has its own slot.

typedef struct {
  scalar level, lagWeight, blowUp;
} ObserveConstants;

// Only kernels pass `restrict`: Oclgrind cannot run an inlined function that has it.
#define OBSERVE_ARGUMENTS(UNALIASED)                                                                        \
  __global const scalar *UNALIASED v, __global const scalar *UNALIASED lag,                                 \
      __global scalar *UNALIASED nextLag, __global const uchar *UNALIASED links,                            \
      __constant int *sampledNodes, __global scalar *samples, __global int *tallies, __global float4 *tips, \
      ObserveConstants constants, int pitch, int nx, int slot, int tipRoom

// Anticlockwise from the lower left.
INLINE scalar4 cornersOf(__global const scalar* values, int pitch) {
  return (scalar4)(values[0], values[1], values[pitch + 1], values[pitch]);
}

// 1 where the corners of the square are not all on one side of the level.
INLINE real straddles(__global const scalar* values, int pitch, scalar level) {
  const real above = TRUTH(LOAD(values) >= level) + TRUTH(LOAD(values + 1) >= level) +
                     TRUTH(LOAD(values + pitch) >= level) + TRUTH(LOAD(values + pitch + 1) >= level);
  return TRUTH(above > 0 && above < 4);
}

// Returns 1 for each excited node.
INLINE real observeNodes(int x, int y, OBSERVE_ARGUMENTS()) {
  const int node = y * pitch + x;
  v += marginOf(pitch);
  lag += marginOf(pitch);
  if (node == 0) {
    for (int i = 0; i < SAMPLE_COUNT; ++i) samples[slot * SAMPLE_COUNT + i] = v[sampledNodes[i]];
  }
  const real now = ALIGNED(v + node);
  const real before = ALIGNED(lag + node);
  ALIGNED(nextLag + marginOf(pitch) + node) = before + constants.lagWeight * (now - before);

  const real excited = TRUTH(now >= constants.level && TO_REAL(LOAD_LINKS(links + node) & SQUARES) > 0);
  const real suspect =
      straddles(v + node, pitch, constants.level) * straddles(lag + node, pitch, constants.level);
  if (!ANY(suspect > 0 || !(now > -constants.blowUp && now < constants.blowUp))) return excited;
  tallies += slot * TALLY_COUNT;
  for (int i = 0; i < LANES && x + i < nx; ++i) {
    const int at = node + i;
    if (!(fabs(v[at]) < constants.blowUp)) noteBlowUp(tallies, y * nx + x + i);
    if ((links[at] & NORTH_EAST) == 0) continue;
    const float4 tip =
        tipInSquare(cornersOf(v + at, pitch) - constants.level, cornersOf(lag + at, pitch) - constants.level);
    if (tip.z == 0) continue;
    const int rank = atomic_inc(tallies);
    if (rank < tipRoom) tips[rank * SLOT_COUNT + slot] = tip + (float4)(x + i, y, 0, 0);
  }
  return excited;
}
