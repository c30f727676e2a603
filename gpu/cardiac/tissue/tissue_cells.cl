// The kernels of one region. It keeps states for every block of nodes in which it has a cell, and
// leaves the other nodes of those blocks alone.

INLINE int nodeOf(uint cell, __global const int* blocks) {
  return blocks[cell / BLOCK] * BLOCK + cell % BLOCK;
}

// All kernels must round alike, whichever products a compiler would fuse.
INLINE real stepped(real here, real reaction, real flux, scalar diffusion) {
#if LANES == 1
  return here + fma(diffusion, flux, reaction);
#else
  return here + (reaction + diffusion * flux);
#endif
}

__kernel void showState(__global float* field, __global const scalar* others, __global const ushort* codes,
                        __global const int* blocks, int halo, int cellCount, int region, int state) {
  FOR_EACH_ITEM(cell, cellCount, 1) {
    const int node = nodeOf(cell, blocks);
    if ((codes[halo + node] & ~BLOCKED) == (CONDUCTS | region)) field[node] = others[placeOf(cell, state)];
  }
}

// Copies between an array with a value for each node and one of the region's states.
__kernel void exchangeState(__global scalar* plain, __global scalar* others, __global const ushort* codes,
                            __global const int* blocks, int halo, int cellCount, int region, int state,
                            int inwards) {
  FOR_EACH_ITEM(cell, cellCount, 1) {
    const int node = nodeOf(cell, blocks);
    if ((codes[halo + node] & REGION) != region) continue;
    if (inwards) {
      others[placeOf(cell, state)] = plain[node];
    } else {
      plain[node] = others[placeOf(cell, state)];
    }
  }
}
