// The sums from which the host finds the best mixture of earlier iterations, and that mixture.

#define HISTORY 8

// The normal equations are ill-conditioned, so they are summed in double precision if the device has it.
#if WIDE_SUMS
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double wide;
#else
typedef float wide;
#endif

// A work-item walks a line of voxels: along y on a GPU, where neighbouring ones then read neighbouring
// values, and along x on a CPU.
#if LANES == 1
#define LINE_COUNT layout.nx
#define FOR_EACH_ON_LINE(voxel)                                                                          \
  for (int along = 0, voxel = voxelAt(layout, get_global_id(0), 0, get_global_id(1)); along < layout.ny; \
       ++along, voxel += layout.row)
#else
#define LINE_COUNT layout.ny
#define FOR_EACH_ON_LINE(voxel)                                                                          \
  for (int along = 0, voxel = voxelAt(layout, 0, get_global_id(0), get_global_id(1)); along < layout.nx; \
       ++along, ++voxel)
#endif

// Leaves the reciprocal of each voxel's scale in place of the residual.
__kernel void findScales(__global scalar* sums, __global const scalar* restrict arrays, scalar leastScale,
                         Layout layout) {
  FOR_EACH_X_Y(layout) {
    const int voxel = voxelAt(layout, x, y, get_global_id(1));
    real scale = (real)(leastScale);
#pragma unroll
    for (int i = 0; i < 27; ++i) {
      const real size = fabs(LOAD(AT(arrays, SOURCE, voxel + neighbourOffset(layout, i))));
      scale = size > scale ? size : scale;
    }
    STORE(1 / scale, AT(sums, RESIDUAL, voxel));
  }
}

// Each line leaves its largest change, the right side, and the lower triangle of the matrix row by row; each
// of those has one entry for every line. A slot that is not in use is the present one.
__kernel void compareCorrections(__global wide* results, __global const scalar* restrict arrays,
                                 __global const scalar* restrict sums, int slot, int8 earlier,
                                 Layout layout) {
  if (get_global_id(0) >= LINE_COUNT) return;
  const int slots[HISTORY] = {earlier.s0, earlier.s1, earlier.s2, earlier.s3,
                              earlier.s4, earlier.s5, earlier.s6, earlier.s7};
  wide totals[COMPARISON_LENGTH] = {0};
  FOR_EACH_ON_LINE(voxel) {
    const wide inverse = *AT(sums, RESIDUAL, voxel);
    const wide own = *AT(arrays, CORRECTION_IN(slot), voxel);
    const wide change = fabs(own * inverse);
    totals[0] = change > totals[0] || isnan(change) ? change : totals[0];
    wide differences[HISTORY];
#pragma unroll
    for (int i = 0; i < HISTORY; ++i) {
      differences[i] = (own - *AT(arrays, CORRECTION_IN(slots[i]), voxel)) * inverse;
      totals[1 + i] += differences[i] * (own * inverse);
#pragma unroll
      for (int j = 0; j <= i; ++j)
        totals[1 + HISTORY + i * (i + 1) / 2 + j] += differences[i] * differences[j];
    }
  }
#pragma unroll
  for (int i = 0; i < COMPARISON_LENGTH; ++i)
    results[(i * layout.nz + get_global_id(1)) * LINE_COUNT + get_global_id(0)] = totals[i];
}

// Joins the lines of each plane, in a fixed order.
__kernel void joinComparisons(__global wide* joined, __global const wide* lines, Layout layout) {
  const int entry = get_global_id(0);
  if (entry >= COMPARISON_LENGTH * layout.nz) return;
  wide total = 0;
  for (int line = 0; line < LINE_COUNT; ++line) {
    const wide value = lines[entry * LINE_COUNT + line];
    total = entry >= layout.nz ? total + value : (value > total || isnan(value) ? value : total);
  }
  joined[entry] = total;
}

__kernel void mixSources(__global scalar* arrays, __global const scalar* shares, int count, int8 earlier,
                         Layout layout) {
  const int slots[HISTORY] = {earlier.s0, earlier.s1, earlier.s2, earlier.s3,
                              earlier.s4, earlier.s5, earlier.s6, earlier.s7};
  FOR_EACH_X_Y(layout) {
    const int voxel = voxelAt(layout, x, y, get_global_id(1));
    const real source = LOAD(AT(arrays, SOURCE, voxel));
    real move = NUMBER(0.0);
#pragma unroll
    for (int i = 0; i < HISTORY; ++i) {
      if (i < count) move += shares[i] * (LOAD(AT(arrays, SOURCE_IN(slots[i]), voxel)) - source);
    }
    STORE(source + move, AT(arrays, SOURCE, voxel));
  }
}
