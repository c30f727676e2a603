// What comes back to the host from a whole cell, and what is drawn. `size` is as in stepUnits.

// Dimension 0 is the plane across x, and dimension 1 the array.
__kernel void sumPlanes(__global scalar* sums, __global const scalar* state, int4 size) {
  const int x = get_global_id(0);
  if (x >= size.x) return;
  __global const scalar* values = state + (get_global_id(1) + 1) * size.w + x;
  // Differences from the first value are small, and lose less to rounding.
  scalar sum = 0;
  for (int row = 1; row < size.y * size.z; ++row) sum += values[row * size.x] - values[0];
  sums[get_global_id(1) * size.x + x] = sum + values[0] * (size.y * size.z);
}

__kernel void sampleUnits(__global scalar* samples, __global const scalar* state, __global const int* places,
                          int count, int4 size) {
  const int i = get_global_id(0);
  const int units = size.x * size.y * size.z;
  if (i < count) samples[i] = state[(size_t)(places[i] / units + 1) * size.w + places[i] % units];
}

// The grid that is shown has `width` nodes along x, `ratio` of a voxel apart. Dimension 1 is its rows.
__kernel void showUnits(__global float* field, __global const scalar* state, int first, int isOfVoxels,
                        float factor, int width, float ratio, int4 size) {
  const int node = get_global_id(0);
  if (node >= width) return;
  const int y = get_global_id(1) % (2 * size.y);
  const int z = get_global_id(1) / (2 * size.y);
  const int left = min((int)(node * ratio), 2 * size.x - 2);
  float ends[2];
  for (int x = left; x < left + 2; ++x) {
    const int corner = isOfVoxels * (x % 2 + y % 2 * 2 + z % 2 * 4);
    ends[x - left] = state[(size_t)(1 + first + corner) * size.w + (z / 2 * size.y + y / 2) * size.x + x / 2];
  }
  field[get_global_id(1) * width + node] = factor * (ends[0] + (node * ratio - left) * (ends[1] - ends[0]));
}
