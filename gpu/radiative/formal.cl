// The two formal solvers. A ray is its direction and its weight, and the first `upward` of them rise. `paths`
// has `rayCount` entries for each plane. `incoming` has three planes: the intensity from below, its slope in
// mu, and the intensity from above. `fronts` holds three planes of Q for each ray: two that take turns, and
// the one at which it entered.

#define ENTRY_FRONT 2

// The spare row at the start lets a vector begin beyond an open side.
INLINE int frontAt(Layout layout, int rayCount, int front, int ray, int y) {
  return (front * rayCount + ray) * layout.plane + (y + 1) * layout.row;
}

INLINE int frontAfter(int layer) {
  return layer == 0 ? ENTRY_FRONT : layer % 2;
}

INLINE real enteringExcess(__global const scalar* incoming, scalar mu, real ownSource, Layout layout, int x,
                           int y) {
  if (mu < 0) return LOAD(incoming + voxelAt(layout, x, y, 1)) - ownSource;
  return (LOAD(incoming + voxelAt(layout, x, y, -1)) - ownSource) +
         mu * LOAD(incoming + voxelAt(layout, x, y, 0));
}

// Copies a row's first values to after its last, for the periodic edge. The work-item that wrote them does
// it.
INLINE void repeatStart(__global scalar* row, int nx) {
  for (int x = 0, original = 0; x < LANES; ++x, original = wrapped(original + 1, nx))
    row[nx + x] = row[original];
}

// The sum is of weight times Q times moment . (direction, 1).
INLINE scalar weightOf(scalar4 ray, scalar4 moment) {
  return ray.w * (moment.x * ray.x + moment.y * ray.y + moment.z * ray.z + moment.w);
}

INLINE real withEarlier(Band band, real sum, __global const scalar* earlier) {
  return band.isFirst != 0 ? sum : sum + LOAD(earlier);
}

// One plane of the upward sweep and one of the downward (dimension 2). On a GPU, dimension 1 shares out the
// rays, and their sums are added in a fixed order.
__kernel void sweepPlane(__global scalar* sums, __global scalar* fronts,
                         __global const scalar* restrict arrays, int sourceArray,
                         __global const scalar* restrict medium, __global const scalar* restrict incoming,
                         __global const scalar4* restrict rays, __global const Path* restrict paths,
                         __global const PathPoint* restrict points, int upward, int rayCount, scalar4 moment,
                         Band band, int inPairs, int layer, Layout layout) {
  __global const scalar* source = AT(arrays, sourceArray, 0);
  const int sweep = get_global_id(2);
  const int z = sweep == UPWARD ? layer : layout.nz - 1 - layer;
  const int firstRay = (sweep == UPWARD ? 0 : upward) + get_local_id(1);
  const int endRay = sweep == UPWARD ? upward : rayCount;
  real sum = NUMBER(0.0);
  FOR_EACH_X_Y(layout) {
    const int voxel = voxelAt(layout, x, y, z);
    const real ownSource = LOAD(source + voxel);
    const real ownExtinction = LOAD(medium + voxel);
    sum = NUMBER(0.0);
    for (int ray = firstRay; ray < endRay; ray += get_local_size(1)) {
      Crossing q;
      if (layer == 0) {
        q.excess = q.paired = enteringExcess(incoming, rays[ray].z, ownSource, layout, x, y);
      } else {
        const Path path = paths[z * rayCount + ray];
        __global const PathPoint* last = points + path.y;
        // Fronts have no rim before their first column or after their last row.
#if OPEN_SIDES
        const int left = clamp(x + last->linear.x - 1, -LANES, layout.nx - 1);
        const int high = clamp(y + last->linear.y, 0, layout.ny - 1);
        const int low = clamp(y + last->linear.y - 1, 0, layout.ny - 1);
#else
        const int left = wrapped(wrapped(x + last->linear.x, layout.nx) + layout.nx - 1, layout.nx);
        const int high = wrapped(y + last->linear.y, layout.ny);
        const int low = wrapped(high + layout.ny - 1, layout.ny);
#endif
        const real arriving =
            linearAt(fronts + frontAt(layout, rayCount, frontAfter(layer - 1), ray, low) + left, 1,
                     (high - low) * layout.row, last->alongA.w, last->alongB.w, NUMBER(0.0));
        q = crossLayer(arriving, linearOn(last, source, layout, x, y, z, ownSource), path, points, source,
                       medium, ownSource, ownExtinction, band.opacity, layout, x, y, z);
      }
      __global scalar* row = fronts + frontAt(layout, rayCount, frontAfter(layer), ray, y);
      STORE(q.excess, row + x);
      if (LANES == 1 ? x == 0 : x + LANES >= layout.nx) repeatStart(row, layout.nx);
      sum += weightOf(rays[ray], moment) * (inPairs ? q.paired : q.excess);
    }
    if (LANES > 1) STORE(withEarlier(band, sum, AT(sums, sweep, voxel)), AT(sums, sweep, voxel));
  }
#if LANES == 1
  __local scalar parts[RAY_GROUPS][VOXEL_GROUP];
  parts[get_local_id(1)][get_local_id(0)] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(1) != 0) return;
  for (int part = 1; part < get_local_size(1); ++part) sum += parts[part][get_local_id(0)];
  FOR_EACH_X_Y(layout) {
    __global scalar* total = AT(sums, sweep, voxelAt(layout, x, y, z));
    *total = withEarlier(band, sum, total);
  }
