// The GPU's shape. A work-group takes a tile through several steps, with the states in registers and the
// potentials in local memory. Each step after the first invalidates one more ring of nodes at the tile's rim.
// So tiles overlap, and each writes only the nodes that are still valid.

#define ROWS (TILE_HEIGHT / GROUP_HEIGHT)
#define TILE_PITCH (TILE_WIDTH + 2)
#define TILE_SIZE (TILE_PITCH * (TILE_HEIGHT + 2))

INLINE int placeInTile(int r) {
  return ((int)get_local_id(1) + r * GROUP_HEIGHT + 1) * TILE_PITCH + (int)get_local_id(0) + 1;
}

// With one step, `nextOthers` may be `others`.
__kernel __attribute__((reqd_work_group_size(TILE_WIDTH, GROUP_HEIGHT, 1))) void stepSheet(
    __global const scalar* restrict v, __global scalar* restrict nextV, __global const scalar* others,
    __global scalar* nextOthers, __global const uchar* restrict links, UniformArgument uniform,
    __global const scalar4* restrict table, StepConstants constants, int pitch, int nx, int ny, int steps,
    int downwards) {
  __local scalar tiles[2 * TILE_SIZE];
  const int overlap = steps - 1;
  // Launches go up and down the sheet in turn, so that each begins with the rows still in the cache.
  const int tileRow = downwards ? get_num_groups(1) - 1 - get_group_id(1) : get_group_id(1);
  const int left = (int)get_group_id(0) * (TILE_WIDTH - 2 * overlap) - overlap;
  const int bottom = tileRow * (TILE_HEIGHT - 2 * overlap) - overlap;
  const int across = get_local_id(0);
  const int up = get_local_id(1);
  const int x = left + across;

  v += marginOf(pitch);
  nextV += marginOf(pitch);
  const int column = clamp(x, 0, nx - 1);
  const int depthAcross = x == column ? min(across, TILE_WIDTH - 1 - across) : -1;
  const uint statesARow = pitch * (STATE_COUNT - 1);
  others += placeOf(column, 1);
  nextOthers += placeOf(column, 1);

  real y[ROWS][STATE_COUNT];
  int link[ROWS];
  int depth[ROWS];  // The last step that the node can take; -1 outside the sheet.
#pragma unroll
  for (int r = 0; r < ROWS; ++r) {
    const int inTile = up + r * GROUP_HEIGHT;
    const uint row = clamp(bottom + inTile, 0, ny - 1);
    depth[r] = row == bottom + inTile ? min(depthAcross, min(inTile, TILE_HEIGHT - 1 - inTile)) : -1;
    link[r] = links[row * pitch + column];
    y[r][0] = v[row * pitch + column];
    __global const scalar* own = others + (size_t)row * statesARow;
#pragma unroll
    for (int i = 1; i < STATE_COUNT; ++i) y[r][i] = depth[r] < 0 ? 0 : own[(i - 1) * BLOCK];
  }
  // The potentials round the tile: the rows below and above, and then the two columns.
#pragma unroll 1
  for (int i = up * TILE_WIDTH + across; i < 2 * (TILE_PITCH + TILE_HEIGHT); i += TILE_WIDTH * GROUP_HEIGHT) {
    const int along = i >> 1;
    const int2 at = along < TILE_PITCH ? (int2)(along, (i & 1) * (TILE_HEIGHT + 1))
                                       : (int2)((i & 1) * (TILE_WIDTH + 1), along - TILE_PITCH + 1);
    // What lies beyond the sheet has no weight, but must be a number.
    tiles[at.y * TILE_PITCH + at.x] =
        v[(uint)(clamp(bottom - 1 + at.y, 0, ny - 1) * pitch + clamp(left - 1 + at.x, 0, nx - 1))];
  }
#pragma unroll
  for (int r = 0; r < ROWS; ++r) tiles[placeInTile(r)] = tiles[TILE_SIZE + placeInTile(r)] = y[r][0];

#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const int present = (step & 1) * TILE_SIZE;
#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
      if (step > depth[r]) continue;
      const int at = placeInTile(r);
      const real diffused = diffusion(tiles + present + at, y[r][0], TILE_PITCH, link[r],
                                      (link[r] & SQUARES) == SQUARES, constants);
      stepStates(y[r], diffused, link[r], UNIFORMS_OF(uniform), table);
      tiles[TILE_SIZE - present + at] = y[r][0];
    }
  }

#pragma unroll
  for (int r = 0; r < ROWS; ++r) {
    if (depth[r] < overlap) continue;
    const uint row = bottom + up + r * GROUP_HEIGHT;
    nextV[row * pitch + column] = y[r][0];
    __global scalar* own = nextOthers + (size_t)row * statesARow;
#pragma unroll
    for (int i = 1; i < STATE_COUNT; ++i) own[(i - 1) * BLOCK] = y[r][i];
  }
}

__kernel void observeSheet(OBSERVE_ARGUMENTS(restrict), int ny) {
  __local int excited;
  const bool isFirst = get_local_id(0) == 0 && get_local_id(1) == 0;
  if (isFirst) excited = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_global_id(1) < ny &&
      observeNodes(get_global_id(0), get_global_id(1), v, lag, nextLag, links, sampledNodes, samples, tallies,
                   tips, constants, pitch, nx, slot, tipRoom) != 0)
    atomic_inc(&excited);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (isFirst) noteExcited(tallies + slot * TALLY_COUNT, excited);
}
