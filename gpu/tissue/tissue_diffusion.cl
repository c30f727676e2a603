// The sum of weight * (neighbour - here) for LANES nodes, as core/tissue/coupling.h describes it.
// There are six neighbours, or four, eight or twelve more.

#if LANES == 1
#define GATHER(pointer, indices) ((pointer)[indices])
#define LOAD_WHOLE(pointer) ((whole)(*(pointer)))
#else
#define GATHER(p, i)                                                                                 \
  ((real)((p)[(i).s0], (p)[(i).s1], (p)[(i).s2], (p)[(i).s3], (p)[(i).s4], (p)[(i).s5], (p)[(i).s6], \
          (p)[(i).s7]))
#define LOAD_WHOLE(pointer) convert_int8(vload8(0, pointer))
#endif

#define SUM_OVER_NEIGHBOURS(TERM)                                                                  \
  real sum = (TERM(0) + TERM(1)) + (TERM(2) + TERM(3)) + (TERM(4) + TERM(5));                      \
  for (int k = 6; k < width; k += 4) sum += (TERM(k) + TERM(k + 1)) + (TERM(k + 2) + TERM(k + 3)); \
  return sum

#if SPARSE

// ELL form: the columns and the weights of BLOCK rows lie together, one neighbour after another.
typedef int Link;

INLINE real diffusion(__global const scalar* v, int node, real here, __global const Link* links,
                      __global const scalar* weights, __constant int* offsets, int width) {
  const size_t first = (size_t)(node / BLOCK) * width * BLOCK + node % BLOCK;
#define ELL_TERM(k) \
  (ALIGNED(weights + first + (k) * BLOCK) * (GATHER(v, LOAD_WHOLE(links + first + (k) * BLOCK)) - here))
  SUM_OVER_NEIGHBOURS(ELL_TERM);
}

#else

// A stencil: neighbours lie at fixed offsets, and each node names its row of weights.
typedef ushort Link;

INLINE real diffusion(__global const scalar* v, int node, real here, __global const Link* links,
                      __global const scalar* weights, __constant int* offsets, int width) {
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
