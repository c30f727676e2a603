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
  int pace, follows, isFirst, slot, stalls, mark, nextMark, region, halo, cellCount;
} Pass;

#define SLOW 0
#define LONG 1
#define SHORT 2

#if LANES == 1
typedef int Left;
#else
typedef uchar Left;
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

INLINE void noteRise(__global float* activation, scalar lag, scalar before, scalar after, float time,
                     Rule rule) {
  if (lag < rule.activationLevel || after - before > rule.clearRise)
    noteFiring(activation, before, after, time, rule.step, rule.activationLevel);
}

// `slowRates` has NaN for a cell that is not slow. Work-groups share out the first UPDATE_COUNTERS counters.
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

#if LANES == 1
  for (int item = get_global_id(0); item < (takesLeft ? leftCount : pass.cellCount);
       item += get_global_size(0)) {
    const int cell = takesLeft ? left[item] : item;
    const int node = nodeOf(cell, blocks);
    const whole code = codes[node];
    real isTaken = TRUTH(takesLeft || (code & REGION) == pass.region);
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
#endif
    const real rate = pass.pace == LONG && pass.follows ? ALIGNED(slowRates + cell) : (real)(NAN);
    if (pass.isFirst) isTaken *= TRUTH(rate != rate);
#if LANES > 1
    if (pass.pace == LONG) MARKS(left + cell) = 0;
#endif
    if (!ANY(IS(isTaken))) continue;
    const real here = ALIGNED(v + node);
    const real flux = diffusion(v, node, here, COUPLING);
    const real diffused = fabs(rule.diffusion * flux);

    // These two are 1 for the nodes whose cell steps, and for those that only diffuse.
    real steps = isTaken;
    const real drifts = isTaken * TRUTH(rate == rate && diffused < rule.wakesFrom);
    real reaction = rate * rule.step;
    if (ANY(rate == rate && IS(isTaken - drifts)))
      ALIGNED(slowRates + cell) = CHOOSE(isTaken - drifts, (real)(NAN), rate);
    if (pass.pace != SHORT) {
      steps = (isTaken - drifts) * TRUTH(here > rule.footLevel || rule.diffusion * flux < rule.mostAtFoot) *
              TRUTH(diffused < rule.mostByDiffusion && TO_REAL(LOAD_LINKS(stirred + node)) == NUMBER(0.0));
    }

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
      reaction = CHOOSE(drifts, reaction, y[0] - here);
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

    const real next = CHOOSE(steps + drifts, stepped(here, reaction, flux, rule.diffusion), here);
    const real isLeft = pass.pace == LONG ? isTaken - steps - drifts : NUMBER(0.0);
    storeWhere(steps + drifts, next, nextV + node);
    if (pass.stalls && ANY(IS(isLeft))) atomic_or(counters + pass.nextMark, 1);
    const bool crosses = ANY(here < rule.activationLevel && next >= rule.activationLevel);
#if LANES == 1
    if (IS(isLeft)) left[atomic_inc(counters + pass.slot)] = cell;
    if (crosses) noteRise(activation + node, lag[node], here, next, time, rule);
  }
#else
    if (pass.pace == LONG) MARKS(left + cell) = PASTE(convert_uchar, LANES)(TO_WHOLE(isLeft));
    leftHere += isLeft;
    for (int lane = 0; crosses && lane < LANES; ++lane)
      noteRise(activation + node + lane, lag[node + lane], here[lane], next[lane], time, rule);
  }
  if (!takesLeft) atomic_add(updates, SUM_OF_LANES(TO_WHOLE(steppedHere)));
  if (pass.pace == LONG) atomic_add(counters + pass.slot, SUM_OF_LANES(TO_WHOLE(leftHere)));
#endif
}
