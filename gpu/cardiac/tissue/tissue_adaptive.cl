// The passes of adaptive steps over the cells of one region; see core/cardiac/stepping/adaptive_steps.h.
//
// A GPU lists the cells that turn a long step down, in whatever order they come. A CPU marks them, since its
// vectors hold neighbours. Their number goes to a slot of `counters`, so the host never waits for it.
//
// Where there was no front in the tick before, the host leaves the short passes out. If a long pass then does
// turn a cell down, it sets a mark among the counters that stalls the passes of later steps, and the host
// takes them again from there. Each step at which that could happen has a new mark, to which the one before
// it is passed on.

typedef struct {
  scalar step, cellStep, diffusion, mostByCurrents, mostByDiffusion, mostAtFoot, mostInSpike, footLevel,
      spikeLevel, wakesFrom, mostShare, negligibleChange, activationLevel, clearRise;
} Rule;

typedef struct {
  int pace, follows, slot, stalls, mark, nextMark, region, halo, cellCount;
} Pass;

#define SLOW 0
#define LONG 1
#define SHORT 2

#if LANES == 1
typedef int Left;
#define LANE(x, lane) (x)
#else
typedef uchar Left;
#define LANE(x, lane) (x)[lane]
#define MARKS(pointer) (*(__global PASTE(uchar, LANES)*)(pointer))
#endif

#define IS(truth) ((truth) != NUMBER(0.0))
#define IS_STEADY(i) \
  *TRUTH(fabs(y[i] - ALIGNED(own + (i - 1) * BLOCK)) < rule.mostShare * fabs(y[i]) + rule.negligibleChange)

// Writes the lanes for which `truth` is 1.
INLINE void storeWhere(real truth, real value, __global scalar* place) {
#if LANES == 1
  if (IS(truth)) *place = value;
#else
  ALIGNED(place) = CHOOSE(truth, value, ALIGNED(place));
#endif
}

INLINE void noteRises(__global float* activation, __global const scalar* lag, real before, real after,
                      float time, Rule rule) {
  if (!ANY(before < rule.activationLevel && after >= rule.activationLevel)) return;
  for (int lane = 0; lane < LANES; ++lane) {
    if (lag[lane] < rule.activationLevel || LANE(after, lane) - LANE(before, lane) > rule.clearRise)
      noteFiring(activation + lane, LANE(before, lane), LANE(after, lane), time, rule.step,
                 rule.activationLevel);
  }
}

// Comes before each long pass but the first. It gives the slow cells their diffusion, or wakes them. With no
// cell model in it, it needs few registers, and a GPU can have many more reads under way. `slowRates` has NaN
// for a cell that is not slow.
__kernel void diffuseSlow(__global const scalar* restrict v, __global scalar* restrict nextV,
                          __global float* restrict activation, __global const scalar* restrict lag,
                          __global const int* restrict blocks, COUPLING_ARGUMENTS(restrict),
                          __global scalar* restrict slowRates, __global const int* restrict counters,
                          Rule rule, Pass pass, float time) {
  if (counters[pass.mark] != 0) return;
  FOR_EACH_ITEM(cell, pass.cellCount, LANES) {
    const real rate = ALIGNED(slowRates + cell);
    const int node = nodeOf(cell, blocks);
    if (!ANY(rate == rate)) continue;
    const real here = ALIGNED(v + pass.halo + node);
    const real flux = diffusion(v + pass.halo, node, here, COUPLING);
    const real stays = TRUTH(rate == rate && fabs(rule.diffusion * flux) < rule.wakesFrom);
    if (ANY(rate == rate && !IS(stays))) ALIGNED(slowRates + cell) = CHOOSE(stays, rate, (real)(NAN));
    const real next = CHOOSE(stays, stepped(here, rate * rule.step, flux, rule.diffusion), here);
    storeWhere(stays, next, nextV + pass.halo + node);
    noteRises(activation + node, lag + pass.halo + node, here, next, time, rule);
  }
}

