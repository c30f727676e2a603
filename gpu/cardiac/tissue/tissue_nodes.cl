// The kernels that are the same for every cell model.

// Comes between a step and the swap of its buffers.
__kernel void stimulate(__global const scalar* v, __global scalar* nextV, __global float* activation,
                        __global const int* nodes, __constant Settings* settings, scalar amount,
                        scalar ceiling, int halo, int count, float time) {
  FOR_EACH_ITEM(i, count, 1) {
    const int at = halo + nodes[i];
    nextV[at] = stimulated(nextV[at], amount, ceiling);
    NOTE_FIRING(activation + nodes[i], v[at], nextV[at]);
  }
}

__kernel void markStirred(__global uchar* stirred, __global const int* nodes, int count, int mark) {
  FOR_EACH_ITEM(i, count, 1) stirred[nodes[i]] = mark;
}

// Each square is four nodes, anticlockwise from the lower left one, which is at `places`.
__kernel void findTips(__global const scalar* v, __global const scalar* lag, __global const ushort* codes,
                       __global const int4* squares, __global const short2* places, __global int* tallies,
                       __global float4* tips, __constant Settings* settings, int halo, int count,
                       int tipRoom) {
  const scalar level = settings->frontLevel;
  FOR_EACH_ITEM(i, count, 1) {
    // Few squares get past this, and on a CPU it is quickest one number at a time.
    __global const int* corners = (__global const int*)(squares + i);
    int above = 0;
#pragma unroll
    for (int k = 0; k < 4; ++k) above += ((volatile __global const scalar*)v)[halo + corners[k]] >= level;
    if (above % 4 == 0) continue;
    const int4 at = halo + squares[i];
    if ((codes[at.x] & codes[at.y] & codes[at.z] & codes[at.w] & CONDUCTS) == 0) continue;
    const scalar4 now = (scalar4)(v[at.x], v[at.y], v[at.z], v[at.w]) - level;
    const float4 tip = tipInSquare(now, (scalar4)(lag[at.x], lag[at.y], lag[at.z], lag[at.w]) - level);
    if (tip.z == 0) continue;
    const int rank = atomic_inc(tallies);
    if (rank < tipRoom) tips[rank] = tip + (float4)(places[i].x, places[i].y, 0, 0);
  }
}

// Each triangle is its three nodes, and its number in the mesh. A tip is the weights of the last two corners
// and the rises of the potential towards them. Its entry in `owners` is that number plus 1, with the sign of
// its sense.
__kernel void findTipsOnTriangles(__global const scalar* v, __global const scalar* lag,
                                  __global const ushort* codes, __global const int4* triangles,
                                  __global int* owners, __global int* tallies, __global float4* tips,
                                  __constant Settings* settings, int halo, int count, int tipRoom) {
  FOR_EACH_ITEM(i, count, 1) {
    const int4 at = halo + triangles[i];
    const scalar level = settings->frontLevel;
    const int above = (v[at.x] >= level) + (v[at.y] >= level) + (v[at.z] >= level);
    if (above % 3 == 0 || (codes[at.x] & codes[at.y] & codes[at.z] & CONDUCTS) == 0) continue;
    const float3 tip = tipInTriangle(v[at.x] - level, v[at.y] - level, v[at.z] - level, lag[at.x] - level,
                                     lag[at.y] - level, lag[at.z] - level);
    if (tip.z == 0) continue;
    const int rank = atomic_inc(tallies);
    if (rank >= tipRoom) continue;
    tips[rank] = (float4)(tip.x, tip.y, (float)(v[at.y] - v[at.x]), (float)(v[at.z] - v[at.x]));
    owners[rank] = (int)tip.z * (triangles[i].w + 1);
  }
}

// It moves the lag in the halo too, so that tips can be found where two devices meet. `count`
// includes the nodes that fill up the last block, which do not conduct.
__kernel void observe(__global const scalar* v, __global scalar* lag, __global const ushort* codes,
                      __global int* tallies, __constant Settings* settings, int halo, int count) {
  real excited = 0;
  FOR_EACH_ITEM(at, count + 2 * halo, LANES) {
    const real here = ALIGNED(v + at);
    ALIGNED(lag + at) += settings->lagWeight * (here - ALIGNED(lag + at));
    if (at < halo || at >= halo + count) continue;
    excited += TRUTH(here >= settings->frontLevel && TO_REAL(LOAD_WHOLE(codes + at) & CONDUCTS) > 0);
    if (!ANY(!(fabs(here) < settings->blowUp))) continue;
    for (int node = at; node < at + LANES; ++node) {
      if (!(fabs(v[node]) < settings->blowUp)) noteBlowUp(tallies, node - halo);
    }
  }
  noteExcited(tallies, SUM_OF_LANES(TO_WHOLE(excited)));
}

__kernel void sample(__global scalar* samples, __global const scalar* v, __global const float* activation,
                     __global const int* nodes, int halo, int count) {
  FOR_EACH_ITEM(i, count, 1) {
    samples[2 * i] = v[halo + nodes[i]];
    samples[2 * i + 1] = activation[nodes[i]];
  }
}

__kernel void showNodes(__global float* field, __global const scalar* values,
                        __global const float* activation, __global const ushort* codes, int halo, int count,
                        int showsActivation) {
  FOR_EACH_ITEM(node, count, LANES) {
    const real value = showsActivation ? TO_REAL(LOAD(activation + node)) : ALIGNED(values + halo + node);
    const real shown = TO_REAL(LOAD_WHOLE(codes + halo + node) & CONDUCTS) > 0 ? value : (real)(NAN);
    STORE(TO_FLOATS(shown), field + node);
  }
}
