// A whole cell of release units. A work-item steps LANES neighbouring units, each with its eight voxels. A
// state is the arrays of unit_lattice.h, after one spare array that lets the first unit look at the one
// before it.

#define FREE 0
#define ATP 1
#define DYE 2
#define EGTA 3
#define MOBILE_COUNT 4
#define PER_SPACE 6
#define NETWORK 4
#define FIRST_FIXED 5
#define MYOSIN_CALCIUM 9
#define MYOSIN_MAGNESIUM 10
#define OF_VOXEL(quantity, corner) (8 * (quantity) + (corner))
#define CLEFT 88
#define SUBMEMBRANE 94
#define JUNCTIONAL_TOTAL 100
#define RECEPTORS 101
#define CLOCK 105
#define SUBSTEPS 10

typedef struct {
  scalar total, on, off;
} Binding;

// As ReleaseModel.
typedef struct {
  Binding spaceBuffers[5], fixedBuffers[6];
  scalar magnesium, calsequestrin, calsequestrinK;
  scalar voxelVolume, networkVolume, cleftVolume, submembraneVolume, junctionVolume;
  scalar mobility[MOBILE_COUNT], cytosolLinks[3], networkLinks[3];
  scalar submembraneLink, cleftToSubmembrane, cleftToHome, submembraneToHome, junctionToHome;
  scalar openConductance, leakRate, pumpRate, cooperativity;
  scalar hasBath, bath[MOBILE_COUNT];
} Model;

typedef struct {
  __global const scalar* now;  // Both point at the first unit of the work-item, in array 0.
  __global scalar* next;
  __constant Model* model;
  int stride;
  int steps[3];   // To the next unit along each axis.
  real faces[6];  // 1 where there is a unit before (2 axis) or after (2 axis + 1) this one, and else 0.
  scalar dt;
} Units;

#define OLD(array) LOAD(units->now + (size_t)(array) * units->stride)
#define SET(array, value) STORE(value, units->next + (size_t)(array) * units->stride)

INLINE real bindingRate(__constant Binding* binding, real free, real bound, real taken) {
  return binding->on * (binding->total - bound - taken) * free - binding->off * bound;
}

INLINE real freeBeside(real total, scalar capacity, scalar k) {
  const real b = capacity + k - total;
  return 2 * k * total / (b + sqrt(b * b + 4 * k * total));
}

// The next unit's value less one's own. Beyond the surface lies the bath, if the quantity can reach it.
INLINE real riseTowards(const Units* units, int array, int axis, int isAfter, int quantity, real own) {
  const int step = isAfter ? units->steps[axis] : -units->steps[axis];
  const real inside = LOAD(units->now + (size_t)array * units->stride + step) - own;
  const real outside = quantity < MOBILE_COUNT
                           ? units->model->hasBath * (units->model->bath[quantity % MOBILE_COUNT] - own)
                           : NUMBER(0.0);
  return CHOOSE(units->faces[2 * axis + isAfter], inside, outside);
}

INLINE real diffusion(const Units* units, int quantity, int corner, real own, __constant scalar* links) {
  real sum = NUMBER(0.0);
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    const int other = OF_VOXEL(quantity, corner ^ (1 << axis));
    sum += links[axis] *
           ((OLD(other) - own) + riseTowards(units, other, axis, corner >> axis & 1, quantity, own));
  }
  return sum;
}

// `inflow` is the amount of each mobile quantity that the unit gives the voxel in a millisecond.
INLINE void stepVoxel(const Units* units, int corner, const real* inflow) {
  __constant Model* model = units->model;
  const scalar dt = units->dt;
  real was[MYOSIN_MAGNESIUM + 1];
#pragma unroll
  for (int quantity = 0; quantity <= MYOSIN_MAGNESIUM; ++quantity)
    was[quantity] = OLD(OF_VOXEL(quantity, corner));
  real arriving[MOBILE_COUNT];
#pragma unroll
  for (int m = 0; m < MOBILE_COUNT; ++m)
    arriving[m] = model->mobility[m] * diffusion(units, m, corner, was[m], model->cytosolLinks) +
                  inflow[m] * (1 / model->voxelVolume);
  const real c2 = was[FREE] * was[FREE];
  const real n2 = was[NETWORK] * was[NETWORK];
  const real pumped =
      DIVIDE(model->pumpRate * (NUMBER(9.39607e-3) * c2 - NUMBER(8.6295e-11) * n2),
             1 + NUMBER(0.462509) * c2 + NUMBER(3.01833e-8) * n2 + NUMBER(1.4048e-10) * c2 * n2);
  real gain = dt * (arriving[FREE] + arriving[ATP] - pumped);
  // A slow buffer changes by less than its last bit, so free calcium loses what was stored, and not what was
  // due.
#pragma unroll
  for (int m = DYE; m <= EGTA; ++m) {
    const real bound = was[m] + dt * (arriving[m] + bindingRate(model->spaceBuffers + m - 1, was[FREE],
                                                                was[m], NUMBER(0.0)));
    SET(OF_VOXEL(m, corner), bound);
    gain -= (bound - was[m]) - dt * arriving[m];
  }
#pragma unroll
  for (int fixed = FIRST_FIXED; fixed < MYOSIN_MAGNESIUM; ++fixed) {
    const real taken = fixed == MYOSIN_CALCIUM ? was[MYOSIN_MAGNESIUM] : NUMBER(0.0);
    const real bound = was[fixed] + dt * bindingRate(model->fixedBuffers + fixed - FIRST_FIXED, was[FREE],
                                                     was[fixed], taken);
    SET(OF_VOXEL(fixed, corner), bound);
    gain -= bound - was[fixed];
  }
  SET(OF_VOXEL(MYOSIN_MAGNESIUM, corner),
      was[MYOSIN_MAGNESIUM] + dt * bindingRate(model->fixedBuffers + MYOSIN_MAGNESIUM - FIRST_FIXED,
                                               (real)(model->magnesium), was[MYOSIN_MAGNESIUM],
                                               was[MYOSIN_CALCIUM]));
  const real withAtp = was[FREE] + was[ATP] + gain;
  const real free = freeBeside(withAtp, model->spaceBuffers[0].total,
                               model->spaceBuffers[0].off / model->spaceBuffers[0].on);
  SET(OF_VOXEL(FREE, corner), free);
  SET(OF_VOXEL(ATP, corner), withAtp - free);
  SET(OF_VOXEL(NETWORK, corner),
      was[NETWORK] + dt * (diffusion(units, NETWORK, corner, was[NETWORK], model->networkLinks) +
                           (inflow[NETWORK] + pumped * model->voxelVolume) * (1 / model->networkVolume)));
}

