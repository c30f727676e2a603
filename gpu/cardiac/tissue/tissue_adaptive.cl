// The passes of adaptive steps over the cells of one region; see core/cardiac/stepping/adaptive_steps.h.
//
// A GPU lists the cells that turn a long step down, in whatever order they come. A CPU marks them, since its
// vectors hold neighbours. Their number is in one of two `leftCounts`, which long passes use in turn, so the
// host never waits for it.

typedef struct {
  scalar step, cellStep, diffusion, mostByCurrents, mostByDiffusion, wakesFrom, mostShare, negligibleChange,
      activationLevel;
} Rule;

typedef struct {
  int pace, follows, isFirst, countInUse, region, halo, cellCount;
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

// `slowRates` has NaN for a cell that is not slow. Work-groups share out the counters of `updates`.
__kernel void stepPass(__global const scalar* restrict v, __global scalar* restrict nextV,
                       __global scalar* restrict others, __global float* restrict activation,
                       __global const ushort* restrict codes, __global const int* restrict blocks,
                       COUPLING_ARGUMENTS(restrict), __global const scalar4* restrict table,
                       UniformArgument uniform, __global const uchar* restrict stirred,
                       __global scalar* restrict slowRates, __global Left* restrict left,
                       __global int* leftCounts, __global int* updates, Rule rule, Pass pass, float time) {
  v += pass.halo;
  nextV += pass.halo;
  codes += pass.halo;
  updates += get_group_id(0) * 8 % UPDATE_COUNTERS;
  const bool takesLeft = pass.pace == SHORT && pass.follows;
  const int leftCount = takesLeft ? leftCounts[pass.countInUse] : 0;
  if (get_global_id(0) == 0 && pass.pace == LONG) leftCounts[1 - pass.countInUse] = 0;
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
      steps = (isTaken - drifts) *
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
      if (pass.pace != SHORT) steps *= TRUTH(fabs(reaction) < rule.mostByCurrents);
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
      isTaken = steps;
    }

    const real next = CHOOSE(steps + drifts, stepped(here, reaction, flux, rule.diffusion), here);
    const real isLeft = isTaken - steps - drifts;
    storeWhere(isTaken, next, nextV + node);
#if LANES == 1
    if (IS(isLeft)) left[atomic_inc(leftCounts + pass.countInUse)] = cell;
    noteFiring(activation + node, here, next, time, rule.step, rule.activationLevel);
  }
#else
    if (pass.pace == LONG) MARKS(left + cell) = PASTE(convert_uchar, LANES)(TO_WHOLE(isLeft));
    leftHere += isLeft;
    if (!ANY(here < rule.activationLevel && next >= rule.activationLevel)) continue;
    for (int lane = 0; lane < LANES; ++lane)
      noteFiring(activation + node + lane, here[lane], next[lane], time, rule.step, rule.activationLevel);
  }
  if (!takesLeft) atomic_add(updates, SUM_OF_LANES(TO_WHOLE(steppedHere)));
  if (pass.pace == LONG) atomic_add(leftCounts + pass.countInUse, SUM_OF_LANES(TO_WHOLE(leftHere)));
#endif
}
