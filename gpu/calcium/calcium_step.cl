// One step of calcium and its buffers. Every array has `stride` sites. The four mobile amounts are read
// from one buffer and written to another, both with `halo` values before and after; the rest are `held`.

#define MOBILE 4
#define BUFFERS 4
#define HELD_CROSSED 1
#define HELD_RELEASED 2
#define HAS_MEMBRANE 16  // In a site's first fraction, whose lower bits are its eighths of cytosol.

typedef struct {
  scalar diffusion[MOBILE];
  scalar total[BUFFERS];
  scalar on[BUFFERS];
  scalar off[BUFFERS];
  scalar rest[7];
  scalar uptakeRate;
  scalar uptakeAffinitySquared;
  scalar restingSaturation;
  scalar pumpAffinity;
  scalar leastCalcium;
} Chemistry;

// Late in a run, a step changes a buffer by less than single precision resolves, so the rounding error is
// carried to the next step (Kahan summation).
INLINE real plus(real value, real change, __global scalar* carry) {
#if DOUBLE_PRECISION
  return value + change;
#else
  const real owed = change + ALIGNED(carry);
  const real sum = value + owed;
  ALIGNED(carry) = owed - (sum - value);
  return sum;
#endif
}

#if WIDTH == 0
// On a lattice, the weights follow from the quarters of each face that are open. A layer of zeros lies
// between the arrays of fractions.
INLINE void laplacians(real* sums, const real* own, __global const scalar* from,
                       __global const uchar* fractions, __global const int* neighbours,
                       __global const scalar* weights, int site, int stride, int2 steps) {
  const int offsets[3] = {1, steps.x, steps.y};
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    __global const uchar* quarters = fractions + (1 + axis) * (stride + steps.y) + site;
    const real before = TO_REAL(LOAD(quarters - offsets[axis]));
    const real after = TO_REAL(LOAD(quarters));
#pragma unroll
    for (int i = 0; i < MOBILE; ++i) {
      __global const scalar* values = from + i * stride + site;
      sums[i] +=
          before * (LOAD(values - offsets[axis]) - own[i]) + after * (LOAD(values + offsets[axis]) - own[i]);
    }
  }
}
#else
INLINE real gather(__global const scalar* values, whole at, bool isRun) {
#if LANES == 1
  return values[at];
#else
  if (isRun) return LOAD(values + at.s0);
  return (real)(values[at.s0], values[at.s1], values[at.s2], values[at.s3], values[at.s4], values[at.s5],
                values[at.s6], values[at.s7]);
#endif
}

// The links of BLOCK neighbouring sites lie together.
INLINE void laplacians(real* sums, const real* own, __global const scalar* from,
                       __global const uchar* fractions, __global const int* neighbours,
                       __global const scalar* weights, int site, int stride, int2 steps) {
  const int first = site / BLOCK * (BLOCK * WIDTH) + site % BLOCK;
#pragma unroll 6
  for (int link = 0; link < WIDTH; ++link) {
    const whole at = LOAD(neighbours + first + link * BLOCK);
    const real weight = ALIGNED(weights + first + link * BLOCK);
#if LANES == 1
    const bool isRun = false;
#else
    const bool isRun = !any(at != at.s0 + (int8)(0, 1, 2, 3, 4, 5, 6, 7));
#endif
#pragma unroll
    for (int i = 0; i < MOBILE; ++i) sums[i] += weight * (gather(from + i * stride, at, isRun) - own[i]);
  }
}
#endif

// A flux law is the inflow, and then the coefficients of the exchanger, the pump and the leak.
INLINE real fluxOf(scalar4 law, real c, real pumped, real logarithm) {
  return law.x - law.y * c - law.z * pumped - law.w * logarithm;
}

