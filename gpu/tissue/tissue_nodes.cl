// The kernels that are the same for every cell model.

// Between a step and the swap of its buffers. `current` is the amount and the ceiling.
__kernel void stimulate(__global const scalar* v, __global scalar* nextV, __global float* activation,
                        __global const int* nodes, __constant scalar* current, __constant Settings* settings,
                        int halo, int count, float time) {
  FOR_EACH_ITEM(i, count, 1) {
    const int node = nodes[i];
    const scalar stepped = nextV[halo + node];
    if (!(stepped < current[1])) continue;
    const scalar raised = stepped + current[0] < current[1] ? stepped + current[0] : current[1];
    nextV[halo + node] = raised;
    noteFiring(activation + node, v[halo + node], raised, time, settings);
  }
}

// The tallies are whether any node has fired, the first that blew up, and then counts of excited nodes.
__kernel void observe(__global const scalar* v, __global scalar* lag, __global const float* activation,
                      __global const uchar* regions, __global int* tallies, __constant Settings* settings,
                      int halo, int count, float since) {
  int excited = 0;
  bool fired = false;
  FOR_EACH_ITEM(node, count, 1) {
    if (regions[node] == 0) continue;
    const scalar here = v[halo + node];
    lag[node] += settings->lagWeight * (here - lag[node]);
    excited += here >= settings->excitedLevel;
    fired |= activation[node] >= since;
    if (!(fabs(here) < settings->blowUp)) atomic_max(tallies + 1, INT_MAX - node);
  }
  // Work-groups share out several counters, so that they seldom wait for each other.
  if (excited > 0) atomic_add(tallies + 2 + get_group_id(0) % (TALLY_COUNT - 2), excited);
  if (fired) atomic_max(tallies, 1);
}

__kernel void sample(__global scalar* samples, __global const scalar* v, __global const float* activation,
                     __global const int* nodes, int halo, int count) {
  FOR_EACH_ITEM(i, count, 1) {
    samples[2 * i] = v[halo + nodes[i]];
    samples[2 * i + 1] = activation[nodes[i]];
  }
}

__kernel void showNodes(__global float* field, __global const scalar* values,
                        __global const float* activation, __global const uchar* regions, int first, int count,
                        int showsActivation) {
  FOR_EACH_ITEM(node, count, 1) {
    const float value = showsActivation ? activation[node] : (float)values[first + node];
    field[node] = regions[node] != 0 ? value : NAN;
  }
}
