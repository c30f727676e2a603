// Finds the wave front (marching cubes) and the filaments, one voxel to a work-item. Corner c of a
// voxel is at (c & 1, c >> 1 & 1, c >> 2). neighbours[6 * node + 2 * axis + 1] is the next node along
// an axis, the entry before it the previous one, and -1 means none. NaN marks a node without a cell.

INLINE float3 offsetOf(int corner) {
  return (float3)(corner & 1, corner >> 1 & 1, corner >> 2);
}

INLINE float valueOr(__global const float* v, int node, float otherwise) {
  return node < 0 || isnan(v[node]) ? otherwise : v[node];
}

static float3 gradientAt(__global const float* v, __global const int* neighbours, int node) {
  __global const int* own = neighbours + 6 * (size_t)node;
  const float here = v[node];
  return (float3)(valueOr(v, own[1], here) - valueOr(v, own[0], here),
                  valueOr(v, own[3], here) - valueOr(v, own[2], here),
                  valueOr(v, own[5], here) - valueOr(v, own[4], here));
}

// Each face of a voxel as its lower left corner and the bits of its two axes.
__constant int3 faces[6] = {(int3)(0, 1, 2), (int3)(4, 1, 2), (int3)(0, 1, 4),
                            (int3)(2, 1, 4), (int3)(0, 2, 4), (int3)(1, 2, 4)};

INLINE float4 cornersOfFace(const float* values, int3 face) {
  return (float4)(values[face.x], values[face.x + face.y], values[face.x + face.y + face.z],
                  values[face.x + face.z]);
}

// `counts` are the triangle corners and the segments found, which may be more than there is room for.
__kernel void findFront(__global float* triangles, __global float* segments, __global int* counts,
                        __global const float* v, __global const float* lag, __global const int* neighbours,
                        __global const uint* places, __global const uchar* cases, int nodeCount, int nx,
                        int ny, float spacing, float level, int cornerRoom, int segmentRoom) {
  int nodes[8] = {get_global_id(0)};
  if (nodes[0] >= nodeCount) return;
  for (int corner = 1; corner < 8; ++corner) {
    const int axis = 31 - clz(corner);
    nodes[corner] = neighbours[6 * (size_t)nodes[corner - (1 << axis)] + 2 * axis + 1];
    if (nodes[corner] < 0) return;
  }
  float now[8];
  int above = 0;
  for (int corner = 0; corner < 8; ++corner) {
    now[corner] = v[nodes[corner]] - level;
    if (isnan(now[corner])) return;
    above |= (now[corner] >= 0) << corner;
  }
  if (above == 0 || above == 255) return;

  float before[8];
  float rise = 0;
  for (int corner = 0; corner < 8; ++corner) {
    before[corner] = lag[nodes[corner]] - level;
    rise += now[corner] - before[corner];
  }
  const uint place = places[nodes[0]];
  const float3 origin = (float3)(place % nx, place / nx % ny, place / nx / ny);

  __global const uchar* edges = cases + above * CASE_LENGTH;
  const int first = rise > 0 ? atomic_add(counts, edges[0]) : cornerRoom;
  for (int i = 0; i < edges[0] && first + i < cornerRoom; ++i) {
    const int inside = edges[1 + i] / 8;
    const int outside = edges[1 + i] % 8;
    const float share = now[inside] / (now[inside] - now[outside]);
    vstore3(spacing * (origin + mix(offsetOf(inside), offsetOf(outside), share)), 2 * (first + i), triangles);
    vstore3(-mix(gradientAt(v, neighbours, nodes[inside]), gradientAt(v, neighbours, nodes[outside]), share),
            2 * (first + i) + 1, triangles);
  }

  // A filament enters by one face and leaves by another.
  float3 entry = 0;
  bool hasEntered = false;
  for (int i = 0; i < 6; ++i) {
    const float4 tip = tipInSquare(cornersOfFace(now, faces[i]), cornersOfFace(before, faces[i]));
    if (tip.z == 0) continue;
    const float3 point = spacing * (origin + offsetOf(faces[i].x) + tip.x * offsetOf(faces[i].y) +
                                    tip.y * offsetOf(faces[i].z));
    const int segment = hasEntered ? atomic_inc(counts + 1) : segmentRoom;
    if (segment < segmentRoom) {
      vstore3(entry, 2 * segment, segments);
      vstore3(point, 2 * segment + 1, segments);
    }
    entry = point;
    hasEntered = !hasEntered;
  }
}
