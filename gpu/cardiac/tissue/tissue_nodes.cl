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

// Each square is four nodes, anticlockwise from the lower left one, which is at `places`.
__kernel void findTips(__global const scalar* v, __global const scalar* lag, __global const ushort* codes,
                       __global const int4* squares, __global const short2* places, __global int* tallies,
                       __global float4* tips, __constant Settings* settings, int halo, int count,
                       int tipRoom) {
  FOR_EACH_ITEM(i, count, 1) {
    const int4 at = halo + squares[i];
    const scalar4 now = (scalar4)(v[at.x], v[at.y], v[at.z], v[at.w]) - settings->frontLevel;
    const int above = (now.x >= 0) + (now.y >= 0) + (now.z >= 0) + (now.w >= 0);
    if (above % 4 == 0 || (codes[at.x] & codes[at.y] & codes[at.z] & codes[at.w] & CONDUCTS) == 0) continue;
    const float4 tip =
        tipInSquare(now, (scalar4)(lag[at.x], lag[at.y], lag[at.z], lag[at.w]) - settings->frontLevel);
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

// It moves the lag in the halo too, so that tips can be found where two devices meet.
__kernel void observe(__global const scalar* v, __global scalar* lag, __global const ushort* codes,
                      __global int* tallies, __constant Settings* settings, int halo, int count) {
  int excited = 0;
  FOR_EACH_ITEM(at, count + 2 * halo, 1) {
    const scalar here = v[at];
    lag[at] += settings->lagWeight * (here - lag[at]);
    if (at < halo || at >= halo + count) continue;
    excited += here >= settings->frontLevel && (codes[at] & CONDUCTS) != 0;
    if (!(fabs(here) < settings->blowUp)) noteBlowUp(tallies, at - halo);
  }
  noteExcited(tallies, excited);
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
  FOR_EACH_ITEM(node, count, 1) {
    const float value = showsActivation ? activation[node] : (float)values[halo + node];
    field[node] = (codes[halo + node] & CONDUCTS) != 0 ? value : NAN;
  }
}
