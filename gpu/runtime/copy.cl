// Each work-item copies `run` neighbouring values: one on a GPU, a long run on a CPU.
__kernel void copy(__global const float4* restrict from, __global float4* restrict to, int run) {
  const size_t first = get_global_id(0) * run;
  for (int i = 0; i < run; ++i) to[first + i] = from[first + i];
}
