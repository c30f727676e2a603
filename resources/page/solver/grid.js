// Places on the grid of a sheet or a cable. Brushes cover the same nodes as in the program's GridSelection.

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/**
 * The number of a node, which may lie a little beyond a periodic edge; or -1 if there is none.
 * @param {GridData} grid
 * @param {number} x
 * @param {number} y
 */
export function placeAt({ nx, ny, periodic }, x, y) {
  const column = periodic[0] ? (x + nx) % nx : x;
  const row = periodic[1] ? (y + ny) % ny : y;
  return column >= 0 && column < nx && row >= 0 && row < ny ? row * nx + column : -1;
}

/**
 * @param {GridData} grid
 * @param {number} place
 * @returns {Pair}
 */
export function nodeOfPlace({ nx }, place) {
  return [place % nx, Math.floor(place / nx)];
}

/**
 * @param {GridData} grid
 * @param {Pair} point In mm.
 * @returns {Pair}
 */
export function nearestNode({ nx, ny, spacing, origin }, [x, y]) {
  return [
    clamp(Math.round((x - origin[0]) / spacing), 0, nx - 1),
    clamp(Math.round((y - origin[1]) / spacing), 0, ny - 1),
  ];
}

/**
 * What a brush covers between two nodes.
 * @param {GridData} grid
 * @param {Pair} from
 * @param {Pair} to
 * @param {number} radius In mm.
 * @returns {Patch}
 */
export function strokePatch(grid, from, to, radius) {
  const nodes = radius / grid.spacing;
  const reach = Math.floor(nodes) + 1;
  return {
    low: [Math.min(from[0], to[0]) - reach, Math.min(from[1], to[1]) - reach],
    high: [Math.max(from[0], to[0]) + reach, Math.max(from[1], to[1]) + reach],
    from,
    to,
    radiusSquared: Math.floor(nodes * nodes + 1e-6),
  };
}

/**
 * @param {Patch} patch
 * @param {number} x
 * @param {number} y
 */
function isNearSegment({ from, to, radiusSquared }, x, y) {
  const along = [to[0] - from[0], to[1] - from[1]];
  const offset = [x - from[0], y - from[1]];
  const lengthSquared = along[0] ** 2 + along[1] ** 2;
  const projection = offset[0] * along[0] + offset[1] * along[1];
  const distanceSquared = offset[0] ** 2 + offset[1] ** 2;
  if (projection <= 0) return distanceSquared <= radiusSquared;
  if (projection >= lengthSquared) return distanceSquared - 2 * projection + lengthSquared <= radiusSquared;
  return distanceSquared * lengthSquared - projection ** 2 <= radiusSquared * lengthSquared;
}

/**
 * @param {GridData} grid
 * @param {Patch} patch
 * @returns {Set<number>}
 */
export function placesIn(grid, patch) {
  const places = new Set(patch.places);
  if (patch.places) return places;
  for (let y = Math.max(patch.low[1], -grid.ny); y <= Math.min(patch.high[1], 2 * grid.ny); ++y) {
    for (let x = Math.max(patch.low[0], -grid.nx); x <= Math.min(patch.high[0], 2 * grid.nx); ++x) {
      if (isNearSegment(patch, x, y)) places.add(placeAt(grid, x, y));
    }
  }
  places.delete(-1);
  return places;
}
