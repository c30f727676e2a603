// The sum of weight * (neighbour - here) for LANES nodes, as core/cardiac/anatomy/coupling.h describes it.
// On a grid, there are two neighbours along each axis, and four more for each plane in which fibres slant.

#if LANES == 1
#define GATHER(pointer, indices) ((pointer)[indices])
#define LOAD_WHOLE(pointer) ((whole)(*(pointer)))
#else
#define GATHER(p, i)                                                                                 \
  ((real)((p)[(i).s0], (p)[(i).s1], (p)[(i).s2], (p)[(i).s3], (p)[(i).s4], (p)[(i).s5], (p)[(i).s6], \
          (p)[(i).s7]))
#define LOAD_WHOLE(pointer) convert_int8(vload8(0, pointer))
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

#define ELL_TERM(k) \
  (ALIGNED(weights + first + (k) * BLOCK) * (GATHER(v, LOAD_WHOLE(links + first + (k) * BLOCK)) - here))

INLINE real diffusion(__global const scalar* v, int node, real here, __global const Link* links,
                      __global const scalar* weights, __global const int* starts, __constant int* offsets,
                      int width) {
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
  SUM_OVER_NEIGHBOURS(ELL_TERM);
#endif
}

#else

// A stencil: neighbours lie at fixed offsets, and each node names its row of weights.
typedef ushort Link;

INLINE real diffusion(__global const scalar* v, int node, real here, __global const Link* links,
                      __global const scalar* weights, __global const int* starts, __constant int* offsets,
                      int width) {
  const whole row = LOAD_WHOLE(links + node) * width;
#define DIFFERENCE(k) (LOAD(v + node + offsets[k]) - here)
#if LANES > 1
#define SHARED_TERM(k) (weights[row.s0 + (k)] * DIFFERENCE(k))
  if (all(row == row.s0)) {
    SUM_OVER_NEIGHBOURS(SHARED_TERM);
  }
#endif
#define OWN_TERM(k) (GATHER(weights + (k), row) * DIFFERENCE(k))
  SUM_OVER_NEIGHBOURS(OWN_TERM);
}

#endif
