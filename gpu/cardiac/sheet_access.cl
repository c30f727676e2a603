// Kernels that reach into the sheet between steps. Each work-item takes the nodes of its row that
// lie a whole launch's width apart: one on a GPU, and all of them on a CPU.

#define FOR_EACH_COLUMN(x, first, last) \
  for (int x = (first) + get_global_id(0); x <= (last); x += get_global_size(0))

// As Region::reaches in core/cardiac/region.cpp.
INLINE bool reaches(int x, int y, int4 segment, long radiusSquared) {
  const long2 along = convert_long2(segment.zw - segment.xy);
  const long2 offset = convert_long2((int2)(x, y) - segment.xy);
  const long lengthSquared = along.x * along.x + along.y * along.y;
  const long projection = offset.x * along.x + offset.y * along.y;
  const long distanceSquared = offset.x * offset.x + offset.y * offset.y;
  if (projection <= 0) return distanceSquared <= radiusSquared;
  if (projection >= lengthSquared) return distanceSquared - 2 * projection + lengthSquared <= radiusSquared;
  const long area = offset.x * along.y - offset.y * along.x;
  return area * area <= radiusSquared * lengthSquared;
}

__kernel void stimulate(__global scalar* v, __global const uchar* links, int pitch, int4 box, int4 segment,
                        int radiusSquared, scalar amount, scalar ceiling) {
  const int y = box.y + get_global_id(1);
  if (y > box.w) return;
  v += marginOf(pitch);
  FOR_EACH_COLUMN(x, box.x, box.z) {
    const int node = y * pitch + x;
    if ((links[node] & SQUARES) != 0 && v[node] < ceiling && reaches(x, y, segment, radiusSquared)) {
      v[node] = v[node] + amount < ceiling ? v[node] + amount : ceiling;
    }
  }
}

// Copies between an array laid out like the potential and one of the other states.
__kernel void exchangeState(__global scalar* plain, __global scalar* others, int pitch, int ny, int state,
                            int inwards) {
  const int y = get_global_id(1);
  if (y >= ny) return;
  plain += marginOf(pitch);
  FOR_EACH_COLUMN(x, 0, pitch - 1) {
    const int node = y * pitch + x;
    if (inwards) {
      others[placeOf(node, state)] = plain[node];
    } else {
      plain[node] = others[placeOf(node, state)];
    }
  }
}

__kernel void writeField(__global float* field, __global const scalar* v, __global const scalar* others,
                         __global const uchar* links, int pitch, int nx, int ny, int state, scalar offset,
                         scalar factor) {
  const int y = get_global_id(1);
  if (y >= ny) return;
  FOR_EACH_COLUMN(x, 0, nx - 1) {
    const int node = y * pitch + x;
    const scalar value = state == 0 ? v[marginOf(pitch) + node] : others[placeOf(node, state)];
    field[y * nx + x] = (links[node] & SQUARES) != 0 ? (float)(offset + factor * value) : NAN;
  }
}
