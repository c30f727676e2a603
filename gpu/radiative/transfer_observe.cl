// What comes back to the host, and what is drawn.

// Each line leaves the eight numbers of a PlaneTally, as sums.
__kernel void tallyLines(__global scalar* results, __global const scalar* restrict arrays,
                         __global const scalar* restrict sums, __global const scalar* restrict medium,
                         __global const scalar* restrict heights, scalar thickCell, scalar continuumShare,
                         Layout layout) {
  if (get_global_id(0) >= LINE_COUNT) return;
  const int z = get_global_id(1);
  const scalar thickness = (heights[min(z + 1, layout.nz - 1)] - heights[max(z - 1, 0)]) / 2;
  wide totals[5] = {0};
  scalar lowest = INFINITY;
  scalar highest = -INFINITY;
  scalar largestSource = 0;
  FOR_EACH_ON_LINE(voxel) {
    const scalar intensity = *AT(arrays, MEAN_INTENSITY, voxel);
    const scalar source = *AT(arrays, SOURCE, voxel);
    const scalar extinction = *AT(medium, EXTINCTION, voxel);
    const scalar absorbed =
        extinction *
        (*AT(sums, EXCESS, voxel) - (extinction * thickness > thickCell ? 0 : *AT(sums, RESIDUAL, voxel)) -
         continuumShare * (*AT(medium, THERMAL, voxel) - source));
    totals[0] += intensity;
    totals[1] += source;
    totals[2] += *AT(sums, SUNLIGHT, voxel);
    totals[3] += absorbed;
    totals[4] += fabs(absorbed);
    lowest = intensity < lowest ? intensity : lowest;
    highest = intensity > highest ? intensity : highest;
    largestSource = fabs(source) > largestSource ? fabs(source) : largestSource;
  }
  __global scalar* own = results + 8 * (z * LINE_COUNT + get_global_id(0));
  for (int i = 0; i < 5; ++i) own[i] = totals[i];
  own[5] = lowest;
  own[6] = highest;
  own[7] = largestSource;
}

// `shown` is as in Shown.
__kernel void showTransfer(__global float* field, __global const scalar* arrays,
                           __global const scalar* medium, int shown, Layout layout) {
  if (get_global_id(0) >= LINE_COUNT) return;
  FOR_EACH_ON_LINE(voxel) {
    const scalar thermal = *AT(medium, THERMAL, voxel);
    scalar value = shown == 3 ? *AT(medium, EXTINCTION, voxel)
                              : *AT(arrays, shown == 1 ? SOURCE : MEAN_INTENSITY, voxel);
    if (shown == 2) value = thermal > 0 ? value / thermal : NAN;
    const int inPlane =
        LANES == 1 ? along * layout.nx + get_global_id(0) : get_global_id(0) * layout.nx + along;
    field[get_global_id(1) * layout.nx * layout.ny + inPlane] = value;
  }
}

static scalar trilinear(__global const scalar* corner, int toPlane, int toRow, scalar x, scalar y, scalar z) {
  scalar sum = 0;
#pragma unroll
  for (int i = 0; i < 8; ++i)
    sum += (i & 1 ? x : 1 - x) * (i & 2 ? y : 1 - y) * (i & 4 ? z : 1 - z) *
           corner[(i & 1) + (i & 2 ? toRow : 0) + (i & 4 ? toPlane : 0)];
  return sum;
}

// A work-item follows a ray back from where it leaves a column. `slant` is the cells that it moves in x and y
// for each unit of its length, and then its mu.
__kernel void traceImage(__global float* image, __global const scalar* restrict arrays, int sourceArray,
                         scalar opacity, __global const scalar* restrict medium,
                         __global const scalar* restrict incoming, __global const scalar* restrict heights,
                         scalar4 slant, int steps, Layout layout) {
  const int column = get_global_id(0);
  if (column >= layout.nx * layout.ny) return;
  const int back = slant.z > 0 ? -1 : 1;
  int2 cell = (int2)(column % layout.nx, column / layout.nx);
  int z = slant.z > 0 ? layout.nz - 1 : 0;
  scalar x = 0;
  scalar y = 0;
  scalar nearExtinction = *AT(medium, EXTINCTION, voxelAt(layout, cell.x, cell.y, z));
  scalar nearSource = *AT(arrays, sourceArray, voxelAt(layout, cell.x, cell.y, z));
  scalar intensity = nearSource;
  scalar through = 1;
  for (int layer = 1; layer < layout.nz && through > 1e-9f; ++layer, z += back) {
    const scalar length = (heights[z] - heights[z + back]) / slant.z / steps;
    for (int step = 1; step <= steps; ++step) {
      x -= length * slant.x;
      y -= length * slant.y;
      const int2 moved = (int2)((int)floor(x), (int)floor(y));
      x -= moved.x;
      y -= moved.y;
      if (moved.x != 0) cell.x = ((cell.x + moved.x) % layout.nx + layout.nx) % layout.nx;
      if (moved.y != 0) cell.y = ((cell.y + moved.y) % layout.ny + layout.ny) % layout.ny;
      const int voxel = voxelAt(layout, cell.x, cell.y, z);
      const scalar share = (scalar)step / steps;
      const scalar farExtinction =
          trilinear(AT(medium, EXTINCTION, voxel), back * layout.plane, layout.row, x, y, share);
      const scalar farSource =
          trilinear(AT(arrays, sourceArray, voxel), back * layout.plane, layout.row, x, y, share);
      const scalar t = opacity * length * (nearExtinction + farExtinction) / 2;
      const bool isThin = t < 0.05f;
      const scalar series = 1 - t * (0.5f - t * ((scalar)1 / 6 - t * ((scalar)1 / 24 - t / 120)));
      const scalar fading = isThin ? 1 - t * series : exp(-t);
      intensity += through * (isThin ? series : (1 - fading) / t) * (farSource - nearSource);
      through *= fading;
      nearExtinction = farExtinction;
      nearSource = farSource;
    }
  }
  __global const scalar* entering = incoming + voxelAt(layout, wrapped(cell.x + (x >= 0.5f), layout.nx),
                                                       wrapped(cell.y + (y >= 0.5f), layout.ny), 0);
  const scalar entered =
      slant.z > 0 ? entering[-layout.plane] + slant.z * entering[0] : entering[layout.plane];
  image[column] = intensity + through * (entered - nearSource);
}