// `values` has the cleft and then the submembrane space, and `inflow` the amounts that are held meanwhile.
INLINE void stepSpaces(const Units* units, real* values, const real* inflow) {
  __constant Model* model = units->model;
  for (int substep = 0; substep < SUBSTEPS; ++substep) {
    real rates[2 * PER_SPACE] = {NUMBER(0.0)};
#pragma unroll
    for (int m = 0; m < MOBILE_COUNT; ++m) {
      const real crossing = model->cleftVolume * model->cleftToSubmembrane * model->mobility[m] *
                            (values[m] - values[PER_SPACE + m]);
      rates[m] = (inflow[m] - crossing) * (1 / model->cleftVolume);
      rates[PER_SPACE + m] = (inflow[MOBILE_COUNT + m] + crossing) * (1 / model->submembraneVolume);
    }
#pragma unroll
    for (int i = 0; i < 2 * PER_SPACE; ++i) {
      const int free = i / PER_SPACE * PER_SPACE;
      if (i == free) continue;
      const real binding =
          bindingRate(model->spaceBuffers + i - free - 1, values[free], values[i], NUMBER(0.0));
      rates[i] += binding;
      rates[free] -= binding;
    }
#pragma unroll
    for (int i = 0; i < 2 * PER_SPACE; ++i) values[i] += units->dt / SUBSTEPS * rates[i];
  }
#pragma unroll
  for (int i = 0; i < 2 * PER_SPACE; ++i) SET(CLEFT + i, values[i]);
}

INLINE real toThe24th(real x) {
  const real third = x * x * x;
  const real sixth = third * third;
  return (sixth * sixth) * (sixth * sixth);
}

// Of the first so many kinds of transition, of which each state has two.
INLINE scalar totalRate(const scalar* counts, const scalar* rates, int kinds) {
  scalar total = 0;
  for (int i = 0; i < kinds; ++i) total += counts[i / 2] * rates[i * LANES];
  return total;
}

// The transitions of one unit within a step. `state` points at its first count, in the next state.
static void drawTransitions(__global scalar* state, int stride, const scalar* rates, scalar clock,
                            scalar left, uint4 counter, uint2 seed) {
  scalar counts[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) counts[i] = state[(size_t)i * stride];
  scalar total = totalRate(counts, rates, 8);
  for (; clock < total * left; ++counter.w) {
    left -= clock / total;
    const uint4 words = philox(counter, seed);
    const scalar choice = ((words.x >> 9) + (scalar)0.5f) * 0x1p-23f * total;
    int chosen = 0;
#pragma unroll
    for (int i = 1; i < 8; ++i) chosen += totalRate(counts, rates, i) < choice;
    // The states are numbered so that opening flips the first bit, and binding the second.
#pragma unroll
    for (int i = 0; i < 4; ++i) counts[i] += (i == ((chosen / 2) ^ (1 + chosen % 2))) - (i == chosen / 2);
    clock = -log(((words.y >> 9) + (scalar)0.5f) * 0x1p-23f);
    total = totalRate(counts, rates, 8);
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) state[(size_t)i * stride] = counts[i];
  state[(size_t)(CLOCK - RECEPTORS) * stride] = clock - total * left;
}

