// The GPU's shape: a work-item for each node.

// Steps go up and down the sheet in turn, so that each begins with the rows still in the cache.
__kernel void stepSheet(STEP_ARGUMENTS(restrict), int ny, int downwards) {
  const int y = downwards ? get_global_size(1) - 1 - get_global_id(1) : get_global_id(1);
  if (y >= ny) return;
  const int node = y * pitch + get_global_id(0);
  stepNodes(node, (links[node] & SQUARES) == SQUARES, v, nextV, others, links, uniform, table, constants,
            pitch);
}

__kernel void observeSheet(OBSERVE_ARGUMENTS(restrict), int ny) {
  if (get_global_id(1) >= ny) return;
  observeNodes(get_global_id(0), get_global_id(1), v, lag, nextLag, links, sampledNodes, samples, tallies,
               tips, constants, pitch, nx, slot, tipRoom);
}
