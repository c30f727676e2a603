// The approximate operator, and the correction that it gives. It is kept as 1 - Lambda*: 26 couplings and, in
// the middle, what escapes. Nothing is then ever subtracted from 1.

#define ESCAPE 13

INLINE int neighbourOffset(Layout layout, int index) {
  return (index / 9 - 1) * layout.plane + (index / 3 % 3 - 1) * layout.row + index % 3 - 1;
}

INLINE void addCouplings(real* couplings, __global const PathPoint* point, real influence) {
  const scalar x[3] = {point->lumped[0].x, point->lumped[0].y, point->lumped[0].z};
  const scalar y[3] = {point->lumped[1].x, point->lumped[1].y, point->lumped[1].z};
  const scalar z[3] = {point->lumped[2].x, point->lumped[2].y, point->lumped[2].z};
#pragma unroll
  for (int row = 0; row < 9; ++row) {
    const real part = influence * (y[row % 3] * z[row / 3]);
#pragma unroll
    for (int i = 0; i < 3; ++i) couplings[3 * row + i] += part * x[i];
  }
}

__kernel void buildOperator(__global scalar* result, __global const scalar* restrict medium,
                            __global const scalar4* restrict rays, __global const Path* restrict paths,
                            __global const PathPoint* restrict points, int rayCount, Band band,
                            int firstPlane, Layout layout) {
  const int z = firstPlane + get_global_id(1);
  FOR_EACH_X_Y(layout) {
    const int voxel = voxelAt(layout, x, y, z);
    real couplings[27];
#pragma unroll
    for (int i = 0; i < 27; ++i) couplings[i] = NUMBER(0.0);
    real escape = NUMBER(0.0);
    for (int ray = 0; ray < rayCount; ++ray) {
      const scalar weight = rays[ray].w;
      if (z == (rays[ray].z > 0 ? 0 : layout.nz - 1)) {
        escape += weight;
        continue;
      }
      const Path path = paths[z * rayCount + ray];
      real extinctionO = LOAD(medium + voxel);
      real next = band.opacity * HALF_LENGTH(points + path.x + 1) *
                  (extinctionO + linearOn(points + path.x, medium, layout, x, y, z, NUMBER(0.0)));
#if OPEN_SIDES
      next = shareInside(points + path.x + 1, points + path.x, layout, x, y) < 1 ? NUMBER(0.0) : next;
#endif
      real through = NUMBER(1.0);
      real ofD = NUMBER(0.0);
      real ofO = NUMBER(0.0);
      for (int u = path.x + 2; u <= path.y; ++u) {
        const real extinctionU = linearOn(points + u, medium, layout, x, y, z, NUMBER(0.0));
        const real t = band.opacity * HALF_LENGTH(points + u) * (extinctionU + extinctionO);
#if OPEN_SIDES
        const real inside = shareInside(points + u - 1, points + u, layout, x, y);
        const real leaves =
            inside < 1
                ? through * fadingOver(inside * 2 * band.opacity * HALF_LENGTH(points + u) * extinctionO)
                : NUMBER(0.0);
        through = inside < 1 ? NUMBER(0.0) : through;
        ofO -= leaves;
        escape += weight * leaves;
#endif
        const SegmentRule rule = ruleFor(t, DIVIDE(NUMBER(1.0), t), next, DIVIDE(NUMBER(1.0), next));
        if (u != path.x + 3)
          addCouplings(couplings, points + u - 2, weight * (ofD - through * rule.downwind));
        ofD = ofO + through * (rule.downwind - rule.upwind);
        ofO = through * rule.upwind;
        through *= rule.fading;
        next = t;
        extinctionO = extinctionU;
      }
      const real lost = NUMBER(0.5) * through * (1 + through);
      if (path.y != path.x + 2) addCouplings(couplings, points + path.y - 1, weight * ofD);
      addCouplings(couplings, points + path.y, weight * (ofO - lost));
      escape += weight * lost;
    }
    couplings[ESCAPE] = escape;
#pragma unroll
    for (int i = 0; i < 27; ++i) {
      const real own = band.lineShare * couplings[i] + (i == ESCAPE ? 1 - band.lineShare : 0);
      STORE(withEarlier(band, band.weight * own, AT(result, i, voxel)), AT(result, i, voxel));
    }
  }
}

__kernel void findResidual(__global scalar* sums, __global scalar* arrays,
                           __global const scalar* restrict medium, scalar continuumShare, Layout layout) {
  FOR_EACH_X_Y(layout) {
    const int voxel = voxelAt(layout, x, y, get_global_id(1));
    const real source = LOAD(AT(arrays, SOURCE, voxel));
    const real excess = LOAD(AT(sums, UPWARD, voxel)) + LOAD(AT(sums, DOWNWARD, voxel)) +
                        LOAD(AT(sums, SUNLIGHT, voxel)) +
                        continuumShare * (LOAD(AT(medium, THERMAL, voxel)) - source);
    const real epsilon = LOAD(AT(medium, EPSILON, voxel));
    STORE((1 - epsilon) * excess + epsilon * (LOAD(AT(medium, THERMAL, voxel)) - source),
          AT(sums, RESIDUAL, voxel));
    STORE(excess, AT(sums, EXCESS, voxel));
    STORE(source + excess, AT(arrays, MEAN_INTENSITY, voxel));
  }
}

// One Jacobi sweep for eps x + (1 - eps) (1 - Lambda*) x = residual. With no guess (-1) it starts from 0.
__kernel void jacobiSweep(__global scalar* arrays, int result, int guess,
                          __global const scalar* restrict couplings, __global const scalar* restrict sums,
                          __global const scalar* restrict medium, Layout layout) {
  FOR_EACH_X_Y(layout) {
    const int voxel = voxelAt(layout, x, y, get_global_id(1));
    const real own = guess < 0 ? NUMBER(0.0) : LOAD(AT(arrays, guess, voxel));
    real diagonal = NUMBER(0.0);
    real loss = NUMBER(0.0);
#pragma unroll
    for (int i = 0; i < 27; ++i) {
      const real coupling = LOAD(AT(couplings, i, voxel));
      diagonal += coupling;
      if (guess >= 0)
        loss += coupling *
                (i == ESCAPE ? own : own - LOAD(AT(arrays, guess, voxel + neighbourOffset(layout, i))));
    }
    const real epsilon = LOAD(AT(medium, EPSILON, voxel));
    STORE(own + (LOAD(AT(sums, RESIDUAL, voxel)) - epsilon * own - (1 - epsilon) * loss) /
                    (epsilon + (1 - epsilon) * diagonal),
          AT(arrays, result, voxel));
  }
}

__kernel void applyCorrection(__global scalar* arrays, int slot, Layout layout) {
  FOR_EACH_X_Y(layout) {
    const int voxel = voxelAt(layout, x, y, get_global_id(1));
    const real source = LOAD(AT(arrays, SOURCE, voxel)) + LOAD(AT(arrays, CORRECTION_IN(slot), voxel));
    STORE(source, AT(arrays, SOURCE, voxel));
    STORE(source, AT(arrays, SOURCE_IN(slot), voxel));
  }
}