#endif
}

// The paper's first pass. A work-item follows a characteristic of the ray firstRay + dimension 1 through some
// layers, and leaves its Q at each plane in `tracks`, under the column in which it meets the bottom.
__kernel void trackRays(__global scalar* tracks, __global scalar* fronts,
                        __global const scalar* restrict arrays, int sourceArray,
                        __global const scalar* restrict medium, __global const scalar* restrict incoming,
                        __global const scalar4* restrict rays, __global const Path* restrict paths,
                        __global const PathPoint* restrict points, int firstRay, int rayCount, Band band,
                        int inPairs, int firstLayer, int endLayer, Layout layout) {
  __global const scalar* source = AT(arrays, sourceArray, 0);
  __global scalar* track = AT(tracks, get_global_id(1), 0);
  const int ray = firstRay + get_global_id(1);
  const scalar mu = rays[ray].z;
  const int ahead = mu > 0 ? 1 : -1;
  FOR_EACH_X_Y(layout) {
    int z = mu > 0 ? firstLayer : layout.nz - 1 - firstLayer;
    Crossing q;
    q.excess = LOAD(fronts + frontAt(layout, rayCount, frontAfter(max(firstLayer - 1, 0)), ray, y) + x);
    for (int layer = firstLayer; layer < endLayer; ++layer, z += ahead) {
      const Path path = paths[z * rayCount + ray];
      const int atX = wrapped(x + path.z, layout.nx);
      const int atY = wrapped(y + path.w, layout.ny);
      const int voxel = voxelAt(layout, atX, atY, z);
      const real ownSource = LOAD(source + voxel);
      if (layer == 0) {
        q.excess = q.paired = enteringExcess(incoming, mu, ownSource, layout, atX, atY);
      } else {
        q = crossLayer(q.excess, quadraticOn(points + path.y, source, layout, atX, atY, z, ownSource), path,
                       points, source, medium, ownSource, LOAD(medium + voxel), band.opacity, layout, atX,
                       atY, z);
      }
      STORE(inPairs ? q.paired : q.excess, track + voxelAt(layout, x, y, z));
      if (LANES > 1 && x + LANES >= layout.nx) repeatStart(track + voxelAt(layout, 0, y, z), layout.nx);
      if (layer == 0 || layer == endLayer - 1)
        STORE(q.excess, fronts + frontAt(layout, rayCount, frontAfter(layer), ray, y) + x);
    }
  }
}

// The paper's second pass: each voxel gathers from the characteristic that passed nearest.
__kernel void gatherRays(__global scalar* sums, __global const scalar* restrict tracks,
                         __global const scalar4* restrict rays, __global const Path* restrict paths,
                         int firstRay, int endRay, int rayCount, scalar4 moment, Band band, Layout layout) {
  const int z = get_global_id(1);
  FOR_EACH_X_Y(layout) {
    const int voxel = voxelAt(layout, x, y, z);
    real sum = firstRay == 0 && band.isFirst != 0 ? NUMBER(0.0) : LOAD(AT(sums, DOWNWARD, voxel));
    for (int ray = firstRay; ray < endRay; ++ray) {
      const Path path = paths[z * rayCount + ray];
      const int track = voxelAt(layout, wrapped(x + layout.nx - path.z, layout.nx),
                                wrapped(y + layout.ny - path.w, layout.ny), z);
      sum += weightOf(rays[ray], moment) * LOAD(AT(tracks, ray - firstRay, track));
    }
    STORE(NUMBER(0.0), AT(sums, UPWARD, voxel));
    STORE(sum, AT(sums, DOWNWARD, voxel));
  }
}

// For each x and ray, Q summed over y: where the ray enters, and where it leaves.
__kernel void sumFronts(__global scalar* results, __global const scalar* fronts, int rayCount,
                        Layout layout) {
  const int x = get_global_id(0);
  const int ray = get_global_id(1);
  if (x >= layout.nx) return;
  for (int end = 0; end < 2; ++end) {
    scalar sum = 0;
    for (int y = 0; y < layout.ny; ++y)
      sum += fronts[frontAt(layout, rayCount, frontAfter(end * (layout.nz - 1)), ray, y) + x];
    results[(ray * layout.nx + x) * 2 + end] = sum;
  }
}

// The source function of a line and its continuum together, rims and all.
__kernel void blendSources(__global scalar* blended, __global const scalar* restrict arrays,
                           __global const scalar* restrict medium, Band band, Layout layout) {
  const int voxel = get_global_id(0);
  if (voxel >= layout.array) return;
  const scalar source = *AT(arrays, SOURCE, voxel);
  blended[voxel] = source + (1 - band.lineShare) * (*AT(medium, THERMAL, voxel) - source);
}
