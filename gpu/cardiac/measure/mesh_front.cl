// Finds the wave front (marching tetrahedra) and the filaments of a mesh, one tetrahedron to a work-item. Its
// nodes are in ascending order, so that a face gives the same point in both tetrahedra that have it. NaN
// marks a node without a cell.

INLINE float3 crossingOn(const float3* places, const float* now, int from, int to) {
  return mix(places[from], places[to], now[from] / (now[from] - now[to]));
}

// `counts` are the triangle corners and the segments found, which may be more than there is room for.
__kernel void findFront(__global float* triangles, __global float* segments, __global int* counts,
                        __global const float* v, __global const float* lag, __global const int* elements,
                        __global const float* points, int elementCount, float level, int cornerRoom,
                        int segmentRoom) {
  const size_t element = get_global_id(0);
  if (element >= (size_t)elementCount) return;
  __global const int* nodes = elements + 4 * element;
  float now[4];
  int order[4];  // The corners above the level, and then the others.
  int above = 0;
  for (int corner = 0, below = 3; corner < 4; ++corner) {
    now[corner] = v[nodes[corner]] - level;
    if (isnan(now[corner])) return;
    order[now[corner] >= 0 ? above++ : below--] = corner;
  }
  if (above % 4 == 0) return;

  float before[4];
  float3 places[4];
  float rise = 0;
  for (int corner = 0; corner < 4; ++corner) {
    before[corner] = lag[nodes[corner]] - level;
    places[corner] = vload3(nodes[corner], points);
    rise += now[corner] - before[corner];
  }

  // The front is a triangle round one corner, or a quadrilateral between two pairs.
  float3 rim[4];
  rim[0] = crossingOn(places, now, order[0], order[3]);
  rim[1] = crossingOn(places, now, order[above == 1 ? 0 : 1], order[above == 1 ? 2 : 3]);
  rim[2] = crossingOn(places, now, order[above - 1], order[above]);
  rim[3] = above == 2 ? crossingOn(places, now, order[0], order[2]) : rim[2];
  const float3 across = cross(rim[2] - rim[0], rim[3] - rim[1]);
  const float3 normal = dot(across, places[order[3]] - places[order[0]]) < 0 ? -across : across;
  const int corners = above == 2 ? 6 : 3;
  const int first = rise > 0 ? atomic_add(counts, corners) : cornerRoom;
  for (int i = 0; i < corners && first + i < cornerRoom; ++i) {
    vstore3(rim[i < 3 ? i : (i - 1) % 4], 2 * (first + i), triangles);
    vstore3(normal / fmax(length(normal), 1e-20f), 2 * (first + i) + 1, triangles);
  }

  // A filament enters by one face and leaves by another.
  float3 entry = 0;
  bool hasEntered = false;
  for (int without = 0; without < 4; ++without) {
    const int a = without <= 0 ? 1 : 0;
    const int b = without <= 1 ? 2 : 1;
    const int c = without <= 2 ? 3 : 2;
    const float3 tip = tipInTriangle(now[a], now[b], now[c], before[a], before[b], before[c]);
    if (tip.z == 0) continue;
    const float3 point = places[a] + tip.x * (places[b] - places[a]) + tip.y * (places[c] - places[a]);
    const int segment = hasEntered ? atomic_inc(counts + 1) : segmentRoom;
    if (segment < segmentRoom) {
      vstore3(entry, 2 * segment, segments);
      vstore3(point, 2 * segment + 1, segments);
    }
    entry = point;
    hasEntered = !hasEntered;
  }
}
