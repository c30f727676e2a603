// The sum of weight * (neighbour - here) for LANES nodes, as core/cardiac/anatomy/coupling.h describes it.
// On a grid, there are two neighbours along each axis, and four more for each plane in which fibres slant.

// Only kernels pass `restrict`: Oclgrind cannot run an inlined function that has it.
#define COUPLING_ARGUMENTS(UNALIASED)                                              \
  __global const Link *UNALIASED links, __global const scalar *UNALIASED weights,  \
      __global const int *UNALIASED starts, __global const int *UNALIASED windows, \
      __global const uchar *UNALIASED placesInWindows, __global const int *UNALIASED offsets, int width
#define COUPLING links, weights, starts, windows, placesInWindows, offsets, width

// GATHER reads values[indices[lane] * stride] for each lane.
#if LANES == 1
#define GATHER(values, indices, stride) ((values)[*(indices) * (stride)])
#else
// Most processors' own gather instruction is slower than single loads, and `volatile` keeps it away.
#define ONE(p, i, s) ((volatile __global const scalar*)(p))[*(i) * (s)]
#define FOUR(p, i, s) ONE(p, i, s), ONE(p, i + 1, s), ONE(p, i + 2, s), ONE(p, i + 3, s)
#if LANES == 8
#define GATHER(p, i, s) ((real)(FOUR(p, i, s), FOUR(p, i + 4, s)))
#else
#define GATHER(p, i, s) ((real)(FOUR(p, i, s), FOUR(p, i + 4, s), FOUR(p, i + 8, s), FOUR(p, i + 12, s)))
#endif
#endif

#define SUM_OVER_NEIGHBOURS(TERM)                                 \
  real sum = TERM(0) + TERM(1);                                   \
  if (DIMENSIONS > 1) sum += TERM(2) + TERM(3);                   \
  if (DIMENSIONS > 2) sum += TERM(4) + TERM(5);                   \
  for (int k = 2 * DIMENSIONS; k < width; k += 4)                 \
    sum += (TERM(k) + TERM(k + 1)) + (TERM(k + 2) + TERM(k + 3)); \
  return sum

#if SPARSE

// ELL form: the columns and the weights of BLOCK rows lie together, one neighbour after another. On a mesh,
// each block has a length of its own, which is even, and `starts` has the sums of those lengths.
typedef int Link;

#if LANES > 1 && !MESH && !DOUBLE_PRECISION && defined(__AVX2__) && (LANES == 8 || defined(__AVX512F__))
// On a grid, the neighbours of a block in one direction nearly always lie within two vectors. `windows` says
// where those begin, and one shuffle then picks the neighbours out of them.
INLINE real neighbours(__global const scalar* v, size_t entry, COUPLING_ARGUMENTS()) {
  const int window = windows[entry / BLOCK];
  if (window == INT_MIN) return GATHER(v, links + entry, 1);
  const whole places = LOAD_LINKS(placesInWindows + entry);
  const real low = LOAD(v + window);
  const real high = LOAD(v + window + LANES);
#if LANES == 16
  return __builtin_ia32_vpermi2varps512(low, places, high);
#else
  return places < LANES ? __builtin_ia32_permvarsf256(low, places)
                        : __builtin_ia32_permvarsf256(high, places);
#endif
}
#else
INLINE real neighbours(__global const scalar* v, size_t entry, COUPLING_ARGUMENTS()) {
  return GATHER(v, links + entry, 1);
}
#endif

#define ELL_TERM(k) \
  (ALIGNED(weights + first + (k) * BLOCK) * (neighbours(v, first + (k) * BLOCK, COUPLING) - here))

INLINE real diffusion(__global const scalar* v, int node, real here, COUPLING_ARGUMENTS()) {
#if MESH
  const int start = starts[node / BLOCK];
  const int length = starts[node / BLOCK + 1] - start;
  const size_t first = (size_t)start * BLOCK + node % BLOCK;
  real sum = 0;
  int k = 0;
  for (; k + 4 <= length; k += 4)
    sum += (ELL_TERM(k) + ELL_TERM(k + 1)) + (ELL_TERM(k + 2) + ELL_TERM(k + 3));
  if (k < length) sum += ELL_TERM(k) + ELL_TERM(k + 1);
  return sum;
#else
  const size_t first = (size_t)(node / BLOCK) * width * BLOCK + node % BLOCK;
#if LANES == 1 && DIMENSIONS == 3
  // With its length known, all the reads of the usual row are under way at once.
  if (width == 18) {
    real sum = ELL_TERM(0) + ELL_TERM(1);
    sum += ELL_TERM(2) + ELL_TERM(3);
    sum += ELL_TERM(4) + ELL_TERM(5);
#pragma unroll
    for (int k = 6; k < 18; k += 4)
      sum += (ELL_TERM(k) + ELL_TERM(k + 1)) + (ELL_TERM(k + 2) + ELL_TERM(k + 3));
    return sum;
  }
#endif
  SUM_OVER_NEIGHBOURS(ELL_TERM);
#endif
}

#else

// A stencil: neighbours lie at fixed offsets, and each node names its row of weights.
typedef ushort Link;

INLINE real diffusion(__global const scalar* v, int node, real here, COUPLING_ARGUMENTS()) {
#define DIFFERENCE(k) (LOAD(v + node + offsets[k]) - here)
#if LANES > 1
#define SHARED_TERM(k) (weights[links[node] * width + (k)] * DIFFERENCE(k))
  if (!ANY(LOAD_WHOLE(links + node) != (whole)(links[node]))) {
    SUM_OVER_NEIGHBOURS(SHARED_TERM);
  }
#endif
#define OWN_TERM(k) (GATHER(weights + (k), links + node, width) * DIFFERENCE(k))
  SUM_OVER_NEIGHBOURS(OWN_TERM);
}

#endif