// A work-item walks RUN groups of LANES sites. `areas` holds tubule and outer membrane per volume.
__kernel void stepCalcium(__global scalar* restrict to, __global const scalar* restrict from,
                          __global scalar* restrict held, __global scalar* restrict carries,
                          __global const uchar* restrict fractions, __global const int* restrict neighbours,
                          __global const scalar* restrict weights, __global const scalar* restrict areas,
                          __global const scalar* restrict release, __constant Chemistry* restrict chemistry,
                          int stride, int halo, int2 steps, int hasReticulum, scalar4 tubule, scalar4 outer,
                          scalar dt, scalar weightScale) {
  to += halo;
  from += halo;
  for (int run = 0; run < RUN; ++run) {
    const int site = (get_global_id(0) * RUN + run) * LANES;
    const whole kind = LOAD_LINKS(fractions + site);
    if (LANES > 1 && !ANY(kind != 0)) continue;

    real own[1 + BUFFERS];
    real change[1 + BUFFERS];
#pragma unroll
    for (int i = 0; i <= BUFFERS; ++i) {
      own[i] = ALIGNED(i < MOBILE ? from + i * stride + site : held + site);
      change[i] = NUMBER(0.0);
    }
    laplacians(change, own, from, fractions, neighbours, weights, site, stride, steps);
    const real scale =
        WIDTH == 0 ? DIVIDE((real)(dt * weightScale), TO_REAL(max(kind & 15, (whole)(1)))) : (real)(dt);
#pragma unroll
    for (int i = 0; i < MOBILE; ++i) change[i] *= scale * chemistry->diffusion[i];

    const real c = own[0];
    if (ANY(kind >= HAS_MEMBRANE)) {
      const real pumped = DIVIDE(c, chemistry->pumpAffinity + c);
      const real logarithm = LOG(DIVIDE(fmax(c, (real)(chemistry->leastCalcium)), chemistry->rest[0]));
      const real crossed = dt * (ALIGNED(areas + site) * fluxOf(tubule, c, pumped, logarithm) +
                                 ALIGNED(areas + stride + site) * fluxOf(outer, c, pumped, logarithm));
      __global scalar* account = held + HELD_CROSSED * stride + site;
      ALIGNED(account) = plus(ALIGNED(account), crossed, carries + (MOBILE + HELD_CROSSED) * stride + site);
      change[0] += crossed;
    }
    if (hasReticulum) {
      const real saturation = DIVIDE(c * c, chemistry->uptakeAffinitySquared + c * c);
      const real released = dt * (ALIGNED(release + site) -
                                  chemistry->uptakeRate * (saturation - chemistry->restingSaturation));
      __global scalar* account = held + HELD_RELEASED * stride + site;
      ALIGNED(account) = plus(ALIGNED(account), released, carries + (MOBILE + HELD_RELEASED) * stride + site);
      change[0] += released;
    }

    // After linearising, a buffer changes by a part of its own plus `gains` times the change in free calcium.
    real gains[BUFFERS];
    real capacity = NUMBER(1.0);
#pragma unroll
    for (int m = 0; m < BUFFERS; ++m) {
      const scalar on = dt * chemistry->on[m];
      const scalar off = dt * chemistry->off[m];
      const real vacancies = on * (chemistry->total[m] - own[1 + m]);
      const real damping = DIVIDE(NUMBER(1.0), (1 + off) + on * c);
      const real part = damping * (change[1 + m] + (vacancies * c - off * own[1 + m]));
      change[0] += change[1 + m] - part;
      change[1 + m] = part;
      gains[m] = damping * vacancies;
      capacity += gains[m];
    }
    // Free calcium gets whatever the buffers did not take, so that an inexact division loses no calcium.
    const real rise = DIVIDE(change[0], capacity);
#pragma unroll
    for (int m = 0; m < BUFFERS; ++m) {
      change[1 + m] += gains[m] * rise;
      change[0] -= gains[m] * rise;
    }
#pragma unroll
    for (int i = 0; i <= BUFFERS; ++i)
      ALIGNED(i < MOBILE ? to + i * stride + site : held + site) =
          plus(own[i], change[i], carries + i * stride + site);
  }
}
