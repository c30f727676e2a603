// Every array has a rim of one voxel. In x and y it repeats the far side, or with OPEN_SIDES the near one; in
// z it is zero. On a CPU rows are longer still, so that a vector may start at any voxel.

typedef struct {
  int nx, ny, nz;
  int row;    // The stride from one row to the next.
  int plane;  // The stride from one plane to the next.
  int array;  // The stride from one array to the next, in a buffer of several.
  int unused[2];
} Layout;

INLINE int voxelAt(Layout layout, int x, int y, int z) {
  return (z + 1) * layout.plane + (y + 1) * layout.row + x + 1;
}

// Wraps an index round the periodic edge. It must be less than two periods.
INLINE int wrapped(int index, int period) {
  return index >= period ? index - period : index;
}

// Dimension 0 of a launch covers a plane: a work-item is a voxel on a GPU, and a row on a CPU.
#if LANES == 1
#define FOR_EACH_X_Y(layout)                                                                       \
  for (int x = (int)get_global_id(0) % layout.nx, y = (int)get_global_id(0) / layout.nx, once = 1; \
       once && y < layout.ny; once = 0)
#else
#define FOR_EACH_X_Y(layout) for (int x = 0, y = get_global_id(0); x < layout.nx && y < layout.ny; x += LANES)
#endif

// Fills the rim of one array. A work-item is a row of the rim's height, in one plane.
__kernel void wrapEdges(__global scalar* arrays, int array, Layout layout) {
  const int y = (int)get_global_id(0) - 1;
  if (y > layout.ny) return;
  __global scalar* values = arrays + (size_t)array * layout.array;
  __global scalar* to = values + voxelAt(layout, 0, y, get_global_id(1));
  const int fromRow = OPEN_SIDES ? clamp(y, 0, layout.ny - 1) : (y + layout.ny) % layout.ny;
  __global const scalar* from = values + voxelAt(layout, 0, fromRow, get_global_id(1));
  if (to != from) {
    for (int x = 0; x < layout.nx; ++x) to[x] = from[x];
  }
  to[-1] = from[OPEN_SIDES ? 0 : layout.nx - 1];
  for (int x = layout.nx, original = 0; x < layout.row - 1; ++x, original = wrapped(original + 1, layout.nx))
    to[x] = from[OPEN_SIDES ? layout.nx - 1 : original];
}

// A band of a line. Its sums are added to those of the bands before it, unless it is the first.
typedef struct {
  scalar opacity, weight, lineShare, isFirst;
} Band;

// The arrays in the medium's buffer.
#define EXTINCTION 0
#define EPSILON 1
#define THERMAL 2

// The arrays in the solver's buffer, as in `stored`.
#define MEAN_INTENSITY 0
#define SOURCE 1
#define CORRECTION_IN(slot) (2 + 2 * (slot))
#define SOURCE_IN(slot) (3 + 2 * (slot))

// The buffer of sweeps. After a formal solution the first two hold the residual and J - S.
#define UPWARD 0
#define DOWNWARD 1
#define SUNLIGHT 2
#define RESIDUAL UPWARD
#define EXCESS DOWNWARD

#define AT(buffer, which, voxel) ((buffer) + (size_t)(which) * layout.array + (voxel))
