// A little of all that the solvers ask of a driver: their arithmetic, a library function, local memory, a
// barrier and an atomic. Each work-item ends with its neighbour's number.
__kernel void tryDevice(__global float* values, __global int* count) {
  __local scalar seen[64];
  const int own = (int)get_local_id(0);
  seen[own] = exp(log(values[get_global_id(0)] + (scalar)get_global_id(0)));
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = seen[own ^ 1];
  atomic_inc(count);
}
