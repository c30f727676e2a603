// A ray's way through one layer. It carries Q = I - S and never I, and takes differences of S before it
// weighs them, since in thick cells I - S is far below the rounding of either.

// Interpolation at a point of a path, along two axes A and B; the third has a single tap.
typedef struct {
  int4 quadratic;  // The lowest tap: x and y from the rim, less than a period on if the sides repeat; z; and
                   // the step along A.
  int4 linear;     // The same, with the step along B.
  scalar4 alongA;  // Three quadratic weights, and the linear weight of the second tap.
  scalar4 alongB;
  scalar4 lumped[3];  // For x, y and z, the quadratic weights gathered onto the offsets -1, 0 and 1.
} PathPoint;

// Half the way to the next point downwind.
#define HALF_LENGTH(point) ((point)->lumped[0].w)
// From the voxel, in cells.
#define OFFSET_X(point) ((point)->lumped[1].w)
#define OFFSET_Y(point) ((point)->lumped[2].w)

// A path is its first point (the one downwind), its last, and the drift of a full characteristic in x and y.
typedef int4 Path;

typedef struct {
  real fading, upwind, downwind;
} SegmentRule;

INLINE real fadingOver(real t) {
#if DOUBLE_PRECISION || LANES == 1
  return EXP(-t);
#else
  // Several times faster than the built-in function, which has to handle overflow and NaN.
  const float8 shifted = t < 80.0f ? fma(t, -1.44269504f, 12582912.0f) : 12582912.0f;
  const float8 power = shifted - 12582912.0f;
  const float8 r = fma(power, 2.12194440e-4f, fma(power, -0.693359375f, -t));
  const float8 series =
      1 +
      r * (1 + r * (0.5f + r * (1.0f / 6 +
                                r * (1.0f / 24 + r * (1.0f / 120 + r * (1.0f / 720 + r * (1.0f / 5040)))))));
  return t < 80.0f ? as_float8(as_int8(series) + (as_int8(shifted) << 23)) : 0.0f;
#endif
}

// From the optical thickness of the segment and of the next, and their reciprocals.
INLINE SegmentRule ruleFor(real t, real overT, real next, real overNext) {
  const real fading = fadingOver(t);
  const real mean = NUMBER(0.5) + NUMBER(0.5) * fading;
  const real series =
      t * t *
      ((scalar)1 / 12 -
       t * ((scalar)1 / 24 -
            t * ((scalar)1 / 80 - t * ((scalar)1 / 360 - t * ((scalar)1 / 2016 - t * ((scalar)1 / 13440))))));
  const real thin = DOUBLE_PRECISION ? NUMBER(0.03) : NUMBER(0.5);
  const real straight = t < thin ? mean - series : (1 - fading) * overT;
  const real curvature = t < thin ? series : mean - straight;
  const real bend = DIVIDE(2 * curvature, t + next);
  const real least = fmax(NUMBER(0.25) * t, NUMBER(1e-12));
  const SegmentRule rule = {fading, next < least ? straight : straight - bend,
                            next < least ? NUMBER(0.0) : bend * t * overNext};
  return rule;
}

INLINE int lowestTap(int4 taps, Layout layout, int x, int y, int z) {
  // What is read for a point beyond an open side is never used, but has to lie within the buffer.
  if (OPEN_SIDES)
    return (z + 1 + taps.z) * layout.plane + clamp(y + taps.y, 0, layout.ny) * layout.row +
           clamp(x + taps.x, -LANES, layout.nx);
  return (z + 1 + taps.z) * layout.plane + wrapped(y + taps.y, layout.ny) * layout.row +
         wrapped(x + taps.x, layout.nx);
}

INLINE real linearAt(__global const scalar* first, int stepA, int stepB, scalar shareA, scalar shareB,
                     real base) {
  const real near = (1 - shareA) * (LOAD(first) - base) + shareA * (LOAD(first + stepA) - base);
  const real far =
      (1 - shareA) * (LOAD(first + stepB) - base) + shareA * (LOAD(first + stepA + stepB) - base);
  return (1 - shareB) * near + shareB * far;
}

INLINE real linearOn(__global const PathPoint* point, __global const scalar* values, Layout layout, int x,
                     int y, int z, real base) {
  return linearAt(values + lowestTap(point->linear, layout, x, y, z), point->quadratic.w, point->linear.w,
                  point->alongA.w, point->alongB.w, base);
}

INLINE real quadraticRow(__global const scalar* first, int step, scalar4 weights, real base) {
  return weights.x * (LOAD(first) - base) + weights.y * (LOAD(first + step) - base) +
         weights.z * (LOAD(first + 2 * step) - base);
}

INLINE real quadraticOn(__global const PathPoint* point, __global const scalar* values, Layout layout, int x,
                        int y, int z, real base) {
  __global const scalar* first = values + lowestTap(point->quadratic, layout, x, y, z);
  const int stepA = point->quadratic.w;
  const int stepB = point->linear.w;
  const scalar4 alongA = point->alongA;
  const scalar4 alongB = point->alongB;
  return alongB.x * quadraticRow(first, stepA, alongA, base) +
         alongB.y * quadraticRow(first + stepB, stepA, alongA, base) +
         alongB.z * quadraticRow(first + 2 * stepB, stepA, alongA, base);
}

