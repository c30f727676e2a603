// The CPU's shape: a work-item for each row, which it walks LANES nodes at a time.

__kernel void stepSheet(STEP_ARGUMENTS(restrict), int ny, int downwards) {
  const ulong allSquares = 0x0101010101010101UL * SQUARES;
  const int first = get_global_id(1) * pitch;
  for (int node = first; node < first + pitch; node += LANES) {
    const bool interior = (*(__global const ulong*)(links + node) & allSquares) == allSquares;
    stepNodes(node, interior, v, nextV, others, links, uniform, table, constants, pitch);
  }
}

__kernel void observeSheet(OBSERVE_ARGUMENTS(restrict), int ny) {
  for (int x = 0; x < pitch; x += LANES) {
    observeNodes(x, get_global_id(1), v, lag, nextLag, links, sampledNodes, samples, tallies, tips, constants,
                 pitch, nx, slot, tipRoom);
  }
}
