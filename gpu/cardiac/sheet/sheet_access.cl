// Kernels that reach into the sheet between steps. Each work-item takes the nodes of its row that
// lie a whole launch's width apart: one on a GPU, and all of them on a CPU.
#if LANES == 1
#define FOR_EACH_COLUMN(x, count) for (int x = get_global_id(0); x < (count); x += get_global_size(0))
#else
#define FOR_EACH_COLUMN(x, count) for (int x = 0; x < (count); ++x)
#endif

// The list of nodes is launched as if it were rows of the sheet.
__kernel void stimulate(__global scalar* v, __global const int* nodes, int pitch, int count, scalar amount,
                        scalar ceiling) {
  v += marginOf(pitch);
  FOR_EACH_COLUMN(x, pitch) {
    const int item = get_global_id(1) * pitch + x;
    if (item < count) v[nodes[item]] = stimulated(v[nodes[item]], amount, ceiling);
  }
}

// Follows a single step. It is a kernel of its own so that stepping costs nothing more while no map is
// measured.
__kernel void noteFirings(__global float* activation, __global const scalar* before,
                          __global const scalar* after, int pitch, int nx, int ny, float time, scalar step,
                          scalar level) {
  const int y = get_global_id(1);
  if (y >= ny) return;
  FOR_EACH_COLUMN(x, nx) {
    const int at = marginOf(pitch) + y * pitch + x;
    noteFiring(activation + y * nx + x, before[at], after[at], time, step, level);
  }
}

// Copies between an array laid out like the potential and one of the other states.
__kernel void exchangeState(__global scalar* plain, __global scalar* others, int pitch, int ny, int state,
                            int inwards) {
  const int y = get_global_id(1);
  if (y >= ny) return;
  plain += marginOf(pitch);
  FOR_EACH_COLUMN(x, pitch) {
    const int node = y * pitch + x;
    if (inwards) {
      others[placeOf(node, state)] = plain[node];
    } else {
      plain[node] = others[placeOf(node, state)];
    }
  }
}

// Copies between an array laid out like the potential and one with no padding. The nodes that fill up a row
// are cells too, and get the value of its last node.
__kernel void copyRows(__global scalar* plain, __global scalar* packed, int pitch, int nx, int ny,
                       int inwards) {
  const int y = get_global_id(1);
  if (y >= ny) return;
  plain += marginOf(pitch);
  FOR_EACH_COLUMN(x, inwards ? pitch : nx) {
    if (inwards) {
      plain[y * pitch + x] = packed[y * nx + min(x, nx - 1)];
    } else {
      packed[y * nx + x] = plain[y * pitch + x];
    }
  }
}

// State 0 is read from `plain`, and state -1 stands for the activation times.
__kernel void writeField(__global float* field, __global const scalar* plain, __global const scalar* others,
                         __global const float* activation, __global const uchar* links, int pitch, int nx,
                         int ny, int state) {
  const int y = get_global_id(1);
  if (y >= ny) return;
  for (int x = get_global_id(0) * LANES; x < nx; x += get_global_size(0) * LANES) {
    const int node = y * pitch + x;
    const real value =
        state > 0 ? ALIGNED(others + placeOf(node, state)) : ALIGNED(plain + marginOf(pitch) + node);
    const real shown = TO_REAL(LOAD_LINKS(links + node) & SQUARES) > 0 ? value : (real)(NAN);
    if (state >= 0 && x + LANES <= nx) {
      STORE(TO_FLOATS(shown), field + y * nx + x);
      continue;
    }
    for (int i = 0; i < LANES && x + i < nx; ++i) {
      const float one = state < 0 ? activation[y * nx + x + i] : ((const scalar*)&value)[i];
      field[y * nx + x + i] = (links[node + i] & SQUARES) != 0 ? one : NAN;
    }
  }
}