// Work-groups share out the first UPDATE_COUNTERS counters.
__kernel void stepPass(__global const scalar* restrict v, __global scalar* restrict nextV,
                       __global scalar* restrict others, __global float* restrict activation,
                       __global const scalar* restrict lag, __global const ushort* restrict codes,
                       __global const int* restrict blocks, COUPLING_ARGUMENTS(restrict),
                       __global const scalar4* restrict table, UniformArgument uniform,
                       __global const uchar* restrict stirred, __global scalar* restrict slowRates,
                       __global Left* restrict left, __global int* counters, Rule rule, Pass pass,
                       float time) {
  v += pass.halo;
  nextV += pass.halo;
  lag += pass.halo;
  codes += pass.halo;
  __global int* updates = counters + get_group_id(0) * 8 % UPDATE_COUNTERS;
  const bool takesLeft = pass.pace == SHORT && pass.follows;
  const int leftCount = takesLeft ? counters[pass.slot] : 0;
  if (counters[pass.mark] != 0) {
    if (get_global_id(0) == 0 && pass.stalls) counters[pass.nextMark] = 1;
    return;
  }
  if (get_global_id(0) == 0 && takesLeft) atomic_add(updates, leftCount);

  const bool leavesSlow = pass.pace == LONG && pass.follows;

#if LANES == 1
  for (int item = get_global_id(0); item < (takesLeft ? leftCount : pass.cellCount);
       item += get_global_size(0)) {
    const int cell = takesLeft ? left[item] : item;
    if (leavesSlow && !isnan(slowRates[cell])) continue;
    const int node = nodeOf(cell, blocks);
    const whole code = codes[node];
    const real isTaken = TRUTH(takesLeft || (code & REGION) == pass.region);
#else
  if (takesLeft && leftCount == 0) return;
  real steppedHere = 0;
  real leftHere = 0;
  FOR_EACH_ITEM(cell, pass.cellCount, LANES) {
    __global const ulong* eights = (__global const ulong*)(left + cell);
    if (takesLeft && (eights[0] | eights[LANES / 8 - 1]) == 0) continue;
    const int node = nodeOf(cell, blocks);
    const whole code = LOAD_WHOLE(codes + node);
    real isTaken =
        takesLeft ? TO_REAL(MARKS(left + cell)) : TRUTH(TO_REAL(code & REGION) == (real)(pass.region));
    if (leavesSlow) isTaken *= TRUTH(ALIGNED(slowRates + cell) != ALIGNED(slowRates + cell));
    if (pass.pace == LONG) MARKS(left + cell) = 0;
    if (!ANY(IS(isTaken))) continue;
#endif
    const real here = ALIGNED(v + node);
    const real flux = diffusion(v, node, here, COUPLING);
    const real diffused = rule.diffusion * flux;
    real steps = isTaken;
    if (pass.pace != SHORT) {
      steps *=
          TRUTH(here > rule.footLevel || diffused < rule.mostAtFoot) *
          TRUTH(fabs(diffused) < rule.mostByDiffusion && TO_REAL(LOAD_LINKS(stirred + node)) == NUMBER(0.0));
    }

    real reaction = 0;
    if (ANY(IS(steps))) {
      __global scalar* own = others + placeOf(cell, 1);
      real y[STATE_COUNT];
      y[0] = here;
#pragma unroll
      for (int i = 1; i < STATE_COUNT; ++i) y[i] = ALIGNED(own + (i - 1) * BLOCK);
      real column[ROW_LENGTH + 1];
#if ROW_LENGTH > 0
      lookUp(column, table, here);
#endif
      react(y, column, UNIFORMS_OF(uniform), TRUTH(TO_REAL(code & BLOCKED) == NUMBER(0.0)));
      reaction = y[0] - here;
      const real most = here > rule.spikeLevel ? (real)(rule.mostInSpike) : (real)(rule.mostByCurrents);
      if (pass.pace != SHORT) steps *= TRUTH(fabs(reaction) < most);
      if (pass.pace == SLOW) steps = steps EACH_EULER_STATE(IS_STEADY);
#pragma unroll
      for (int i = 1; i < STATE_COUNT; ++i) storeWhere(steps, y[i], own + (i - 1) * BLOCK);
    }
#if LANES == 1
    if (IS(steps) && !takesLeft) atomic_inc(updates);
#else
    steppedHere += steps;
#endif
    if (pass.pace == SLOW) {
      ALIGNED(slowRates + cell) = CHOOSE(steps, reaction / rule.cellStep, (real)(NAN));
      reaction = reaction / rule.cellStep * rule.step;
    }

    const real next = CHOOSE(steps, stepped(here, reaction, flux, rule.diffusion), here);
    const real isLeft = pass.pace == LONG ? isTaken - steps : NUMBER(0.0);
    storeWhere(steps, next, nextV + node);
    if (pass.stalls && ANY(IS(isLeft))) atomic_or(counters + pass.nextMark, 1);
    noteRises(activation + node, lag + node, here, next, time, rule);
#if LANES == 1
    if (IS(isLeft)) left[atomic_inc(counters + pass.slot)] = cell;
  }
#else
    if (pass.pace == LONG) MARKS(left + cell) = PASTE(convert_uchar, LANES)(TO_WHOLE(isLeft));
    leftHere += isLeft;
  }
  if (!takesLeft) atomic_add(updates, SUM_OF_LANES(TO_WHOLE(steppedHere)));
  if (pass.pace == LONG) atomic_add(counters + pass.slot, SUM_OF_LANES(TO_WHOLE(leftHere)));
#endif
}