INLINE void stepReceptors(const Units* units, real cleft, real junctional, uint4 counter, uint2 seed) {
  __constant Model* model = units->model;
  const real drive =
      exp(fmin(model->cooperativity * log(fmax(cleft, NUMBER(1e-9)) * (1 / NUMBER(1.1))), NUMBER(60.0)));
  const real activation = drive / (1 + drive);
  const real ifFree = NUMBER(0.2) * activation + NUMBER(2e-6);
  const real ifBound = NUMBER(0.004) * activation + NUMBER(2e-9);
  const real binding =
      1 / (1 + toThe24th(31 * junctional / (NUMBER(13.3) * (model->calsequestrinK + junctional))));
  const real unbinding = 1 / (350 + 4000 / (1 + toThe24th(junctional * (1 / NUMBER(670.0)))));
  const real rates[8] = {ifFree,  binding,   NUMBER(0.4), binding,
                         ifBound, unbinding, NUMBER(0.4), unbinding * ifFree / ifBound};
  real total = NUMBER(0.0);
#pragma unroll
  for (int state = 0; state < 4; ++state) {
    const real count = OLD(RECEPTORS + state);
    SET(RECEPTORS + state, count);
    total += count * (rates[2 * state] + rates[2 * state + 1]);
  }
  const real clock = OLD(CLOCK) - total * units->dt;
  SET(CLOCK, clock);
  if (!ANY(clock < NUMBER(0.0))) return;

  scalar ofLanes[8 * LANES];
#pragma unroll
  for (int i = 0; i < 8; ++i) STORE(rates[i], ofLanes + i * LANES);
  for (int lane = 0; lane < LANES; ++lane, ++counter.x) {
    const size_t ofClock = (size_t)CLOCK * units->stride + lane;
    if (units->next[ofClock] < 0)
      drawTransitions(units->next + (size_t)RECEPTORS * units->stride + lane, units->stride, ofLanes + lane,
                      units->now[ofClock], units->dt, counter, seed);
  }
}

// `faces` has the bits of Units::faces for each unit, and `size` is the units along x, y and z and the
// stride.
__kernel void stepUnits(__global scalar* restrict next, __global const scalar* restrict now,
                        __global const uchar* restrict faces, __constant Model* model, int4 size, scalar dt,
                        uint2 step, uint2 seed) {
  const int unit = get_global_id(0) * LANES;
  Units own = {now + size.w + unit, next + size.w + unit, model, size.w, {1, size.x, size.x * size.y}};
  own.dt = dt;
  const whole bits = LOAD_LINKS(faces + unit);
#pragma unroll
  for (int face = 0; face < 6; ++face) own.faces[face] = TO_REAL(bits >> face & 1);
  const Units* units = &own;

  real spaces[2 * PER_SPACE];
#pragma unroll
  for (int i = 0; i < 2 * PER_SPACE; ++i) spaces[i] = OLD(CLEFT + i);
  const real junctional = freeBeside(OLD(JUNCTIONAL_TOTAL), model->calsequestrin, model->calsequestrinK);
  stepReceptors(units, spaces[FREE], junctional, (uint4)((uint)unit, step.x, step.y, 0u), seed);

  real intoSpaces[2 * MOBILE_COUNT] = {NUMBER(0.0)};
  intoSpaces[FREE] = (model->openConductance * (OLD(RECEPTORS + 1) + OLD(RECEPTORS + 3)) +
                      model->leakRate * model->cleftVolume) *
                     (junctional - spaces[FREE]);
  real intoJunction = -intoSpaces[FREE];
#pragma unroll
  for (int corner = 0; corner < 8; ++corner) {
    real inflow[FIRST_FIXED] = {NUMBER(0.0)};
    if (corner % 4 == 0) {
#pragma unroll
      for (int m = 0; m < MOBILE_COUNT; ++m) {
        const real home = OLD(OF_VOXEL(m, corner));
        const real fromCleft =
            model->cleftVolume * model->cleftToHome * model->mobility[m] * (spaces[m] - home);
        const real fromSubmembrane = model->submembraneVolume * model->submembraneToHome *
                                     model->mobility[m] * (spaces[PER_SPACE + m] - home);
        intoSpaces[m] -= fromCleft;
        intoSpaces[MOBILE_COUNT + m] -= fromSubmembrane;
        inflow[m] = fromCleft + fromSubmembrane;
      }
      inflow[NETWORK] =
          model->junctionVolume * model->junctionToHome * (junctional - OLD(OF_VOXEL(NETWORK, corner)));
      intoJunction -= inflow[NETWORK];
    }
    stepVoxel(units, corner, inflow);
  }
#pragma unroll
  for (int m = 0; m < MOBILE_COUNT; ++m) {
#pragma unroll
    for (int face = 2; face < 6; ++face)
      intoSpaces[MOBILE_COUNT + m] +=
          model->submembraneVolume * model->submembraneLink * model->mobility[m] *
          riseTowards(units, SUBMEMBRANE + m, face / 2, face % 2, m, spaces[PER_SPACE + m]);
  }
  stepSpaces(units, spaces, intoSpaces);
  SET(JUNCTIONAL_TOTAL, OLD(JUNCTIONAL_TOTAL) + dt / model->junctionVolume * intoJunction);
}
