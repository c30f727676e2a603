// As core/cardiac/measure/host_recorder.cpp, with a work-item for each node.

typedef struct {
  float time, interval, repolarisedLevel;
} Step;

__kernel void timeCrossings(__global float* timings, __global const float* potential,
                            __global const float* fired, __global const float* levels, int hasLevels,
                            uint nodes, Step step) {
  const size_t node = get_global_id(0);
  if (node >= nodes) return;
  __global float* previous = timings + node;
  __global float* activation = previous + nodes;
  __global float* cycle = activation + nodes;
  __global float* duration = cycle + nodes;
  const float now = potential[node];
  const float before = *previous;
  *previous = now;
  if (!isnan(fired[node]) && fired[node] != *activation) {
    *cycle = fired[node] - *activation;
    *activation = fired[node];
    *duration = *duration > 0 ? -*duration : NAN;
  }
  if (!(now < before && now <= step.repolarisedLevel)) return;
  const float level = hasLevels ? levels[node] : step.repolarisedLevel;
  if (before > level && now <= level && !(*duration > 0))
    *duration = step.time - step.interval * (now - level) / (now - before) - *activation;
}

__kernel void gatherSample(__global uchar* samples, __global float* sums, __global const float* potential,
                           uint nodes, int slot) {
  const size_t node = get_global_id(0);
  if (node >= nodes) return;
  const float sum = sums[node] + potential[node];
  sums[node] = slot < 0 ? sum : 0;
  if (slot >= 0) samples[node * SAMPLES + slot] = convert_uchar_sat_rte(fmax(sum / SAMPLE_MS - LOWEST, 0.0f));
}

__kernel void findFrequencies(__global float* frequencies, __global const uchar* samples, uint nodes,
                              int oldest) {
  const size_t node = get_global_id(0);
  if (node >= nodes) return;
  samples += node * SAMPLES;
  int sum = 0;
  int lowest = 255;
  int highest = 0;
  for (int i = 0; i < SAMPLES; ++i) {
    sum += samples[i];
    lowest = min(lowest, (int)samples[i]);
    highest = max(highest, (int)samples[i]);
  }
  frequencies[node] = NAN;
  if (highest - lowest < 10) return;
  float windowed[SAMPLES];
  for (int i = 0; i < SAMPLES; ++i)
    windowed[i] = (samples[(i + oldest) % SAMPLES] - (float)sum / SAMPLES) *
                  (0.5f - 0.5f * cospi((2.0f * i + 1) / SAMPLES));

  float3 recent = 0;
  float3 best = -1;
  int peak = 0;
  for (int f = 0; f < FREQUENCIES; ++f) {
    const float twiceCosine = 2 * cospi(2 * (f + 2) * FREQUENCY_STEP * SAMPLE_MS / 1000);
    float last = 0;
    float before = 0;
    for (int i = 0; i < SAMPLES; ++i) {
      const float next = windowed[i] + twiceCosine * last - before;
      before = last;
      last = next;
    }
    recent = (float3)(recent.y, recent.z, last * last + before * before - twiceCosine * last * before);
    if (f < 2 || recent.y <= best.y) continue;
    best = recent;
    peak = f - 1;
  }
  if (fmax(best.x, best.z) > best.y) return;
  const float bend = best.x - 2 * best.y + best.z;
  frequencies[node] =
      FREQUENCY_STEP * (peak + 2 + (bend < 0 ? clamp((best.x - best.z) / (2 * bend), -1.0f, 1.0f) : 0));
}

// Each work-item sums its own nodes and the host sums those, so that the order never changes.
__kernel void sumLead(__global float* sums, __global const float* weights, __global const float* potential,
                      uint nodes, float reference) {
  float sum = 0;
  for (size_t node = get_global_id(0); node < nodes; node += get_global_size(0)) {
    if (!isnan(potential[node])) sum += weights[node] * (potential[node] - reference);
  }
  sums[get_global_id(0)] = sum;
}

// The same for eight leads, but a work-group adds up the sums of its work-items, also in a fixed order.
__kernel void sumEightLeads(__global float8* sums, __global const float8* weights,
                            __global const float* potential, uint nodes, float reference) {
  __local float8 own[GROUP];
  float8 sum = 0;
  for (size_t node = get_global_id(0); node < nodes; node += get_global_size(0)) {
    if (!isnan(potential[node])) sum += weights[node] * (potential[node] - reference);
  }
  own[get_local_id(0)] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) != 0) return;
  for (int item = 1; item < GROUP; ++item) sum += own[item];
  sums[get_group_id(0)] = sum;
}