#if LANES == 1
#define LANE_NUMBERS NUMBER(0.0)
#else
#define LANE_NUMBERS ((real)(0, 1, 2, 3, 4, 5, 6, 7))
#endif

INLINE real shareWithin(real index, scalar start, scalar end, int count) {
  const real reached = clamp((real)(end), -index, count - 1 - index);
  return reached == end ? NUMBER(1.0)
                        : clamp((reached - start) / (end - start), NUMBER(0.0), NUMBER(0.999999));
}

// How much of the way from one point to another lies within the open sides. It is below 1 if the second is
// beyond them.
INLINE real shareInside(__global const PathPoint* from, __global const PathPoint* to, Layout layout, int x,
                        int y) {
  return fmin(shareWithin(x + LANE_NUMBERS, OFFSET_X(from), OFFSET_X(to), layout.nx),
              shareWithin((real)(y), OFFSET_Y(from), OFFSET_Y(to), layout.ny));
}

typedef struct {
  real excess;  // Q at the voxel.
  real paired;  // The same, less a part that the opposite ray has with the other sign.
} Crossing;

// In a thick cell Q is -S' + S'', and S'' is smaller by the cell's thickness. S' cancels between opposite
// rays, but its rounding would not, so it is left out of both. The share left out is continuous, and the same
// for the two.
INLINE real pairedExcess(real q, real before, real fading, real t, real overT, real next, real overNext,
                         real behind, real ahead) {
  const real thinner = t < next ? t : next;
  const real share = clamp(thinner * NUMBER(0.125) - 1, NUMBER(0.0), NUMBER(1.0)) *
                     clamp(8 * thinner * (t < next ? overNext : overT) - 2, NUMBER(0.0), NUMBER(1.0));
  const real overBoth = DIVIDE(NUMBER(1.0), t + next);
  const real slope = (behind * overT * next + ahead * overNext * t) * overBoth;
  const real bend = 2 * (ahead * overNext - behind * overT) * overBoth;
  return thinner > NUMBER(8.0) && share > NUMBER(0.0)
             ? fading * (before + slope) - (1 - share) * slope + bend * (1 - fading - t * fading)
             : q;
}

// `arriving` is I at the path's last point, less S at the voxel, in two parts that must not be added.
INLINE Crossing crossLayer(real arrivingExcess, real arrivingRise, Path path,
                           __global const PathPoint* points, __global const scalar* source,
                           __global const scalar* extinction, real ownSource, real ownExtinction,
                           scalar opacity, Layout layout, int x, int y, int z) {
  const int voxel = path.x + 1;
  __global const PathPoint* point = points + path.y;
  real riseU = quadraticOn(point, source, layout, x, y, z, ownSource);
  real q = arrivingExcess + (arrivingRise - riseU);
  real riseO = NUMBER(0.0);
  real extinctionO = ownExtinction;
  if (path.y - 1 != voxel) {
    riseO = quadraticOn(point - 1, source, layout, x, y, z, ownSource);
    extinctionO = linearOn(point - 1, extinction, layout, x, y, z, NUMBER(0.0));
  }
  real t = opacity * HALF_LENGTH(point) *
           (linearOn(point, extinction, layout, x, y, z, NUMBER(0.0)) + extinctionO);
  real overT = DIVIDE(NUMBER(1.0), t);
  for (int d = path.y - 2;; --d) {
    real riseD = NUMBER(0.0);
    real extinctionD = ownExtinction;
    if (d != voxel) {
      riseD = quadraticOn(points + d, source, layout, x, y, z, ownSource);
      extinctionD = linearOn(points + d, extinction, layout, x, y, z, NUMBER(0.0));
    }
    real next = opacity * HALF_LENGTH(points + d + 1) * (extinctionO + extinctionD);
#if OPEN_SIDES
    // A segment that crosses a side counts as having no thickness, for this ray and for its opposite.
    const real inside = shareInside(points + d + 1, points + d + 2, layout, x, y);
    t = inside < 1 ? NUMBER(0.0) : t;
    if (d == path.x) next = shareInside(points + voxel, points + d, layout, x, y) < 1 ? NUMBER(0.0) : next;
#endif
    const real overNext = DIVIDE(NUMBER(1.0), next);
    const SegmentRule rule = ruleFor(t, overT, next, overNext);
    const real before = q;
    q = rule.fading * q - rule.upwind * (riseO - riseU) - rule.downwind * (riseD - riseO);
#if OPEN_SIDES
    if (ANY(inside < 1))
      q = inside < 1 ? -(ownSource + riseO) *
                           fadingOver(inside * 2 * opacity * HALF_LENGTH(points + d + 2) * extinctionO)
                     : q;
#endif
    if (d == path.x) {
      Crossing crossing = {q, q};
      if (ANY(t > NUMBER(8.0)))
        crossing.paired = pairedExcess(q, before, rule.fading, t, overT, next, overNext, -riseU, riseD);
      return crossing;
    }
    riseU = riseO;
    riseO = riseD;
    extinctionO = extinctionD;
    t = next;
    overT = overNext;
  }
}
