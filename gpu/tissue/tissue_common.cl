// A device holds a range of the tissue's nodes, counted from 0. Arrays of potentials have a halo at
// each end: the neighbouring device's nodes, or zeros that only meet weights of zero.

typedef struct {
  scalar step, coupling;
  scalar activationLevel, excitedLevel, lagWeight, blowUp;
} Settings;

// A work-item takes one item on a GPU, and a run of them on a CPU.
#define FOR_EACH_ITEM(item, count, stride) \
  for (int item = get_global_id(0) * RUN, end = min(item + RUN, (int)(count)); item < end; item += (stride))

INLINE void noteFiring(__global float* activation, scalar before, scalar after, float time,
                       __constant Settings* settings) {
  const scalar level = settings->activationLevel;
  if (before < level && after >= level)
    *activation = time + (float)(settings->step * (level - before) / (after - before));
}
