// A device holds a range of the tissue's nodes, counted from 0. The potentials, their lag and the nodes'
// codes have a halo at each end: the neighbouring device's nodes, or zeros that only meet weights of zero.

typedef struct {
  scalar step, diffusion;
  scalar activationLevel, frontLevel, lagWeight, blowUp;
} Settings;

// A work-item takes one item on a GPU, and a run of them on a CPU.
#define FOR_EACH_ITEM(item, count, stride) \
  for (int item = get_global_id(0) * RUN, end = min(item + RUN, (int)(count)); item < end; item += (stride))

// The parts of a node's code, as in core/cardiac/anatomy/region_map.h.
#define REGION 0x3FFF
#define BLOCKED 0x4000
#define CONDUCTS 0x8000

#define NOTE_FIRING(activation, before, after) \
  noteFiring(activation, before, after, time, settings->step, settings->activationLevel)
